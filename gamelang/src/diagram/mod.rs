//! A program's machines as a diagram.
//!
//! `chart` decides what is drawn, with the arrows that `jumps` finds in code. `mermaid` and `dot`
//! only write it down.

mod chart;
mod dot;
mod jumps;
mod mermaid;
mod wording;

use std::fmt;

use crate::source::Sources;
use crate::stack::with_room;
use crate::{Compiled, check, syntax};

/// The language that a diagram is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A Mermaid state diagram.
    Mermaid,
    /// A Graphviz graph, for `dot`.
    Dot,
}

/// There is no such machine to draw. It displays with the names of those that there are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NoMachine {
    wanted: Option<String>,
    known: Vec<String>,
}

impl Compiled {
    /// Draws the machine with this name, or all of them. `sources` are those that were compiled.
    ///
    /// # Errors
    ///
    /// If the program has no machine, or none with that name.
    pub fn diagram(
        &self,
        sources: &Sources,
        format: Format,
        machine: Option<&str>,
    ) -> Result<String, NoMachine> {
        with_room(|| {
            // The core has no `goto`s left, so this draws the program as the checker gives it.
            let (program, _) = check::check(sources, &syntax::parse(sources).0);
            let is_wanted = |name: &str| machine.is_none_or(|wanted| wanted == name);
            let machines = program.machines.values();
            let roots = machines.filter(|it| is_wanted(&it.header.identity.key));
            let roots = Vec::from_iter(roots.map(|it| it.root));
            if roots.is_empty() {
                let names = program
                    .machines
                    .values()
                    .map(|it| it.header.identity.key.clone());
                return Err(NoMachine {
                    wanted: machine.map(str::to_owned),
                    known: names.collect(),
                });
            }
            let chart = chart::Chart::of(&program, sources, &roots);
            Ok(match format {
                Format::Mermaid => mermaid::write(&chart),
                Format::Dot => dot::write(&chart),
            })
        })
    }
}

impl fmt::Display for NoMachine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.wanted {
            Some(name) if !self.known.is_empty() => {
                let known = self.known.join("`, `");
                write!(out, "there is no machine `{name}`, only `{known}`")
            }
            _ => out.write_str("the program has no machines"),
        }
    }
}

impl std::error::Error for NoMachine {}
