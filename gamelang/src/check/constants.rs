//! Constants, and other values that must be known while compiling.

mod allowed;
mod budget;
mod control;
mod fold;
mod kits;
mod literal;
mod methods;
mod periods;
mod places;
mod writing;

use self::budget::Budget;
use self::fold::{Folded, Folder, Problem, Stop};
use self::literal::Literal;
use self::writing::Writer;
use super::defaults::LARGEST_COPIED;
use super::lazy::cycle;
use super::prelude::*;

/// The most values and bytes in one constant, which the game may have to hold.
const MOST_HELD: u64 = 64_000_000;
/// The most values in a constant that has to be written out as a literal.
const MOST_WRITTEN: usize = 1_100_000;
/// The most values in a record or variant for which a literal is the best code.
const SMALL: usize = 32;
const MOST_CALLS_SHOWN: usize = 6;

/// What folding one constant leaves for the next.
#[derive(Default)]
pub(super) struct Cache {
    known: HashMap<ConstantId, Literal>,
    /// The functions that a constant may call.
    pure: HashSet<FunctionId>,
    budget: Budget,
    is_spent: bool,
}

/// What a message calls the value that is being folded, and where that is declared.
#[derive(Clone, Copy)]
struct Subject<'n> {
    name: &'n str,
    span: Span,
}

impl Subject<'_> {
    fn unnamed(value: &Expr) -> Self {
        let (name, span) = ("this constant", value.span);
        Self { name, span }
    }
}

