//! Every code, by area. A number keeps its meaning for good.

use super::Code;

/// An error is `NAME = error(101, "title");`, which is E0101. A warning is
/// `NAME = warning(101, "name_for_allow", "title");`, which is W0101.
macro_rules! codes {
    ($($constant:ident = $kind:ident($($argument:literal),+);)*) => {
        impl Code {
            $(pub(crate) const $constant: Self = Self::$kind($($argument),+);)*
        }

        pub(super) const ALL: &[Code] = &[$(Code::$constant),*];
    };
}

codes! {
    // Text and syntax: 0001 to 0099.
    UNEXPECTED_TEXT = error(1, "text that the grammar does not allow here");
    UNKNOWN_CHARACTER = error(2, "a character that the language does not use");
    UNCLOSED_TEXT = error(3, "a string or comment that does not end");
    UNBALANCED_BRACKET = error(4, "a bracket without its partner");
    MALFORMED_NUMBER = error(5, "a malformed number");
    NUMBER_OUT_OF_RANGE = error(6, "a literal that its type cannot hold");
    UNKNOWN_ESCAPE = error(7, "an unknown escape in a string");
    MALFORMED_FORMAT = error(8, "a malformed format in a string");
    NESTED_TOO_DEEPLY = error(9, "code that is nested too deeply");
    FILE_TOO_LARGE = error(10, "a file or a name that is too long");
    TOO_MANY_SYNTAX_ERRORS = error(11, "too many syntax errors in one file");
    LOOSE_LINE = error(12, "a line that may or may not go on from the one before");

    // Types in code: 0200 to 0299.
    TYPE_MISMATCH = error(200, "a value of the wrong type");
    TYPE_NEEDED = error(201, "a value whose type nothing tells");
    NO_VALUE = error(202, "something without a value where one is needed");
    MISSING_VALUE = error(203, "a block that can end without its value");
    WRONG_OPERANDS = error(204, "an operator on types that it does not apply to");
    NOT_OPTIONAL = error(205, "a test for null on something that is never null");
    UNKNOWN_MEMBER = error(206, "a field, method or variant that does not exist");
    NOT_INDEXABLE = error(207, "an index on something without elements");
    NOT_CALLABLE = error(208, "a call of something that cannot be called or built");
    WRONG_ARGUMENTS = error(209, "arguments that do not fit the parameters");
    READ_ONLY = error(210, "a change to something that cannot be changed");
    NOT_ITERABLE = error(211, "a loop that does not fit what it walks");
    MISPLACED_STATEMENT = error(212, "a jump with nowhere to go");
    MISPLACED_RULE = error(213, "a rule where a value is needed");
    UNORDERED = error(214, "sorting by values that have no order");
    BAD_FORMAT = error(215, "a format that does not fit its value");
    WRONG_PATTERN = error(216, "a pattern that does not fit its value");
    INCOMPLETE_MATCH = error(217, "a match that leaves values out");
    ONLY_IN_TESTS = error(218, "a test's command outside a test");
    NO_SUCH_PLAYER = error(219, "a player that the game does not have");
    UNMET_BOUND = error(230, "a type outside the bounds of a type parameter");
    AMBIGUOUS_CALL = error(231, "a call that two functions fit equally");
    ENDLESS_INSTANCES = error(232, "generic code that calls itself with ever larger types");

    INTEGER_DIVISION = warning(200, "integer_division", "an Int division where a fraction is expected");
    LOST_WRITE = warning(201, "lost_write", "a variable that is changed but never read");
    UNUSED_LOCAL = warning(202, "unused_local", "a local that is never used");
    UNUSED_VALUE = warning(203, "unused_value", "a statement that drops its value and has no effect");
    REPEATED_KEY = warning(204, "repeated_key", "a key that stands twice in a map");
    HIDDEN_NAME = warning(205, "hidden_name", "a name in an `is` pattern that hides another");
    STALE_INDEX = warning(206, "stale_index", "a removal by the index of a loop that goes on");

    // Declarations: 0150 to 0199.
    UNKNOWN_NAME = error(150, "a name that nothing declares");
    WRONG_KIND = error(151, "a name of the wrong kind of thing");
    DUPLICATE_NAME = error(152, "a name that is declared twice");
    ONE_RUST_NAME = error(153, "two names that become one in Rust");
    RESERVED_NAME = error(154, "a name that the language keeps for itself");
    TYPE_ARGUMENTS = error(155, "a type with the wrong arguments");
    NOT_A_KEY = error(156, "a type that cannot be a key");
    TYPE_CONTAINS_ITSELF = error(157, "a type that contains itself");
    DEFINED_BY_ITSELF = error(158, "a value that depends on itself");
    DECLARATIONS_TOO_DEEP = error(159, "too long a chain of declarations");
    INVALID_SETTING = error(160, "a setting that is unknown or out of range");
    INVALID_ATTRIBUTE = error(161, "an attribute that is unknown or misplaced");
    INVALID_DECLARATION = error(162, "a declaration in a form that its kind does not allow");
    INVALID_RUST_PATH = error(163, "an extern whose string is not a Rust path");
    NEEDS_A_DEFAULT = error(164, "a field that nothing gives a first value");
    SHARED_RUST_TYPE = error(170, "two extern components or resources of one Rust type");

    // Entities and events in code: 0300 to 0349.
    NO_SELF = error(300, "a use of self in code that runs for no entity");
    NOT_ATTACHABLE = error(301, "something that cannot be added or removed");

    UNADDRESSED_EVENT = warning(300, "unaddressed_event", "a raise that does not say whom it reaches");
    EVENT_TO_THE_DEAD = warning(301, "event_to_the_dead", "an event for an entity that the same block despawns");

    // Component lists, clauses, traits and archetypes: 0350 to 0399.
    IMPOSSIBLE_COMPONENT_LIST = error(350, "a component list that no entity could match");
    INVALID_CLAUSE = error(351, "a clause that this declaration cannot have");
    INVALID_IMPLEMENTATION = error(352, "an implementation that does not fit its trait");
    EXTENDS_ITSELF = error(353, "an archetype that extends itself");
    PERIOD_UNDER_A_TICK = warning(350, "period_under_a_tick", "a period that is shorter than a tick");

    // Machines: 0400 to 0499.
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

    // Input: 0500 to 0599.
    INPUT_CONFLICT = error(500, "two actions that share an input");
    INVALID_BINDING = error(501, "a binding that does not fit its action");
    ACTION_CYCLE = error(502, "an action that is made from itself");

    INACTIVE_EVENT = warning(500, "inactive_event", "a state that waits for an action that is not active there");

    // Effects and constants: 0600 to 0699.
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

    // Libraries: 0700 to 0749.
    UNKNOWN_LIBRARY = error(700, "a library that cannot be found or read");
    INVALID_USE = error(701, "a `use` that does not go with the others");
    PRIVATE_NAME = error(702, "a name that its library does not make public");
    AMBIGUOUS_NAME = error(703, "a name that more than one library gives");

    // Scripts: 0800 to 0849.
    MISPLACED_WAIT = error(800, "a wait where nothing may wait");
    RECURSIVE_SCRIPT = error(801, "a script that calls itself");
    INVALID_BRANCH = error(802, "a branch that cannot be one, or a race without any");
    INVALID_START = error(803, "`start` of something that is not a script");
    SCRIPT_TOO_LARGE = error(804, "a script that would have to keep too much while it waits");
    DEFER_IN_MACHINE_TYPE = error(805, "a `defer` in a script of a machine type");

    NEVER_STARTED = warning(800, "never_started", "clauses on a script that nothing starts");
}
