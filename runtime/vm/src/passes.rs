//! The VM as a program of the runtime: a tick as its list of passes, and the delivery of events.

use gamelang_bytecode::{Audience, FunctionId, Line, Pass};
use gamelang_runtime::__private::{Death, Description, Direct, Filter, Outcome, Unit, Value};
use gamelang_runtime::{EntityId, Program};

use crate::interpreter::Frame;
use crate::{Context, Event, Script, Vm};

/// Whose turns a pass runs.
#[derive(Clone, Copy)]
enum Occasion<'a> {
    Scheduled,
    Event(&'a Value, Option<EntityId>),
    Death(EntityId),
}

impl Program for Vm {
    type Event = Event;
    type Backend = Direct;
    const MAY_RENDER: bool = true;
    const MAY_CLEAN_UP: bool = true;

    fn describe(program: &mut Description<'_, Self>) {
        Script::in_code(program.code()).describe(program);
    }

    fn event_to_value(event: &Event) -> (usize, Value) {
        (event.number, event.fields.clone())
    }

    fn event_from_value(number: usize, fields: &Value) -> Option<Event> {
        let fields = fields.clone();
        Some(Event { number, fields })
    }

    fn field_default(game: &mut Context<'_>, at: [usize; 3]) -> Outcome<Value> {
        let script = Script::of(game);
        match script.module.defaults.iter().find(|(own, _)| *own == at) {
            Some((_, function)) => script.call(game, *function, [], None),
            None => Ok(Value::Null),
        }
    }

    fn start(game: &mut Context<'_>) {
        let script = Script::of(game);
        let schedule = &script.module.schedule;
        game.hold_queue(|game| script.run_in_order(game, &schedule.boot));
        script.run_in_order(game, &schedule.startup);
    }

    fn start_added(game: &mut Context<'_>, resources: &[usize]) {
        let script = Script::of(game);
        let mut boot = script.module.schedule.boot.clone();
        let units = || resources.iter().map(|it| script.module.resources[*it].unit);
        boot.retain(|pass| units().any(|unit| unit == Some(pass.unit)));
        game.hold_queue(|game| script.run_in_order(game, &boot));
    }

    fn systems(game: &mut Context<'_>) {
        let script = Script::of(game);
        script.run_in_order(game, &script.module.schedule.tick);
    }

    fn render(game: &mut Context<'_>) {
        let script = Script::of(game);
        script.run_in_order(game, &script.module.schedule.render);
    }

    fn contexts(game: &mut Context<'_>, active: &mut [bool]) {
        let script = Script::of(game);
        for (active, condition) in active.iter_mut().zip(&script.module.contexts) {
            *active = script.holds(game, Some(*condition));
        }
    }

    fn input_event(game: &Context<'_>, action: usize, player: i32) -> Option<Event> {
        Some(Event {
            number: Script::of(game).module.actions[action].event?,
            fields: Value::record(&[Value::Int(player)]),
        })
    }

    fn is_traced(game: &Context<'_>) -> bool {
        Script::of(game).module.is_traced
    }

    fn trace_outside(game: &mut Context<'_>) {
        let script = Script::of(game);
        if script.module.is_traced {
            let place = |line: &Line| (script.file(*line), line.number);
            let actions = Vec::from_iter(script.module.actions.iter().map(|it| place(&it.line)));
            let contexts = Vec::from_iter(script.module.context_lines.iter().map(place));
            game.trace_outside(&actions, &contexts);
        }
    }

    fn deliver(game: &mut Context<'_>, event: &Event, target: Option<EntityId>) {
        let script = Script::of(game);
        let listeners = script.module.schedule.listeners[event.number].iter();
        script.tell(game, listeners, Occasion::Event(&event.fields, target));
    }

    fn deliver_death(game: &mut Context<'_>, entity: EntityId, death: Death) {
        let script = Script::of(game);
        let schedule = &script.module.schedule;
        let despawn = (schedule.despawn.iter()).filter(|_| death == Death::Despawned);
        let listeners = despawn.chain(&schedule.cleanup);
        script.tell(game, listeners, Occasion::Death(entity));
    }
}

impl Script {
    fn run_in_order(&self, game: &mut Context<'_>, passes: &[Pass]) {
        for pass in passes {
            if self.holds(game, pass.gate) {
                self.run_pass(game, pass, Occasion::Scheduled);
            }
        }
    }

    /// Every gate is judged before the first listener runs.
    fn tell<'a>(
        &self,
        game: &mut Context<'_>,
        listeners: impl Iterator<Item = &'a Pass>,
        occasion: Occasion,
    ) {
        let hearing: Vec<_> = listeners.filter(|it| self.holds(game, it.gate)).collect();
        for pass in hearing {
            self.run_pass(game, pass, occasion);
        }
    }

    /// A gate cannot fault.
    fn holds(&self, game: &mut Context<'_>, gate: Option<FunctionId>) -> bool {
        gate.is_none_or(|gate| matches!(self.call(game, gate, [], None), Ok(Value::Boolean(true))))
    }

    fn run_pass(&self, game: &mut Context<'_>, pass: &Pass, occasion: Occasion) {
        let unit = Unit(pass.unit);
        let event = match occasion {
            Occasion::Event(event, _) => Some(event),
            _ => None,
        };
        let turn = |frame: &mut Frame<'_, '_>| frame.run(pass.turn, event);
        let single = |entity, game: &mut Context<'_>| self.with_frame(game, Some(entity), turn);
        match (pass.audience, occasion) {
            (Audience::GameWide, Occasion::Event(_, Some(_))) => {}
            (Audience::Once | Audience::GameWide, _) => {
                game.once(unit, |game| self.with_frame(game, None, turn));
            }
            (
                Audience::Entities { filter } | Audience::Owned { filter },
                Occasion::Scheduled | Occasion::Event(_, None),
            ) => {
                self.with_frame(game, None, |frame| {
                    frame.run_each((unit, Filter(filter)), pass.turn, event)
                });
            }
            (Audience::Entities { filter }, Occasion::Event(_, target)) => {
                game.reach(target, unit, Filter(filter), single);
            }
            (Audience::Owned { filter }, Occasion::Event(_, target)) => {
                game.reach_owned(target, unit, Filter(filter), single);
            }
            (Audience::Entities { filter } | Audience::Owned { filter }, Occasion::Death(dead)) => {
                game.single(dead, unit, Filter(filter), single);
            }
        }
    }

    /// Spawns one of the module's archetypes, as part of the turn at hand.
    ///
    /// # Errors
    ///
    /// Gives the fault that ended it.
    pub fn spawn(
        &self,
        game: &mut Context<'_>,
        archetype: usize,
        arguments: &[Value],
    ) -> Outcome<EntityId> {
        let function = self.module.archetypes[archetype].spawn;
        match self.call(game, function, arguments.iter().cloned(), None)? {
            Value::Entity(entity) => Ok(entity),
            _ => unreachable!("an archetype gives a handle"),
        }
    }
}
