//! A key that stands twice in a map's literal.

use crate::check::prelude::*;

/// Among keys of one type, two that have the same are equal.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Whole(i64),
    Boolean(bool),
    String(String),
    /// A variant or a struct, with its fields in order.
    Parts(usize, Vec<Identity>),
    Constant(ConstantId),
    Local(LocalId),
}

pub fn repeated_keys(body: &mut Body, keys: &[Expr]) {
    let mut seen = HashMap::new();
    for key in keys {
        let identity = identity(body, key, false);
        let Some(first) = identity.and_then(|it| seen.insert(it, key.span)) else {
            continue;
        };
        let message = format!("the key `{}` is in this map twice", body.quote(key.span));
        body.emit(Code::REPEATED_KEY, key.span, message)
            .related(first, "this entry is lost")
            .help("change one of the keys, or remove one of the entries");
    }
}

/// A key that is not written out is folded, once.
fn identity(body: &Body, key: &Expr, is_folded: bool) -> Option<Identity> {
    let parts = |variant, fields: &[(usize, Expr)]| {
        let mut fields = Vec::from_iter(fields);
        fields.sort_by_key(|(index, _)| *index);
        let fields = fields.iter().map(|it| identity(body, &it.1, is_folded));
        Some(Identity::Parts(variant, fields.collect::<Option<_>>()?))
    };
    let folded = || match is_folded {
        true => None,
        false => identity(body, &super::known(body.checker, key)?, true),
    };
    match &key.kind {
        ExprKind::Int(number) => Some(Identity::Whole((*number).into())),
        ExprKind::Long(number) => Some(Identity::Whole(*number)),
        ExprKind::Builtin(it, axes) if it.row().is_constructor => {
            parts(0, &Vec::from_iter(axes.iter().cloned().enumerate()))
        }
        ExprKind::Boolean(truth) => Some(Identity::Boolean(*truth)),
        ExprKind::String(text) => Some(Identity::String(text.clone())),
        ExprKind::Variant(variant, fields) => parts(*variant, fields),
        ExprKind::Record(fields) => parts(0, fields),
        ExprKind::Read(place) if place.steps.is_empty() => match place.root {
            Root::Local(local) if !body.scopes.locals[local].mutable => {
                Some(Identity::Local(local))
            }
            Root::Constant(constant) if is_folded => Some(Identity::Constant(constant)),
            _ => folded(),
        },
        _ => folded(),
    }
}
