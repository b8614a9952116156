//! Effects and constants: 0600 to 0699.

codes! {}
