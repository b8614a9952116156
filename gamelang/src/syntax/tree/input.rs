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
    Single(Box<Gesture>),
    /// `(KEY_LEFT, KEY_RIGHT)`: one or more.
    Tuple(Vec<Gesture>),
}

/// `KEY_S then KEY_S + KEY_D within 0.2 seconds`. Most have one step and no time.
#[derive(Clone, Debug)]
pub struct Gesture {
    /// `null` has none.
    pub steps: Vec<GestureStep>,
    pub within: Option<Duration>,
    pub span: Span,
}

/// `KEY_DOWN`, `KEY_DOWN + KEY_LEFT`, `KEY_J held 0.5 seconds`
#[derive(Clone, Debug)]
pub struct GestureStep {
    pub chord: Vec<Input>,
    pub held: Option<Duration>,
}

/// `KEY_C`, `jump.pressed`, `CONTROLLER_RT > 0.3`
#[derive(Clone, Debug)]
pub struct Input {
    pub path: Path,
    pub threshold: Option<Expression>,
}

/// `context Menu.{Main, Options} { confirm, scroll }`
#[derive(Clone, Debug)]
pub struct Context {
    pub states: StateSet,
    pub actions: Vec<Name>,
    pub children: Vec<Context>,
}
