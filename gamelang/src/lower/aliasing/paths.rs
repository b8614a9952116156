//! Which places may overlap, and which of them some code can reach.

use std::collections::{HashMap, HashSet};

use crate::lower::{Locals, build};
use crate::program::visit::{Usage, Visit, read};
use crate::program::{
    Binary, Buffer, Call, Column, Expr, ExprKind, FunctionId, LocalId, Place, Program, ResourceId,
    Root, Statement, StatementKind, Step, Timing, Type,
};

/// A stored place, as far as it is known before the program runs.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Path {
    start: Start,
    hops: Vec<Hop>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Start {
    Local(LocalId),
    Resource(ResourceId),
    /// Of any entity, since any two handles may be equal.
    Column(Column),
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Hop {
    /// A field or a variant.
    Part(usize),
    Number(i32),
    Text(String),
    AnyIndex,
}

/// One for each place that this one may be.
pub fn of(program: &Program, locals: &Locals, place: &Place) -> Vec<Path> {
    let start = match place.root {
        Root::Local(local) => Start::Local(local),
        Root::Resource(resource) => Start::Resource(resource),
        Root::Component {
            component, buffer, ..
        } => Start::Column((component, buffer)),
        Root::OneOf { .. } => {
            let places = alternatives(place).into_iter();
            return places.flat_map(|it| of(program, locals, &it.0)).collect();
        }
        Root::Constant(_) | Root::Value(_) => return Vec::new(),
        Root::Sugar(never) => match never {},
    };
    let (mut ty, mut hops) = (root_type(program, locals, place), Vec::new());
    for step in &place.steps {
        match step {
            Step::Field(part) | Step::Variant(part) => hops.push(Hop::Part(*part)),
            // It may be the active child, which has another spelling.
            Step::Kept(child) => {
                let children = Type::Enum(program.children_of(&ty));
                let field = program
                    .fields_of(&ty)
                    .iter()
                    .position(|it| it.ty == children);
                hops.extend(field.into_iter().chain([*child]).map(Hop::Part));
            }
            Step::Index(index) => hops.push(match &index.kind {
                ExprKind::Int(number) => Hop::Number(*number),
                ExprKind::String(text) => Hop::Text(text.clone()),
                _ => Hop::AnyIndex,
            }),
            Step::Unwrap => {}
        }
        ty = program.step_type(&ty, step);
    }
    vec![Path { start, hops }]
}

pub fn root_type(program: &Program, locals: &Locals, place: &Place) -> Type {
    match place.root {
        Root::Local(local) => locals[local].ty.clone(),
        _ => program.shared_root_type(place),
    }
}

/// Whether one place may be the other, or a part of it.
pub fn overlap(one: &[Path], other: &[Path]) -> bool {
    let may_meet = |(a, b): (&Hop, &Hop)| a == b || *a == Hop::AnyIndex || *b == Hop::AnyIndex;
    one.iter().any(|one| {
        (other.iter())
            .any(|it| one.start == it.start && one.hops.iter().zip(&it.hops).all(may_meet))
    })
}

/// The place itself, or each that a [`Root::OneOf`] picks from, with the test that picks it.
pub fn alternatives(place: &Place) -> Vec<(Place, Option<Expr>)> {
    let Root::OneOf { selector, places } = &place.root else {
        return vec![(place.clone(), None)];
    };
    let selector = Place::new(Root::Local(*selector), Type::Int, place.span).read();
    let picks = |(position, start): (i32, &Place)| {
        let whole = Place {
            root: start.root.clone(),
            steps: [&start.steps[..], &place.steps].concat(),
            ..place.clone()
        };
        let position = build::int(position, place.span);
        let test = build::compare(selector.clone(), Binary::Equal, position);
        (whole, Some(test))
    };
    (0..).zip(places).map(picks).collect()
}

/// The handles and indices, in the order of evaluation.
pub fn operands(place: &mut Place) -> Vec<&mut Expr> {
    let mut found = match &mut place.root {
        Root::Component { entity, .. } => vec![&mut **entity],
        Root::OneOf { places, .. } => places.iter_mut().flat_map(operands).collect(),
        _ => Vec::new(),
    };
    found.extend(place.steps.iter_mut().filter_map(|step| match step {
        Step::Index(index) => Some(index),
        _ => None,
    }));
    found
}

/// What some code reaches by itself, and whom it calls.
#[derive(Default)]
struct Footprint {
    reads: Vec<Path>,
    writes: Vec<Path>,
    callees: Vec<FunctionId>,
    /// It is a test's, and lets the rest of the game run.
    drives_game: bool,
}

/// That of each function that has been asked about.
#[derive(Default)]
pub struct Footprints(HashMap<FunctionId, Footprint>);

impl Footprints {
    /// Whether the code that `visit` walks may write to the place, itself or through calls.
    pub fn writes(
        &mut self,
        program: &Program,
        locals: &Locals,
        visit: impl FnOnce(&mut Collector),
        place: &[Path],
    ) -> bool {
        let own = Collector::run(program, locals, visit);
        let writes = |it: &Footprint| overlap(&it.writes, place);
        writes(&own)
            || is_shared(place) && (own.drives_game || self.any(program, own.callees, writes))
    }

    /// Whether a call of the function may read or write the place, other than by a parameter.
    pub fn touches(&mut self, program: &Program, function: FunctionId, place: &[Path]) -> bool {
        let touches = |it: &Footprint| overlap(&it.reads, place) || overlap(&it.writes, place);
        is_shared(place) && self.any(program, vec![function], touches)
    }

    /// Whether the test holds for one of the functions, or for any that they come to call.
    fn any(
        &mut self,
        program: &Program,
        mut waiting: Vec<FunctionId>,
        test: impl Fn(&Footprint) -> bool,
    ) -> bool {
        let mut seen = HashSet::new();
        while let Some(id) = waiting.pop() {
            if !seen.insert(id) {
                continue;
            }
            let footprint = self.0.entry(id).or_insert_with(|| {
                let function = &program.functions[id];
                Collector::run(program, &function.locals, |it| it.block(&function.body))
            });
            if test(footprint) {
                return true;
            }
            waiting.extend(&footprint.callees);
        }
        false
    }
}

/// Whether other functions can name it.
fn is_shared(place: &[Path]) -> bool {
    !place.iter().all(|it| matches!(it.start, Start::Local(_)))
}

pub struct Collector<'a> {
    program: &'a Program,
    locals: &'a Locals,
    found: Footprint,
}

