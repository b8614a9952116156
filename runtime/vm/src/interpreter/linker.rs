//! Checks one function's operands, and gives them the form that ops use.

#![expect(unsafe_code, reason = "it vouches for the jumps")]

use gamelang_bytecode::{Account, Function, FunctionId, Instruction, Label, Module, Slot, Word};

use super::registers::{OUTERMOST, Room, SlotAt, WordAt};
use super::threading::{Cursor, Offset, Step};
use super::{Code, Entry, Frame, Op, Plain};

/// Makes the op for one instruction.
pub(super) struct Linker<'a> {
    pub(super) module: &'a Module,
    pub(super) code: &'a mut Code,
    pub(super) id: FunctionId,
    pub(super) function: &'a Function,
    pub(super) room: Room,
    /// The word that the op before has set to a `Float`, if no other op leads here.
    pub(super) latest: Option<Word>,
}

/// Where a jump goes.
pub(super) trait Target: Plain {
    fn take_if(self, holds: bool, cursor: &mut Cursor, frame: &mut Frame<'_, '_>) -> Step;
}

/// The payment with which each round of a `while` begins. The jump makes it, which saves an op.
#[derive(Clone, Copy)]
pub(super) struct Round(Offset, i32);

/// A function's cases in [`Code`], and where the other variants go.
#[derive(Clone, Copy)]
pub(super) struct Table {
    first: u32,
    count: u32,
    otherwise: Offset,
}

impl Code {
    /// # Panics
    ///
    /// If an instruction names a register or a position that its function does not have.
    pub(crate) fn link(module: &Module) -> Self {
        let mut code = Self::default();
        code.ops.extend(Op::outermost_calls());
        let mut count = code.ops.len();
        for function in &module.functions {
            let room = OUTERMOST.plus(Room::of(function));
            code.entries.push(Entry {
                position: count as u32,
                room,
            });
            count += function.code.len();
        }
        assert!(
            count <= i32::MAX as usize / size_of::<Op>(),
            "the code is too long"
        );
        code.ops.reserve_exact(count);
        for (id, function) in (0..).map(FunctionId).zip(&module.functions) {
            use Instruction::{Return, ReturnWord};
            assert!(matches!(
                function.code.last(),
                Some(Return { .. } | ReturnWord { .. })
            ));
            let mut linker = Linker {
                module,
                code: &mut code,
                id,
                function,
                room: Room::of(function),
                latest: None,
            };
            let instructions = function.code.iter().zip(&function.lines);
            for ((instruction, line), is_target) in instructions.zip(targets(function)) {
                linker.latest.take_if(|_| is_target);
                let op = linker.op(*instruction, *line);
                linker.code.ops.push(op);
                linker.latest = instruction.float_result();
            }
        }
        assert_eq!(code.ops.len(), count);
        code
    }
}

/// For each instruction, whether a jump leads to it.
fn targets(function: &Function) -> Vec<bool> {
    let mut targets = vec![false; function.code.len()];
    let jumps = function
        .code
        .iter()
        .filter_map(|it| { *it }.target_mut().copied());
    let tables = (function.tables.iter())
        .flat_map(|it| it.cases.iter().map(|case| case.1).chain([it.otherwise]));
    let handlers = function.calls.iter().filter_map(|it| it.on_fault);
    (jumps.chain(tables).chain(handlers)).for_each(|label| targets[label.0 as usize] = true);
    targets
}

impl Linker<'_> {
    pub(super) fn word<T>(&self, word: Word) -> WordAt<T> {
        self.room.word(word)
    }

    pub(super) fn slot(&self, slot: Slot) -> SlotAt {
        self.room.slot(slot)
    }

    pub(super) fn offset(&self, label: Label) -> Offset {
        assert!((label.0 as usize) < self.function.code.len());
        let target = self.code.entries[self.id.0 as usize].position + label.0;
        // SAFETY: It is for the op at hand, and leads to one of the same function.
        unsafe { Offset::between(self.code.ops.len() as u32, target) }
    }

    /// There if the label is at the start of a round.
    pub(super) fn round(&self, label: Label) -> Option<Round> {
        match self.function.code[label.0 as usize] {
            Instruction::Spend {
                account: Account::Round,
                amount,
            } => Some(Round(self.offset(label), amount)),
            _ => None,
        }
    }

    pub(super) fn table(&mut self, table: u32) -> Table {
        let table = &self.function.tables[table as usize];
        let first = self.code.cases.len() as u32;
        for &(variant, label) in &table.cases {
            self.code.cases.push((variant, self.offset(label)));
        }
        Table {
            first,
            count: table.cases.len() as u32,
            otherwise: self.offset(table.otherwise),
        }
    }
}

impl Table {
    #[inline(always)]
    pub(super) fn target(self, code: &Code, variant: u32) -> Offset {
        let cases = &code.cases[self.first as usize..][..self.count as usize];
        match cases.get(variant as usize) {
            Some(&(listed, target)) if listed == variant => target,
            _ => (cases.binary_search_by_key(&variant, |(listed, _)| *listed))
                .map_or(self.otherwise, |found| cases[found].1),
        }
    }
}

impl Target for Offset {
    #[inline(always)]
    fn take_if(self, holds: bool, cursor: &mut Cursor, _: &mut Frame<'_, '_>) -> Step {
        cursor.jump_if(holds, self)
    }
}

impl Target for Round {
    #[inline(always)]
    fn take_if(self, holds: bool, cursor: &mut Cursor, frame: &mut Frame<'_, '_>) -> Step {
        if holds {
            cursor.stand_in_for(self.0);
            frame.game.round(self.1)?;
        }
        Ok(())
    }
}
