//! Values as text, as `print` and a string's braces give them.
//!
//! Whoever holds a value walks it, and writes each part with a function from here. The format
//! travels in the `Formatter`, so that a precision reaches every number inside.

use std::fmt::{self, Display, Formatter, Write};

use crate::Plain;

/// An optional that holds nothing.
pub const NULL: &str = "null";

/// What `{x:06}`, `{x:.2}` or `{x:8.2}` asks for. The default is plain `{x}`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Format {
    /// The fewest characters. Numbers are padded on the left, and everything else on the right.
    pub width: u16,
    /// Whether a finite number is padded with zeros after its sign, and not with spaces.
    pub zeros: bool,
    /// The digits after a number's point, rounded from its exact value with ties to even.
    pub precision: Option<u16>,
}

impl Format {
    /// The value, with this format as the flags of its `Formatter`.
    pub fn apply(self, value: impl Display) -> impl Display {
        let width = usize::from(self.width);
        fmt::from_fn(
            move |out| match (self.zeros, self.precision.map(usize::from)) {
                (false, None) => write!(out, "{value:width$}"),
                (true, None) => write!(out, "{value:0width$}"),
                (false, Some(precision)) => write!(out, "{value:width$.precision$}"),
                (true, Some(precision)) => write!(out, "{value:0width$.precision$}"),
            },
        )
    }
}

