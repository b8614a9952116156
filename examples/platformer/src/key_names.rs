//! The extern resource that tells the screens what each action is bound to.

use std::collections::HashMap;

use gamelang_runtime::Controls;
use gamelang_runtime::bevy_ecs::{self, resource::Resource};

/// What to call each action's first binding.
#[derive(Resource, Default)]
pub struct KeyNames(HashMap<String, String>);

impl KeyNames {
    pub fn of(&self, action: &str) -> &str {
        self.0.get(action).map_or("NONE", String::as_str)
    }

    pub(crate) fn new(controls: &Controls) -> Self {
        let names = controls.actions(0).iter().filter_map(|action| {
            let first = controls.describe(action.bindings.first()?);
            Some((action.name.clone(), shorten(&first)))
        });
        Self(names.collect())
    }
}

/// An input's name as a player would say it: `KEY_LEFT_SHIFT` is `LEFT SHIFT`.
pub(crate) fn shorten(name: &str) -> String {
    name.replace("KEY_", "")
        .replace("CONTROLLER_", "PAD ")
        .replace('_', " ")
}
