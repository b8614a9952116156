//! What a file says of its program's scripts, and what must hold of that.

use std::collections::HashSet;

use gamelang_builtins::schema::{
    Body, Field, Held, Line, Role, Schema, Script, Shape, StopKind, Strand,
};

use crate::data::{Frame, Value, script_in, stop_fields, stop_record};

/// Beyond what compiles. It bounds each walk from a statement to the top of its script.
const MAX_DEPTH: usize = 1024;

/// The fields that hold the frames of states' scripts, and of started ones.
pub(super) fn holders(schema: &Schema) -> impl Iterator<Item = &Field> {
    let fields = schema.types.iter().flat_map(|it| match &it.body {
        Body::Record(fields) => &fields[..],
        _ => &[],
    });
    fields.filter(|field| field.role == Role::Frame)
}

/// Whether each position in the scripts is in range, and each stop is like its variant.
pub(super) fn are_sound(schema: &Schema) -> bool {
    let mut frames = HashSet::new();
    let is_own = |it: &Strand| frames.insert(it.frame) && has_its_frame(it, schema);
    let mut held = HashSet::new();
    let is_held = |it: &Field| script_in(schema, &it.shape).is_some_and(|it| held.insert(it));
    schema.scripts.iter().all(|it| !it.strands.is_empty())
        && schema.scripts.is_sorted_by_key(|it| it.strands[0].frame)
        && (schema.scripts.iter().flat_map(|it| &it.strands)).all(is_own)
        && (schema.scripts.iter()).all(|it| is_tree(&it.lines) && has_sound_stops(it, schema))
        && holders(schema).all(is_held)
}

/// Whether the value is a frame that no turn could have left so.
pub(super) fn is_impossible(schema: &Schema, ty: usize, value: &Value) -> bool {
    let frame = Frame::of(schema, &Shape::Named(ty), value);
    frame.is_some_and(|it| (it.strands().iter()).any(|it| it.stop().kind == StopKind::Passing))
}

fn has_its_frame(strand: &Strand, schema: &Schema) -> bool {
    let Some(Body::Choice { variants, .. }) = schema.types.get(strand.frame).map(|it| &it.body)
    else {
        return false;
    };
    let is_record = |ty: usize| matches!(schema.types[ty].body, Body::Record(_));
    let fits = |stop: usize| {
        stop_record(schema, strand, stop).is_none_or(is_record)
            && stop_fields(schema, strand, stop).len() == strand.stops[stop].fields.len()
    };
    let first = strand.stops.iter().take(2).map(|it| it.kind);
    first.eq([StopKind::Start, StopKind::Ended])
        && variants.len() == strand.stops.len()
        && (0..variants.len()).all(fits)
}

/// Whether each statement comes straight before those inside it.
fn is_tree(lines: &[Line]) -> bool {
    let mut around = Vec::new();
    lines.iter().enumerate().all(|(index, line)| {
        let parent = line.parent.map(|(parent, _)| parent);
        while around.pop_if(|it| Some(*it) != parent).is_some() {}
        let is_inside = around.last().copied() == parent;
        around.push(index);
        is_inside && around.len() <= MAX_DEPTH
    })
}

fn has_sound_stops(script: &Script, schema: &Schema) -> bool {
    let (count, mut placed) = (script.lines.len(), HashSet::from([0]));
    let mut stops = (script.strands.iter()).flat_map(|strand| {
        (strand.stops.iter().enumerate())
            .map(move |(it, stop)| (stop, stop_fields(schema, strand, it)))
    });
    stops.all(|(stop, fields)| {
        let is_sound = |(held, field): (&Held, &Field)| match *held {
            Held::Variable { line, .. } => line.is_none_or(|it| it < count),
            Held::Waited(line) | Held::Delay(line) => line < count,
            Held::Strand(inner) => {
                let shape = script.strands.get(inner).map(|it| Shape::Named(it.frame));
                shape.as_ref() == Some(&field.shape)
                    && (stop.kind == StopKind::Passing
                        || stop.kind.holds_strands() && placed.insert(inner))
            }
            Held::Callee => script_in(schema, &field.shape).is_some(),
            Held::Due | Held::Value | Held::Line => true,
        };
        let needs_line = stop.kind.is_wait() || stop.kind.holds_strands();
        stop.line.map_or(!needs_line, |it| it < count)
            && stop.fields.iter().zip(fields).all(is_sound)
            && (stop.entries.iter())
                .all(|it| it.line < 2 * count && it.needs.iter().all(|it| *it < fields.len()))
    })
}
