//! What `pub` allows, and what to say of a name that a library does not give.

use super::prelude::*;
use super::symbols::{Entry, SymbolTable, SystemEntry, Table};
use crate::syntax;
use crate::syntax::tree::{Contents, DeclarationKind, ExternKind, MemberKind, TypeKind};

/// Reports a `pub` or `settings` where there can be none.
pub(super) fn check_placement(
    written: &tree::Declaration,
    is_library: bool,
    sink: &mut Diagnostics,
) {
    if is_library && matches!(written.kind, DeclarationKind::Settings(_)) {
        let span = written.span.prefix("settings".len() as u32);
        (sink.emit(
            Code::INVALID_DECLARATION,
            span,
            "a library cannot have `settings`",
        ))
        .help("move them into the program that uses it");
    }
    let Some(span) = written.header.public else {
        return;
    };
    let help = match &written.kind {
        kind if kind.name().is_some() => return,
        DeclarationKind::Invalid { .. } => return,
        DeclarationKind::Use(_) => {
            "remove it: a `use` is not passed on, so each user writes its own"
        }
        DeclarationKind::Group(_) => "write it before each declaration in the block instead",
        _ => "remove it: this takes effect wherever the library is used",
    };
    let message = "only a declaration with a name can be `pub`";
    (sink.emit(Code::INVALID_DECLARATION, span, message))
        .help(help)
        .fix(span.with(span.start, written.span.start), "");
}

impl Checker<'_> {
    /// The parts that code at `at` may reach as `entity.part`, each with the library that declares
    /// it. Those of its own library come first, as their names hide the others.
    pub(super) fn visible_parts(&self, listed: &[Part], at: Span) -> Vec<(Part, LibraryId)> {
        let (program, own) = (&self.program, self.symbols.library(at));
        let visible = |part| {
            let header = match part {
                Part::Component(id) | Part::Variant(id, _) => &program.components[id].header,
                Part::State(id) => &program.machines[program.states[id].machine].header,
                Part::Trait(id) => &program.traits[id].header,
            };
            let library = self.symbols.library(header.span);
            let is_public = || (self.symbols.symbols.public_in(library, &header.name)).is_some();
            (library == own || is_public()).then_some((part, library))
        };
        let known = self.archetypes.known_parts(listed, program).into_iter();
        let mut parts = Vec::from_iter(known.filter_map(visible));
        parts.sort_by_key(|it| it.1 != own);
        parts
    }
}

/// Each lookup reports an unknown name in its own words. This tells the cause instead, where that
/// lies in a library.
pub(super) fn explain_unknown_names(
    symbols: &SymbolTable,
    sources: &Sources,
    sink: &mut Diagnostics,
) {
    /// Advice searches all libraries.
    const MOST_ADVISED: usize = 200;
    let word = |error: &Diagnostic| {
        let (text, span) = (sources.text(error.span.file), error.span.range());
        let is_member = text[..span.start].trim_end().ends_with('.')
            && !text[..span.start].trim_end().ends_with("..");
        let is_unknown = match error.code {
            Code::UNKNOWN_NAME | Code::WRONG_PATTERN => !is_member,
            Code::UNKNOWN_MEMBER => !is_member || text[span.end..].starts_with('('),
            _ => false,
        };
        let word = String::from_iter(text[span].split_whitespace());
        let is_word = word
            .chars()
            .all(|it| it == ':' || unicode_ident::is_xid_continue(it));
        (is_unknown && is_word && symbols.entry_at(&word, error.span).is_none()).then_some(word)
    };
    // A library that is missing may have had any name.
    sink.withdraw(0, |error| {
        symbols.libraries.is_incomplete(symbols.library(error.span)) && word(error).is_some()
    });
    for error in sink.since(0).iter_mut().take(MOST_ADVISED) {
        if let Some(text) = word(error) {
            let name = Name {
                text,
                span: error.span,
            };
            let found = withheld(symbols, &symbols.symbols, |it: Entry| it.1, &name)
                .or_else(|| {
                    withheld(
                        symbols,
                        &symbols.systems,
                        |it: SystemEntry| Some(it.1),
                        &name,
                    )
                })
                .or_else(|| badly_qualified(symbols, &name));
            match found {
                Some(found) => *error = found,
                None if symbols
                    .libraries
                    .named(symbols.library(name.span), &name.text)
                    .is_some()
                    && sources.text(name.span.file)[name.span.range().end..].starts_with('.') =>
                {
                    let dot = name.span.with(name.span.end, name.span.end + 1);
                    let help = format!("`{name}` is a library: write `::` after it");
                    *error = error.clone().help(help).fix(dot, "::");
                }
                None => advise_use(symbols, &name, error),
            }
        }
    }
}

