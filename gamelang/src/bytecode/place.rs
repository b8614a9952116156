//! Places: evaluating their handles and indices, and then reading or writing them.

use super::*;

/// A place whose handle and indices are in registers.
#[derive(Clone)]
pub(super) struct Found {
    home: Home,
    /// The place is this part of the vector at the end of the path.
    axis: Option<u8>,
    pub(super) span: Span,
}

#[derive(Clone)]
enum Home {
    Word(Word),
    Path(Path),
    /// The path that the word picks.
    OneOf(Word, Vec<Path>),
}

/// What may happen between the evaluation of a place and its use.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    /// Each step is taken before the next index is evaluated.
    Read,
    /// It is walked later.
    Write,
    /// It is walked after code that writes locals.
    LateWrite,
}

impl Found {
    pub(super) fn in_register(register: Register, span: Span) -> Self {
        let home = match register {
            Register::Word(word, _) => Home::Word(word),
            Register::Slot(slot) => Home::Path(Root::Slot(slot).into()),
        };
        let axis = None;
        Self { home, axis, span }
    }

    pub(super) fn in_slot(slot: Slot, span: Span) -> Self {
        Self::in_register(Register::Slot(slot), span)
    }

    pub(super) fn word(&self) -> Option<Word> {
        match self.home {
            Home::Word(word) => Some(word),
            _ => None,
        }
    }

    fn slot(&self) -> Option<Slot> {
        let path = self.only_path()?;
        match path.root {
            Root::Slot(slot) if path.steps.is_empty() => Some(slot),
            _ => None,
        }
    }

    /// Whether one instruction reaches all of it.
    pub(super) fn is_one_path(&self) -> bool {
        matches!(self.home, Home::Path(_)) && self.axis.is_none()
    }

    pub(super) fn only_path(&self) -> Option<&Path> {
        match &self.home {
            Home::Path(path) => Some(path),
            _ => None,
        }
    }

    /// Those that it may be at.
    pub(super) fn paths(&self) -> &[Path] {
        match &self.home {
            Home::Word(_) => &[],
            Home::Path(path) => std::slice::from_ref(path),
            Home::OneOf(_, paths) => paths,
        }
    }

    pub(super) fn is_axis(&self) -> bool {
        self.axis.is_some()
    }

    pub(super) fn axis(self, axis: usize, vector: &Type) -> Self {
        match self.word() {
            Some(x) => Self::in_register(axis_of(x, axis, &vector.number()), self.span),
            None => Self {
                axis: Some(axis as u8),
                ..self
            },
        }
    }

    pub(super) fn then(mut self, step: Step) -> Self {
        for path in self.home.paths() {
            path.steps.push(step.clone());
        }
        self
    }

    /// Takes off the last step if it is a map's key, and gives that.
    pub(super) fn pop_key(&mut self) -> Option<Slot> {
        let Step::Key(key, _) = *self.home.paths().first()?.steps.last()? else {
            return None;
        };
        if self.is_axis() {
            return None;
        }
        for path in self.home.paths() {
            path.steps.pop();
        }
        Some(key)
    }
}

impl Home {
    fn paths(&mut self) -> &mut [Path] {
        match self {
            Self::Word(_) => &mut [],
            Self::Path(path) => std::slice::from_mut(path),
            Self::OneOf(_, paths) => paths,
        }
    }
}

impl Builder<'_, '_> {
    /// Finds a place that is read at once.
    pub(super) fn locate_to_read(&mut self, place: &Place) -> Found {
        self.locate(place, Use::Read)
    }

    /// With `must_last`, it stays the same place whatever code runs next.
    pub(super) fn locate_to_write(&mut self, place: &Place, must_last: bool) -> Found {
        let writes = |step: &_| matches!(step, core::Step::Index(index) if writes_locals(index));
        match must_last || place.steps.iter().any(writes) {
            true => self.locate(place, Use::LateWrite),
            false => self.locate(place, Use::Write),
        }
    }

    /// Where the value is stored, or else a new register with it.
    pub(super) fn locate_value(&mut self, expr: &Expr) -> Found {
        match &expr.kind {
            ExprKind::Read(place) => self.locate_to_read(place),
            _ => self.hold(expr),
        }
    }

    /// Evaluates into a new register.
    pub(super) fn hold(&mut self, expr: &Expr) -> Found {
        Found::in_register(self.own(expr), expr.span)
    }

    pub(super) fn own(&mut self, expr: &Expr) -> Register {
        let Some(kind) = kind(&expr.ty) else {
            return Register::Slot(self.push(expr));
        };
        let to = self.new_words(kind);
        self.word_into(expr, to);
        Register::Word(to, kind)
    }

