//! What a traced program tells the runtime.

/// Each comes with a text, which may be empty, and a line of the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note {
    /// The job that was queued last comes from this line. The text is the target of a `goto`.
    Origin,
    /// A transition, made for the turn's entity.
    Transition,
    /// What a script does for the turn's entity, as `name: deed`.
    Script,
    /// The same, where the name includes the entity.
    ScriptOf,
    /// Why the `goto` at hand does nothing, said of the turn's entity.
    Dropped,
    /// This event is about to go to its listeners.
    Event,
    /// Why one listener will not be offered it.
    Obstacle,
    /// Why it is not taken for the turn's entity.
    Refusal,
    /// The same, unless this turn has made a refusal already.
    LastRefusal,
    /// A handler or a member has taken it.
    Taken,
    /// The event with this name has been to all of its listeners.
    Delivered,
}
