//! The built-in methods, with their parameters and results.

use crate::program::{Builtin, Mutation, RuleKind, Type};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Receiver {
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
pub(super) enum Of {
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
pub(super) enum Operation {
    Read(Builtin),
    Change(Mutation),
}

pub(super) type Method = (
    Receiver,
    &'static str,
    Operation,
    &'static [(&'static str, Of)],
    Of,
);

#[rustfmt::skip]
pub(super) const METHODS: &[Method] = {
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

pub(super) const RULES: [(&str, RuleKind); 6] = [
    ("sortBy", RuleKind::SortBy),
    ("minBy", RuleKind::MinBy),
    ("maxBy", RuleKind::MaxBy),
    ("filter", RuleKind::Filter),
    ("map", RuleKind::Map),
    ("any", RuleKind::Any),
];

impl Of {
    pub(super) fn within(self, receiver: &Type) -> Type {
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
