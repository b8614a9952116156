//! What happens around the ticks of a test.

use bevy_ecs::world::World;

/// How to run a test.
#[derive(Clone, Copy, Default)]
pub struct Conditions {
    pub seed: u64,
    /// What a host does to the world before each tick. It must not change any result.
    pub host: Option<fn(&mut World)>,
    /// Whether `saveAndLoad()` follows each tick. It must not change any result either.
    pub saves_each_tick: bool,
    /// The render systems run after each tick, with this `alpha`. That must not change any checksum.
    pub frame: Option<f32>,
    /// All that can go to threads goes to this many, whether that pays or not.
    pub threads: Option<usize>,
    /// Hears all that two back ends must agree on: each printed line, which then goes nowhere else,
    /// each fault that the test takes, and the checksum after each tick and at the end.
    pub witness: Option<fn(&str)>,
}
