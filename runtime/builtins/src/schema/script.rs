//! How a script is stored: all that a later program needs to find its places again.

use super::{Name, Wording};

/// A script whose frame some component or resource holds. No checksum depends on this.
#[derive(Clone, Debug, PartialEq)]
pub struct Script {
    /// That of the declaration, or of the state that it is a member of.
    pub name: Name,
    /// Its statements at any depth, in source order.
    pub lines: Vec<Line>,
    /// The first is its body.
    pub strands: Vec<Strand>,
}

/// One statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    /// Where it begins in its file, for people.
    pub number: usize,
    /// The statement that it stands in, and in which of that one's blocks, arms or branches.
    pub parent: Option<(usize, usize)>,
    /// `head` is of its tokens outside the statements in it, and `body` of those statements.
    pub wording: Wording,
}

/// Code that is at one place at a time: a script's body, a branch, the body of a `hurry`, or the rest
/// of a block after a `defer`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Strand {
    /// The position of its frame among the schema's types: a choice with a variant for each stop,
    /// which holds a record unless the stop has no fields.
    pub frame: usize,
    /// The first is [`StopKind::Start`], and the second [`StopKind::Ended`].
    pub stops: Vec<Stop>,
}

/// A place at which a strand can be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stop {
    pub kind: StopKind,
    /// The statement that waits, or for a start the strand's first. The stops of one statement
    /// are in the order in which it comes to them.
    pub line: Option<usize>,
    /// By field of the variant's record.
    pub fields: Vec<Held>,
    /// Of [`StopKind::Edited`].
    pub entries: Vec<Entry>,
}

/// Where a strand can go on after an edit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Ahead of this line. The number of lines is added for the next round of a loop.
    pub line: usize,
    /// The fields of the stop that the code may read from there on.
    pub needs: Vec<usize>,
}

/// Save files hold these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopKind {
    Start = 0,
    Ended = 1,
    Step = 2,
    Ticks = 3,
    Until = 4,
    Event = 5,
    /// In a `for … over`.
    Round = 6,
    Call = 7,
    Together = 8,
    Race = 9,
    Hurry = 10,
    /// After a `defer`.
    Cleanup = 11,
    /// No turn ends here.
    Passing = 12,
    /// Only a load comes here. In its next step the strand goes on at the entry that
    /// [`Held::Line`] names, or ends if there is none. All its variables are optional.
    Edited = 13,
}

/// What a field of a stop holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Held {
    /// It belongs to the outermost strand in which it is declared, and the strands inside share it.
    /// Its field has a default if its initial value is constant. A name that the compiler made
    /// has a space, and so has the second of two that are alike: `i end`, `x 2`.
    Variable {
        /// That declares it. A parameter has none.
        line: Option<usize>,
        is_mutable: bool,
    },
    /// The age at which a `wait` ends: of the state, or of the started script.
    Due,
    /// The steps of a `for … over` so far, with its line. It stands where a variable would.
    Waited(usize),
    /// Its steps in all.
    Delay(usize),
    /// The frame of this strand of the same script.
    Strand(usize),
    /// The frame of the script that is called.
    Callee,
    /// What an ended strand gives.
    Value,
    Line,
}

impl StopKind {
    /// In the order of their numbers.
    const ALL: [Self; 14] = [
        Self::Start,
        Self::Ended,
        Self::Step,
        Self::Ticks,
        Self::Until,
        Self::Event,
        Self::Round,
        Self::Call,
        Self::Together,
        Self::Race,
        Self::Hurry,
        Self::Cleanup,
        Self::Passing,
        Self::Edited,
    ];

    /// Whether its statement itself waits there, and not strands inside it.
    pub fn is_wait(self) -> bool {
        (Self::Step as u8..=Self::Call as u8).contains(&(self as u8))
    }

    pub fn holds_strands(self) -> bool {
        (Self::Together as u8..=Self::Cleanup as u8).contains(&(self as u8))
    }
}

/// Generated code and save files both hold a script as a run of numbers.
impl Script {
    /// All but the name.
    pub fn to_numbers(&self) -> Vec<u32> {
        let mut numbers = Vec::new();
        self.lines.put(&mut numbers);
        self.strands.put(&mut numbers);
        numbers
    }

