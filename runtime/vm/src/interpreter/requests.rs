//! The instructions that ask something of the game.

use gamelang_bytecode::{
    Command, Death, Failure, FunctionId, Instruction, Line, Moment, Slot, TestCommand, Timing,
};
use gamelang_runtime::__private::TestCommands;
use gamelang_runtime::__private::{Filter, Unit, Value};
use gamelang_runtime::values::show;
use gamelang_runtime::{Cause, EntityId, List};

use super::Frame;
use super::queries::{self, handles};
use super::word::{self, mistyped};
use crate::{Context, Event, Script};

impl Frame<'_, '_> {
    #[inline(never)]
    #[rustfmt::skip]
    pub(super) fn request(&mut self, instruction: &Instruction, line: Line) -> Result<(), Cause> {
        match *instruction {
            Instruction::Fail { failure, at } => return Err(fault(failure, self.operands(at))),
            Instruction::Print { look, at } => {
                let [value] = self.operands(at);
                self.game.print(show(&self.script.shown(&value, look)).to_string());
            }
            Instruction::Spawn { bundle, at } => *self.slot(at) = Value::Entity(self.spawn(bundle, at)),
            Instruction::Despawn { death, at } => match (death, self.handle(at)) {
                (Death::Despawned, entity) => self.game.despawn(entity),
                (Death::Ended, entity) => self.game.end(entity),
            },
            Instruction::Add { timing, component, at } => self.add(timing, component as usize, at),
            Instruction::Remove { component, at } => self.remove(component as usize, None, at),
            Instruction::RemoveVariant { component, variant, at } => self.remove(component as usize, Some(variant), at),
            Instruction::Query { filter, to } => *self.slot(to) = queries::answer(&mut self.game, Filter(filter as usize)),
            Instruction::Near { filter, component, at } => {
                *self.slot(at) = handles(&self.near(Filter(filter as usize), 2 * component as usize, at));
            }
            Instruction::Raise { event, at } => {
                let [fields, target] = self.operands(at);
                let event = Event { number: event as usize, fields };
                match word::optional_entity(&target) {
                    Some(target) => self.game.raise_to(event, target),
                    None => self.game.raise(event),
                }
            }
            Instruction::Defer { moment, unit, function, at } => self.defer(moment, Unit(unit as usize), function, at),
            Instruction::Install { resource, at } => {
                let [machine] = self.operands(at);
                *self.game.global_cell_mut(resource as usize) = Some(machine);
            }
            Instruction::Command { command, at } => self.command(command, at, line)?,
            Instruction::Host { operation, at } => self.operate(operation, at)?,
            other => unreachable!("{other:?} is not a request"),
        }
        Ok(())
    }

    fn handle(&mut self, at: Slot) -> EntityId {
        word::entity(self.slot(at))
    }

    fn spawn(&mut self, bundle: u32, at: Slot) -> EntityId {
        let components = self.function().bundles[bundle as usize]
            .iter()
            .map(|it| *it as usize);
        let values = self.slots[at.0 as usize..].iter_mut().map(std::mem::take);
        match self.game.spawn_cells(components.clone().zip(values)) {
            Ok(entity) => {
                components.for_each(|it| self.script.start_machine(&mut self.game, it, entity));
                entity
            }
            Err(refused) => refused,
        }
    }

