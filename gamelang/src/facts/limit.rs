//! Bounds the effects that are kept. Each caller has all those of its callees, so a long chain of
//! calls could otherwise need memory in the square of its length.

use super::Effects;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;

const MOST_EFFECTS: usize = 2_000_000;

#[derive(Clone, Debug, Default)]
pub(super) struct Limit {
    counted: usize,
    /// The function or unit that passed the limit. All later ones are left without effects.
    passed_at: Option<Span>,
}

impl Limit {
    pub fn count(&mut self, at: Span, infer: impl FnOnce() -> Effects) -> Effects {
        if self.passed_at.is_some() {
            return Effects::default();
        }
        let effects = infer();
        self.counted += effects.iter().count();
        self.passed_at = (self.counted > MOST_EFFECTS).then_some(at);
        effects
    }

    pub fn error(&self) -> Option<Diagnostic> {
        let message = format!("with this, the program's code has more than {MOST_EFFECTS} effects");
        let error = Diagnostic::new(Code::TOO_MANY_COPIES, self.passed_at?, message)
            .note("each thing that a function reads, writes or raises counts again for each of its callers")
            .help("call these functions from one place, rather than each from the next");
        Some(error)
    }
}

#[test]
fn the_first_to_pass_the_limit_is_blamed_and_the_rest_are_spared() {
    let mut limit = Limit {
        counted: MOST_EFFECTS - 1,
        passed_at: None,
    };
    let spans = [1, 2, 3].map(|end| Span {
        end,
        ..Span::default()
    });
    let kept = spans.map(|span| {
        let mut effects = Effects::default();
        effects.record(super::Effect::Print, span);
        limit.count(span, || effects).iter().count()
    });
    assert_eq!((kept, limit.error().unwrap().span), ([1, 1, 0], spans[1]));
}
