//! The built-in functions.

use super::convert::to_float;
use super::test_command;
use crate::check::prelude::*;
use crate::syntax::tree::Argument;

/// How a function's types go together.
#[derive(Clone, Copy)]
enum Typing {
    /// From `Float`s to a `Float`.
    Real,
    /// All `Int`s, or else all `Float`s.
    Number,
    /// From a `Float` to an `Int`.
    Narrowing,
    /// Two `Float`s or two vectors, and a `Float`.
    Blend,
    /// From `Float`s to a vector.
    Vector,
    /// From `Int`s to an `Int`.
    Whole,
    /// From a `Float` to a `Boolean`.
    Test,
}

const FUNCTIONS: &[(&str, Builtin, Typing, &[&str])] = &[
    ("abs", Builtin::Abs, Typing::Number, &["x"]),
    ("min", Builtin::Min, Typing::Number, &["a", "b"]),
    ("max", Builtin::Max, Typing::Number, &["a", "b"]),
    (
        "clamp",
        Builtin::Clamp,
        Typing::Number,
        &["x", "low", "high"],
    ),
    ("sign", Builtin::Sign, Typing::Number, &["x"]),
    ("wrap", Builtin::Wrap, Typing::Number, &["i", "n"]),
    ("sqrt", Builtin::Sqrt, Typing::Real, &["x"]),
    ("pow", Builtin::Pow, Typing::Real, &["base", "exponent"]),
    ("exp", Builtin::Exp, Typing::Real, &["x"]),
    ("log", Builtin::Log, Typing::Real, &["x"]),
    ("sin", Builtin::Sin, Typing::Real, &["x"]),
    ("cos", Builtin::Cos, Typing::Real, &["x"]),
    ("tan", Builtin::Tan, Typing::Real, &["x"]),
    ("asin", Builtin::Asin, Typing::Real, &["x"]),
    ("acos", Builtin::Acos, Typing::Real, &["x"]),
    ("atan", Builtin::Atan, Typing::Real, &["x"]),
    ("atan2", Builtin::Atan2, Typing::Real, &["y", "x"]),
    ("radians", Builtin::Radians, Typing::Real, &["degrees"]),
    ("degrees", Builtin::Degrees, Typing::Real, &["radians"]),
    ("floor", Builtin::Floor, Typing::Narrowing, &["x"]),
    ("ceil", Builtin::Ceil, Typing::Narrowing, &["x"]),
    ("round", Builtin::Round, Typing::Narrowing, &["x"]),
    ("int", Builtin::Truncate, Typing::Narrowing, &["x"]),
    ("lerp", Builtin::Lerp, Typing::Blend, &["a", "b", "t"]),
    (
        "moveToward",
        Builtin::MoveToward,
        Typing::Blend,
        &["a", "b", "step"],
    ),
    ("vec2", Builtin::Vec2, Typing::Vector, &["x", "y"]),
    ("vec3", Builtin::Vec3, Typing::Vector, &["x", "y", "z"]),
    (
        "randomInt",
        Builtin::RandomInt,
        Typing::Whole,
        &["low", "high"],
    ),
    ("chance", Builtin::Chance, Typing::Test, &["p"]),
];

/// The functions that are operators on two `Int`s.
const WRAPPING: [(&str, Binary); 3] = [
    ("wrappingAdd", Binary::WrappingAdd),
    ("wrappingSub", Binary::WrappingSubtract),
    ("wrappingMul", Binary::WrappingMultiply),
];

/// The functions that [`Body::call_builtin`] checks one by one.
const SPECIAL: [&str; 8] = [
    "float",
    "hash",
    "random",
    "print",
    "query",
    "near",
    "interpolate",
    "extrapolate",
];

/// The name of every built-in function.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS
        .iter()
        .map(|(name, ..)| *name)
        .chain(WRAPPING.map(|(name, _)| name))
        .chain(SPECIAL)
        .chain(test_command::NAMES)
}

/// The names of a built-in function's parameters, if it has one plain list of them.
pub(super) fn parameters(name: &str) -> &'static [&'static str] {
    let function = FUNCTIONS.iter().find(|(known, ..)| *known == name);
    function.map_or(&["…"], |(.., parameters)| parameters)
}

