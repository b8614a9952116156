//! The number and vector types, and their values.

/// Hands the list of number and vector types to the macro `$then`.
///
/// An entry has the type's docs, its name, its Rust type or its constructor and axes, and the tag
/// that stands for it in files. A running game holds a vector as glam's type of the same name. What
/// a type can do is in [the table](crate::with_table). A type comes before those that it widens to.
#[macro_export]
macro_rules! with_numerics {
    ($then:path $(, $first:tt)?) => {
        $then! {
            $($first)?
            numbers {
                /// A signed whole number of 32 bits. Overflow is a fault.
                Int = i32, tag 0;
                /// A signed whole number of 64 bits. Overflow is a fault.
                Long = i64, tag 11;
                /// A number in single precision.
                Float = f32, tag 1;
                /// A number in double precision.
                Double = f64, tag 12;
            }
            vectors {
                /// The `Int`s `x` and `y`.
                IVec2 = Int in ivec2(x, y), tag 13;
                /// The `Int`s `x`, `y` and `z`.
                IVec3 = Int in ivec3(x, y, z), tag 14;
                /// The `Float`s `x` and `y`.
                Vec2 = Float in vec2(x, y), tag 4;
                /// The `Float`s `x`, `y` and `z`.
                Vec3 = Float in vec3(x, y, z), tag 5;
                /// A rotation in space, as the `Float`s `x`, `y`, `z` and `w`.
                Quat = Float in quat(x, y, z, w), tag 15;
            }
        }
    };
}

