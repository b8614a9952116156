//! A program's stored types and archetypes as constant data, and the schema that is made of it.
//!
//! Data costs rustc far less than the calls that would build the schema.

use std::collections::HashMap;
use std::sync::Arc;

use gamelang_builtins::Numeric;
use gamelang_builtins::schema::{
    self, Body, Definition, Fallback, Kit, Name, Role, Schema, Script, Shape, Wording,
};

use crate::EntityId;
use crate::data::{Data, Value};
use crate::tick::{Archetype, Context, Description, Outcome, Program};

/// One declaration of [`types!`](crate::__types).
pub struct Type<P: Program> {
    pub usage: Usage<P>,
    /// What fields call it.
    pub rust_name: &'static str,
    /// The first is the program's own.
    pub names: &'static [&'static str],
    pub marks: &'static [Mark],
    pub is_enum: bool,
    /// A struct has one, and an extern type none.
    pub variants: &'static [Variant<P>],
}

/// What a type is to the program. A function tells the game of it.
pub enum Usage<P: Program> {
    Component(fn(&mut Description<'_, P>)),
    Resource(fn(&mut Description<'_, P>)),
    Event,
    /// Others hold it.
    Value,
    /// The same, for one of the runtime's, whose name a type of the program's may have too.
    Builtin,
}

pub struct Variant<P: Program> {
    pub names: &'static [&'static str],
    pub marks: &'static [Mark],
    pub fields: &'static [Field<P>],
    /// Those that a machine keeps in a state, which come after the others.
    pub machine_fields: &'static [Field<P>],
}

pub struct Field<P: Program> {
    pub names: &'static [&'static str],
    /// As Rust spells it.
    pub ty: &'static str,
    pub marks: &'static [Mark],
    pub default: Computed<P>,
}

/// One declaration of [`archetypes!`](crate::__archetypes).
pub struct Recipe<P: Program> {
    pub names: &'static [&'static str],
    pub marks: &'static [Mark],
    pub parameters: &'static [Field<P>],
    pub kit: &'static [Part<P>],
    pub spawn: fn(&mut Context<'_, P>, usize, &[Value]) -> Outcome<EntityId>,
}

/// A component that an archetype gives.
pub struct Part<P: Program> {
    pub component: usize,
    pub marks: &'static [Mark],
    pub default: Computed<P>,
}

/// What computes a default, unless there is none or it is zero.
type Computed<P> = &'static [fn(&mut Context<'_, P>) -> Outcome<Value>];

