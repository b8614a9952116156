//! Code without branches, as a graph of terms. Equal terms are one.

use std::collections::{BTreeSet, HashMap};
use std::ops::Index;

use gamelang_builtins::Overload;

use crate::program::*;

/// With less arithmetic than this in it, a term costs less to compute again than to hand on.
const HEAVY: u32 = 6;
/// A constant is spelt out wherever it is used, so one with more terms counts as a variable.
const LONGEST_CONSTANT: u32 = 8;

/// A term comes after all that it uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TermId(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LoopId(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Int(i32),
    /// The bits.
    Float(u32),
    Boolean(bool),
    /// Of an enum that has no fields.
    Variant(usize),
    /// What an optional holds while it is null. Any value will do.
    Filler,
    Constant(ConstantId),
    Resource(ResourceId),
    /// How many entities pass the filter.
    Count(FilterId),
    /// What the code around a loop has in the place with this number.
    Outer(usize),

    /// The lane's entity, and its component as it was before the turn.
    Entity,
    Own(Column),
    /// A value that differs between lanes, and that they do not have.
    Unknown(usize),
    /// The low or the high half of what the turn's random numbers come from.
    Dice(usize),
    /// `random()`, from those halves and after so many draws.
    Draw,
    /// `random(low, high)`, from such a number and the ends.
    Between,

    /// A loop's element, and how many rounds came before or the number that a range is at.
    Element(LoopId),
    Counter(LoopId),
    /// One of the values that a loop changes: as a round begins, and after the last.
    Carried(LoopId, usize),
    Result(LoopId, usize),

    Component(Column),
    Has(Column),
    Field(usize),
    /// From a wrapping enum to this variant's record.
    State(usize),
    Is(usize),
    /// The position of a plain enum's variant, which vectors can compare.
    Ordinal,
    Index,
    /// From a `Boolean` and a value to an optional, and back.
    Wrap,
    IsPresent,
    Unwrap,
    Compare(Binary),
    /// The second operand if the first is true, and else the third.
    Select,
    Apply(Builtin),
    /// True at least where a vector is no longer than a limit.
    MayBeWithin,
    /// The largest square whose root is within a radius, if that is neither tiny nor huge.
    LargestSquare,
    /// An `Int` that tells the lane's entity and the elements of a query apart.
    Slot,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Term {
    pub op: Op,
    pub operands: Vec<TermId>,
    /// Where this is false the plain turn does not get here, so a failure does not count.
    pub guard: Option<TermId>,
    pub ty: Type,
}

/// What follows from a term and its operands.
#[derive(Clone, Default)]
pub struct Traits {
    /// It differs between lanes.
    pub varies: bool,
    /// The loop from whose round to round it differs.
    pub round: Option<LoopId>,
    /// rustc can fold it.
    pub is_constant: bool,
    /// Vector instructions can compute it.
    pub is_vector: bool,
    /// It is known before any vector instruction has run.
    pub is_early: bool,
    /// About as many instructions as it takes without vectors.
    pub cost: u32,
    /// The same with its operands, as far as vector instructions reach.
    weight: u32,
    /// How many terms it has if all are spelt out.
    size: u32,
    /// What the source calls it.
    pub name: Option<String>,
}

impl Traits {
    pub fn is_heavy(&self) -> bool {
        self.weight >= HEAVY
    }

    /// Whether it is the same for all lanes and rounds.
    pub fn is_shared(&self) -> bool {
        !self.varies && self.round.is_none()
    }
}

#[derive(Default)]
pub struct Graph {
    terms: Vec<(Term, Traits)>,
    known: HashMap<Term, TermId>,
    loops: usize,
    /// What all loops over `near` search, by which component, and from where.
    pub(super) search: Option<(FilterId, ComponentId, TermId)>,
}

/// How many words of 32 bits a value takes in a lane, if a lane can hold it.
pub fn words(ty: &Type) -> Option<usize> {
    match ty {
        Type::Boolean | Type::Int | Type::Float => Some(1),
        Type::Vec2 => Some(2),
        Type::Vec3 | Type::Entity(_) => Some(3),
        _ => None,
    }
}

/// Whether it is a number or a vector that a lane cannot hold.
pub(super) fn fits_no_lane(ty: &Type) -> bool {
    ty.numeric().is_some() && words(ty).is_none()
}

/// Whether one term holds all of such a value, and copying it is free.
pub fn is_leaf(program: &Program, ty: &Type) -> bool {
    let is_plain_enum = matches!(ty, Type::Enum(_)) && program.fields_of(ty).is_empty();
    words(ty).is_some() || is_plain_enum && !program.is_extern(ty)
}

impl Index<TermId> for Graph {
    type Output = Term;

    fn index(&self, id: TermId) -> &Term {
        &self.terms[id.0].0
    }
}

