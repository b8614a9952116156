//! Structs, enums, constants, resources and events.

use std::rc::Rc;

use crate::Generator;
use crate::marks::{self, DECLARES};
use crate::scope::{Power, Scope};
use crate::types::listed;
use crate::types::{Enum, Field, Record, Type};

impl Generator {
    pub(super) fn data(&mut self, function: String) -> Vec<String> {
        let mut all = Vec::new();
        for _ in 0..self.amount(2) {
            all.push(match self.dice.below(2) {
                _ if self.has_generics && self.dice.percent(50) => self.generic_type(),
                0 => self.structure(),
                _ => self.choice_of_variants(),
            });
            if self.features(30) {
                let ty = self.stored_type(2);
                let value = self.constant(&ty);
                all.push(self.named_constant(ty, &value));
            }
        }
        if self.features(25) {
            all.extend(self.functions(function, Power::Constant));
            all.extend(self.constant_of_call());
        }
        for _ in 0..self.amount(1) {
            all.push(self.resource(&[Type::Int], 2));
        }
        for _ in 0..self.amount(2) {
            let (mut record, fields) = self.record(&[], 1);
            record.name = self.names.capitalised(&self.dice, "event");
            all.push(format!(
                "{DECLARES}event {}{}",
                record.name,
                parenthesised(&fields)
            ));
            self.model.events.push(Rc::new(record));
        }
        all
    }

    pub(super) fn named_constant(&mut self, ty: Type, value: &str) -> String {
        let name = self.names.capitalised(&self.dice, "const");
        let text = format!("{DECLARES}const {name}: {ty} = {value}");
        self.model.constants.push(Field { name, ty });
        text
    }

    fn constant_of_call(&mut self) -> Option<String> {
        let (function, scope) = (
            self.model.functions.last()?.clone(),
            Scope::new(Power::Constant, 2),
        );
        let (call, result) = self.prepared_call(&scope, &function)?;
        let (ty, otherwise) = (result.clone()?, self.operand(&scope.at_most(0), &result?));
        let value = format!("if true {{ {} }} else {{ {otherwise} }}", call.join("; "));
        let text = self.named_constant(ty, &value);
        let name = &self.model.constants.last()?.name;
        let check =
            format!("let unfolded = {value}\n    assert \"{{unfolded}}\" == \"{{{name}}}\"");
        self.model.constant_checks.push(check);
        Some(marks::form("a constant that calls a function", text))
    }

    pub(super) fn resource(&mut self, first: &[Type], most: usize) -> String {
        let (mut record, fields) = self.record(first, most);
        record.name = self.names.capitalised(&self.dice, "resource");
        let text = format!("{DECLARES}resource {} {{ {fields} }}", record.name);
        self.model.resources.push(Rc::new(record));
        text
    }

    /// A record with fields of the `first` types and up to `most` others, and those as text. It has no name yet.
    pub(super) fn record(&mut self, first: &[Type], most: usize) -> (Record, String) {
        let fields = self.fields(first, most, &[]);
        let declared = fields.iter().map(|Field { name, ty }| {
            let was = self.dice.maybe(4, "@was(\"a \\\"former\\\" name\") ");
            let was = if *name == fields[0].name { was } else { "" };
            // An empty list would make most indices fault.
            let chance = if matches!(ty, Type::List(_)) { 90 } else { 50 };
            match self.dice.percent(chance) && !ty.is_generic() {
                true => format!("{was}{name}: {ty} = {}", self.constant(ty)),
                false => format!("{was}{name}: {ty}"),
            }
        });
        let text = listed(declared);
        (
            Record {
                fields,
                ..Record::default()
            },
            text,
        )
    }

    /// Their names differ from those of the `others`.
    pub(super) fn fields(&self, first: &[Type], most: usize, others: &[Field]) -> Vec<Field> {
        let more = (0..self.dice.between(0, most)).map(|_| self.stored_type(2));
        let mut fields = Vec::<Field>::new();
        for ty in first.iter().cloned().chain(more) {
            let name =
                (self.names).local(&self.dice, fields.iter().chain(others).map(|it| &it.name));
            fields.push(Field { name, ty });
        }
        fields
    }

    pub(super) fn constant(&mut self, ty: &Type) -> String {
        // It has no value of a type parameter to work with.
        let parameters = std::mem::take(&mut self.type_parameters);
        let text = self.loose(&Scope::new(Power::Constant, 2), ty);
        self.type_parameters = parameters;
        text
    }

    fn structure(&mut self) -> String {
        let (mut record, fields) = self.record(&[self.stored_type(1)], 2);
        (record.name, record.is_struct) = (self.names.capitalised(&self.dice, "type"), true);
        let text = format!("{DECLARES}struct {} {{ {fields} }}", record.name);
        self.model.types.push(Type::Record(Rc::new(record)));
        text
    }

    fn choice_of_variants(&mut self) -> String {
        let (variants, declared) = self.variants(self.dice.between(1, 3), self.dice.percent(70));
        let name = self.names.capitalised(&self.dice, "type");
        let text = format!("{DECLARES}enum {name} {{ {} }}", listed(declared));
        let is_extern = false;
        (self.model.types).push(Type::Enum(Rc::new(Enum {
            name,
            variants,
            is_extern,
        })));
        text
    }

    /// The first has no fields. Gives them as text too.
    pub(super) fn variants(
        &mut self,
        count: usize,
        has_fields: bool,
    ) -> (Vec<Record>, Vec<String>) {
        let variant = |position| {
            let (mut record, fields) = self.record(&[], if has_fields { position } else { 0 });
            record.name = self.names.member(&self.dice);
            let text = record.name.clone() + &parenthesised(&fields);
            (record, text)
        };
        (0..count).map(variant).unzip()
    }
}

pub(super) fn parenthesised(list: &str) -> String {
    if list.is_empty() {
        String::new()
    } else {
        format!("({list})")
    }
}
