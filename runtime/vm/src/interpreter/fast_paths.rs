//! Following a [`FastPath`].

use gamelang_bytecode::PathId;
use gamelang_runtime::__private::Value;

use super::frame::Frame;
use crate::fast_path::FastPath;

impl Frame<'_, '_> {
    #[inline(always)]
    #[rustfmt::skip]
    pub(super) fn find_fast(&self, path: PathId) -> Option<&Value> {
        match *self.fast_paths.get(path.0 as usize)? {
            FastPath::Own { column, field } => part(self.game.own_cell(column)?, field),
            FastPath::OwnState { column, field, variant, inner } => {
                match part(self.game.own_cell(column)?, field)? {
                    Value::Variant(active, held) if *active == variant => part(held.first()?, inner),
                    _ => None,
                }
            }
            FastPath::OwnNested { column, field, inner } => part(part(self.game.own_cell(column)?, field)?, inner),
            FastPath::Resource { resource, field } => part(self.game.global_cell(resource as usize)?, field),
            FastPath::Local { slot, field } => part(self.slots.get(slot as usize)?, field),
            FastPath::Other => None,
        }
    }

    #[inline(always)]
    #[rustfmt::skip]
    pub(super) fn find_fast_mut(&mut self, path: PathId) -> Option<&mut Value> {
        match *self.fast_paths.get(path.0 as usize)? {
            FastPath::Own { column, field } => part_mut(self.game.own_cell_mut(column)?, field),
            FastPath::OwnState { column, field, variant, inner } => {
                let Value::Variant(active, held) = part_mut(self.game.own_cell_mut(column)?, field)? else {
                    return None;
                };
                part_mut((*active == variant).then_some(held)?.unshared()?.first_mut()?, inner)
            }
            FastPath::OwnNested { column, field, inner } => {
                part_mut(part_mut(self.game.own_cell_mut(column)?, field)?, inner)
            }
            FastPath::Resource { resource, field } => {
                part_mut(self.game.global_cell_mut(resource as usize).as_mut()?, field)
            }
            FastPath::Local { slot, field } => part_mut(self.slots.get_mut(slot as usize)?, field),
            FastPath::Other => None,
        }
    }
}

#[inline(always)]
fn part(record: &Value, field: u32) -> Option<&Value> {
    match record {
        Value::Record(fields) => fields.get(field as usize),
        _ => None,
    }
}

/// Copying a shared record is left to the walk.
#[inline(always)]
fn part_mut(record: &mut Value, field: u32) -> Option<&mut Value> {
    match record {
        Value::Record(fields) => fields.unshared()?.get_mut(field as usize),
        _ => None,
    }
}
