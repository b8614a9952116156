//! Expressions: the ways in, and literals.
//!
//! A *hint* is the type that the surroundings expect. It lets a variant be written without its
//! enum, and converts nothing.

use super::control::Outcome;
use super::notes;
use crate::check::prelude::*;

impl Body<'_, '_> {
    /// The expression, converted to `expected`.
    pub fn check(&mut self, expression: &Expression, expected: &Type) -> Expr {
        let value = self.expression(expression, Some(expected));
        self.convert(value, expected)
    }

    /// As [`Self::check`], where a mismatch also shows the place that has `declared` the type.
    pub(super) fn check_against(
        &mut self,
        expression: &Expression,
        expected: &Type,
        declared: Option<Span>,
    ) -> Expr {
        let value = self.expression(expression, Some(expected));
        self.convert_against(value, expected, declared)
    }

    /// A value whose type is known from the expression alone.
    pub fn infer(&mut self, expression: &Expression) -> Expr {
        let value = self.value(expression, None);
        self.complete(value)
    }

    pub fn condition(&mut self, expression: &Expression) -> Expr {
        self.check(expression, &Type::Boolean)
    }

    /// The duration in ticks.
    pub fn duration(&mut self, duration: &tree::Duration) -> Expr {
        match duration.unit {
            tree::TimeUnit::Ticks => self.check(&duration.amount, &Type::Int),
            tree::TimeUnit::Seconds => {
                let seconds = self.check(&duration.amount, &Type::Float);
                let kind = ExprKind::Builtin(Builtin::SecondsToTicks, vec![seconds]);
                Expr::new(kind, Type::Int, duration.span)
            }
        }
    }

    /// An expression that must give something.
    pub fn value(&mut self, expression: &Expression, hint: Option<&Type>) -> Expr {
        let value = self.expression(expression, hint);
        match value.ty {
            Type::Nothing | Type::Never => self.no_value(value.span),
            _ => value,
        }
    }

    /// Reports a value whose type has a gap that nothing will fill.
    pub(super) fn complete(&mut self, value: Expr) -> Expr {
        if is_invalid(&value.ty) {
            return invalid(value.span);
        }
        if is_complete(&value.ty) {
            return value;
        }
        let example = match value.ty {
            Type::Tuple(_) => "var best: (Int, Entity?) = (0, null)",
            Type::List(_) => "var items: List[Int] = []",
            _ if value.ty.is_set() => "var seen: Set[Int] = set([])",
            Type::Map(..) => "var stock: Map[String, Int] = [:]",
            _ => "var best: Entity? = null",
        };
        let message = format!("cannot tell the type of `{}`", self.quote(value.span));
        let help = format!("store it in a variable whose type is written out, as in `{example}`");
        self.fail(Diagnostic::new(Code::TYPE_NEEDED, value.span, message).help(help))
    }

    pub(super) fn no_value(&mut self, span: Span) -> Expr {
        let message = format!("`{}` gives no value", self.quote(span));
        let help = "make it a statement of its own; a function gives a value only if it declares one with `->`";
        let error = Diagnostic::new(Code::NO_VALUE, span, message).help(help);
        self.fail(error.label("a value is needed here"))
    }

    pub(super) fn expression(&mut self, expression: &Expression, hint: Option<&Type>) -> Expr {
        let span = expression.span;
        match &expression.kind {
            ExpressionKind::Parenthesized(inner) => self.parenthesized(inner, hint, span),
            ExpressionKind::Binary {
                operator: tree::BinaryOperator::Coalesce,
                ..
            } => self.fallbacks(expression, hint),
            ExpressionKind::Binary {
                operator: tree::BinaryOperator::And,
                ..
            }
            | ExpressionKind::Is { .. } => self.under(expression, |_| ()).0,
            ExpressionKind::Binary { .. } => self.binary(expression, hint),
            ExpressionKind::Unary { .. } => self.unary(expression),
            ExpressionKind::If {
                branches,
                otherwise,
            } => self.if_value(branches, otherwise.as_ref(), hint, span),
            ExpressionKind::Match { value, arms } => {
                self.matching(value, arms, &mut Outcome::Used(hint.cloned()), span)
            }
            ExpressionKind::Name(_)
            | ExpressionKind::Field { .. }
            | ExpressionKind::Call { .. }
            | ExpressionKind::Index { .. }
            | ExpressionKind::Unwrap(_) => {
                let operand = self.whole_chain(expression, hint);
                self.place_of(operand, span).read()
            }
            _ => self.primary(expression, hint),
        }
    }

