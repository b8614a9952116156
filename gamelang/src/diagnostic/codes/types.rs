//! Types in code: 0200 to 0299.

codes! {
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
    MISPLACED_RULE = error(213, "a rule outside the methods that take one");
    UNORDERED = error(214, "sorting by values that have no order");
    BAD_FORMAT = error(215, "a format that does not fit its value");
    WRONG_PATTERN = error(216, "a pattern that does not fit its value");
    INCOMPLETE_MATCH = error(217, "a match that leaves values out");
    ONLY_IN_TESTS = error(218, "a test's command outside a test");
    NO_SUCH_PLAYER = error(219, "a player that the game does not have");

    INTEGER_DIVISION = warning(200, "integer_division", "an Int division where a fraction is expected");
    LOST_WRITE = warning(201, "lost_write", "a variable that is changed but never read");
    UNUSED_LOCAL = warning(202, "unused_local", "a local that is never used");
    UNUSED_VALUE = warning(203, "unused_value", "a statement that drops its value and has no effect");
    REPEATED_KEY = warning(204, "repeated_key", "a key that stands twice in a map");
    HIDDEN_NAME = warning(205, "hidden_name", "a name in an `is` pattern that hides another");
    STALE_INDEX = warning(206, "stale_index", "a removal by the index of a loop that goes on");
}
