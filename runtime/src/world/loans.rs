//! Lending columns and resources to a pass, whose turns then take them as plain references.
//!
//! The compiler lends only what the pass reaches in no other way. The counts here hold it to that,
//! so that its mistake would be a panic and not undefined behaviour.

/// One thing that a pass borrows.
#[derive(Clone, Copy)]
pub enum Loan {
    Column(usize, Use),
    Resource(usize, Use),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Read,
    Write,
}

/// How many passes have borrowed a value to read it, or -1 while one has it to write.
#[derive(Default)]
pub(crate) struct Borrowers(i32);

impl Borrowers {
    #[inline(always)]
    pub(crate) fn allow(&self, usage: Use) {
        assert!(
            self.0 == 0 || (usage == Use::Read && self.0 > 0),
            "a pass reaches what it has borrowed only through its references"
        );
    }

    #[inline(always)]
    pub(crate) fn join(&mut self, usage: Use) {
        self.allow(usage);
        self.0 += usage.count();
    }

    #[inline(always)]
    pub(super) fn leave(&mut self, usage: Use) {
        self.0 -= usage.count();
    }
}

impl Use {
    #[inline(always)]
    fn count(self) -> i32 {
        if self == Self::Read { 1 } else { -1 }
    }
}
