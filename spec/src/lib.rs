//! Makes doctests of the Rust samples in the guides.

#![cfg(doctest)]

#[doc = include_str!("../../docs/hosting.md")]
mod hosting {}

#[doc = include_str!("../../docs/input.md")]
mod input {}

#[doc = include_str!("../../docs/live.md")]
mod live {}

#[doc = include_str!("../../docs/recordings.md")]
mod recordings {}

#[doc = include_str!("../externs.md")]
mod externs {}
