//! Holds the compiler and the runtime to the language reference.

mod run;
mod scramble;
