//! The code as text, for `gamelang inspect --bytecode`.

mod host;
mod operands;
mod paths;

use std::fmt::{self, Display, Formatter};

use super::{Constant, Function, FunctionId, Module, Register};

const LEGEND: &str = "\
// w0 is a word, which holds a number or one axis of a vector, and s0 a slot, which holds any value.
// `s2..` are the slots from s2 on, which the instruction empties. A local's fields have numbers.
";

impl Display for Module {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(LEGEND)?;
        (0..).zip(&self.functions).try_for_each(|(id, function)| {
            let listing = Listing {
                module: self,
                function,
                event: self.heard_by(FunctionId(id)),
            };
            write!(out, "\n{listing}")
        })
    }
}

impl Module {
    /// The type of the event that a handler's turn takes.
    fn heard_by(&self, turn: FunctionId) -> Option<usize> {
        let mut listeners = self.schedule.listeners.iter();
        let event = listeners.position(|passes| passes.iter().any(|pass| pass.turn == turn))?;
        (self.function(turn).parameters.len() == 1).then(|| self.schema.events[event])
    }
}

/// One function, with all that gives its numbers their names.
struct Listing<'a> {
    module: &'a Module,
    function: &'a Function,
    /// The position in the schema of the type in the first slot, if that is an event.
    event: Option<usize>,
}

impl Display for Listing<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let function = self.function;
        self.heading(out)?;
        let mut last = None;
        for (position, (instruction, line)) in function.code.iter().zip(&function.lines).enumerate()
        {
            if last.replace(line) != Some(line) {
                let file = self.module.files.get(line.file as usize);
                let file = one_line(file.map_or("", String::as_str));
                writeln!(out, "  {file}:{}", line.number)?;
            }
            let (name, text) = self.instruction(instruction);
            let text = format!("{position:7}  {name:22}{text}");
            writeln!(out, "{}", one_line(text.trim_end()))?;
        }
        let mut protected = function.protected.iter();
        protected.try_for_each(|it| writeln!(out, "  // a fault in {it:?} goes to {}", it.end))
    }
}

impl Listing<'_> {
    fn heading(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let function = self.function;
        let parameters = joined(&function.parameters, |parameter| match parameter {
            Register::Word(word, kind) => format!("{word:?}: {kind:?}"),
            Register::Slot(slot) => format!("{slot:?}"),
        });
        write!(out, "{} ({parameters})", one_line(&function.name))?;
        if let Some(kind) = function.result {
            write!(out, " -> {kind:?}")?;
        }
        let (words, slots) = (function.words, function.slots);
        writeln!(out, "  // words: {words}, slots: {slots}")
    }

    fn constant(&self, number: u32) -> String {
        match &self.module.constants[number as usize] {
            Constant::Text(text) => format!("{text:?}"),
            Constant::Computed(id) => {
                let name = &self.module.function(*id).name;
                name.strip_prefix("const ").unwrap_or(name).to_owned()
            }
        }
    }

    fn component(&self, number: u32) -> &str {
        &self.module.components[number as usize].name
    }
}

fn joined<T>(items: impl IntoIterator<Item = T>, show: impl FnMut(T) -> String) -> String {
    Vec::from_iter(items.into_iter().map(show)).join(", ")
}

/// The name of a test or a file may hold anything.
fn one_line(text: &str) -> String {
    let mut line = String::new();
    for letter in text.chars() {
        if letter.is_control() {
            line.extend(letter.escape_debug());
        } else {
            line.push(letter);
        }
    }
    line
}
