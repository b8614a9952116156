//! Text and syntax: 0001 to 0099.

codes! {
    UNEXPECTED_TEXT = error(1, "text that the grammar does not allow here");
}
