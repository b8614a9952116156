//! Hands the parts of typed values to [`gamelang_builtins::text`].

use std::fmt::{self, Display, Formatter};

use gamelang_builtins::{Plain, text};

use super::{List, Text};

/// How the language writes a value. Use it through [`show`].
pub trait Show {
    /// Writes the value without padding. One with parts hands `out` on to each of them, so that a
    /// precision reaches every number inside.
    fn show(&self, out: &mut Formatter<'_>) -> fmt::Result;

    /// Whether it is a number, which pads itself on the left.
    fn is_number(&self) -> bool {
        false
    }
}

/// Lets `format!` write a value as the language does, with its width, zero and precision flags.
///
/// ```
/// # use gamelang_runtime::values::{List, show};
/// let times = List::from([1.0_f32, 2.5]);
/// assert_eq!(format!("{} {:.2}", show(&times), show(&times)), "[1.0, 2.5] [1.00, 2.50]");
/// ```
pub fn show<T: Show + ?Sized>(value: &T) -> impl Display {
    text::whole(value.is_number(), |out| value.show(out))
}

/// What [`show`] gives, as a type that Rust knows to have nothing to drop.
#[doc(hidden)]
pub struct Shown<'a, T>(pub &'a T);

impl<T: Show> Display for Shown<'_, T> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        show(self.0).fmt(out)
    }
}

/// Writes `Row(Bee, 8)`, or the name alone if there are no fields.
pub fn show_fields(out: &mut Formatter<'_>, name: &str, fields: &[&dyn Show]) -> fmt::Result {
    text::write_record(out, name, fields, |out, field| field.show(out))
}

impl Show for Plain {
    fn show(&self, out: &mut Formatter<'_>) -> fmt::Result {
        text::write_plain(out, *self)
    }

    fn is_number(&self) -> bool {
        Plain::is_number(*self)
    }
}

macro_rules! plain {
    ($variant:ident, $type:ty, $is_number:literal) => {
        impl Show for $type {
            fn show(&self, out: &mut Formatter<'_>) -> fmt::Result {
                text::write_plain(out, Plain::$variant((*self).into()))
            }

            fn is_number(&self) -> bool {
                $is_number
            }
        }
    };
    ([$($number:ident)*] [$($vector:ident)*]) => {
        $(plain!($number, gamelang_builtins::types::$number, true);)*
        $(plain!($vector, glam::$vector, false);)*
    };
}

gamelang_builtins::with_numeric_names!(plain);
plain!(Boolean, bool, false);

impl Show for str {
    fn show(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(self)
    }
}

impl Show for Text {
    fn show(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(self)
    }
}

impl<T: Show> Show for Option<T> {
    fn show(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Some(value) => value.show(out),
            None => out.write_str(text::NULL),
        }
    }

    fn is_number(&self) -> bool {
        self.as_ref().is_some_and(T::is_number)
    }
}

impl<T: Show> Show for List<T> {
    fn show(&self, out: &mut Formatter<'_>) -> fmt::Result {
        text::write_list(out, self, |out, element| element.show(out))
    }
}

impl<T: Show + ?Sized> Show for &T {
    fn show(&self, out: &mut Formatter<'_>) -> fmt::Result {
        T::show(self, out)
    }

    fn is_number(&self) -> bool {
        T::is_number(self)
    }
}
