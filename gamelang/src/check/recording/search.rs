//! The places in which a name can be looked up.

use gamelang_builtins::input::Input;

use super::Known;
use crate::check::prelude::*;
use crate::check::symbols::Table;

/// Looks either for the first that has a given name, or for all.
pub(in crate::check) struct Search<'s, 'a> {
    checker: &'s Checker<'a>,
    wanted: Option<&'s str>,
    /// Where the name stands.
    pub at: Span,
    /// What stands before its `::`, which only declarations can follow.
    library: Option<&'a str>,
    found: Vec<Known>,
}

impl<'s, 'a> Search<'s, 'a> {
    pub(super) fn run(
        checker: &'s Checker<'a>,
        wanted: Option<&'s str>,
        at: Span,
        look: impl FnOnce(&mut Self),
    ) -> Vec<Known> {
        let mut search = Self {
            checker,
            wanted,
            at,
            library: tree::split_name(checker.sources.slice(at)).0.map(str::trim),
            found: Vec::new(),
        };
        look(&mut search);
        search.found
    }

    /// The one name that is looked for, with which a large table need not be read through.
    pub fn wanted(&self) -> Option<&'s str> {
        self.wanted
    }

    pub fn add(&mut self, name: &str, referent: Referent, signature: impl FnOnce() -> String) {
        if self.accepts(name) {
            self.found.push(Known {
                name: tree::split_name(name).1.to_owned(),
                referent,
                signature: signature(),
            });
        }
    }

    pub fn value(&mut self, name: &str, referent: Referent, ty: &Type) {
        let program = &self.checker.program;
        self.add(name, referent, || format!(": {}", program.type_name(ty)));
    }

    pub fn built_in_field(&mut self, name: &str, ty: &Type) {
        self.value(name, Referent::BuiltIn(Kind::Field), ty);
    }

    pub fn built_in<'n>(&mut self, kind: Kind, names: impl IntoIterator<Item = &'n str>) {
        for name in names {
            self.add(name, Referent::BuiltIn(kind), String::new);
        }
    }

    pub fn type_parameter(&mut self, ty: &Type) {
        if let Type::Parameter(it) = ty {
            let bounds = Vec::from_iter(it.bounds.iter().map(|it| it.name())).join(" + ");
            let separator = if bounds.is_empty() { "" } else { ": " };
            self.add(&it.name, Referent::Declared(it.span), || {
                format!("{separator}{bounds}")
            });
        }
    }

    pub fn header(&mut self, header: &Header) {
        let referent = match header.synthetic {
            true => Referent::BuiltIn(Kind::Variant),
            false => Referent::Declared(header.span),
        };
        self.add(&header.name, referent, String::new);
    }

    /// The declarations at the top of the program that `keep` picks.
    pub fn declarations(&mut self, keep: impl Fn(Symbol) -> bool) {
        let (symbols, program) = (&self.checker.symbols, &self.checker.program);
        for name in &self.words(&symbols.symbols) {
            let Some((symbol, span)) = symbols.entry_at(name, self.at) else {
                continue;
            };
            let referent = match span {
                _ if !keep(symbol) => continue,
                Some(span) => Referent::Declared(span),
                None if symbol == Symbol::Invalid => continue,
                None => Referent::BuiltIn(Kind::Enum),
            };
            match symbol {
                Symbol::Constant(id) => self.value(name, referent, &program.constants[id].value.ty),
                Symbol::Action(id) => {
                    self.value(name, referent, &self.checker.actions.reading(id).1)
                }
                _ => self.add(name, referent, String::new),
            }
        }
    }

    /// The words that may have a meaning here, as they would be written.
    fn words<T: Copy>(&mut self, table: &Table<'a, T>) -> Vec<String> {
        let symbols = &self.checker.symbols;
        let user = symbols.library(self.at);
        match (self.wanted, self.library) {
            (Some(name), _) => vec![name.to_owned()],
            (None, Some(library)) => {
                let import = symbols.libraries.named(user, library).into_iter();
                let names = import.flat_map(|it| table.public_names(it.library));
                names.map(|name| format!("{library}::{name}")).collect()
            }
            (None, None) => {
                let imports = symbols.libraries.imports(user).iter();
                self.found.extend(imports.map(|it| Known {
                    name: format!("{}::", it.name),
                    referent: Referent::BuiltIn(Kind::Library),
                    signature: String::new(),
                }));
                (symbols.words(table, self.at).into_iter())
                    .map(str::to_owned)
                    .collect()
            }
        }
    }

    pub fn prelude(&mut self) {
        let table = &self.checker.symbols.symbols;
        for name in self.checker.prelude_names() {
            if let Some((_, Some(span))) = table.public_in(LibraryId::PRELUDE, name) {
                self.add(name, Referent::Declared(span), String::new);
            }
        }
    }

    pub fn systems(&mut self) {
        let symbols = &self.checker.symbols;
        for name in &self.words(&symbols.systems) {
            if let Some(Some(unit)) = symbols.system(name, self.at) {
                let referent = Referent::Declared(self.checker.program.units[unit].header.span);
                self.add(name, referent, String::new);
            }
        }
    }

    /// The fields or the parameters.
    pub fn slots(&mut self, owner: Owner) {
        for slot in self.checker.slots.of(owner).iter() {
            if self.accepts(&slot.name) {
                self.value(&slot.name, slot.referent(self.checker.sources), &slot.ty);
            }
        }
    }

    /// The same as the starts of named arguments.
    pub fn labels(&mut self, owner: Owner) {
        for slot in self.checker.slots.of(owner).iter() {
            let label = format!("{} = ", slot.name);
            self.add(&label, Referent::Declared(slot.span), String::new);
        }
    }

    pub fn methods(&mut self, record: RecordId) {
        for method in self.checker.symbols.methods(record) {
            self.header(&self.checker.program.externs[method].header);
        }
    }

    pub fn trait_fields(&mut self, id: TraitId) {
        for field in self.checker.trait_fields[id].iter() {
            self.value(&field.name, Referent::Declared(field.span), &field.ty);
        }
    }

    pub fn variants(&mut self, id: EnumId) {
        for variant in &self.checker.program.enums[id].variants {
            self.header(&variant.header);
        }
    }

    pub fn state(&mut self, state: StateId) {
        self.header(&self.checker.program.states[state].header);
    }

    pub fn children(&mut self, state: StateId) {
        let children = match self.wanted {
            Some(name) => Vec::from_iter(self.checker.states.child(state, name)),
            None => self.checker.program.states[state].children.clone(),
        };
        for child in children {
            self.state(child);
        }
    }

    /// The part under the name by which a unit binds it.
    pub fn bound(&mut self, part: Part) {
        let program = &self.checker.program;
        let (name, referent) = (program.bound_name(part), program.part_referent(part));
        match (program.part_record(part)).and_then(|it| program.wrapped_type(&Type::Record(it))) {
            Some(ty) => self.value(&name, referent, &ty),
            None => self.add(&name, referent, || format!(": {}", program.part_name(part))),
        }
    }

    pub fn inputs(&mut self) {
        self.built_in(Kind::Key, Input::ALL.iter().map(|input| input.name()));
    }

    fn accepts(&self, name: &str) -> bool {
        match self.wanted {
            Some(wanted) => {
                self.found.is_empty() && [wanted, tree::split_name(wanted).1].contains(&name)
            }
            None => self.library.is_none() || name.contains("::"),
        }
    }
}
