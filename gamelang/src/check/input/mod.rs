//! Input actions and their contexts.

mod bindings;

use gamelang_builtins::input::{self, Kind};

use super::machines::{Presence, any_exists, joined};
use super::{Checker, Owner, Symbol};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{Action, Binary, Event, Expr, Header, Reading, Type};
use crate::syntax::tree::{self, ActionKind};

impl Checker<'_> {
    /// Gives an action its row in the input table, without bindings.
    pub(super) fn declare_action(&mut self, header: Header, written: &ActionKind) -> Symbol {
        let kind = match written {
            ActionKind::Event => Kind::Event,
            ActionKind::Button => Kind::Button,
            ActionKind::Axis => Kind::Axis,
            ActionKind::FullAxis => Kind::FullAxis,
            ActionKind::Direction => Kind::Direction,
            ActionKind::Vector => Kind::Vector,
            ActionKind::Repeat { .. } => Kind::Repeat { after: 1, every: 1 },
        };
        let index = self.program.input.actions.len();
        let event = kind.is_event().then(|| {
            let record = self.new_record(header.clone());
            self.program.records[record].fields =
                self.define_lone_field(Owner::Record(record), "player", Type::Int, header.span);
            self.program.events.push(Event { record })
        });
        self.event_actions.extend(event.map(|event| (event, index)));
        let input = &mut self.program.input;
        input
            .table
            .actions
            .push(input::Action::new(&header.name, kind));
        input.actions.push(Action { header, event });
        event.map_or(Symbol::Action(index), Symbol::Event)
    }

    /// What the action's bare name reads.
    pub(super) fn action_reading(&self, action: usize) -> (Reading, Type) {
        match self.program.input.table.actions[action].kind {
            Kind::Axis | Kind::FullAxis => (Reading::Axis, Type::Float),
            Kind::Vector => (Reading::Vector, Type::Vec2),
            Kind::Direction => (Reading::Direction, Type::Enum(self.direction)),
            Kind::Button | Kind::Event | Kind::Repeat { .. } => (Reading::Down, Type::Boolean),
            other => unreachable!("no declaration gives {other:?}"),
        }
    }

    pub(super) fn check_input(&mut self, actions: &[&tree::Action], contexts: &[&tree::Context]) {
        self.program.input.table.players = self.program.settings.players as usize;
        let mut is_whole = true;
        for (index, written) in actions.iter().enumerate() {
            is_whole &= self.check_action(index, written);
        }
        let outermost = input::Context { levels: Vec::new() };
        for written in contexts {
            is_whole &= self.check_context(written, &outermost, &[]);
        }
        // An action or a context that is missing could have kept two others apart.
        if is_whole && !self.has_unreadable_declarations && !self.report_action_cycles() {
            self.report_conflicts(actions);
        }
    }

    /// Gives false if anything in it had to be left out.
    fn check_context(
        &mut self,
        written: &tree::Context,
        outer: &input::Context,
        holds: &[Expr],
    ) -> bool {
        let written_paths = written.states.paths();
        let (mut paths, mut places) = (Vec::new(), Vec::new());
        for path in &written_paths {
            if let Some(reached) = self.game_state(path, Presence::Active) {
                places.push(reached.place);
                paths.push(input::StatePath {
                    machine: path.segments[0].text.clone(),
                    steps: reached.steps,
                });
            }
        }
        let mut is_whole = paths.len() == written_paths.len();
        let context = outer.clone().and_any_of(paths);
        let holds = [
            holds,
            &[any_exists(places.into_iter(), written.states.span)],
        ]
        .concat();

        let index = self.program.input.table.contexts.len();
        self.program.input.table.contexts.push(context.clone());
        self.program
            .input
            .conditions
            .extend(joined(Binary::And, holds.clone()));
        for name in &written.actions {
            let Some(action) = self.find(name, "input action", Self::symbol_action) else {
                is_whole = false;
                continue;
            };
            let contexts = &mut self.program.input.table.actions[action].contexts;
            if contexts.last() != Some(&index) {
                contexts.push(index);
            }
        }
        for child in &written.children {
            is_whole &= self.check_context(child, &context, &holds);
        }
        is_whole
    }

    fn symbol_action(&self, symbol: Symbol) -> Option<usize> {
        match symbol {
            Symbol::Action(action) => Some(action),
            Symbol::Event(event) => self.event_actions.get(&event).copied(),
            _ => None,
        }
    }

    /// Gives whether there were any.
    fn report_action_cycles(&mut self) -> bool {
        let cycles = self.program.input.table.cycles();
        for cycle in &cycles {
            let mut headers = cycle
                .iter()
                .map(|it| &self.program.input.actions[*it].header);
            let Some(first) = headers.next() else {
                continue;
            };
            let message = format!("`{}` is made from itself", first.name);
            let error = Diagnostic::new(Code::ACTION_CYCLE, first.span, message)
                .help("bind one of these actions to a key or a control instead");
            let error = headers.fold(error, |error, it| error.related(it.span, "by way of this"));
            self.report(error);
        }
        !cycles.is_empty()
    }

    fn report_conflicts(&mut self, actions: &[&tree::Action]) {
        let locate = |position: input::Position| {
            let action = actions[position.action];
            let binding = &action.bindings[position.binding];
            let span = match &binding.kind {
                tree::InputBindingKind::Tuple(inputs) => inputs[position.part].span,
                _ => binding.span,
            };
            (&action.name.text, span)
        };
        for conflict in self.program.input.table.conflicts() {
            let ((first, first_span), (second, span)) =
                (locate(conflict.first), locate(conflict.second));
            let input = conflict.input;
            let message =
                format!("`{second}` and `{first}` share `{input}`, and can be active together");
            let help = format!(
                "choose another input, or put them in the contexts of sibling states; to share it on purpose, declare `axis shared = {input}` and bind both to `shared`"
            );
            self.report(
                Diagnostic::new(Code::INPUT_CONFLICT, span, message)
                    .related(first_span, format!("`{first}` uses it here"))
                    .help(help),
            );
        }
    }
}
