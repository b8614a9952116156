//! The types of values.

pub use gamelang_builtins::Numeric;
use gamelang_builtins::Plain;

use super::{
    ComponentId, EnumId, EnumKind, Field, Header, Program, RecordId, Stage, StateId, TraitId,
    TypeParameter,
};

macro_rules! define_type {
    ([$($number:ident)*] [$($vector:ident)*]) => {
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub enum Type {
            /// Of a statement, or of a call that gives nothing. No local, field or element has it.
            Nothing,
            /// Of a block that always leaves by `return`, `break`, `continue`, `->` or a fault.
            Never,
            $($number,)*
            $($vector,)*
            Boolean,
            String,
            /// The built-in enum of a `direction` action is an [`Type::Enum`] like any other.
            Enum(EnumId),
            Record(RecordId),
            /// A handle, with the parts that it is known to have. Back ends ignore the parts.
            Entity(Vec<Part>),
            /// Never directly inside another optional.
            Optional(Box<Type>),
            List(Box<Type>),
            /// A set is a map whose values are [`Type::Nothing`]. It has no places.
            Map(Box<Type>, Box<Type>),
            /// The checker ends by making it a record, so only the checker meets this and the next two.
            Tuple(Vec<Type>),
            Parameter(std::sync::Arc<TypeParameter>),
            /// Of a parameter that takes a rule: its own parameters, and last its result.
            Rule(Vec<Type>),
            /// Of something whose error has been reported. A program with one is never lowered.
            Invalid,
        }

        /// A pattern for every number and vector type.
        macro_rules! numeric {
            () => { $(Type::$number)|* $(| Type::$vector)* };
        }

        /// A pattern for every vector type.
        macro_rules! vector {
            () => { $(Type::$vector)|* };
        }

        impl Type {
            pub fn numeric(&self) -> Option<Numeric> {
                match self {
                    $(Self::$number => Some(Numeric::$number),)*
                    $(Self::$vector => Some(Numeric::$vector),)*
                    _ => None,
                }
            }
        }

        impl From<Numeric> for Type {
            fn from(numeric: Numeric) -> Self {
                match numeric {
                    $(Numeric::$number => Self::$number,)*
                    $(Numeric::$vector => Self::$vector,)*
                }
            }
        }
    };
}

/// A pattern for the types that no core has.
macro_rules! checker_only {
    () => {
        Type::Tuple(_) | Type::Parameter(_) | Type::Rule(_) | Type::Invalid
    };
}

gamelang_builtins::with_numeric_names!(define_type);
#[allow(
    clippy::single_component_path_imports,
    reason = "it gives the macros paths"
)]
pub(crate) use {checker_only, numeric, vector};

/// One item of a component list: something that an entity can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    Component(ComponentId),
    /// A variant of a switch component.
    Variant(ComponentId, usize),
    /// An active state, other than the root, of a machine component.
    State(StateId),
    /// At least one of the trait's implementations.
    Trait(TraitId),
}

impl Type {
    /// A handle of which nothing is known.
    pub const ENTITY: Self = Self::Entity(Vec::new());

    /// `T?`, which is `T` itself for an optional.
    pub fn optional(self) -> Self {
        match self {
            Self::Optional(_) | Self::Invalid => self,
            other => Self::Optional(Box::new(other)),
        }
    }

    /// How many lists and maps the type's name has in it.
    pub fn collections(&self) -> usize {
        let own = usize::from(matches!(self, Self::List(_) | Self::Map(..)));
        own + self.inner().map(Self::collections).sum::<usize>()
    }

    /// The types that it is directly made of. A record or an enum has none.
    pub fn inner(&self) -> impl Iterator<Item = &Self> {
        let (first, rest): (Option<&Self>, &[Self]) = match self {
            Self::Optional(inner) | Self::List(inner) => (Some(inner), &[]),
            Self::Map(key, value) => (Some(key), std::slice::from_ref(value)),
            Self::Tuple(types) | Self::Rule(types) => (None, types),
            _ => (None, &[]),
        };
        first.into_iter().chain(rest)
    }