    /// Emits an instruction for a place that is not in a word.
    pub(super) fn at_place(&mut self, found: &Found, instruction: impl Fn(PathId) -> Instruction) {
        match &found.home {
            Home::Word(_) => unreachable!("a word has no path"),
            Home::Path(path) => self.at_path(path, found.span, &instruction),
            Home::OneOf(selector, paths) => {
                let end = self.label();
                for (position, path) in (0..).zip(paths) {
                    let next = self.label();
                    self.jump_on_int(*selector, Outcomes::EQUAL.opposite(), position, next);
                    self.at_path(path, found.span, &instruction);
                    self.jump(end);
                    self.bind(next);
                }
                self.bind(end);
            }
        }
    }

    /// Faults unless the place is there.
    pub(super) fn reach(&mut self, found: &Found) {
        let is_sure = |path: &Path| {
            matches!(path.root, Root::Slot(_))
                && path.steps.iter().all(|it| matches!(it, Step::Field(_)))
        };
        if !found.paths().iter().all(is_sure) {
            self.at_place(found, |path| Instruction::Reach { path });
        }
    }

    /// Copies the place's value to a register that suits its type.
    pub(super) fn fetch(&mut self, found: &Found, register: Register) {
        match (register, found.word(), found.axis) {
            (Register::Slot(to), ..) => self.at_place(found, |path| Instruction::Copy { to, path }),
            (Register::Word(to, kind), Some(from), _) => self.move_word(kind, to, from),
            (Register::Word(to, kind), None, None) => {
                self.at_place(found, |path| Instruction::Load { kind, to, path })
            }
            (Register::Word(to, kind), None, Some(axis)) => {
                self.at_place(found, |path| Instruction::LoadAxis {
                    kind,
                    to,
                    path,
                    axis,
                });
            }
        }
    }

    /// A new slot with the value of a register.
    pub(super) fn copy_of(&mut self, register: Register, ty: &Type) -> Slot {
        let to = self.new_slot(ty);
        let copy = match register {
            Register::Word(from, kind) => Instruction::Tag {
                kind,
                to,
                from: Input::Word(from),
            },
            Register::Slot(from) => {
                let path = self.path(Root::Slot(from).into());
                Instruction::Copy { to, path }
            }
        };
        self.emit(copy);
        to
    }

    /// Takes the value if it is in a slot.
    pub(super) fn store(&mut self, found: &Found, register: Register) {
        match (register, found.word(), found.axis) {
            (Register::Slot(at), ..) => self.at_place(found, |path| Instruction::Put { path, at }),
            (Register::Word(from, kind), Some(to), _) => self.move_word(kind, to, from),
            (Register::Word(from, kind), None, None) => {
                let from = Input::Word(from);
                self.at_place(found, |path| Instruction::Store { kind, path, from });
            }
            (Register::Word(from, kind), None, Some(axis)) => {
                self.at_place(found, |path| Instruction::StoreAxis {
                    kind,
                    path,
                    axis,
                    from,
                });
            }
        }
    }

    fn locate(&mut self, place: &Place, usage: Use) -> Found {
        let mut found = self.root(place, usage);
        let mut is_private = matches!(
            place.root,
            core::Root::Local(_) | core::Root::Constant(_) | core::Root::Value(_)
        );
        for (ty, step) in self.program.typed_steps(self.declared(), place) {
            if let core::Step::Index(index) = step
                && usage == Use::Read
                && !is_inert(index)
                && (!is_private || writes_locals(index))
            {
                // The index may fault or change the collection, so that is reached first.
                if only_reads(index) {
                    self.reach(&found);
                } else {
                    let held = Register::Slot(self.new_slot(&ty));
                    self.fetch(&found, held);
                    found = Found::in_register(held, place.span);
                    is_private = true;
                }
            }
            is_private &= matches!(step, core::Step::Field(_));
            found = self.step(found, &ty, step, usage);
        }
        found
    }

