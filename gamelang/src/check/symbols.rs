//! What the names at the top of a program stand for.

use std::collections::BTreeMap;

use super::libraries::{Import, Libraries};
use super::prelude::*;
use super::types::is_reserved_type;

/// A declaration other than a system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symbol {
    Constant(ConstantId),
    Function(FunctionId),
    ExternFunction(ExternId),
    /// A struct or an extern type.
    Struct(RecordId),
    Enum(EnumId),
    /// A component, a whole switch, or the tag of an archetype.
    Component(ComponentId),
    /// A variant of a switch.
    Variant(ComponentId, usize),
    Trait(TraitId),
    Resource(ResourceId),
    /// An event, whether or not an input raises it.
    Event(EventId),
    /// A machine of any of the three kinds.
    Machine(MachineId),
    /// An action that is read as a value, with its index in the input table.
    Action(usize),
    /// Its error has been reported, so no use of it is.
    Invalid,
}

/// A symbol, with the place of its name if the program declares it.
pub(super) type Entry = (Symbol, Option<Span>);

/// A system, with the place of its name. One that could not be read has no unit.
pub(super) type SystemEntry = (Option<UnitId>, Span);

/// Every name that is not local to a piece of code. Nothing else maps such a name to its meaning,
/// so a rule about which names are visible belongs here.
///
/// What a name means depends on the library in whose file it is written.
pub(super) struct SymbolTable<'a> {
    sources: &'a Sources,
    pub libraries: Libraries<'a>,
    pub symbols: Table<'a, Entry>,
    /// Systems have a namespace of their own.
    pub systems: Table<'a, SystemEntry>,
    /// What a name means where nothing else has it.
    fallbacks: HashMap<&'a str, Symbol>,
    /// For the first function of a name in a library, the later ones.
    namesakes: HashMap<FunctionId, Vec<FunctionId>>,
    /// Those of each extern record.
    methods: HashMap<RecordId, HashMap<&'a str, ExternId>>,
}

/// For each library, what its names mean and whether they are public.
pub(super) struct Table<'a, T>(BTreeMap<LibraryId, HashMap<&'a str, (T, bool)>>);

impl<'a, T: Copy> Table<'a, T> {
    /// What the library declares under this name.
    pub fn declared_in(&self, library: LibraryId, name: &str) -> Option<T> {
        Some(self.0.get(&library)?.get(name)?.0)
    }

    pub fn public_in(&self, library: LibraryId, name: &str) -> Option<T> {
        let (meaning, is_public) = self.0.get(&library)?.get(name)?;
        is_public.then_some(*meaning)
    }

    pub fn public_names(&self, library: LibraryId) -> impl Iterator<Item = &'a str> {
        (self.names_in(library)).filter(move |it| self.public_in(library, it).is_some())
    }

    fn names_in(&self, library: LibraryId) -> impl Iterator<Item = &'a str> {
        let names = self.0.get(&library).into_iter();
        names.flat_map(HashMap::keys).copied()
    }

    fn of(&mut self, library: LibraryId) -> &mut HashMap<&'a str, (T, bool)> {
        self.0.entry(library).or_default()
    }

    fn len(&self) -> usize {
        self.0.values().map(HashMap::len).sum()
    }
}