    fn parenthesized(&mut self, inner: &Expression, hint: Option<&Type>, span: Span) -> Expr {
        let value = self.expression(inner, hint);
        Expr { span, ..value }
    }

    /// The kinds that seldom nest deeply, kept apart so that `expression` has a small frame.
    fn primary(&mut self, expression: &Expression, hint: Option<&Type>) -> Expr {
        let span = expression.span;
        let (kind, ty) = match &expression.kind {
            &ExpressionKind::Int(number) => return self.number(number.into(), span),
            &ExpressionKind::Long(number) => return self.number(number.into(), span),
            &ExpressionKind::Float(number) => return self.number(number.into(), span),
            &ExpressionKind::Double(number) => return self.number(number.into(), span),
            ExpressionKind::Boolean(truth) => (ExprKind::Boolean(*truth), Type::Boolean),
            ExpressionKind::Null => (ExprKind::Null, Type::Never.optional()),
            ExpressionKind::String(parts) => (self.string(parts), Type::String),
            ExpressionKind::List(elements) => return self.list(elements, hint, span),
            ExpressionKind::Tuple(parts) => return self.tuple(parts, hint, span),
            ExpressionKind::Repeat { value, count } => {
                return self.repeat(value, count, hint, span);
            }
            ExpressionKind::Map(entries) => return self.map(entries, hint, span),
            ExpressionKind::SelfEntity => {
                notes::own_entity(self, span);
                return self.self_entity(span);
            }
            ExpressionKind::New(inner) => return self.parenthesized(inner, hint, span),
            ExpressionKind::OrElse { value, otherwise } => {
                return self.or_else(value, otherwise, hint, span);
            }
            ExpressionKind::Has { entity, component } => return self.has(entity, component, span),
            ExpressionKind::Spawn {
                archetype,
                components,
            } => return self.spawn(archetype.as_deref(), components, span),
            ExpressionKind::Block(block) => {
                return self.block_value(block, &mut Outcome::Used(hint.cloned()), span);
            }
            ExpressionKind::Hear { event, guard } => {
                return self.hear(event, guard.as_deref(), span);
            }
            ExpressionKind::Together(block) => return self.together(block, span),
            ExpressionKind::Race(block) => {
                return self.race(block, &mut Outcome::Used(hint.cloned()), span);
            }
            ExpressionKind::Hurry { condition, body } => {
                return self.hurry(condition, body, &mut Outcome::Used(hint.cloned()), span);
            }
            ExpressionKind::Start { call, owner } => {
                return self.start(call, owner.as_deref(), span);
            }
            ExpressionKind::Rule { .. } => return self.rule_as_value(span),
            _ => {
                self.usage.note_unreadable_code();
                return invalid(span);
            }
        };
        Expr::new(kind, ty, span)
    }

    fn number(&mut self, value: gamelang_builtins::Plain, span: Span) -> Expr {
        self.literals.note(span);
        build::plain(value, span)
    }

    fn string(&mut self, parts: &[tree::StringPart]) -> ExprKind {
        match parts {
            [] => ExprKind::String(String::new()),
            [tree::StringPart::Text(text)] => ExprKind::String(text.clone()),
            _ => ExprKind::Format(parts.iter().map(|part| self.piece(part)).collect()),
        }
    }

