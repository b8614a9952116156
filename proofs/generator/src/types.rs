//! The language's types.

use std::fmt::{self, Display};
use std::rc::Rc;

#[derive(Clone, PartialEq)]
pub enum Type {
    Int,
    Long,
    Float,
    Double,
    Boolean,
    String,
    Vec2,
    Vec3,
    IVec2,
    IVec3,
    Quat,
    Entity,
    Optional(Rc<Type>),
    List(Rc<Type>),
    Set(Rc<Type>),
    Map(Rc<Type>, Rc<Type>),
    Tuple(Vec<Type>),
    Record(Rc<Record>),
    Enum(Rc<Enum>),
    Parameter(Rc<str>, Option<Bound>),
    /// Only a function's parameter has it.
    Rule(Vec<Type>, Rc<Type>),
    /// Of a name that is taken, and that no code uses as a value.
    Reserved,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Bound {
    Ordered,
    Key,
    Number,
    Blend,
    /// Both `Number` and `Key`.
    Whole,
}

/// Anything with fields. Each of them has a default or a zero value, unless its type is a parameter's.
#[derive(Clone, Default, PartialEq)]
pub struct Record {
    pub name: String,
    /// Its first fields have just these types, so that a constructor tells them.
    pub arguments: Vec<Type>,
    pub fields: Vec<Field>,
    /// The host's function that makes one of an `Int`, if it is an extern type.
    pub maker: Option<&'static str>,
    pub is_struct: bool,
}

#[derive(Clone, PartialEq)]
pub struct Field {
    pub name: String,
    pub ty: Type,
}

#[derive(PartialEq)]
pub struct Enum {
    pub name: String,
    /// If it is generic, the last has its arguments.
    pub variants: Vec<Record>,
    pub is_extern: bool,
}

/// Type parameters, each with what it stands for.
pub type Bindings = Vec<(Type, Type)>;

impl Type {
    /// What a rule gives that gives nothing.
    pub const NOTHING: Self = Self::Tuple(Vec::new());

    pub fn optional(&self) -> Self {
        match self {
            Self::Optional(_) => self.clone(),
            _ => Self::Optional(Rc::new(self.clone())),
        }
    }

    pub fn list(&self) -> Self {
        Self::List(Rc::new(self.clone()))
    }

    pub fn set(&self) -> Self {
        Self::Set(Rc::new(self.clone()))
    }

    /// What a `.` reaches as a place.
    pub fn fields(&self) -> Vec<Field> {
        let axes = |count, ty: Self| {
            Vec::from_iter(
                ["x", "y", "z"][..count]
                    .iter()
                    .map(|it| Field::new(it, ty.clone())),
            )
        };
        match self {
            Self::Vec2 => axes(2, Self::Float),
            Self::Vec3 => axes(3, Self::Float),
            Self::IVec2 => axes(2, Self::Int),
            Self::IVec3 => axes(3, Self::Int),
            Self::Tuple(parts) => Vec::from_iter(
                (0..)
                    .zip(parts)
                    .map(|(number, ty)| Field::new(number, ty.clone())),
            ),
            Self::Record(record) => record.fields.clone(),
            _ => Vec::new(),
        }
    }

