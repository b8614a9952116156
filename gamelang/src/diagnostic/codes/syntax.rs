//! Text and syntax: 0001 to 0099.

codes! {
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
}
