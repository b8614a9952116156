//! Component lists, clauses, traits and archetypes: 0350 to 0399.

codes! {
    IMPOSSIBLE_COMPONENT_LIST = error(350, "a component list that no entity could match");
    INVALID_CLAUSE = error(351, "a clause that this declaration cannot have");
    INVALID_IMPLEMENTATION = error(352, "an implementation that does not fit its trait");
    EXTENDS_ITSELF = error(353, "an archetype that extends itself");
    PERIOD_UNDER_A_TICK = warning(350, "period_under_a_tick", "a period that is shorter than a tick");
}
