//! Expressions that may be moved, repeated or dropped without anybody being able to tell.

use gamelang_builtins::Plain;

use super::*;

impl<S: Stage> Expr<S> {
    /// Whether it does nothing, cannot fault, and gives one value whenever it is evaluated.
    pub fn is_inert(&self, locals: &Locals) -> bool {
        self.is_constant_but_for(|local| !locals[local].mutable)
    }

    /// Whether it is inert, and reads no local.
    pub fn is_constant(&self) -> bool {
        self.is_constant_but_for(|_| false)
    }

    fn is_constant_but_for(&self, may_read: impl Fn(LocalId) -> bool) -> bool {
        use ExprKind::{List, Null, Record, SelfEntity, String, Variant};
        self.expressions().all(|expr| match &expr.kind {
            _ if expr.plain().is_some() => true,
            String(_) | Null | SelfEntity => true,
            Record(_) | Variant(..) | List(_) => true,
            ExprKind::Read(place) => match place.root {
                Root::Local(local) => may_read(local) && place.has_only_fields(),
                _ => matches!(place.root, Root::Constant(_)) && place.has_only_fields(),
            },
            ExprKind::Unary(Unary::Negate, _) => !expr.ty.number().is_whole(),
            ExprKind::Unary(operator, _) => *operator != Unary::ForgetGone,
            ExprKind::Builtin(Builtin::Max | Builtin::SecondsToTicks, _) => true,
            ExprKind::Builtin(builtin, _) => builtin.row().is_constructor,
            ExprKind::Map(entries) => entries.is_empty(),
            _ => false,
        })
    }

    /// Its value, if it is the literal of a number or a `Boolean`.
    pub fn plain(&self) -> Option<Plain> {
        Some(match self.kind {
            ExprKind::Boolean(truth) => truth.into(),
            ExprKind::Int(number) => number.into(),
            ExprKind::Long(number) => number.into(),
            ExprKind::Float(number) => number.into(),
            ExprKind::Double(number) => number.into(),
            _ => return None,
        })
    }

    /// The local, if it reads all of one.
    pub fn plain_local(&self) -> Option<LocalId> {
        match &self.kind {
            ExprKind::Read(place) => place.plain_local(),
            _ => None,
        }
    }
}
