//! Ops at the end of a path. For the forms that most paths have, the op is compiled together with
//! straight code that follows it: a route. That is only a short cut. Whenever it finds nothing, the
//! path is walked.

#![expect(unsafe_code, reason = "a place beside other slots")]

use gamelang_bytecode::{PathId, Root, Slot, Step as PathStep};
use gamelang_runtime::__private::{CellKey, Value};

use super::linker::Linker;
use super::registers::{SlotAt, WordAt, Words};
use super::threading::{Action, Cursor, HEAVY, LIGHT, ShortCut, Step};
use super::{Frame, Op, Plain, Script};

impl Linker<'_> {
    /// A fault if the path leads nowhere.
    pub(super) fn read<F>(&self, path: PathId, body: F) -> Op
    where
        F: Fn(&mut Cursor, &Frame<'_, '_>, &Value) -> Step + Plain,
    {
        self.route::<LIGHT, _>(path, Read(path, body))
    }

    pub(super) fn find<F>(&self, path: PathId, body: F) -> Op
    where
        F: Fn(&mut Cursor, &Frame<'_, '_>, Option<&Value>) -> Step + Plain,
    {
        self.route::<LIGHT, _>(path, Find(path, body))
    }

    /// `body` gets the value, and the slots.
    pub(super) fn fetch<const N: usize, F>(&self, path: PathId, slots: [Slot; N], body: F) -> Op
    where
        F: Fn(&Value, [&mut Value; N]) + Plain,
    {
        self.route::<HEAVY, _>(path, Fetch(path, self.beside(path, slots), body))
    }

    pub(super) fn write<F>(&self, path: PathId, body: F) -> Op
    where
        F: Fn(Words, &mut Value) -> Step + Plain,
    {
        self.route::<LIGHT, _>(path, Write(path, body))
    }

    /// `body` gets the place, and the slots.
    pub(super) fn exchange<const IS_LIGHT: bool, const N: usize, F>(
        &self,
        path: PathId,
        slots: [Slot; N],
        body: F,
    ) -> Op
    where
        F: Fn(&Script, &mut Value, [&mut Value; N]) -> Step + Plain,
    {
        self.route::<IS_LIGHT, _>(path, Exchange(path, self.beside(path, slots), body))
    }

    fn beside<const N: usize>(&self, path: PathId, slots: [Slot; N]) -> Beside<N> {
        let root = self.function.paths[path.0 as usize].root;
        for (position, slot) in slots.iter().enumerate() {
            assert!(root != Root::Slot(*slot) && !slots[..position].contains(slot));
        }
        Beside(slots.map(|it| self.slot(it)))
    }

    #[rustfmt::skip]
    fn route<const IS_LIGHT: bool, A: Access>(&self, path: PathId, access: A) -> Op {
        use {Leg::*, Origin::*};
        macro_rules! along {
            ($start:expr, $hops:expr) => { Op::guarded::<IS_LIGHT, _, _>(access, Route($start, $hops)) };
        }
        let (origin, legs) = self.survey(path, A::WRITES);
        match (origin, &legs[..]) {
            (Local(start), []) => along!(start, ()),
            (Local(start), &[Field(a)]) => along!(start, a),
            (Local(start), &[Index(a)]) => along!(start, a),
            (Local(start), &[Field(a), Field(b)]) => along!(start, (a, b)),
            (Local(start), &[Field(a), Index(b)]) => along!(start, (a, b)),
            (Local(start), &[Index(a), Field(b)]) => along!(start, (a, b)),
            (Local(start), &[Index(a), Index(b)]) => along!(start, (a, b)),
            (Cell(start), &[Field(a)]) => along!(start, a),
            (Cell(start), &[Field(a), Field(b)]) => along!(start, (a, b)),
            (Cell(start), &[Field(a), Index(b)]) => along!(start, (a, b)),
            (Cell(start), &[Field(a), Index(b), Field(c)]) => along!(start, (a, (b, c))),
            (Cell(start), &[Field(a), Variant(b), Field(c)]) => along!(start, (a, (b, c))),
            (Cell(start), []) if const { !A::WRITES } => along!(start, ()),
            (Cell(start), &[Field(a), Variant(b)]) if const { !A::WRITES } => along!(start, (a, b)),
            (Constant(start), []) if const { !A::WRITES } => along!(start, ()),
            (Constant(start), &[Index(a)]) if const { !A::WRITES } => along!(start, a),
            (Constant(start), &[Index(a), Field(b)]) if const { !A::WRITES } => along!(start, (a, b)),
            _ => Op::of::<HEAVY, _>(access),
        }
    }

    fn survey(&self, path: PathId, writes: bool) -> (Origin, Vec<Leg>) {
        let path = &self.function.paths[path.0 as usize];
        let origin = match path.root {
            Root::Slot(slot) => Origin::Local(self.slot(slot)),
            Root::Own(column) => Origin::Cell(CellKey::column(column, writes)),
            Root::Resource(resource) => Origin::Cell(CellKey::resource(resource, writes)),
            Root::Constant(constant) => Origin::Constant(ConstantAt(constant)),
            Root::Other(..) => Origin::Other,
        };
        let legs = (1..)
            .zip(&path.steps)
            .filter_map(|(count, step)| match *step {
                PathStep::Field(field) => Some(Leg::Field(FieldAt(field))),
                PathStep::Index(index) => Some(Leg::Index(self.word(index))),
                PathStep::Variant(variant, _) => Some(Leg::Variant(Wrapped(variant))),
                // The next step finds nothing in a null.
                PathStep::Unwrap if count < path.steps.len() => None,
                _ => Some(Leg::Other),
            });
        (origin, legs.collect())
    }
}

