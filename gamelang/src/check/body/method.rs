//! The methods of vectors, strings, lists and maps.

use super::control::Surroundings;
use super::convert::{is_complete, is_invalid};
use super::{Body, Located, ReadOnly, habits, invalid};
use crate::check::symbols::{Owner, Symbol};
use crate::check::{meant, one_of};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::{
    Argument, Builtin, Callee, EnumKind, Expr, ExprKind, LocalId, Mutation, Place, Rule, RuleKind,
    Type,
};
use crate::source::Span;
use crate::syntax::tree::{self, Expression, ExpressionKind, Name};

#[derive(Clone, Copy, PartialEq)]
enum Receiver {
    Vector,
    Vec2,
    Vec3,
    String,
    List,
    Map,
    Direction,
}

/// A parameter's or a result's type, in terms of the receiver's.
#[derive(Clone, Copy)]
enum Of {
    Nothing,
    Int,
    Float,
    Boolean,
    Vec2,
    Same,
    Key,
    Element,
    MaybeInt,
    MaybeElement,
    Keys,
    Elements,
}

#[derive(Clone, Copy)]
enum Operation {
    Read(Builtin),
    Change(Mutation),
}

type Method = (
    Receiver,
    &'static str,
    Operation,
    &'static [(&'static str, Of)],
    Of,
);

#[rustfmt::skip]
const METHODS: &[Method] = {
    use Operation::{Change, Read};
    use Receiver::{Direction, List, Map, String, Vec2, Vec3, Vector};
    const RANGE: &[(&str, Of)] = &[("start", Of::Int), ("end", Of::Int)];
    &[
        (Vector, "length", Read(Builtin::Length), &[], Of::Float),
        (Vector, "lengthSquared", Read(Builtin::LengthSquared), &[], Of::Float),
        (Vector, "normalized", Read(Builtin::Normalized), &[], Of::Same),
        (Vector, "limited", Read(Builtin::Limited), &[("length", Of::Float)], Of::Same),
        (Vector, "distance", Read(Builtin::Distance), &[("other", Of::Same)], Of::Float),
        (Vector, "dot", Read(Builtin::Dot), &[("other", Of::Same)], Of::Float),
        (Vec2, "angle", Read(Builtin::Angle), &[], Of::Float),
        (Vec2, "rotated", Read(Builtin::Rotated), &[("angle", Of::Float)], Of::Same),
        (Vec2, "perp", Read(Builtin::Perp), &[], Of::Same),
        (Vec3, "cross", Read(Builtin::Cross), &[("other", Of::Same)], Of::Same),
        (Direction, "vector", Read(Builtin::DirectionVector), &[], Of::Vec2),

        (String, "len", Read(Builtin::Len), &[], Of::Int),
        (String, "isEmpty", Read(Builtin::IsEmpty), &[], Of::Boolean),
        (String, "chars", Read(Builtin::Chars), &[], Of::Elements),
        (String, "slice", Read(Builtin::Slice), RANGE, Of::Same),
        (String, "split", Read(Builtin::Split), &[("separator", Of::Same)], Of::Elements),
        (String, "contains", Read(Builtin::Contains), &[("part", Of::Same)], Of::Boolean),
        (String, "startsWith", Read(Builtin::StartsWith), &[("prefix", Of::Same)], Of::Boolean),

        (List, "len", Read(Builtin::Len), &[], Of::Int),
        (List, "isEmpty", Read(Builtin::IsEmpty), &[], Of::Boolean),
        (List, "push", Change(Mutation::Push), &[("value", Of::Element)], Of::Nothing),
        (List, "pop", Change(Mutation::Pop), &[], Of::MaybeElement),
        (List, "insert", Change(Mutation::Insert), &[("index", Of::Int), ("value", Of::Element)], Of::Nothing),
        (List, "removeAt", Change(Mutation::RemoveAt), &[("index", Of::Int)], Of::Element),
        (List, "clear", Change(Mutation::Clear), &[], Of::Nothing),
        (List, "contains", Read(Builtin::Contains), &[("value", Of::Element)], Of::Boolean),
        (List, "indexOf", Read(Builtin::IndexOf), &[("value", Of::Element)], Of::MaybeInt),
        (List, "first", Read(Builtin::First), &[], Of::MaybeElement),
        (List, "last", Read(Builtin::Last), &[], Of::MaybeElement),
        (List, "slice", Read(Builtin::Slice), RANGE, Of::Same),
        (List, "reverse", Change(Mutation::Reverse), &[], Of::Nothing),
        (List, "sort", Change(Mutation::Sort), &[], Of::Nothing),
        (List, "pick", Read(Builtin::Pick), &[], Of::MaybeElement),
        (List, "shuffle", Change(Mutation::Shuffle), &[], Of::Nothing),

        (Map, "len", Read(Builtin::Len), &[], Of::Int),
        (Map, "isEmpty", Read(Builtin::IsEmpty), &[], Of::Boolean),
        (Map, "get", Read(Builtin::Get), &[("key", Of::Key)], Of::MaybeElement),
        (Map, "remove", Change(Mutation::RemoveKey), &[("key", Of::Key)], Of::MaybeElement),
        (Map, "contains", Read(Builtin::Contains), &[("key", Of::Key)], Of::Boolean),
        (Map, "keys", Read(Builtin::Keys), &[], Of::Keys),
        (Map, "values", Read(Builtin::Values), &[], Of::Elements),
        (Map, "clear", Change(Mutation::Clear), &[], Of::Nothing),
    ]
};

