//! Follows a program's `use`s: which libraries it has, in which order, and under which names.

use std::collections::{BTreeMap, BTreeSet};

use super::prelude::*;
use crate::source::{Request, library_name};
use crate::syntax;

#[derive(Default)]
pub(super) struct Libraries<'a> {
    /// Each comes after those that it uses, so the program is last.
    pub order: Vec<LibraryId>,
    members: BTreeMap<LibraryId, Member<'a>>,
}

/// A library or the program.
#[derive(Default)]
struct Member<'a> {
    declarations: Vec<&'a tree::Declaration>,
    imports: Vec<Import<'a>>,
    /// What saves and Rust know it by. It is empty for the program.
    name: String,
    /// A `use` of it has failed, so it may lack any name.
    is_incomplete: bool,
}

/// A `use` that has found its library.
#[derive(Clone)]
pub(super) struct Import<'a> {
    /// What stands before `::`.
    pub name: String,
    pub library: LibraryId,
    pub written: &'a tree::Use,
}

impl<'a> Libraries<'a> {
    pub fn link(sources: &Sources, tree: &'a tree::Tree, sink: &mut Diagnostics) -> Self {
        let mut libraries = Self::default();
        for declaration in &tree.declarations {
            let library = sources.library(declaration.span.file);
            libraries.member(library).declarations.push(declaration);
        }
        libraries.visit(LibraryId::PROGRAM, sources, &mut Vec::new(), sink);
        libraries.member(LibraryId::PRELUDE).name = "prelude".to_owned();
        libraries.settle_names(sources, sink);
        libraries
    }

    pub fn declarations(&self, library: LibraryId) -> &[&'a tree::Declaration] {
        &self.members[&library].declarations
    }

    pub fn imports(&self, user: LibraryId) -> &[Import<'a>] {
        self.members.get(&user).map_or(&[], |it| &it.imports)
    }

    /// The library that `user` calls by this name.
    pub fn named(&self, user: LibraryId, name: &str) -> Option<&Import<'a>> {
        self.imports(user).iter().find(|it| it.name == name)
    }

    /// The `use`s of a library, with those nearest to the program first.
    pub fn uses_of(&self, library: LibraryId) -> impl Iterator<Item = &'a tree::Use> {
        let imports = self.order.iter().rev().flat_map(|it| self.imports(*it));
        (imports.filter(move |it| it.library == library)).map(|it| it.written)
    }

    /// What saves and Rust know the library by.
    pub fn name(&self, library: LibraryId) -> &str {
        &self.members[&library].name
    }

    /// Whether one of the program's own declarations has this name, or says that it had.
    pub fn program_claims(&self, name: &str) -> bool {
        let mut all = self.declarations(LibraryId::PROGRAM).iter();
        all.any(|it| claims(it, name))
    }

    pub fn is_incomplete(&self, library: LibraryId) -> bool {
        (self.members.get(&library)).is_some_and(|it| it.is_incomplete)
    }

    fn member(&mut self, library: LibraryId) -> &mut Member<'a> {
        self.members.entry(library).or_default()
    }

    /// `way` has the `use`s that lead here, each with the library that it stands in.
    fn visit(
        &mut self,
        user: LibraryId,
        sources: &Sources,
        way: &mut Vec<(LibraryId, Span)>,
        sink: &mut Diagnostics,
    ) {
        if let Some(file) = user.built_in_file() {
            let (tree, errors) = syntax::built_in(file);
            errors.iter().for_each(|error| sink.report(error.clone()));
            self.member(user).declarations.extend(&tree.declarations);
        }
        for declaration in self.member(user).declarations.clone() {
            let tree::DeclarationKind::Use(written) = &declaration.kind else {
                continue;
            };
            way.push((user, written.span));
            match self.import(written, sources, way) {
                Ok(import) => {
                    if !self.order.contains(&import.library) {
                        self.visit(import.library, sources, way, sink);
                    }
                    self.member(user).imports.push(import);
                }
                Err(error) => {
                    sink.report(*error);
                    self.member(user).is_incomplete = true;
                }
            }
            way.pop();
        }
        self.order.push(user);
    }

    fn import(
        &self,
        written: &'a tree::Use,
        sources: &Sources,
        way: &[(LibraryId, Span)],
    ) -> Result<Import<'a>, Box<Diagnostic>> {
        let span = written.span;
        let library = match sources.linked(span.file, &written.request) {
            Some(Ok(library)) => library,
            failure => return Err(missing(written, failure.and_then(Result::err)).into()),
        };
        if let Some(start) = way.iter().position(|(user, _)| *user == library) {
            return Err(cycle(&way[start..], span, sources).into());
        }
        let name = match (&written.alias, &written.request) {
            (Some(alias), _) => alias.text.clone(),
            (None, Request::Name(name)) => name.clone(),
            (None, Request::Path(path)) => match path.trim_end_matches('/').rsplit('/').next() {
                Some("." | "..") | None => sources.library_name(library).to_owned(),
                Some(last) => library_name(last),
            },
        };
        let error = |message| Diagnostic::new(Code::INVALID_USE, span, message);
        if !syntax::is_name(&name) {
            let error = error(format!("`{name}` cannot be a library's name"));
            return Err(error.help("give it one with `as`").into());
        }
        if let Some(other) = self.named(sources.library(span.file), &name)
            && other.library != library
        {
            return Err(one_name(&name, span, other.written.span).into());
        }
        Ok(Import {
            name,
            library,
            written,
        })
    }

    /// A library is known by its own name, unless another has that too.
    fn settle_names(&mut self, sources: &Sources, sink: &mut Diagnostics) {
        let mut namesakes: HashMap<&str, usize> = HashMap::new();
        for &library in &self.order {
            *namesakes.entry(sources.library_name(library)).or_default() += 1;
        }
        let mut taken: HashMap<&str, Span> = HashMap::new();
        for library in self.order.clone() {
            let Some(first) = self.uses_of(library).next() else {
                continue;
            };
            let own = sources.library_name(library);
            let alias = self.uses_of(library).find_map(|it| it.alias.as_ref());
            let (name, span) = match alias.filter(|_| namesakes[own] > 1) {
                Some(alias) => (alias.text.as_str(), alias.span),
                None => (own, first.span),
            };
            if let Some(other) = taken.insert(name, span) {
                sink.report(one_name(name, span, other));
            }
            self.member(library).name = name.to_owned();
        }
    }
}

