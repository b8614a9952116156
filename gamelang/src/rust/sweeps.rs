//! The call that runs a sweep, and which of its passes share a loop.

use proc_macro2::TokenStream;

use super::Generator;
use super::body::Access;
use super::print::{text, type_text, wrapped};
use crate::program::*;

/// A row pays for a test of each pass in its loop, even of those that skip its table.
const MOST_IN_A_LOOP: usize = 4;

impl Generator<'_> {
    pub(super) fn sweep(&self, passes: &[PassId]) -> TokenStream {
        let loops = self.loops_of(passes).into_iter().map(|passes| {
            let rows = passes.iter().map(|it| format!("    {}", self.swept(*it)));
            Vec::from_iter(rows).join(",\n") + ";\n"
        });
        wrapped(format!(
            "gl::run!(game.sweep {{\n{}}})",
            String::from_iter(loops)
        ))
    }

    fn swept(&self, id: PassId) -> String {
        let pass = &self.program.passes[id];
        let Audience::Entities(filter) = pass.audience else {
            unreachable!("a sweep's passes have entities")
        };
        let body = &self.program.functions[pass.function].body;
        let has_branches = body.nodes().any(|node| !node.blocks().is_empty());
        let kind = match self.turn_of(id).needs.game {
            // With AVX2 a choice of what to store becomes a masked store, which AMD takes slowly.
            _ if self.suits_simd(id) && !has_branches => "wide",
            Access::None => "plain",
            _ => "turns",
        };
        let unit = type_text(&self.names.unit(pass.unit));
        let filter = type_text(&self.names.filter(filter));
        let turn = self.lent_turn(self.turn_of(id), None);
        let gate = (self.gate(id)).map_or(String::new(), |it| format!(" if {}", text(&it)));
        format!("{kind}({unit}, {filter}, {turn}){gate}")
    }

    /// A loop that can compile to SIMD stays alone. Other neighbours that use the same components
    /// take each row together: the values stay in registers, and one's branches foretell the next's.
    fn loops_of(&self, passes: &[PassId]) -> Vec<Vec<PassId>> {
        let columns = |pass: &PassId| self.turn_of(*pass).row.iter().map(|(column, _)| column);
        let mut loops: Vec<Vec<PassId>> = Vec::new();
        for pass in passes {
            let is_shared = |column| columns(pass).any(|it| it == column);
            match loops.last_mut() {
                Some(last)
                    if last.len() < MOST_IN_A_LOOP
                        && !(self.suits_simd(last[0]) || self.suits_simd(*pass))
                        && last.iter().flat_map(columns).any(is_shared) =>
                {
                    last.push(*pass);
                }
                _ => loops.push(vec![*pass]),
            }
        }
        loops
    }

    /// Whether its turns are short, cannot fault, and need only the numbers that they borrow.
    fn suits_simd(&self, pass: PassId) -> bool {
        let (program, turn) = (self.program, self.turn_of(pass));
        let holds_numbers = |((component, _), _): &(Column, bool)| {
            let ty = &program.components[*component].ty;
            matches!(ty, Type::Record(_))
                && program
                    .fields_of(ty)
                    .iter()
                    .all(|it| it.ty.numeric().is_some())
        };
        let needs_more = turn.needs.game != Access::None || turn.needs.entity || turn.needs.faults;
        turn.is_inlined && !needs_more && turn.row.iter().all(holds_numbers)
    }
}
