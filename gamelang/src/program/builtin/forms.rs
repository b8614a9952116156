//! The built-ins that take more than values, and so have no row in the table but code of their own.

use super::RuleKind;

/// A name, what may follow it, and its docs.
pub type Form = (&'static str, &'static [&'static str], &'static str);

#[rustfmt::skip]
pub const FUNCTIONS: &[Form] = &[
    ("print", &["(value)"], "Prints the value as one line."),
    ("query", &["(A, B, !C) -> List[Entity[A, B]]"], "The living entities that have `A` and `B` but no `C`, in spawn order."),
    ("near", &["(at, radius: Float, A, B, !C) -> List[Entity[A, B]]"], "Those of `query(A, B, !C)` whose `A` is at most `radius` from `at`. `A` must wrap a vector."),
    ("interpolate", &["(component)"], "In a render system: `lerp(component.previous, component, alpha)`, also for a field of it."),
    ("extrapolate", &["(component)"], "In a render system: `lerp(component.previous, component, 1 + alpha)`, also for a field of it."),
];

const INPUT: &[&str] = &["(input, player: Int = 0)"];

#[rustfmt::skip]
pub const TEST_COMMANDS: &[Form] = &[
    ("step", &["(ticks: Int = 1)"], "In a test: runs this many ticks."),
    ("press", INPUT, "In a test: sets a key or a control to level 1, for the next tick to see."),
    ("release", INPUT, "In a test: sets a key or a control to level 0, for the next tick to see."),
    ("tap", INPUT, "In a test: presses and releases a key or a control."),
    ("setLevel", &["(input, level: Float, player: Int = 0)"], "In a test: sets a control's level, clamped to 0 to 1."),
    ("movePointer", &["(motion: Vec2)"], "In a test: adds to the next tick's `Mouse.delta`. Its y grows downward."),
    ("setPointer", &["(position: Vec2)"], "In a test: sets `Mouse.position`, from the next tick on."),
    ("typeText", &["(text: String)"], "In a test: adds to the next tick's `Keyboard.text`."),
    ("takeFaults", &["() -> Int"], "In a test: gives the number of the game's faults since the last call, and forgives them."),
    ("saveAndLoad", &["()"], "In a test: saves the game, and goes on in a fresh world that has loaded it."),
];

/// A list's methods that take a rule, each with the Rust method that defines it.
#[rustfmt::skip]
pub const RULES: &[(RuleKind, &str, Form)] = &[
    (RuleKind::SortBy, "sorted_by_rule", ("sortBy", &["(element: T => key)"], "Sorts the list in place by the rule's results, lowest first.")),
    (RuleKind::MinBy, "min_by", ("minBy", &["(element: T => key) -> T?"], "The first element for which the rule gives the lowest result, or `null`.")),
    (RuleKind::MaxBy, "max_by", ("maxBy", &["(element: T => key) -> T?"], "The first element for which the rule gives the highest result, or `null`.")),
    (RuleKind::Filter, "filter", ("filter", &["(element: T => Boolean) -> List[T]"], "The elements for which the rule is true.")),
    (RuleKind::Map, "map", ("map", &["(element: T => U) -> List[U]"], "A list of the rule's results.")),
    (RuleKind::Any, "any", ("any", &["(element: T => Boolean) -> Boolean"], "Whether the rule is true for some element. It stops at the first.")),
];

pub fn is_test_command(name: &str) -> bool {
    TEST_COMMANDS.iter().any(|form| form.0 == name)
}
