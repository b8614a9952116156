//! Evaluating a place's handle and indices once, ahead of the code that walks it.

use proc_macro2::TokenStream;

use super::Body;
use super::place::{Purpose, index_of};
use super::value::{Form, Needs, Value};
use crate::program::{Expr, ExprKind, Place, Root, Type};

/// A place whose handle and indices have been evaluated, so that it can be walked at any time, and
/// more than once.
pub(super) struct Fixed<'p> {
    pub(super) place: &'p Place,
    handle: Option<Value>,
    /// One for each step.
    pub(super) indices: Vec<Option<Value>>,
    /// What evaluating them took.
    pub(super) needs: Needs,
}

impl Body<'_> {
    /// Evaluates the handle and the indices, unless they are sure to mean the same after `later`.
    pub(super) fn fix<'p>(
        &mut self,
        place: &'p Place,
        later: Needs,
        prelude: &mut TokenStream,
    ) -> Fixed<'p> {
        let handle = place.root.handle().filter(|_| self.lent(place).is_none());
        let exprs = [handle].into_iter().chain(place.steps.iter().map(index_of));
        let values = Vec::from_iter(exprs.map(|it| it.map(|expr| (self.expr(expr), expr))));
        let needs = Needs::of(values.iter().flatten().map(|it| &it.0));
        let mut values = Vec::from_iter(values.into_iter().enumerate().map(|(position, it)| {
            let (value, expr) = it?;
            if self.is_settled(expr) || (self.is_plain(expr, place) && !(later | needs).writes) {
                return Some(value);
            }
            let name = if position == 0 { "handle" } else { "index" };
            Some(Value {
                needs: Needs::NONE,
                ..self.hoist(&value, name, prelude).in_form(Form::Place)
            })
        }));
        Fixed {
            place,
            handle: values.remove(0),
            indices: values,
            needs,
        }
    }

    pub(super) fn walk(&mut self, fixed: &Fixed, purpose: Purpose) -> Value {
        self.walk_first(fixed, fixed.place.steps.len(), purpose).0
    }

    /// A place to write that nothing comes between.
    pub(super) fn write_at_once(&mut self, place: &Place) -> Value {
        let mut prelude = TokenStream::new();
        let fixed = self.fix(place, Needs::default(), &mut prelude);
        let mut value = self.walk(&fixed, Purpose::Write);
        value.needs |= fixed.needs;
        value.after(prelude)
    }

    /// Whether it only does arithmetic that cannot fault on locals, none of them the root of `place`.
    pub(super) fn is_plain(&self, expr: &Expr, place: &Place) -> bool {
        match &expr.kind {
            ExprKind::Read(read) => {
                let is_apart = match (&read.root, &place.root) {
                    (Root::Local(one), Root::Local(other)) => one != other,
                    (Root::Local(_) | Root::Constant(_), _) => true,
                    (_, Root::OneOf { .. }) => false,
                    _ => self.lent(read).is_some() && self.lent(read) != self.lent(place),
                };
                is_apart && read.has_only_fields()
            }
            ExprKind::Binary(operator, left, right) => {
                (expr.ty == Type::Float
                    || expr.ty == Type::Int && self.ranges.is_safe(Some(left), *operator, right))
                    && self.is_plain(left, place)
                    && self.is_plain(right, place)
            }
            _ => self.is_settled(expr),
        }
    }

    /// Whether it always has the same value.
    pub(super) fn is_settled(&self, expr: &Expr) -> bool {
        use ExprKind::{SelfEntity, String};
        match &expr.kind {
            _ if expr.plain().is_some() => true,
            String(_) | SelfEntity => true,
            ExprKind::Read(read) if read.steps.is_empty() => match read.root {
                Root::Local(local) => !self.local(local).mutable,
                Root::Constant(_) => true,
                _ => false,
            },
            _ => false,
        }
    }

    /// The map and the key, if the place is a map's entry.
    pub(super) fn parent_map(&mut self, fixed: &Fixed) -> Option<(Value, Value)> {
        let key = fixed.indices.last()?.clone()?;
        let (map, ty) = self.walk_first(fixed, fixed.indices.len() - 1, Purpose::Write);
        matches!(ty, Type::Map(..)).then_some((map, key))
    }

    fn walk_first(&mut self, fixed: &Fixed, steps: usize, purpose: Purpose) -> (Value, Type) {
        let place = fixed.place;
        let (root, ty, taken) = self
            .named_start(place, purpose)
            .unwrap_or_else(|| self.stored_start(place, fixed.handle.as_ref(), purpose));
        let steps = place.steps.iter().zip(&fixed.indices).take(steps);
        (steps.skip(taken)).fold((root, ty), |(value, ty), (step, index)| {
            self.step(&value, &ty, step, index.as_ref(), purpose, place.span)
        })
    }
}
