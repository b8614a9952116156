//! All that can be seen of a test's run, to compare one back end with the other.

use std::cell::RefCell;

use gamelang_runtime::__private::Conditions;

thread_local! {
    static LINES: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// The printed lines, faults and checksums in order, and then the result.
pub struct Transcript(pub Vec<String>);

impl Transcript {
    pub fn of(run: impl FnOnce(Conditions) -> Result<(), String>) -> Self {
        let result = run(Conditions {
            witness: Some(|line| LINES.with_borrow_mut(|lines| lines.push(line.to_owned()))),
            ..Conditions::default()
        });
        let mut lines = LINES.take();
        lines.push(format!("{result:?}"));
        Self(lines)
    }

    /// The first line of each at which they part.
    pub fn difference<'a>(&'a self, other: &'a Self) -> Option<[Option<&'a String>; 2]> {
        (0..self.0.len().max(other.0.len()))
            .map(|position| [self.0.get(position), other.0.get(position)])
            .find(|[one, other]| one != other)
    }
}