/// What the schema says of a declaration beyond its name and type.
#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    /// A former name.
    Was(&'static str),
    /// It has no default.
    Required,
    /// A timer's [`Wording`].
    Worded(u32, u32),
    /// The position of an enum's default variant, if that is not the first.
    Default(usize),
    Stack,
    Between,
    Idle,
    Frame,
    Lifetime,
    Sleep,
    Owner,
    /// It is the frame of a script with this name, these former ones, and these [numbers](Script::to_numbers).
    Script(&'static str, &'static [&'static str], &'static [u32]),
    /// An archetype's doc comment.
    Doc(&'static str),
    /// One of its bases.
    Extends(&'static str),
    /// A parameter's type, where the program does not spell it as Rust does.
    Spelled(&'static str),
    /// An archetype's tag.
    Tag,
}

/// Tells the game of the schema, the components, the resources and the archetypes.
pub fn describe_types<P: Program>(
    program: &mut Description<'_, P>,
    types: &[Type<P>],
    archetypes: &[Recipe<P>],
) {
    let (mut schema, mut shapes) = (Schema::default(), Shapes::new());
    for (position, ty) in types.iter().enumerate() {
        match ty.usage {
            Usage::Component(_) => schema.components.push(position),
            Usage::Resource(_) => schema.resources.push(position),
            Usage::Event => schema.events.push(position),
            Usage::Value | Usage::Builtin => {}
        }
        let known = match ty.usage {
            Usage::Builtin => &mut shapes.builtin,
            _ => &mut shapes.declared,
        };
        known.insert(words(ty.rust_name), Shape::Named(position));
    }
    for ty in types {
        schema.types.push(ty.definition(&shapes));
        schema.scripts.extend(script(ty.marks));
    }
    program.schema(Arc::new(schema));
    for ty in types {
        if let Usage::Component(describe) | Usage::Resource(describe) = ty.usage {
            describe(program);
        }
    }
    for archetype in archetypes {
        program.numbered_archetype(archetype.recipe(&shapes), archetype.spawn);
    }
}

/// What [`Program::field_default`] gives.
pub fn field_default<P: Program>(
    game: &mut Context<'_, P>,
    [owner, variant, field]: [usize; 3],
    types: &[Type<P>],
    archetypes: &[Recipe<P>],
) -> Outcome<Value> {
    let default = match owner.checked_sub(types.len()) {
        None => {
            let variant = &types[owner].variants[variant];
            let mut fields = variant.fields.iter().chain(variant.machine_fields);
            fields.nth(field).map(|it| it.default)
        }
        Some(archetype) if variant == Kit::VARIANT => {
            let mut parts = archetypes[archetype].kit.iter();
            parts.find(|it| it.component == field).map(|it| it.default)
        }
        Some(archetype) => Some(archetypes[archetype].parameters[field].default),
    };
    match default {
        Some([compute]) => compute(game),
        _ => Ok(Value::Null),
    }
}

/// Spawns an archetype from its arguments as plain values.
pub fn spawner<P: Program, A: Archetype<P> + Data<P>>(
    game: &mut Context<'_, P>,
    _: usize,
    arguments: &[Value],
) -> Outcome<EntityId> {
    let arguments = A::from_value(&Value::record(arguments));
    arguments.expect("the arguments fit the recipe").spawn(game)
}

impl<P: Program> Type<P> {
    fn definition(&self, shapes: &Shapes) -> Definition {
        let mut variants = Vec::new();
        for variant in self.variants {
            let mut fields = Vec::new();
            for field in variant.fields {
                fields.push(field.described(shapes));
            }
            for field in variant.machine_fields {
                let role = Role::of_machine_field(field.names[0]);
                fields.push(field.described(shapes).role(role));
            }
            variants.push(schema::Variant {
                name: name(variant.names, variant.marks),
                role: role(variant.marks),
                fields,
            });
        }
        Definition {
            name: name(self.names, self.marks),
            body: body(variants, self.is_enum, self.marks),
        }
    }
}

impl<P: Program> Field<P> {
    fn described(&self, shapes: &Shapes) -> schema::Field {
        schema::Field {
            name: name(self.names, self.marks),
            shape: shapes.of(self.ty),
            fallback: fallback(!self.default.is_empty(), self.marks),
            role: role(self.marks),
            wording: wording(self.marks),
        }
    }
}

impl<P: Program> Recipe<P> {
    fn recipe(&self, shapes: &Shapes) -> schema::Recipe {
        let mut recipe = schema::Recipe {
            name: self.names[0].to_owned(),
            ..Default::default()
        };
        for mark in self.marks {
            match *mark {
                Mark::Doc(doc) => doc.clone_into(&mut recipe.doc),
                Mark::Extends(base) => recipe.bases.push(base.to_owned()),
                _ => {}
            }
        }
        for parameter in self.parameters {
            recipe.parameters.push(parameter.described(shapes));
            recipe
                .type_names
                .push(spelling(parameter.ty, parameter.marks));
        }
        for part in self.kit {
            let fallback = fallback(!part.default.is_empty(), part.marks);
            recipe.kit.parts.push((part.component, fallback));
            if part.marks.contains(&Mark::Tag) {
                recipe.kit.tag = part.component;
            }
        }
        recipe
    }
}

fn body(mut variants: Vec<schema::Variant>, is_enum: bool, marks: &[Mark]) -> Body {
    if !is_enum {
        return (variants.pop()).map_or(Body::Host, |only| Body::Record(only.fields));
    }
    let default = marks.iter().find_map(|mark| match mark {
        Mark::Default(variant) => Some(*variant),
        _ => None,
    });
    let default = default.unwrap_or(0);
    Body::Choice { variants, default }
}

fn name(names: &[&str], marks: &[Mark]) -> Name {
    let former = marks.iter().filter_map(|mark| match mark {
        Mark::Was(name) => Some((*name).to_owned()),
        _ => None,
    });
    Name {
        // A wrapper's one field has no name in Rust.
        current: if names == ["0"] { "value" } else { names[0] }.to_owned(),
        former: former.collect(),
    }
}

fn role(marks: &[Mark]) -> Role {
    let role = marks.iter().find_map(|mark| match mark {
        Mark::Stack => Some(Role::Stack),
        Mark::Between => Some(Role::Between),
        Mark::Idle => Some(Role::Idle),
        Mark::Frame => Some(Role::Frame),
        Mark::Lifetime => Some(Role::Lifetime),
        Mark::Sleep => Some(Role::Sleep),
        Mark::Owner => Some(Role::Owner),
        _ => None,
    });
    role.unwrap_or(Role::Written)
}

fn wording(marks: &[Mark]) -> Option<Wording> {
    marks.iter().find_map(|mark| match *mark {
        Mark::Worded(head, body) => Some(Wording { head, body }),
        _ => None,
    })
}

fn script(marks: &[Mark]) -> Option<Script> {
    marks.iter().find_map(|mark| match *mark {
        Mark::Script(name, former, numbers) => {
            Script::from_numbers(Name::renamed(name, former), numbers)
        }
        _ => None,
    })
}

fn spelling(ty: &str, marks: &[Mark]) -> String {
    let spelled = marks.iter().find_map(|mark| match *mark {
        Mark::Spelled(name) => Some(name),
        _ => None,
    });
    spelled.unwrap_or(ty).to_owned()
}

fn fallback(is_computed: bool, marks: &[Mark]) -> Fallback {
    match (is_computed, marks.contains(&Mark::Required)) {
        (true, _) => Fallback::Computed,
        (false, true) => Fallback::None,
        (false, false) => Fallback::Zero,
    }
}

/// The shape that each name of a Rust type stands for.
struct Shapes {
    builtin: HashMap<Vec<&'static str>, Shape>,
    declared: HashMap<Vec<&'static str>, Shape>,
}

/// The names in a Rust type, and its parentheses.
fn words(ty: &str) -> Vec<&str> {
    let pieces = ty.split(|it: char| it.is_ascii_whitespace() || "<>,:".contains(it));
    let pieces = pieces.flat_map(|it| it.split_inclusive('('));
    let halves = pieces.map(|it| it.split_at(it.find(')').unwrap_or(it.len())));
    let words = halves.flat_map(|(word, closing)| [word].into_iter().chain(closing.matches(')')));
    words.filter(|word| !word.is_empty()).collect()
}

impl Shapes {
    fn new() -> Self {
        let numerics = Numeric::ALL.iter().map(|&it| (it.entry().rust, it.into()));
        let others = [
            ("bool", Shape::Boolean),
            ("Text", Shape::Text),
            ("EntityId", Shape::Entity),
        ];
        let builtin = (numerics.chain(others).map(|(name, it)| (vec![name], it))).collect();
        let declared = HashMap::new();
        Self { builtin, declared }
    }

    fn of(&self, ty: &'static str) -> Shape {
        self.next(&mut words(ty).into_iter())
    }

    /// A name of the runtime's has `gl::` before it where the program has taken that name.
    fn next(&self, words: &mut dyn Iterator<Item = &'static str>) -> Shape {
        let mut name = vec![words.next().expect("a generic type has its arguments")];
        let count = |name: &[&str], sign| name.iter().filter(|it| **it == sign).count();
        while count(&name, "(") > count(&name, ")") {
            name.push(words.next().expect("a tuple is closed"));
        }
        if name == ["gl"] {
            name[0] = words.next().expect("a path ends in a name");
        } else if let Some(declared) = self.declared.get(&name) {
            return declared.clone();
        }
        match name[0] {
            "Option" => self.next(words).optional(),
            "List" => self.next(words).list(),
            "Map" => self.next(words).map_to(self.next(words)),
            "Set" => self.next(words).set(),
            _ => self.builtin[&name].clone(),
        }
    }
}

/// Declares the stored types in the order of the schema: a constant that lists them, and the traits
/// that they need.
///
/// ```text
/// TYPES, Program, Event, game;
/// component 0 struct Velocity { 0: Vec2 };
/// resource 0 struct Score { lives: i32 = 3, all_gems as "allGems": i32 [Was("gems")] };
/// value struct DoorOpen as "Door.Open" {} + { age: i32 };
/// value enum DoorState as "Door.State" { Closed(DoorClosed), Open(DoorOpen) };
/// value enum Kind { Bee, Boss { hp: i32 } };
/// value tuple (i32, f32) as "(Int, Float)" { 0 as "0": i32, 1: f32 };
/// ```
///
/// The first word is how the program uses the type. After `as` comes the program's name, in
/// brackets are [`Mark`]s, and after `=` is a default that is not zero. After `+` are the fields
/// that a machine keeps. A `holder` is a struct that holds the host's values, and whose `Show` is
/// written out. An `extern` type's traits are on lines of their own, which name its declaration.
#[doc(hidden)]
#[macro_export]
macro_rules! __types {
    (
        $list:ident, $program:ident, $events:ident, $game:ident;
        $(
            $usage:ident $($number:literal)? $form:ident $type:tt $(as $name:literal)?
            $([$($mark:ident $(($($argument:expr),*))?),*])? { $($body:tt)* } $(+ $kept:tt)?;
        )*
    ) => {
        const $list: &[$crate::__private::Type<$program>] = &[$($crate::__private::Type {
            usage: $crate::__type!(@usage $usage $form $type),
            rust_name: ::core::stringify!($type),
            names: &[$($name,)? ::core::stringify!($type)],
            marks: &[$($($crate::__private::Mark::$mark $(($($argument),*))?),*)?],
            is_enum: $crate::__type!(@is_enum $form),
            variants: $crate::__type!(@variants $program $game $form { $($body)* } $($kept)?),
        }),*];
        $($crate::__type! {
            @impls $usage $form $program $events [$($number)?] $type [$($name,)? ::core::stringify!($type)]
            { $($body)* } $($kept)?
        })*
    };
}

/// The parts of one declaration of `types!`.
#[doc(hidden)]
#[macro_export]
macro_rules! __type {
    (@usage component extern $type:ident) => { $crate::__private::Usage::Component(|__it| __it.extern_component::<$type>()) };
    (@usage component $form:ident $type:ident) => { $crate::__private::Usage::Component(|__it| __it.component::<$type>()) };
    (@usage resource extern $type:ident) => { $crate::__private::Usage::Resource(|__it| __it.extern_resource::<$type>()) };
    (@usage resource $form:ident $type:ident) => { $crate::__private::Usage::Resource(|__it| __it.resource::<$type>()) };
    (@usage machine $form:ident $type:ident) => { $crate::__private::Usage::Resource(|__it| __it.machine::<$type>()) };
    // An extern resource of a program that runs without its host.
    (@usage absent $form:ident $type:ident) => { $crate::__private::Usage::Resource(|__it| __it.cell_resource(::core::option::Option::None)) };
    (@usage event $form:ident $type:ident) => { $crate::__private::Usage::Event };
    (@usage value $form:ident $type:tt) => { $crate::__private::Usage::Value };
    (@usage builtin $form:ident $type:ident) => { $crate::__private::Usage::Builtin };

    (@is_enum enum) => { true };
    (@is_enum $form:ident) => { false };

    (@variants $program:ident $game:ident extern {}) => { &[] };
    (@variants $program:ident $game:ident enum {
        $($variant:ident $(as $name:literal)? $([$($mark:ident $(($($argument:expr),*))?),*])? $({ $($fields:tt)* })? $(($held:ty))?),*
    }) => {
        &[$($crate::__private::Variant {
            names: &[$($name,)? ::core::stringify!($variant)],
            marks: &[$($($crate::__private::Mark::$mark $(($($argument),*))?),*)?],
            fields: $crate::__type!(@fields $program $game $($($fields)*)? $(0: $held [Required])?),
            machine_fields: &[],
        }),*]
    };
    (@variants $program:ident $game:ident $form:ident { $($fields:tt)* } $({ $($kept:tt)* })?) => {
        &[$crate::__private::Variant {
            names: &[""],
            marks: &[],
            fields: $crate::__type!(@fields $program $game $($fields)*),
            machine_fields: $crate::__type!(@fields $program $game $($($kept)*)?),
        }]
    };

    (@fields $program:ident $game:ident $(
        $field:tt $(as $name:literal)?: $type:ty $([$($mark:ident $(($($argument:expr),*))?),*])? $(= $default:expr)?
    ),*) => {
        &[$($crate::__private::Field {
            names: &[$($name,)? ::core::stringify!($field)],
            ty: ::core::stringify!($type),
            marks: &[$($($crate::__private::Mark::$mark $(($($argument),*))?),*)?],
            default: &[$(|$game| ::core::result::Result::Ok(<$type as $crate::__private::Data<$program>>::to_value(&$default)))?],
        }),*]
    };

    (@impls builtin $($rest:tt)*) => {};
    (@impls $usage:ident extern $($rest:tt)*) => {};
    (@impls value tuple $($rest:tt)*) => {};
    (@impls $usage:ident $form:ident $program:ident $events:ident [$($number:literal)?] $type:ident [$name:expr $(, $other:expr)?] $($body:tt)*) => {
        $crate::__type! { @use $usage $program $events $type $name $(, $number)? }
        $crate::__type! { @values $form $program $type $name, $($body)* }
    };

    (@use component $program:ident $events:ident $type:ident $name:expr, $number:literal) => { $crate::__component!($program, $number, $type, $name); };
    (@use event $program:ident $events:ident $type:ident $name:expr) => { $crate::__event!($events, $type); };
    (@use value $($rest:tt)*) => {};
    (@use $resource:ident $program:ident $events:ident $type:ident $name:expr, $number:literal) => { $crate::__resource!($program, $number, $type, $name); };

    (@values enum $program:ident $type:ident $_name:expr, {
        $($variant:ident $(as $name:literal)? $([$($_marks:tt)*])? $({
            $($field:tt $(as $_field:literal)?: $_type:ty $([$($_field_marks:tt)*])? $(= $_default:expr)?),*
        })? $(($held:ty))?),*
    }) => {
        $crate::__choice!($type, [$($variant $crate::__type!(@first $($name,)? ::core::stringify!($variant))),*]);
        $crate::__data!($program, $type { $($variant [$($($field),*)? $(0 as $held)?]),* });
    };
    (@values $form:ident $program:ident $type:ident $name:expr, {
        $($field:tt $(as $_name:literal)?: $_type:ty $([$($_marks:tt)*])? $(= $_default:expr)?),*
    } $({
        $($kept:tt $(as $_kept:literal)?: $_kept_type:ty $([$($_kept_marks:tt)*])? $(= $_kept_default:expr)?),*
    })?) => {
        $crate::__type! { @show $form $type, $name, [$($field),*] }
        $crate::__data!($program, $type [$($field,)* $($($kept,)*)?]);
    };

    (@show struct $($record:tt)*) => { $crate::__record!($($record)*); };
    (@show holder $($record:tt)*) => {};

    (@first $first:expr $(, $second:expr)?) => { $first };
}

/// Declares the archetypes: a constant that lists them, and the traits of their arguments' structs.
///
/// ```text
/// ARCHETYPES, Program, game, it;
/// Ball { at: Vec2 [Required] } => Ok(spawn_ball(it.at, game)), { Ball [Tag], Speed = Speed(2.0) };
/// ```
///
/// The parameters are like the fields of `types!`. Then comes the call that spawns it, and its kit.
#[doc(hidden)]
#[macro_export]
macro_rules! __archetypes {
    (
        $list:ident, $program:ident, $game:ident, $it:ident;
        $(
            $type:ident $(as $name:literal)? $([$($mark:ident($text:literal)),*])? { $($parameters:tt)* }
            => $spawn:expr, { $($part:ident $([$($part_mark:ident),*])? $(= $value:expr)?),* };
        )*
    ) => {
        const $list: &[$crate::__private::Recipe<$program>] = &[$($crate::__private::Recipe {
            names: &[$($name,)? ::core::stringify!($type)],
            marks: &[$($($crate::__private::Mark::$mark($text)),*)?],
            parameters: $crate::__type!(@fields $program $game $($parameters)*),
            kit: &[$($crate::__private::Part {
                component: <$part as $crate::Stored<$program>>::COLUMN / 2,
                marks: &[$($($crate::__private::Mark::$part_mark),*)?],
                default: &[$(|$game| ::core::result::Result::Ok(<$part as $crate::__private::Data<$program>>::to_value(&$value)))?],
            }),*],
            spawn: $crate::__private::spawner::<$program, archetypes::$type>,
        }),*];
        $($crate::__archetypes! {
            @impls $program $game $it $type [$($name,)? ::core::stringify!($type)] $spawn, $($parameters)*
        })*
    };
    (@impls $program:ident $game:ident $it:ident $type:ident [$name:expr $(, $other:expr)?] $spawn:expr, $(
        $field:ident $(as $_name:literal)?: $_type:ty $([$($_marks:tt)*])? $(= $_default:expr)?
    ),*) => {
        impl $crate::Archetype<$program> for archetypes::$type {
            fn spawn(self, $game: &mut $crate::__private::Context<'_, $program>) -> $crate::__private::Outcome<$crate::EntityId> {
                let $it = self;
                $spawn
            }

            #[inline]
            fn values(&self) -> (&'static str, ::std::vec::Vec<$crate::__private::Value>) {
                ($name, [$($crate::__private::Data::<$program>::to_value(&self.$field)),*].into())
            }
        }
        $crate::__data!($program, archetypes::$type [$($field),*]);
    };
}
