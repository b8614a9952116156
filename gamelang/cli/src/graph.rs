//! `gamelang graph`.

use std::path::PathBuf;

use gamelang::diagram;

use crate::program::Program;
use crate::{Failure, print, report};

#[derive(clap::Args)]
pub struct Options {
    /// A .gl file, or a folder of them
    path: PathBuf,
    /// The language of the diagram
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Draw only this machine
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// A state diagram, which GitHub shows in a `mermaid` block
    #[default]
    Mermaid,
    /// For Graphviz: pipe it to `dot -Tsvg`
    Dot,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let program = Program::compile(&options.path, report::Format::Human)?;
    let format = match options.format {
        Format::Mermaid => diagram::Format::Mermaid,
        Format::Dot => diagram::Format::Dot,
    };
    let (sources, machine) = (&program.files.sources, options.machine.as_deref());
    match program.compiled.diagram(sources, format, machine) {
        Ok(diagram) => print(&diagram),
        Err(error) => Err(Failure::WrongCall(error.to_string())),
    }
}