const RULES: [(&str, RuleKind); 6] = [
    ("sortBy", RuleKind::SortBy),
    ("minBy", RuleKind::MinBy),
    ("maxBy", RuleKind::MaxBy),
    ("filter", RuleKind::Filter),
    ("map", RuleKind::Map),
    ("any", RuleKind::Any),
];

impl Body<'_, '_> {
    pub(super) fn method(
        &mut self,
        receiver: Located,
        name: &Name,
        arguments: &[tree::Argument],
        span: Span,
    ) -> Expr {
        let ty = &receiver.place.ty;
        if let Type::Record(record) = ty
            && let Some(function) = self.checker.method(*record, &name.text)
        {
            return self.call_host(function, Some(receiver), name, arguments, span);
        }
        let method = METHODS
            .iter()
            .find(|method| method.1 == name.text && self.accepts(method.0, ty));
        let rule = RULES
            .iter()
            .find(|(known, _)| *known == name.text && matches!(ty, Type::List(_)));
        let value = match (method, rule) {
            (Some(method), _) => self.built_in_method(method, receiver, name, arguments, span),
            (_, Some(&(_, kind))) => self.rule_method(kind, receiver, name, arguments, span),
            _ => {
                self.unknown_method(&receiver.place, name);
                self.skip_arguments(arguments);
                None
            }
        };
        value.unwrap_or_else(|| invalid(span))
    }

    pub(super) fn method_names(&self, ty: &Type) -> Vec<String> {
        let built_in = METHODS
            .iter()
            .filter(|method| self.accepts(method.0, ty))
            .map(|method| method.1);
        let rules = RULES
            .iter()
            .filter(|_| matches!(ty, Type::List(_)))
            .map(|(name, _)| *name);
        let externs = self.checker.program.externs.values();
        let host = externs.filter(|function| matches!(ty, Type::Record(record) if function.callee == Callee::Method(*record)));
        let mut names: Vec<_> = built_in.chain(rules).map(str::to_owned).collect();
        names.extend(host.map(|function| function.header.name.clone()));
        names
    }

    /// A built-in method's parameters and result, as they would follow its name.
    pub(super) fn method_signature(&self, name: &str, ty: &Type) -> String {
        let mut methods = METHODS.iter();
        let Some(&(.., parameters, result)) =
            methods.find(|method| method.1 == name && self.accepts(method.0, ty))
        else {
            return "(x => …)".to_owned();
        };
        let parameter =
            |(name, of): &(&str, Of)| format!("{name}: {}", self.type_name(&of.within(ty)));
        let parameters = Vec::from_iter(parameters.iter().map(parameter)).join(", ");
        match result.within(ty) {
            Type::Nothing => format!("({parameters})"),
            result => format!("({parameters}) -> {}", self.type_name(&result)),
        }
    }