    /// The type with each of those replaced.
    pub fn map(&self, mut replace: impl FnMut(&Self) -> Self) -> Self {
        match self {
            Self::Optional(inner) => replace(inner).optional(),
            Self::List(element) => replace(element).list(),
            Self::Map(key, value) => Self::Map(Box::new(replace(key)), Box::new(replace(value))),
            Self::Tuple(types) => Self::Tuple(types.iter().map(replace).collect()),
            Self::Rule(types) => Self::Rule(types.iter().map(replace).collect()),
            _ => self.clone(),
        }
    }

    /// The names of a vector's numbers. Any other type has none.
    pub fn axes(&self) -> &'static [&'static str] {
        self.numeric().map_or(&[], |it| it.entry().axes)
    }

    pub fn is_vector(&self) -> bool {
        matches!(self, vector!())
    }

    pub fn is_number(&self) -> bool {
        self.numeric().is_some_and(|it| !it.is_vector())
    }

    pub fn is_whole(&self) -> bool {
        matches!(self, Self::Int | Self::Long)
    }

    /// The number of a pattern, as a value of this whole type.
    pub fn whole(&self, number: i64) -> Plain {
        match self {
            Self::Long => Plain::Long(number),
            _ => Plain::Int(number as i32),
        }
    }

    /// Whether it is a number or a vector that converts to that other type by itself.
    pub fn widens_to(&self, other: &Self) -> bool {
        (self.numeric().zip(other.numeric())).is_some_and(|(own, other)| own.widens_to(other))
    }

    /// The type of a vector's numbers. Any other type stays as it is.
    pub fn number(&self) -> Self {
        self.numeric()
            .map_or_else(|| self.clone(), |it| it.entry().number.into())
    }

    pub fn has_length(&self) -> bool {
        matches!(self, Self::String | Self::List(_) | Self::Map(..))
    }

    /// A type parameter may stand for a handle.
    pub fn is_optional_handle(&self) -> bool {
        matches!(self, Self::Optional(inner) if matches!(**inner, Self::Entity(_) | Self::Parameter(_)))
    }

    pub fn list(self) -> Self {
        Self::List(Box::new(self))
    }

    pub fn set(self) -> Self {
        Self::Map(Box::new(self), Box::new(Self::Nothing))
    }

    pub fn is_set(&self) -> bool {
        matches!(self, Self::Map(_, value) if **value == Self::Nothing)
    }
}

impl<S: Stage> Program<S> {
    /// The type as a program would write it.
    pub fn type_name(&self, ty: &Type) -> String {
        match ty {
            Type::Nothing | Type::Never => "nothing".to_owned(),
            numeric!() | Type::Boolean | Type::String => format!("{ty:?}"),
            Type::Enum(_) | Type::Record(_) => self.distinct_name(self.type_header(ty)),
            Type::Entity(parts) if parts.is_empty() => "Entity".to_owned(),
            Type::Entity(parts) => {
                let names: Vec<_> = parts.iter().map(|part| self.part_name(*part)).collect();
                format!("Entity[{}]", names.join(", "))
            }
            Type::Optional(inner) => format!("{}?", self.type_name(inner)),
            Type::List(element) => format!("List[{}]", self.type_name(element)),
            Type::Map(key, _) if ty.is_set() => format!("Set[{}]", self.type_name(key)),
            Type::Map(key, value) => {
                format!("Map[{}, {}]", self.type_name(key), self.type_name(value))
            }
            Type::Tuple(parts) => format!("({})", self.type_names(parts)),
            Type::Parameter(parameter) => parameter.name.clone(),
            Type::Rule(types) => {
                let (result, parameters) = types.split_last().expect("a rule has a result");
                let result = match result {
                    Type::Nothing => "()".to_owned(),
                    _ => self.type_name(result),
                };
                match parameters {
                    [only] if !matches!(only, Type::Tuple(_)) => {
                        format!("{} => {result}", self.type_name(only))
                    }
                    _ => format!("({}) => {result}", self.type_names(parameters)),
                }
            }
            Type::Invalid => "_".to_owned(),
        }
    }

