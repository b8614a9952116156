//! Holds the compiler and the runtime to the language reference.

mod errors;
mod host;
mod readme;
mod run;
mod scramble;