    /// The parameter and the body of `parameter => body`.
    pub(super) fn rule(
        &mut self,
        parameter: &Name,
        body: &Expression,
        element: &Type,
        hint: Option<&Type>,
    ) -> (LocalId, Expr) {
        let scope = self.scopes.open();
        let outer = std::mem::replace(
            &mut self.surroundings,
            Surroundings {
                in_rule: true,
                ..Surroundings::default()
            },
        );
        let read_only = ReadOnly::Because("a rule only reads its element");
        let local = self.declare_local(
            &parameter.text,
            element.clone(),
            Some(read_only),
            parameter.span,
        );
        let body = match hint {
            Some(Type::Invalid) => self.expression(body, hint),
            _ => self.value(body, hint),
        };
        self.surroundings = outer;
        self.scopes.close(scope);
        (local, body)
    }

    fn accepts(&self, receiver: Receiver, ty: &Type) -> bool {
        match ty {
            Type::Vec2 => matches!(receiver, Receiver::Vector | Receiver::Vec2),
            Type::Vec3 => matches!(receiver, Receiver::Vector | Receiver::Vec3),
            Type::String => receiver == Receiver::String,
            Type::List(_) => receiver == Receiver::List,
            Type::Map(..) => receiver == Receiver::Map,
            Type::Enum(id) => {
                receiver == Receiver::Direction
                    && self.checker.program.enums[*id].kind == EnumKind::Direction
            }
            _ => false,
        }
    }

    fn built_in_method(
        &mut self,
        method: &Method,
        receiver: Located,
        name: &Name,
        arguments: &[tree::Argument],
        span: Span,
    ) -> Option<Expr> {
        let &(_, _, operation, parameters, result) = method;
        let ty = receiver.place.ty.clone();
        let names: Vec<_> = parameters.iter().map(|(name, _)| *name).collect();
        let arguments = self.positional(name, &names, names.len(), arguments)?;
        // Looking for a handle needs none of its parts, so it must not fault for the lack of one.
        let only_looks = matches!(
            operation,
            Operation::Read(_) | Operation::Change(Mutation::RemoveKey)
        );
        let check = |(argument, (_, of)): (&Expression, &(&str, Of))| {
            let expected = of.within(&ty);
            self.check(
                argument,
                &if only_looks {
                    without_parts(expected)
                } else {
                    expected
                },
            )
        };
        let mut values: Vec<_> = arguments.into_iter().zip(parameters).map(check).collect();
        let kind = match operation {
            Operation::Read(builtin) => {
                values.insert(0, receiver.read());
                ExprKind::Builtin(builtin, values)
            }
            Operation::Change(mutation) => {
                if mutation == Mutation::Sort {
                    self.require_order(
                        &Of::Element.within(&ty),
                        name.span,
                        "use `sortBy(x => …)` with a number",
                    );
                }
                ExprKind::Mutate(mutation, Box::new(self.writable(receiver)), values)
            }
        };
        Some(Expr::new(kind, result.within(&ty), span))
    }

    fn rule_method(
        &mut self,
        kind: RuleKind,
        receiver: Located,
        name: &Name,
        arguments: &[tree::Argument],
        span: Span,
    ) -> Option<Expr> {
        let argument = self.positional(name, &["x => …"], 1, arguments)?[0];
        let ExpressionKind::Rule { parameter, body } = &argument.kind else {
            self.usage.forgive();
            if !matches!(argument.kind, ExpressionKind::Invalid) {
                let diagnostic = Diagnostic::new(
                    Code::WRONG_ARGUMENTS,
                    argument.span,
                    format!("`{}` takes a rule", name.text),
                );
                self.report(diagnostic.help(format!("write `{}(x => …)`", name.text)));
            }
            return None;
        };
        let list_type = receiver.place.ty.clone();
        let element_type = Of::Element.within(&list_type);
        let (element, body) = self.rule(parameter, body, &element_type, None);
        let body = match kind {
            RuleKind::Filter | RuleKind::Any => self.convert(body, &Type::Boolean),
            RuleKind::Map => self.complete(body),
            RuleKind::SortBy | RuleKind::MinBy | RuleKind::MaxBy => {
                self.require_order(&body.ty, body.span, "let the rule give a number");
                body
            }
        };
        let ty = match kind {
            RuleKind::SortBy => Type::Nothing,
            RuleKind::MinBy | RuleKind::MaxBy => element_type.optional(),
            RuleKind::Filter => list_type,
            RuleKind::Map => self.checker.bounded(body.ty.clone().list(), body.span),
            RuleKind::Any => Type::Boolean,
        };
        let list = if kind == RuleKind::SortBy {
            self.usage.note_write(&receiver.place);
            Argument::Place(self.writable(receiver))
        } else {
            Argument::Value(receiver.read())
        };
        Some(Expr::new(
            ExprKind::Rule(Box::new(Rule {
                kind,
                list,
                element,
                body,
            })),
            ty,
            span,
        ))
    }

