//! `match` and `is`.

use super::condition::fits_pattern;
use super::control::{Flow, Outcome};
use super::convert::forget_gone;
use super::coverage::{self, Coverage};
use super::pattern::PatternChecker;
use super::waiting::Barrier;
use crate::check::prelude::*;
use crate::syntax::tree::PatternKind;

impl Body<'_, '_> {
    pub(super) fn matching(
        &mut self,
        subject: &Expression,
        arms: &[tree::Arm],
        outcome: &mut Outcome,
        span: Span,
    ) -> Expr {
        let subject = forget_gone(self.infer(subject));
        let has_null_arm = (arms.iter()).any(|arm| matches!(arm.pattern.kind, PatternKind::Null));
        let mut is_valid = subject.ty != Type::Invalid;
        let (mut heads, mut flows) = (Vec::new(), Vec::new());
        for arm in arms {
            let scope = self.scopes.open();
            let pattern = self.arm_pattern(&arm.pattern, &subject.ty, has_null_arm);
            is_valid &= pattern.is_some();
            let outer = self.enclosing.barrier.replace(Barrier::Guard);
            let (guard, flow) = self.with_guard(arm.guard.as_ref(), |it| {
                it.enclosing.barrier = outer;
                it.flow(&arm.body, outcome)
            });
            heads.push((pattern.unwrap_or(Pattern::Any), guard));
            flows.push(flow);
            self.scopes.close(scope);
        }
        let ty = self.merge(&mut flows, outcome, "the arms of a `match`");
        let arm = |((pattern, guard), flow): (_, Flow)| Arm {
            pattern,
            guard,
            body: flow.block,
        };
        let mut arms = Vec::from_iter(heads.into_iter().zip(flows).map(arm));
        if is_valid {
            let last = self.require_coverage(&subject, &arms, span);
            arms.extend(last);
        }
        let ty = if arms.is_empty() { Type::Invalid } else { ty };
        build::matching(subject, arms, ty, span)
    }

    /// Leaves what it binds in scope.
    pub(super) fn is(&mut self, subject: &Expression, pattern: &tree::Pattern, span: Span) -> Expr {
        let subject = forget_gone(self.infer(subject));
        if self.checker.program.state_of(&subject.ty).is_some()
            && let Some(paths) = plain_paths(pattern)
        {
            return self.is_in_state(subject, &paths, span);
        }
        let mut patterns = PatternChecker::new(self, Some(pattern.span));
        let pattern = patterns.pattern(pattern, &subject.ty);
        patterns.bring_into_scope();
        pattern.map_or(invalid(span), |it| fits_pattern(subject, it, span))
    }

    fn is_in_state(&mut self, mut subject: Expr, paths: &[&tree::Path], span: Span) -> Expr {
        let mut statements = Vec::new();
        match &mut subject.kind {
            _ if paths.len() == 1 => {}
            ExprKind::Read(place) if !matches!(place.root, Root::Value(_)) => {
                self.scopes.pin(place, &mut statements)
            }
            _ => (self.scopes).pin_value("machine", &mut subject, &mut statements),
        }
        let test = |path: &&_| machines::state_test(self.checker, subject.clone(), path, span);
        let either = |left, right| build::binary(left, Binary::Or, right);
        let any = paths.iter().map(test).reduce(either);
        build::after(statements, any.unwrap_or_else(|| invalid(span)))
    }

    /// Beside a `null` arm, a name takes what the optional holds.
    fn arm_pattern(
        &mut self,
        pattern: &tree::Pattern,
        ty: &Type,
        has_null_arm: bool,
    ) -> Option<Pattern> {
        let mut patterns = PatternChecker::new(self, None);
        let checked = match (&pattern.kind, ty) {
            (PatternKind::Named { .. }, Type::Optional(inner)) if has_null_arm => {
                (patterns.pattern(pattern, inner)).map(|inner| Pattern::Present(Box::new(inner)))
            }
            _ => patterns.pattern(pattern, ty),
        };
        patterns.bring_into_scope();
        checked
    }

    /// Gives one more arm where the host's enum may have variants that the program does not list.
    fn require_coverage(&mut self, subject: &Expr, arms: &[Arm], span: Span) -> Option<Arm> {
        const ADD_REST: &str = "add an arm `_ => …`";
        let (program, end) = (&self.checker.program, subject.span.end.max(span.start));
        let head = Span { end, ..span };
        let unguarded = arms.iter().filter(|arm| arm.guard.is_none());
        let cases = match coverage::judge(program, &subject.ty, unguarded.map(|arm| &arm.pattern)) {
            Coverage::Missing(cases) => cases,
            Coverage::Complete { listed } => {
                let mut last = None;
                for (id, owner) in listed.into_iter().map(|id| (id, &program.enums[id])) {
                    let name = &owner.header.name;
                    match owner.kind {
                        EnumKind::Wrapping => self.checker.transitions.assume_settled(id, head),
                        EnumKind::Host(_) => {
                            last =
                                Some(format!("a variant that `extern enum {name}` does not list"))
                        }
                        EnumKind::Plain | EnumKind::Direction => {}
                    }
                }
                let fault = build::block(vec![build::fail(Failure::Assertion, &last?, head)]);
                return Some(build::arm(Pattern::Any, fault));
            }
            Coverage::TooIntricate => {
                let message = "this `match` is too intricate to be sure that it covers everything";
                self.emit(Code::INCOMPLETE_MATCH, head, message)
                    .help(ADD_REST);
                return None;
            }
        };
        let (missing, help) = if cases == ["_"] {
            let ty = self.type_name(&subject.ty);
            (format!("every `{ty}`"), ADD_REST.to_owned())
        } else {
            let first = &cases[0];
            let help = format!("add an arm `{first} => …`, or `_ => …` for all the rest");
            (format!("`{}`", cases.join("`, `")), help)
        };
        let message = format!("this `match` does not cover {missing}");
        let report = self.emit(Code::INCOMPLETE_MATCH, head, message).help(help);
        if arms.iter().any(|arm| arm.guard.is_some()) {
            report.note("an arm with an `if` does not count, since it may not hold");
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
    let paths = alternatives.iter().map(|it| match &it.kind {
        PatternKind::Named { path, fields: None } => Some(path),
        _ => None,
    });
    paths.collect()
}
