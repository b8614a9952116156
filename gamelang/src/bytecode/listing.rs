//! The code as text, for `gamelang inspect --bytecode`.

use std::fmt::{self, Display, Formatter};

use super::{Absence, Constant, Function, Instruction, Module, Path, Root, Step};

impl Display for Module {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        for (number, constant) in self.constants.iter().enumerate() {
            match constant {
                Constant::Text(text) => writeln!(out, "c{number} = {text:?}")?,
                Constant::Computed(id) => writeln!(out, "c{number} = {}", self.function(*id).name)?,
            }
        }
        (self.functions.iter()).try_for_each(|function| self.list(function, out))
    }
}

impl Module {
    fn list(&self, function: &Function, out: &mut Formatter<'_>) -> fmt::Result {
        let (name, words, slots) = (function.name.escape_debug(), function.words, function.slots);
        writeln!(out, "\n{name}: {words} words, {slots} slots")?;
        for (number, path) in function.paths.iter().enumerate() {
            write!(out, "  p{number} = ")?;
            self.list_path(path, out)?;
        }
        let mut last = None;
        for (position, (instruction, line)) in function.code.iter().zip(&function.lines).enumerate()
        {
            if last.replace(line) != Some(line) {
                let file = self.files.get(line.file as usize);
                let file = file.map_or("", String::as_str).escape_debug();
                writeln!(out, "  {file}:{}", line.number)?;
            }
            write!(out, "{position:7}  ")?;
            match *instruction {
                Instruction::Call { call } => {
                    let call = &function.calls[call as usize];
                    let name = self.function(call.function).name.escape_debug();
                    write!(out, "Call {name} from {:?}, {:?}", call.words, call.slots)?;
                    if let Some(result) = call.result {
                        write!(out, ", result: {result:?}")?;
                    }
                    if let Some(handler) = call.on_fault {
                        write!(out, ", on a fault: {handler:?}")?;
                    }
                }
                Instruction::Switch { path, table } => {
                    write!(out, "Switch {path:?} {:?}", function.tables[table as usize])?;
                }
                Instruction::Set { to, bits } => write!(out, "Set to: {to:?}, bits: {bits:#x}")?,
                other => {
                    out.write_str(&format!("{other:?}").replace("{ ", "").replace(" }", ""))?
                }
            }
            writeln!(out)?;
        }
        Ok(())
    }

    fn list_path(&self, path: &Path, out: &mut Formatter<'_>) -> fmt::Result {
        let column = |column: u32| {
            let previous = if column % 2 == 1 { ".previous" } else { "" };
            format!("[{}]{previous}", self.components[column as usize / 2].name)
        };
        match path.root {
            Root::Slot(slot) => write!(out, "{slot:?}"),
            Root::Constant(constant) => write!(out, "c{constant}"),
            Root::Resource(resource) => out.write_str(&self.resources[resource as usize].name),
            Root::Own(own) => write!(out, "self{}", column(own)),
            Root::Other(other, entity) => write!(out, "{entity:?}{}", column(other)),
        }?;
        let name = |(Absence::State(name) | Absence::Component(name)): &Absence| name.clone();
        for step in &path.steps {
            match step {
                Step::Field(field) => write!(out, ".{field}"),
                Step::Index(index) => write!(out, "[{index:?}]"),
                Step::Key(key, _) => write!(out, "[{key:?}]"),
                Step::Unwrap => out.write_str("!"),
                Step::Variant(_, absence) => write!(out, ".({})", name(absence)),
                Step::Kept(kept) => write!(out, ".(kept {})", name(&kept.absence)),
            }?;
        }
        writeln!(out)
    }
}
