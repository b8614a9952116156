//! Whatever touches the host's values.
//!
//! No ordinary instruction meets a path through the host. What such a path leads to is read into a
//! spare slot, the instruction works on that, and the slot is written back.

use super::*;
use crate::externs::is_converted;
use crate::externs::loans::loans;

impl Builder<'_, '_> {
    /// The position of an extern type.
    pub(super) fn hosted(&self, ty: &Type) -> Option<usize> {
        self.compiler.hosted.iter().position(|it| it == ty)
    }

    pub(super) fn operation(&mut self, operation: Operation, at: Slot) -> Instruction {
        let operation = append(&mut self.compiler.module.externs.operations, operation);
        Instruction::Host { operation, at }
    }

    /// Whether it starts at the host's component or resource, or goes through one of its fields.
    fn is_hosted(&self, path: &Path) -> bool {
        let is_extern = |step: &Step| matches!(step, Step::Extern { .. });
        self.hosted_root(path.root).is_some() || path.steps.iter().any(is_extern)
    }

    pub(super) fn is_in_host(&self, found: &Found) -> bool {
        found.paths().iter().any(|path| self.is_hosted(path))
    }

    /// Emits an instruction for any path.
    pub(super) fn at_path(
        &mut self,
        path: &Path,
        span: Span,
        instruction: &dyn Fn(PathId) -> Instruction,
    ) {
        use Instruction::*;
        if !self.is_hosted(path) {
            let path = self.path(path.clone());
            return self.emit_at(span, instruction(path));
        }
        let (site, mut steps) = self.site(path);
        let sample = instruction(PathId(0));
        let read = match (sample, steps.is_empty()) {
            (Put { at, .. }, true) => return self.operate(Operation::Write(site), at, span),
            (Copy { to, .. }, true) => return self.operate(Operation::Read(site), to, span),
            (JumpFound { .. }, true) => Operation::Find,
            (JumpFound { .. }, false) => Operation::ReadIfThere,
            _ => Operation::Read,
        };
        if let JumpFound { .. } = sample {
            steps.insert(0, Step::Unwrap);
        }
        // It is above every slot that has been used, so also above the instruction's operands.
        let spare = Slot(self.function.slots);
        self.function.slots += 1;
        self.operate(read(site.clone()), spare, span);
        self.clear_after_jump(sample, spare);
        let root = Root::Slot(spare);
        self.at_path(&Path { root, steps }, span, instruction);
        match sample {
            Store { .. }
            | StoreAxis { .. }
            | Increase { .. }
            | IncreaseWrapping { .. }
            | Put { .. }
            | SetEntry { .. }
            | Mutate { .. } => self.operate(Operation::Write(site), spare, span),
            _ => self.emit(Clear {
                at: spare,
                count: 1,
            }),
        }
    }

    /// Whether the function would compare the host's values, when its first argument is a `ty`.
    pub(super) fn compares_hosted(&self, function: Builtin, ty: &Type) -> bool {
        let compares = match function {
            Builtin::Equal => true,
            Builtin::Contains | Builtin::IndexOf => matches!(ty, Type::List(_)),
            _ => false,
        };
        compares && !self.compiler.hosted.is_empty() && self.program.extern_in(ty).is_some()
    }

    /// The value as a pattern can test it.
    pub(super) fn opened(&mut self, found: &Found, ty: &Type) -> Found {
        let Some(position) = self.hosted(ty) else {
            return found.clone();
        };
        let (at, span) = (self.new_slot(ty), found.span);
        self.fetch(found, Register::Slot(at));
        self.operate(Operation::Open { ty: position }, at, span);
        Found::in_slot(at, span)
    }

    fn operate(&mut self, operation: Operation, at: Slot, span: Span) {
        let instruction = self.operation(operation, at);
        self.emit_at(span, instruction);
    }

    fn hosted_root(&self, root: Root) -> Option<(Start, usize)> {
        let externs = &self.compiler.module.externs;
        let component = |column: u32| externs.components[column as usize / 2];
        Some(match root {
            Root::Resource(it) => (Start::Resource(it), externs.resources[it as usize]?),
            Root::Own(column) => (Start::Own(column), component(column)?),
            Root::Other(column, entity) => (Start::Other(column, entity), component(column)?),
            _ => return None,
        })
    }

