//! Where code may wait, and the parts of it in which it may not.

use crate::check::prelude::*;

/// A part of some code that runs in one go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Barrier {
    /// Of a `match` arm.
    Guard,
    /// Of a `wait` or a `hurry`.
    Condition,
    Defer,
    ForMut,
    ForOver,
    Message,
}

impl Barrier {
    pub fn name(self) -> &'static str {
        match self {
            Self::Guard => "a guard",
            Self::Condition => "the condition of a `wait` or a `hurry`",
            Self::Defer => "a `defer`",
            Self::ForMut => "a `for mut`",
            Self::ForOver => "the body of a `for … over`",
            Self::Message => "the message of an `assert`",
        }
    }

    fn remedy(self) -> &'static str {
        match self {
            Self::Guard | Self::Condition | Self::Message => {
                "wait before it, and keep the result in a `let`"
            }
            Self::Defer => "it runs at once, however its block is left; `start` a script from it",
            Self::ForMut => "loop over the indices, and assign to `list[i]`",
            Self::ForOver => "it runs once in each step; wait beside it, in a `together`",
        }
    }
}

impl Body<'_, '_> {
    /// Checks code that may not wait.
    pub(super) fn behind<T>(&mut self, barrier: Barrier, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.enclosing.barrier.replace(barrier);
        let checked = check(self);
        self.enclosing.barrier = outer;
        checked
    }

    /// Checks code that runs apart from what is around it, so that no jump may leave it either.
    pub(super) fn apart<T>(&mut self, barrier: Barrier, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self
            .enclosing
            .apart
            .replace((barrier, self.enclosing.loops.len()));
        let checked = self.behind(barrier, check);
        self.enclosing.apart = outer;
        checked
    }

    /// Whether `what` may wait here. If not, that is reported.
    pub(super) fn may_wait(&mut self, what: &str, span: Span) -> bool {
        let help = "`start` a script that does the waiting";
        let error = self.refusal_to_wait(what, help, span);
        error.map(|it| self.report(it)).is_none()
    }

    /// Whether the function may be called here. If not, that is reported.
    pub(super) fn may_call(&mut self, id: FunctionId, call: CallSite) -> bool {
        let (function, name) = (&self.checker.program.functions[id], call.name);
        let (declared, is_test) = (function.header.span, function.is_test);
        if !is_test && function.script.is_none() || self.enclosing.started == Some(call.span) {
            return true;
        }
        if is_test && (self.context.kind != CodeKind::Test || self.enclosing.in_rule) {
            let message =
                format!("`{name}` is a `test fn`, so it is called only directly in a test");
            (self.emit(Code::ONLY_IN_TESTS, name.span, message))
                .related(declared, "declared here")
                .help("call it from a `test` or a `test fn`, or make it a plain `fn`");
            return false;
        }
        let help = format!(
            "to let it run on its own, write `start {}`",
            self.quote(call.span)
        );
        let what = format!("a call of `{name}`");
        let Some(error) = self.refusal_to_wait(&what, &help, call.span) else {
            return true;
        };
        if is_test {
            let error = error.related(declared, "this waits");
            self.checker.scripts.unless_it_waits.push((id, error));
        } else {
            self.report(error.related(declared, "this is a script"));
        }
        is_test
    }

    fn refusal_to_wait(&self, what: &str, help: &str, span: Span) -> Option<Diagnostic> {
        let is_member = !matches!(self.context.machine, machines::MachineContext::Outside);
        let (place, help) = match (self.context.kind, self.enclosing.barrier) {
            _ if self.enclosing.in_rule => ("a rule", "write a `for` loop instead".to_owned()),
            (_, Some(barrier)) if self.context.may_wait => {
                (barrier.name(), barrier.remedy().to_owned())
            }
            _ if self.context.may_wait => return None,
            (CodeKind::Value, _) => (
                "a constant, a default or a clause",
                "wait in a `script`, and store the result from there".to_owned(),
            ),
            (CodeKind::Function, _) => (
                "a function",
                format!("{help}; or declare this function as a `script`"),
            ),
            _ if is_member => (
                "this member",
                format!("{help}; or write a `script {{ … }}` member"),
            ),
            _ => ("a system or a handler", help.to_owned()),
        };
        let message = format!("{what} cannot stand in {place}, which may not wait");
        Some(Diagnostic::new(Code::MISPLACED_WAIT, span, message).help(help))
    }

    /// Whether this is the statement `wait`, where a value of the `hint`'s type may be expected.
    pub(super) fn is_plain_wait(&self, expression: &Expression, hint: Option<&Type>) -> bool {
        let ExpressionKind::Name(name) = &expression.kind else {
            return false;
        };
        let symbols = &self.checker.symbols;
        name.text == "wait"
            && self.scopes.get(&name.text).is_none()
            && self.expected_variant(name, hint).is_none()
            && match symbols.lookup(name) {
                // Its name alone would mean nothing.
                Some(Symbol::Function(_) | Symbol::ExternFunction(_)) => self.context.may_wait,
                _ => !symbols.hides_built_in(name),
            }
    }
}
