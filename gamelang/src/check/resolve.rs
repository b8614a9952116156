//! From a name to the declaration that it must be, with an error if it is none.

use super::prelude::*;

impl<'a> Checker<'a> {
    /// What `pick` makes of the declaration with this name. If that is nothing, reports that a
    /// `wanted` was expected.
    pub(super) fn find<T>(
        &mut self,
        name: &Name,
        wanted: &str,
        pick: impl Fn(&Self, Symbol) -> Option<T>,
    ) -> Option<T> {
        self.note(name, |search| {
            search.declarations(|symbol| pick(self, symbol).is_some())
        });
        let text = &name.text;
        let is_vowel = wanted.starts_with(['a', 'e', 'i', 'o', 'u']);
        let article = if is_vowel { "an" } else { "a" };
        let diagnostic = match self.symbols.entry(name) {
            Some((Symbol::Invalid, _)) => return None,
            Some((symbol, declared)) => {
                if let Some(found) = pick(self, symbol) {
                    return Some(found);
                }
                let kind = self.describe(symbol);

                let message = format!("`{text}` is {kind}, not {article} {wanted}");
                let help = match (wanted, self.program.symbol_part(symbol), symbol) {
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
            self.report(diagnostic.meant(self.program.path_name(state)));
            return None;
        }
        let candidates = self.candidates(name.span, |symbol| pick(self, symbol).is_some());
        self.report(diagnostic.did_you_mean(text, candidates));
        None
    }

    pub(super) fn resolve_event(&mut self, name: &Name) -> Option<EventId> {
        self.find(name, "event", |_, symbol| match symbol {
            Symbol::Event(event) => Some(event),
            _ => None,
        })
    }

    pub(super) fn resolve_archetype(&mut self, name: &Name) -> Option<ArchetypeId> {
        let id = self.find(name, "archetype", |it, symbol| {
            it.archetypes.of(it.program.symbol_component(symbol)?)
        })?;
        // Its name may be public as that of its tag.
        let header = &self.program.archetypes[id].header;
        if !header.is_public && self.symbols.library(header.span) != self.symbols.library(name.span)
        {
            let library = header.library().unwrap_or_default();
            self.report(super::visibility::private(
                &header.name,
                library,
                name.span,
                header.span,
            ));
        }
        Some(id)
    }

    /// The root of the machine with this name, whose kind `keep` must pick.
    pub fn resolve_machine(
        &mut self,
        name: &Name,
        wanted: &str,
        keep: fn(MachineKind) -> bool,
    ) -> Option<StateId> {
        self.find(name, wanted, |Self { program, .. }, symbol| match symbol {
            Symbol::Machine(id) if keep(program.machines[id].kind) => {
                Some(program.machines[id].root)
            }
            _ => None,
        })
    }

    /// The part that `Health`, `Look.Still` or `Brain.Diving` names.
    pub fn resolve_part(&mut self, path: &[Name]) -> Option<Part> {
        let (first, rest) = path.split_first()?;
        let mut part = self.find(first, "component", |it, symbol| {
            it.program.symbol_part(symbol)
        })?;
        for name in rest {
            if let Some(state) = self.program.part_state(part) {
                part = Part::State(self.resolve_child(state, name)?);
                continue;
            }
            let is_variant =
                move |it| matches!(it, Symbol::Variant(id, _) if part == Part::Component(id));
            self.note(name, |search| search.declarations(is_variant));
            let Some(inner) = self.inner_part(part, &name.text) else {
                let owner = self.program.part_name(part);
                let message = format!("`{owner}` has no variant `{name}`");
                let error = Diagnostic::new(Code::UNKNOWN_NAME, name.span, message)
                    .help(format!("only a switch has variants: write plain `{owner}`"));
                let mut variants = self.candidates(name.span, is_variant);
                variants.sort_unstable();
                self.report(error.one_of(&name.text, &variants));
                return None;
            };
            part = inner;
        }
        Some(part)
    }

    pub fn resolve_child(&mut self, state: StateId, name: &Name) -> Option<StateId> {
        self.note(name, |search| search.children(state));
        let child = self.states.child(state, &name.text);
        if child.is_none() {
            (self.states).report_unknown_child(state, name, &self.program, &mut self.diagnostics);
        }
        child
    }

    /// A variant of a switch, or a child of a machine or state.
    pub(super) fn inner_part(&self, outer: Part, name: &str) -> Option<Part> {
        if let Some(state) = self.program.part_state(outer) {
            return self.states.child(state, name).map(Part::State);
        }
        let Part::Component(switch) = outer else {
            return None;
        };
        let library = (self.symbols).library(self.program.components[switch].header.span);
        match self.symbols.symbols.declared_in(library, name)?.0 {
            Symbol::Variant(id, variant) if id == switch => Some(Part::Variant(switch, variant)),
            _ => None,
        }
    }

    /// The names of the declarations that `keep` picks, to suggest one of at `at`.
    pub fn candidates(&self, at: Span, keep: impl Fn(Symbol) -> bool) -> Vec<&'a str> {
        if !self.can_afford_suggestions() {
            return Vec::new();
        }
        let words = self.symbols.words(&self.symbols.symbols, at).into_iter();
        words
            .filter(|it| self.symbols.lookup_at(it, at).is_some_and(&keep))
            .collect()
    }

    /// The first state of this name in any machine, to suggest its path.
    pub fn state_named(&self, name: &str) -> Option<StateId> {
        let mut states = (self.program.states.iter()).take_while(|_| self.can_afford_suggestions());
        let found = states.find(|(_, state)| state.parent.is_some() && state.header.name == name);
        found.map(|(id, _)| id)
    }

    /// Each search for a near miss reads all names, so only the first mistakes get one.
    pub fn can_afford_suggestions(&self) -> bool {
        self.diagnostics.count() * self.symbols.size() < 100_000
    }

    /// The kind of declaration, with its article.
    pub(super) fn describe(&self, symbol: Symbol) -> &'static str {
        match symbol {
            Symbol::Constant(_) => "a constant",
            Symbol::Function(_) | Symbol::ExternFunction(_) => "a function",
            Symbol::Struct(_) => "a struct",
            Symbol::Enum(_) => "an enum",
            Symbol::Component(tag) if self.archetypes.of(tag).is_some() => "an archetype",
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