    fn require_order(&mut self, ty: &Type, span: Span, help: &str) {
        if *ty != Type::Float && !is_invalid(ty) && !(is_complete(ty) && self.checker.is_key(ty)) {
            let message = format!("values of `{}` have no order", self.type_name(ty));
            self.report(Diagnostic::new(Code::UNORDERED, span, message).help(help));
        }
    }

    fn unknown_method(&mut self, receiver: &Place, name: &Name) {
        let (method, text) = (name.text.as_str(), self.quote(receiver.span));
        let methods = self.method_names(&receiver.ty);
        let usual =
            habits::method(method).filter(|usual| methods.iter().any(|known| known == usual));
        let is_function = super::builtin::names().any(|known| known == method)
            || matches!(self.checker.lookup(method), Some(Symbol::Function(_)));
        let help = match (&receiver.ty, method) {
            (Type::Invalid, _) => return,
            (Type::Optional(_), "unwrap" | "expect") => Some(format!("write `{text}!`")),
            (Type::Optional(_), "unwrap_or") => Some(format!("write `{text} ?? fallback`")),
            (Type::Optional(_), "is_some") => Some(format!("write `{text} != null`")),
            (Type::Optional(_), "is_none") => Some(format!("write `{text} == null`")),
            (Type::Optional(_), _) => Some(format!(
                "it may be null: use `{text}?.{method}(…)`, `if let`, or `{text}!` to fault on null"
            )),
            (Type::Entity(_), "alive") => Some("leave out the parentheses".to_owned()),
            (Type::Map(..), "insert" | "set" | "put" | "Add") => {
                Some(format!("write `{text}[key] = value`"))
            }
            (Type::List(_), "get") => Some(format!("write `{text}[index]`")),
            (_, "clone" | "copy" | "duplicate" | "iter" | "collect") => {
                Some("leave it out: every value is copied as needed".to_owned())
            }
            (_, "toString" | "to_string" | "ToString") => {
                Some(format!("put it in a string: `\"{{{text}}}\"`"))
            }
            _ if usual.is_some() => None,
            (Type::Record(record), _)
                if self
                    .checker
                    .field_index(Owner::Record(*record), method)
                    .is_some() =>
            {
                Some("it is a field: leave out the parentheses".to_owned())
            }
            _ if is_function => Some(format!("it is a function: write `{method}({text}, …)`")),
            _ => None,
        };
        let message = format!(
            "`{}` has no method `{method}`",
            self.type_name(&receiver.ty)
        );
        let diagnostic = Diagnostic::new(Code::UNKNOWN_MEMBER, name.span, message);
        self.report(match (help, usual) {
            (Some(help), _) => diagnostic.help(help),
            (None, Some(usual)) => meant(diagnostic, usual),
            (None, None) => {
                let help = format!(
                    "it has no methods: declare `fn {method}`, and write `{method}({text}, …)`"
                );
                one_of(diagnostic.help(help), method, &methods)
            }
        });
    }
}

impl Of {
    fn within(self, receiver: &Type) -> Type {
        // A string's elements are strings.
        let (key, element) = match receiver {
            Type::Map(key, value) => (&**key, &**value),
            Type::List(element) => (&Type::Int, &**element),
            other => (&Type::Int, other),
        };
        match self {
            Self::Nothing => Type::Nothing,
            Self::Int => Type::Int,
            Self::Float => Type::Float,
            Self::Boolean => Type::Boolean,
            Self::Vec2 => Type::Vec2,
            Self::Same => receiver.clone(),
            Self::Key => key.clone(),
            Self::Element => element.clone(),
            Self::MaybeInt => Type::Int.optional(),
            Self::MaybeElement => element.clone().optional(),
            Self::Keys => key.clone().list(),
            Self::Elements => element.clone().list(),
        }
    }
}

fn without_parts(ty: Type) -> Type {
    match ty {
        Type::Entity(_) => Type::ENTITY,
        Type::Optional(inner) => without_parts(*inner).optional(),
        other => other,
    }
}
