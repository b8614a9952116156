//! The GameLang compiler.
