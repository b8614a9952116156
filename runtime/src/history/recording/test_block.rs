//! A recording as the text of a `test` block.

use std::collections::BTreeMap;

use crate::data::vector;
use crate::saving::TypeName;
use gamelang_builtins::schema::{Body, Role, Schema, Shape};
use glam::Vec2;

use super::tracks::{InputEntry, Recording};
use crate::data::{EventImage, Value};
use crate::input::Change;

/// The words that cannot be names.
const RESERVED: &str = "_ let var mut if else match for in while break continue return true false \
    null self is has spawn despawn raise goto assert";

impl Recording {
    /// The text of a `test` block that plays the same input and events, to which only an `assert`
    /// needs adding. Comments in it give the seed, and say what a test cannot repeat.
    pub fn to_test(&self, name: &str) -> String {
        let mut statements = BTreeMap::<u32, Vec<String>>::new();
        for (position, raised) in &self.events {
            let statement = raise(&self.schema, raised);
            statements.entry(*position).or_default().push(statement);
        }
        for (position, entry) in &self.input_entries {
            statements.entry(*position).or_default().push(input(entry));
        }
        statements.entry(self.length).or_default();

        let mut lines = self.caveats();
        let mut reached = 0;
        for (position, statements) in statements {
            match position - std::mem::replace(&mut reached, position) {
                0 => {}
                1 => lines.push("step()".to_owned()),
                ticks => lines.push(format!("step({ticks})")),
            }
            lines.extend(statements);
        }
        let name = name.replace(|letter| !is_writable(letter), " ");
        let body: String = lines.iter().flat_map(|line| ["    ", line, "\n"]).collect();
        format!("test {} {{\n{body}}}\n", quoted(&name))
    }

    fn caveats(&self) -> Vec<String> {
        let mut caveats = vec![format!("Run this with `--seed {}`.", self.seed)];
        caveats.push(match self.first_tick {
            0 => "Whatever the host spawned or set before the first tick must be done here.".into(),
            tick => format!("A test starts afresh, but the recording began at tick {tick}."),
        });
        let mut note = |first: Option<u32>, before: &str, after: &str| {
            let tick = first.map(|position| self.tick_at(position + 1));
            caveats.extend(tick.map(|tick| format!("{before} (first in tick {tick}), {after}.")));
        };
        let rebound = self.bindings.iter().find(|(_, it)| !it.are_defaults);
        note(
            rebound.map(|(position, _)| *position),
            "Actions were rebound",
            "but a test has the default bindings",
        );
        note(
            self.events.first().map(|(position, _)| *position),
            "The host raised events",
            "which a test handles just before their tick and not in it",
        );
        note(
            (self.changes.iter().flatten().next()).map(|(position, _)| *position),
            "The host changed the game",
            "which must be done here too",
        );
        caveats.iter().map(|text| format!("// {text}")).collect()
    }
}

fn input(entry: &InputEntry) -> String {
    let vector = |it: &Vec2| format!("vec2({}, {})", float(it.x), float(it.y));
    match entry {
        InputEntry::Level(change) => level(change),
        InputEntry::Pointer(position) => format!("setPointer({})", vector(position)),
        InputEntry::Motion(motion) => format!("movePointer({})", vector(motion)),
        InputEntry::Typed(text) if text.chars().all(is_writable) => {
            format!("typeText({})", quoted(text))
        }
        InputEntry::Typed(text) => format!(
            "// A test cannot type {:?}: it holds a character that has no escape.",
            text.as_str()
        ),
    }
}

fn level(
    &Change {
        player,
        input,
        level,
    }: &Change,
) -> String {
    let player = match player {
        0 => String::new(),
        _ => format!(", {player}"),
    };
    match level {
        0.0 => format!("release({input}{player})"),
        1.0 => format!("press({input}{player})"),
        _ => format!("setLevel({input}, {}{player})", float(level)),
    }
}

fn raise(schema: &Schema, raised: &EventImage) -> String {
    let ty = schema.events[raised.event];
    let name = schema.types[ty].name.current.escape_debug();
    match (
        literal(schema, &Shape::Named(ty), &raised.value),
        raised.target,
    ) {
        (Ok(event), None) => format!("raise {event}"),
        (Ok(event), Some(target)) => {
            format!("// A test has no name for this entity: raise {event} to {target}")
        }
        (Err(obstacle), _) => format!("// A test cannot raise this `{name}`: it holds {obstacle}."),
    }
}

