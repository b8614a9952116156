//! The errors of code, each with the advice that fits what was written.

mod conversion;
mod method;
mod name;
mod operator;