impl<'a> Collector<'a> {
    fn run(program: &'a Program, locals: &'a Locals, visit: impl FnOnce(&mut Self)) -> Footprint {
        let mut collector = Self {
            program,
            locals,
            found: Footprint::default(),
        };
        visit(&mut collector);
        collector.found
    }
}

impl Visit for Collector<'_> {
    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            // Only its operands are evaluated now.
            StatementKind::Defer { call, .. } => return read::walk_call(self, call),
            StatementKind::Add {
                component,
                timing: Timing::Now,
                ..
            } => self
                .found
                .writes
                .push(column((*component, Buffer::Current))),
            StatementKind::Settle => self.found.drives_game = true,
            _ => {}
        }
        read::walk_statement(self, statement);
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Query(_, Some(near)) => {
                (self.found.reads).push(column((near.component, Buffer::Current)));
            }
            ExprKind::Test(..) => self.found.drives_game = true,
            _ => {}
        }
        read::walk_expr(self, expr);
    }

    fn place(&mut self, place: &Place, usage: Usage) {
        let paths = of(self.program, self.locals, place);
        match usage {
            Usage::Write => self.found.writes.extend(paths),
            // `has` does not look at the value.
            Usage::Test if place.steps.is_empty() => {}
            Usage::Read | Usage::Test => self.found.reads.extend(paths),
        }
        // The places of a `OneOf` have been noted, and their handles are only locals.
        if !matches!(place.root, Root::OneOf { .. }) {
            return read::walk_place(self, place, usage);
        }
        for step in &place.steps {
            if let Step::Index(index) = step {
                self.expr(index);
            }
        }
    }

    fn call(&mut self, call: &Call) {
        self.found.callees.push(call.function);
        read::walk_call(self, call);
    }
}

fn column(column: Column) -> Path {
    Path {
        start: Start::Column(column),
        hops: Vec::new(),
    }
}
