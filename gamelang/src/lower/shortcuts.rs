//! Answers questions about `chars()`, `keys()` and `values()` without building their lists.

use super::sequence::Sequence;
use crate::program::checked::*;

pub fn read_in_place(locals: &mut Locals, body: &mut Block) {
    use Builtin::{Chars, Contains, IsEmpty, Keys, Len, Values};
    body.edit(|node| {
        let NodeMut::Expr(expr) = node else { return };
        if let ExprKind::Builtin(question @ (Len | IsEmpty | Contains), operands) = &mut expr.kind
            && let ExprKind::Builtin(list, whole) = &mut operands[0].kind
            && let (_, Keys) | (Len | IsEmpty, Chars | Values) = (*question, *list)
        {
            operands[0] = whole.remove(0);
        } else if let ExprKind::Read(place) = &mut expr.kind
            && let Some(character) = character(place, locals)
        {
            *expr = character;
        }
    });
}

/// `text.chars()[i]` as a slice. Only a bad index still builds the list, for its fault.
fn character(place: &mut Place, locals: &mut Locals) -> Option<Expr> {
    let (Root::Value(list), [Step::Index(index)]) = (&mut place.root, &mut place.steps[..]) else {
        return None;
    };
    let ExprKind::Builtin(Builtin::Chars, text) = &mut list.kind else {
        return None;
    };
    if index.ty == Type::Never {
        return None;
    }
    let (mut first, span) = (Sequence::default(), place.span);
    text[0] = first.hold(locals, "text", build::take(&mut text[0]));
    *index = first.hold(locals, "index", build::take(index));
    let (text, index) = (text[0].clone(), index.clone());
    let length = build::builtin(Builtin::Len, vec![text.clone()], Type::Int, span);
    let bound = |operator, end| build::compare(index.clone(), operator, end);
    let from_start = bound(Binary::GreaterOrEqual, build::int(0, span));
    let is_inside = build::binary(from_start, Binary::And, bound(Binary::Less, length));
    let end = build::binary(index.clone(), Binary::Add, build::int(1, span));
    let slice = build::builtin(Builtin::Slice, vec![text, index, end], Type::String, span);
    let choice = build::either(is_inside, slice, place.clone().read());
    Some(build::after(first.into_statements(), choice))
}
