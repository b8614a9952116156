//! The entities of started scripts.

use std::collections::HashSet;

use gamelang_builtins::schema::{Role, Schema};

use super::Migration;
use crate::data::{ComponentImage, EntityImage, Value, sleep_of};

impl Migration<'_> {
    /// Whether it is a started script that cannot go on, and so goes whole. `gone` has the numbers
    /// of those that have gone so far, since a script is started after its owner.
    pub(super) fn is_abandoned(
        &mut self,
        entity: &EntityImage,
        successors: &[Option<usize>],
        gone: &HashSet<u64>,
    ) -> bool {
        let old = self.old;
        let Some((script, _)) = part(old, &entity.components, Role::Lifetime) else {
            return false;
        };
        let name = &old.types[old.components[script.component]].name.current;
        let name = name.strip_prefix("script ").unwrap_or(name);
        let reason = match part(old, &entity.components, Role::Owner) {
            _ if successors[script.component].is_none() => "nothing starts it any more",
            Some((_, Value::Entity(owner))) if gone.contains(&owner.number()) => {
                "it was started for a script that is gone"
            }
            Some((owner, _)) if successors[owner.component].is_none() => {
                self.lose(
                    name,
                    "no `start` has a `for` any more, so it would outlive its owner",
                );
                return false;
            }
            _ => return false,
        };
        self.lose(name, format_args!("{reason}, so its entity would go"));
        true
    }
}

/// Has a started script take its next step, in which it finds out how long it may sleep.
pub(super) fn wake(schema: &Schema, components: &mut [ComponentImage]) {
    let ty = |it: &ComponentImage| schema.components[it.component];
    let sleep = sleep_of(schema, components.iter().map(|it| (ty(it), &it.value)));
    for part in components.iter_mut().filter(|_| sleep != 0) {
        let (fields, Value::Record(values)) = (ty(part), &mut part.value) else {
            continue;
        };
        for (field, value) in schema.fields(fields, 0).iter().zip(values.make_mut()) {
            if let (Role::Lifetime | Role::Sleep, Value::Int(count)) = (field.role, value) {
                *count = count.wrapping_sub(sleep);
            }
        }
    }
}

/// The component that has a field with this role, and the field's value.
fn part<'a>(
    schema: &Schema,
    components: &'a [ComponentImage],
    role: Role,
) -> Option<(&'a ComponentImage, &'a Value)> {
    components.iter().find_map(|part| {
        let Value::Record(values) = &part.value else {
            return None;
        };
        let fields = schema.fields(schema.components[part.component], 0);
        Some((part, &values[fields.iter().position(|it| it.role == role)?]))
    })
}
