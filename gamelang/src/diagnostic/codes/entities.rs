//! Entities, systems and events: 0300 to 0399.

codes! {}
