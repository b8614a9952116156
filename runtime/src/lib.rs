//! Runs GameLang programs on bevy_ecs.
