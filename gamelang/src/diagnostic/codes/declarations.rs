//! Declarations: 0150 to 0199.

codes! {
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
}
