//! Constants, and other values that must be known while compiling.

mod allowed;
mod fold;
mod kits;
mod literal;
mod periods;

pub(super) use self::fold::Cache;
use self::fold::{Folder, Stop};
use super::lazy::cycle;
use super::prelude::*;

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
                    checker.constant_value(&written.value, ty.as_ref())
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

    /// Evaluates a constant expression, or reports why it cannot be.
    pub(super) fn fold(&mut self, value: &Expr) -> Option<Expr> {
        let summary = Summary::of(value);
        if summary.is_invalid {
            return None;
        }
        if let Some(span) = summary.dt.filter(|_| !self.on_demand.is_tick_rate_known) {
            let message = "`tickRate` depends on itself, through `dt`";
            self.emit(Code::DEFINED_BY_ITSELF, span, message)
                .help("write the rate as a number, as in `tickRate = 60`");
            return None;
        }
        self.evaluate(value)
            .map_err(|error| self.report(*error))
            .ok()
    }

    /// The same, but it reports nothing. The result is invalid if an error has been reported in a
    /// constant that it needs.
    pub(super) fn evaluate(&self, value: &Expr) -> Result<Expr, Box<Diagnostic>> {
        if let Some(error) = self.not_constant(value) {
            return Err(Box::new(error));
        }
        let mut cache = self.on_demand.folded.borrow_mut();
        match Folder::new(&self.program, &mut cache).simplify(value, Summary::of(value).has_locals)
        {
            Ok(value) => Ok(value),
            Err(Stop::Error(error)) => Err(error),
            Err(_) => Ok(invalid(value.span)),
        }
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
    /// The checker gives `?.` one.
    has_locals: bool,
    pub dt: Option<Span>,
}

impl Summary {
    pub fn of(value: &Expr) -> Self {
        let mut summary = Self::default();
        value.nodes().for_each(|node| match node {
            Node::Expr(expr) => summary.expr(expr),
            Node::Place(place, _) => {
                summary.reads_context |= matches!(place.root, Root::Sugar(OwnMachine))
            }
            Node::Local(_) => summary.has_locals = true,
            _ => {}
        });
        summary
    }

    fn expr(&mut self, expr: &Expr) {
        self.size += 1;
        self.is_invalid |= expr.ty == Type::Invalid;
        match expr.kind {
            ExprKind::Sugar(Sugar::Invalid) => self.is_invalid = true,
            // About what the same memory would hold of expressions.
            ExprKind::String(ref text) => self.size += text.len() / 64,
            ExprKind::SelfEntity => self.reads_context = true,
            ExprKind::Builtin(Builtin::Dt, _) => self.dt = Some(expr.span),
            _ => {}
        }
    }
}
