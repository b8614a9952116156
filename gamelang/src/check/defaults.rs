//! Fields and parameters, and the values that they take when they are left out.

use std::collections::HashMap;
use std::rc::Rc;

use super::body::invalid;
use super::constants::Survey;
use super::lazy::Lazy;
use super::{Checker, Owner, Slot};
use crate::program::checked::{
    Block, Builtin, Call, Constant, Expr, ExprKind, Fragment, Function, Header, Place, Root, Sugar,
    Type,
};
use crate::source::Span;
use crate::syntax::tree;

/// A larger default is stored once. Copying each into the next could double its size every time.
const LARGEST_COPIED: usize = 64;

/// The fields or parameters of one [`Owner`].
pub(super) struct Slots<'a> {
    pub list: Rc<[Slot]>,
    positions: HashMap<String, usize>,
    defaults: Vec<Lazy<Option<&'a tree::Expression>, Option<Expr>>>,
}

impl<'a> Checker<'a> {
    /// Gives an owner its slots, each with its written default.
    pub(super) fn define_slots(
        &mut self,
        owner: Owner,
        slots: Vec<(Slot, Option<&'a tree::Expression>)>,
    ) {
        let (list, defaults): (Vec<_>, Vec<_>) = slots.into_iter().unzip();
        let names = list.iter().map(|slot| slot.name.clone());
        let slots = Slots {
            positions: names.zip(0..).collect(),
            list: list.into(),
            defaults: defaults.into_iter().map(Lazy::Waiting).collect(),
        };
        self.owners.insert(owner, slots);
    }

    /// The written fields, or the parameters.
    pub(super) fn slots(&self, owner: Owner) -> Rc<[Slot]> {
        let slots = self.owners.get(&owner);
        slots.map(|slots| slots.list.clone()).unwrap_or_default()
    }

    pub(super) fn field_index(&self, owner: Owner, name: &str) -> Option<usize> {
        self.owners.get(&owner)?.positions.get(name).copied()
    }

    /// The written default, or else a field's zero value, for a use `at` this place. A state's
    /// fields have [`Self::has_state_default`] instead.
    pub(super) fn default(&mut self, owner: Owner, index: usize, at: Span) -> Option<Expr> {
        let slots = self.owners.get_mut(&owner)?;
        let list = slots.list.clone();
        let slot = &list[index];
        let written = match slots.defaults[index].start() {
            Lazy::Done(value) => return value,
            Lazy::Running => {
                self.report_cycle(&format!("the default of `{}`", slot.name), slot.span, at);
                return Some(invalid(at));
            }
            Lazy::Waiting(written) => written,
        };
        let fragment = match (written, owner) {
            (Some(written), _) => {
                let checked = self.on_demand(at, |this| this.fragment(written, Some(&slot.ty)));
                Some(checked.unwrap_or_else(|| without_locals(invalid(at))))
            }
            (None, Owner::Record(_) | Owner::Variant(..)) => {
                self.zero_value(&slot.ty, slot.span).map(without_locals)
            }
            (None, _) => None,
        };
        let value = fragment.map(|fragment| self.copyable(fragment, slot));
        self.owners.get_mut(&owner)?.defaults[index] = Lazy::Done(value.clone());
        value
    }

    pub(super) fn zero_value(&mut self, ty: &Type, at: Span) -> Option<Expr> {
        let zero = || Expr::new(ExprKind::Float(0.0), Type::Float, at);
        let kind = match ty {
            Type::Int => ExprKind::Int(0),
            Type::Float => ExprKind::Float(0.0),
            Type::Boolean => ExprKind::Boolean(false),
            Type::String => ExprKind::String(String::new()),
            Type::Vec2 => ExprKind::Builtin(Builtin::Vec2, vec![zero(); 2]),
            Type::Vec3 => ExprKind::Builtin(Builtin::Vec3, vec![zero(); 3]),
            Type::Optional(_) => ExprKind::Null,
            Type::List(_) => ExprKind::List(Vec::new()),
            Type::Map(..) => ExprKind::Map(Vec::new()),
            Type::Record(record) => match self.state_of(ty) {
                Some(root) => ExprKind::Sugar(Sugar::NewMachine(self.default_target(root, at)?)),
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
            Type::Invalid => ExprKind::Sugar(Sugar::Invalid),
            Type::Entity(_) | Type::Nothing | Type::Never => return None,
        };
        Some(Expr::new(kind, ty.clone(), at))
    }

    /// Checks each of the owner's defaults, used or not, and stores a field's in the program.
    pub(super) fn settle_defaults(&mut self, owner: Owner) {
        for (index, slot) in self.slots(owner).iter().enumerate() {
            let default = self.default(owner, index, slot.span);
            if let Some(field) = self.field_mut(owner, index) {
                field.default = default;
            }
        }
    }

    pub(super) fn field_mut(
        &mut self,
        owner: Owner,
        index: usize,
    ) -> Option<&mut crate::program::checked::Field> {
        match owner {
            Owner::Record(id) => self.program.records[id].fields.get_mut(index),
            Owner::Variant(id, variant) => self.program.enums[id].variants[variant]
                .fields
                .get_mut(index),
            Owner::Function(_) | Owner::Archetype(_) | Owner::Extern(_) => None,
        }
    }

    fn defaults(&mut self, owner: Owner, at: Span) -> Option<Vec<(usize, Expr)>> {
        let indices = 0..self.slots(owner).len();
        indices
            .map(|index| Some((index, self.default(owner, index, at)?)))
            .collect()
    }

    /// A small expression without locals that gives the fragment's value.
    fn copyable(&mut self, Fragment { locals, value }: Fragment, slot: &Slot) -> Expr {
        let survey = Survey::of(&value);
        if survey.is_invalid {
            return invalid(value.span);
        }
        if locals.is_empty() && survey.size <= LARGEST_COPIED {
            return value;
        }
        let (ty, span) = (slot.ty.clone(), value.span);
        let header = Header::synthetic(format!("default {}", slot.name), slot.span);
        if locals.is_empty()
            && let Ok(value) = self.evaluate(&value)
        {
            let constant = self.program.constants.push(Constant { header, value });
            return Place::new(Root::Constant(constant), ty, span).read();
        }
        let function = self.program.functions.push(Function {
            header,
            has_self: false,
            locals,
            parameters: Vec::new(),
            result: ty.clone(),
            body: Block {
                statements: Vec::new(),
                value: Some(Box::new(value)),
            },
        });
        let call = Call {
            function,
            arguments: Vec::new(),
            entity: None,
        };
        Expr::new(ExprKind::Call(call), ty, span)
    }
}

pub(super) fn without_locals(value: Expr) -> Fragment {
    Fragment {
        locals: Default::default(),
        value,
    }
}