impl Body<'_, '_> {
    /// `None` if no built-in function has the name.
    pub(super) fn call_builtin(
        &mut self,
        name: &Name,
        arguments: &[Argument],
        span: Span,
    ) -> Option<Expr> {
        let value = match name.text.as_str() {
            "float" => self.float(name, arguments),
            "hash" => self.hash(name, arguments, span),
            "random" => self.random(name, arguments, span),
            "print" => self.print(name, arguments, span),
            "query" => self.query(arguments, span),
            "near" => self.near(name, arguments, span),
            "interpolate" | "extrapolate" => self.interpolate(name, arguments, span),
            text if test_command::NAMES.contains(&text) => self.test_command(name, arguments, span),
            text if let Some((_, operator)) = WRAPPING.iter().find(|it| it.0 == text) => {
                self.wrapping(name, *operator, arguments, span)
            }
            text => {
                let &(_, builtin, typing, parameters) =
                    FUNCTIONS.iter().find(|(known, ..)| *known == text)?;
                let arguments = self.positional(name, parameters, parameters.len(), arguments);
                arguments.and_then(|arguments| self.shaped(builtin, typing, &arguments, span))
            }
        };
        Some(Expr {
            span,
            ..value.unwrap_or_else(|| invalid(span))
        })
    }

    fn shaped(
        &mut self,
        builtin: Builtin,
        typing: Typing,
        arguments: &[&Expression],
        span: Span,
    ) -> Option<Expr> {
        let mut values: Vec<_> = arguments
            .iter()
            .map(|argument| self.value(argument, None))
            .collect();
        let has_error = values.iter().any(|value| is_invalid(&value.ty));
        let (parameter, result) = match typing {
            Typing::Number | Typing::Blend if has_error => return None,
            Typing::Number
                if values
                    .iter()
                    .all(|value| *present(&value.ty) != Type::Float) =>
            {
                (Type::Int, Type::Int)
            }
            Typing::Blend => {
                let vector = values[..2]
                    .iter()
                    .map(|value| &value.ty)
                    .find(|ty| matches!(ty, Type::Vec2 | Type::Vec3));
                let ty = vector.cloned().unwrap_or(Type::Float);
                (ty.clone(), ty)
            }
            Typing::Real | Typing::Number => (Type::Float, Type::Float),
            // An `Int` is whole already, and a `Float` could not hold each one exactly.
            Typing::Narrowing if values[0].ty == Type::Int => {
                if builtin == Builtin::Truncate {
                    self.quotients.settle(&values[0], self.checker);
                }
                (self.quotients).warn(&values[0], "it is rounded", self.checker);
                return values.pop();
            }
            Typing::Narrowing => (Type::Float, Type::Int),
            Typing::Vector if builtin == Builtin::Vec2 => (Type::Float, Type::Vec2),
            Typing::Vector => (Type::Float, Type::Vec3),
            Typing::Whole => (Type::Int, Type::Int),
            Typing::Test => (Type::Float, Type::Boolean),
        };
        let is_number = |value: &Expr| matches!(present(&value.ty), Type::Int | Type::Float);
        if let Some(wrong) = values
            .iter()
            .find(|value| !is_number(value))
            .filter(|_| matches!(typing, Typing::Number))
        {
            let message = format!(
                "expected `Int` or `Float`, found `{}`",
                self.type_name(&wrong.ty)
            );
            return Some(
                self.emit(Code::TYPE_MISMATCH, wrong.span, message)
                    .help("apply it to one number at a time, such as the `.x` of a vector")
                    .invalid(),
            );
        }
        let convert = |(index, value)| match typing {
            Typing::Blend if index == 2 => self.convert(value, &Type::Float),
            _ => self.convert(value, &parameter),
        };
        let values: Vec<_> = values.into_iter().enumerate().map(convert).collect();
        let is_unsure = matches!(typing, Typing::Number | Typing::Blend)
            && values.iter().any(|value| is_invalid(&value.ty));
        (!is_unsure).then(|| Expr::new(ExprKind::Builtin(builtin, values), result, span))
    }