impl Graph {
    pub fn traits(&self, id: TermId) -> &Traits {
        &self.terms[id.0].1
    }

    pub fn overload(&self, term: &Term) -> Option<Overload> {
        let Op::Apply(builtin) = term.op else {
            return None;
        };
        let types = term.operands.iter().map(|it| &self[*it].ty);
        Some(overload(builtin, types))
    }

    pub fn faults(&self, term: &Term) -> bool {
        (self.overload(term)).is_some_and(|it| it.signature().faults())
    }

    /// Whether it has a form without branches that is right only for most values.
    pub fn is_guess(&self, term: &Term) -> bool {
        let row = self.overload(term).map(|it| it.builtin.row());
        (row.and_then(|it| it.lanes)).is_some_and(|it| it.has_slow_path || self.faults(term))
    }

    /// Its operands, and its guard if that is asked.
    pub fn inputs(&self, id: TermId, in_vectors: bool) -> impl Iterator<Item = TermId> + use<> {
        let term = &self[id];
        let guard = term.guard.filter(|_| in_vectors || self.faults(term));
        term.operands.clone().into_iter().chain(guard)
    }

    /// The terms with all that they are computed from, but for constants.
    pub fn cone(&self, terms: &[TermId]) -> BTreeSet<TermId> {
        let (mut cone, mut pending) = (BTreeSet::new(), terms.to_vec());
        while let Some(term) = pending.pop() {
            if !self.traits(term).is_constant && cone.insert(term) {
                pending.extend(self.inputs(term, false));
            }
        }
        cone
    }

    /// Whether a row can have the term before its kernel runs.
    pub(super) fn is_known_ahead(&self, term: TermId) -> bool {
        !(self.cone(&[term]).iter()).any(|it| matches!(self[*it].op, Op::Result(..) | Op::Count(_)))
    }

    pub(super) fn truth(&self, id: TermId) -> Option<bool> {
        match self[id].op {
            Op::Boolean(value) => Some(value),
            _ => None,
        }
    }

    pub(super) fn new_loop(&mut self) -> LoopId {
        self.loops += 1;
        LoopId(self.loops)
    }

    pub(super) fn name(&mut self, id: TermId, name: &str) {
        (self.terms[id.0].1.name).get_or_insert_with(|| name.to_owned());
    }

    pub(super) fn add(&mut self, op: Op, operands: &[TermId], ty: &Type) -> TermId {
        self.add_guarded(op, operands, ty, None)
    }

    pub(super) fn add_guarded(
        &mut self,
        op: Op,
        operands: &[TermId],
        ty: &Type,
        guard: Option<TermId>,
    ) -> TermId {
        let mut term = Term {
            op,
            operands: operands.to_vec(),
            guard: None,
            ty: match ty {
                Type::Entity(_) => Type::ENTITY,
                _ => ty.clone(),
            },
        };
        let varies = operands.iter().any(|it| self.traits(*it).varies);
        if self.faults(&term) || varies && self.is_guess(&term) {
            term.guard = guard.filter(|it| self.truth(*it).is_none());
        }
        if let Some(known) = self.known.get(&term) {
            return *known;
        }
        let (id, traits) = (TermId(self.terms.len()), self.infer(&term));
        self.known.insert(term.clone(), id);
        self.terms.push((term, traits));
        id
    }

    pub(super) fn boolean(&mut self, value: bool) -> TermId {
        self.add(Op::Boolean(value), &[], &Type::Boolean)
    }

    pub(super) fn int(&mut self, value: i32) -> TermId {
        self.add(Op::Int(value), &[], &Type::Int)
    }

    pub(super) fn not(&mut self, a: TermId) -> TermId {
        match self[a].op {
            Op::Boolean(value) => self.boolean(!value),
            Op::Apply(Builtin::Not) => self[a].operands[0],
            _ => self.add(Op::Apply(Builtin::Not), &[a], &Type::Boolean),
        }
    }

    pub(super) fn and(&mut self, a: TermId, b: TermId) -> TermId {
        self.connect(Builtin::BitAnd, true, a, b)
    }

    pub(super) fn or(&mut self, a: TermId, b: TermId) -> TermId {
        self.connect(Builtin::BitOr, false, a, b)
    }

    fn connect(&mut self, operator: Builtin, neutral: bool, a: TermId, b: TermId) -> TermId {
        match (self.truth(a), self.truth(b)) {
            (Some(known), _) => [a, b][usize::from(known == neutral)],
            (_, Some(known)) => [b, a][usize::from(known == neutral)],
            _ if a == b => a,
            _ if self.not(a) == b => self.boolean(!neutral),
            _ => self.add(Op::Apply(operator), &[a, b], &Type::Boolean),
        }
    }

