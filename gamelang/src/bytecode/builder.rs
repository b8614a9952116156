//! One function as it is being compiled: its registers, labels and code.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::inline::{ALLOWANCE, Exit};
use super::*;

pub(super) struct Builder<'c, 'a> {
    pub(super) compiler: &'c mut Compiler<'a>,
    pub(super) program: &'a Program,
    /// Not there for code outside the core's functions.
    pub(super) source: Option<core::FunctionId>,
    pub(super) function: Function,
    pub(super) locals: HashMap<LocalId, Register>,
    /// Those that enclose the code at hand, outermost first.
    pub(super) loops: Vec<Loop>,
    /// How many functions' bodies are being compiled into this one, each inside the last.
    pub(super) depth: usize,
    /// The nearest of their calls that is outside the built-in libraries.
    pub(super) inlined_at: Option<Span>,
    /// One for each of them that may have a `return`.
    pub(super) exits: Vec<Exit>,
    /// How much more of other functions' code this one may take in.
    pub(super) allowance: usize,
    /// The source of the instructions that come next.
    pub(super) span: Span,
    words: u32,
    /// For each slot in use, whether it may share memory and so must be cleared after use.
    slots: Vec<bool>,
    /// Until the function is finished, a label is a position in here.
    labels: Vec<Landing>,
}

/// Where `continue` and `break` go.
#[derive(Clone, Copy)]
pub(super) struct Loop {
    pub(super) next: Label,
    pub(super) end: Label,
}

/// What a label stands for.
struct Landing {
    position: u32,
    /// Slots below this one may share memory when a jump arrives.
    sharing: u32,
}

/// Where a value is wanted, if anywhere.
pub(super) type Target = Option<Register>;

impl<'c, 'a> Builder<'c, 'a> {
    pub(super) fn function(compiler: &'c mut Compiler<'a>, id: core::FunctionId) -> Function {
        let source = &compiler.program.functions[id];
        let mut builder = Self::new(compiler, &source.header.name, source.header.span);
        builder.source = Some(id);
        builder.function.result = kind(&source.result);
        builder.function.parameters = builder.parameters(&source.locals, &source.parameters);
        for (local, register) in source.parameters.iter().zip(&builder.function.parameters) {
            builder.locals.insert(*local, *register);
            let is_kept = source.locals[*local].mutable && matches!(register, Register::Slot(_));
            builder.function.kept_slots += u32::from(is_kept);
        }
        builder.statements(&source.body);
        builder.leave(source.body.value.as_deref());
        builder.finish()
    }

    pub(super) fn detached(compiler: &'c mut Compiler<'a>, name: &str, value: &Expr) -> Function {
        let mut builder = Self::new(compiler, name, value.span);
        builder.function.result = kind(&value.ty);
        builder.leave(Some(value));
        builder.finish()
    }

    /// Takes registers for a function's parameters, those that are `mut` first.
    pub(super) fn parameters(&mut self, locals: &Locals, parameters: &[LocalId]) -> Vec<Register> {
        let mut order: Vec<_> = parameters.iter().map(|id| &locals[*id]).zip(0..).collect();
        order.sort_by_key(|(local, _)| !local.mutable);
        let mut taken: Vec<(usize, _)> = (order.into_iter())
            .map(|(local, position)| (position, self.register(&local.ty)))
            .collect();
        taken.sort_by_key(|(position, _)| *position);
        taken.into_iter().map(|(_, register)| register).collect()
    }

