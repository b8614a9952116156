//! Holds the compiler and the runtime to the language reference.

mod copies;
mod errors;
mod externs;
mod frame;
mod host;
mod inspection;
mod links;
mod live;
mod pages;
mod plans;
mod readme;
mod recordings;
mod released;
mod run;
mod samples;
mod saves;
mod scramble;
mod snapshots;
mod standard;
mod surface;
mod threads;
mod trace;
mod transcript;
mod vm;
