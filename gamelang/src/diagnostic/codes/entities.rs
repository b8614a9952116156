//! Entities and events in code: 0300 to 0349.

codes! {
    NO_SELF = error(300, "a use of self in code that runs for no entity");
    NOT_ATTACHABLE = error(301, "something that cannot be added or removed");

    UNADDRESSED_EVENT = warning(300, "unaddressed_event", "a raise that does not say whom it reaches");
    EVENT_TO_THE_DEAD = warning(301, "event_to_the_dead", "an event for an entity that the same block despawns");
}
