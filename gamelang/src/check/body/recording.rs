//! Where code looks its names up, for [`crate::check::recording`].

use super::chain::Operand;
use super::convert::present;
use super::name::{DEVICES, VALUES};
use super::scope::Meaning;
use super::{Body, CodeKind, builtin, test_command};
use crate::check::recording::{Referent, Search};
use crate::check::{Owner, Symbol};
use crate::ide::Kind;
use crate::program::{EnumKind, Reading, Type};
use crate::source::Span;
use crate::syntax::tree::{self, Name};

impl Body<'_, '_> {
    /// A name on its own, which is read or called.
    pub(super) fn note_value(&self, name: &Name, hint: Option<&Type>) {
        self.checker.note(name, |search| {
            let in_scope = match search.wanted() {
                Some(name) => vec![name],
                None => self.scopes.names().collect(),
            };
            for name in in_scope {
                self.search_scope(search, name);
            }
            if let Some(&Type::Enum(id)) = hint.map(present)
                && self.checker.program.enums[id].kind != EnumKind::Wrapping
            {
                search.variants(id);
            }
            search.declarations(|_| true);
            for (name, _, ty) in &VALUES {
                search.value(name, Referent::BuiltIn(Kind::Constant), ty);
            }
            search.built_in(Kind::Resource, ["Mouse", "Keyboard"]);
            for name in builtin::names() {
                if self.context.kind == CodeKind::Test || !test_command::NAMES.contains(&name) {
                    search.add(name, Referent::BuiltIn(Kind::Function), || {
                        format!("({})", builtin::parameters(name).join(", "))
                    });
                }
            }
        });
    }

    /// The place where a name that has just been bound is declared, for the sake of its type.
    pub(super) fn note_declaration(&self, name: &str, referent: Referent) {
        if let Referent::Declared(span) = referent
            && self.checker.is_indexing()
        {
            (self.checker).note_word(name, span, |search| self.search_scope(search, name));
        }
    }

    pub(super) fn note_self(&self, span: Span) {
        if let Some(ty) = &self.context.self_type {
            self.checker.note_word("self", span, |search| {
                search.value("self", Referent::BuiltIn(Kind::Keyword), ty);
            });
        }
    }

    /// The name after a dot. A field and a method may share it.
    pub(super) fn note_member(
        &self,
        receiver: &Operand,
        name: &Name,
        arguments: Option<&[tree::Argument]>,
    ) {
        self.checker.note(name, |search| {
            if arguments.is_some() {
                self.search_methods(search, receiver);
            }
            self.search_fields(search, receiver);
            if arguments.is_none() {
                self.search_methods(search, receiver);
            }
        });
    }

    /// A pattern's path, as far as it names no state and no variant.
    pub(super) fn note_pattern(&self, path: &tree::Path, ty: &Type) {
        let program = &self.checker.program;
        if let [name] = &path.segments[..] {
            let fits =
                |it| matches!(it, Symbol::Constant(id) if program.constants[id].value.ty == *ty);
            (self.checker).offer(name.span, |search| search.declarations(fits));
        }
        match (ty, &path.segments[..]) {
            (Type::Enum(_), [_]) => {}
            (Type::Record(record), [name]) => self.checker.note(name, |search| {
                search.header(&program.records[*record].header);
            }),
            (_, [name]) => self.checker.note(name, |search| {
                search.declarations(|symbol| matches!(symbol, Symbol::Constant(_)));
            }),
            (_, [owner, ..]) => self.checker.note(owner, |search| {
                search.declarations(|it| matches!(it, Symbol::Enum(_) | Symbol::Component(_)));
            }),
            (_, []) => {}
        }
    }

    fn search_scope(&self, search: &mut Search, name: &str) {
        let Some((meaning, referent)) = self.scopes.entry(name) else {
            return;
        };
        let id = match meaning {
            Meaning::Place(located) => return search.value(name, *referent, &located.place.ty),
            Meaning::Implementations(list) => list.id,
            Meaning::Element(element) => element.list.id,
        };
        let traits = &self.checker.program.traits;
        search.add(name, *referent, || format!(": {}", traits[id].header.name));
    }

    fn search_fields(&self, search: &mut Search, receiver: &Operand) {
        match receiver {
            Operand::Mouse | Operand::Keyboard => {
                let is_mouse = matches!(receiver, Operand::Mouse);
                for (device, name, _, ty) in &DEVICES {
                    if (*device == "Mouse") == is_mouse {
                        search.built_in_field(name, ty);
                    }
                }
            }
            Operand::Element(element) => search.trait_fields(element.list.id),
            Operand::Action(action, _) => match self.checker.action_reading(*action) {
                (Reading::Down, ty) => {
                    search.built_in_field("pressed", &ty);
                    search.built_in_field("released", &ty);
                }
                (_, ty) => self.search_fields_of(search, &ty),
            },
            Operand::Place(located) => {
                if self.is_whole_component(&located.place) {
                    search.built_in_field("previous", &located.place.ty);
                }
                self.search_fields_of(search, &located.place.ty);
            }
            // A variant is noted where it is found.
            Operand::Enum(_) | Operand::Implementations(_) => {}
        }
    }

    fn search_fields_of(&self, search: &mut Search, ty: &Type) {
        match ty {
            Type::Vec2 | Type::Vec3 => {
                for axis in &["x", "y", "z"][..if *ty == Type::Vec2 { 2 } else { 3 }] {
                    search.built_in_field(axis, &Type::Float);
                }
            }
            Type::Entity(parts) => {
                search.built_in_field("alive", &Type::Boolean);
                for part in self.checker.known_parts(parts) {
                    search.bound(part);
                }
            }
            Type::Record(record) => search.slots(Owner::Record(*record)),
            _ => {}
        }
        if let Some(state) = self.checker.state_of(ty) {
            search.children(state);
            search.built_in_field("age", &Type::Int);
            search.built_in_field("elapsed", &Type::Float);
            if self.checker.program.states[state].parent.is_none() {
                search.built_in_field("progress", &Type::Float.optional());
            }
        }
    }

    fn search_methods(&self, search: &mut Search, receiver: &Operand) {
        match receiver {
            Operand::Place(located) => self.search_methods_of(search, &located.place.ty),
            Operand::Action(action, _) => {
                self.search_methods_of(search, &self.checker.action_reading(*action).1);
            }
            Operand::Implementations(_) => search.built_in(Kind::Method, ["len", "isEmpty"]),
            _ => {}
        }
    }

    fn search_methods_of(&self, search: &mut Search, ty: &Type) {
        if let Type::Record(record) = ty {
            return search.methods(*record);
        }
        for name in self.method_names(ty) {
            search.add(&name, Referent::BuiltIn(Kind::Method), || {
                self.method_signature(&name, ty)
            });
        }
    }
}
