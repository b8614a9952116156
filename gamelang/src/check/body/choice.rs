//! `if`, `if let` and `let … else`.

use super::condition::is_conjunction;
use super::control::{Flow, Outcome};
use super::convert::forget_gone;
use crate::check::prelude::*;

/// How one branch of an `if` is chosen.
enum Head {
    Condition(Expr),
    Present(Expr, Pattern),
}

impl Body<'_, '_> {
    pub(super) fn if_value(
        &mut self,
        branches: &[tree::Branch],
        otherwise: Option<&tree::Block>,
        hint: Option<&Type>,
        span: Span,
    ) -> Expr {
        if otherwise.is_none() {
            self.choice(branches, None, &mut Outcome::Dropped, span);
            lint::excuse_dropped_values(self, span);
            let message = "an `if` that gives a value needs an `else`";
            let help = "add `else { … }` with the value for all other cases";
            return self.fail(Diagnostic::new(Code::NO_VALUE, span, message).help(help));
        }
        self.choice(branches, otherwise, &mut Outcome::Used(hint.cloned()), span)
    }

    pub(super) fn choice(
        &mut self,
        branches: &[tree::Branch],
        otherwise: Option<&tree::Block>,
        outcome: &mut Outcome,
        span: Span,
    ) -> Expr {
        let (heads, mut flows): (_, Vec<_>) =
            branches.iter().map(|it| self.branch(it, outcome)).unzip();
        flows.push(otherwise.map_or_else(Flow::default, |block| self.flow(block, outcome)));
        let ty = self.merge(&mut flows, outcome, "the branches of an `if`");
        let otherwise = otherwise.and(flows.pop()).map(|flow| flow.block);
        assemble(heads, flows, otherwise, &ty, span)
    }

    /// The value of `let x = value else { … }`.
    pub(super) fn or_else(
        &mut self,
        value: &Expression,
        otherwise: &tree::Block,
        hint: Option<&Type>,
        span: Span,
    ) -> Expr {
        let subject = self.value(value, hint.cloned().map(Type::optional).as_ref());
        let subject = forget_gone(self.complete(subject));
        let flow = self.flow(otherwise, &mut Outcome::Dropped);
        if !flow.diverges {
            lint::excuse_dropped_values(self, otherwise.span);
            let message = "this block can reach its end, where the variable would have no value";
            let help = "end it with `return`, `break`, `continue` or a transition; to give another value, write `?? value`";
            return self
                .fail(Diagnostic::new(Code::MISSING_VALUE, otherwise.span, message).help(help));
        }
        let Type::Optional(ty) = subject.ty.clone() else {
            return self.not_optional("let … else", &subject.ty, subject.span);
        };
        let local = self.scopes.hidden_local("value", (*ty).clone(), value.span);
        let held = build::giving(self.scopes.local_place(local, value.span).read());
        Expr::new(build::if_let(local, subject, held, flow.block), *ty, span)
    }

    fn branch(&mut self, branch: &tree::Branch, outcome: &mut Outcome) -> (Head, Flow) {
        let Some(binder) = (branch.binding.as_ref()).filter(|_| !is_conjunction(&branch.condition))
        else {
            let (condition, flow) =
                self.headed("if let", branch, |it| it.flow(&branch.body, outcome));
            return (Head::Condition(condition), flow);
        };
        let scope = self.scopes.open();
        let (subject, pattern) = self.present("if let", binder, &branch.condition);
        let flow = self.flow(&branch.body, outcome);
        self.scopes.close(scope);
        (Head::Present(subject, pattern), flow)
    }

    /// Declares what an `if let` or a `while let`, the `form`, binds. Gives its subject and its pattern.
    pub(super) fn present(
        &mut self,
        form: &str,
        binder: &tree::Binder,
        subject: &Expression,
    ) -> (Expr, Pattern) {
        let subject = self.infer(subject);
        let is_variant =
            |id, name: &Name| self.checker.program.variant_index(id, &name.text).is_some();
        let ty = match (&subject.ty, binder) {
            (Type::Optional(inner), _) => (**inner).clone(),
            (Type::Enum(id), tree::Binder::Name(name)) if is_variant(*id, name) => {
                self.variant_for_name(form, name, &subject).ty
            }
            (other, _) => self.not_optional(form, other, subject.span).ty,
        };
        let read_only = ReadOnly::Because(
            "`if let` and `while let` bind a copy; put that in a `var` and store it back",
        );
        let pattern = self.binder(binder, ty, &|body, name, ty| {
            let local = body.declare_local(&name.text, ty, Some(read_only), name.span);
            body.usage.expect_use(local, lint::Binder::IfLet);
            local
        });
        (forget_gone(subject), Pattern::Present(Box::new(pattern)))
    }

    /// Rust's `if let Bee = kind`.
    fn variant_for_name(&mut self, form: &str, name: &Name, subject: &Expr) -> Expr {
        let found = self.type_name(&subject.ty);
        let message = format!("`{form}` needs an optional, found `{found}`");
        let test = |subject: &str| format!("{subject} is {name}");
        let shown = test(&self.quote(subject.span));
        let help = format!(
            "to test for a variant, write `{}{shown}`",
            form.trim_end_matches("let")
        );
        let mut error = Diagnostic::new(Code::NOT_OPTIONAL, subject.span, message).help(help);
        if let Some(keyword) = self.checker.sources.keyword_before(name.span, "let") {
            let fix = test(self.checker.sources.slice(subject.span));
            error = error.fix(keyword.to(subject.span), fix);
        }
        self.fail(error)
    }
}

/// Builds a chain from its end. Each `if let` is a match that holds the rest.
fn assemble(
    heads: Vec<Head>,
    flows: Vec<Flow>,
    mut otherwise: Option<Block>,
    ty: &Type,
    span: Span,
) -> Expr {
    let expr = |kind| Expr::new(kind, ty.clone(), span);
    let block = |kind| build::ending_in(expr(kind));
    let mut conditions = Vec::new();
    for (index, (head, flow)) in heads.into_iter().zip(flows).enumerate().rev() {
        match head {
            Head::Condition(condition) => conditions.push((condition, flow.block)),
            Head::Present(subject, pattern) => {
                if !conditions.is_empty() {
                    let branches = conditions.drain(..).rev().collect();
                    otherwise = Some(block(ExprKind::If(branches, otherwise)));
                }
                let absent = build::arm(Pattern::Null, otherwise.unwrap_or_default());
                let kind = ExprKind::Match(
                    Box::new(subject),
                    vec![build::arm(pattern, flow.block), absent],
                );
                if index == 0 {
                    return expr(kind);
                }
                otherwise = Some(block(kind));
            }
        }
    }
    conditions.reverse();
    expr(ExprKind::If(conditions, otherwise))
}
