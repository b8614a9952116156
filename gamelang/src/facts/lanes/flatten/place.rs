//! Reading and writing places.

use super::value::Value;
use super::{ASKS, Flattener, Flow, NO_LANE, Slot};
use crate::facts::lanes::graph::{Op, TermId, fits_no_lane};
use crate::program::*;
use crate::source::Span;

const HOST: &str = "it uses a value of the host's";
const OTHER_STATE: &str = "it reaches into a state or a variant that may not be active";

impl<'a> Flattener<'a> {
    pub(super) fn read(&mut self, place: &'a Place) -> Flow {
        if self.is_outer(place) {
            return self.outer(place);
        }
        let mut value = self.root(place)?;
        let mut indices = place.steps.iter().filter_map(|step| match step {
            Step::Index(index) => Some(index),
            _ => None,
        });
        for step in self.active_steps(place) {
            value = match (step, &value) {
                (step @ Step::Index(_), &Value::Term(of)) if let Some(index) = indices.next() => {
                    let element = self.program.step_type(&self.graph[of].ty, &step);
                    let operands = [of, self.term(index)?];
                    Value::Term(self.operate(Op::Index, &operands, &element))
                }
                (step, _) => self.step(&value, &step, place.span)?,
            };
        }
        Ok(value)
    }

    /// Its steps, where a state that may be suspended must be active.
    fn active_steps(&self, place: &Place) -> Vec<Step> {
        let (program, mut steps) = (self.program, Vec::new());
        for (ty, step) in program.typed_steps(&self.frame().function.locals, place) {
            match (&ty, step) {
                (Type::Record(id), Step::Kept(variant)) => {
                    let children = Type::Enum(program.children_of(&ty));
                    let field =
                        (program.records[*id].fields.iter()).position(|it| it.ty == children);
                    steps.extend([
                        Step::Field(field.expect("it has children")),
                        Step::Variant(*variant),
                    ]);
                }
                _ => steps.push(step.clone()),
            }
        }
        steps
    }

    /// The slot that the place lies in, if it is a local or a borrowed component.
    fn slot_of(&self, place: &Place) -> Option<Slot> {
        let slot = match &place.root {
            Root::Local(local) => self.slot(*local),
            Root::Component {
                entity,
                component,
                buffer,
            } if entity.is_self() => Slot::Own((*component, *buffer)),
            _ => return None,
        };
        self.path.slots.contains_key(&slot).then_some(slot)
    }

    /// Whether the lanes are a loop's rounds, and the code around the loop can read the place.
    fn is_outer(&self, place: &Place) -> bool {
        let is_unbound = |local| !self.path.slots.contains_key(&self.slot(local));
        self.rounds.is_some()
            && match &place.root {
                Root::Local(local) => is_unbound(*local),
                Root::Resource(_) => true,
                Root::Component { entity, .. } => {
                    entity.is_self() || entity.plain_local().is_some_and(is_unbound)
                }
                _ => false,
            }
    }

    pub(super) fn outer(&mut self, place: &Place) -> Flow {
        let is_plain = !place.has_index() && self.is_storable(&place.ty);
        let Some(rounds) = self.rounds.as_mut().filter(|_| is_plain) else {
            return self.give_up(place.span, "it reads a string, a list or a map");
        };
        let term = (self.graph).add(Op::Outer(rounds.outer.len()), &[], &place.ty);
        rounds.outer.push(place.clone());
        self.flat.checks.push(term);
        Ok(Value::Term(term))
    }

    fn root(&mut self, place: &'a Place) -> Flow {
        if let Some(slot) = self.slot_of(place) {
            return Ok(self.path.slots[&slot].clone());
        }
        let program = self.program;
        let (term, name) = match &place.root {
            Root::Value(value) => return self.expr(value),
            Root::Constant(id) => {
                let constant = &program.constants[*id];
                let term = (self.graph).add(Op::Constant(*id), &[], &constant.value.ty);
                (term, &constant.header.name)
            }
            Root::Resource(id) => {
                let resource = &program.resources[*id];
                let term = (self.graph).add(Op::Resource(*id), &[], &Type::Record(resource.record));
                if resource.kind != ResourceKind::Plain {
                    self.flat.checks.push(term);
                }
                (term, &resource.header.name)
            }
            Root::Component {
                entity,
                component,
                buffer,
            } => {
                let term = self.component(entity, (*component, *buffer))?;
                (term, &program.components[*component].header.name)
            }
            Root::Local(_) | Root::OneOf { .. } => {
                return self.give_up(place.span, "it uses a trait's field");
            }
            Root::Sugar(never) => match *never {},
        };
        if program.is_extern(&self.graph[term].ty) {
            return self.give_up(place.span, HOST);
        }
        self.graph.name(term, name);
        Ok(Value::Term(term))
    }

