//! Input actions and their contexts.

use super::{Duration, Expression, Name, Path, StateSet};
use crate::source::Span;

/// `button jump = KEY_C, CONTROLLER_RT > 0.3`. The grammar allows every binding for every kind.
#[derive(Clone, Debug)]
pub struct Action {
    pub kind: ActionKind,
    pub name: Name,
    /// Never empty.
    pub bindings: Vec<InputBinding>,
}

#[derive(Clone, Debug)]
pub enum ActionKind {
    Event,
    Button,
    Axis,
    FullAxis,
    Direction,
    Vector,
    Repeat {
        after: Box<Duration>,
        every: Box<Duration>,
    },
}

#[derive(Clone, Debug)]
pub struct InputBinding {
    pub kind: InputBindingKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum InputBindingKind {
    Single(Input),
    /// `KEY_DOWN + KEY_LEFT`: two or more.
    Chord(Vec<Input>),
    /// `(KEY_LEFT, KEY_RIGHT)`: one or more.
    Tuple(Vec<Input>),
}

/// `KEY_C`, `jump.pressed`, `CONTROLLER_RT > 0.3`
#[derive(Clone, Debug)]
pub struct Input {
    pub path: Path,
    pub threshold: Option<Expression>,
    pub span: Span,
}

/// `context Menu.{Main, Options} { confirm, scroll }`
#[derive(Clone, Debug)]
pub struct Context {
    pub states: StateSet,
    pub actions: Vec<Name>,
    pub children: Vec<Context>,
    pub span: Span,
}
