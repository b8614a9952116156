//! What the names at the top of a program stand for.

use super::{Checker, did_you_mean, meant};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{
    ArchetypeId, ComponentId, ConstantId, EnumId, EventId, ExternId, FunctionId, MachineId,
    MachineKind, RecordId, ResourceId, Step, TraitId, Type,
};
use crate::source::Span;
use crate::syntax::tree;

/// A declaration other than a system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symbol {
    Constant(ConstantId),
    Function(FunctionId),
    ExternFunction(ExternId),
    /// A struct or an extern type.
    Struct(RecordId),
    Enum(EnumId),
    /// A component, a whole switch, or the tag of an archetype. See [`Checker::archetype_of`].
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

/// Something that is built or called with arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Owner {
    Record(RecordId),
    /// A variant of a plain enum. That of a switch is a record.
    Variant(EnumId, usize),
    Function(FunctionId),
    Archetype(ArchetypeId),
    Extern(ExternId),
}

/// A written field or a parameter of an [`Owner`].
#[derive(Clone, Debug)]
pub(super) struct Slot {
    pub name: String,
    pub ty: Type,
    /// A `mut` parameter.
    pub mutable: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(super) struct TraitField {
    pub name: String,
    pub ty: Type,
    pub span: Span,
    /// One for each of the trait's implementations, in their order.
    pub mappings: Vec<Mapping>,
}

/// How one implementation gives one of a trait's fields.
#[derive(Clone, Debug)]
pub(super) enum Mapping {
    /// These steps lead to it from [`Checker::part_place`].
    Field(Vec<Step>),
    /// A function without parameters, whose `self` is the component's owner.
    Function(FunctionId),
    /// Its error has been reported.
    Invalid,
}

impl<'a> Checker<'a> {
    pub(super) fn lookup(&self, name: &str) -> Option<Symbol> {
        self.symbols.get(name).map(|(symbol, _)| *symbol)
    }

    /// The names of the declarations that `keep` picks, to suggest one of.
    pub(super) fn names(&self, keep: impl Fn(Symbol) -> bool) -> Vec<&'a str> {
        if !self.can_afford_suggestions() {
            return Vec::new();
        }
        let kept = self.symbols.iter().filter(|(_, (symbol, _))| keep(*symbol));
        kept.map(|(name, _)| *name).collect()
    }

    /// Each search for a near miss reads all names, so only the first mistakes get one.
    pub(super) fn can_afford_suggestions(&self) -> bool {
        self.diagnostics.len() * self.symbols.len().max(self.systems.len()) < 100_000
    }

    /// What `pick` makes of the declaration with this name. If that is nothing, reports that a
    /// `wanted` was expected.
    pub(super) fn find<T>(
        &mut self,
        name: &tree::Name,
        wanted: &str,
        pick: impl Fn(&Self, Symbol) -> Option<T>,
    ) -> Option<T> {
        self.note(name, |search| {
            search.declarations(|symbol| pick(self, symbol).is_some())
        });
        let text = &name.text;
        let is_vowel = wanted.starts_with(['a', 'e', 'i', 'o', 'u']);
        let article = if is_vowel { "an" } else { "a" };
        let diagnostic = match self.symbols.get(text.as_str()) {
            Some((Symbol::Invalid, _)) => return None,
            Some(&(symbol, declared)) => {
                if let Some(found) = pick(self, symbol) {
                    return Some(found);
                }
                let kind = self.describe(symbol);

                let message = format!("`{text}` is {kind}, not {article} {wanted}");
                let help = match (wanted, self.symbol_part(symbol), symbol) {
                    ("archetype", Some(_), _) => {
                        format!("components stand between braces, as in `spawn {{ {text} }}`")
                    }
                    ("component", _, Symbol::Struct(_)) => {
                        "for entities to have it, declare it with `component`".to_owned()
                    }
                    ("component", _, Symbol::Resource(_)) => {
                        format!("all code can use it as `{text}`, without listing it")
                    }
                    ("event", _, Symbol::Action(_)) => {
                        format!("make an event of it, as in `event name = {text}`")
                    }
                    _ => format!("name {article} {wanted} here, or declare one under another name"),
                };
                let diagnostic = Diagnostic::new(Code::WRONG_KIND, name.span, message).help(help);
                match declared {
                    Some(span) => diagnostic.related(span, "declared here"),
                    None => diagnostic,
                }
            }
            None => {
                let message = format!("there is no {wanted} named `{text}`");
                Diagnostic::new(Code::UNKNOWN_NAME, name.span, message)
                    .help(how_to_declare(wanted, text))
            }
        };
        // A state's name alone, where its path is wanted.
        if let Some(state) = self.state_named(text)
            && pick(self, Symbol::Machine(self.program.states[state].machine)).is_some()
        {
            self.report(meant(diagnostic, self.path_name(state)));
            return None;
        }
        let candidates = self.names(|symbol| pick(self, symbol).is_some());
        self.report(did_you_mean(diagnostic, text, candidates));
        None
    }

    pub(super) fn resolve_event(&mut self, name: &tree::Name) -> Option<EventId> {
        self.find(name, "event", |_, symbol| match symbol {
            Symbol::Event(event) => Some(event),
            _ => None,
        })
    }

    pub(super) fn resolve_archetype(&mut self, name: &tree::Name) -> Option<ArchetypeId> {
        self.find(name, "archetype", |checker, symbol| {
            checker.archetype_of(checker.symbol_component(symbol)?)
        })
    }

    /// The archetype whose tag this is.
    pub(super) fn archetype_of(&self, tag: ComponentId) -> Option<ArchetypeId> {
        self.archetype_tags.get(&tag).copied()
    }

    /// The whole component that the symbol names, if it names one.
    pub(super) fn symbol_component(&self, symbol: Symbol) -> Option<ComponentId> {
        match symbol {
            Symbol::Component(component) => Some(component),
            Symbol::Machine(machine) => match self.program.machines[machine].kind {
                MachineKind::Component(component, _) => Some(component),
                _ => None,
            },
            _ => None,
        }
    }

    /// A method of an extern record. It is `mut` unless it is pure.
    pub(super) fn method(&self, record: RecordId, name: &str) -> Option<ExternId> {
        self.methods.get(&record)?.get(name).copied()
    }

    /// The kind of declaration, with its article.
    pub(super) fn describe(&self, symbol: Symbol) -> &'static str {
        match symbol {
            Symbol::Constant(_) => "a constant",
            Symbol::Function(_) | Symbol::ExternFunction(_) => "a function",
            Symbol::Struct(_) => "a struct",
            Symbol::Enum(_) => "an enum",
            Symbol::Component(tag) if self.archetype_of(tag).is_some() => "an archetype",
            Symbol::Component(_) | Symbol::Variant(..) => "a component",
            Symbol::Trait(_) => "a component trait",
            Symbol::Resource(_) => "a resource",
            Symbol::Event(_) => "an event",
            Symbol::Machine(machine) => match self.program.machines[machine].kind {
                MachineKind::GameWide(..) => "a game-wide machine",
                MachineKind::Component(..) => "a machine component",
                MachineKind::Value => "a machine type",
            },
            Symbol::Action(_) => "an input action",
            Symbol::Invalid => "a declaration",
        }
    }
}

fn how_to_declare(kind: &str, name: &str) -> String {
    let declaration = match kind {
        "component" | "event" => format!("{kind} {name}"),
        "input action" => format!("button {name} = KEY_SPACE"),
        _ if kind.contains("machine") => format!("machine {name} {{ … }}"),
        _ => format!("{kind} {name} {{ … }}"),
    };
    format!("declare it, as in `{declaration}`")
}
