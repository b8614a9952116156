//! Input: 0500 to 0599.

codes! {
    INPUT_CONFLICT = error(500, "two actions that share an input");
    INVALID_BINDING = error(501, "a binding that does not fit its action");
    ACTION_CYCLE = error(502, "an action that is made from itself");
}
