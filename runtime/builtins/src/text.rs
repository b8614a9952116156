//! Numbers as text, and the formats that may follow a `:` in a string's braces.

use std::fmt::{self, Write};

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

/// A `Float` in the shortest form that reads back exactly, with a point and no exponent, or `NaN`,
/// `inf` or `-inf`.
pub fn float(value: f32) -> String {
    let mut text = String::new();
    write_float(&mut text, value, Format::default()).expect("a String takes any text");
    text
}

/// Writes a `Float`; without a precision, as [`float`] gives it. A zero has no sign.
pub fn write_float(out: &mut impl Write, value: f32, format: Format) -> fmt::Result {
    let width = usize::from(format.width);
    if !value.is_finite() {
        return write!(out, "{value:width$}");
    }
    let precision = format.precision.map(usize::from);
    let is_signed_zero = value.is_sign_negative() && rounds_to_zero(value, precision);
    let value = if is_signed_zero { 0.0 } else { value };
    match (precision, format.zeros) {
        (Some(precision), true) => write!(out, "{value:0width$.precision$}"),
        (Some(precision), false) => write!(out, "{value:width$.precision$}"),
        (None, zeros) => {
            let point = if value.fract() == 0.0 { ".0" } else { "" };
            write_number(out, value, width.saturating_sub(point.len()), zeros)?;
            out.write_str(point)
        }
    }
}

/// Writes an `Int`. A precision adds a point and that many zeros.
pub fn write_int(out: &mut impl Write, value: i32, format: Format) -> fmt::Result {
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

/// Writes anything that is not a number, with spaces after it up to the width.
pub fn write_text(out: &mut impl Write, text: &str, format: Format) -> fmt::Result {
    match usize::from(format.width) {
        0 => out.write_str(text),
        width => write!(out, "{text:width$}"),
    }
}

fn rounds_to_zero(value: f32, precision: Option<usize>) -> bool {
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
            let mut out = String::new();
            write_int(&mut out, -12, format).unwrap();
            for value in [-2.0, 0.125, f32::NAN] {
                out.push('|');
                write_float(&mut out, value, format).unwrap();
            }
            out.push('|');
            write_text(&mut out, "größe", format).unwrap();
            assert_eq!(out, expected);
        };
        check(6, true, None, "-00012|-002.0|00.125|   NaN|größe ");
        check(6, false, None, "   -12|  -2.0| 0.125|   NaN|größe ");
        check(0, false, Some(2), "-12.00|-2.00|0.12|NaN|größe");
        check(6, true, Some(1), "-012.0|-002.0|0000.1|   NaN|größe ");
    }
}
