//! The values that fields and parameters take when they are left out.

use super::generics;
use super::prelude::*;

/// A larger default is stored once. Copying each into the next could double its size every time.
pub(super) const LARGEST_COPIED: usize = 64;

impl Checker<'_> {
    /// The written default, or else a field's zero value, for a use `at` this place. A state's
    /// fields have [`machines::has_state_default`] instead.
    pub(super) fn default(&mut self, owner: Owner, index: usize, at: Span) -> Option<Expr> {
        let slot = &self.slots.of(owner)[index];
        let written = match self.slots.default_mut(owner, index)?.start() {
            Lazy::Done(value) => return value,
            Lazy::Running => {
                self.report(slot.cycle(at));
                return Some(invalid(at));
            }
            Lazy::Waiting(written) => written,
        };
        let fragment = match (written, owner) {
            (Some(written), _) => {
                let checked = self.on_demand(at, |this| this.fragment(written, Some(&slot.ty)));
                Some(checked.unwrap_or_else(|| without_locals(invalid(at))))
            }
            (None, _)
                if let Some((template, with)) = self.template_owner(owner, at)
                    && let Some(value) = self.default(template, index, at) =>
            {
                Some(without_locals(self.specialise(value, &with)))
            }
            (None, Owner::Record(_) | Owner::Variant(..)) => {
                self.zero_value(&slot.ty, slot.span).map(without_locals)
            }
            (None, _) => None,
        };
        let value = fragment.map(|fragment| self.copyable(fragment, slot));
        *self.slots.default_mut(owner, index)? = Lazy::Done(value.clone());
        value
    }

    pub(super) fn zero_value(&mut self, ty: &Type, at: Span) -> Option<Expr> {
        let kind = match ty {
            numeric!() => return Some(build::plain(ty.numeric()?.zero(), at)),
            Type::Boolean => ExprKind::Boolean(false),
            Type::String => ExprKind::String(String::new()),
            Type::Optional(_) => ExprKind::Null,
            Type::List(_) => ExprKind::List(Vec::new()),
            Type::Map(..) => ExprKind::Map(Vec::new()),
            Type::Record(record) => match self.program.state_of(ty) {
                Some(root) => {
                    ExprKind::Sugar(Sugar::NewMachine(machines::default_target(self, root, at)?))
                }
                None if self.program.records[*record].host_path.is_some() => return None,
                None => ExprKind::Record(self.defaults(Owner::Record(*record), at)?),
            },
            Type::Enum(id) => {
                let Some(first) = self.program.enums[*id].variants.first() else {
                    return Some(invalid(at));
                };
                let fields = match &first.fields[..] {
                    [wrapped] if wrapped.header.synthetic => {
                        vec![(0, self.zero_value(&wrapped.ty.clone(), at)?)]
                    }
                    _ => self.defaults(Owner::Variant(*id, 0), at)?,
                };
                ExprKind::Variant(0, fields)
            }
            Type::Tuple(parts) => {
                let zeros = parts.iter().map(|it| self.zero_value(it, at)).enumerate();
                ExprKind::Record(
                    zeros
                        .map(|(index, it)| Some((index, it?)))
                        .collect::<Option<_>>()?,
                )
            }
            Type::Invalid => ExprKind::Sugar(Sugar::Invalid),
            Type::Entity(_) | Type::Parameter(_) | Type::Rule(_) | Type::Nothing | Type::Never => {
                return None;
            }
        };
        Some(Expr::new(kind, ty.clone(), at))
    }

    /// Checks each of the owner's defaults, used or not, and stores a field's in the program.
    pub(super) fn settle_defaults(&mut self, owner: Owner) {
        for (index, slot) in self.slots.of(owner).iter().enumerate() {
            let default = self.default(owner, index, slot.span);
            if let Some(field) = self.program.field_mut(owner, index) {
                field.default = default;
            }
        }
    }

    fn defaults(&mut self, owner: Owner, at: Span) -> Option<Vec<(usize, Expr)>> {
        let count = self.slots.of(owner).len();
        let default = |index| Some((index, self.default(owner, index, at)?));
        (0..count).map(default).collect()
    }

    /// Puts a constant value into a constant of its own, and reads that.
    pub(super) fn store_default(&mut self, value: Expr, slot: &Slot) -> Expr {
        let header = Header::synthetic(format!("default {}", slot.name), slot.span);
        let (ty, span) = (slot.ty.clone(), value.span);
        let constant = self.program.constants.push(Constant { header, value });
        Place::new(Root::Constant(constant), ty, span).read()
    }

    /// A small expression without locals that gives the fragment's value.
    fn copyable(&mut self, Fragment { locals, value }: Fragment, slot: &Slot) -> Expr {
        let summary = Summary::of(&value);
        if summary.is_invalid {
            return invalid(value.span);
        }
        if locals.is_empty() && summary.size <= LARGEST_COPIED {
            return value;
        }
        let (ty, span) = (slot.ty.clone(), value.span);
        let mut draft = build::Draft::new(format!("default {}", slot.name), slot.span);
        // A function that stands in a template is one too.
        if let Some(types) = self.generics.parameters_at(slot.span) {
            draft.locals = locals;
            let template = draft.define_giving(&mut self.program, ty.clone(), build::giving(value));
            let (types, arguments, rules) = (types.to_vec(), Vec::new(), Vec::new());
            let function = Callable { template, types };
            let node = Generic::Call {
                function,
                arguments,
                rules,
            };
            let with = generics::Substitution::none(span);
            return self.specialise(
                build::sugar(Sugar::Generic(Box::new(node)), ty, span),
                &with,
            );
        }
        if locals.is_empty()
            && let Some(value) = self.evaluate(&value)
        {
            return self.store_default(value, slot);
        }
        draft.locals = locals;
        let function = draft.define_giving(&mut self.program, ty.clone(), build::giving(value));
        Expr::new(build::call(function, Vec::new(), None), ty, span)
    }
}

pub(super) fn without_locals(value: Expr) -> Fragment {
    Fragment {
        locals: Default::default(),
        value,
    }
}
