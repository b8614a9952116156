//! An instruction's fields by what they stand for, which their types and names tell.

use std::any::Any;

use gamelang_builtins::Plain;

use super::{Listing, joined};
use crate::{
    Call, FunctionId, Instruction, Library, Operand, Outcomes, Piece, Register, Slot, Word,
};

impl Listing<'_> {
    /// Its name, and what it does.
    pub(super) fn instruction(&self, instruction: &Instruction) -> (&'static str, String) {
        // The type in the schema that an earlier field has named.
        let mut subject = None;
        let (name, text) = instruction.text(&mut |name, field| {
            (self.operand(instruction, name, field, &mut subject))
                .unwrap_or_else(|| format!("{field:?}"))
        });
        let Instruction::Maths {
            function,
            to,
            left,
            right,
        } = *instruction
        else {
            return (name, text);
        };
        let text = match function.signature().parameters.len() {
            0 => format!("{to:?} = {function:?}()"),
            1 => format!("{to:?} = {function:?}({left:?})"),
            2 => text,
            _ => format!("{to:?} = {function:?}({left:?}, {right:?}..)"),
        };
        (name, text)
    }

    /// Gives nothing for a field that is best shown as it is.
    fn operand(
        &self,
        owner: &Instruction,
        name: &str,
        field: &dyn Operand,
        subject: &mut Option<usize>,
    ) -> Option<String> {
        let field: &dyn Any = field;
        Some(match owner {
            _ if let Some(&position) = field.downcast_ref() => {
                return self.entry(name, position, subject);
            }
            _ if let Some(&path) = field.downcast_ref() => {
                *subject = self.type_at(path);
                self.path(path)
            }
            _ if let Some(&id) = field.downcast_ref::<FunctionId>() => {
                self.module.function(id).name.clone()
            }
            _ if let Some(Library::Builtin(builtin)) = field.downcast_ref() => {
                format!("{builtin:?}")
            }
            _ if let Some(&when) = field.downcast_ref() => {
                if when { "if" } else { "unless" }.to_owned()
            }
            _ if let Some(&value) = field.downcast_ref() => literal(value),
            Instruction::Return { from } => joined(from, |it| format!("{it:?}")),
            Instruction::JumpInt { .. } | Instruction::JumpLong { .. } => {
                field.downcast_ref::<Outcomes>()?.sign().to_owned()
            }
            _ => ["x", "y", "z", "w"][usize::from(*field.downcast_ref::<u8>()?)].to_owned(),
        })
    }

    /// What is at this position of the table that the field is named after.
    fn entry(&self, name: &str, position: u32, subject: &mut Option<usize>) -> Option<String> {
        let (module, own, at) = (self.module, self.function, position as usize);
        Some(match name {
            "component" => {
                *subject = Some(module.schema.components[at]);
                self.component(position).to_owned()
            }
            "variant" => self.variant(*subject, position),
            "table" => {
                let table = &own.tables[at];
                let cases = joined(&table.cases, |(variant, target)| {
                    format!("{} {target:?}", self.variant(*subject, *variant))
                });
                format!("{cases}, else {:?}", table.otherwise)
            }
            "resource" => module.resources[at].name.clone(),
            "event" => module.schema.types[module.schema.events[at]]
                .name
                .current
                .clone(),
            "bundle" => joined(&own.bundles[at], |it| self.component(*it).to_owned()),
            "template" => template(&own.templates[at]),
            "filter" => self.filter(position),
            "call" => self.call(&own.calls[at]),
            "operation" => self.operation(&module.externs.operations[at]),
            _ => return None,
        })
    }

    fn call(&self, call: &Call) -> String {
        let callee = self.module.function(call.function);
        let arguments = joined(&callee.parameters, |parameter| match parameter {
            Register::Word(word, _) => format!("{:?}", Word(call.words.0 + word.0)),
            Register::Slot(slot) => format!("{:?}", Slot(call.slots.0 + slot.0)),
        });
        let result = match call.result {
            Some(Register::Word(to, _)) => format!("{to:?} = "),
            Some(Register::Slot(to)) => format!("{to:?} = "),
            None => String::new(),
        };
        let mut text = format!("{result}{} ({arguments})", callee.name);
        text.extend(call.on_fault.map(|to| format!(", on a fault {to:?}")));
        text
    }

    fn filter(&self, filter: u32) -> String {
        let filter = &self.module.filters[filter as usize];
        let name = |id: &usize| self.module.components[*id].name.clone();
        let none = filter.none.iter().map(|id| format!("!{}", name(id)));
        let any = (filter.any.iter()).map(|ids| Vec::from_iter(ids.iter().map(name)).join(" | "));
        Vec::from_iter(filter.all.iter().map(name).chain(none).chain(any)).join(", ")
    }
}

fn literal(value: Plain) -> String {
    match value {
        Plain::Boolean(truth) => truth.to_string(),
        Plain::Int(number) => number.to_string(),
        Plain::Long(number) => number.to_string(),
        Plain::Float(number) => format!("{number:?}"),
        Plain::Double(number) => format!("{number:?}"),
        vector => format!("{vector:?}").replace(['[', ']'], ""),
    }
}

fn template(pieces: &[Piece]) -> String {
    let pieces = pieces.iter().map(|piece| match piece {
        Piece::Text(text) => text.replace('{', "{{").replace('}', "}}"),
        Piece::Value { .. } => "{}".to_owned(),
    });
    format!("{:?}", String::from_iter(pieces))
}