    fn component(&mut self, entity: &'a Expr, column: Column) -> Flow<TermId> {
        let (handle, ty) = (self.term(entity)?, &self.program.components[column.0].ty);
        let Some(rounds) = &self.rounds else {
            return Ok(self.operate(Op::Component(column), &[handle], ty));
        };
        let is_there = column.1 == Buffer::Current && rounds.filter.all.contains(&column.0);
        match self.graph[handle].op {
            Op::Unknown(0) if rounds.gathered.contains(&column) => Ok(self.own(column)),
            Op::Unknown(0) if is_there => {
                Ok((self.graph).add(Op::Unknown(1 + column.0.index()), &[], ty))
            }
            _ => self.give_up(
                entity.span,
                "it looks up a component that its query does not list",
            ),
        }
    }

    fn step(&mut self, from: &Value, step: &Step, span: Span) -> Flow {
        if let Value::Term(term) = *from {
            let ty = self.graph[term].ty.clone();
            match step {
                _ if self.program.is_extern(&ty) => return self.give_up(span, HOST),
                Step::Field(field) => return Ok(Value::Term(self.field_of(term, *field))),
                Step::Variant(variant) if !self.assumptions.contains_key(&term) => {
                    let state = self.state_of(term, *variant);
                    self.flat.checks.extend(state);
                    return state
                        .map_or_else(|| self.give_up(span, OTHER_STATE), |it| Ok(Value::Term(it)));
                }
                _ => {}
            }
        }
        match (self.open(from), step) {
            (Value::Record(mut fields), Step::Field(field)) => Ok(fields.swap_remove(*field)),
            (Value::State(active, state), Step::Variant(variant)) if active == *variant => {
                Ok(*state)
            }
            (Value::Optional(present, held), Step::Unwrap) => {
                if self.graph.truth(present) == Some(false) {
                    return self.give_up(span, "it faults");
                }
                let absent = self.graph.not(present);
                let faults = self.graph.and(self.path.guard, absent);
                self.except(faults, span, "it faults");
                Ok(*held)
            }
            _ => self.give_up(span, OTHER_STATE),
        }
    }

    pub(super) fn is_variant(&mut self, value: &Value, variant: usize) -> Option<TermId> {
        let active = match *value {
            Value::State(active, _) => active,
            Value::Term(term) if self.program.is_extern(&self.graph[term].ty) => return None,
            Value::Term(term) => match (self.assumptions.get(&term), self.graph[term].op) {
                (Some(&active), _) | (None, Op::Variant(active)) => active,
                _ => return Some(self.graph.add(Op::Is(variant), &[term], &Type::Boolean)),
            },
            _ => return None,
        };
        Some(self.graph.boolean(active == variant))
    }

