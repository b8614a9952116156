//! What a traced program tells of its input, and of the presses that will do nothing.

use crate::input::{Binding, Change, Miss, Origin, StatePath, Step};
use crate::inspection::{is_machine, machine};
use crate::tick::context::Context;
use crate::tick::program::Program;
use crate::tick::state::SourceLine;
use crate::{Controls, StateInfo, TraceKind, Vec2};

/// Where each action, or each context, is declared.
type Lines<'a> = &'a [(&'a str, u32)];

impl<P: Program> Context<'_, P> {
    /// Tells of what has come from the host, before the input is sampled.
    pub fn trace_outside(&mut self, actions: Lines, contexts: Lines) {
        self.state_mut().queue.trace_all();
        let pending = self.state_mut().controls.pending_mut().clone();
        let mut entries = Vec::new();
        if !pending.changes.is_empty() {
            let mut holding = vec![false; contexts.len()];
            P::contexts(self, &mut holding);
            let misses = self.input().dry_run(&pending, &holding);
            for (change, misses) in pending.changes.iter().zip(misses) {
                entries.push(describe_change(self.input(), change, actions));
                for miss in misses {
                    let (reason, place) = explain(self, change.player, miss, actions, contexts);
                    let text = format!(
                        "{}{}: {reason}",
                        change.input,
                        by(self.input(), change.player)
                    );
                    entries.push((TraceKind::Ignored, text, place));
                }
            }
        }
        let state = self.state_mut();
        let mut tracer = state.reports.tracer(state.tick);
        for (kind, text, place) in entries {
            tracer.add(kind, text, place);
        }
        let mut tell = |text| tracer.add(TraceKind::Input, text, None);
        if let Some(Vec2 { x, y }) = pending.pointer {
            tell(format!("Mouse.position = ({x:?}, {y:?})"));
        }
        if pending.motion != Vec2::ZERO {
            let Vec2 { x, y } = pending.motion;
            tell(format!("Mouse.delta = ({x:?}, {y:?})"));
        }
        if !pending.text.is_empty() {
            tell(format!("Keyboard.text = {:?}", &*pending.text));
        }
    }
}

/// Each action is followed by its place, and that of the last is the entry's own.
fn describe_change(
    controls: &Controls,
    change: &Change,
    lines: Lines,
) -> (TraceKind, String, Option<SourceLine>) {
    let by = by(controls, change.player);
    let mut text = format!("{} = {:?}{by}", change.input, change.level);
    let (own, mut last) = (Origin::Input(change.input), None);
    for (action, line) in controls.actions(change.player).iter().zip(lines) {
        let mut sources = action.bindings.iter().flat_map(Binding::sources);
        if sources.any(|source| source.origin == own) {
            text += &match last.replace(*line) {
                None => format!(" for {}", action.name),
                Some((file, line)) => format!(" ({file}:{line}), {}", action.name),
            };
        }
    }
    (TraceKind::Input, text, last.map(place))
}

fn explain<P: Program>(
    game: &Context<'_, P>,
    player: usize,
    miss: Miss,
    actions: Lines,
    contexts: Lines,
) -> (String, Option<SourceLine>) {
    let name = |action: usize| &game.input().actions(player)[action].name;
    match miss {
        Miss::Unbound => ("no action is bound to it".to_owned(), None),
        Miss::Swallowed { action, by } => {
            let reason = format!("the chord of `{}` swallows `{}`", name(by), name(action));
            (reason, Some(place(actions[by])))
        }
        Miss::Inactive { action, context } => {
            let levels = &game.input().context(context).levels;
            let blocks = levels.iter().map(|paths| {
                let paths = Vec::from_iter(paths.iter().map(written));
                format!("`context {}`", paths.join(" | "))
            });
            let blocks = Vec::from_iter(blocks.rev()).join(" inside ");
            let mut machines = machine_states(game);
            machines.retain(|it| levels.iter().flatten().any(|path| path.machine == it.name));
            let states = Vec::from_iter(machines.iter().map(|it| format!("`{it}`")));
            let (name, states) = (name(action), states.join(" and "));
            let reason = format!("`{name}` is in {blocks}, but the state is {states}");
            (reason, Some(place(contexts[context])))
        }
    }
}

fn by(controls: &Controls, player: usize) -> String {
    match controls.players() {
        1 => String::new(),
        _ => format!(" by player {player}"),
    }
}

/// The game-wide machines, in the middle of a tick.
fn machine_states<P: Program>(game: &Context<'_, P>) -> Vec<StateInfo> {
    let (world, state) = game.parts();
    let printer = state.declarations.printer();
    (printer.schema.resources.iter().enumerate())
        .filter(|(_, ty)| is_machine(printer, **ty))
        .filter_map(|(index, ty)| {
            machine(printer, *ty, &state.storage.globals.value(index, world)?)
        })
        .collect()
}

fn place((file, line): (&str, u32)) -> SourceLine {
    (file.into(), line)
}

fn written(path: &StatePath) -> String {
    let steps = path.steps.iter();
    steps.fold(path.machine.clone(), |path, step| {
        let (Step::State(name) | Step::Field(name)) = step;
        path + "." + name
    })
}
