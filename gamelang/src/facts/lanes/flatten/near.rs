//! Loops over `near`. All lanes go through a list of entities that may be near, and the body runs
//! under the condition that the one at hand is.

use super::value::Value;
use super::{Flattener, Flow, Loop, Rounds};
use crate::facts::lanes::graph::{Op, TermId};
use crate::program::*;
use crate::source::Span;

/// The radii whose squares neither overflow nor underflow.
const PLAIN_RADII: std::ops::Range<f32> = 1e-17..1e17;

impl<'a> Flattener<'a> {
    pub(super) fn search(&mut self, filter: FilterId, near: &'a Near, span: Span) -> Flow<Rounds> {
        let (centre, radius) = (self.term(&near.at)?, self.term(&near.radius)?);
        if !self.graph.traits(centre).varies {
            return self.give_up(span, "all its turns search from one point");
        }
        if !self.graph.is_known_ahead(centre) || !self.graph.is_known_ahead(radius) {
            return self.give_up(span, "its search depends on another loop");
        }
        let search = (filter, near.component, centre);
        if *self.graph.search.get_or_insert(search) != search {
            return self.give_up(span, "its searches differ in more than their radius");
        }
        let guard = self.path.guard;
        Ok(Rounds::Near { radius, guard })
    }

    pub(super) fn near_round(
        &mut self,
        found: &mut Loop,
        radius: TermId,
        body: &'a Block,
        span: Span,
    ) -> Flow {
        let (Some((_, id, centre)), Some(element)) = (self.graph.search, found.element) else {
            unreachable!("the loop's head has given both")
        };
        let component = &self.program.components[id];
        let wrapper = self.operate(
            Op::Component((id, Buffer::Current)),
            &[element],
            &component.ty,
        );
        self.graph.name(wrapper, &component.header.name);
        let point = self.field_of(wrapper, 0);
        let gap = self.gap(centre, point);
        let is_near = self.compare_square(gap, Binary::LessOrEqual, radius);
        self.graph.name(is_near, "is near");
        (found.is_near, self.neighbour) = (Some(is_near), Some(element));
        let round = self.branch(is_near, span, |this, is_met| match is_met {
            true => this.block(body),
            false => Ok(Value::Nothing),
        });
        self.neighbour = None;
        round
    }

    /// A cheaper form of what such loops often ask: whether the neighbour is the turn's own entity,
    /// or closer than a constant.
    pub(super) fn compare_neighbour(
        &mut self,
        operator: Binary,
        [left, right]: [TermId; 2],
    ) -> Option<TermId> {
        let neighbour = self.neighbour?;
        let is_stored = |term: TermId| term == neighbour || self.graph[term].op == Op::Entity;
        if matches!(operator, Binary::Equal | Binary::NotEqual)
            && is_stored(left)
            && is_stored(right)
        {
            let slots = [left, right].map(|it| self.graph.add(Op::Slot, &[it], &Type::Int));
            slots.iter().for_each(|it| self.graph.name(*it, "slot"));
            return Some(self.operate(Op::Compare(operator), &slots, &Type::Boolean));
        }
        let limit = match self.graph[right].op {
            Op::Float(bits) => f32::from_bits(bits),
            Op::Constant(id) if let ExprKind::Float(it) = self.program.constants[id].value.kind => {
                it
            }
            _ => return None,
        };
        let (operator, limit) = match operator {
            _ if !PLAIN_RADII.contains(&limit) => return None,
            Binary::LessOrEqual | Binary::Greater => (operator, limit),
            Binary::Less => (Binary::LessOrEqual, limit.next_down()),
            Binary::GreaterOrEqual => (Binary::Greater, limit.next_down()),
            _ => return None,
        };
        let gap = match (self.graph[left].op, &self.graph[left].operands[..]) {
            (Op::Apply(Builtin::Length), &[vector]) => vector,
            (Op::Apply(Builtin::Distance), &[a, b]) => self.gap(a, b),
            _ => return None,
        };
        let limit = self
            .graph
            .add(Op::Float(limit.to_bits()), &[], &Type::Float);
        Some(self.compare_square(gap, operator, limit))
    }

    /// One of the two differences, whose lengths are the same. The lane's own point comes first, so
    /// that both orders give one term.
    fn gap(&mut self, a: TermId, b: TermId) -> TermId {
        let operands = if self.graph.traits(a).varies {
            [a, b]
        } else {
            [b, a]
        };
        let ty = self.graph[a].ty.clone();
        self.operate(Op::Apply(Builtin::Subtract), &operands, &ty)
    }

    /// Compares a vector's length with a radius, and takes no root.
    fn compare_square(&mut self, gap: TermId, operator: Binary, radius: TermId) -> TermId {
        let square = self.operate(Op::Apply(Builtin::LengthSquared), &[gap], &Type::Float);
        self.graph.name(square, "square");
        let limit = self.graph.add(Op::LargestSquare, &[radius], &Type::Float);
        self.operate(Op::Compare(operator), &[square, limit], &Type::Boolean)
    }
}
