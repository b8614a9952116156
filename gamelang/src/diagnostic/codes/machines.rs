//! Machines: 0400 to 0499.

codes! {
    DEFAULT_STATE = error(400, "states without exactly one ordinary default");
    UNKNOWN_STATE = error(401, "a state that the machine does not have");
    MISPLACED_TRANSITION = error(402, "a transition where none can be made");
    BACK_WITHOUT_STACK = error(403, "`-> back` outside a stack state");
    OVER_WITH_STACK = error(404, "a timed transition into or out of a stack state");
    STATE_NEEDS_VALUES = error(405, "a state that is entered without a value for a field");
    INVALID_TARGET = error(406, "a target that is not a state to go to");
    INVALID_RUN = error(407, "`run` of something that is not a machine in a field");
    BETWEEN_STATES = error(408, "a `match` that overlooks a timed transition");
    MACHINE_NEVER_RUNS = warning(400, "machine_never_runs", "a machine type that nothing runs");
    STACK_WITHOUT_BACK = warning(401, "stack_without_back", "a stack state that re-enters what it covers");
    UNREACHABLE_STATE = warning(402, "unreachable_state", "a state that nothing enters");
}