    /// The locals of the code at hand.
    pub(super) fn declared(&self) -> &'a Locals {
        static NONE: LazyLock<Locals> = LazyLock::new(Locals::default);
        (self.source).map_or(&*NONE, |it| &self.program.functions[it].locals)
    }

    pub(super) fn local(&self, id: LocalId) -> &'a Local {
        &self.declared()[id]
    }

    pub(super) fn declare(&mut self, id: LocalId) -> Register {
        let register = self.register(&self.local(id).ty);
        self.locals.insert(id, register);
        register
    }

    pub(super) fn register(&mut self, ty: &Type) -> Register {
        match kind(ty) {
            Some(kind) => Register::Word(self.new_words(kind), kind),
            None => Register::Slot(self.new_slot(ty)),
        }
    }

    pub(super) fn new_word(&mut self) -> Word {
        self.new_words(Kind::Int)
    }

    pub(super) fn new_words(&mut self, kind: Kind) -> Word {
        let first = Word(self.words);
        self.words += kind.width();
        self.function.words = self.function.words.max(self.words);
        first
    }

    pub(super) fn new_slot(&mut self, ty: &Type) -> Slot {
        let slot = append(&mut self.slots, may_share(ty));
        self.function.slots = self.function.slots.max(slot + 1);
        Slot(slot)
    }

    /// The registers that would be taken next.
    pub(super) fn top(&self) -> (Word, Slot) {
        (Word(self.words), Slot(self.slots.len() as u32))
    }

    /// Gives up the slots from `at` on, whose values an instruction has taken.
    pub(super) fn spent(&mut self, at: Slot) {
        self.slots.truncate(at.0 as usize);
    }

    /// Takes note that the slot needs no clearing, since its value has been taken.
    pub(super) fn emptied(&mut self, at: Slot) {
        self.slots[at.0 as usize] = false;
    }

    /// Gives up the registers that `work` takes.
    pub(super) fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let slots = self.top().1;
        let result = self.with_words(work);
        self.clear_from(slots);
        self.spent(slots);
        result
    }

    /// Gives up the words that `work` takes.
    pub(super) fn with_words<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let words = self.words;
        let result = work(self);
        self.words = words;
        result
    }

    /// A stale copy of a list would make the next write to the original copy every element.
    pub(super) fn clear_from(&mut self, at: Slot) {
        let held = &self.slots[at.0 as usize..];
        if let Some(last) = held.iter().rposition(|may_share| *may_share) {
            let count = last as u32 + 1;
            self.emit(Instruction::Clear { at, count });
        }
    }

    /// If the instruction jumps, the slot is cleared where it lands, unless it is in use there.
    pub(super) fn clear_after_jump(&mut self, mut instruction: Instruction, slot: Slot) {
        if let Some(target) = instruction.target_mut() {
            let landing = &mut self.labels[target.0 as usize];
            landing.sharing = landing.sharing.max(slot.0 + 1);
        }
    }

    pub(super) fn emit(&mut self, mut instruction: Instruction) {
        if instruction.target_mut().is_some()
            && let Some(last) = self.slots.iter().rposition(|may_share| *may_share)
        {
            self.clear_after_jump(instruction, Slot(last as u32));
        }
        self.function.code.push(instruction);
        let span = self.inlined_at.filter(|_| self.span.file.is_built_in());
        self.function
            .lines
            .push(self.compiler.line(span.unwrap_or(self.span)));
    }

    /// A fault in the instruction is reported at the span's line.
    pub(super) fn emit_at(&mut self, span: Span, instruction: Instruction) {
        self.span = span;
        self.emit(instruction);
    }

    pub(super) fn path(&mut self, path: Path) -> PathId {
        PathId(append(&mut self.function.paths, path))
    }

    pub(super) fn label(&mut self) -> Label {
        let (position, sharing) = (u32::MAX, 0);
        Label(append(&mut self.labels, Landing { position, sharing }))
    }

    /// A jump out of a scope has missed the clearing at its end, which is made up for here.
    pub(super) fn bind(&mut self, label: Label) {
        let at = self.top().1;
        let landing = &mut self.labels[label.0 as usize];
        landing.position = self.function.code.len() as u32;
        if let count @ 1.. = landing.sharing.saturating_sub(at.0) {
            self.emit(Instruction::Clear { at, count });
        }
    }

    /// Makes `label` lead back to `earlier`. Slots that a jump leaves behind are cleared on its way.
    pub(super) fn bind_back(&mut self, label: Label, earlier: Label) {
        if self.labels[label.0 as usize].sharing <= self.top().1.0 {
            self.labels[label.0 as usize].position = self.labels[earlier.0 as usize].position;
            return;
        }
        let past = self.label();
        self.jump(past);
        self.bind(label);
        self.jump(earlier);
        self.bind(past);
    }

    pub(super) fn table(&mut self, mut cases: Vec<(u32, Label)>, otherwise: Label) -> u32 {
        // Of two cases for one variant, the first counts.
        cases.sort_by_key(|(variant, _)| *variant);
        cases.dedup_by_key(|(variant, _)| *variant);
        append(&mut self.function.tables, JumpTable { cases, otherwise })
    }

    pub(super) fn jump(&mut self, target: Label) {
        self.emit(Instruction::Jump { target });
    }

    fn new(compiler: &'c mut Compiler<'a>, name: &str, span: Span) -> Self {
        Self {
            program: compiler.program,
            compiler,
            source: None,
            function: Function {
                name: name.to_owned(),
                ..Function::default()
            },
            locals: HashMap::new(),
            loops: Vec::new(),
            depth: 0,
            inlined_at: None,
            exits: Vec::new(),
            allowance: ALLOWANCE,
            span,
            words: 0,
            slots: Vec::new(),
            labels: Vec::new(),
        }
    }

    fn finish(mut self) -> Function {
        let function = &mut self.function;
        let jumps = function.code.iter_mut().filter_map(Instruction::target_mut);
        let handlers = function.calls.iter_mut().flat_map(|it| &mut it.on_fault);
        let tables = (function.tables.iter_mut()).flat_map(|it| {
            it.cases
                .iter_mut()
                .map(|case| &mut case.1)
                .chain([&mut it.otherwise])
        });
        for label in jumps.chain(handlers).chain(tables) {
            label.0 = self.labels[label.0 as usize].position;
        }
        let ends = function.parameters.iter().map(|parameter| match parameter {
            Register::Word(word, kind) => word.0 + kind.width(),
            Register::Slot(_) => 0,
        });
        shorten_jumps(&mut function.code, ends.max().unwrap_or(0));
        self.function
    }
}

/// Skips the jumps that lead to jumps or returns. It goes backwards, so that a whole chain of them
/// out of nested branches becomes one.
fn shorten_jumps(code: &mut [Instruction], parameter_words: u32) {
    use Instruction::{Jump, Move, Return, ReturnWord};
    for position in (0..code.len()).rev() {
        let mut own = code[position];
        if let Some(target) = own.target_mut()
            && let Jump { target: onward } = code[target.0 as usize]
        {
            *target = onward;
        }
        code[position] = match (own, code.get(position + 1)) {
            (Jump { target }, _)
                if let last @ (Return { .. } | ReturnWord { .. }) = code[target.0 as usize] =>
            {
                last
            }
            // The caller may read a parameter.
            (
                Move { kind, to, from },
                Some(&ReturnWord {
                    kind: wanted,
                    from: result,
                }),
            ) if (kind, to) == (wanted, result) && to.0 >= parameter_words => {
                ReturnWord { kind, from }
            }
            _ => own,
        };
    }
}

fn may_share(ty: &Type) -> bool {
    match ty {
        Type::Optional(held) => may_share(held),
        Type::String | Type::List(_) | Type::Map(..) | Type::Record(_) | Type::Enum(_) => true,
        _ => false,
    }
}
