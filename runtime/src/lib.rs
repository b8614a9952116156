//! Runs GameLang programs on bevy_ecs.

pub mod input;
pub mod values;
