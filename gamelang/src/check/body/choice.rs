//! `if` and `if let`.

use super::control::{Flow, Outcome};
use super::convert::forget_gone;
use crate::check::prelude::*;

/// How one branch of an `if` is chosen.
enum Head {
    Condition(Expr),
    Present(Expr, LocalId),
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
        let mut heads = Vec::new();
        let mut flows = Vec::new();
        for branch in branches {
            let scope = self.scopes.open();
            heads.push(self.head(branch));
            flows.push(self.flow(&branch.body, outcome));
            self.scopes.close(scope);
        }
        flows.push(otherwise.map_or_else(Flow::default, |block| self.flow(block, outcome)));
        let ty = self.merge(&mut flows, outcome, "the branches of an `if`");
        let otherwise = otherwise.and(flows.pop()).map(|flow| flow.block);
        assemble(heads, flows, otherwise, &ty, span)
    }

    fn head(&mut self, branch: &tree::Branch) -> Head {
        let Some(name) = &branch.binding else {
            return Head::Condition(self.condition(&branch.condition));
        };
        let subject = self.infer(&branch.condition);
        let is_variant = |id| self.checker.program.variant_index(id, &name.text).is_some();
        let ty = match &subject.ty {
            Type::Optional(inner) => (**inner).clone(),
            Type::Enum(id) if is_variant(*id) => self.variant_for_name(name, &subject).ty,
            other => self.not_optional("if let", other, subject.span).ty,
        };
        let read_only =
            ReadOnly::Because("`if let` binds a copy; put that in a `var` and store it back");
        let local = self.declare_local(&name.text, ty, Some(read_only), name.span);
        self.usage.expect_use(local, lint::Binder::IfLet);
        Head::Present(forget_gone(subject), local)
    }

    /// Rust's `if let Bee = kind`.
    fn variant_for_name(&mut self, name: &Name, subject: &Expr) -> Expr {
        let found = self.type_name(&subject.ty);
        let message = format!("`if let` needs an optional, found `{found}`");
        let test = |subject: &str| format!("{subject} is {name}");
        let shown = test(&self.quote(subject.span));
        let help = format!("to test for a variant, write `if {shown}`");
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
    let block = |kind| match ty {
        Type::Nothing | Type::Never => build::doing(StatementKind::Evaluate(expr(kind)), span),
        _ => build::giving(expr(kind)),
    };
    let mut conditions = Vec::new();
    for (index, (head, flow)) in heads.into_iter().zip(flows).enumerate().rev() {
        match head {
            Head::Condition(condition) => conditions.push((condition, flow.block)),
            Head::Present(subject, local) => {
                if !conditions.is_empty() {
                    let branches = conditions.drain(..).rev().collect();
                    otherwise = Some(block(ExprKind::If(branches, otherwise)));
                }
                let kind = build::if_let(local, subject, flow.block, otherwise.unwrap_or_default());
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
