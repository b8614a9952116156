//! The fields that machines need beyond those that a program can see.

use std::collections::{BTreeMap, BTreeSet};

use super::{parent_of, timed_targets};
use crate::program::checked::*;

/// Where a state's record keeps them.
#[derive(Default)]
pub struct Hidden {
    /// In the root of a component or a value: whether its first `enter` blocks have run.
    pub started: Option<usize>,
    /// By member: the age at which an `after` fires, or 0 once it has, and the period of an `every`
    /// that is not constant.
    pub durations: BTreeMap<usize, usize>,
    pub pending: Option<Pending>,
}

/// A timed transition among a state's children.
#[derive(Clone, Copy)]
pub struct Pending {
    /// The variant of the children's enum that stands for no child.
    pub between: usize,
    /// The field with the child to come. It is null exactly when the enum is not `Between`.
    pub next: usize,
    /// The field with the steps so far.
    pub waited: usize,
    /// The field with the steps in all.
    pub delay: usize,
}

pub fn add_hidden_fields(program: &mut Program) -> Arena<StateId, Hidden> {
    // The states that an `over` can leave without a child.
    let mut parents = BTreeSet::new();
    for (source, state) in program.states.iter() {
        for target in state.members.iter().flat_map(timed_targets) {
            let entered = program.outermost_entered(source, target).into_iter();
            parents.extend(entered.map(|state| parent_of(program, state)));
        }
    }
    let states = program.states.ids();
    let hide = |state| Hidden {
        started: add_started(program, state),
        durations: add_durations(program, state),
        pending: (parents.contains(&state)).then(|| add_pending(program, state)),
    };
    states.map(hide).collect()
}

fn add_started(program: &mut Program, id: StateId) -> Option<usize> {
    let state = &program.states[id];
    let is_game_wide = matches!(program.machine_kind(id), MachineKind::GameWide(..));
    let default = build::boolean(false, state.header.span);
    (state.parent.is_none() && !is_game_wide).then(|| add_field(program, id, "started", default))
}

fn add_durations(program: &mut Program, state: StateId) -> BTreeMap<usize, usize> {
    let mut durations = BTreeMap::new();
    let (mut deadlines, mut periods) = (0, 0);
    for index in 0..program.states[state].members.len() {
        let member = &program.states[state].members[index];
        let Some(timer) = member.timer else {
            continue;
        };
        let (word, count) = match &member.trigger {
            Trigger::Every(period) if timer.constant.is_some() && is_plain(&period.value) => {
                continue;
            }
            Trigger::Every(_) => ("period", &mut periods),
            _ => ("deadline", &mut deadlines),
        };
        *count += 1;
        let name = match *count {
            1 => word.to_owned(),
            _ => format!("{word} {count}"),
        };
        // A state that was saved before it had this timer takes the default.
        let default = build::int(timer.constant.unwrap_or(0), member.span);
        let field = add_field(program, state, &name, default);
        program.states[state].timers.push((field, timer.wording));
        durations.insert(index, field);
    }
    durations
}

/// Whether a period is written without arithmetic. Any other has a field, which checksums count.
fn is_plain(period: &Expr) -> bool {
    match &period.kind {
        ExprKind::Builtin(Builtin::SecondsToPeriod, seconds) => seconds[0].is_constant(),
        _ => period.is_constant(),
    }
}

fn add_pending(program: &mut Program, parent: StateId) -> Pending {
    let State { header, layout, .. } = &program.states[parent];
    let (span, (_, children)) = (header.span, layout.children.expect("it is a parent"));
    let variants = &mut program.enums[children].variants;
    variants.push(Variant {
        header: Header::synthetic("Between", span),
        fields: Vec::new(),
    });
    let none = build::null(Type::Enum(children).optional(), span);
    Pending {
        between: variants.len() - 1,
        next: add_field(program, parent, "next", none),
        waited: add_field(program, parent, "waited", build::int(0, span)),
        delay: add_field(program, parent, "delay", build::int(1, span)),
    }
}

fn add_field(program: &mut Program, state: StateId, name: &str, default: Expr) -> usize {
    let record = &mut program.records[program.states[state].record];
    crate::lower::add_field(record, Header::synthetic(name, default.span), default)
}
