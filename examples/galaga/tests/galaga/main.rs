//! Tests of the real game, from where its host and its user stand.

mod command;
mod rules;
mod sync;
