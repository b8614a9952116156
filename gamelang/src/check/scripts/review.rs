//! The rules that need all calls among scripts, since a waiting caller holds its callee's frame.

use std::collections::VecDeque;

use super::callee;
use crate::check::prelude::*;
use crate::graph::strongly_connected;

/// How many frames may lie one inside another. Rust's own limit for types is not much higher.
const DEEPEST: usize = 48;
/// How many frames one may hold at once.
const MOST_FRAMES: usize = 2048;

/// What some code keeps while it waits.
#[derive(Clone, Copy, Default)]
struct Extent {
    depth: usize,
    frames: usize,
    /// A `defer` that it reaches.
    defer: Option<Span>,
}

/// The declared scripts and `test fn`s, each known by its position among them.
struct Review<'r> {
    program: &'r Program,
    /// An instance has the span of its template.
    positions: HashMap<Span, usize>,
    extents: Vec<Extent>,
}

impl Checker<'_> {
    /// Also settles which `test fn`s wait.
    pub(in crate::check) fn review_scripts(&mut self) {
        let ids = Vec::from_iter(self.scripts.outlines.keys().copied());
        let (program, sink) = (&self.program, &mut self.diagnostics);
        let functions = Vec::from_iter(ids.iter().map(|it| &program.functions[*it]));
        let mut review = Review {
            program,
            positions: functions.iter().map(|it| it.header.span).zip(0..).collect(),
            extents: vec![Extent::default(); ids.len()],
        };
        let calls = Vec::from_iter(functions.iter().map(|it| review.calls(&it.body)));
        let mut waiting = vec![false; ids.len()];
        for group in strongly_connected(ids.len(), |it| calls[it].iter().map(|it| it.0)) {
            let waits = |it: &usize| {
                functions[*it].script.is_some()
                    || functions[*it]
                        .body
                        .nodes()
                        .any(|it| program.waits(it) || is_hurrying(it))
                    || calls[*it].iter().any(|it| waiting[it.0])
            };
            if !group.iter().any(waits) {
                continue;
            }
            group.iter().for_each(|it| waiting[*it] = true);
            let (first, function) = (group[0], functions[group[0]]);
            match cycle(&group, &calls) {
                Some(cycle) => sink.report(recursion(&cycle, &functions)),
                None => {
                    review.extents[first] = review.frame(&function.body, function.header.span, sink)
                }
            }
        }
        review.members(sink);
        super::kept::refuse_own_states(program, sink);
        for test in program.tests().filter(|_| !ids.is_empty()) {
            review.frame(
                &program.functions[test.function].body,
                test.unit.header.span,
                sink,
            );
        }
        let waiting = HashSet::<_>::from_iter(
            ids.into_iter()
                .zip(waiting)
                .filter(|it| it.1)
                .map(|it| it.0),
        );
        for &id in &waiting {
            refuse_parameters(&self.slots.of(Owner::Function(id)), sink);
            self.program.functions[id].script.get_or_insert_default();
        }
        let errors = self.scripts.unless_it_waits.drain(..);
        (errors.filter(|it| waiting.contains(&it.0))).for_each(|it| sink.report(it.1));
    }
}

impl Review<'_> {
    fn position(&self, call: &Expr) -> Option<usize> {
        (self
            .positions
            .get(&self.program.functions[callee(call)?].header.span))
        .copied()
    }

    fn calls(&self, code: &Block) -> Vec<(usize, Span)> {
        let started = HashSet::<_>::from_iter(
            code.expressions()
                .filter_map(generic_start)
                .map(|it| it.span),
        );
        let calls = code.expressions().filter(|it| !started.contains(&it.span));
        calls
            .filter_map(|it| Some((self.position(it)?, it.span)))
            .collect()
    }

    fn members(&self, sink: &mut Diagnostics) {
        for (id, state) in self.program.states.iter() {
            for member in
                (state.members.iter()).filter(|it| matches!(it.trigger, Trigger::Script(_)))
            {
                let word = member.span.prefix("script".len() as u32);
                let defer = self.frame(&member.action, word, sink).defer;
                if let Some(defer) =
                    defer.filter(|_| self.program.machine_kind(id) == MachineKind::Value)
                {
                    let message = "a script of a machine type cannot reach a `defer`";
                    (sink.emit(Code::DEFER_IN_MACHINE_TYPE, word, message))
                        .related(defer.prefix("defer".len() as u32), "it reaches this")
                        .note("such a machine is a value, which is copied and dropped without notice")
                        .help("clean up in the state's `exit`, or make it a `machine` or a `machine component`");
                }
            }
        }
    }

    /// That of a whole script, which is named `at` this place. Its callers share no blame.
    fn frame(&self, code: &Block, at: Span, sink: &mut Diagnostics) -> Extent {
        let extent = self.extent(Node::Block(code)).nested();
        let message = if extent.depth > DEEPEST {
            format!("calls, branches, `hurry`s and `defer`s nest more than {DEEPEST} deep in this")
        } else if extent.frames > MOST_FRAMES {
            format!("this can have more than {MOST_FRAMES} calls and branches under way at once")
        } else {
            return extent;
        };
        (sink.emit(Code::SCRIPT_TOO_LARGE, at, message))
            .note("a script that waits holds all of them in one value")
            .help("`start` some of the scripts that it calls, and wait until they are no longer alive");
        Extent::default()
    }

    fn extent(&self, node: Node<Checked>) -> Extent {
        let mut inner = Vec::new();
        node.children(&mut |it| inner.push(it));
        let mut extent = Extent::default();
        let Node::Expr(expr) = node else {
            // What follows a `defer` lies inside it.
            for node in inner.into_iter().rev() {
                extent = match node {
                    Node::Statement(it)
                        if let StatementKind::Sugar(SugarStatement::Cleanup(_)) = it.kind =>
                    {
                        Extent {
                            defer: Some(it.span),
                            ..extent.nested()
                        }
                    }
                    _ => self.extent(node).or(extent),
                };
            }
            return extent;
        };
        if let Some(call) = generic_start(expr) {
            inner.splice(..1, Node::Expr(call).operands().into_iter().map(Node::Expr));
        }
        let mut frames = 0;
        for node in inner {
            let mut own = self.extent(node);
            if let (ExprKind::Sugar(Sugar::Script(_)), Node::Block(_)) = (&expr.kind, node) {
                own = own.nested();
                frames += own.frames;
            }
            extent = extent.or(Extent { frames, ..own }).or(own);
        }
        self.position(expr)
            .map_or(extent, |it| extent.or(self.extents[it]))
    }
}

