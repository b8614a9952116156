//! Patterns.

use super::*;

impl Builder<'_> {
    pub(super) fn pattern(&mut self, node: &Node) -> Pattern {
        let mut alternatives = self.each(node, Rule::alternative, Self::alternative);
        match alternatives.len() {
            1 => alternatives.remove(0),
            _ => node.spanned(PatternKind::Alternatives(alternatives)),
        }
    }

    fn alternative(&mut self, node: &Node) -> Pattern {
        let first = node.first();
        let kind = match first.rule() {
            Rule::path => PatternKind::Named {
                path: self.path(&first),
                fields: (node.find(Rule::sub_patterns))
                    .map(|list| self.each(&list, Rule::pattern, Self::pattern)),
            },
            Rule::part_patterns => {
                PatternKind::Tuple(self.each(&first, Rule::pattern, Self::pattern))
            }
            Rule::wildcard => PatternKind::Wildcard,
            Rule::negate | Rule::number => self.number_pattern(node),
            Rule::plain_string => PatternKind::String(self.plain_string(&first).value),
            Rule::keyword_true => PatternKind::Boolean(true),
            Rule::keyword_false => PatternKind::Boolean(false),
            Rule::keyword_null => PatternKind::Null,
            rule => unreachable!("{rule:?} starts no pattern"),
        };
        node.spanned(kind)
    }

    fn number_pattern(&mut self, node: &Node) -> PatternKind {
        let digits = node.last();
        let is_negative = node.has(Rule::negate);
        let (number, sign) = if is_negative && self.takes_sign(&digits) {
            (self.negative_number(node.span(), &digits).kind, 1)
        } else {
            (self.number(digits.span()), if is_negative { -1 } else { 1 })
        };
        match number {
            ExpressionKind::Int(value) => {
                let is_bits = self.text(digits.span()).starts_with("0x");
                let wide = if is_bits {
                    value.cast_unsigned().into()
                } else {
                    i64::from(value)
                };
                PatternKind::Int(Some(value.wrapping_mul(sign)), wide * i64::from(sign))
            }
            ExpressionKind::Long(value) => PatternKind::Int(None, value.wrapping_mul(sign.into())),
            ExpressionKind::Float(_) | ExpressionKind::Double(_) => {
                let message = "a `Float` cannot be a pattern";
                let help = "compare it in a guard: `x if x < 0.5 => …`";
                (self.report).error(Code::UNEXPECTED_TEXT, node.span(), message, help);
                PatternKind::Invalid
            }
            _ => PatternKind::Invalid,
        }
    }
}