/// Hands only the types' names to the macro `$then`, as in `[Int Float] [Vec2 Vec3]`.
#[macro_export]
macro_rules! with_numeric_names {
    ($then:ident) => {
        $crate::with_numerics! { $crate::with_numeric_names, $then }
    };
    ($then:ident $($_:ident { $(#[$docs:meta] $name:ident = $of:ident $(in $constructor:ident $axes:tt)?, tag $tag:literal;)* })+) => {
        $then! { $([$($name)*])+ }
    };
}

/// What is known of a number or vector type.
#[derive(Debug)]
pub struct Entry {
    pub name: &'static str,
    pub docs: &'static str,
    /// As generated code names it.
    pub rust: &'static str,
    /// Stands for the type in saves and recordings, so it never changes.
    pub tag: u8,
    /// The names of a vector's numbers. A number has none.
    pub axes: &'static [&'static str],
    /// The type of a vector's numbers, or a number's own.
    pub number: Numeric,
}

macro_rules! define {
    (
        numbers { $(#[doc = $docs:literal] $number:ident = $rust:ident, tag $tag:literal;)* }
        vectors {
            $(#[doc = $vector_docs:literal] $vector:ident = $of:ident in $constructor:ident($($axis:ident),*), tag $vector_tag:literal;)*
        }
    ) => {
        /// A number or vector type.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Numeric {
            $(#[doc = $docs] $number,)*
            $(#[doc = $vector_docs] $vector,)*
        }

        /// A Boolean, a number or a vector. Values of one type compare as they do in a game.
        #[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
        pub enum Plain {
            Boolean(bool),
            $($number(types::$number),)*
            $($vector(types::$vector),)*
        }

        /// What a [`Plain`] holds, under the language's names.
        pub mod types {
            pub type Boolean = bool;
            $(pub type $number = $rust;)*
            $(pub type $vector = [$of; [$(stringify!($axis)),*].len()];)*

            $(
                /// As glam's, for where there is no glam.
                pub(crate) fn $constructor($($axis: $of),*) -> $vector {
                    [$($axis),*]
                }
            )*
        }

        impl Numeric {
            pub const ALL: &[Self] = &[$(Self::$number,)* $(Self::$vector,)*];

            pub const fn entry(self) -> &'static Entry {
                match self {
                    $(Self::$number => const { &Entry {
                        name: stringify!($number),
                        docs: $docs.trim_ascii(),
                        rust: stringify!($rust),
                        tag: $tag,
                        axes: &[],
                        number: Self::$number,
                    } },)*
                    $(Self::$vector => const { &Entry {
                        name: stringify!($vector),
                        docs: $vector_docs.trim_ascii(),
                        rust: stringify!($vector),
                        tag: $vector_tag,
                        axes: &[$(stringify!($axis)),*],
                        number: Self::$of,
                    } },)*
                }
            }

            pub fn zero(self) -> Plain {
                match self {
                    _ if self == Self::Quat => Plain::Quat(crate::quat::IDENTITY),
                    $(Self::$number => Plain::$number(Default::default()),)*
                    $(Self::$vector => Plain::$vector(Default::default()),)*
                }
            }

            /// The vector of these numbers, if they are enough and of the right type.
            #[inline]
            pub fn vector_of(self, mut numbers: impl Iterator<Item = Plain>) -> Option<Plain> {
                match self {
                    $(Self::$vector => {
                        $(let $axis = numbers.next()?.try_into().ok()?;)*
                        Some(Plain::$vector([$($axis),*]))
                    })*
                    _ => None,
                }
            }
        }

        impl Plain {
            /// A Boolean has none.
            #[inline]
            pub fn numeric(self) -> Option<Numeric> {
                match self {
                    Self::Boolean(_) => None,
                    $(Self::$number(_) => Some(Numeric::$number),)*
                    $(Self::$vector(_) => Some(Numeric::$vector),)*
                }
            }

            /// One of a vector's numbers.
            #[inline]
            pub fn axis(self, axis: usize) -> Option<Self> {
                match self {
                    $(Self::$vector(numbers) => numbers.get(axis).copied().map(Self::$of),)*
                    _ => None,
                }
            }
        }

        convert!(Boolean $($number)* $($vector)*);
    };
}

macro_rules! convert {
    ($($name:ident)*) => {$(
        impl From<types::$name> for Plain {
            #[inline]
            fn from(value: types::$name) -> Self {
                Self::$name(value)
            }
        }

        impl TryFrom<Plain> for types::$name {
            type Error = Plain;

            #[inline]
            fn try_from(value: Plain) -> Result<Self, Plain> {
                if let Plain::$name(held) = value { Ok(held) } else { Err(value) }
            }
        }
    )*};
}

with_numerics!(define);

impl Numeric {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|it| it.entry().name == name)
    }

    pub const fn is_vector(self) -> bool {
        !self.entry().axes.is_empty()
    }

    /// Whether its values convert to that other type by themselves.
    pub fn widens_to(self, other: Self) -> bool {
        self.zero().widened(other).is_some()
    }
}

impl Plain {
    /// The value in another type, if it converts to that by itself.
    pub fn widened(self, to: Numeric) -> Option<Self> {
        Some(match (self, to) {
            (Self::Int(number), Numeric::Long) => Self::Long(number.into()),
            (Self::Int(number), Numeric::Float) => Self::Float(number as f32),
            (Self::Int(number), Numeric::Double) => Self::Double(number.into()),
            (Self::Long(number), Numeric::Double) => Self::Double(number as f64),
            (Self::Float(number), Numeric::Double) => Self::Double(number.into()),
            (Self::IVec2(vector), Numeric::Vec2) => Self::Vec2(crate::ivec::float(vector)),
            (Self::IVec3(vector), Numeric::Vec3) => Self::Vec3(crate::ivec::float(vector)),
            _ => return None,
        })
    }

    /// A vector's numbers. Anything else has none.
    #[inline]
    pub fn axes(self) -> impl Iterator<Item = Self> {
        (0..).map_while(move |axis| self.axis(axis))
    }

    /// A vector's numbers, or else the value itself.
    #[inline]
    pub fn scalars(self) -> impl Iterator<Item = Self> {
        self.axes().chain(self.axis(0).is_none().then_some(self))
    }

    /// Whether the two have the same bits, once `bits` has given those of each that is not whole.
    #[inline]
    pub fn is_same(self, other: Self, bits: impl Fn(f64) -> u64) -> bool {
        let mut pairs = self.scalars().zip(other.scalars());
        self.numeric() == other.numeric()
            && pairs.all(|pair| match pair {
                (Self::Float(one), Self::Float(other)) => bits(one.into()) == bits(other.into()),
                (Self::Double(one), Self::Double(other)) => bits(one) == bits(other),
                (one, other) => one == other,
            })
    }

    #[inline]
    pub fn is_number(self) -> bool {
        self.numeric().is_some_and(|ty| !ty.is_vector())
    }
}