    /// With commas between them.
    pub fn type_names(&self, types: &[Type]) -> String {
        Vec::from_iter(types.iter().map(|it| self.type_name(it))).join(", ")
    }

    /// A type's name, after its library's if another type has the same.
    fn distinct_name(&self, header: &Header) -> String {
        let is_namesake = |ty| {
            let other = self.type_header(&ty);
            other.name == header.name && other.span != header.span
        };
        match header.library() {
            Some(library) if self.declared_types().any(is_namesake) => {
                format!("{library}::{}", header.name)
            }
            _ => header.name.clone(),
        }
    }

    /// That of a record or an enum.
    pub fn type_header(&self, ty: &Type) -> &Header {
        match ty {
            Type::Record(id) => &self.records[*id].header,
            Type::Enum(id) => &self.enums[*id].header,
            _ => unreachable!("a {ty:?} is not declared"),
        }
    }

    /// Every record, and then every enum.
    pub fn declared_types(&self) -> impl Iterator<Item = Type> {
        (self.records.ids().map(Type::Record)).chain(self.enums.ids().map(Type::Enum))
    }

    /// The Rust path of an extern type, enum, component or resource.
    pub fn host_path(&self, ty: &Type) -> Option<&str> {
        match ty {
            Type::Record(id) => self.records[*id].host_path.as_deref(),
            Type::Enum(id) if let EnumKind::Host(path) = &self.enums[*id].kind => Some(path),
            _ => None,
        }
    }

    pub fn is_extern(&self, ty: &Type) -> bool {
        self.host_path(ty).is_some()
    }

    /// Whether no string, list, map or value of the host's lies anywhere in the type.
    pub fn is_flat(&self, ty: &Type) -> bool {
        self.is_flat_but_for(ty, &mut Default::default())
    }

    /// Frames hold the same type in many variants, so the ways to one can double at each level.
    fn is_flat_but_for<'a>(
        &'a self,
        ty: &'a Type,
        seen: &mut std::collections::HashSet<&'a Type>,
    ) -> bool {
        match ty {
            Type::Optional(inner) => self.is_flat_but_for(inner, seen),
            Type::Record(_) if self.is_extern(ty) => false,
            Type::Enum(_) if !seen.insert(ty) => true,
            _ => {
                !ty.has_length()
                    && self
                        .fields_of(ty)
                        .iter()
                        .all(|it| self.is_flat_but_for(&it.ty, seen))
            }
        }
    }

    /// Those of one variant of an enum. A record is its own only variant.
    pub fn variant_fields(&self, ty: &Type, variant: usize) -> &[Field<S>] {
        match *ty {
            Type::Record(id) => &self.records[id].fields,
            Type::Enum(id) => &self.enums[id].variants[variant].fields,
            _ => unreachable!("a {ty:?} has no fields"),
        }
    }

    /// Those of a record, or of all the variants of an enum.
    pub fn fields_of(&self, ty: &Type) -> Vec<&Field<S>> {
        match ty {
            Type::Record(id) => self.records[*id].fields.iter().collect(),
            Type::Enum(id) => (self.enums[*id].variants.iter())
                .flat_map(|variant| &variant.fields)
                .collect(),
            _ => Vec::new(),
        }
    }

    /// The part as a component list would write it.
    pub fn part_name(&self, part: Part) -> &str {
        match part {
            Part::Component(id) => &self.components[id].header.name,
            Part::Variant(id, variant) => match self.components[id].ty {
                Type::Enum(switch) => &self.enums[switch].variants[variant].header.name,
                _ => &self.components[id].header.name,
            },
            Part::State(id) => &self.records[self.states[id].record].header.name,
            Part::Trait(id) => &self.traits[id].header.name,
        }
    }
}
