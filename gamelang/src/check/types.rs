//! Types as written.

use std::cell::RefCell;

use super::generics::Substitution;
use super::prelude::*;
use crate::syntax::mend::usual_spelling;
use crate::syntax::tree::TypeKind;

/// Whether it names a built-in type that no declaration may hide.
pub(super) fn is_reserved_type(name: &str) -> bool {
    matches!(
        name,
        "Int" | "Float" | "Vec2" | "Vec3" | "Boolean" | "String" | "List" | "Map" | "Entity"
    )
}

fn built_in_types<'n>() -> impl Iterator<Item = &'n str> {
    let numerics = Numeric::ALL.iter().map(|it| it.entry().name);
    numerics.chain(["Boolean", "String", "List", "Map", "Entity"])
}

/// Which types can be a map's key.
#[derive(Default)]
pub(super) struct Keys {
    /// The answer for each declared type that has been asked about.
    known: RefCell<HashMap<Type, bool>>,
    /// The keys that the program uses. Their fields may not be known when they are met.
    required: Vec<(Type, Span)>,
}

impl Keys {
    /// Whether a map can be ordered by this type.
    pub fn is_key(&self, ty: &Type, program: &Program) -> bool {
        if let Some(known) = self.known.borrow().get(ty) {
            return *known;
        }
        match ty {
            _ if ty.number().is_whole() => return true,
            Type::Boolean | Type::String | Type::Entity(_) | Type::Invalid => {
                return true;
            }
            Type::Parameter(_) => return ty.is_bound_by(Bound::Key),
            Type::Tuple(parts) => return parts.iter().all(|it| self.is_key(it, program)),
            Type::Record(_) if program.state_of(ty).is_some() => return false,
            Type::Record(_) | Type::Enum(_) if !program.is_extern(ty) => {}
            _ => return false,
        }
        let is_key = (program.fields_of(ty).iter()).all(|it| self.is_key(&it.ty, program));
        self.known.borrow_mut().insert(ty.clone(), is_key);
        is_key
    }

    pub fn require(&mut self, ty: &Type, span: Span) {
        self.required.push((ty.clone(), span));
    }

    pub fn check(&mut self, program: &Program, sink: &mut Diagnostics) {
        for (ty, span) in std::mem::take(&mut self.required) {
            if !self.is_key(&ty, program) {
                let message = format!(
                    "`{}` cannot be a map's key or a set's element",
                    program.type_name(&ty)
                );
                let help = match &ty {
                    Type::Parameter(it) => &format!("declare it as `{}: Key`", it.name),
                    _ => {
                        "a key is a whole number, an integer vector, a `Boolean`, `String`, `Entity`, or an enum, struct or tuple of these"
                    }
                };
                sink.emit(Code::NOT_A_KEY, span, message).help(help);
            }
        }
    }
}

