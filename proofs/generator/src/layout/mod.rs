//! Spreads finished declarations over files and libraries, so that any of them may lie in one.

mod placement;

use self::placement::{Home, PROGRAM, Placement};
use crate::marks::{self, Piece};
use crate::{File, Generator, Program};

const COMMENTS: &[&str] = &[
    "/// Ends a comment: */ and opens one: /*\n",
    "/// \"Quotes\", a \\ and {braces} [a link] `code\n///\n///     indented\n",
    "/// ```\n/// panic!()\n",
    "/* A /* nested */ comment. */\n",
];

/// Their order by bytes is neither that of the alphabet nor that of a walk through the folders.
const FILES: [&str; 4] = ["b.gl", "a/z.gl", "Z.gl", "a-b.gl"];

/// Where the program or a library lies.
struct Site {
    /// It has no extension, also where it is one file.
    path: String,
    is_folder: bool,
    /// Another library has the name of its path, so all its users give it this one.
    known_as: Option<String>,
}

/// A `use`, and the name that it gives.
struct Import {
    library: Home,
    name: String,
    line: String,
}

impl Generator {
    /// What is `kept` stays in the program itself.
    pub(crate) fn lay_out(&mut self, kept: Vec<String>, movable: Vec<String>) -> Program {
        let count = if self.has_libraries {
            self.dice.between(1, 3)
        } else {
            0
        };
        let placement = Placement::new(&self.dice, &kept, &movable, count);
        let (sites, mut program) = (self.sites(placement.homes()), Program::default());
        for (home, site) in sites.iter().enumerate() {
            let imports = self.imports(&placement, &sites, home);
            let mut all = Vec::from_iter(imports.iter().map(|it| it.line.clone()));
            for declaration in placement.declarations_in(home) {
                let text = self.spelled(&placement, declaration, &imports);
                let comment = self.dice.word(COMMENTS);
                all.push(format!("{}{text}", self.dice.maybe(10, comment)));
            }
            // A name may be used before it is declared, and a `use` holds for all files.
            self.dice.shuffle(&mut all);
            let count = if site.is_folder {
                self.dice.between(1, 3)
            } else {
                1
            };
            let mut names = FILES;
            self.dice.shuffle(&mut names);
            for (name, declarations) in names.iter().zip(all.chunks(all.len().div_ceil(count))) {
                let path = match site.is_folder {
                    true => format!("{}/{name}", site.path),
                    false => format!("{}.gl", site.path),
                };
                let mut text = declarations.join("\n\n") + "\n";
                if declarations.len() < all.len() {
                    text = marks::form("several files", text);
                }
                program.add(path, &text);
            }
        }
        program
    }

    fn sites(&self, count: usize) -> Vec<Site> {
        let (mut sites, mut names) = (Vec::new(), Vec::new());
        for home in 0..count {
            let name = self.names.library(&self.dice, &names);
            let (path, known_as) = match home {
                PROGRAM => (Program::FOLDER.to_owned(), None),
                2 if self.dice.percent(25) => (format!("other/{}", names[1]), Some(name.clone())),
                _ => (format!("shared/{name}"), None),
            };
            let is_folder = home == PROGRAM || self.dice.percent(60);
            sites.push(Site {
                path,
                is_folder,
                known_as,
            });
            names.push(name);
        }
        sites
    }

    fn imports(&self, placement: &Placement, sites: &[Site], user: Home) -> Vec<Import> {
        let mut imports = Vec::new();
        for library in placement.used_by(user) {
            if let Some(name) = placement::standard_name(library) {
                let line = marks::form("a standard library", format!("use {name}"));
                let name = name.to_owned();
                imports.push(Import {
                    library,
                    name,
                    line,
                });
                continue;
            }
            let Site {
                path,
                is_folder,
                known_as,
            } = &sites[library];
            let (extension, kind) = if *is_folder {
                ("", "folder")
            } else {
                (".gl", "file")
            };
            let line = format!("use \"{ROOT}{path}{extension}\"");
            let mut line = marks::form(format_args!("use of a {kind}"), line);
            let mut name = path.rsplit('/').next().unwrap_or(path).to_owned();
            if let Some(known_as) = known_as {
                name.clone_from(known_as);
                line += &marks::form("two libraries of one name", format!(" as {name}"));
            } else if self.dice.percent(25) && !sites.iter().any(|it| it.known_as.is_some()) {
                name += "_as";
                line += &marks::form("use with as", format!(" as {name}"));
            }
            if placement.users_of(library) > 1 {
                line = marks::form("a library reached twice", line);
            } else if let Some(clause) = self.clause_for(placement, library, user) {
                line += &marks::form("use with in", clause);
            }
            imports.push(Import {
                library,
                name,
                line,
            });
        }
        imports
    }

    /// An `in` with states of the user's own.
    fn clause_for(&self, placement: &Placement, library: Home, user: Home) -> Option<String> {
        let clause = self.in_clause(2);
        let machine = marks::names(&clause).next()?;
        let has_units = placement
            .declarations_in(library)
            .any(|it| it.text.contains("system "));
        let fits = has_units && placement.home_of(machine) == user;
        fits.then(|| clause.replace(machine, &placement.spelling(machine)))
    }

    /// With `pub` and `::` where they are needed, and here and there besides.
    fn spelled(
        &self,
        placement: &Placement,
        declaration: &placement::Declaration,
        imports: &[Import],
    ) -> String {
        let mut text = String::new();
        for piece in marks::pieces(declaration.text) {
            match piece {
                Piece::Text(plain) => text += plain,
                Piece::Form(form) => text += &marks::form(form, ""),
                Piece::Declares if declaration.is_public => text += "pub ",
                Piece::Declares | Piece::AlsoDeclares => {}
                Piece::Name(name) => {
                    let home = placement.home_of(name);
                    let import = imports.iter().find(|it| it.library == home);
                    if let Some(import) = import.filter(|_| !text.ends_with('.')) {
                        let path = format!("{}::", import.name);
                        text += &match placement.is_contested(name, declaration.home) {
                            true => marks::form("clashing names", path),
                            false if self.dice.percent(30) => {
                                marks::form("a library's name, in full", path)
                            }
                            false => marks::form("a library's name, plain", ""),
                        };
                    }
                    text += &placement.spelling(name);
                }
            }
        }
        text
    }
}

/// Stands for the way from a file up to the folder that holds the program and its libraries.
const ROOT: &str = "\u{e010}";

impl Program {
    fn add(&mut self, path: String, marked: &str) {
        let mut text = String::new();
        for piece in marks::pieces(marked) {
            match piece {
                Piece::Text(plain) => text += plain,
                Piece::Form(form) => self.forms.extend([form.to_owned()]),
                _ => unreachable!("the names have been spelled"),
            }
        }
        let text = text.replace(ROOT, &"../".repeat(path.matches('/').count()));
        self.files.push(File { path, text });
    }
}