    fn float(&mut self, name: &Name, arguments: &[Argument]) -> Option<Expr> {
        let arguments = self.positional(name, &["n"], 1, arguments)?;
        let value = self.value(arguments[0], None);
        Some(if value.ty == Type::Int {
            self.quotients.settle(&value, self.checker);
            (self.quotients).warn(&value, "it becomes a `Float`", self.checker);
            to_float(value)
        } else {
            self.convert(value, &Type::Float)
        })
    }

    fn wrapping(
        &mut self,
        name: &Name,
        operator: Binary,
        arguments: &[Argument],
        span: Span,
    ) -> Option<Expr> {
        let arguments = self.positional(name, &["a", "b"], 2, arguments)?;
        let [a, b] = [0, 1].map(|index| Box::new(self.check(arguments[index], &Type::Int)));
        Some(Expr::new(ExprKind::Binary(operator, a, b), Type::Int, span))
    }

    fn hash(&mut self, name: &Name, arguments: &[Argument], span: Span) -> Option<Expr> {
        let arguments = self.positional(name, &["a", "b", "c"], 1, arguments)?;
        let mut values: Vec<_> = arguments
            .iter()
            .map(|argument| self.check(argument, &Type::Int))
            .collect();
        values.resize(3, Expr::new(ExprKind::Int(0), Type::Int, span));
        Some(Expr::new(
            ExprKind::Builtin(Builtin::Hash, values),
            Type::Float,
            span,
        ))
    }

    fn random(&mut self, name: &Name, arguments: &[Argument], span: Span) -> Option<Expr> {
        if arguments.is_empty() {
            return Some(Expr::new(
                ExprKind::Builtin(Builtin::Random, Vec::new()),
                Type::Float,
                span,
            ));
        }
        let arguments = self.positional(name, &["low", "high"], 2, arguments)?;
        self.shaped(Builtin::RandomBetween, Typing::Real, &arguments, span)
    }

    fn print(&mut self, name: &Name, arguments: &[Argument], span: Span) -> Option<Expr> {
        let arguments = self.positional(name, &["value"], 1, arguments)?;
        let value = self.printable(arguments[0]);
        Some(Expr::new(
            ExprKind::Builtin(Builtin::Print, vec![value]),
            Type::Nothing,
            span,
        ))
    }

    /// `interpolate(c)` is `lerp(c.previous, c, alpha)`, and `extrapolate` the same at `1 + alpha`.
    fn interpolate(&mut self, name: &Name, arguments: &[Argument], span: Span) -> Option<Expr> {
        let arguments = self.positional(name, &["component"], 1, arguments)?;
        let mut current = self.locate(arguments[0]).place;
        let ty = match current.ty {
            Type::Invalid => return None,
            Type::Vec2 | Type::Vec3 => current.ty.clone(),
            _ => Type::Float,
        };
        let program = &self.checker.program;
        let is_buffered = matches!(current.root, Root::Component { component, buffer: Buffer::Current, .. }
            if program.components[component].machine.is_none());
        if !is_buffered {
            let message = format!("`{name}` takes a component, or a field of one");
            let diagnostic = Diagnostic::new(Code::WRONG_ARGUMENTS, current.span, message)
                .note("only components keep their previous value")
                .help("blend other values with `lerp(old, new, alpha)`");
            return Some(self.fail(diagnostic));
        }
        let mut statements = Vec::new();
        self.scopes.pin(&mut current, &mut statements);
        let mut previous = current.clone();
        if let Root::Component { buffer, .. } = &mut previous.root {
            *buffer = Buffer::Previous;
        }
        let current = Some(self.convert(current.read(), &ty)).filter(|current| current.ty == ty)?;
        let previous = self.convert(previous.read(), &ty);
        let float = |kind| Expr::new(kind, Type::Float, span);
        let mut blend = float(ExprKind::Builtin(Builtin::Alpha, Vec::new()));
        if name.text == "extrapolate" {
            blend = float(ExprKind::Binary(
                Binary::Add,
                Box::new(float(ExprKind::Float(1.0))),
                Box::new(blend),
            ));
        }
        let value = Expr::new(
            ExprKind::Builtin(Builtin::Lerp, vec![previous, current, blend]),
            ty,
            span,
        );
        Some(build::after(statements, value))
    }
}
