//! Effects and constants: 0600 to 0699.

codes! {
    NOT_CONSTANT = error(601, "not allowed in a constant");
    FAULT_IN_CONSTANT = error(602, "a fault in a constant");
    CONSTANT_TOO_LARGE = error(603, "a constant that is too large to work out");
    RENDER_CHANGES_GAME = error(610, "a render system changes the game");
    RENDER_DRAWS = error(611, "a render system draws a random number");
    ALPHA_OUTSIDE_RENDER = error(612, "`alpha` outside a render system");
    READS_RENDERED_EXTERN = error(613, "a read of an extern that a render system writes");
    INCOMPLETE_CLAUSE = error(620, "an incomplete `raises`, `adds` or `removes` clause");
    ORDER_CYCLE = error(630, "a cycle in the order of systems");
    TOO_MANY_COPIES = error(631, "code that would have to be written out too many times");
    OVERLAPPING_ARGUMENTS = error(632, "one place for two `mut` parameters of an extern");
    NEEDS_HOST = error(640, "a program that cannot run without its host");
}
