//! `gamelang fmt`

mod storage;

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use gamelang::diagnostic::Diagnostic;
use gamelang::source::{Sources, decode};
use gamelang_build::files::{self, Cause, MAX_STORED_SIZE};

use crate::report::{self, Format};
use crate::{Failure, print};

/// What messages call standard input.
const INPUT: &str = "<stdin>";

#[derive(clap::Args)]
pub struct Options {
    /// .gl files or folders of them, or - to format standard input to standard output
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write nothing, but list the files that would change, and fail if there is one
    #[arg(long)]
    check: bool,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let mut run = Run {
        only_checks: options.check,
        errors: Vec::new(),
        untidy: 0,
    };
    let result = match &options.paths[..] {
        [path] if path == "-" => run.input(),
        paths if paths.iter().any(|path| path == "-") => {
            let message = "`-` stands for standard input, and goes with no other path";
            return Err(Failure::WrongCall(message.to_owned()));
        }
        paths => run.files(paths),
    };
    if run.untidy > 0 {
        let files = match run.untidy {
            1 => "1 file is".to_owned(),
            count => format!("{count} files are"),
        };
        let message = format!("{files} not formatted; run `gamelang fmt` without `--check`");
        report::summary(&message, Format::Human);
    }
    report::point_to_pages(&run.errors, Format::Human);
    result
}

struct Run {
    only_checks: bool,
    /// Those that have been shown.
    errors: Vec<Diagnostic>,
    /// How many files `--check` has listed.
    untidy: usize,
}

impl Run {
    fn input(&mut self) -> Result<(), Failure> {
        let path = Path::new(INPUT);
        let mut stored = Vec::new();
        (io::stdin().take(MAX_STORED_SIZE + 1))
            .read_to_end(&mut stored)
            .map_err(Failure::cannot("read", path))?;
        if stored.len() as u64 > MAX_STORED_SIZE {
            return Err(Cause::TooLarge.at(path).into());
        }
        let formatted = self.format(path, &stored)?;
        if self.only_checks {
            return Ok(());
        }
        print(&formatted)
    }

    /// A wrong path stops it before anything is written. A bad file does not hold up the others.
    fn files(&mut self, paths: &[PathBuf]) -> Result<(), Failure> {
        let mut files = Vec::new();
        for path in paths {
            files.extend(files::list(path)?.files);
        }
        let mut result = Ok(());
        for (_, path) in files {
            if let Err(failure) = self.file(&path) {
                failure.show(Format::Human);
                result = Err(Failure::Reported);
            }
        }
        result
    }

    fn file(&mut self, path: &Path) -> Result<(), Failure> {
        let stored = files::bytes(path)?;
        let formatted = self.format(path, &stored)?;
        if formatted == stored {
            return Ok(());
        }
        storage::replace(path, &formatted).map_err(Failure::cannot("write", path))
    }

    /// Gives the bytes to store. With `--check`, it fails unless they are the same.
    fn format(&mut self, path: &Path, stored: &[u8]) -> Result<Vec<u8>, Failure> {
        let text = decode(stored).map_err(|cause| Cause::Encoding(cause).at(path))?;
        let tidy = gamelang::format(&text).map_err(|errors| self.refuse(path, &text, errors))?;
        let formatted = storage::encode_like(stored, &tidy);
        if self.only_checks && formatted != stored {
            self.untidy += 1;
            let line = first_changed_line(&text, &tidy);
            print(&format!("{}:{line}\n", path.display()))?;
            return Err(Failure::Reported);
        }
        Ok(formatted)
    }

    fn refuse(&mut self, path: &Path, text: &str, errors: Vec<Diagnostic>) -> Failure {
        let mut sources = Sources::new();
        sources.add(path.to_string_lossy(), text);
        let program = files::Program {
            sources,
            ..Default::default()
        };
        report::diagnostics(&errors, &program, Format::Human);
        self.errors.extend(errors);
        Failure::Error(format!("cannot format `{}`", path.display()))
    }
}

/// Counted from 1. If only the kinds of line ends differ, it is the first.
fn first_changed_line(text: &str, tidy: &str) -> usize {
    if text == tidy {
        return 1;
    }
    let pairs = text.split_inclusive('\n').zip(tidy.split_inclusive('\n'));
    1 + pairs.take_while(|(old, new)| old == new).count()
}