/// Reports the `use`s of one library whose `in`s differ. One without `in` leaves it to the others.
pub(super) fn check_gates(checker: &mut Checker) {
    for library in checker.symbols.libraries.order.clone() {
        let uses = checker.symbols.libraries.uses_of(library);
        let gated = Vec::from_iter(uses.filter(|it| !it.states.is_empty()));
        let mut gate = |written: &tree::Use| {
            let sets = written.states.iter().map(|set| {
                let reached = machines::game_states(checker, set, Presence::Active);
                BTreeSet::from_iter(reached.iter().map(|(path, _)| format!("{path:?}")))
            });
            (BTreeSet::from_iter(sets), written.states[0].span)
        };
        let gates = Vec::from_iter(gated.into_iter().map(&mut gate));
        for (_, span) in gates.iter().filter(|it| it.0 != gates[0].0) {
            let name = checker.symbols.libraries.name(library);
            let message = format!("two `use`s of `{name}` have different `in`s");
            (checker.emit(Code::INVALID_USE, *span, message))
                .related(gates[0].1, "the other one")
                .help(
                    "the library is there only once: keep one `in`, as in `in Menu.{Play, Pause}`",
                );
        }
    }
}

fn claims(written: &tree::Declaration, name: &str) -> bool {
    let is_it = |own: &Name, header| {
        own.text == name || attributes::former_names(header).any(|it| it == name)
    };
    match &written.kind {
        tree::DeclarationKind::Group(group) => group.declarations.iter().any(|it| claims(it, name)),
        tree::DeclarationKind::Switch(it)
            if it.variants.iter().any(|it| is_it(&it.name, &it.header)) =>
        {
            true
        }
        kind => kind.name().is_some_and(|own| is_it(own, &written.header)),
    }
}

fn missing(written: &tree::Use, cause: Option<&str>) -> Diagnostic {
    let error = |message| Diagnostic::new(Code::UNKNOWN_LIBRARY, written.span, message);
    let (Request::Name(text) | Request::Path(text)) = &written.request;
    match (cause, &written.request) {
        (Some(cause), _) => {
            let usual = (cause, "a library is a `.gl` file, or a folder of them");
            let (message, help) = cause.split_once('\n').unwrap_or(usual);
            error(message.to_owned()).help(help)
        }
        (None, Request::Path(_)) => error(format!("the library {text:?} has not been loaded"))
            .help("these sources were given without their files' folder"),
        (None, Request::Name(_)) => {
            let standard = Vec::from_iter(LibraryId::standard_names());
            let help = format!(
                "write a path in quotes, as in `use \"../{text}\"`, or add a crate that ships it to `[dependencies]`"
            );
            error(format!("there is no library named `{text}`"))
                .note(format!(
                    "the standard libraries are {}",
                    standard.join(", ")
                ))
                .help(help)
                .did_you_mean(text, standard)
        }
    }
}

/// The last of the `use`s, at `span`, leads back to the library of the first.
fn cycle(uses: &[(LibraryId, Span)], span: Span, sources: &Sources) -> Diagnostic {
    let describe = |library| match sources.library_name(library) {
        "" => "the program".to_owned(),
        name => format!("`{name}`"),
    };
    let message = format!("this `use` makes {} use itself", describe(uses[0].0));
    let error = Diagnostic::new(Code::INVALID_USE, span, message)
        .help("a library cannot see its users: move what both need into a library of its own");
    uses.windows(2).fold(error, |error, pair| {
        let [user, used] = [pair[0].0, pair[1].0].map(describe);
        error.related(pair[0].1, format!("{user} uses {used} here"))
    })
}

fn one_name(name: &str, span: Span, other: Span) -> Diagnostic {
    let message = format!("two libraries are named `{name}`");
    Diagnostic::new(Code::INVALID_USE, span, message)
        .related(other, "the other one")
        .help("use one of them under another name, with `as`")
}
