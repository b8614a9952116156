//! The places in which a name can be looked up.

use gamelang_builtins::input::Input;
use unicode_normalization::UnicodeNormalization;

use super::{Known, Referent};
use crate::check::{Checker, Owner, Symbol};
use crate::ide::Kind;
use crate::program::{EnumId, Header, Part, RecordId, StateId, TraitId, Type};
use crate::source::Span;

/// Looks either for the first that has a given name, or for all.
pub(in crate::check) struct Search<'s, 'a> {
    checker: &'s Checker<'a>,
    wanted: Option<&'s str>,
    found: Vec<Known>,
}

impl<'s, 'a> Search<'s, 'a> {
    pub(super) fn run(
        checker: &'s Checker<'a>,
        wanted: Option<&'s str>,
        look: impl FnOnce(&mut Self),
    ) -> Vec<Known> {
        let mut search = Self {
            checker,
            wanted,
            found: Vec::new(),
        };
        look(&mut search);
        search.found
    }

    /// The one name that is looked for, with which a large table need not be read through.
    pub fn wanted(&self) -> Option<&'s str> {
        self.wanted
    }

    pub fn add(&mut self, name: &str, referent: Referent, signature: impl FnOnce() -> String) {
        if self.accepts(name) {
            self.found.push(Known {
                name: name.to_owned(),
                referent,
                signature: signature(),
            });
        }
    }

    pub fn value(&mut self, name: &str, referent: Referent, ty: &Type) {
        let program = &self.checker.program;
        self.add(name, referent, || format!(": {}", program.type_name(ty)));
    }

    pub fn built_in_field(&mut self, name: &str, ty: &Type) {
        self.value(name, Referent::BuiltIn(Kind::Field), ty);
    }

    pub fn built_in<'n>(&mut self, kind: Kind, names: impl IntoIterator<Item = &'n str>) {
        for name in names {
            self.add(name, Referent::BuiltIn(kind), String::new);
        }
    }

    pub fn header(&mut self, header: &Header) {
        let referent = match header.synthetic {
            true => Referent::BuiltIn(Kind::Variant),
            false => Referent::Declared(header.span),
        };
        self.add(&header.name, referent, String::new);
    }

    /// The declarations at the top of the program that `keep` picks.
    pub fn declarations(&mut self, keep: impl Fn(Symbol) -> bool) {
        let (symbols, program) = (&self.checker.symbols, &self.checker.program);
        let entries = match self.wanted {
            Some(name) => Vec::from_iter(symbols.get_key_value(name)),
            None => symbols.iter().collect(),
        };
        for (name, &(symbol, span)) in entries {
            let referent = match span {
                _ if !keep(symbol) => continue,
                Some(span) => Referent::Declared(span),
                None if symbol == Symbol::Invalid => continue,
                None => Referent::BuiltIn(Kind::Enum),
            };
            match symbol {
                Symbol::Constant(id) => self.value(name, referent, &program.constants[id].value.ty),
                Symbol::Action(id) => {
                    self.value(name, referent, &self.checker.action_reading(id).1)
                }
                _ => self.add(name, referent, String::new),
            }
        }
    }

    pub fn systems(&mut self) {
        let systems = &self.checker.systems;
        let units = match self.wanted {
            Some(name) => Vec::from_iter(systems.get(name)),
            None => systems.values().collect(),
        };
        for unit in units.into_iter().flatten() {
            self.header(&self.checker.program.units[*unit].header);
        }
    }

    /// The fields or the parameters.
    pub fn slots(&mut self, owner: Owner) {
        for slot in self.checker.slots(owner).iter() {
            if self.accepts(&slot.name) {
                let referent = self.checker.field_referent(&slot.name, slot.span);
                self.value(&slot.name, referent, &slot.ty);
            }
        }
    }

    /// The same as the starts of named arguments.
    pub fn labels(&mut self, owner: Owner) {
        for slot in self.checker.slots(owner).iter() {
            self.add(
                &format!("{} = ", slot.name),
                Referent::Declared(slot.span),
                String::new,
            );
        }
    }

    pub fn methods(&mut self, record: RecordId) {
        let methods = self.checker.methods.get(&record).into_iter().flatten();
        for (_, method) in methods {
            self.header(&self.checker.program.externs[*method].header);
        }
    }

    pub fn trait_fields(&mut self, id: TraitId) {
        for field in self.checker.trait_fields(id).iter() {
            self.value(&field.name, Referent::Declared(field.span), &field.ty);
        }
    }

    pub fn variants(&mut self, id: EnumId) {
        for variant in &self.checker.program.enums[id].variants {
            self.header(&variant.header);
        }
    }

    pub fn state(&mut self, state: StateId) {
        self.header(&self.checker.program.states[state].header);
    }

    pub fn children(&mut self, state: StateId) {
        let children = match self.wanted {
            Some(name) => Vec::from_iter(self.checker.child_state(state, name)),
            None => self.checker.program.states[state].children.clone(),
        };
        for child in children {
            self.state(child);
        }
    }

    /// The part under the name by which a unit binds it.
    pub fn bound(&mut self, part: Part) {
        let checker = self.checker;
        let (name, referent) = (checker.bound_name(part), checker.part_referent(part));
        let record = checker.part_record(part);
        match record.map(|record| &checker.program.records[record]) {
            Some(record) if record.is_wrapper && !record.fields.is_empty() => {
                self.value(&name, referent, &record.fields[0].ty);
            }
            _ => self.add(&name, referent, || {
                format!(": {}", checker.program.part_name(part))
            }),
        }
    }

    pub fn inputs(&mut self) {
        self.built_in(Kind::Key, Input::ALL.iter().map(|input| input.name()));
    }

    fn accepts(&self, name: &str) -> bool {
        (self.wanted).is_none_or(|wanted| wanted == name && self.found.is_empty())
    }
}

impl Checker<'_> {
    /// What the name stands for under which a unit binds the part.
    pub(in crate::check) fn part_referent(&self, part: Part) -> Referent {
        let program = &self.program;
        Referent::Bound(match (part, self.part_record(part)) {
            (Part::Component(id), _) | (Part::Variant(id, _), None) => {
                program.components[id].header.span
            }
            (Part::Variant(..), Some(record)) => program.records[record].header.span,
            (Part::State(id), _) => program.states[id].header.span,
            (Part::Trait(id), _) => program.traits[id].header.span,
        })
    }

    /// A wrapper's `value` and an input event's `player` are fields that nobody has written.
    pub(in crate::check) fn field_referent(&self, name: &str, span: Span) -> Referent {
        match self.sources.slice(span).nfc().eq(name.chars()) {
            true => Referent::Declared(span),
            false => Referent::BuiltIn(Kind::Field),
        }
    }
}