/// A name that several of the used libraries give, or that one keeps to itself.
fn withheld<'a, T: Copy>(
    symbols: &SymbolTable<'a>,
    table: &Table<'a, T>,
    place: fn(T) -> Option<Span>,
    name: &Name,
) -> Option<Diagnostic> {
    let (user, (qualifier, word)) = (symbols.library(name.span), tree::split_name(&name.text));
    let given = symbols.imported(table, &name.text, name.span);
    if table.declared_in(user, &name.text).is_some() || given.len() == 1 {
        return None;
    }
    if !given.is_empty() {
        let choices = Vec::from_iter(given.iter().map(|it| format!("`{}::{word}`", it.0.name)));
        let message = format!("more than one library gives `{word}`");
        let error = Diagnostic::new(Code::AMBIGUOUS_NAME, name.span, message)
            .help(format!("write {}", choices.join(" or ")));
        return Some(given.iter().fold(error, |error, (import, meaning)| {
            let span = place(*meaning).unwrap_or(import.written.span);
            error.related(span, format!("`{}` declares it here", import.name))
        }));
    }
    let imports = symbols.libraries.imports(user).iter();
    let (import, span) = imports
        .filter(|it| qualifier.map_or(it.library.built_in_file().is_none(), |name| name == it.name))
        .find_map(|it| Some((it, place(table.declared_in(it.library, word)?)?)))?;
    Some(private(word, &import.name, name.span, span))
}

pub(super) fn private(name: &str, library: &str, at: Span, declared: Span) -> Diagnostic {
    let message = format!("`{name}` is private to the library `{library}`");
    Diagnostic::new(Code::PRIVATE_NAME, at, message)
        .related(declared, "declared here, without `pub`")
        .help("write `pub` before its declaration, or use what the library makes public")
}

/// A name with `::` whose library is not there, or does not have it.
fn badly_qualified(symbols: &SymbolTable, name: &Name) -> Option<Diagnostic> {
    let (Some(qualifier), word) = tree::split_name(&name.text) else {
        return None;
    };
    let (libraries, user) = (&symbols.libraries, symbols.library(name.span));
    let error = |message| Diagnostic::new(Code::UNKNOWN_NAME, name.span, message);
    if let Some(import) = libraries.named(user, qualifier) {
        if symbols.system(&name.text, name.span).is_some() {
            return None;
        }
        let known = symbols.symbols.public_names(import.library);
        let known = Vec::from_iter(known.map(|it| format!("{qualifier}::{it}")));
        let error = error(format!("the library `{qualifier}` has no `{word}`"))
            .related(import.written.span, "it is used here")
            .help("`gamelang doc` lists what a library has");
        return Some(error.did_you_mean(&name.text, known.iter().map(String::as_str)));
    }
    let error = error(format!("no library named `{qualifier}` is used here"));
    let imports = libraries.imports(user);
    Some(
        if let Some(it) = imports
            .iter()
            .find(|it| libraries.name(it.library) == qualifier)
        {
            let error = error.related(it.written.span, format!("this calls it `{}`", it.name));
            error.meant(&format!("{}::{word}", it.name))
        } else if symbols.entry_at(qualifier, name.span).is_some() {
            let error = error
                .help("`::` follows only a library's name: write `.` between the parts of a path");
            error.fix(name.span, format!("{qualifier}.{word}"))
        } else if word == "new" {
            error.help(
                "write `[]` for an empty list, `[:]` for an empty map, and `Name(…)` for a struct",
            )
        } else if qualifier.starts_with(char::is_uppercase) {
            error.help("`::` follows only a library's name, and a type has no functions of its own")
        } else {
            let givers = symbols.imported(&symbols.symbols, word, name.span);
            let known = Vec::from_iter(givers.iter().map(|it| format!("{}::{word}", it.0.name)));
            let error = error.help(format!("add `use {qualifier}`, or its path in quotes"));
            error.did_you_mean(&name.text, known.iter().map(String::as_str))
        },
    )
}

