//! The catalogue of codes. Each has a row in `list`, and a page in the Markdown file of its area.

mod list;
mod pages;

use std::fmt;

use super::Severity;

/// A kind of error or warning. It displays as `E0012` or `W0101`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Code {
    name: Option<&'static str>,
    number: u16,
    title: &'static str,
}

impl Code {
    /// Every code.
    pub fn all() -> impl Iterator<Item = Code> {
        list::ALL.iter().copied()
    }

    /// The warning that `@allow(name)` silences.
    pub fn from_name(name: &str) -> Option<Code> {
        Self::all().find(|code| code.name == Some(name))
    }

    /// A warning's name in `@allow(name)`. Errors have none.
    pub fn name(self) -> Option<&'static str> {
        self.name
    }

    /// The number after the letter. An error and a warning can have the same.
    pub fn number(self) -> u16 {
        self.number
    }

    /// What the code stands for, in a few words.
    pub fn title(self) -> &'static str {
        self.title
    }

    /// Whether this is an error or a warning.
    pub fn severity(self) -> Severity {
        match self.name {
            Some(_) => Severity::Warning,
            None => Severity::Error,
        }
    }

    const fn error(number: u16, title: &'static str) -> Self {
        Self {
            name: None,
            number,
            title,
        }
    }

    const fn warning(number: u16, name: &'static str, title: &'static str) -> Self {
        Self {
            name: Some(name),
            number,
            title,
        }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = match self.severity() {
            Severity::Error => 'E',
            Severity::Warning => 'W',
        };
        write!(formatter, "{letter}{:04}", self.number)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::Code;

    #[test]
    fn numbers_and_names_are_unique() {
        let mut seen = HashSet::new();
        for code in Code::all() {
            assert!(seen.insert(code.to_string()), "{code} is taken twice");
            if let Some(name) = code.name() {
                assert_eq!(Code::from_name(name), Some(code));
            }
        }
    }
}