    pub(super) fn exists(&mut self, place: &'a Place) -> Flow<TermId> {
        if self.rounds.is_some() {
            return self.give_up(place.span, ASKS);
        }
        let (steps, is_field) = (self.active_steps(place), |it: &&Step| {
            matches!(it, Step::Field(_))
        });
        let last = steps.len() - steps.iter().rev().take_while(is_field).count();
        let mut all = self.graph.boolean(true);
        // What is looked up from here on cannot fault. If it fails, the plain code answers.
        if let Root::Component {
            entity,
            component,
            buffer,
        } = &place.root
            && last == 0
            && self.slot_of(place).is_none()
        {
            let (column, handle) = ((*component, *buffer), self.term(entity)?);
            return Ok(self.operate(Op::Has(column), &[handle], &Type::Boolean));
        }
        let mut value = self.root(place)?;
        for (position, step) in steps[..last].iter().enumerate() {
            let passes = match (step, self.open(&value)) {
                (Step::Field(_), _) => Some(all),
                (Step::Unwrap, Value::Optional(present, _)) => Some(present),
                (Step::Variant(variant), _) => self.is_variant(&value, *variant),
                _ => None,
            };
            let Some(passes) = passes else {
                return self.give_up(place.span, OTHER_STATE);
            };
            all = self.graph.and(all, passes);
            if position + 1 == last || self.graph.truth(all) == Some(false) {
                break;
            }
            value = self.step(&value, step, place.span)?;
        }
        if steps.len() > place.steps.len() {
            // A state that is not active may still be suspended.
            let inactive = self.graph.not(all);
            let unknown = self.graph.and(self.path.guard, inactive);
            self.except(unknown, place.span, OTHER_STATE);
        }
        Ok(all)
    }

    pub(super) fn assign(
        &mut self,
        place: &'a Place,
        operator: Option<Binary>,
        value: &'a Expr,
    ) -> Flow<()> {
        if !self.is_storable(&place.ty) {
            return self.give_up(place.span, self.objection(&value.kind, &place.ty));
        }
        if self.starts_machine(place) {
            return self.give_up(place.span, "it changes a state");
        }
        let mut new = self.expr(value)?;
        if let Some(builtin) = operator.and_then(Binary::builtin) {
            let old = self.read(place)?;
            let operands = [
                self.closed(&old, place.span)?,
                self.closed(&new, value.span)?,
            ];
            new = Value::Term(self.apply(builtin, &operands, &place.ty, place.span)?);
        }
        self.write(place, new)
    }

    /// Whether it is the flag that a machine sets once, in its first step.
    fn starts_machine(&self, place: &Place) -> bool {
        let locals = &self.frame().function.locals;
        match self.program.typed_steps(locals, place).pop() {
            Some((Type::Record(id), Step::Field(field))) => {
                place.ty == Type::Boolean
                    && self.program.records[id].fields[*field].header.synthetic
            }
            _ => false,
        }
    }

    pub(super) fn write(&mut self, place: &Place, new: Value) -> Flow<()> {
        let Some(slot) = self.slot_of(place) else {
            return self.give_up(place.span, "it changes something");
        };
        let steps = self
            .program
            .typed_steps(&self.frame().function.locals, place);
        if steps.last().is_some_and(|(owner, _)| fits_no_lane(owner)) {
            return self.give_up(place.span, NO_LANE);
        }
        let whole = self.path.slots[&slot].clone();
        let Some(whole) = self.replaced(&whole, &self.active_steps(place), new) else {
            let clause = "it writes into a collection, an optional or a switch";
            return self.give_up(place.span, clause);
        };
        if let (Value::Term(term), Root::Local(local)) = (&whole, &place.root) {
            let function = self.frame().function;
            self.graph.name(*term, &function.locals[*local].name);
        }
        self.path.slots.insert(slot, whole);
        Ok(())
    }

    fn replaced(&mut self, whole: &Value, steps: &[Step], new: Value) -> Option<Value> {
        let Some((step, rest)) = steps.split_first() else {
            return Some(new);
        };
        Some(match (self.open(whole), step) {
            (Value::Record(mut fields), Step::Field(field)) => {
                fields[*field] = self.replaced(&fields[*field], rest, new)?;
                Value::Record(fields)
            }
            (Value::State(active, state), Step::Variant(variant)) if active == *variant => {
                Value::State(active, Box::new(self.replaced(&state, rest, new)?))
            }
            (Value::Term(vector), Step::Field(field)) => {
                let ty = self.graph[vector].ty.clone();
                let constructor = Builtin::constructor(ty.numeric()?)?;
                let axes = (0..ty.axes().len()).map(|axis| self.field_of(vector, axis));
                let mut axes = Vec::from_iter(axes);
                axes[*field] = self.close(&new)?;
                Value::Term(self.graph.add(Op::Apply(constructor), &axes, &ty))
            }
            _ => return None,
        })
    }
}