    pub(super) fn select(&mut self, condition: TermId, yes: TermId, no: TermId) -> TermId {
        match (self.truth(condition), self[yes].op, self[no].op) {
            _ if yes == no => yes,
            (Some(true), ..) | (None, _, Op::Filler) => yes,
            (Some(false), ..) | (None, Op::Filler, _) => no,
            (_, Op::Boolean(true), _) => self.or(condition, no),
            (_, _, Op::Boolean(false)) => self.and(condition, yes),
            // Two choices against one value are one choice.
            (_, Op::Select, _) | (_, _, Op::Select)
                if let Some((holds, new, old)) = self.joined(condition, yes, no) =>
            {
                self.select(holds, new, old)
            }
            _ => self.add(Op::Select, &[condition, yes, no], &self[yes].ty.clone()),
        }
    }

    fn joined(
        &mut self,
        condition: TermId,
        yes: TermId,
        no: TermId,
    ) -> Option<(TermId, TermId, TermId)> {
        let against =
            |choice: TermId, old: TermId| match (self[choice].op, &self[choice].operands[..]) {
                (Op::Select, &[inner, new, other]) if other == old => Some((inner, new, old)),
                _ => None,
            };
        let (outer, (inner, new, old)) = match against(yes, no) {
            Some(found) => (condition, found),
            None => {
                let found = against(no, yes)?;
                (self.not(condition), found)
            }
        };
        Some((self.and(outer, inner), new, old))
    }

    pub(super) fn field(&mut self, of: TermId, field: usize, ty: &Type) -> TermId {
        match self[of].op {
            Op::Filler => self.add(Op::Filler, &[], ty),
            Op::Apply(builtin) if builtin.row().is_constructor => self[of].operands[field],
            _ => self.add(Op::Field(field), &[of], ty),
        }
    }

    fn infer(&self, term: &Term) -> Traits {
        use Op::*;
        let inputs = || (term.operands.iter().chain(&term.guard)).map(|it| self.traits(*it));
        let overload = self.overload(term);
        let in_vectors = match term.op {
            Field(_) | Carried(..) | Result(..) => Some(0),
            Compare(_) => Some(1),
            Select => Some(2),
            MayBeWithin => Some(4),
            Draw => Some(20),
            Between => Some(8),
            LargestSquare => Some(8),
            // That is a call into libm.
            Apply(Builtin::Remainder) if term.ty == Type::Float => None,
            Apply(builtin) => builtin.row().lanes.map(|it| it.cost),
            _ => None,
        };
        let fits = |ty: &Type| words(ty).is_some();
        let in_vectors = in_vectors
            .filter(|_| fits(&term.ty) && term.operands.iter().all(|it| fits(&self[*it].ty)));
        let varies = matches!(
            term.op,
            Entity | Own(_) | Unknown(_) | Dice(_) | Carried(..) | Result(..)
        ) || inputs().any(|it| it.varies);
        let cost = match (in_vectors, term.op) {
            _ if !varies => 0,
            (Some(cost), _) => {
                cost * term.ty.axes().len().max(1) as u32 + u32::from(self.faults(term))
            }
            (None, Apply(_)) => 24,
            (None, Component(_) | Has(_)) => 12,
            (None, _) => 0,
        };
        let is_vector = varies && in_vectors.is_some();
        let weight = inputs().fold(cost, |sum, it| sum.saturating_add(it.weight));
        let weight = if is_vector { weight } else { 0 };
        let own_round = match term.op {
            Element(id) | Counter(id) | Carried(id, _) => Some(id),
            _ => None,
        };
        let round = own_round.or(inputs().find_map(|it| it.round));
        let is_chance = matches!(term.op, Compare(_)) && self[term.operands[0]].op == Draw;
        let is_foldable = match term.op {
            Int(_) | Float(_) | Boolean(_) | Variant(_) | Filler | Field(_) | Compare(_) => true,
            LargestSquare | Ordinal => true,
            Constant(_) => fits(&term.ty),
            _ => overload.is_some_and(|it| {
                let is_short = it.builtin.row().lanes.is_some_and(|it| !it.has_slow_path);
                let is_pure = it.signature().is_const && !it.signature().faults();
                is_pure && (is_short || term.operands.is_empty())
            }),
        };
        let size = inputs().fold(1_u32, |sum, it| sum.saturating_add(it.size));
        Traits {
            varies,
            round,
            is_constant: is_foldable
                && size <= LONGEST_CONSTANT
                && inputs().all(|it| it.is_constant),
            is_vector,
            // A draw is worth a group, since what depends on one is often rare.
            is_early: (weight < HEAVY || term.op == Draw || is_chance)
                && round.is_none()
                && !matches!(term.op, Result(..) | Count(_))
                && inputs().all(|it| it.is_early),
            cost,
            weight,
            size,
            name: None,
        }
    }
}
