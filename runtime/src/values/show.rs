//! Values as text, as `print` and a string's braces give them.

use std::fmt::{self, Display, Formatter, Write};

use gamelang_builtins::text::{self, Format};
use glam::{Vec2, Vec3};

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
    fmt::from_fn(move |out| match out.width() {
        Some(width) if !value.is_number() => pad(&fmt::from_fn(|out| value.show(out)), width, out),
        _ => value.show(out),
    })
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
    out.write_str(name)?;
    if fields.is_empty() {
        return Ok(());
    }
    enclose(out, ['(', ')'], fields, |field, out| field.show(out))
}

impl Show for i32 {
    fn show(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let format = format_of(out);
        text::write_int(out, *self, format)
    }

    fn is_number(&self) -> bool {
        true
    }
}

impl Show for f32 {
    fn show(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let format = format_of(out);
        text::write_float(out, *self, format)
    }

    fn is_number(&self) -> bool {
        true
    }
}

impl Show for bool {
    fn show(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(if *self { "true" } else { "false" })
    }
}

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

impl Show for Vec2 {
    fn show(&self, out: &mut Formatter<'_>) -> fmt::Result {
        show_fields(out, "", &[&self.x, &self.y])
    }
}

impl Show for Vec3 {
    fn show(&self, out: &mut Formatter<'_>) -> fmt::Result {
        show_fields(out, "", &[&self.x, &self.y, &self.z])
    }
}

impl<T: Show> Show for Option<T> {
    fn show(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Some(value) => value.show(out),
            None => out.write_str("null"),
        }
    }

    fn is_number(&self) -> bool {
        self.as_ref().is_some_and(T::is_number)
    }
}

impl<T: Show> Show for List<T> {
    fn show(&self, out: &mut Formatter<'_>) -> fmt::Result {
        enclose(out, ['[', ']'], self, T::show)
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

fn format_of(out: &Formatter<'_>) -> Format {
    let narrow = |count| u16::try_from(count).unwrap_or(u16::MAX);
    Format {
        width: out.width().map_or(0, narrow),
        zeros: out.sign_aware_zero_pad(),
        precision: out.precision().map(narrow),
    }
}

/// Writes `[a: 1, b: 2]`, or `[:]`.
pub fn show_entries(
    out: &mut Formatter<'_>,
    entries: impl Iterator<Item = (impl Show, impl Show)>,
) -> fmt::Result {
    let mut entries = entries.peekable();
    if entries.peek().is_none() {
        return out.write_str("[:]");
    }
    enclose(out, ['[', ']'], entries, |(key, value), out| {
        key.show(out)?;
        out.write_str(": ")?;
        value.show(out)
    })
}

/// Writes the parts between two brackets, with commas.
pub fn enclose<T>(
    out: &mut Formatter<'_>,
    [open, close]: [char; 2],
    parts: impl IntoIterator<Item = T>,
    write: impl Fn(T, &mut Formatter<'_>) -> fmt::Result,
) -> fmt::Result {
    out.write_char(open)?;
    for (position, part) in parts.into_iter().enumerate() {
        if position > 0 {
            out.write_str(", ")?;
        }
        write(part, out)?;
    }
    out.write_char(close)
}

/// Writes the value and then spaces. It counts as it goes, since the value may be too long to buffer.
fn pad(value: &dyn Display, width: usize, out: &mut Formatter<'_>) -> fmt::Result {
    struct Counting<W>(W, usize);

    impl<W: Write> Write for Counting<W> {
        fn write_str(&mut self, piece: &str) -> fmt::Result {
            self.1 = self.1.saturating_add(piece.chars().count());
            self.0.write_str(piece)
        }
    }

    let precision = out.precision();
    let mut counting = Counting(out, 0);
    match precision {
        Some(precision) => write!(counting, "{value:.precision$}")?,
        None => write!(counting, "{value}")?,
    }
    let Counting(out, written) = counting;
    (written..width).try_for_each(|_| out.write_char(' '))
}