    fn add(&mut self, timing: Timing, component: usize, at: Slot) {
        let [value, entity] = self.operands(at);
        let entity = word::entity(&entity);
        let add = move |game: &mut Context<'_>| {
            if game.editor().add_cell(component, value, entity) {
                Script::of(game).start_machine(game, component, entity);
            }
        };
        match timing {
            Timing::Now => add(&mut self.game),
            Timing::AfterUnit => self.game.after_unit(add),
        }
    }

    fn remove(&mut self, component: usize, only: Option<u32>, at: Slot) {
        let entity = self.handle(at);
        self.game.after_unit(move |game| {
            let holds = |wanted| {
                let cell = (game.cell_row(entity)).and_then(|row| game.cell(row, 2 * component));
                matches!(cell, Some(Value::Variant(variant, _)) if *variant == wanted)
            };
            if only.is_none_or(holds) {
                game.editor().remove_numbered(component, entity);
            }
        });
    }

    fn near(&mut self, filter: Filter, column: usize, at: Slot) -> List<EntityId> {
        macro_rules! search {
            ($kind:path, $centre:expr, $radius:expr) => {
                self.game.near_by_column(
                    $centre,
                    $radius,
                    filter,
                    column,
                    |game, entity| match game.cell(game.cell_row(entity)?, column)? {
                        Value::Record(wrapper) if let [$kind(point)] = wrapper[..] => Some(point),
                        _ => mistyped(),
                    },
                )
            };
        }
        match self.operands(at) {
            [Value::Vec2(centre), Value::Float(radius)] => search!(Value::Vec2, centre, radius),
            [Value::Vec3(centre), Value::Float(radius)] => search!(Value::Vec3, centre, radius),
            [Value::IVec2(centre), Value::Float(radius)] => search!(Value::IVec2, centre, radius),
            [Value::IVec3(centre), Value::Float(radius)] => search!(Value::IVec3, centre, radius),
            _ => mistyped(),
        }
    }

    fn defer(&mut self, moment: Moment, unit: Unit, function: FunctionId, at: Slot) {
        let count = self.script.module.function(function).parameters.len();
        let mut arguments: Vec<_> = self.drain(at, count + 1).collect();
        let entity = arguments.pop().as_ref().and_then(word::optional_entity);
        let turn = move |game: &mut Context<'_>| {
            (Script::of(game).call(game, function, arguments, entity)).map(drop)
        };
        match moment {
            Moment::Queue => self.game.queue_turn(unit, entity, turn),
            Moment::AfterUnit => self.game.turn_after_unit(unit, entity, turn),
        }
    }

    fn command(&mut self, command: Command, at: Slot, line: Line) -> Result<(), Cause> {
        use Command::Test;
        use TestCommand::{
            MovePointer, SaveAndLoad, SetLevel, SetPointer, Step, TakeFaults, Tap, TypeText,
        };
        let file = self.script.file(line);
        match (command, self.slots.get(at.0 as usize..).unwrap_or_default()) {
            (Command::Settle, _) => self.game.settle(),
            (Test(Step), [Value::Int(ticks), ..]) => self.game.step(*ticks),
            (Test(SetLevel(input)), [Value::Float(level), Value::Int(player), ..]) => {
                self.game.set_level(input, *level, *player)?;
            }
            (Test(Tap(input)), [Value::Int(player), ..]) => self.game.tap(input, *player)?,
            (Test(MovePointer), [Value::Vec2(motion), ..]) => self.game.move_pointer(*motion),
            (Test(SetPointer), [Value::Vec2(position), ..]) => self.game.set_pointer(*position),
            (Test(TypeText), [Value::Text(text), ..]) => self.game.type_text(text.clone()),
            (Test(TakeFaults), _) => *self.slot(at) = Value::Int(self.game.take_faults()),
            (Test(SaveAndLoad), _) => self.game.save_and_load()?,
            (Test(TestCommand::SkipEvents), _) => self.game.skip_events(),
            (Test(TestCommand::NextEvent), _) => {
                *self.slot(at) = Value::Boolean(self.game.next_event());
            }
            (Test(TestCommand::Heard(number)), _) => {
                let event = self.game.event_at_cursor().filter(|it| it.number == number);
                *self.slot(at) = event.map_or(Value::Null, |it| it.fields.clone());
            }
            (Command::Trace(note), [Value::Text(text), ..]) => {
                self.game.trace(note, text.clone(), file, line.number);
            }
            _ => mistyped(),
        }
        Ok(())
    }
}

fn fault(failure: Failure, [reason]: [Value; 1]) -> Cause {
    let Value::Text(reason) = reason else {
        mistyped()
    };
    let cause = match failure {
        Failure::Assertion => Cause::Assertion,
        Failure::MissingComponent => Cause::MissingComponent,
        Failure::InactiveState => Cause::InactiveState,
        Failure::NoHost => Cause::NoHost,
        Failure::Overlap => Cause::Overlap,
        Failure::Timeout => Cause::Timeout,
    };
    cause(String::from(reason).into())
}
