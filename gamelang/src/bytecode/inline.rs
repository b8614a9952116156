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
    pub(super) fn inline(&mut self, call: &core::Call, target: Target) -> bool {
        // It must only run the callee: not lend, change `self` or burn fuel.
        let keeps_self = call.entity.as_deref().is_none_or(Expr::is_self);
        let is_plain = keeps_self && !self.compiler.facts.is_recursive(call.function);
        let Some(arguments) = call.values().filter(|_| is_plain) else {
            return false;
        };
        let size = self.size(call.function);
        if size > SMALL.min(self.allowance) || self.exits.len() == DEEPEST {
            return false;
        }
        self.allowance -= size;
        let callee = &self.program.functions[call.function];
        self.scoped(|builder| {
            let mut locals = HashMap::new();
            for (position, (index, value)) in arguments.iter().enumerate() {
                // The callee writes neither its parameters nor our locals, so they can be one.
                let must_last = (arguments[position + 1..].iter()).any(|it| writes_locals(it.1));
                let register = builder.own_register(value, must_last);
                let register = register.unwrap_or_else(|| builder.own(value));
                locals.insert(callee.parameters[*index], register);
            }
            let end = builder.label();
            let locals = replace(&mut builder.locals, locals);
            let source = builder.source.replace(call.function);
            let loops = take(&mut builder.loops);
            builder.exits.push((target, end));
            builder.block(&callee.body, target);
            builder.exits.pop();
            (builder.locals, builder.source, builder.loops) = (locals, source, loops);
            builder.bind(end);
        });
        true
    }

    fn size(&mut self, function: core::FunctionId) -> usize {
        let body = &self.program.functions[function].body;
        let size = || body.statements().count() + body.expressions().count();
        *self.compiler.sizes.entry(function).or_insert_with(size)
    }
}
