//! Input actions and their contexts.

mod bindings;

use gamelang_builtins::input::{self, Kind};

use super::machines::any_exists;
use super::prelude::*;
use super::slots::Slots;
use crate::syntax::tree::ActionKind;

const DIRECTIONS: &str = "None Up UpRight Right DownRight Down DownLeft Left UpLeft";

/// What the checker knows of actions, beyond the program's input table.
#[derive(Default)]
pub(super) struct Actions {
    /// The action that raises each input event.
    by_event: HashMap<EventId, usize>,
    kinds: Vec<Kind>,
    /// The built-in enum of `direction` actions.
    direction: Option<EnumId>,
}

impl Actions {
    /// Gives an action its row in the input table, without bindings.
    pub fn declare(
        &mut self,
        header: Header,
        written: &ActionKind,
        program: &mut Program,
        slots: &mut Slots,
    ) -> Symbol {
        let kind = match written {
            ActionKind::Event => Kind::Event,
            ActionKind::Button => Kind::Button,
            ActionKind::Axis => Kind::Axis,
            ActionKind::FullAxis => Kind::FullAxis,
            ActionKind::Direction => Kind::Direction,
            ActionKind::Vector => Kind::Vector,
            ActionKind::Repeat { .. } => Kind::Repeat { after: 1, every: 1 },
        };
        let index = program.input.actions.len();
        let event = kind.is_event().then(|| {
            let record = program.new_record(header.clone());
            program.records[record].fields =
                slots.define_lone(Owner::Record(record), "player", Type::Int, header.span);
            program.events.push(Event { record })
        });
        self.kinds.push(kind);
        self.by_event.extend(event.map(|event| (event, index)));
        (program.input.table.actions).push(input::Action::new(&header.identity.key, kind));
        program.input.actions.push(Action { header, event });
        event.map_or(Symbol::Action(index), Symbol::Event)
    }

    pub fn declare_direction(&mut self, program: &mut Program) -> Symbol {
        let header = |name| Header::synthetic(name, Span::default());
        let variant = |name| Variant {
            header: header(name),
            fields: Vec::new(),
        };
        let id = program.enums.push(Enum {
            header: header("Direction"),
            variants: DIRECTIONS.split(' ').map(variant).collect(),
            kind: EnumKind::Direction,
        });
        self.direction = Some(id);
        Symbol::Enum(id)
    }

    pub fn direction(&self) -> Type {
        self.direction.map_or(Type::Invalid, Type::Enum)
    }

    /// The action that the symbol is, or that raises it.
    pub fn of(&self, symbol: Symbol) -> Option<usize> {
        match symbol {
            Symbol::Action(action) => Some(action),
            Symbol::Event(event) => self.by_event.get(&event).copied(),
            _ => None,
        }
    }

    /// What the action's bare name reads.
    pub fn reading(&self, action: usize) -> (Builtin, Type) {
        match self.kinds[action] {
            Kind::Axis | Kind::FullAxis => (Builtin::Axis, Type::Float),
            Kind::Vector => (Builtin::Vector, Type::Vec2),
            Kind::Direction => (Builtin::Direction, self.direction()),
            Kind::Button | Kind::Event | Kind::Repeat { .. } => (Builtin::Down, Type::Boolean),
            other => unreachable!("no declaration gives {other:?}"),
        }
    }
}

pub(super) fn check(checker: &mut Checker, actions: &[&tree::Action], contexts: &[&tree::Context]) {
    checker.program.input.table.players = checker.program.settings.players as usize;
    let mut is_whole = true;
    for (index, written) in actions.iter().enumerate() {
        is_whole &= bindings::check_action(checker, index, written);
    }
    for written in contexts {
        is_whole &= check_context(checker, written, input::Context { levels: Vec::new() }, &[]);
    }
    let (input, sink) = (&checker.program.input, &mut checker.diagnostics);
    // An action or a context that is missing could have kept two others apart.
    if is_whole && !sink.has_unreadable_declarations && !report_cycles(input, sink) {
        report_conflicts(&input.table, actions, sink);
    }
}

/// Gives false if anything in it had to be left out.
fn check_context(
    checker: &mut Checker,
    written: &tree::Context,
    outer: input::Context,
    holds: &[Expr],
) -> bool {
    let reached = machines::game_states(checker, &written.states, Presence::Active);
    let mut is_whole = reached.len() == written.states.paths().len();
    let (paths, places): (Vec<_>, _) = reached.into_iter().unzip();
    let context = outer.and_any_of(paths);
    let holds = [holds, &[any_exists(places, written.states.span)]].concat();
    let input = &mut checker.program.input;
    let index = input.table.contexts.len();
    input.table.contexts.push(context.clone());
    (input.conditions).extend(build::joined(Binary::And, holds.clone()));
    for name in &written.actions {
        let Some(action) = checker.find(name, "input action", |it, symbol| it.actions.of(symbol))
        else {
            is_whole = false;
            continue;
        };
        let contexts = &mut checker.program.input.table.actions[action].contexts;
        if contexts.last() != Some(&index) {
            contexts.push(index);
        }
    }
    for child in &written.children {
        is_whole &= check_context(checker, child, context.clone(), &holds);
    }
    is_whole
}

/// Gives whether there were any.
fn report_cycles(input: &Input<Checked>, sink: &mut Diagnostics) -> bool {
    let cycles = input.table.cycles();
    for cycle in &cycles {
        let mut headers = cycle.iter().map(|it| &input.actions[*it].header);
        let Some(first) = headers.next() else {
            continue;
        };
        let message = format!("`{}` is made from itself", first.name);
        let error = Diagnostic::new(Code::ACTION_CYCLE, first.span, message)
            .help("bind one of these actions to a key or a control instead");
        let error = headers.fold(error, |error, it| error.related(it.span, "by way of this"));
        sink.report(error);
    }
    !cycles.is_empty()
}

fn report_conflicts(table: &input::Table, actions: &[&tree::Action], sink: &mut Diagnostics) {
    let locate = |position: input::Position| {
        let action = actions[position.action];
        let binding = &action.bindings[position.binding];
        let span = match &binding.kind {
            tree::InputBindingKind::Tuple(parts) => parts[position.part].span,
            _ => binding.span,
        };
        (&action.name.text, span)
    };
    for conflict in table.conflicts() {
        let ((first, first_span), (second, span)) =
            (locate(conflict.first), locate(conflict.second));
        let input = conflict.input;
        let message =
            format!("`{second}` and `{first}` share `{input}`, and can be active together");
        let help = format!(
            "choose another input, or put them in the contexts of sibling states; to share it on purpose, declare `axis shared = {input}` and bind both to `shared`"
        );
        sink.emit(Code::INPUT_CONFLICT, span, message)
            .related(first_span, format!("`{first}` uses it here"))
            .help(help);
    }
}