#[derive(Clone, Copy)]
enum Origin {
    Local(SlotAt),
    Cell(CellKey),
    Constant(ConstantAt),
    Other,
}

#[derive(Clone, Copy)]
enum Leg {
    Field(FieldAt),
    Index(WordAt<i32>),
    Variant(Wrapped),
    Other,
}

#[derive(Clone, Copy)]
struct Route<S, H>(S, H);

#[derive(Clone, Copy)]
struct ConstantAt(u32);

#[derive(Clone, Copy)]
struct FieldAt(u32);

#[derive(Clone, Copy)]
struct Wrapped(u32);

/// It gives nothing for a root that may be there, but is not at hand.
trait Start: Plain {
    fn get<'f>(self, frame: &'f Frame<'_, '_>) -> Option<&'f Value>;
    fn get_mut<'f>(self, frame: &'f mut Frame<'_, '_>) -> Option<&'f mut Value>;
}

trait Hop: Plain {
    /// Gives nothing only if the way ends here.
    fn get(self, words: Words, from: &Value) -> Option<&Value>;
    /// Copying what is shared is left to the walk.
    fn get_mut(self, words: Words, from: &mut Value) -> Option<&mut Value>;
}

impl Start for SlotAt {
    #[inline(always)]
    fn get<'f>(self, frame: &'f Frame<'_, '_>) -> Option<&'f Value> {
        Some(frame.slots.at(self))
    }

    #[inline(always)]
    fn get_mut<'f>(self, frame: &'f mut Frame<'_, '_>) -> Option<&'f mut Value> {
        Some(frame.slots.at_mut(self))
    }
}

impl Start for CellKey {
    #[inline(always)]
    fn get<'f>(self, frame: &'f Frame<'_, '_>) -> Option<&'f Value> {
        frame.game.recall(self)
    }

    #[inline(always)]
    fn get_mut<'f>(self, frame: &'f mut Frame<'_, '_>) -> Option<&'f mut Value> {
        frame.game.recall_mut(self)
    }
}

impl Start for ConstantAt {
    #[inline(always)]
    fn get<'f>(self, frame: &'f Frame<'_, '_>) -> Option<&'f Value> {
        frame.script.constants.get(self.0 as usize)
    }

    fn get_mut<'f>(self, _: &'f mut Frame<'_, '_>) -> Option<&'f mut Value> {
        None
    }
}

impl Hop for () {
    #[inline(always)]
    fn get(self, _: Words, from: &Value) -> Option<&Value> {
        Some(from)
    }

    #[inline(always)]
    fn get_mut(self, _: Words, from: &mut Value) -> Option<&mut Value> {
        Some(from)
    }
}

impl<A: Hop, B: Hop> Hop for (A, B) {
    #[inline(always)]
    fn get(self, words: Words, from: &Value) -> Option<&Value> {
        self.1.get(words, self.0.get(words, from)?)
    }

