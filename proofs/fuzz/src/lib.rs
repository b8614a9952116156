//! What the targets for saves and recordings share. `docs/proofs.md` says how to run them.

pub mod games;
pub mod mutation;