    fn piece(&mut self, part: &tree::StringPart) -> Piece {
        let (value, format) = match part {
            tree::StringPart::Text(text) => return Piece::Text(text.clone()),
            tree::StringPart::Value { value, format } => (self.printable(value), format),
        };
        let Some(format) = format else {
            return Piece::plain(value);
        };
        let needs_number = format.zero_padded || format.precision.is_some();
        if needs_number && !self.checker.meets(&value.ty, Bound::Number) {
            let found = self.type_name(&value.ty);
            let message =
                format!("only a number takes zeros or a precision, and this is `{found}`");
            self.emit(Code::BAD_FORMAT, format.span, message)
                .help("leave them out, or give only a width, as in `:8`");
        }
        if value.ty.is_whole() && format.precision.is_some_and(|digits| digits > 0) {
            (self.quotients).warn(&value, "it is given decimals", self.checker);
        }
        let format = Format {
            width: format.width.map_or(0, u16::from),
            zeros: format.zero_padded,
            precision: format.precision.map(u16::from),
        };
        Piece::Value { value, format }
    }

    /// A value to be shown as text, where the type that `null` or `[]` would hold makes no difference.
    pub(super) fn printable(&mut self, expression: &Expression) -> Expr {
        let value = self.value(expression, None);
        let filled = fill_gaps(&value.ty);
        self.convert(value, &filled)
    }

    fn list(&mut self, elements: &[Expression], hint: Option<&Type>, span: Span) -> Expr {
        let (elements, ty) = self.alike(elements.iter(), element_hint(hint), "a list's elements");
        self.collection(ExprKind::List(elements), ty.list(), span)
    }

    fn repeat(
        &mut self,
        value: &Expression,
        count: &Expression,
        hint: Option<&Type>,
        span: Span,
    ) -> Expr {
        let value = self.value(value, element_hint(hint));
        let ty = value.ty.clone().list();
        let count = self.check(count, &Type::Int);
        let kind = ExprKind::Builtin(Builtin::Repeat, vec![value, count]);
        self.collection(kind, ty, span)
    }

    fn map(
        &mut self,
        entries: &[(Expression, Expression)],
        hint: Option<&Type>,
        span: Span,
    ) -> Expr {
        let (key_hint, value_hint) = match hint.map(present) {
            Some(Type::Map(key, value)) => (Some(&**key), Some(&**value)),
            Some(Type::Invalid) => (hint, hint),
            _ => (None, None),
        };

        let (keys, key) = self.alike(entries.iter().map(|it| &it.0), key_hint, "a map's keys");
        let (values, value) =
            self.alike(entries.iter().map(|it| &it.1), value_hint, "a map's values");
        if let (Some(first), None) = (keys.first(), key_hint) {
            self.checker.keys.require(&key, first.span);
        }
        lint::repeated_keys(self, &keys);
        let entries = keys.into_iter().zip(values).collect();
        let ty = Type::Map(Box::new(key), Box::new(value));
        self.collection(ExprKind::Map(entries), ty, span)
    }

    fn collection(&mut self, kind: ExprKind, ty: Type, span: Span) -> Expr {
        match self.checker.bounded(ty, span) {
            Type::Invalid => invalid(span),
            ty => Expr::new(kind, ty, span),
        }
    }

    /// Values of one type, and that type. Without a hint, the first is the hint for the rest.
    fn alike<'e>(
        &mut self,
        expressions: impl Iterator<Item = &'e Expression>,
        hint: Option<&Type>,
        what: &str,
    ) -> (Vec<Expr>, Type) {
        let mut values: Vec<Expr> = Vec::new();
        let mut running = hint.cloned();
        for expression in expressions {
            let value = self.value(expression, running.as_ref());
            if running.is_none() && is_complete(&value.ty) {
                running = Some(value.ty.clone());
            }
            values.push(value);
        }
        let ty = self.unify(values.iter_mut().collect(), hint, what);
        (values, ty)
    }
}

/// The type with `Int` wherever nothing told what an optional or a collection holds.
pub(super) fn fill_gaps(ty: &Type) -> Type {
    match ty {
        Type::Never => Type::Int,
        other => other.map(fill_gaps),
    }
}

fn element_hint(hint: Option<&Type>) -> Option<&Type> {
    match present(hint?) {
        Type::List(element) => Some(element),
        Type::Invalid => hint,
        _ => None,
    }
}
