//! A key that stands twice in a map's literal.

use std::collections::HashMap;

use crate::check::body::Body;
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{ConstantId, Expr, ExprKind, LocalId, Root};

/// Among keys of one type, two that have the same are equal.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Int(i32),
    Boolean(bool),
    String(String),
    /// A variant or a struct, with its fields in order.
    Parts(usize, Vec<Identity>),
    Constant(ConstantId),
    Local(LocalId),
}

impl Body<'_, '_> {
    pub(in crate::check::body) fn warn_of_repeated_keys(&mut self, keys: &[Expr]) {
        let mut seen = HashMap::new();
        for key in keys {
            let Some(first) = self
                .identity(key, false)
                .and_then(|it| seen.insert(it, key.span))
            else {
                continue;
            };
            let message = format!("the key `{}` is in this map twice", self.quote(key.span));
            self.report(
                Diagnostic::new(Code::REPEATED_KEY, key.span, message)
                    .related(first, "this entry is lost")
                    .help("change one of the keys, or remove one of the entries"),
            );
        }
    }

    /// A key that is not written out is folded, once.
    fn identity(&self, key: &Expr, is_folded: bool) -> Option<Identity> {
        let parts = |variant, fields: &[(usize, Expr)]| {
            let mut fields = Vec::from_iter(fields);
            fields.sort_by_key(|(index, _)| *index);
            let fields = fields
                .into_iter()
                .map(|(_, field)| self.identity(field, is_folded));
            Some(Identity::Parts(variant, fields.collect::<Option<_>>()?))
        };
        let folded = || match is_folded {
            true => None,
            false => self.identity(&self.known(key)?, true),
        };
        match &key.kind {
            ExprKind::Int(number) => Some(Identity::Int(*number)),
            ExprKind::Boolean(truth) => Some(Identity::Boolean(*truth)),
            ExprKind::String(text) => Some(Identity::String(text.clone())),
            ExprKind::Variant(variant, fields) => parts(*variant, fields),
            ExprKind::Record(fields) => parts(0, fields),
            ExprKind::Read(place) if place.steps.is_empty() => match place.root {
                Root::Local(local) if !self.locals[local].mutable => Some(Identity::Local(local)),
                Root::Constant(constant) if is_folded => Some(Identity::Constant(constant)),
                _ => folded(),
            },
            _ => folded(),
        }
    }
}