    /// The first stretch of the path that goes through the host, and the steps after that.
    fn site(&mut self, path: &Path) -> (Site, Vec<Step>) {
        let mut steps = path.steps.iter().cloned().peekable();
        let (start, mut ty) = self.hosted_root(path.root).unwrap_or_else(|| {
            let own = std::iter::from_fn(|| steps.next_if(|it| !matches!(it, Step::Extern { .. })));
            let (root, steps) = (path.root, own.collect());
            (Start::Path(self.path(Path { root, steps })), 0)
        });
        if let Some(Step::Extern { ty: owner, .. }) = steps.peek() {
            ty = *owner as usize;
        }
        let mut hops = Vec::new();
        while let Some(&Step::Extern { ty, field }) = steps.peek() {
            let (ty, field) = (ty as usize, field as usize);
            steps.next();
            hops.push(Hop::Field { ty, field });
            let owner = &self.compiler.hosted[ty];
            if let Type::Optional(held) = self.program.step_type(owner, &core::Step::Field(field))
                && let Some(ty) = self.hosted(&held)
                && steps.next_if(|it| matches!(it, Step::Unwrap)).is_some()
            {
                hops.push(Hop::Unwrap { ty });
            }
        }
        (Site { start, ty, hops }, steps.collect())
    }

    /// `listed` is in the order of evaluation, each with its parameter's position.
    pub(super) fn call_host(
        &mut self,
        function: usize,
        listed: &[(usize, &Argument)],
        at: Slot,
        span: Span,
    ) {
        let error = self.new_slot(&Type::Nothing);
        let is_in_game = |place: &Place| !matches!(place.root, core::Root::Local(_));
        let is_converted = |place: &Place| is_converted(self.program, self.declared(), place);
        let loans = loans(self.program, listed, is_converted, is_in_game);
        let (mut passed, mut late, mut copies) = (Vec::new(), Vec::new(), Vec::new());
        for (position, &(index, argument)) in listed.iter().enumerate() {
            match (loans.iter().find(|it| it.position == position), argument) {
                (Some(loan), _) => late.push((*loan, self.locate_to_write(loan.place, true))),
                (None, Argument::Value(value)) => {
                    let slot = self.push(value);
                    passed.push((index, self.in_slot(slot, &value.ty, false)));
                }
                (None, Argument::Place(place)) => {
                    let found = self.locate_to_write(place, true);
                    let slot = self.copy_in(&found, &place.ty);
                    passed.push((index, self.in_slot(slot, &place.ty, true)));
                    copies.push((found, slot, &place.ty));
                }
            }
        }
        let mut lent = Vec::new();
        for (loan, found) in late {
            let is_alone = loans.iter().all(|other| {
                other.position == loan.position
                    || !loan.place.may_share_root(other.place)
                    || !(loan.is_written || other.is_written)
                    || self.lendable(&other.place.ty).is_none()
            });
            let (index, ty, is_mutable) =
                (listed[loan.position].0, &loan.place.ty, loan.is_written);
            if let Some(site) = self.whole_site(&found, ty).filter(|_| is_alone) {
                // A fault on the way is reported at the place's own line.
                if self.compiler.line(found.span) != self.compiler.line(span) {
                    self.operate(Operation::Reach(site.clone()), at, found.span);
                }
                passed.push((index, Passed { site, is_mutable }));
            } else {
                let slot = self.copy_in(&found, ty);
                passed.push((index, self.in_slot(slot, ty, is_mutable)));
                lent.extend(is_mutable.then_some((found, slot, ty)));
            }
        }
        passed.sort_by_key(|(index, _)| *index);
        let passed = passed.into_iter().map(|(_, it)| it).collect();
        self.operate(Operation::Call(function, passed), at, span);
        for (found, slot, ty) in lent.into_iter().chain(copies) {
            let register = match kind(ty) {
                Some(kind) => {
                    let to = self.new_words(kind);
                    self.emit(Instruction::Untag { kind, to, at: slot });
                    Register::Word(to, kind)
                }
                None => Register::Slot(slot),
            };
            self.store(&found, register);
        }
        self.operate(Operation::Check, error, span);
    }

    fn copy_in(&mut self, found: &Found, ty: &Type) -> Slot {
        let register = self.register(ty);
        self.fetch(found, register);
        match register {
            Register::Slot(slot) => slot,
            Register::Word(..) => self.copy_of(register, ty),
        }
    }

    fn in_slot(&mut self, slot: Slot, ty: &Type, is_mutable: bool) -> Passed {
        let start = Start::Path(self.path(Root::Slot(slot).into()));
        let (ty, hops) = (self.lendable(ty).unwrap_or_default(), Vec::new());
        let site = Site { start, ty, hops };
        Passed { site, is_mutable }
    }

    /// The site of one of the host's values, if no copy is needed to reach it.
    fn whole_site(&mut self, found: &Found, ty: &Type) -> Option<Site> {
        let own = self.lendable(ty)?;
        let (mut site, rest) = self.site(found.only_path()?);
        if site.hops.is_empty() {
            site.ty = own;
        }
        rest.is_empty().then_some(site)
    }

    /// The extern type that this is, or is an optional of.
    fn lendable(&self, ty: &Type) -> Option<usize> {
        match ty {
            Type::Optional(held) => self.hosted(held),
            _ => self.hosted(ty),
        }
    }
}
