//! `if` and `if let`.

use super::control::{Flow, Outcome};
use super::convert::{forget_gone, giving};
use super::warning::Binder;
use super::{Body, ReadOnly};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{
    Arm, Block, Expr, ExprKind, Pattern, Statement, StatementKind, Type,
};
use crate::source::Span;
use crate::syntax::tree;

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
            self.excuse_dropped_values(span);
            let diagnostic = Diagnostic::new(
                Code::NO_VALUE,
                span,
                "an `if` that gives a value needs an `else`",
            );
            return self
                .fail(diagnostic.help("add `else { … }` with the value for all other cases"));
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
        flows.push(match otherwise {
            Some(block) => self.flow(block, outcome),
            None => Flow {
                block: Block::default(),
                diverges: false,
            },
        });
        let ty = self.merge(&mut flows, outcome, "the branches of an `if`");
        let otherwise = flows
            .pop()
            .filter(|_| otherwise.is_some())
            .map(|flow| flow.block);
        assemble(heads, flows, otherwise, &ty, span)
    }

    fn head(&mut self, branch: &tree::Branch) -> Head {
        let Some(name) = &branch.binding else {
            return Head::Condition(self.condition(&branch.condition));
        };
        let subject = self.infer(&branch.condition);
        let ty = match &subject.ty {
            Type::Optional(inner) => (**inner).clone(),
            Type::Enum(id) if self.variant_index(*id, &name.text).is_some() => {
                self.variant_for_name(name, &subject).ty
            }
            other => self.not_optional("if let", other, subject.span).ty,
        };
        let read_only =
            ReadOnly::Because("`if let` binds a copy; put that in a `var` and store it back");
        let local = self.declare_local(&name.text, ty, Some(read_only), name.span);
        self.usage.expect_use(local, Binder::IfLet);
        Head::Present(
            forget_gone(subject),
            Pattern::Present(Box::new(Pattern::Bind(local))),
        )
    }

    /// Rust's `if let Bee = kind`.
    fn variant_for_name(&mut self, name: &tree::Name, subject: &Expr) -> Expr {
        let message = format!(
            "`if let` needs an optional, found `{}`",
            self.type_name(&subject.ty)
        );
        let test = |subject: &str| format!("{subject} is {}", name.text);
        let help = format!(
            "to test for a variant, write `if {}`",
            test(&self.quote(subject.span))
        );
        let mut error = Diagnostic::new(Code::NOT_OPTIONAL, subject.span, message).help(help);
        if let Some(keyword) = self.checker.keyword_before(name.span, "let") {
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
        Type::Nothing | Type::Never => Block {
            statements: vec![Statement {
                kind: StatementKind::Evaluate(expr(kind)),
                span,
            }],
            value: None,
        },
        _ => giving(expr(kind)),
    };
    let mut conditions = Vec::new();
    for (index, (head, flow)) in heads.into_iter().zip(flows).enumerate().rev() {
        match head {
            Head::Condition(condition) => conditions.push((condition, flow.block)),
            Head::Present(subject, pattern) => {
                if !conditions.is_empty() {
                    otherwise = Some(block(ExprKind::If(
                        conditions.drain(..).rev().collect(),
                        otherwise,
                    )));
                }
                let arms = vec![
                    Arm {
                        pattern,
                        guard: None,
                        body: flow.block,
                    },
                    Arm {
                        pattern: Pattern::Null,
                        guard: None,
                        body: otherwise.unwrap_or_default(),
                    },
                ];
                let kind = ExprKind::Match(Box::new(subject), arms);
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
