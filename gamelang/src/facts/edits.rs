//! Which writes change a collection in place, and so would copy it if another value shared it.

use std::collections::HashSet;

use crate::program::visit::{Visit, read};
use crate::program::*;

/// Whether a write to the place does. `is_update` says that it starts from the old value.
pub(super) fn is_edit(program: &Program, place: &Place, is_update: bool) -> bool {
    place.has_index() || (is_update && !program.is_flat(&place.ty))
}

/// Whether a call may do so to a `mut` argument. Only the functions of a `machine type` are looked
/// into, since they get the whole value whatever they do with it.
pub fn edits_argument(program: &Program, function: FunctionId) -> bool {
    let (mut waiting, mut seen) = (vec![function], HashSet::new());
    while let Some(id) = waiting.pop() {
        let function = &program.functions[id];
        let mut search = Search {
            program,
            parameters: &function.parameters,
            callees: &mut waiting,
            found: !function.header.synthetic,
        };
        if !search.found && seen.insert(id) {
            search.block(&function.body);
        }
        if search.found {
            return true;
        }
    }
    false
}

struct Search<'a> {
    program: &'a Program,
    parameters: &'a [LocalId],
    /// Those that are handed a collection in a parameter.
    callees: &'a mut Vec<FunctionId>,
    found: bool,
}

impl Search<'_> {
    fn is_parameter(&self, place: &Place) -> bool {
        matches!(place.root, Root::Local(local) if self.parameters.contains(&local))
    }

    fn write(&mut self, place: &Place, is_update: bool) {
        self.found |= self.is_parameter(place) && is_edit(self.program, place, is_update);
        read::walk_place(self, place, Usage::Read);
    }
}

impl Visit for Search<'_> {
    fn statement(&mut self, statement: &Statement) {
        let StatementKind::Assign {
            place,
            operator,
            value,
        } = &statement.kind
        else {
            return read::walk_statement(self, statement);
        };
        self.write(place, operator.is_some());
        self.expr(value);
    }

    fn place(&mut self, place: &Place, usage: Usage) {
        match usage {
            Usage::Write => self.write(place, true),
            Usage::Read | Usage::Test => read::walk_place(self, place, usage),
        }
    }

    fn call(&mut self, call: &Call) {
        for (_, argument) in &call.arguments {
            match argument {
                Argument::Value(value) => self.expr(value),
                Argument::Place(place) => {
                    if self.is_parameter(place) && !self.program.is_flat(&place.ty) {
                        self.callees.push(call.function);
                    }
                    self.write(place, false);
                }
            }
        }
        read::walk(self, &call.entity);
    }
}
