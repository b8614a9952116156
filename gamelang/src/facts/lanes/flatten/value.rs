//! What a variable holds while code is flattened, and how two such values become one.

use super::Flattener;
use crate::facts::lanes::graph::{Op, TermId, is_leaf};
use crate::program::*;

/// A term, or its parts once one of them has changed.
#[derive(Clone, PartialEq)]
pub(super) enum Value {
    Nothing,
    Term(TermId),
    Record(Vec<Value>),
    /// The record in this variant of a wrapping enum.
    State(usize, Box<Value>),
    /// Whether it is there, and what it holds if so.
    Optional(TermId, Box<Value>),
}

type Leaves<'f, 'a> = dyn FnMut(&mut Flattener<'a>, TermId, TermId) -> Option<TermId> + 'f;

impl<'a> Flattener<'a> {
    pub(super) fn is_leaf(&self, ty: &Type) -> bool {
        is_leaf(self.program, ty)
    }

    /// Whether a value of the type can be stored leaf by leaf.
    pub(super) fn is_storable(&self, ty: &Type) -> bool {
        match ty {
            Type::Optional(held) => self.is_leaf(held),
            Type::Record(_) if !self.program.is_extern(ty) => {
                (self.program.fields_of(ty).iter()).all(|field| self.is_storable(&field.ty))
            }
            _ => self.is_leaf(ty),
        }
    }

    /// The value in parts, if it has any.
    pub(super) fn open(&mut self, value: &Value) -> Value {
        let &Value::Term(term) = value else {
            return value.clone();
        };
        let (program, ty) = (self.program, self.graph[term].ty.clone());
        match &ty {
            _ if program.is_extern(&ty) => value.clone(),
            Type::Record(id) => {
                let fields = 0..program.records[*id].fields.len();
                Value::Record(Vec::from_iter(
                    fields.map(|field| Value::Term(self.field_of(term, field))),
                ))
            }
            Type::Optional(held) if self.graph[term].op == Op::Filler => self.null(held),
            Type::Optional(held) => {
                let present = self.graph.add(Op::IsPresent, &[term], &Type::Boolean);
                let held = self.graph.add(Op::Unwrap, &[term], held);
                Value::Optional(present, Box::new(Value::Term(held)))
            }
            Type::Enum(_) if let Some(&variant) = self.assumptions.get(&term) => {
                match self.state_of(term, variant) {
                    Some(state) => Value::State(variant, Box::new(Value::Term(state))),
                    None => value.clone(),
                }
            }
            _ => value.clone(),
        }
    }

    pub(super) fn null(&mut self, held: &Type) -> Value {
        let filler = Value::Term(self.graph.add(Op::Filler, &[], held));
        Value::Optional(self.graph.boolean(false), Box::new(filler))
    }

    pub(super) fn field_of(&mut self, of: TermId, field: usize) -> TermId {
        let (program, ty) = (self.program, self.graph[of].ty.clone());
        let term = (self.graph).field(of, field, &program.step_type(&ty, &Step::Field(field)));
        if let Type::Record(id) = ty {
            let header = match &program.records[id] {
                wrapper if wrapper.is_wrapper => &wrapper.header,
                record => &record.fields[field].header,
            };
            self.graph.name(term, &header.name);
        }
        term
    }

    /// The record in a variant, if it has one.
    pub(super) fn state_of(&mut self, of: TermId, variant: usize) -> Option<TermId> {
        let Type::Enum(id) = self.graph[of].ty else {
            return None;
        };
        let declared = &self.program.enums[id].variants[variant];
        let held = &declared.fields.first()?.ty;
        let term = self.graph.add(Op::State(variant), &[of], held);
        self.graph.name(term, &declared.header.name);
        Some(term)
    }

    /// The value as one term, unless it is a record in parts.
    pub(super) fn close(&mut self, value: &Value) -> Option<TermId> {
        match value {
            Value::Term(term) => Some(*term),
            Value::Optional(present, held) if let Value::Term(held) = **held => {
                let ty = self.graph[held].ty.clone();
                (self.is_leaf(&ty))
                    .then(|| self.graph.add(Op::Wrap, &[*present, held], &ty.optional()))
            }
            _ => None,
        }
    }

    /// Makes one value of two, with what `leaves` gives wherever they differ.
    pub(super) fn zip(
        &mut self,
        a: &Value,
        b: &Value,
        leaves: &mut Leaves<'_, 'a>,
    ) -> Option<Value> {
        if a == b {
            return Some(a.clone());
        }
        Some(match (self.open(a), self.open(b)) {
            (Value::Record(a), Value::Record(b)) => {
                let fields = a.iter().zip(&b).map(|(a, b)| self.zip(a, b, leaves));
                Value::Record(fields.collect::<Option<_>>()?)
            }
            (Value::State(variant, a), Value::State(other, b)) if variant == other => {
                Value::State(variant, Box::new(self.zip(&a, &b, leaves)?))
            }
            (Value::Optional(has_a, a), Value::Optional(has_b, b)) => {
                let present = match has_a == has_b {
                    true => has_a,
                    false => leaves(self, has_a, has_b)?,
                };
                Value::Optional(present, Box::new(self.zip(&a, &b, leaves)?))
            }
            (Value::Term(a), Value::Term(b)) => {
                let is_filler = |it: TermId| self.graph[it].op == Op::Filler;
                let can_choose = self.is_leaf(&self.graph[a].ty) || is_filler(a) || is_filler(b);
                Value::Term(can_choose.then(|| leaves(self, a, b))??)
            }
            _ => return None,
        })
    }

    pub(super) fn select(&mut self, condition: TermId, yes: &Value, no: &Value) -> Option<Value> {
        self.zip(yes, no, &mut |this, yes, no| {
            let chosen = this.graph.select(condition, yes, no);
            this.flat.work.push((chosen, this.path.outermost));
            Some(chosen)
        })
    }

    /// Notes how the place that `before` has read comes to hold `after`.
    pub(super) fn store(&mut self, before: TermId, after: &Value) {
        if *after == Value::Term(before) {
            return;
        }
        match self.open(after) {
            Value::Record(fields) => {
                for (position, field) in fields.iter().enumerate() {
                    let before = self.field_of(before, position);
                    self.store(before, field);
                }
            }
            Value::State(variant, state) => {
                let before = self.state_of(before, variant);
                self.store(before.expect("it was opened"), &state);
            }
            _ => {
                let after = self.close(after).expect("only what is storable is written");
                self.flat.stores.push((before, after));
            }
        }
    }
}