/// An expression for a value, or what in it cannot be written.
fn literal(schema: &Schema, shape: &Shape, value: &Value) -> Result<String, &'static str> {
    let listed = |items: Result<Vec<String>, _>| items.map(|items| items.join(", "));
    Ok(match (shape, value) {
        (_, Value::Null) => "null".into(),
        (Shape::Optional(inner), _) => literal(schema, inner, value)?,
        (_, Value::Int(i32::MIN)) => "0x80000000".into(),
        (_, Value::Int(number)) => number.to_string(),
        (_, Value::Float(number)) => float(*number),
        (_, Value::Long(number)) => number.to_string(),
        (_, Value::Double(number)) => float(*number),
        (_, Value::Boolean(value)) => value.to_string(),
        (_, Value::Text(text)) if text.chars().all(is_writable) => quoted(text),
        (_, Value::Text(_)) => return Err("a character that has no escape"),
        (_, vector!()) => {
            let numbers = value.axes().map(|it| literal(schema, shape, &it));
            let constructor = TypeName(shape, schema).to_string().to_lowercase();
            format!("{constructor}({})", listed(numbers.collect())?)
        }
        (_, Value::Entity(_)) => return Err("an entity"),
        (Shape::List(element), Value::List(values)) => {
            let elements = values.iter().map(|value| literal(schema, element, value));
            format!("[{}]", listed(elements.collect())?)
        }
        (_, Value::Map(entries)) if let Some(element) = shape.of_set() => {
            let elements = entries.keys().map(|key| literal(schema, element, key));
            format!("set([{}])", listed(elements.collect())?)
        }
        (_, Value::Map(entries)) if entries.is_empty() => "[:]".into(),
        (Shape::Map(keys, values), Value::Map(entries)) => {
            let entries = entries.iter().map(|(key, value)| {
                let key = literal(schema, keys, key)?;
                Ok(format!("{key}: {}", literal(schema, values, value)?))
            });
            format!("[{}]", listed(entries.collect())?)
        }
        (Shape::Named(ty), Value::Record(values)) => constructor(schema, *ty, 0, values)?,
        (Shape::Named(ty), Value::Variant(variant, values)) => {
            constructor(schema, *ty, *variant as usize, values)?
        }
        _ => return Err("a value of an extern type"),
    })
}

fn constructor(
    schema: &Schema,
    ty: usize,
    variant: usize,
    values: &[Value],
) -> Result<String, &'static str> {
    let mut path =
        Vec::from_iter((!schema.is_tuple(ty)).then_some(&*schema.types[ty].name.current));
    if let Body::Choice { variants, .. } = &schema.types[ty].body {
        path.push(&variants[variant].name.current);
    }
    let fields = schema.fields(ty, variant);
    if fields.iter().any(|field| field.role != Role::Written) {
        return Err("a machine");
    }
    // A file may call a type anything.
    if !path.iter().copied().all(is_name) {
        return Err("a value that has no constructor");
    }
    let arguments = (fields.iter().zip(values))
        .map(|(field, value)| literal(schema, &field.shape, value))
        .collect::<Result<Vec<_>, _>>()?;
    Ok(match arguments[..] {
        [] => path.join("."),
        _ => format!("{}({})", path.join("."), arguments.join(", ")),
    })
}

fn float(number: impl Copy + std::fmt::Debug + Into<f64>) -> String {
    match number.into() {
        f64::INFINITY => "1.0 / 0.0".into(),
        f64::NEG_INFINITY => "-1.0 / 0.0".into(),
        wide if wide.is_nan() => "0.0 / 0.0".into(),
        _ => format!("{number:?}"),
    }
}

fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for letter in text.chars() {
        match letter {
            '\n' => quoted += "\\n",
            '\t' => quoted += "\\t",
            '"' | '\\' | '{' | '}' => quoted.extend(['\\', letter]),
            _ => quoted.push(letter),
        }
    }
    quoted + "\""
}

/// Whether a character can stand in a string without ending its line or turning it around.
fn is_writable(letter: char) -> bool {
    let is_layout = matches!(letter, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    matches!(letter, '\n' | '\t') || !(letter.is_control() || is_layout)
}

/// All of the language's punctuation is ASCII, so anything else is left for the compiler to judge.
fn is_name(name: &str) -> bool {
    let is_letter = |letter: char| match letter {
        '_' | '0'..='9' | 'a'..='z' | 'A'..='Z' => true,
        _ => !letter.is_ascii() && !letter.is_whitespace() && is_writable(letter),
    };
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(is_letter)
        && !RESERVED.split(' ').any(|word| word == name)
}
