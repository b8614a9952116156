//! Refuses a function that calls itself with ever larger types or rules, and so has no end of
//! instances.

use crate::check::prelude::*;
use crate::graph::strongly_connected;

/// A call hands on a type parameter or a rule parameter, each known by where it is declared.
struct Flow {
    from: Span,
    to: Span,
    /// It is handed on inside another type or rule.
    grows: bool,
    call: Span,
}

pub(super) fn is_finite(checker: &mut Checker) -> bool {
    let flows = flows(checker);
    let mut nodes = HashMap::new();
    for span in flows.iter().flat_map(|it| [it.from, it.to]) {
        let next = nodes.len();
        nodes.entry(span).or_insert(next);
    }
    let mut successors = vec![Vec::new(); nodes.len()];
    (flows.iter()).for_each(|it| successors[nodes[&it.from]].push(nodes[&it.to]));
    let mut cycles = vec![0; nodes.len()];
    let groups = strongly_connected(nodes.len(), |node| successors[node].iter().copied());
    for (number, group) in groups.iter().enumerate() {
        group.iter().for_each(|node| cycles[*node] = number);
    }
    let mut is_finite = true;
    for flow in flows {
        if flow.grows && cycles[nodes[&flow.from]] == cycles[nodes[&flow.to]] {
            let name = checker.sources.slice(flow.from);
            let message = format!("each round of this recursion wraps `{name}` once more");
            (checker.emit(Code::ENDLESS_INSTANCES, flow.call, message))
                .related(flow.from, "declared here")
                .note("generic code is copied for each list of types, and for each rule")
                .help(format!("pass `{name}` on as it is"));
            is_finite = false;
        }
    }
    is_finite
}

fn flows(checker: &Checker) -> Vec<Flow> {
    let (generics, mut flows) = (&checker.generics, Vec::new());
    let declared = |ty: &Type| match ty {
        Type::Parameter(parameter) => parameter.span,
        _ => unreachable!("a template has only type parameters"),
    };
    for caller in checker.program.functions.values() {
        let Some(own) = generics.parameters_at(caller.header.span) else {
            continue;
        };
        for expr in caller.body.expressions() {
            let ExprKind::Sugar(Sugar::Generic(node)) = &expr.kind else {
                continue;
            };
            let Generic::Call {
                function, rules, ..
            } = &**node
            else {
                continue;
            };
            let call = expr.span;
            let mut flow = |from, to, grows| {
                flows.push(Flow {
                    from,
                    to,
                    grows,
                    call,
                })
            };
            let callee = &checker.program.functions[function.template];
            let theirs = (generics.parameters_at(callee.header.span)).unwrap_or_default();
            for (ty, to) in function.types.iter().zip(&*theirs) {
                for from in own
                    .iter()
                    .filter(|own| generics.mentions(ty, &|it| it == *own))
                {
                    flow(declared(from), declared(to), present(ty) != from);
                }
            }
            let slots = checker.slots.of(Owner::Function(function.template));
            for (slot, rule) in rules {
                let (used, grows) = match rule {
                    RuleArgument::Passed(local) => (vec![*local], false),
                    RuleArgument::Written(_, value) => (value.locals().collect(), true),
                };
                for from in used.into_iter().map(|it| &caller.locals[it]) {
                    if matches!(from.ty, Type::Rule(_)) {
                        flow(from.span, slots[*slot].span, grows);
                    }
                }
            }
        }
    }
    flows
}
