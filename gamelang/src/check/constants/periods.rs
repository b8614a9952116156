//! The periods of `every`s, and what is known of a state's timers while compiling.

use gamelang_builtins::schema::{Period, Wording};

use crate::check::prelude::*;
use crate::syntax;

impl Checker<'_> {
    /// The period of a system or a `repeat`, which must be constant.
    pub fn constant_period(&mut self, duration: &tree::Duration) -> Option<Period> {
        let ticks = Body::new(self, CodeKind::Value).duration(duration);
        let amount = self.fold(amount(&ticks))?;
        self.period(&amount, duration.span)
    }

    /// Describes an `after` or an `every`. For an `every`, `ticks` becomes a period.
    pub fn timer(
        &mut self,
        member: &tree::Member,
        duration: &tree::Duration,
        ticks: &mut Fragment,
    ) -> Timer {
        let action = Span {
            start: duration.span.end,
            ..member.span
        };
        let [head, body] = [duration.span, action].map(|it| syntax::fingerprint(self.sources, it));
        let constant = if matches!(member.kind, tree::MemberKind::Every { .. }) {
            let amount = self.evaluate(amount(&ticks.value));
            if let ExprKind::Builtin(builtin @ Builtin::SecondsToTicks, _) = &mut ticks.value.kind {
                *builtin = Builtin::SecondsToPeriod;
            }
            amount.and_then(|amount| Some(self.period(&amount, duration.span)?.0))
        } else {
            let ticks = self.evaluate(&ticks.value);
            ticks.and_then(int_literal).map(|ticks| ticks.max(1))
        };
        Timer {
            wording: Wording { head, body },
            constant,
        }
    }

    /// `amount` is a literal: an `Int` of ticks or a `Float` of seconds.
    fn period(&mut self, amount: &Expr, span: Span) -> Option<Period> {
        let rate = self.program.settings.tick_rate;
        let (period, is_too_short) = match amount.kind {
            ExprKind::Int(ticks) => (Period(ticks.max(1)), ticks < 1),
            ExprKind::Float(seconds) => (
                Period::of_seconds(seconds, rate),
                Period::is_under_a_tick(seconds, rate),
            ),
            _ => return None,
        };
        if is_too_short {
            let message =
                format!("this period is under one tick, so it comes {rate} times a second");
            self.emit(Code::PERIOD_UNDER_A_TICK, span, message)
                .help("write `1 ticks` and do more each time, or raise `tickRate`")
                .fix(span, "1 ticks");
        }
        Some(period)
    }
}

/// What stands before the unit.
fn amount(ticks: &Expr) -> &Expr {
    match &ticks.kind {
        ExprKind::Builtin(Builtin::SecondsToTicks, seconds) => &seconds[0],
        _ => ticks,
    }
}
