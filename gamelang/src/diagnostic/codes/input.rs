//! Input: 0500 to 0599.

codes! {
    INPUT_CONFLICT = error(500, "two actions that share an input");
    INVALID_BINDING = error(501, "a binding that does not fit its action");
    ACTION_CYCLE = error(502, "an action that is made from itself");

    INACTIVE_EVENT = warning(500, "inactive_event", "a state that waits for an action that is not active there");
}
