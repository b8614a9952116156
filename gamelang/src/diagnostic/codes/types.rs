//! Names and types: 0100 to 0299.

codes! {}
