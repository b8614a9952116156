//! A script's frame, read with the help of the schema.

use gamelang_builtins::schema::{Field, Held, Role, Schema, Script, Shape, Stop, StopKind, Strand};

use super::Value;

/// Where one strand of a script stands, and what it holds there.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    schema: &'a Schema,
    pub script: &'a Script,
    pub strand: usize,
    /// The position of its stop.
    pub variant: usize,
    pub values: &'a [Value],
}

/// A frame as people think of it: without the strands of `defer` and `hurry`, or hidden variables.
pub(crate) struct Standing<'a> {
    pub script: &'a str,
    pub kind: StopKind,
    /// In the file.
    pub line: Option<usize>,
    pub ticks_left: Option<i32>,
    pub variables: Vec<(&'a Field, &'a Value)>,
    /// The branches, or the script that it has called.
    pub inside: Vec<Standing<'a>>,
}

/// The type of the record that a stop holds.
pub(crate) fn stop_record(schema: &Schema, strand: &Strand, stop: usize) -> Option<usize> {
    match schema.fields(strand.frame, stop).first()?.shape {
        Shape::Named(record) => Some(record),
        _ => None,
    }
}

pub(crate) fn stop_fields<'a>(schema: &'a Schema, strand: &Strand, stop: usize) -> &'a [Field] {
    stop_record(schema, strand, stop).map_or(&[], |record| schema.fields(record, 0))
}

/// The position of the script whose frames have this shape.
pub(crate) fn script_in(schema: &Schema, shape: &Shape) -> Option<usize> {
    match *shape {
        Shape::Named(ty) => schema.script_of(ty),
        _ => None,
    }
}

/// The number in a record's field with this role.
fn count_in(fields: &[Field], values: &[Value], role: Role) -> Option<i32> {
    match values.get(fields.iter().position(|it| it.role == role)?)? {
        Value::Int(count) => Some(*count),
        _ => None,
    }
}

/// The steps that a started script has yet to sleep, given its entity's components by their types.
pub(crate) fn sleep_of<'a>(
    schema: &Schema,
    components: impl IntoIterator<Item = (usize, &'a Value)>,
) -> i32 {
    let sleep = components.into_iter().find_map(|(ty, value)| match value {
        Value::Record(values) => count_in(schema.fields(ty, 0), values, Role::Sleep),
        _ => None,
    });
    sleep.unwrap_or(0)
}

/// The age against which the scripts in a record count their timers.
pub(crate) fn clock_in(fields: &[Field], values: &[Value], sleep: i32) -> i32 {
    let lifetime = || Some(count_in(fields, values, Role::Lifetime)?.wrapping_sub(sleep));
    (count_in(fields, values, Role::Age).or_else(lifetime)).unwrap_or(0)
}

impl<'a> Frame<'a> {
    /// That of a script's body, if the value is one.
    pub fn of(schema: &'a Schema, shape: &Shape, value: &'a Value) -> Option<Self> {
        let script = &schema.scripts[script_in(schema, shape)?];
        Self::of_strand(schema, script, 0, value)
    }

    fn of_strand(
        schema: &'a Schema,
        script: &'a Script,
        strand: usize,
        value: &'a Value,
    ) -> Option<Self> {
        let Value::Variant(variant, held) = value else {
            return None;
        };
        Some(Self {
            schema,
            script,
            strand,
            variant: *variant as usize,
            values: match held.first() {
                Some(Value::Record(values)) => values,
                _ => &[],
            },
        })
    }

    pub fn stop(self) -> &'a Stop {
        &self.script.strands[self.strand].stops[self.variant]
    }

    pub fn fields(self) -> &'a [Field] {
        stop_fields(self.schema, &self.script.strands[self.strand], self.variant)
    }

    pub fn count(self, is_it: impl Fn(&Held) -> bool) -> Option<i32> {
        match self.values[self.stop().fields.iter().position(is_it)?] {
            Value::Int(count) => Some(count),
            _ => None,
        }
    }

    /// Itself and the strands inside it, at any depth, but not the scripts that they have called.
    pub fn strands(self) -> Vec<Self> {
        let (mut all, mut next) = (vec![self], 0);
        while let Some(&frame) = all.get(next) {
            all.extend(frame.inside().filter(|it| it.strand != 0));
            next += 1;
        }
        all
    }

    fn parts(self) -> impl Iterator<Item = (&'a Held, (&'a Field, &'a Value))> {
        (self.stop().fields.iter()).zip(self.fields().iter().zip(self.values))
    }

    fn inside(self) -> impl Iterator<Item = Self> {
        (self.parts()).filter_map(move |(held, (field, value))| match *held {
            Held::Strand(strand) => Self::of_strand(self.schema, self.script, strand, value),
            Held::Callee => Self::of(self.schema, &field.shape, value),
            _ => None,
        })
    }

    /// `now` is the age against which it counts its timers.
    pub fn standing(self, now: i32) -> Standing<'a> {
        let (stop, lines) = (self.stop(), &self.script.lines);
        let variables = self.parts().filter(|(held, (field, value))| {
            let is_unset = stop.kind == StopKind::Edited && **value == Value::Null;
            let is_written = !variable_name(field).contains(' ');
            matches!(held, Held::Variable { .. }) && is_written && !is_unset
        });
        let mut variables = Vec::from_iter(variables.map(|(_, variable)| variable));
        let mut inside = Vec::from_iter(self.inside().map(|it| it.standing(now)));
        if matches!(stop.kind, StopKind::Hurry | StopKind::Cleanup)
            && let Some(mut inner) = inside.pop()
        {
            variables.append(&mut inner.variables);
            return Standing { variables, ..inner };
        }
        let line = match stop.kind {
            StopKind::Ended => None,
            StopKind::Edited => self.entry().and_then(|it| it.checked_rem(lines.len())),
            _ => stop.line,
        };
        let due = self.count(|it| *it == Held::Due);
        let rounds = (self.count(|it| matches!(it, Held::Delay(_))))
            .zip(self.count(|it| matches!(it, Held::Waited(_))))
            .filter(|_| stop.kind == StopKind::Round);
        Standing {
            script: &self.script.name.current,
            kind: stop.kind,
            line: line.map(|it| lines[it].number),
            ticks_left: (due.map(|due| (due, now)).or(rounds)).map(|it| it.0.wrapping_sub(it.1)),
            variables,
            inside,
        }
    }

    /// The line of the entry at which an edited strand will go on, unless it will end.
    pub fn entry(self) -> Option<usize> {
        usize::try_from(self.count(|it| *it == Held::Line)?).ok()
    }
}

/// Without the number that tells it from another of that name.
pub(crate) fn variable_name(field: &Field) -> &str {
    let name = &*field.name.current;
    match name.rsplit_once(' ') {
        Some((word, number)) if number.bytes().all(|it| it.is_ascii_digit()) => word,
        _ => name,
    }
}

impl Standing<'_> {
    /// What it is doing, much as the program says it.
    pub fn activity(&self) -> &'static str {
        match self.kind {
            StopKind::Start | StopKind::Edited if self.line.is_some() => "ready",
            StopKind::Step => "wait",
            StopKind::Ticks => "wait ticks",
            StopKind::Until => "wait until",
            StopKind::Event => "wait event",
            StopKind::Round => "for over",
            StopKind::Call => "call",
            StopKind::Together => "together",
            StopKind::Race => "race",
            _ => "ended",
        }
    }
}
