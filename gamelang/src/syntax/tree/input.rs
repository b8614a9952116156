//! Input actions and their contexts.

use super::*;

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

pub type InputBinding = Spanned<InputBindingKind>;

#[derive(Clone, Debug)]
pub enum InputBindingKind {
    /// `KEY_DOWN`, or `KEY_DOWN + KEY_LEFT`.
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
}
