//! The states that machines are in.

use std::fmt;

use gamelang_builtins::schema::{Role, Shape};

use super::printing::{Printer, written};
use super::{FieldInfo, ScriptInfo};
use crate::data::{Value, present};

/// A machine or one of its states, with all that is inside it.
///
/// It displays as its [`path`](Self::path), and then whatever else is under way:
/// `Day.Open.Break (over Morning)`, `Day (25% to Closed)`, `Match.Playing (with Round.Fight)`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StateInfo {
    /// The machine's or the state's own, without its parents'.
    pub name: String,
    /// Those that the program declares.
    pub fields: Vec<FieldInfo>,
    /// The active child. There is none during a timed transition.
    pub child: Option<Box<StateInfo>>,
    /// The children that stack states have covered, lowest first.
    pub suspended: Vec<StateInfo>,
    /// A timed transition among its children.
    pub transition: Option<TransitionInfo>,
    /// The values of machine types that its fields hold.
    pub machines: Vec<StateInfo>,
    /// Its own scripts, in the order written.
    pub scripts: Vec<ScriptInfo>,
}

/// A timed transition that is under way.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TransitionInfo {
    /// The path that it will enter, from the child on.
    pub target: String,
    /// From 0 to 1, as the program's `progress`.
    pub progress: f32,
}

impl StateInfo {
    /// Its name and those of the active states inside it, as in `Menu.Options.Sound`.
    pub fn path(&self) -> String {
        Vec::from_iter(self.active().map(|it| &*it.name)).join(".")
    }

    fn active(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |it| it.child.as_deref())
    }
}

impl fmt::Display for StateInfo {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut notes = Vec::new();
        for state in self.active() {
            notes.extend(state.machines.iter().map(|it| format!("with {it}")));
            notes.extend(state.suspended.iter().rev().map(|it| format!("over {it}")));
            if let Some(TransitionInfo { target, progress }) = &state.transition {
                notes.push(format!("{:.0}% to {target}", progress * 100.0));
            }
        }
        out.write_str(&self.path())?;
        if !notes.is_empty() {
            write!(out, " ({})", notes.join(", "))?;
        }
        Ok(())
    }
}

/// `None` unless the value is a machine.
pub(crate) fn machine(printer: Printer<'_>, ty: usize, value: &Value) -> Option<StateInfo> {
    let Value::Record(values) = value else {
        return None;
    };
    let name = &printer.schema.types[ty].name.current;
    is_machine(printer, ty).then(|| state(printer, name, ty, values))
}

pub(crate) fn is_machine(printer: Printer<'_>, ty: usize) -> bool {
    (printer.schema.fields(ty, 0).iter()).any(|it| it.role == Role::Age)
}

fn state(printer: Printer<'_>, name: &str, ty: usize, values: &[Value]) -> StateInfo {
    let fields = printer.schema.fields(ty, 0);
    let position = |role| fields.iter().position(|it| it.role == role);
    let part = |role| Some(&values[position(role)?]);
    let child = |value: &Value| {
        let children = named(&fields[position(Role::Child)?].shape)?;
        let (name, ty, values) = printer.held(children, value)?;
        Some(state(printer, name, ty, values))
    };
    StateInfo {
        name: name.to_owned(),
        fields: printer.fields(ty, values),
        child: part(Role::Child).and_then(child).map(Box::new),
        suspended: match part(Role::Covered) {
            Some(Value::List(covered)) => covered.iter().filter_map(child).collect(),
            _ => Vec::new(),
        },
        transition: part(Role::Next).and_then(child).map(|next| TransitionInfo {
            target: next.path(),
            progress: match part(Role::Progress) {
                Some(Value::Float(progress)) => *progress,
                _ => 0.0,
            },
        }),
        machines: written(printer.schema, ty, values)
            .filter_map(|(field, value)| machine(printer, named(&field.shape)?, value))
            .collect(),
        scripts: printer.scripts(ty, values, 0),
    }
}

fn named(shape: &Shape) -> Option<usize> {
    match present(shape) {
        Shape::Named(ty) => Some(*ty),
        _ => None,
    }
}
