//! Which writes change a collection in place, and so would copy it if another value shared it.

use std::collections::HashSet;
use std::ptr;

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
        if !function.header.synthetic {
            return true;
        } else if !seen.insert(id) {
            continue;
        }
        let is_parameter =
            |it: &Place| matches!(it.root, Root::Local(id) if function.parameters.contains(&id));
        // The places that are only assigned or handed on. Each is visited after its statement or call.
        let mut plain = HashSet::new();
        for node in function.body.nodes() {
            match node {
                _ if let Some((place, None, _)) = node.assignment() => {
                    plain.insert(ptr::from_ref(place));
                }
                Node::Call(call) => {
                    for place in call.arguments.iter().filter_map(|it| it.1.place()) {
                        plain.insert(ptr::from_ref(place));
                        let has_collection = is_parameter(place) && !program.is_flat(&place.ty);
                        waiting.extend(has_collection.then_some(call.function));
                    }
                }
                Node::Place(it, Usage::Write)
                    if is_parameter(it)
                        && is_edit(program, it, !plain.contains(&ptr::from_ref(it))) =>
                {
                    return true;
                }
                _ => {}
            }
        }
    }
    false
}
