//! What the names at the top of a program stand for.

use super::prelude::*;
use super::types::built_in_types;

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

/// Every name that is not local to a piece of code. Nothing else maps such a name to its meaning,
/// so a rule about which names are visible belongs here.
#[derive(Default)]
pub(super) struct SymbolTable<'a> {
    symbols: HashMap<&'a str, Entry>,
    /// Systems have a namespace of their own. One that could not be read has no unit.
    systems: HashMap<&'a str, Option<UnitId>>,
    /// Those of each extern record.
    methods: HashMap<RecordId, HashMap<&'a str, ExternId>>,
}

impl<'a> SymbolTable<'a> {
    /// Makes `name` stand for the symbol, and gives false if it is taken.
    pub fn declare(&mut self, name: &'a Name, symbol: Symbol, sink: &mut Diagnostics) -> bool {
        if built_in_types().any(|it| it == name.text) {
            let message = format!("`{name}` is a built-in type");
            sink.emit(Code::RESERVED_NAME, name.span, message)
                .help("choose another name");
            return false;
        }
        if let Some((taken, Some(first))) = self.symbols.get_mut(name.text.as_str()) {
            // A use could mean either of the two.
            *taken = Symbol::Invalid;
            sink.report(duplicate(name, *first));
            return false;
        }
        self.symbols.insert(&name.text, (symbol, Some(name.span)));
        true
    }

    /// Gives a name a meaning, unless the program has declared it.
    pub fn declare_fallback(&mut self, name: &'a str, symbol: Symbol) {
        self.symbols.entry(name).or_insert((symbol, None));
    }

    pub fn declare_system(&mut self, name: &'a str, unit: Option<UnitId>) {
        self.systems.entry(name).or_insert(unit);
    }

    pub fn declare_method(&mut self, record: RecordId, name: &'a str, id: ExternId) {
        self.methods.entry(record).or_default().insert(name, id);
    }

    pub fn entry(&self, name: &str) -> Option<Entry> {
        self.symbols.get(name).copied()
    }

    pub fn lookup(&self, name: &str) -> Option<Symbol> {
        self.entry(name).map(|(symbol, _)| symbol)
    }

    pub fn system(&self, name: &str) -> Option<Option<UnitId>> {
        self.systems.get(name).copied()
    }

    pub fn method(&self, record: RecordId, name: &str) -> Option<ExternId> {
        self.methods.get(&record)?.get(name).copied()
    }

    pub fn entries(&self) -> impl ExactSizeIterator<Item = (&'a str, Entry)> {
        self.symbols.iter().map(|(name, entry)| (*name, *entry))
    }

    pub fn systems(&self) -> impl ExactSizeIterator<Item = (&'a str, Option<UnitId>)> {
        self.systems.iter().map(|(name, unit)| (*name, *unit))
    }

    pub fn methods(&self, record: RecordId) -> impl Iterator<Item = ExternId> {
        let methods = self.methods.get(&record).into_iter();
        methods.flat_map(HashMap::values).copied()
    }
}
