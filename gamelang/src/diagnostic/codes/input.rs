//! Input: 0500 to 0599.

codes! {}
