//! The GameLang compiler.
pub mod check;
pub mod diagnostic;
pub mod evaluate;
pub mod facts;
pub mod inspect;
pub mod lower;
pub mod program;
pub mod source;
pub mod syntax;