    /// Checks only that the numbers are complete. Its positions may be out of range.
    pub fn from_numbers(name: Name, mut numbers: &[u32]) -> Option<Self> {
        let (lines, strands) = Numbers::take(&mut numbers)?;
        (numbers.is_empty()).then_some(Self {
            name,
            lines,
            strands,
        })
    }
}

/// Each value takes a number at least, which bounds the work of reading.
trait Numbers: Sized {
    fn put(&self, out: &mut Vec<u32>);
    fn take(from: &mut &[u32]) -> Option<Self>;
}

impl Numbers for u32 {
    fn put(&self, out: &mut Vec<u32>) {
        out.push(*self);
    }

    fn take(from: &mut &[u32]) -> Option<Self> {
        from.split_off_first().copied()
    }
}

impl Numbers for usize {
    fn put(&self, out: &mut Vec<u32>) {
        out.push(*self as u32);
    }

    fn take(from: &mut &[u32]) -> Option<Self> {
        u32::take(from).map(|it| it as usize)
    }
}

impl Numbers for StopKind {
    fn put(&self, out: &mut Vec<u32>) {
        out.push(*self as u32);
    }

    fn take(from: &mut &[u32]) -> Option<Self> {
        Self::ALL.get(usize::take(from)?).copied()
    }
}

impl<A: Numbers, B: Numbers> Numbers for (A, B) {
    fn put(&self, out: &mut Vec<u32>) {
        self.0.put(out);
        self.1.put(out);
    }

    fn take(from: &mut &[u32]) -> Option<Self> {
        Some((A::take(from)?, B::take(from)?))
    }
}

impl<T: Numbers> Numbers for Option<T> {
    fn put(&self, out: &mut Vec<u32>) {
        out.push(self.is_some().into());
        self.iter().for_each(|it| it.put(out));
    }

    fn take(from: &mut &[u32]) -> Option<Self> {
        match u32::take(from)? {
            0 => Some(None),
            _ => T::take(from).map(Some),
        }
    }
}

impl<T: Numbers> Numbers for Vec<T> {
    fn put(&self, out: &mut Vec<u32>) {
        self.len().put(out);
        self.iter().for_each(|it| it.put(out));
    }

    fn take(from: &mut &[u32]) -> Option<Self> {
        (0..u32::take(from)?).map(|_| T::take(from)).collect()
    }
}

impl Numbers for Held {
    fn put(&self, out: &mut Vec<u32>) {
        match *self {
            Self::Variable { line, is_mutable } => (u32::from(is_mutable), line).put(out),
            Self::Due => out.push(2),
            Self::Waited(line) => (3_u32, line).put(out),
            Self::Delay(line) => (4_u32, line).put(out),
            Self::Strand(strand) => (5_u32, strand).put(out),
            Self::Callee => out.push(6),
            Self::Value => out.push(7),
            Self::Line => out.push(8),
        }
    }

    fn take(from: &mut &[u32]) -> Option<Self> {
        Some(match u32::take(from)? {
            tag @ (0 | 1) => Self::Variable {
                line: Numbers::take(from)?,
                is_mutable: tag == 1,
            },
            2 => Self::Due,
            3 => Self::Waited(Numbers::take(from)?),
            4 => Self::Delay(Numbers::take(from)?),
            5 => Self::Strand(Numbers::take(from)?),
            6 => Self::Callee,
            7 => Self::Value,
            8 => Self::Line,
            _ => return None,
        })
    }
}

macro_rules! by_fields {
    ($($ty:ident { $($field:ident),* })*) => {$(
        impl Numbers for $ty {
            fn put(&self, out: &mut Vec<u32>) {
                $(self.$field.put(out);)*
            }

            fn take(from: &mut &[u32]) -> Option<Self> {
                Some(Self { $($field: Numbers::take(from)?),* })
            }
        }
    )*};
}

by_fields! {
    Wording { head, body }
    Line { number, parent, wording }
    Strand { frame, stops }
    Stop { kind, line, fields, entries }
    Entry { line, needs }
}
