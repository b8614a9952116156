//! Runs a GameLang program inside a Bevy app.