    #[inline(always)]
    fn get_mut(self, words: Words, from: &mut Value) -> Option<&mut Value> {
        self.1.get_mut(words, self.0.get_mut(words, from)?)
    }
}

impl Hop for FieldAt {
    #[inline(always)]
    fn get(self, _: Words, from: &Value) -> Option<&Value> {
        match from {
            Value::Record(fields) | Value::Variant(_, fields) => fields.field(self.0 as usize),
            _ => None,
        }
    }

    #[inline(always)]
    fn get_mut(self, _: Words, from: &mut Value) -> Option<&mut Value> {
        match from {
            Value::Record(fields) => fields.field_mut(self.0 as usize),
            _ => None,
        }
    }
}

// A negative index becomes one that no list reaches.
impl Hop for WordAt<i32> {
    #[inline(always)]
    fn get(self, words: Words, from: &Value) -> Option<&Value> {
        match from {
            Value::List(list) => list.get(words.get(self) as usize),
            _ => None,
        }
    }

    #[inline(always)]
    fn get_mut(self, words: Words, from: &mut Value) -> Option<&mut Value> {
        match from {
            Value::List(list) => list.unshared()?.get_mut(words.get(self) as usize),
            _ => None,
        }
    }
}

impl Hop for Wrapped {
    #[inline(always)]
    fn get(self, _: Words, from: &Value) -> Option<&Value> {
        match from {
            Value::Variant(variant, held) if *variant == self.0 => held.field(0),
            _ => None,
        }
    }

    #[inline(always)]
    fn get_mut(self, _: Words, from: &mut Value) -> Option<&mut Value> {
        match from {
            Value::Variant(variant, held) if *variant == self.0 => held.field_mut(0),
            _ => None,
        }
    }
}

impl<S: Start, H: Hop> Route<S, H> {
    #[inline(always)]
    fn get<'f>(self, words: Words, frame: &'f Frame<'_, '_>) -> Option<&'f Value> {
        self.1.get(words, self.0.get(frame)?)
    }

    #[inline(always)]
    fn get_mut<'f>(self, words: Words, frame: &'f mut Frame<'_, '_>) -> Option<&'f mut Value> {
        self.1.get_mut(words, self.0.get_mut(frame)?)
    }
}

/// An action that walks a path, and can do the same by a route.
trait Access: Action {
    const WRITES: bool;

    fn along<S: Start, H: Hop>(
        &self,
        route: Route<S, H>,
        cursor: &mut Cursor,
        frame: &mut Frame<'_, '_>,
    ) -> Option<Step>;
}

impl<A: Access, S: Start, H: Hop> ShortCut<A> for Route<S, H> {
    #[inline(always)]
    fn attempt(&self, access: &A, cursor: &mut Cursor, frame: &mut Frame<'_, '_>) -> Option<Step> {
        access.along(*self, cursor, frame)
    }
}

#[derive(Clone, Copy)]
struct Read<F>(PathId, F);

#[derive(Clone, Copy)]
struct Find<F>(PathId, F);

#[derive(Clone, Copy)]
struct Fetch<const N: usize, F>(PathId, Beside<N>, F);

#[derive(Clone, Copy)]
struct Write<F>(PathId, F);

#[derive(Clone, Copy)]
struct Exchange<const N: usize, F>(PathId, Beside<N>, F);

/// Slots that differ, at none of which the op's path begins.
#[derive(Clone, Copy)]
struct Beside<const N: usize>([SlotAt; N]);

impl<const N: usize> Beside<N> {
    /// Gives them once the path has been followed, which may read them.
    #[inline(always)]
    fn later<'s>(
        &'s self,
        frame: &Frame<'_, '_>,
    ) -> impl FnOnce() -> [&'s mut Value; N] + use<'s, N> {
        let slots = self.0.map(|it| frame.slots.address(it));
        // SAFETY: The op's body gets nothing else but the end of the path, which is in none of them.
        move || slots.map(|it| unsafe { &mut *it })
    }
}

impl<F: Fn(&mut Cursor, &Frame<'_, '_>, &Value) -> Step + Plain> Action for Read<F> {
    #[inline(always)]
    fn act(&self, cursor: &mut Cursor, frame: &mut Frame<'_, '_>) -> Step {
        if frame.learn_root(self.0, false) {
            return cursor.again();
        }
        self.1(cursor, frame, frame.read(self.0)?)
    }
}

