//! Numbers.

use super::*;

const NO_LONG: &str = "does not fit in a `Long`";

impl Builder<'_> {
    pub(super) fn number(&mut self, span: Span) -> ExpressionKind {
        let digits = self.text(span).replace('_', "");
        let result = match digits.strip_prefix("0x") {
            Some(digits) => hexadecimal(digits, span),
            None if is_decimal(&digits) => decimal(&digits, span),
            None => float(&digits, span),
        };
        self.or_invalid(result)
    }

    /// Whether the node is a decimal `Int`, which a minus before it belongs to. Otherwise the least
    /// `Int` could not be written.
    pub(super) fn takes_sign(&self, node: &Node) -> bool {
        let text = self.text(node.span());
        !text.starts_with('_') && is_decimal(&text.replace('_', ""))
    }

    pub(super) fn negative_number(&mut self, minus: Span, digits: &Node) -> Expression {
        let span = minus.to(digits.span());
        let text = format!("-{}", self.text(digits.span()).replace('_', ""));
        let kind = self.or_invalid(decimal(&text, span));
        Expression { kind, span }
    }

    fn or_invalid(&mut self, result: Result<ExpressionKind, Box<Diagnostic>>) -> ExpressionKind {
        result.unwrap_or_else(|error| {
            self.report.push(*error);
            ExpressionKind::Invalid
        })
    }
}

pub(super) fn is_decimal(digits: &str) -> bool {
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

fn decimal(text: &str, span: Span) -> Result<ExpressionKind, Box<Diagnostic>> {
    let number: i64 = text.parse().map_err(|_| {
        let range = format!("a `Long` is from {} to {}", i64::MIN, i64::MAX);
        out_of_range(span, NO_LONG, &range).help("add `.0` to make it a `Float`")
    })?;
    Ok(i32::try_from(number).map_or(ExpressionKind::Long(number), ExpressionKind::Int))
}

fn hexadecimal(digits: &str, span: Span) -> Result<ExpressionKind, Box<Diagnostic>> {
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Err(malformed(span));
    }
    let range = "a `Long` has 64 bits, which is 16 hexadecimal digits";
    let bits = u64::from_str_radix(digits, 16).map_err(|_| out_of_range(span, NO_LONG, range))?;
    Ok(match u32::try_from(bits) {
        Ok(bits) => ExpressionKind::Int(bits.cast_signed()),
        Err(_) => ExpressionKind::Long(bits.cast_signed()),
    })
}

fn float(written: &str, span: Span) -> Result<ExpressionKind, Box<Diagnostic>> {
    let text = written.strip_suffix('f').unwrap_or(written);
    let (Ok(narrow), Ok(wide)) = (text.parse::<f32>(), text.parse::<f64>()) else {
        return Err(malformed(span));
    };
    let mut mantissa = text.chars().take_while(|it| !matches!(it, 'e' | 'E'));
    let is_zero = !mantissa.any(|digit| matches!(digit, '1'..='9'));
    let holds = |value: f64| value.is_finite() && (is_zero || value != 0.0);
    let (ty, range) = match text == written {
        _ if holds(narrow.into()) => return Ok(ExpressionKind::Float(narrow)),
        true if holds(wide) => return Ok(ExpressionKind::Double(wide)),
        true => ("Double", "5e-324 to 1.7e308"),
        false => ("Float", "1e-45 to 3.4e38"),
    };
    let problem = if wide > 1.0 { "large" } else { "small" };
    let problem = format!("is too {problem} for a `{ty}`");
    let range = format!("apart from zero, a `{ty}`'s size is from {range}");
    Err(Box::new(out_of_range(span, &problem, &range)))
}

fn out_of_range(span: Span, problem: &str, range: &str) -> Diagnostic {
    let message = format!("this number {problem}");
    Diagnostic::new(Code::NUMBER_OUT_OF_RANGE, span, message).note(range)
}

fn malformed(span: Span) -> Box<Diagnostic> {
    let error = Diagnostic::new(Code::MALFORMED_NUMBER, span, "this is not a number");
    Box::new(error.help("numbers look like `12`, `1_000`, `0xFF`, `1.5` and `2e-3`, and a name cannot start with a digit"))
}