impl Checker<'_> {
    /// The type of a constant that is used `at` this place.
    pub(super) fn constant(&mut self, id: ConstantId, at: Span) -> Type {
        if self.on_demand.depth == 0 {
            for needed in self.needed_first(id) {
                self.check_constant(needed, self.program.constants[needed].header.span);
            }
        }
        self.check_constant(id, at);
        self.program.constants[id].value.ty.clone()
    }

    /// The unchecked constants that this one mentions, at any remove, each after those that it
    /// mentions. In this order a long chain needs no deep recursion. A word that only looks like
    /// a mention does no harm.
    fn needed_first(&self, id: ConstantId) -> Vec<ConstantId> {
        let mentions = |id: ConstantId| {
            let text = match self.on_demand.constants.get(id.index()) {
                Some(Lazy::Waiting(written)) => self.sources.slice(written.value.span),
                _ => "",
            };
            let words = text.split(|c| !unicode_ident::is_xid_continue(c));
            let at = self.program.constants[id].header.span;
            words.filter_map(move |word| match self.symbols.lookup_at(word, at)? {
                Symbol::Constant(id) => Some(id),
                _ => None,
            })
        };
        let mut seen = HashSet::from([id]);
        let mut path = vec![(id, mentions(id))];
        let mut order = Vec::new();
        while let Some((last, rest)) = path.last_mut() {
            match rest.find(|next| seen.insert(*next)) {
                Some(next) => path.push((next, mentions(next))),
                None => {
                    order.push(*last);
                    path.pop();
                }
            }
        }
        order
    }

    fn check_constant(&mut self, id: ConstantId, at: Span) {
        match self.on_demand.constants[id.index()].start() {
            Lazy::Done(()) => {}
            Lazy::Running => {
                let header = &self.program.constants[id].header;
                self.report(cycle(&format!("`{}`", header.name), header.span, at));
            }
            Lazy::Waiting(written) => {
                let value = self.on_demand(at, |checker| {
                    let ty = written.ty.as_ref().map(|ty| checker.resolve_type(ty));
                    let value = checker.fragment(&written.value, ty.as_ref()).value;
                    let (name, span) = (&format!("`{}`", written.name), written.name.span);
                    let (literal, value) = checker.fold_as(&value, Subject { name, span })?;
                    checker.on_demand.folded.get_mut().known.insert(id, literal);
                    Some(value)
                });
                self.program.constants[id].value = value.flatten().unwrap_or(invalid(at));
                self.on_demand.constants[id.index()] = Lazy::Done(());
            }
        }
    }

    /// An expression that stands outside any code, converted to `expected` if there is one.
    pub(super) fn fragment(
        &mut self,
        expression: &Expression,
        expected: Option<&Type>,
    ) -> Fragment {
        let mut body = Body::new(self, CodeKind::Value);
        let value = match expected {
            Some(ty) => body.check(expression, ty),
            None => body.infer(expression),
        };
        body.finish_fragment(value)
    }

    /// Gives the code for a constant expression's value, or reports why there is none.
    pub(super) fn fold(&mut self, value: &Expr) -> Option<Expr> {
        Some(self.fold_as(value, Subject::unnamed(value))?.1)
    }

    /// The same for the default of a resource's field. A large value is stored once.
    pub(super) fn fold_default(&mut self, value: &Expr, slot: &Slot) -> Option<Expr> {
        let (name, span) = (&format!("the default of `{}`", slot.name), slot.span);
        let (_, folded) = self.fold_as(value, Subject { name, span })?;
        Some(
            match self.is_formula(value) || Summary::of(&folded).size <= LARGEST_COPIED {
                true => folded,
                false => self.store_default(folded, slot),
            },
        )
    }

    /// The value of an expression that is constant without running code. It reports nothing.
    pub(super) fn evaluate(&self, value: &Expr) -> Option<Expr> {
        if Summary::of(value).is_invalid || !self.is_formula(value) {
            return None;
        }
        let cache = &mut *self.on_demand.folded.borrow_mut();
        let mut folder = Folder::new(&self.program, &mut cache.known, cache.budget);
        Some(self.run(&mut folder, value).ok()?.1)
    }

    fn fold_as(&mut self, value: &Expr, subject: Subject) -> Option<(Literal, Expr)> {
        // Whatever has used the budget up has an error.
        if !self.require_constant(value, subject) || self.on_demand.folded.get_mut().is_spent {
            return None;
        }
        let (mut known, budget) = {
            let cache = self.on_demand.folded.get_mut();
            (std::mem::take(&mut cache.known), cache.budget)
        };
        let mut folder = Folder::new(&self.program, &mut known, budget);
        let result = self.run(&mut folder, value);
        let (calls, budget) = (folder.calls, folder.budget);
        let cache = self.on_demand.folded.get_mut();
        (cache.known, cache.budget, cache.is_spent) =
            (known, budget, budget.left() == 0 && result.is_err());
        let (problem, span) = match result {
            Ok(folded) => return Some(folded),
            Err(Stop::Failed(failure)) => *failure,
            Err(_) => return None,
        };
        let (name, span) = (subject.name, span.unwrap_or(value.span));
        let error = match problem {
            Problem::Fault(cause) => {
                Diagnostic::new(Code::FAULT_IN_CONSTANT, span, format!("{name} faults: {cause}"))
                    .help("change the values that this operation is given")
            }
            Problem::Limit(complaint, note) => {
                Diagnostic::new(Code::CONSTANT_TOO_LARGE, span, format!("{name} {complaint}"))
                    .note(note)
                    .help("if it does come to an end, keep the value in a resource, and build it in a `startup system`")
            }
        };
        self.report(self.through_calls(error, &calls));
        None
    }

    /// The value, and the code to keep for it, which has no locals and no calls. A formula with a
    /// large value stays as it was written.
    fn run(&self, folder: &mut Folder, value: &Expr) -> Folded<(Literal, Expr)> {
        let literal = folder.fold_alone(value)?;
        if literal.weight() > MOST_HELD {
            let note = format!("it holds more than {MOST_HELD} values in all");
            return Err(Stop::limit("is too large", note));
        }
        if literal.fit(SMALL).is_none() && value.locals().next().is_none() && self.is_formula(value)
        {
            return Ok((literal, value.clone()));
        }
        let (program, span, room) = (&self.program, value.span, MOST_WRITTEN + 1);
        let mut writer = Writer {
            program,
            span,
            room,
        };
        let code = writer.code(&literal, &value.ty);
        if writer.room == 0 {
            let note = format!(
                "a value that code has worked out may have {MOST_WRITTEN} parts, where `[x; n]` is two"
            );
            return Err(Stop::limit("is too large", note));
        }
        // An expression takes the memory of several literals.
        folder.budget.make(4 * (room - writer.room))?;
        Ok((literal, code.ok_or(Stop::Reported)?))
    }

    /// Moves an error in a function to the first of the calls that lead there.
    fn through_calls(&self, mut error: Diagnostic, calls: &[(FunctionId, Span)]) -> Diagnostic {
        let (Some(first), Some(last)) = (calls.first(), calls.last()) else {
            return error;
        };
        let name = |id: FunctionId| &self.program.functions[id].header.name;
        let place = std::mem::replace(&mut error.span, first.1);
        let mut shown = HashSet::new();
        for pair in calls
            .windows(2)
            .filter(|it| shown.insert(it[1].1))
            .take(MOST_CALLS_SHOWN)
        {
            error = error.related(
                pair[1].1,
                format!("`{}` calls `{}`", name(pair[0].0), name(pair[1].0)),
            );
        }
        let error = error.related(place, format!("here, in `{}`", name(last.0)));
        error.label(format!("in this call of `{}`", name(first.0)))
    }

    /// Checks and folds an expression that stands outside any code.
    pub fn constant_value(&mut self, written: &Expression, ty: Option<&Type>) -> Option<Expr> {
        let value = self.fragment(written, ty).value;
        self.fold(&value)
    }

    /// The ticks of a duration that must be constant: at least 1.
    pub(super) fn constant_ticks(&mut self, duration: &tree::Duration) -> Option<i32> {
        let ticks = Body::new(self, CodeKind::Value).duration(duration);
        Some(int_literal(self.fold(&ticks)?)?.max(1))
    }
}

pub(super) fn int_literal(value: Expr) -> Option<i32> {
    match value.kind {
        ExprKind::Int(number) => Some(number),
        _ => None,
    }
}

/// What stands in an expression.
#[derive(Default)]
pub(super) struct Summary {
    pub size: usize,
    /// An error in it has been reported.
    pub is_invalid: bool,
    /// It uses `self` or the fields of its machine.
    pub reads_context: bool,
}

impl Summary {
    pub fn of(value: &Expr) -> Self {
        let mut summary = Self::default();
        value.nodes().for_each(|node| match node {
            Node::Expr(expr) => summary.expr(expr),
            Node::Place(place, _) => {
                summary.reads_context |= matches!(place.root, Root::Sugar(OwnMachine))
            }
            _ => {}
        });
        summary
    }

    fn is_error(expr: &Expr) -> bool {
        expr.ty == Type::Invalid || matches!(expr.kind, ExprKind::Sugar(Sugar::Invalid))
    }

    fn expr(&mut self, expr: &Expr) {
        self.size += 1;
        self.is_invalid |= Self::is_error(expr);
        match expr.kind {
            // About what the same memory would hold of expressions.
            ExprKind::String(ref text) => self.size += text.len() / 64,
            ExprKind::SelfEntity => self.reads_context = true,
            _ => {}
        }
    }
}
