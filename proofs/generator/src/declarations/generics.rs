//! Type parameters, and the structs and enums that have them.

use std::rc::Rc;

use crate::Generator;
use crate::marks::{self, DECLARES};
use crate::types::{Bindings, Bound, Enum, Record, Type, listed};

use super::data::parenthesised;

impl Generator {
    /// Begins a generic declaration of this kind, and gives the text of its parameters.
    pub(super) fn open_generic(&mut self, kind: &str) -> String {
        let bounds = [
            Bound::Ordered,
            Bound::Key,
            Bound::Number,
            Bound::Blend,
            Bound::Whole,
        ];
        let mut declared = Vec::new();
        for _ in 0..self.dice.between(1, 2) {
            let name = self.names.member(&self.dice);
            let bound = self.dice.pick(&bounds).filter(|_| self.dice.percent(70));
            declared.push(match bound {
                Some(bound) => marks::form(
                    format_args!("{kind}[T: {bound}]"),
                    format!("{name}: {bound}"),
                ),
                None => marks::form(format_args!("{kind}[T]"), &name),
            });
            self.type_parameters
                .push(Type::Parameter(name.into(), bound));
        }
        format!("[{}]", listed(declared))
    }

    /// It comes with an instance, which anything may hold.
    pub(super) fn generic_type(&mut self) -> String {
        let kind = self.dice.word(&["struct", "enum"]);
        let name = self.names.capitalised(&self.dice, "type");
        let head = format!("{DECLARES}{kind} {name}{}", self.open_generic(kind));
        let arguments = self.type_parameters.clone();
        let (mut record, mut body) = self.record(&arguments, 2);
        record.arguments = arguments;
        let ty = if kind == "struct" {
            Type::Record(Rc::new(Record {
                name,
                is_struct: true,
                ..record
            }))
        } else {
            let (mut variants, mut declared) = self.variants(self.dice.between(1, 2), true);
            record.name = self.names.member(&self.dice);
            declared.push(record.name.clone() + &parenthesised(&body));
            variants.push(record);
            body = listed(declared);
            Type::Enum(Rc::new(Enum {
                name,
                variants,
                is_extern: false,
            }))
        };
        self.type_parameters.clear();
        self.model.types.push(self.instance(&ty));
        self.model.generics.push(ty);
        format!("{head} {{ {body} }}")
    }

    pub(crate) fn instance(&self, generic: &Type) -> Type {
        let mut bindings = Bindings::new();
        for parameter in generic.arguments() {
            self.bind_parameter(parameter, &mut bindings, || self.stored_type(1));
        }
        generic.with(&bindings)
    }

    /// Unless it is bound already, binds it to a candidate that meets its bound, or else to a number.
    pub(crate) fn bind_parameter(
        &self,
        parameter: &Type,
        bindings: &mut Bindings,
        candidate: impl Fn() -> Type,
    ) {
        let mut candidates = (0..6).map(|_| candidate()).chain([Type::Int, Type::Float]);
        candidates.find(|it| parameter.unify(it, bindings));
    }
}
