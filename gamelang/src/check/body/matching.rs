//! `match` and `is`.

use super::control::Outcome;
use super::convert::{arm, forget_gone};
use super::coverage::{self, Coverage};
use super::pattern::Bindings;
use super::{Body, invalid};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{Arm, Binary, Block, EnumKind, Expr, ExprKind, Pattern, Root, Type};
use crate::source::Span;
use crate::syntax::tree::{self, Expression, PatternKind};

impl Body<'_, '_> {
    pub(super) fn match_value(
        &mut self,
        subject: &Expression,
        arms: &[tree::Arm],
        hint: Option<&Type>,
        span: Span,
    ) -> Expr {
        self.matching(subject, arms, &mut Outcome::Used(hint.cloned()), span)
    }

    pub(super) fn matching(
        &mut self,
        subject: &Expression,
        arms: &[tree::Arm],
        outcome: &mut Outcome,
        span: Span,
    ) -> Expr {
        let subject = forget_gone(self.infer(subject));
        let has_null_arm = arms
            .iter()
            .any(|arm| matches!(arm.pattern.kind, PatternKind::Null));
        let mut is_sound = subject.ty != Type::Invalid;
        let mut heads = Vec::new();
        let mut flows = Vec::new();
        for arm in arms {
            let scope = self.scopes.open();
            let pattern = self.arm_pattern(&arm.pattern, &subject.ty, has_null_arm);
            is_sound &= pattern.is_some();
            let guard = arm.guard.as_ref().map(|guard| self.condition(guard));
            heads.push((pattern.unwrap_or(Pattern::Any), guard));
            flows.push(self.flow(&arm.body, outcome));
            self.scopes.close(scope);
        }
        let ty = self.merge(&mut flows, outcome, "the arms of a `match`");
        let mut arms: Vec<_> = heads
            .into_iter()
            .zip(flows)
            .map(|((pattern, guard), flow)| Arm {
                pattern,
                guard,
                body: flow.block,
            })
            .collect();
        if is_sound {
            let last = self.require_coverage(&subject, &arms, span);
            arms.extend(last);
        }
        let ty = if arms.is_empty() { Type::Invalid } else { ty };
        Expr::new(ExprKind::Match(Box::new(subject), arms), ty, span)
    }

    pub(super) fn is(&mut self, subject: &Expression, pattern: &tree::Pattern, span: Span) -> Expr {
        let subject = forget_gone(self.infer(subject));
        if self.checker.state_of(&subject.ty).is_some()
            && let Some(paths) = plain_paths(pattern)
        {
            return self.is_in_state(subject, &paths, span);
        }
        let Some(pattern) =
            self.pattern(pattern, &subject.ty, &mut Bindings::for_test(pattern.span))
        else {
            return invalid(span);
        };
        let truth = |truth| Expr::new(ExprKind::Boolean(truth), Type::Boolean, span);
        let arms = vec![arm(pattern, truth(true)), arm(Pattern::Any, truth(false))];
        Expr::new(
            ExprKind::Match(Box::new(subject), arms),
            Type::Boolean,
            span,
        )
    }

    fn is_in_state(&mut self, mut subject: Expr, paths: &[&tree::Path], span: Span) -> Expr {
        let mut statements = Vec::new();
        match &mut subject.kind {
            _ if paths.len() == 1 => {}
            ExprKind::Read(place) if !matches!(place.root, Root::Value(_)) => {
                self.pin(place, &mut statements)
            }
            _ => self.pin_value("machine", &mut subject, &mut statements),
        }
        let tests = paths
            .iter()
            .map(|path| self.checker.state_test(subject.clone(), path, span));
        let either = |left, right| {
            Expr::new(
                ExprKind::Binary(Binary::Or, Box::new(left), Box::new(right)),
                Type::Boolean,
                span,
            )
        };
        super::after(
            statements,
            tests.reduce(either).unwrap_or_else(|| invalid(span)),
        )
    }

    /// Beside a `null` arm, a name takes what the optional holds.
    fn arm_pattern(
        &mut self,
        pattern: &tree::Pattern,
        ty: &Type,
        has_null_arm: bool,
    ) -> Option<Pattern> {
        let mut bindings = Bindings::default();
        let checked = match (&pattern.kind, ty) {
            (PatternKind::Named { .. }, Type::Optional(inner)) if has_null_arm => self
                .pattern(pattern, inner, &mut bindings)
                .map(|inner| Pattern::Present(Box::new(inner))),
            _ => self.pattern(pattern, ty, &mut bindings),
        };
        self.bring_into_scope(bindings);
        checked
    }

    /// Gives one more arm where the host's enum may have variants that the program does not list.
    fn require_coverage(&mut self, subject: &Expr, arms: &[Arm], span: Span) -> Option<Arm> {
        let patterns = arms
            .iter()
            .filter(|arm| arm.guard.is_none())
            .map(|arm| &arm.pattern);
        let head = Span {
            end: subject.span.end.max(span.start),
            ..span
        };
        let error = |message: String| Diagnostic::new(Code::INCOMPLETE_MATCH, head, message);
        match coverage::judge(&self.checker.program, &subject.ty, patterns) {
            Coverage::Complete { listed } => {
                let mut last = None;
                for id in listed {
                    let owner = &self.checker.program.enums[id];
                    match owner.kind {
                        EnumKind::Wrapping => self.checker.assume_settled(id, head),
                        EnumKind::Host(_) => {
                            let why = format!(
                                "a variant that `extern enum {}` does not list",
                                owner.header.name
                            );
                            let body = Block {
                                statements: vec![super::failure(why, head)],
                                value: None,
                            };
                            last = Some(Arm {
                                pattern: Pattern::Any,
                                guard: None,
                                body,
                            });
                        }
                        EnumKind::Plain | EnumKind::Direction => {}
                    }
                }
                return last;
            }
            Coverage::Missing(cases) => {
                let mut diagnostic = match &cases[..] {
                    [case] if case == "_" => error(format!(
                        "this `match` does not cover every `{}`",
                        self.type_name(&subject.ty)
                    ))
                    .help("add an arm `_ => …`"),
                    _ => error(format!(
                        "this `match` does not cover `{}`",
                        cases.join("`, `")
                    ))
                    .help(format!(
                        "add an arm `{} => …`, or `_ => …` for all the rest",
                        cases[0]
                    )),
                };
                if arms.iter().any(|arm| arm.guard.is_some()) {
                    diagnostic = diagnostic
                        .note("an arm with an `if` does not count, since it may not hold");
                }
                self.report(diagnostic);
            }
            Coverage::TooIntricate => {
                let message = "this `match` is too intricate to be sure that it covers everything";
                self.report(error(message.to_owned()).help("add an arm `_ => …`"));
            }
        }
        None
    }
}

/// The paths of `A` or `A | B.C`, if the pattern is no more than that.
fn plain_paths(pattern: &tree::Pattern) -> Option<Vec<&tree::Path>> {
    let alternatives = match &pattern.kind {
        PatternKind::Alternatives(alternatives) => &alternatives[..],
        _ => std::slice::from_ref(pattern),
    };
    let paths = alternatives
        .iter()
        .map(|alternative| match &alternative.kind {
            PatternKind::Named { path, fields: None } => Some(path),
            _ => None,
        });
    paths.collect()
}