impl Extent {
    /// With one more frame around it.
    fn nested(self) -> Self {
        let (depth, frames) = (self.depth + 1, self.frames + 1);
        Self {
            depth,
            frames,
            ..self
        }
    }

    /// That of code which is at one of the two at a time.
    fn or(self, other: Self) -> Self {
        Self {
            depth: self.depth.max(other.depth),
            frames: self.frames.max(other.frames),
            defer: self.defer.or(other.defer),
        }
    }
}

/// The call, if it is a `start` that waits for its types.
fn generic_start(expr: &Expr) -> Option<&Expr> {
    match &expr.kind {
        ExprKind::Sugar(Sugar::Generic(node)) if let Generic::Start(call, _) = &**node => {
            Some(call)
        }
        _ => None,
    }
}

fn is_hurrying(node: Node<Checked>) -> bool {
    matches!(node, Node::Expr(it) if super::is_hurrying(it))
}

/// The fewest calls that lead from the group's first back to it, each with its callee.
fn cycle(group: &[usize], calls: &[Vec<(usize, Span)>]) -> Option<Vec<(usize, Span)>> {
    let (mut callers, mut pending) = (HashMap::new(), VecDeque::from([group[0]]));
    while let Some(caller) = pending.pop_front() {
        for &(callee, span) in
            (calls[caller].iter()).filter(|it| group.binary_search(&it.0).is_ok())
        {
            callers.entry(callee).or_insert_with(|| {
                pending.push_back(callee);
                (caller, span)
            });
        }
    }
    let (mut cycle, mut callee) = (Vec::new(), group[0]);
    while cycle.is_empty() || callee != group[0] {
        let &(caller, span) = callers.get(&callee)?;
        cycle.push((callee, span));
        callee = caller;
    }
    cycle.reverse();
    Some(cycle)
}

fn recursion(cycle: &[(usize, Span)], functions: &[&Function]) -> Diagnostic {
    const MOST_SHOWN: usize = 6;
    let name = |call: &(usize, Span)| format!("`{}`", functions[call.0].header.name);
    let (last, others) = cycle.split_last().expect("a cycle has a call");
    let mut way = Vec::from_iter(others.iter().take(MOST_SHOWN).map(name));
    way.extend((others.len() > MOST_SHOWN).then(|| "…".to_owned()));
    let message = match way.is_empty() {
        true => format!("{} may wait, so it cannot call itself", name(last)),
        false => format!(
            "{} may wait, so it cannot call itself, as it does through {}",
            name(last),
            way.join(", ")
        ),
    };
    let error = Diagnostic::new(Code::RECURSIVE_SCRIPT, cycle[0].1, message)
        .note("a script that waits is a value of a fixed size, which holds the scripts that it has called")
        .help("write a loop, or `start` the script instead of calling it");
    (cycle[1..].iter().take(MOST_SHOWN)).fold(error, |error, it| {
        error.related(it.1, format!("this calls {}", name(it)))
    })
}

fn refuse_parameters(slots: &[Slot], sink: &mut Diagnostics) {
    for slot in slots {
        let (what, help) = match slot.ty {
            Type::Rule(_) => ("a rule", "take an enum, and `match` on it"),
            _ if slot.mutable => (
                "`mut`",
                "give the new value as the result, or take the entity that holds it",
            ),
            _ => continue,
        };
        let message = format!("a parameter of code that waits cannot be {what}");
        (sink.emit(Code::INVALID_DECLARATION, slot.span, message))
            .note("a script that waits is saved, and keeps only values")
            .help(help);
    }
}
