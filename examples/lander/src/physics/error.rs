//! What the rules can get wrong about the physics.

use std::fmt;

use gamelang_runtime::EntityId;

/// The rules see it as a fault, at the line of the call.
#[derive(Debug, PartialEq)]
pub enum PhysicsError {
    NoBody(EntityId),
    BadShape,
}

impl fmt::Display for PhysicsError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoBody(entity) => write!(out, "{entity} has no body"),
            Self::BadShape => out.write_str(
                "a ball needs a radius above 0, a polygon 3 corners and a chain 2 points, all finite",
            ),
        }
    }
}

impl std::error::Error for PhysicsError {}
