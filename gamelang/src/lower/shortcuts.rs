//! Answers questions about `chars()`, `keys()` and `values()` without building their lists.

use super::sequence::Sequence;
use crate::program::checked::*;
use crate::program::visit::{Rewrite, rewrite};

pub fn read_in_place(locals: &mut Locals, body: &mut Block) {
    Shortcuts(locals).block(body);
}

struct Shortcuts<'a>(&'a mut Locals);

impl Rewrite<Checked> for Shortcuts<'_> {
    fn expr(&mut self, expr: &mut Expr) {
        use Builtin::{Chars, Contains, IsEmpty, Keys, Len, Values};
        rewrite::walk_expr(self, expr);
        match &mut expr.kind {
            ExprKind::Builtin(question @ (Len | IsEmpty | Contains), operands) => {
                if let ExprKind::Builtin(list, whole) = &mut operands[0].kind
                    && matches!(
                        (*question, *list),
                        (_, Keys) | (Len | IsEmpty, Chars | Values)
                    )
                {
                    operands[0] = whole.remove(0);
                }
            }
            ExprKind::Read(place) => {
                if let Some(character) = self.character(place) {
                    *expr = character;
                }
            }
            _ => {}
        }
    }
}

impl Shortcuts<'_> {
    /// `text.chars()[i]` as a slice. Only a bad index still builds the list, for its fault.
    fn character(&mut self, place: &mut Place) -> Option<Expr> {
        let (Root::Value(list), [Step::Index(index)]) = (&mut place.root, &mut place.steps[..])
        else {
            return None;
        };
        let ExprKind::Builtin(Builtin::Chars, text) = &mut list.kind else {
            return None;
        };
        if index.ty == Type::Never {
            return None;
        }
        let (mut first, span) = (Sequence::default(), place.span);
        text[0] = first.hold(self.0, "text", build::take(&mut text[0]));
        *index = first.hold(self.0, "index", build::take(index));
        let (text, index) = (text[0].clone(), index.clone());
        let length = build::builtin(Builtin::Len, vec![text.clone()], Type::Int, span);
        let is_inside = build::binary(
            build::compare(index.clone(), Binary::GreaterOrEqual, build::int(0, span)),
            Binary::And,
            build::compare(index.clone(), Binary::Less, length),
        );
        let end = build::binary(index.clone(), Binary::Add, build::int(1, span));
        let slice = build::builtin(Builtin::Slice, vec![text, index, end], Type::String, span);
        let otherwise = Some(build::giving(place.clone().read()));
        let choice = ExprKind::If(vec![(is_inside, build::giving(slice))], otherwise);
        let choice = Expr::new(choice, Type::String, span);
        Some(build::after(first.into_statements(), choice))
    }
}