/// Points to a library that has the name, but is not used here.
fn advise_use(symbols: &SymbolTable, name: &Name, error: &mut Diagnostic) {
    let (user, word) = (symbols.library(name.span), name.text.as_str());
    // Such a word as `len`, and a variant such as `Up`, have better advice already.
    let is_better = |help: &String| match word.starts_with(char::is_uppercase) {
        true => help.contains(&format!(".{word}`")),
        false => !help.starts_with("declare"),
    };
    if error.help.as_ref().is_some_and(is_better) {
        return;
    }
    let has_it = |it: &&LibraryId| **it != user && symbols.symbols.public_in(**it, word).is_some();
    let is_standard = |(library, id): &(&str, LibraryId)| {
        let file = LibraryId::standard(library).and(id.built_in_file());
        let mut all = file
            .iter()
            .flat_map(|it| &syntax::built_in(*it).0.declarations);
        all.any(|it| it.header.public.is_some() && it.kind.name().is_some_and(|it| it.text == word))
    };
    let help = if symbols
        .symbols
        .declared_in(LibraryId::PROGRAM, word)
        .is_some()
    {
        "the program declares it, but a library cannot see its users".to_owned()
    } else if let Some((library, _)) = LibraryId::built_in().find(is_standard) {
        format!("a standard library has it: add `use {library}`")
    } else if let Some(library) = symbols.libraries.order.iter().find(has_it) {
        let library = symbols.libraries.name(*library);
        format!("`{library}` has it, but a `use` is not passed on: add one here too")
    } else {
        return;
    };
    (error.help, error.fix) = (Some(help), None);
}

/// Reports each private name in the signature of a public declaration, which no user could write.
pub(super) fn check_signature(
    written: &tree::Declaration,
    symbols: &SymbolTable,
    sink: &mut Diagnostics,
) {
    if let DeclarationKind::Group(group) = &written.kind {
        (group.declarations.iter()).for_each(|it| check_signature(it, symbols, sink));
    }
    let (Some(owner), Some(_)) = (written.kind.name(), written.header.public) else {
        return;
    };
    let mut types = signature(&written.kind);
    while let Some(ty) = types.pop() {
        let name = match &ty.kind {
            TypeKind::Named { path, arguments } => {
                types.extend(arguments);
                &path.segments[0]
            }
            TypeKind::Optional(inner) => {
                types.push(inner);
                continue;
            }
            TypeKind::Tuple(parts) => {
                types.extend(parts);
                continue;
            }
            TypeKind::Rule { parameters, result } => {
                types.extend(parameters.iter().chain([&**result]));
                continue;
            }
        };
        let mut parameters = written.kind.type_parameters().iter();
        if let Some((_, Some(declared))) = symbols.own(name)
            && symbols
                .symbols
                .public_in(symbols.library(name.span), &name.text)
                .is_none()
            && !parameters.any(|it| it.name.text == name.text)
        {
            let message = format!("`{owner}` is public, but names `{name}`, which is private");
            (sink.emit(Code::PRIVATE_NAME, name.span, message))
                .related(declared, "declared here, without `pub`")
                .help(format!("make `{name}` public too, or `{owner}` private"));
        }
    }
}

/// The types that a user of the declaration meets.
fn signature(kind: &DeclarationKind) -> Vec<&tree::Type> {
    fn of_contents(contents: &Contents) -> Vec<&tree::Type> {
        match contents {
            Contents::Unit => Vec::new(),
            Contents::Wrapper(ty) => vec![ty],
            Contents::Fields(fields) => fields.iter().map(|it| &it.ty).collect(),
        }
    }
    fn of_function(written: &tree::Signature) -> impl Iterator<Item = &tree::Type> {
        (written.parameters.iter().map(|it| &it.ty)).chain(&written.result)
    }
    fn of_members(members: &[tree::Member]) -> Vec<&tree::Type> {
        let types = members.iter().flat_map(|member| match &member.kind {
            MemberKind::Field(field) => vec![&field.ty],
            MemberKind::State(it) => (it.fields.iter().map(|it| &it.ty))
                .chain(of_members(&it.members))
                .collect(),
            _ => Vec::new(),
        });
        types.collect()
    }
    use DeclarationKind as Is;
    match kind {
        Is::Constant(it) => it.ty.iter().collect(),
        Is::Struct(it) | Is::Resource(it) | Is::Component(it) | Is::Trait(it) | Is::Event(it) => {
            of_contents(&it.contents)
        }
        Is::Enum(it)
        | Is::Switch(it)
        | Is::Extern(tree::Extern {
            kind: ExternKind::Enum(it),
            ..
        }) => it
            .variants
            .iter()
            .flat_map(|it| of_contents(&it.contents))
            .collect(),
        Is::Function(tree::Function { signature, .. })
        | Is::Extern(tree::Extern {
            kind: ExternKind::Function { signature, .. },
            ..
        }) => of_function(signature).collect(),
        Is::Archetype(it) => it.parameters.iter().map(|it| &it.ty).collect(),
        Is::Machine(it) => of_members(&it.members),
        Is::Extern(tree::Extern {
            kind: ExternKind::Type(it) | ExternKind::Component(it) | ExternKind::Resource(it),
            ..
        }) => {
            let methods = it.methods.iter().flat_map(|it| of_function(&it.signature));
            it.fields.iter().map(|it| &it.ty).chain(methods).collect()
        }
        _ => Vec::new(),
    }
}
