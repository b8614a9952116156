//! Small functions, compiled in the place of their calls.

use std::collections::HashMap;
use std::mem::{replace, take};

use super::*;

/// The most expressions and statements that a function may have.
const SMALL: usize = 64;
/// The most of them that one function takes in from all others, so that code grows by a bound.
pub(super) const ALLOWANCE: usize = 1024;
/// The compiler recurses for each function inside another.
const DEEPEST: usize = 3;

/// Where a `return` leaves its value, and where it goes on.
pub(super) type Exit = (Target, Label);

impl Builder<'_, '_> {
    /// Compiles the call as the callee's body if that can be done, and tells whether it was.
    pub(super) fn inline(&mut self, call: &core::Call, target: Target, span: Span) -> bool {
        self.inside(call, span, |builder, body| {
            let end = builder.label();
            builder.exits.push((target, end));
            builder.block(body, target);
            builder.exits.pop();
            builder.bind(end);
        })
    }

    /// The same for a call that is a condition, which jumps if its value is `when`.
    pub(super) fn inline_branch(
        &mut self,
        call: &core::Call,
        when: bool,
        target: Label,
        span: Span,
    ) -> bool {
        let body = &self.program.functions[call.function].body;
        let returns = |it: &Statement| matches!(it.kind, StatementKind::Return(_));
        let is_small = self.size(call.function) <= SMALL;
        let Some(value) = &body.value else {
            return false;
        };
        is_small
            && !body.statements().any(returns)
            && self.inside(call, span, |builder, body| {
                builder.statements(body);
                builder.branch(value, when, target);
            })
    }

    /// Evaluates the arguments and has `compile` compile the body, if the callee is fit for it.
    fn inside(
        &mut self,
        call: &core::Call,
        span: Span,
        compile: impl FnOnce(&mut Self, &Block),
    ) -> bool {
        // It must only run the callee: not change `self`, burn fuel or lend more than a local.
        let keeps_self = call.entity.as_deref().is_none_or(Expr::is_self);
        let is_plain = |(_, argument): &(usize, Argument)| match argument {
            Argument::Value(value) => value.ty != Type::Never,
            Argument::Place(place) => place.plain_local().is_some(),
        };
        let size = self.size(call.function);
        if !keeps_self
            || self.compiler.facts.is_recursive(call.function)
            || !call.arguments.iter().all(is_plain)
            || size > SMALL.min(self.allowance)
            || self.depth == DEEPEST
        {
            return false;
        }
        self.allowance -= size;
        let callee = &self.program.functions[call.function];
        let lent =
            Vec::from_iter((call.arguments.iter()).filter_map(|it| it.1.place()?.plain_local()));
        self.scoped(|builder| {
            let mut locals = HashMap::new();
            for (position, (index, argument)) in call.arguments.iter().enumerate() {
                // The callee writes only the locals that it is lent, so the others need no copy.
                let register = match argument {
                    Argument::Place(place) => place.plain_local().map(|it| builder.locals[&it]),
                    Argument::Value(value) => {
                        let writes = |it: &(usize, Argument)| matches!(&it.1, Argument::Value(later) if writes_locals(later));
                        let must_last = call.arguments[position + 1..].iter().any(writes)
                            || value.locals().any(|it| lent.contains(&it));
                        let own = builder.own_register(value, must_last);
                        Some(own.unwrap_or_else(|| builder.own(value)))
                    }
                };
                locals.extend(register.map(|it| (callee.parameters[*index], it)));
            }
            let locals = replace(&mut builder.locals, locals);
            let source = builder.source.replace(call.function);
            let loops = take(&mut builder.loops);
            let inlined_at = builder.inlined_at;
            builder.inlined_at = Some(span).filter(|it| !it.file.is_built_in()).or(inlined_at);
            builder.depth += 1;
            compile(builder, &callee.body);
            builder.depth -= 1;
            builder.inlined_at = inlined_at;
            (builder.locals, builder.source, builder.loops) = (locals, source, loops);
        });
        true
    }

    fn size(&mut self, function: core::FunctionId) -> usize {
        let body = &self.program.functions[function].body;
        let size = || body.statements().count() + body.expressions().count();
        *self.compiler.sizes.entry(function).or_insert_with(size)
    }
}
