//! Machines: 0400 to 0499.

codes! {}
