//! The fields and parameters of all that is built or called with arguments.

use std::rc::Rc;

use unicode_normalization::UnicodeNormalization;

use super::prelude::*;

/// Something that is built or called with arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Owner {
    Record(RecordId),
    /// A variant of a plain enum. That of a switch is a record.
    Variant(EnumId, usize),
    Function(FunctionId),
    Archetype(ArchetypeId),
    Extern(ExternId),
}

impl Owner {
    /// That of a struct, or of a variant of an enum.
    pub fn of(ty: &Type, variant: usize) -> Option<Self> {
        match *ty {
            Type::Record(id) => Some(Self::Record(id)),
            Type::Enum(id) => Some(Self::Variant(id, variant)),
            _ => None,
        }
    }

    /// That of a function of either kind.
    pub fn called(symbol: Symbol) -> Option<Self> {
        match symbol {
            Symbol::Function(id) => Some(Self::Function(id)),
            Symbol::ExternFunction(id) => Some(Self::Extern(id)),
            _ => None,
        }
    }
}

/// A written field or a parameter of an [`Owner`]. Only a parameter can be `mut`.
pub(super) type Slot = Local;

/// A default as written, and then its value.
pub(super) type LazyDefault<'a> = Lazy<Option<&'a Expression>, Option<Expr>>;

#[derive(Default)]
pub(super) struct Slots<'a>(HashMap<Owner, Row<'a>>);

struct Row<'a> {
    slots: Rc<[Slot]>,
    positions: HashMap<String, usize>,
    defaults: Vec<LazyDefault<'a>>,
    /// How many have no written default.
    required: usize,
}

impl Slot {
    pub(super) fn new(name: &str, ty: Type, span: Span) -> Self {
        Self {
            name: name.to_owned(),
            ty,
            mutable: false,
            span,
        }
    }

    /// A wrapper's `value` and an input event's `player` are fields that nobody has written.
    pub(super) fn referent(&self, sources: &Sources) -> Referent {
        match sources.slice(self.span).nfc().eq(self.name.chars()) {
            true => Referent::Declared(self.span),
            false => Referent::BuiltIn(Kind::Field),
        }
    }

    /// The error that its default needs itself `at` this place.
    pub(super) fn cycle(&self, at: Span) -> Diagnostic {
        super::lazy::cycle(&format!("the default of `{}`", self.name), self.span, at)
    }

    /// The error that a value must come from its default, and it has none.
    pub(super) fn needs_default(&self, program: &Program) -> Diagnostic {
        let (name, ty) = (&self.name, program.type_name(&self.ty));
        let message = format!("`{name}` needs a default, as `{ty}` has no zero value");
        Diagnostic::new(Code::NEEDS_A_DEFAULT, self.span, message)
    }
}

impl<'a> Slots<'a> {
    /// Gives an owner its slots, each with its written default.
    pub fn define(&mut self, owner: Owner, written: Vec<(Slot, Option<&'a Expression>)>) {
        let (slots, defaults): (Vec<_>, Vec<_>) = written.into_iter().unzip();
        let row = Row {
            positions: slots.iter().map(|it| it.name.clone()).zip(0..).collect(),
            slots: slots.into(),
            required: defaults.iter().filter(|it| it.is_none()).count(),
            defaults: defaults.into_iter().map(Lazy::Waiting).collect(),
        };
        self.0.insert(owner, row);
    }

    /// Gives the owner one field, whose name the program does not write.
    pub fn define_lone(&mut self, owner: Owner, name: &str, ty: Type, span: Span) -> Vec<Field> {
        self.define(owner, vec![(Slot::new(name, ty.clone(), span), None)]);
        vec![Field::new(Header::new(name, span), ty)]
    }

    pub fn of(&self, owner: Owner) -> Rc<[Slot]> {
        (self.0.get(&owner).map(|row| row.slots.clone())).unwrap_or_default()
    }

    pub fn required(&self, owner: Owner) -> usize {
        self.0.get(&owner).map_or(0, |row| row.required)
    }

    pub fn index(&self, owner: Owner, name: &str) -> Option<usize> {
        self.0.get(&owner)?.positions.get(name).copied()
    }

    pub fn has_field(&self, record: RecordId, name: &str) -> bool {
        self.index(Owner::Record(record), name).is_some()
    }

    /// The step to a record's field, and the field's type.
    pub fn field(&self, record: RecordId, name: &str) -> Option<(Step, Type)> {
        let row = self.0.get(&Owner::Record(record))?;
        let index = *row.positions.get(name)?;
        Some((Step::Field(index), row.slots[index].ty.clone()))
    }

    pub fn default_mut(&mut self, owner: Owner, index: usize) -> Option<&mut LazyDefault<'a>> {
        Some(&mut self.0.get_mut(&owner)?.defaults[index])
    }

    pub fn invalidate(&mut self, owner: Owner, index: usize) {
        if let Some(row) = self.0.get_mut(&owner) {
            Rc::make_mut(&mut row.slots)[index].ty = Type::Invalid;
        }
    }
}