    /// The types that it is written with.
    pub fn arguments(&self) -> Vec<&Self> {
        match self {
            Self::Optional(inner) | Self::List(inner) | Self::Set(inner) => vec![inner],
            Self::Map(key, value) => vec![key, value],
            Self::Tuple(parts) => parts.iter().collect(),
            Self::Record(record) => record.arguments.iter().collect(),
            Self::Enum(choice) => choice
                .variants
                .iter()
                .flat_map(|it| &it.arguments)
                .collect(),
            Self::Rule(parameters, result) => parameters.iter().chain([&**result]).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether it, or any type inside it, passes the test.
    pub fn holds(&self, test: &impl Fn(&Self) -> bool) -> bool {
        let in_fields = |record: &Record| record.fields.iter().any(|it| it.ty.holds(test));
        test(self)
            || match self {
                Self::Record(record) => in_fields(record),
                Self::Enum(choice) => choice.variants.iter().any(in_fields),
                _ => self.arguments().iter().any(|it| it.holds(test)),
            }
    }

    pub fn is_extern(&self) -> bool {
        match self {
            Self::Record(record) => record.maker.is_some(),
            Self::Enum(choice) => choice.is_extern,
            _ => false,
        }
    }

    pub fn is_collection(&self) -> bool {
        matches!(self, Self::List(_) | Self::Set(_) | Self::Map(..))
    }

    pub fn is_generic(&self) -> bool {
        self.holds(&|it| matches!(it, Self::Parameter(..)))
    }

    /// Whether a value of it can only come from a running game.
    pub fn needs_game(&self) -> bool {
        self.holds(&|it| *it == Self::Entity || it.is_extern())
    }

    pub fn has_zero(&self) -> bool {
        match self {
            Self::Entity | Self::Parameter(..) => false,
            _ => self.fields().iter().all(|it| it.ty.has_zero()),
        }
    }

    pub fn can_grow(&self) -> bool {
        self.holds(&|it| *it == Self::String || it.is_collection())
    }

    pub fn is_key(&self) -> bool {
        use Type::{Boolean, Entity, IVec2, IVec3, Int, Long, String, Tuple};
        !self.holds(&|ty| match ty {
            Int | Long | Boolean | String | Entity | IVec2 | IVec3 | Tuple(_) => false,
            Self::Record(_) | Self::Enum(_) => ty.is_extern(),
            Self::Parameter(_, bound) => !matches!(bound, Some(Bound::Key | Bound::Whole)),
            _ => true,
        })
    }

    pub fn meets(&self, bound: Bound) -> bool {
        match (self, bound) {
            (Self::Parameter(_, own), _) if *own == Some(bound) => true,
            (Self::Parameter(_, Some(Bound::Whole)), Bound::Number) => true,
            (_, Bound::Whole) => self.is_key() && self.meets(Bound::Number),
            (_, Bound::Key) => self.is_key(),
            (Self::Tuple(parts), Bound::Ordered) => parts.iter().all(|it| it.meets(bound)),
            (_, Bound::Ordered) => self.is_key() || self.meets(Bound::Number),
            (_, Bound::Number) => {
                matches!(self, Self::Int | Self::Long | Self::Float | Self::Double)
            }
            (_, Bound::Blend) => {
                matches!(
                    self,
                    Self::Float | Self::Double | Self::Vec2 | Self::Vec3 | Self::Quat
                )
            }
        }
    }

    /// Whether the two are one but for their arguments.
    pub fn is_alike(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Record(one), Self::Record(other)) => one.name == other.name,
            (Self::Enum(one), Self::Enum(other)) => one.name == other.name,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    /// Binds its parameters so that it becomes `ty`, if it can.
    pub fn unify(&self, ty: &Self, bindings: &mut Bindings) -> bool {
        let Self::Parameter(_, bound) = self else {
            let (own, others) = (self.arguments(), ty.arguments());
            return self.is_alike(ty)
                && own.len() == others.len()
                && own
                    .iter()
                    .zip(others)
                    .all(|(own, other)| own.unify(other, bindings));
        };
        if let Some((_, earlier)) = bindings.iter().find(|it| it.0 == *self) {
            return earlier == ty;
        }
        let fits = !ty.is_extern() && bound.is_none_or(|it| ty.meets(it));
        bindings.extend(fits.then(|| (self.clone(), ty.clone())));
        fits
    }

    pub fn with(&self, bindings: &Bindings) -> Self {
        let one = |ty: &Self| Rc::new(ty.with(bindings));
        let all = |types: &[Self]| Vec::from_iter(types.iter().map(|it| it.with(bindings)));
        let field = |it: &Field| Field::new(&it.name, it.ty.with(bindings));
        let record = |it: &Record| Record {
            arguments: all(&it.arguments),
            fields: it.fields.iter().map(field).collect(),
            ..it.clone()
        };
        match self {
            _ if !self.is_generic() => self.clone(),
            Self::Optional(held) => held.with(bindings).optional(),
            Self::List(element) => Self::List(one(element)),
            Self::Set(key) => Self::Set(one(key)),
            Self::Map(key, value) => Self::Map(one(key), one(value)),
            Self::Tuple(parts) => Self::Tuple(all(parts)),
            Self::Rule(parameters, result) => Self::Rule(all(parameters), one(result)),
            Self::Record(it) => Self::Record(Rc::new(record(it))),
            Self::Enum(choice) => Self::Enum(Rc::new(Enum {
                name: choice.name.clone(),
                variants: choice.variants.iter().map(record).collect(),
                is_extern: false,
            })),
            _ => (bindings.iter().find(|it| it.0 == *self))
                .map_or(self, |it| &it.1)
                .clone(),
        }
    }
}

impl Field {
    pub fn new(name: impl Display, ty: Type) -> Self {
        let name = name.to_string();
        Self { name, ty }
    }
}

impl Display for Bound {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Ordered => "Ordered",
            Self::Key => "Key",
            Self::Number => "Number",
            Self::Blend => "Blend",
            Self::Whole => "Number + Key",
        })
    }
}

impl Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self {
            Self::Int => "Int",
            Self::Long => "Long",
            Self::Float => "Float",
            Self::Double => "Double",
            Self::Boolean => "Boolean",
            Self::String => "String",
            Self::Vec2 => "Vec2",
            Self::Vec3 => "Vec3",
            Self::IVec2 => "IVec2",
            Self::IVec3 => "IVec3",
            Self::Quat => "Quat",
            Self::Entity => "Entity",
            Self::List(_) => "List",
            Self::Set(_) => "Set",
            Self::Map(..) => "Map",
            Self::Record(record) => &record.name,
            Self::Enum(choice) => &choice.name,
            Self::Parameter(name, _) => name,
            Self::Optional(inner) => return write!(out, "{inner}?"),
            Self::Tuple(parts) => return write!(out, "({})", listed(parts)),
            Self::Rule(parameters, result) => {
                return match &parameters[..] {
                    [only] => write!(out, "{only} => {result}"),
                    _ => write!(out, "({}) => {result}", listed(parameters)),
                };
            }
            Self::Reserved => unreachable!("no value has this type"),
        };
        match &self.arguments()[..] {
            [] => out.write_str(name),
            arguments => write!(out, "{name}[{}]", listed(arguments)),
        }
    }
}

/// With commas.
pub fn listed(items: impl IntoIterator<Item: Display>) -> String {
    Vec::from_iter(items.into_iter().map(|it| it.to_string())).join(", ")
}