impl<F: Fn(&mut Cursor, &Frame<'_, '_>, &Value) -> Step + Plain> Access for Read<F> {
    const WRITES: bool = false;

    #[inline(always)]
    fn along<S: Start, H: Hop>(
        &self,
        route: Route<S, H>,
        cursor: &mut Cursor,
        frame: &mut Frame<'_, '_>,
    ) -> Option<Step> {
        let value = route.get(cursor.words, frame)?;
        Some(self.1(cursor, frame, value))
    }
}

impl<F: Fn(&mut Cursor, &Frame<'_, '_>, Option<&Value>) -> Step + Plain> Action for Find<F> {
    #[inline(always)]
    fn act(&self, cursor: &mut Cursor, frame: &mut Frame<'_, '_>) -> Step {
        if frame.learn_root(self.0, false) {
            return cursor.again();
        }
        self.1(cursor, frame, frame.walk(self.0))
    }
}

impl<F: Fn(&mut Cursor, &Frame<'_, '_>, Option<&Value>) -> Step + Plain> Access for Find<F> {
    const WRITES: bool = false;

    #[inline(always)]
    fn along<S: Start, H: Hop>(
        &self,
        route: Route<S, H>,
        cursor: &mut Cursor,
        frame: &mut Frame<'_, '_>,
    ) -> Option<Step> {
        let found = route.1.get(cursor.words, route.0.get(frame)?);
        Some(self.1(cursor, frame, found))
    }
}

impl<const N: usize, F: Fn(&Value, [&mut Value; N]) + Plain> Action for Fetch<N, F> {
    #[inline(always)]
    fn act(&self, cursor: &mut Cursor, frame: &mut Frame<'_, '_>) -> Step {
        if frame.learn_root(self.0, false) {
            return cursor.again();
        }
        let slots = self.1.later(frame);
        self.2(frame.read(self.0)?, slots());
        Ok(())
    }
}

impl<const N: usize, F: Fn(&Value, [&mut Value; N]) + Plain> Access for Fetch<N, F> {
    const WRITES: bool = false;

    #[inline(always)]
    fn along<S: Start, H: Hop>(
        &self,
        route: Route<S, H>,
        cursor: &mut Cursor,
        frame: &mut Frame<'_, '_>,
    ) -> Option<Step> {
        let slots = self.1.later(frame);
        self.2(route.get(cursor.words, frame)?, slots());
        Some(Ok(()))
    }
}

impl<F: Fn(Words, &mut Value) -> Step + Plain> Action for Write<F> {
    #[inline(always)]
    fn act(&self, cursor: &mut Cursor, frame: &mut Frame<'_, '_>) -> Step {
        if frame.learn_root(self.0, true) {
            return cursor.again();
        }
        frame.write(self.0, |place| self.1(cursor.words, place))?
    }
}

impl<F: Fn(Words, &mut Value) -> Step + Plain> Access for Write<F> {
    const WRITES: bool = true;

    #[inline(always)]
    fn along<S: Start, H: Hop>(
        &self,
        route: Route<S, H>,
        cursor: &mut Cursor,
        frame: &mut Frame<'_, '_>,
    ) -> Option<Step> {
        Some(self.1(cursor.words, route.get_mut(cursor.words, frame)?))
    }
}

impl<const N: usize, F: Fn(&Script, &mut Value, [&mut Value; N]) -> Step + Plain> Action
    for Exchange<N, F>
{
    #[inline(always)]
    fn act(&self, _: &mut Cursor, frame: &mut Frame<'_, '_>) -> Step {
        let (script, slots) = (frame.script, self.1.later(frame));
        frame.write(self.0, |place| self.2(script, place, slots()))?
    }
}

impl<const N: usize, F: Fn(&Script, &mut Value, [&mut Value; N]) -> Step + Plain> Access
    for Exchange<N, F>
{
    const WRITES: bool = true;

    #[inline(always)]
    fn along<S: Start, H: Hop>(
        &self,
        route: Route<S, H>,
        cursor: &mut Cursor,
        frame: &mut Frame<'_, '_>,
    ) -> Option<Step> {
        let (script, slots) = (frame.script, self.1.later(frame));
        Some(self.2(script, route.get_mut(cursor.words, frame)?, slots()))
    }
}