impl<'a> SymbolTable<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self {
            sources,
            libraries: Default::default(),
            symbols: Table(Default::default()),
            systems: Table(Default::default()),
            fallbacks: Default::default(),
            namesakes: Default::default(),
            methods: Default::default(),
        }
    }

    /// The library in which this is written.
    pub fn library(&self, at: Span) -> LibraryId {
        self.sources.library(at.file)
    }

    /// Makes `name` stand for the symbol, and gives false if it is taken.
    pub fn declare(
        &mut self,
        name: &'a Name,
        symbol: Symbol,
        is_public: bool,
        sink: &mut Diagnostics,
    ) -> bool {
        if is_reserved_type(&name.text) {
            let message = format!("`{name}` is a built-in type");
            sink.emit(Code::RESERVED_NAME, name.span, message)
                .help("choose another name");
            return false;
        }
        let own = self.symbols.of(self.sources.library(name.span.file));
        if let Some(((taken, Some(first)), was_public)) = own.get_mut(name.text.as_str()) {
            // A use could mean either of the two.
            (*taken, *was_public) = (Symbol::Invalid, true);
            sink.report(duplicate(name, *first));
            return false;
        }
        own.insert(&name.text, ((symbol, Some(name.span)), is_public));
        true
    }

    /// The same for a function, which may share its name. Gives whether it is the first to have it.
    pub fn declare_function(
        &mut self,
        name: &'a Name,
        id: FunctionId,
        is_public: bool,
        sink: &mut Diagnostics,
    ) -> bool {
        let Some((Symbol::Function(first), _)) = self.own(name) else {
            return self.declare(name, Symbol::Function(id), is_public, sink);
        };
        self.namesakes.entry(first).or_default().push(id);
        if is_public {
            self.publish(name);
        }
        false
    }

    /// The functions that a symbol stands for, in the order declared.
    pub fn functions(&self, symbol: Symbol) -> Vec<Symbol> {
        let later = match symbol {
            Symbol::Function(first) => self.namesakes.get(&first),
            Symbol::ExternFunction(_) | Symbol::Invalid => None,
            _ => return Vec::new(),
        };
        let later = later.into_iter().flatten().map(|it| Symbol::Function(*it));
        [symbol].into_iter().chain(later).collect()
    }

    /// Leaves a name that is declared twice without a meaning.
    pub fn invalidate(&mut self, name: &Name) {
        let own = self.symbols.of(self.library(name.span));
        if let Some(((symbol, _), _)) = own.get_mut(name.text.as_str()) {
            *symbol = Symbol::Invalid;
        }
    }

    /// Makes a declared name public.
    pub fn publish(&mut self, name: &Name) {
        let own = self.symbols.of(self.library(name.span));
        if let Some((_, is_public)) = own.get_mut(name.text.as_str()) {
            *is_public = true;
        }
    }

    /// Notes a name whose declaration could not be read.
    pub fn declare_unreadable(&mut self, name: &'a Name) {
        let own = self.symbols.of(self.library(name.span));
        (own.entry(&name.text)).or_insert(((Symbol::Invalid, None), true));
        self.declare_system(name, None, true);
    }

    /// Gives a name a meaning wherever no declaration has it.
    pub fn declare_fallback(&mut self, name: &'a str, symbol: Symbol) {
        self.fallbacks.insert(name, symbol);
    }

    pub fn declare_system(&mut self, name: &'a Name, unit: Option<UnitId>, is_public: bool) {
        let own = self.systems.of(self.library(name.span));
        (own.entry(&name.text)).or_insert(((unit, name.span), is_public));
    }

    pub fn declare_method(&mut self, record: RecordId, name: &'a str, id: ExternId) {
        self.methods.entry(record).or_default().insert(name, id);
    }

    /// What the name means in the library that it is written in. `health::Damage` has no such meaning.
    pub fn own(&self, name: &Name) -> Option<Entry> {
        (self.symbols).declared_in(self.library(name.span), &name.text)
    }

    /// The public meanings of a word in the libraries that are used at `at`, in the order of the
    /// `use`s. `health::Damage` has at most one.
    pub fn imported<T: Copy>(
        &self,
        table: &Table<'a, T>,
        word: &str,
        at: Span,
    ) -> Vec<(&Import<'a>, T)> {
        let mut found: Vec<(&Import, T)> = Vec::new();
        for import in self.libraries.imports(self.library(at)) {
            let (qualifier, word) = tree::split_name(word);
            if qualifier.is_none_or(|it| it == import.name)
                && let Some(meaning) = table.public_in(import.library, word)
                && found.iter().all(|it| it.0.library != import.library)
            {
                found.push((import, meaning));
            }
        }
        found
    }

    /// A name that several libraries give has no meaning.
    fn meaning<T: Copy>(&self, table: &Table<'a, T>, word: &str, at: Span) -> Option<T> {
        let own = table.declared_in(self.library(at), word);
        own.or_else(|| match self.imported(table, word, at)[..] {
            [(_, only)] => Some(only),
            _ => None,
        })
    }

    /// Whether a declaration has the name, even if several libraries give it.
    pub fn hides_built_in(&self, name: &Name) -> bool {
        self.own(name).is_some()
            || !self
                .imported(&self.symbols, &name.text, name.span)
                .is_empty()
    }

    /// What a word would mean if it were written at `at`.
    pub fn entry_at(&self, word: &str, at: Span) -> Option<Entry> {
        let fallback = || {
            let symbol = *self.fallbacks.get(word)?;
            self.imported(&self.symbols, word, at)
                .is_empty()
                .then_some((symbol, None))
        };
        self.meaning(&self.symbols, word, at).or_else(fallback)
    }

    pub fn lookup_at(&self, word: &str, at: Span) -> Option<Symbol> {
        self.entry_at(word, at).map(|(symbol, _)| symbol)
    }

    pub fn entry(&self, name: &Name) -> Option<Entry> {
        self.entry_at(&name.text, name.span)
    }

    pub fn lookup(&self, name: &Name) -> Option<Symbol> {
        self.lookup_at(&name.text, name.span)
    }

    /// Whether the name is that of this declaration. Without `::` it need not be visible.
    pub fn is_name_of(&self, name: &Name, header: &Header) -> bool {
        match name.text.contains(':') {
            true => self.entry(name).is_some_and(|it| it.1 == Some(header.span)),
            false => name.text == header.name,
        }
    }

    pub fn system(&self, word: &str, at: Span) -> Option<Option<UnitId>> {
        self.meaning(&self.systems, word, at).map(|(unit, _)| unit)
    }

    pub fn method(&self, record: RecordId, name: &str) -> Option<ExternId> {
        self.methods.get(&record)?.get(name).copied()
    }

    /// The words without `::` that may have a meaning at `at`. Some are private or ambiguous.
    pub fn words<T: Copy>(&self, table: &Table<'a, T>, at: Span) -> HashSet<&'a str> {
        let own = self.library(at);
        let used = self.libraries.imports(own).iter().map(|it| it.library);
        let declared = used.chain([own]).flat_map(|it| table.names_in(it));
        declared.chain(self.fallbacks.keys().copied()).collect()
    }

    /// How many names the larger namespace has.
    pub fn size(&self) -> usize {
        self.symbols.len().max(self.systems.len())
    }

    pub fn methods(&self, record: RecordId) -> impl Iterator<Item = ExternId> {
        let methods = self.methods.get(&record).into_iter();
        methods.flat_map(HashMap::values).copied()
    }
}
