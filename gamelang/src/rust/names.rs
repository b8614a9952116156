//! The one place where the program's names become Rust identifiers.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use unicode_normalization::UnicodeNormalization;

use crate::program::*;
use crate::source::Sources;

const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield",
];

/// These cannot be raw identifiers, so they get an underscore after them.
const UNUSABLE: &[&str] = &["_", "crate", "self", "Self", "super"];

/// What generated code uses without a path, apart from types and the vectors' constructors.
const OWN_VALUES: &[&str] = &["constant", "game", "infallible", "typed"];

pub(super) struct Names {
    /// The module's types, constants and functions, which no local may be named after.
    pub(super) module: Scope,
    /// By their libraries' names.
    pub(super) modules: BTreeMap<String, Module>,
    pub(super) records: Arena<RecordId, RecordNames>,
    pub(super) enums: Arena<EnumId, EnumNames>,
    pub(super) constants: Arena<ConstantId, Ident>,
    pub(super) archetypes: Arena<ArchetypeId, Ident>,
    /// The adapter of each of the host's functions.
    pub(super) externs: Arena<ExternId, Ident>,
    pub(super) units: Arena<UnitId, Ident>,
    pub(super) filters: Arena<FilterId, Ident>,
    pub(super) actions: Vec<Ident>,
    pub(super) files: Vec<Ident>,
    pub(super) program: Ident,
    pub(super) event: Ident,
    pub(super) previous: Ident,
    pub(super) context: Ident,
    pub(super) dt: Ident,
}

/// What a library's module defines.
#[derive(Default)]
pub(super) struct Module {
    /// Each item's name outside the module, and its own.
    pub(super) items: BTreeMap<Ident, Ident>,
}

pub(super) struct RecordNames {
    pub(super) name: Ident,
    pub(super) fields: Vec<Ident>,
}

pub(super) struct EnumNames {
    pub(super) name: Ident,
    pub(super) variants: Vec<VariantNames>,
}

pub(super) struct VariantNames {
    pub(super) name: Ident,
    pub(super) fields: Vec<Ident>,
    /// The methods that reach what a wrapping enum's variant holds.
    pub(super) getter: Ident,
    pub(super) mutable_getter: Ident,
}

/// A type or a constant, and whether the generated code defines it, and not the host.
type Item<'p> = (&'p Header, Case, bool);

/// Identifiers that must differ from each other.
#[derive(Default)]
pub(super) struct Scope {
    taken: HashSet<String>,
    /// For the stem of a numbered name, such as `x_`, a number below which none is free.
    first_free: RefCell<HashMap<String, usize>>,
}

#[derive(Clone, Copy)]
pub(super) enum Case {
    Snake,
    /// The same, but it keeps the leading underscore that marks a local as unused.
    Local,
    Camel,
    Shouty,
}

impl Names {
    pub(super) fn new(program: &Program, sources: &Sources) -> Self {
        let mut module = Scope::default();
        let constructors = (Numeric::ALL.iter()).filter_map(|it| Builtin::constructor(*it));
        for name in (constructors.map(|it| it.row().name)).chain(OWN_VALUES.iter().copied()) {
            module.insert(name.to_owned());
        }
        let enums = program.enums.values();
        let enums = enums.filter(|it| it.kind != EnumKind::Direction);
        let records = program
            .records
            .values()
            .map(|it| (&it.header, it.host_path.is_none()));
        let types =
            records.chain(enums.map(|it| (&it.header, !matches!(it.kind, EnumKind::Host(_)))));
        let constants = (program.constants.values()).map(|it| (&it.header, Case::Shouty, true));
        let items = Vec::from_iter(types.map(|it| (it.0, Case::Camel, it.1)).chain(constants));
        let (own, of_libraries): (Vec<_>, Vec<_>) =
            items.iter().partition(|it| it.0.library().is_none());
        let mut own = module
            .claim_all(own.iter().map(|it: &&Item| (it.0, it.1)))
            .into_iter();
        let [program_type, event, previous, context] =
            ["Program", "Event", "Previous", "Context"].map(|it| module.claim(it, Case::Camel));
        let (modules, of_libraries) = module.claim_for_libraries(&of_libraries);
        // A library's constant can use it, so no name in a library's module may hide it.
        let dt = module.claim("DT", Case::Shouty);
        let mut of_libraries = of_libraries.into_iter();
        let mut claimed = items.iter().map(|it| match it.0.library() {
            None => own.next(),
            Some(_) => of_libraries.next(),
        });
        let mut next = || {
            claimed
                .next()
                .flatten()
                .expect("each header has claimed a name")
        };

        let records = (program.records.values())
            .map(|record| RecordNames {
                name: next(),
                fields: fields(&record.fields),
            })
            .collect();
        let enums = (program.enums.values())
            .map(|it| EnumNames {
                name: match it.kind {
                    EnumKind::Direction => identifier("Direction"),
                    _ => next(),
                },
                variants: variants(it),
            })
            .collect();
        let constants = program.constants.ids().map(|_| next()).collect();

        let filters = program.filters.values().map(|filter| {
            let name = |id: &_| program.components[*id].header.name.as_str();
            let wanted = filter.all.iter().chain(filter.any.iter().flatten());
            let unwanted = filter.none.iter().flat_map(|id| ["no", name(id)]);
            let words = Vec::from_iter(wanted.map(name).chain(unwanted)).join(" ");
            if words.is_empty() {
                "all".to_owned()
            } else {
                words
            }
        });
        let archetypes = program
            .archetypes
            .values()
            .map(|it| (&it.header, Case::Camel));
        let units = program.units.values().map(|it| flat(&it.header));
        let actions = program.input.actions.iter().map(|it| flat(&it.header));
        Self {
            modules,
            records,
            enums,
            constants,
            archetypes: Scope::default()
                .claim_named(archetypes, flat)
                .into_iter()
                .collect(),
            units: distinct(units, Case::Shouty),
            filters: distinct(filters, Case::Shouty),
            actions: distinct(actions, Case::Shouty),
            externs: (program.externs.values())
                .map(|it| module.claim(&format!("host {}", flat(&it.header)), Case::Snake))
                .collect(),
            program: program_type,
            event,
            previous,
            context,
            dt,
            files: sources
                .files()
                .map(|file| module.claim(sources.name(file), Case::Shouty))
                .collect(),
            module,
        }
    }

