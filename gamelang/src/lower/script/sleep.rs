//! How many steps a frame can skip, since it waits only for timers and events.

use std::collections::HashMap;

use super::{Scripts, frames};
use crate::program::build::Draft;
use crate::program::checked::*;

/// A script wakes after so many steps at the latest, which keeps its age far from overflowing.
const LONGEST: i32 = 1 << 20;

/// By a script's frame, the function that gives the steps.
#[derive(Default)]
pub struct Sleeps(HashMap<EnumId, FunctionId>);

impl Sleeps {
    /// The steps after `now` in which the script would do nothing. It is 0 or less if there are none.
    pub(super) fn steps(
        &mut self,
        scripts: &mut Scripts,
        script: FunctionId,
        frame: Place,
        now: Expr,
    ) -> Option<Expr> {
        let function = self.function(scripts, scripts.compiled[&script].frame)?;
        Some(call(function, frame, now))
    }

    fn function(&mut self, scripts: &mut Scripts, frame: EnumId) -> Option<FunctionId> {
        if let Some(known) = self.0.get(&frame) {
            return Some(*known);
        }
        let needs = &scripts
            .compiled
            .values()
            .find(|it| it.frame == frame)?
            .needs;
        if !needs.has_timers && needs.events.is_empty() {
            return None;
        }
        let script = (scripts.program.scripts.iter()).find(|it| it.strands[0].frame == frame)?;
        let (strands, span) = (script.strands.clone(), script.header.span);
        let mut draft = Draft::new(format!("rest of {}", script.header.name), span);
        let (parameter, place) =
            build::variable(&mut draft.locals, "frame", Type::Enum(frame), span);
        draft.parameters.push(parameter);
        let now = draft.parameter("now", Type::Int);
        let (local, rest) = build::variable(&mut draft.locals, "rest", Type::Int, span);
        let mut writer = Writer {
            sleeps: self,
            scripts,
            strands: &strands,
            now: build::read(&draft.locals, now, span),
            rest: rest.clone(),
        };
        let code = vec![
            build::bind(local, build::int(LONGEST, span)),
            writer.strand(0, place),
        ];
        let function = draft.define_giving(
            scripts.program,
            Type::Int,
            build::block_giving(code, rest.read()),
        );
        self.0.insert(frame, function);
        Some(function)
    }
}

struct Writer<'a, 'program> {
    sleeps: &'a mut Sleeps,
    scripts: &'a mut Scripts<'program>,
    strands: &'a [Strand],
    now: Expr,
    /// The least of the steps so far.
    rest: Place,
}

impl Writer<'_, '_> {
    /// The code that lowers `rest` to what the strand allows.
    fn strand(&mut self, strand: usize, frame: Place) -> Statement {
        let (stops, span) = (&self.strands[strand].stops, frame.span);
        let arms = stops.iter().enumerate().filter_map(|(variant, stop)| {
            Some((variant, build::block(self.stop(stop, &frame, variant)?)))
        });
        let borrow = Borrow {
            arms: arms.collect(),
            place: frame,
            otherwise: build::block(vec![build::assign(self.rest.clone(), build::int(0, span))]),
        };
        build::statement(StatementKind::Borrow(Box::new(borrow)), span)
    }

    /// The same for one stop, unless each step has work there.
    fn stop(&mut self, stop: &Stop, frame: &Place, variant: usize) -> Option<Vec<Statement>> {
        use StopKind::*;
        if !matches!(
            stop.kind,
            Ended | Ticks | Event(_) | Call | Together | Race | Cleanup
        ) {
            return None;
        }
        let (mut code, span) = (Vec::new(), frame.span);
        for (index, held) in stop.fields.iter().enumerate() {
            let place = frames::field(self.scripts.program, frame, variant, index);
            let steps = match (held, &place.ty) {
                (Held::Due, _) => {
                    let ahead =
                        build::binary(place.read(), Binary::WrappingSubtract, self.now.clone());
                    build::binary(ahead, Binary::WrappingSubtract, build::int(1, span))
                }
                (Held::Callee, &Type::Enum(callee)) => call(
                    self.sleeps.function(self.scripts, callee)?,
                    place,
                    self.now.clone(),
                ),
                (&Held::Strand(strand), _) => {
                    code.push(self.strand(strand, place));
                    continue;
                }
                _ => continue,
            };
            let least = build::builtin(
                Builtin::Min,
                vec![self.rest.clone().read(), steps],
                Type::Int,
                span,
            );
            code.push(build::assign(self.rest.clone(), least));
        }
        Some(code)
    }
}

fn call(function: FunctionId, frame: Place, now: Expr) -> Expr {
    let span = frame.span;
    let call = Call {
        function,
        arguments: vec![(0, Argument::Place(frame)), (1, Argument::Value(now))],
        entity: None,
    };
    Expr::new(ExprKind::Call(call), Type::Int, span)
}