/// A whole value, which `write` writes. A number pads itself, and all else gets spaces after it.
pub fn whole(is_number: bool, write: impl Fn(&mut Formatter<'_>) -> fmt::Result) -> impl Display {
    fmt::from_fn(move |out| match out.width() {
        Some(width @ 1..) if !is_number => pad(&fmt::from_fn(&write), width, out),
        _ => write(out),
    })
}

/// Writes `true`, `3`, `0.5` or `(1.0, 2.0)`.
pub fn write_plain(out: &mut Formatter<'_>, value: Plain) -> fmt::Result {
    let format = format_of(out);
    match value {
        Plain::Boolean(truth) => out.write_str(if truth { "true" } else { "false" }),
        Plain::Int(number) => write_int(out, number.into(), format),
        Plain::Long(number) => write_int(out, number, format),
        Plain::Double(number) => write_float(out, number, format),
        Plain::Float(number) => write_float(out, number, format),
        vector => enclose(out, ['(', ')'], vector.axes(), write_plain),
    }
}

/// Writes `[1, 2]`.
pub fn write_list<T>(
    out: &mut Formatter<'_>,
    elements: impl IntoIterator<Item = T>,
    write: impl Fn(&mut Formatter<'_>, T) -> fmt::Result,
) -> fmt::Result {
    enclose(out, ['[', ']'], elements, write)
}

/// Writes `[a: 1, b: 2]`, or `[:]`.
pub fn write_map<T>(
    out: &mut Formatter<'_>,
    entries: impl IntoIterator<Item = (T, T)>,
    write: impl Fn(&mut Formatter<'_>, T) -> fmt::Result,
) -> fmt::Result {
    let mut entries = entries.into_iter().peekable();
    if entries.peek().is_none() {
        return out.write_str("[:]");
    }
    write_list(out, entries, |out, (key, value)| {
        write(out, key)?;
        out.write_str(": ")?;
        write(out, value)
    })
}

/// Writes `Row(Bee, 8)`, or the name alone if there are no fields.
pub fn write_record<T>(
    out: &mut Formatter<'_>,
    name: &str,
    fields: impl IntoIterator<Item = T>,
    write: impl Fn(&mut Formatter<'_>, T) -> fmt::Result,
) -> fmt::Result {
    write_type_name(out, name)?;
    let mut fields = fields.into_iter().peekable();
    match fields.peek() {
        Some(_) => enclose(out, ['(', ')'], fields, write),
        None => Ok(()),
    }
}

/// Leaves out its library and its type arguments, so that neither changes a value's text.
pub fn write_type_name(out: &mut Formatter<'_>, name: &str) -> fmt::Result {
    let name = name.split_once('[').map_or(name, |(plain, _)| plain);
    out.write_str(name.split_once("::").map_or(name, |(_, plain)| plain))
}

/// A `Float` in the shortest form that reads back exactly, with a point and no exponent, or `NaN`,
/// `inf` or `-inf`.
pub fn float(value: f32) -> String {
    let mut text = String::new();
    write_float(&mut text, value, Format::default()).expect("a String takes any text");
    text
}

/// Writes a `Float` or a `Double`; without a precision, as [`float`] gives it. A zero has no sign.
fn write_float<F: Copy + Default + Display + Into<f64>>(
    out: &mut impl Write,
    value: F,
    format: Format,
) -> fmt::Result {
    let (width, exact) = (usize::from(format.width), value.into());
    if !exact.is_finite() {
        return write!(out, "{value:width$}");
    }
    let precision = format.precision.map(usize::from);
    let is_signed_zero = exact.is_sign_negative() && rounds_to_zero(exact, precision);
    let value = if is_signed_zero { F::default() } else { value };
    match (precision, format.zeros) {
        (Some(precision), true) => write!(out, "{value:0width$.precision$}"),
        (Some(precision), false) => write!(out, "{value:width$.precision$}"),
        (None, zeros) => {
            let point = if exact.fract() == 0.0 { ".0" } else { "" };
            write_number(out, value, width.saturating_sub(point.len()), zeros)?;
            out.write_str(point)
        }
    }
}

/// Writes a whole number. A precision adds a point and that many zeros.
fn write_int(out: &mut impl Write, value: i64, format: Format) -> fmt::Result {
    let width = usize::from(format.width);
    match format.precision.map(usize::from) {
        None | Some(0) => write_number(out, value, width, format.zeros),
        Some(precision) => {
            write_number(
                out,
                value,
                width.saturating_sub(precision + 1),
                format.zeros,
            )?;
            write!(out, ".{:0precision$}", 0)
        }
    }
}

fn enclose<T>(
    out: &mut Formatter<'_>,
    [open, close]: [char; 2],
    parts: impl IntoIterator<Item = T>,
    write: impl Fn(&mut Formatter<'_>, T) -> fmt::Result,
) -> fmt::Result {
    out.write_char(open)?;
    for (position, part) in parts.into_iter().enumerate() {
        if position > 0 {
            out.write_str(", ")?;
        }
        write(out, part)?;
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

fn format_of(out: &Formatter<'_>) -> Format {
    let narrow = |count| u16::try_from(count).unwrap_or(u16::MAX);
    Format {
        width: out.width().map_or(0, narrow),
        zeros: out.sign_aware_zero_pad(),
        precision: out.precision().map(narrow),
    }
}

fn rounds_to_zero(value: f64, precision: Option<usize>) -> bool {
    value == 0.0
        || precision.is_some_and(|precision| {
            value.abs() <= 0.5 && format!("{value:.precision$}").parse() == Ok(0.0)
        })
}

fn write_number(
    out: &mut impl Write,
    value: impl fmt::Display,
    width: usize,
    zeros: bool,
) -> fmt::Result {
    if zeros {
        write!(out, "{value:0width$}")
    } else {
        write!(out, "{value:width$}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_have_a_point_and_no_exponent() {
        let values = [1.0, 0.1, -0.0, 1e10, 1.5e-7, -f32::NAN, f32::NEG_INFINITY];
        assert_eq!(
            values.map(float),
            [
                "1.0",
                "0.1",
                "0.0",
                "10000000000.0",
                "0.00000015",
                "NaN",
                "-inf"
            ]
        );
    }

    #[test]
    fn formats_pad_and_round() {
        let check = |width, zeros, precision, expected: &str| {
            let format = Format {
                width,
                zeros,
                precision,
            };
            let numbers = [(-12).into(), (-2.0).into(), 0.125.into(), f32::NAN.into()];
            let number = |it| {
                format
                    .apply(whole(true, move |out| write_plain(out, it)))
                    .to_string()
            };
            let word = format.apply(whole(false, |out| out.write_str("größe")));
            let out = format!("{}|{word}", numbers.map(number).join("|"));
            assert_eq!(out, expected);
        };
        check(6, true, None, "-00012|-002.0|00.125|   NaN|größe ");
        check(6, false, None, "   -12|  -2.0| 0.125|   NaN|größe ");
        check(0, false, Some(2), "-12.00|-2.00|0.12|NaN|größe");
        check(6, true, Some(1), "-012.0|-002.0|0000.1|   NaN|größe ");
    }
}