    fn root(&mut self, place: &Place, usage: Use) -> Found {
        let home = match &place.root {
            core::Root::Local(id) => return Found::in_register(self.locals[id], place.span),
            core::Root::Value(value) => return Found::in_register(self.own(value), place.span),
            core::Root::Constant(id) => {
                Home::Path(Root::Constant(self.compiler.constant(*id)).into())
            }
            core::Root::Resource(id) => Home::Path(Root::Resource(number(*id)).into()),
            core::Root::Component {
                entity,
                component,
                buffer,
            } => {
                let column = 2 * number(*component) + u32::from(*buffer == Buffer::Previous);
                Home::Path(match entity.is_self() {
                    true => Root::Own(column).into(),
                    false => Root::Other(column, self.slot(entity, usage == Use::LateWrite)).into(),
                })
            }
            core::Root::OneOf { selector, places } => {
                let Register::Word(selector, _) = self.locals[selector] else {
                    unreachable!("a selector is an `Int`")
                };
                let homes = places.iter().map(|place| self.locate(place, usage).home);
                let paths = homes.flat_map(|mut home| home.paths().to_vec());
                Home::OneOf(selector, paths.collect())
            }
            core::Root::Sugar(never) => match *never {},
        };
        let (axis, span) = (None, place.span);
        Found { home, axis, span }
    }

    fn step(&mut self, found: Found, ty: &Type, step: &core::Step, usage: Use) -> Found {
        let must_last = usage == Use::LateWrite;
        let step = match (step, ty) {
            (core::Step::Field(axis), _) if ty.is_vector() => return found.axis(*axis, ty),
            (core::Step::Field(field), _) if let Some(ty) = self.hosted(ty) => Step::Extern {
                ty: ty as u32,
                field: *field as u32,
            },
            (core::Step::Field(field), _) => Step::Field(*field as u32),
            (core::Step::Index(key), Type::Map(..)) => {
                Step::Key(self.slot(key, must_last), self.compiler.look(&key.ty))
            }
            (core::Step::Index(index), Type::List(element))
                if let (Use::Read, Type::Entity(_), Some(list)) =
                    (usage, &**element, found.slot()) =>
            {
                let (index, to) = (self.word(index), self.new_slot(element));
                self.emit_at(found.span, Instruction::Member { to, list, index });
                return Found::in_slot(to, found.span);
            }
            (core::Step::Index(index), _) => Step::Index(self.word_before(index, must_last)),
            (core::Step::Unwrap, _) => Step::Unwrap,
            (core::Step::Variant(variant), _) => {
                Step::Variant(*variant as u32, Box::new(self.absence(ty, step)))
            }
            (core::Step::Kept(variant), _) if let Some(parent) = self.program.state_of(ty) => {
                let layout = self.program.states[parent].layout;
                let (Some((active, _)), Some(covered)) = (layout.children, layout.covered) else {
                    unreachable!("only the parent of a stack state keeps states")
                };
                Step::Kept(Box::new(Kept {
                    active,
                    covered,
                    variant: *variant as u32,
                    absence: self.absence(ty, step),
                }))
            }
            _ => unreachable!("{step:?} does not lead from {ty:?}"),
        };
        found.then(step)
    }

    /// A slot with the value, to be read and not taken. See [`Self::word_before`].
    pub(super) fn slot(&mut self, expr: &Expr, must_last: bool) -> Slot {
        match self.own_register(expr, must_last) {
            Some(Register::Slot(slot)) => slot,
            _ => self.push(expr),
        }
    }

    fn absence(&self, ty: &Type, step: &core::Step) -> Absence {
        let held = self.program.step_type(ty, step);
        let name = self.program.type_name(&held);
        match self.program.state_of(&held) {
            Some(_) => Absence::State(name),
            None => Absence::Component(name),
        }
    }
}

/// An axis of a vector in words is a register of its own.
pub(super) fn axis_of(vector: Word, axis: usize, number: &Type) -> Register {
    let kind = kind(number).expect("an axis is a number");
    Register::Word(Word(vector.0 + axis as u32), kind)
}

/// Whether evaluating it can change a local of the enclosing function.
pub(super) fn writes_locals(expr: &Expr) -> bool {
    (expr.places())
        .any(|(it, usage)| usage == Usage::Write && matches!(it.root, core::Root::Local(_)))
}

/// Whether it surely neither faults nor changes anything.
pub(super) fn is_inert(expr: &Expr) -> bool {
    let is_local = |it: &Place| matches!(it.root, core::Root::Local(_)) && it.has_only_fields();
    matches!(&expr.kind, ExprKind::Read(place) if is_local(place)) || expr.is_constant()
}

/// Whether it surely changes nothing, though it may fault.
fn only_reads(expr: &Expr) -> bool {
    use ExprKind::{Binary, Builtin, Int, Read, SelfEntity};
    expr.expressions().all(|it| {
        matches!(
            it.kind,
            Int(_) | SelfEntity | Read(_) | Binary(..) | Builtin(core::Builtin::Len, _)
        )
    })
}