impl Checker<'_> {
    /// Whether values of the type sort, and compare with `<`.
    pub(super) fn is_ordered(&self, ty: &Type) -> bool {
        match ty {
            numeric!() if !ty.is_vector() => true,
            Type::Parameter(_) => ty.is_bound_by(Bound::Ordered),
            Type::Tuple(parts) => parts.iter().all(|it| self.is_ordered(it)),
            _ => self.keys.is_key(ty, &self.program),
        }
    }

    pub(super) fn resolve_type(&mut self, written: &tree::Type) -> Type {
        match &written.kind {
            TypeKind::Optional(inner) => self.resolve_type(inner).optional(),
            TypeKind::Tuple(parts) if parts.is_empty() => {
                let message = "only a rule can give `()`";
                (self.emit(Code::WRONG_KIND, written.span, message))
                    .help("a function that gives nothing has no `->` and no type");
                Type::Invalid
            }
            TypeKind::Tuple(parts) => {
                let parts = Vec::from_iter(parts.iter().map(|it| self.resolve_type(it)));
                self.tuple_type(parts, written.span)
            }
            TypeKind::Rule { .. } => {
                let message = "a rule can only be a parameter of a function";
                self.emit(Code::MISPLACED_RULE, written.span, message)
                    .note("it is never stored or returned, so that all state can be saved")
                    .help("to choose among rules later, store an enum and `match` on it");
                Type::Invalid
            }
            TypeKind::Named { path, arguments } => match &path.segments[..] {
                [name] => self.named_type(name, arguments, written.span),
                [first, ..] if self.symbols.lookup(first) == Some(Symbol::Invalid) => Type::Invalid,
                _ => {
                    let message = format!("`{}` is not a type", self.sources.slice(path.span));
                    let help = "a type has one name: write that of the enum, the switch or the machine type";
                    self.emit(Code::WRONG_KIND, path.span, message).help(help);
                    Type::Invalid
                }
            },
        }
    }

    /// The same for a function's parameter, which may be a rule.
    pub(super) fn resolve_parameter_type(&mut self, written: &tree::Type) -> Type {
        let TypeKind::Rule { parameters, result } = &written.kind else {
            return self.resolve_type(written);
        };
        let mut types = Vec::from_iter(parameters.iter().map(|it| self.resolve_type(it)));
        types.push(match &result.kind {
            TypeKind::Tuple(parts) if parts.is_empty() => Type::Nothing,
            _ => self.resolve_type(result),
        });
        Type::Rule(types)
    }

    /// The types in the brackets after a template's name, if they are as many as its parameters.
    pub(super) fn type_arguments(
        &mut self,
        name: &Name,
        parameters: &[Type],
        written: &[tree::Type],
    ) -> Option<Vec<Type>> {
        let types = Vec::from_iter(written.iter().map(|it| self.resolve_type(it)));
        if types.len() == parameters.len() {
            return Some(types);
        }
        let (wanted, example) = match parameters.len() {
            0 => ("no types".to_owned(), name.text.clone()),
            1 => ("one type".to_owned(), format!("{name}[Int]")),
            count => (
                format!("{count} types"),
                format!("{name}[{}]", self.program.type_names(parameters)),
            ),
        };
        self.wrong_arguments(name.span, &format!("`{name}` takes {wanted}"), &example);
        None
    }

    /// The type that a record's name means, which for a wrapper is that of its value.
    pub(super) fn value_type(&mut self, record: RecordId, at: Span) -> Type {
        match self.on_demand.wrappers.get_mut(&record).map(Lazy::start) {
            None => Type::Record(record),
            Some(Lazy::Done(ty)) => ty,
            Some(Lazy::Running) => {
                let name = &self.program.records[record].header.name;
                self.report(contains_itself(name, at));
                Type::Invalid
            }
            Some(Lazy::Waiting(written)) => {
                let ty = self.on_demand(at, |checker| checker.resolve_type(written));
                let ty = ty.unwrap_or(Type::Invalid);
                (self.on_demand.wrappers).insert(record, Lazy::Done(ty.clone()));
                ty
            }
        }
    }

    fn named_type(&mut self, name: &Name, arguments: &[tree::Type], span: Span) -> Type {
        self.note(name, |search| {
            for parameter in self
                .generics
                .parameters_at(span)
                .iter()
                .flat_map(|it| it.iter())
            {
                search.type_parameter(parameter);
            }
            search.declarations(|symbol| self.symbol_type(symbol).is_some());
            search.built_in(Kind::Struct, built_in_types().chain(["Set"]));
        });
        let plain = match (name.text.as_str(), arguments) {
            _ if let Some(parameter) = self.generics.parameter(name) => parameter,
            ("Entity", _) => return self.entity_type(arguments),
            ("List", [element]) => {
                return match self.resolve_type(element) {
                    Type::Invalid => Type::Invalid,
                    element => self.bounded(element.list(), span),
                };
            }
            ("Map", [key, value]) => {
                let types = (self.resolve_type(key), self.resolve_type(value));
                self.keys.require(&types.0, key.span);
                return match types {
                    (Type::Invalid, _) | (_, Type::Invalid) => Type::Invalid,
                    (key, value) => self.bounded(Type::Map(Box::new(key), Box::new(value)), span),
                };
            }
            ("Set", _) if !self.symbols.hides_built_in(name) => {
                let [written] = arguments else {
                    return self.wrong_arguments(span, "`Set` takes one type", "Set[Int]");
                };
                let element = self.resolve_type(written);
                self.keys.require(&element, written.span);
                return match element {
                    Type::Invalid => Type::Invalid,
                    element => self.bounded(element.set(), span),
                };
            }
            ("List", _) => {
                return self.wrong_arguments(span, "`List` takes one type", "List[Int]");
            }
            ("Map", _) => {
                return self.wrong_arguments(span, "`Map` takes two types", "Map[String, Int]");
            }
            (text, _)
                if let Some(numeric) = Numeric::named(text)
                    && !self.symbols.hides_built_in(name) =>
            {
                numeric.into()
            }
            ("Boolean", _) => Type::Boolean,
            ("String", _) => Type::String,
            _ => self.declared_type(name),
        };
        if let Some(parameters) = self.type_parameters(&plain) {
            let Some(arguments) = self.type_arguments(name, &parameters, arguments) else {
                return Type::Invalid;
            };
            let with = Substitution {
                parameters,
                arguments,
                at: span,
            };
            return self.written_instance(&plain, with);
        }
        if arguments.is_empty() || plain == Type::Invalid {
            return plain;
        }
        self.wrong_arguments(span, &format!("`{name}` takes no types"), &name.text)
    }

    fn entity_type(&mut self, arguments: &[tree::Type]) -> Type {
        let mut items = Vec::new();
        for argument in arguments {
            match &argument.kind {
                TypeKind::Named { path, arguments } if arguments.is_empty() => {
                    let part = self.resolve_part(&path.segments);
                    items.extend(part.map(|part| (part, true, path.span)));
                }
                _ => {
                    let message = "`Entity` takes components";
                    self.wrong_arguments(argument.span, message, "Entity[Position]");
                }
            }
        }
        if items.len() < arguments.len() {
            return Type::Invalid;
        }
        let selection = self.selection(&items);
        handle_type(&selection.with)
    }

    fn declared_type(&mut self, name: &Name) -> Type {
        let text = &name.text;
        let error = match self.symbols.lookup(name) {
            Some(symbol) => match self.symbol_type(symbol) {
                Some(Type::Record(record)) => return self.value_type(record, name.span),
                Some(ty) => return ty,
                None => {
                    let message = format!("`{text}` is {}, not a type", self.describe(symbol));
                    let error = Diagnostic::new(Code::WRONG_KIND, name.span, message);
                    match self.program.symbol_part(symbol) {
                        Some(_) => error
                            .help(format!("a handle to one is `Entity[{text}]`"))
                            .fix(name.span, format!("Entity[{text}]")),
                        None => error.help("write a type, such as `Int` or a struct's name"),
                    }
                }
            },
            None => {
                let message = format!("there is no type named `{text}`");
                let error = Diagnostic::new(Code::UNKNOWN_NAME, name.span, message);
                match usual_spelling(text) {
                    Some(spelling @ "T?") => {
                        error.help(format!("GameLang writes `{spelling}`, as in `Int?`"))
                    }
                    Some(spelling) => {
                        let (word, _) = spelling.split_once('[').unwrap_or((spelling, ""));
                        error
                            .help(format!("GameLang calls it `{spelling}`"))
                            .fix(name.span, word)
                    }
                    None if matches!(text.as_str(), "void" | "Void" | "Unit" | "None") => {
                        error.help("a function that gives nothing has no `->` and no type")
                    }
                    None => {
                        let error =
                            error.help(format!("declare it, as in `struct {text} {{ … }}`"));
                        let declared =
                            self.candidates(name.span, |symbol| self.symbol_type(symbol).is_some());
                        error.did_you_mean(text, declared.into_iter().chain(built_in_types()))
                    }
                }
            }
        };
        self.report(error);
        Type::Invalid
    }

    fn symbol_type(&self, symbol: Symbol) -> Option<Type> {
        let program = &self.program;
        match symbol {
            Symbol::Struct(record) => Some(Type::Record(record)),
            Symbol::Enum(id) => Some(Type::Enum(id)),
            Symbol::Component(id) if self.archetypes.bare_tags.contains(&id) => None,
            Symbol::Component(id) => Some(program.components[id].ty.clone()),
            Symbol::Variant(id, at) => program.part_record(Part::Variant(id, at)).map(Type::Record),
            Symbol::Event(id) => Some(Type::Record(program.events[id].record)),
            Symbol::Resource(id) => {
                let resource = &program.resources[id];
                (resource.kind == ResourceKind::Plain).then_some(Type::Record(resource.record))
            }
            Symbol::Machine(id) => {
                let Machine { kind, root, .. } = program.machines[id];
                (kind == MachineKind::Value).then(|| program.state_type(root))
            }
            Symbol::Invalid => Some(Type::Invalid),
            Symbol::Constant(_)
            | Symbol::Function(_)
            | Symbol::ExternFunction(_)
            | Symbol::Trait(_)
            | Symbol::Action(_) => None,
        }
    }

    fn wrong_arguments(&mut self, span: Span, message: &str, example: &str) -> Type {
        let error = Diagnostic::new(Code::TYPE_ARGUMENTS, span, message);
        self.report(error.help(format!("write it as in `{example}`")));
        Type::Invalid
    }
}

pub(super) fn contains_itself(name: &str, span: Span) -> Diagnostic {
    let message = format!("`{name}` contains itself");
    Diagnostic::new(Code::TYPE_CONTAINS_ITSELF, span, message)
        .note("every type is a value, even inside an optional or a collection")
        .help("refer to the other one by an `Entity`, or by its index in a list")
}
