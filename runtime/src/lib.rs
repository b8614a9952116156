//! Runs GameLang programs on bevy_ecs.

pub mod values;
