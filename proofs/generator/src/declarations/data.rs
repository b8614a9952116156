//! Structs, enums, constants, resources and events.

use std::rc::Rc;

use crate::Generator;
use crate::model::{Enum, Field, Record, Type};
use crate::scope::{Power, Scope};

impl Generator {
    pub(super) fn data(&mut self) -> Vec<String> {
        let mut all = Vec::new();
        for _ in 0..self.amount(2) {
            all.push(if self.dice.percent(50) {
                self.structure()
            } else {
                self.choice_of_variants()
            });
            if self.features(40) {
                let (name, ty) = (self.names.capitalised(&self.dice), self.stored_type(2));
                all.push(format!("const {name}: {ty} = {}", self.constant(&ty)));
                self.model.constants.push(Field { name, ty });
            }
        }
        for _ in 0..self.amount(1) {
            let (record, fields) = self.record(&[Type::Int], 2);
            all.push(format!("resource {} {{ {fields} }}", record.name));
            self.model.resources.push(Rc::new(record));
        }
        for _ in 0..self.amount(2) {
            let (record, fields) = self.record(&[], 1);
            all.push(format!("event {}{}", record.name, parenthesised(&fields)));
            self.model.events.push(Rc::new(record));
        }
        all
    }

    /// A record with fields of the `first` types and up to `most` others, and those as text.
    pub(super) fn record(&mut self, first: &[Type], most: usize) -> (Record, String) {
        let fields = self.fields(first, most, &[]);
        let declared = fields.iter().map(|Field { name, ty }| {
            let was = self.dice.maybe(4, "@was(\"a \\\"former\\\" name\") ");
            let was = if *name == fields[0].name { was } else { "" };
            // An empty list would make most indices fault.
            match self
                .dice
                .percent(if matches!(ty, Type::List(_)) { 90 } else { 50 })
            {
                true => format!("{was}{name}: {ty} = {}", self.constant(ty)),
                false => format!("{was}{name}: {ty}"),
            }
        });
        let text = Vec::from_iter(declared).join(", ");
        let name = self.names.capitalised(&self.dice);
        let (maker, is_struct) = (None, false);
        (
            Record {
                name,
                fields,
                maker,
                is_struct,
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
        self.loose(&Scope::new(Power::Constant, 2), ty)
    }

    fn structure(&mut self) -> String {
        let (mut record, fields) = self.record(&[self.stored_type(1)], 2);
        record.is_struct = true;
        let text = format!("struct {} {{ {fields} }}", record.name);
        self.model.types.push(Type::Record(Rc::new(record)));
        text
    }

    fn choice_of_variants(&mut self) -> String {
        let count = self.dice.between(1, 3);
        let (variants, fields): (Vec<_>, Vec<_>) = (0..count)
            .map(|position| self.record(&[], position))
            .unzip();
        let declared = (variants.iter().zip(fields))
            .map(|(it, fields)| it.name.clone() + &parenthesised(&fields));
        let name = self.names.capitalised(&self.dice);
        let text = format!("enum {name} {{ {} }}", Vec::from_iter(declared).join(", "));
        let is_extern = false;
        (self.model.types).push(Type::Enum(Rc::new(Enum {
            name,
            variants,
            is_extern,
        })));
        text
    }
}

pub(super) fn parenthesised(list: &str) -> String {
    if list.is_empty() {
        String::new()
    } else {
        format!("({list})")
    }
}
