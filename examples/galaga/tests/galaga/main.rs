//! Tests of the real game, from where its host and its user stand.

mod brains;
mod command;
mod rules;
mod sync;
