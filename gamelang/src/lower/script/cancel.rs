//! Cancelling a frame. The `defer`s that it has come past are those of the stops at which it stands.

use super::graph::{Group, Kind};
use super::plan::Plan;
use super::resume::Writer;
use super::{Scripts, contain, frames, is_at, on_variants};
use crate::program::checked::*;
use crate::source::Span;

impl Plan {
    /// The code that runs the script's `defer`s and ends it, if it can have any.
    pub fn cancel(
        &self,
        scripts: &mut Scripts,
        locals: &mut Locals,
        frame: Place,
    ) -> Option<Vec<Statement>> {
        let mut writer = Writer::new(self, scripts, locals, frame.clone());
        writer.forget_hurry();
        Some(writer.cancel(0, frame)).filter(|it| !it.is_empty())
    }
}

impl Writer<'_, '_> {
    /// Cancels a strand of the stop at hand, given with the variable for its frame.
    pub fn cancel_inner(
        &mut self,
        (strand, frame): (usize, LocalId),
        span: Span,
    ) -> Vec<Statement> {
        self.scoped(|it| {
            it.forget_hurry();
            it.cancel(strand, it.home(frame, span))
        })
    }

    fn cancel(&mut self, strand: usize, frame: Place) -> Vec<Statement> {
        let plan = self.plan;
        let arms = plan.stops[strand]
            .iter()
            .enumerate()
            .map(|(variant, &stop)| {
                let point = &plan.points[stop];
                let code = self.scoped(|it| {
                    it.enter(stop, &frame);
                    it.cancel_stop(&point.kind, point.span)
                });
                (variant, code)
            });
        let defers = on_variants(frame.clone(), Vec::from_iter(arms));
        defers.map_or(Vec::new(), |it| vec![it, frames::end(frame)])
    }

    fn cancel_stop(&mut self, kind: &Kind, span: Span) -> Vec<Statement> {
        match kind {
            Kind::Call { script, frame, .. } => {
                Vec::from_iter(self.scripts.cancel(*script, self.home(*frame, span)))
            }
            // The `defer` of a block that has been left has run already.
            Kind::Group(Group::Cleanup(call), strands) => {
                let (plan, (strand, frame)) = (self.plan, strands[0]);
                let exits = plan.exits(strand).map(|it| plan.variant(it));
                let is_inside = build::not(is_at(self.home(frame, span), exits));
                let mut code = self.cancel_inner(strands[0], span);
                code.push(contain(self.translate(call), Vec::new(), span));
                vec![build::when(is_inside, code)]
            }
            Kind::Group(_, strands) => {
                Vec::from_iter(strands.iter().flat_map(|it| self.cancel_inner(*it, span)))
            }
            _ => Vec::new(),
        }
    }
}
