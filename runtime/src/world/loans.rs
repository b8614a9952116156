//! Lending columns and resources to a pass, whose turns then take them as plain references.
//!
//! The compiler lends only what the pass reaches in no other way. The counts here hold it to that,
//! so that its mistake would be a panic and not undefined behaviour.

use bevy_ecs::world::World;

use crate::EntityId;
use crate::tick::{Program, State};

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
    fn join(&mut self, usage: Use) {
        self.allow(usage);
        self.0 += usage.count();
    }

    #[inline(always)]
    fn leave(&mut self, usage: Use) {
        self.0 -= usage.count();
    }
}

impl Use {
    #[inline(always)]
    fn count(self) -> i32 {
        if self == Self::Read { 1 } else { -1 }
    }
}

impl<P: Program> State<P> {
    #[inline(always)]
    pub(crate) fn lend(&mut self, world: &mut World, loan: Loan) {
        match loan {
            Loan::Column(column, usage) => self.columns[column].borrowers.join(usage),
            Loan::Resource(resource, usage) => {
                self.globals[resource].borrowers.join(usage);
                if usage == Use::Write {
                    self.locate_to_write(world, &self.globals[resource]);
                }
            }
        }
    }

    /// `entity` is the only one whose row was lent, if there is just one.
    #[inline(always)]
    pub(crate) fn take_back(&mut self, loan: Loan, entity: Option<EntityId>) {
        match loan {
            Loan::Column(column, usage) => {
                self.columns[column].borrowers.leave(usage);
                if usage == Use::Write {
                    self.note_write(column, entity);
                }
            }
            Loan::Resource(resource, usage) => self.globals[resource].borrowers.leave(usage),
        }
    }
}