    /// A name from the runtime's prelude or Rust's, with a path if the program has taken it.
    pub(super) fn library(&self, name: &str) -> TokenStream {
        let item = identifier(name);
        if self.module.has(name) {
            quote!(gl::#item)
        } else {
            quote!(#item)
        }
    }

    pub(super) fn module_of(&self, header: &Header) -> Option<&Module> {
        self.modules.get(header.library()?)
    }

    /// The name under which a type or a constant is defined, given that by which code knows it.
    pub(super) fn own<'n>(&'n self, header: &Header, unique: &'n Ident) -> &'n Ident {
        (self.module_of(header).and_then(|it| it.items.get(unique))).unwrap_or(unique)
    }

    /// That of a record or an enum.
    pub(super) fn of_type(&self, ty: &Type) -> &Ident {
        match *ty {
            Type::Record(id) => &self.records[id].name,
            Type::Enum(id) => &self.enums[id].name,
            _ => unreachable!("a {ty:?} is not declared"),
        }
    }

    pub(super) fn unit(&self, unit: UnitId) -> TokenStream {
        let name = &self.units[unit];
        quote!(unit::#name)
    }

    pub(super) fn filter(&self, filter: FilterId) -> TokenStream {
        let name = &self.filters[filter];
        quote!(filter::#name)
    }
}

impl Scope {
    pub(super) fn claim(&mut self, name: &str, case: Case) -> Ident {
        self.claim_within(name, case, &Self::default())
    }

    /// Takes a name that hides nothing of `outer`.
    pub(super) fn claim_within(&mut self, name: &str, case: Case, outer: &Self) -> Ident {
        let name = self.free_name(name, case, outer);
        let claimed = identifier(&name);
        self.taken.insert(name);
        claimed
    }

    /// The name in this case, with a number after it if either scope has it already.
    pub(super) fn free_name(&self, name: &str, case: Case, outer: &Self) -> String {
        let base = case.apply(name);
        let separator = if matches!(case, Case::Camel) { "" } else { "_" };
        let is_free = |name: &str| !self.has(name) && !outer.has(name);
        if is_free(&base) {
            return base;
        }
        let stem = format!("{}{separator}", base.trim_end_matches('_'));
        let mut first_free = self.first_free.borrow_mut();
        let number = first_free.entry(stem.clone()).or_insert(2);
        while !is_free(&format!("{stem}{number}")) {
            *number += 1;
        }
        format!("{stem}{number}")
    }

    pub(super) fn insert(&mut self, name: String) {
        self.taken.insert(name);
    }

    pub(super) fn remove(&mut self, name: &str) {
        self.taken.remove(name);
        let stem = name.trim_end_matches(|character: char| character.is_ascii_digit());
        if let Ok(number @ 2..) = name[stem.len()..].parse()
            && let Some(first_free) = self.first_free.get_mut().get_mut(stem)
        {
            *first_free = number.min(*first_free);
        }
    }

    fn has(&self, name: &str) -> bool {
        self.taken.contains(name)
    }

    /// Gives the libraries' modules, and the items' names outside them. An item keeps its own name
    /// there if nothing else has it, and otherwise gets its library's before it.
    fn claim_for_libraries(&mut self, items: &[&Item]) -> (BTreeMap<String, Module>, Vec<Ident>) {
        let mut owns = Vec::new();
        for library in BTreeSet::from_iter(items.iter().filter_map(|it| it.0.library())) {
            let of_it = Vec::from_iter(
                (0..items.len()).filter(|it| items[*it].0.library() == Some(library)),
            );
            let names =
                Self::default().claim_all(of_it.iter().map(|it| (items[*it].0, items[*it].1)));
            owns.extend(
                of_it
                    .into_iter()
                    .zip(names)
                    .map(|(position, own)| (position, library, own)),
            );
        }
        owns.sort_by_key(|it| it.0);
        let mut is_shared = HashMap::new();
        for (.., own) in &owns {
            is_shared.insert(own.clone(), !self.taken.insert(own.to_string()));
        }
        let mut modules = BTreeMap::<_, Module>::new();
        let uniques = owns.into_iter().map(|(position, library, own)| {
            let (header, case, is_defined) = *items[position];
            let unique = if is_shared[&own] {
                self.claim(&flat(header), case)
            } else {
                own.clone()
            };
            let module = modules.entry(library.to_owned()).or_default();
            module
                .items
                .extend(is_defined.then(|| (unique.clone(), own)));
            unique
        });
        let uniques = uniques.collect();
        (modules, uniques)
    }

    fn claim_all<'a>(&mut self, headers: impl Iterator<Item = (&'a Header, Case)>) -> Vec<Ident> {
        self.claim_named(headers, |it| it.name.clone())
    }

    /// What the user wrote claims its name before what the compiler put together.
    fn claim_named<'a>(
        &mut self,
        headers: impl Iterator<Item = (&'a Header, Case)>,
        name: fn(&Header) -> String,
    ) -> Vec<Ident> {
        let mut headers: Vec<_> = headers.enumerate().collect();
        headers.sort_by_key(|(_, (it, _))| {
            (
                it.library().is_some(),
                it.synthetic || it.name.contains(['.', '[']),
            )
        });
        let mut claimed: Vec<_> = (headers.into_iter())
            .map(|(position, (header, case))| (position, self.claim(&name(header), case)))
            .collect();
        claimed.sort_by_key(|(position, _)| *position);
        claimed.into_iter().map(|(_, name)| name).collect()
    }
}

impl Case {
    fn apply(self, name: &str) -> String {
        // Only an instance's name has a `?`: `Heap[Int?]`.
        let name = &if name.ends_with(']') {
            name.replace('?', " optional")
        } else {
            name.to_owned()
        };
        let converted = match self {
            Self::Snake | Self::Local => name.to_snake_case(),
            Self::Camel => name.to_upper_camel_case(),
            Self::Shouty => name.to_shouty_snake_case(),
        };
        let is_marked = matches!(self, Self::Local) && name.starts_with('_');
        let mut name: String = converted
            .nfc()
            .filter(|it| unicode_ident::is_xid_continue(*it))
            .collect();
        if is_marked || !name.starts_with(unicode_ident::is_xid_start) {
            name.insert(0, '_');
        }
        if UNUSABLE.contains(&name.as_str()) {
            name.push('_');
        }
        name
    }
}

/// A name for a scope that the program shares with its libraries.
pub(super) fn flat(header: &Header) -> String {
    match header.library() {
        Some(library) => format!("{library} {}", header.name),
        None => header.name.clone(),
    }
}

/// A keyword becomes a raw identifier.
pub(super) fn identifier(name: &str) -> Ident {
    let span = proc_macro2::Span::call_site();
    if KEYWORDS.contains(&name) {
        Ident::new_raw(name, span)
    } else {
        Ident::new(name, span)
    }
}

/// The Rust name of a host's field or method.
pub(super) fn snake(name: &str) -> Ident {
    identifier(&Case::Snake.apply(name))
}

fn variants(declared: &Enum) -> Vec<VariantNames> {
    let headers = declared.variants.iter().map(|it| (&it.header, Case::Camel));
    let (names, mut methods) = (Scope::default().claim_all(headers), Scope::default());
    let variants = names.into_iter().zip(&declared.variants);
    let variants = variants.map(|(name, variant)| {
        let written = variant.header.name.as_str();
        // A host's variant keeps a capitalised name as written, so that `RGB` is not `Rgb`.
        let is_kept = matches!(declared.kind, EnumKind::Host(_))
            && written.starts_with(char::is_uppercase)
            && !UNUSABLE.contains(&written);
        VariantNames {
            name: if is_kept { identifier(written) } else { name },
            fields: fields(&variant.fields),
            getter: methods.claim(&format!("as {written}"), Case::Snake),
            mutable_getter: methods.claim(&format!("as {written} mut"), Case::Snake),
        }
    });
    variants.collect()
}

pub(super) fn distinct<T: FromIterator<Ident>>(
    names: impl Iterator<Item = impl AsRef<str>>,
    case: Case,
) -> T {
    let mut scope = Scope::default();
    names.map(|name| scope.claim(name.as_ref(), case)).collect()
}

/// A number for a table of the generated code.
pub(super) fn number(id: impl Id) -> proc_macro2::Literal {
    proc_macro2::Literal::usize_unsuffixed(id.index())
}

fn fields(fields: &[Field]) -> Vec<Ident> {
    Scope::default().claim_all(fields.iter().map(|field| (&field.header, Case::Snake)))
}
