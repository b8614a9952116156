//! `x = x + y` and `x = "{x}…"` become `x += y`.

use std::collections::HashMap;
use std::mem::{self, discriminant};

use super::{hoist, inlining, moved};
use crate::lower::defers::is_defer;
use crate::lower::{bodies, script};
use crate::program::checked::*;
use crate::program::visit::{Rewrite, rewrite};

/// Rewrites the checked program.
pub fn change_in_place(program: &mut Program) {
    let builders = inlining::builders(program);
    let taken = bodies(program).map(|(locals, body)| (mem::take(locals), mem::take(body)));
    let mut taken = Vec::from_iter(taken);
    // Other code runs while a script waits.
    for (locals, body) in taken
        .iter_mut()
        .filter(|it| !script::is_divided(program, &it.1))
    {
        let mut appends = Appends {
            program,
            builders: &builders,
            locals,
            sources: HashMap::new(),
        };
        appends.block(body);
    }
    for ((locals, body), rewritten) in bodies(program).zip(taken) {
        (*locals, *body) = rewritten;
    }
}

pub(super) struct Appends<'a> {
    /// Without its bodies.
    pub program: &'a Program,
    pub builders: &'a HashMap<FunctionId, Function>,
    pub locals: &'a mut Locals,
    /// Where each local was copied from.
    pub sources: HashMap<LocalId, Place>,
}

impl Rewrite<Checked> for Appends<'_> {
    fn block(&mut self, block: &mut Block) {
        rewrite::walk_block(self, block);
        let copies = block.statements.iter().filter_map(|it| match it.kind {
            StatementKind::Let { local, .. } if self.locals[local].mutable => Some(local),
            _ => None,
        });
        let copies = copies.filter(|it| self.sources.contains_key(it) && runs_in_order(block));
        for copy in Vec::from_iter(copies.filter(|it| block.value.locals().all(|used| used != *it)))
        {
            self.store_early(&mut block.statements, copy);
        }
    }

    fn statement(&mut self, statement: &mut Statement) {
        if let Some((place, value)) = assignment(statement)
            && let Some(inlined) = self.inline(place, value)
        {
            *statement = inlined;
        }
        rewrite::walk_statement(self, statement);
        if let StatementKind::Let { local, value } = &statement.kind {
            self.note_source(*local, value);
        } else if let Some((place, value)) = assignment(statement)
            && let Some(append) = self.append(place, value)
        {
            *statement = append;
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        if let ExprKind::Match(subject, arms) = &expr.kind {
            for arm in arms {
                if let Pattern::Present(inner) = &arm.pattern
                    && let Pattern::Bind(local) = **inner
                {
                    self.note_source(local, subject);
                }
            }
        }
        rewrite::walk_expr(self, expr);
    }
}

impl Appends<'_> {
    pub(super) fn note_source(&mut self, local: LocalId, value: &Expr) {
        let ty = &self.locals[local].ty;
        if !matches!(ty, Type::Optional(_))
            && !self.program.is_flat(ty)
            && let Some(source) = self.source(value)
        {
            self.sources.entry(local).or_insert(source);
        }
    }

    /// The place that the value is most likely a copy of.
    pub(super) fn source(&self, value: &Expr) -> Option<Place> {
        match &value.kind {
            ExprKind::Read(place) => match (&place.root, &place.steps[..]) {
                (Root::Local(local), []) if !self.locals[*local].mutable => {
                    self.sources.get(local).cloned()
                }
                (Root::Value(optional), [Step::Unwrap]) => self.source(optional),
                _ => Some((**place).clone()),
            },
            ExprKind::Coalesce(optional, _) => self.source(optional),
            ExprKind::Builtin(Builtin::Get, arguments) => {
                let key = Step::Index(arguments[1].clone());
                Some(self.source(&arguments[0])?.then(key, value.ty.clone()))
            }
            _ => None,
        }
    }

    fn append(&mut self, place: &mut Place, value: &mut Expr) -> Option<Statement> {
        let (is_optional, sum) = (matches!(place.ty, Type::Optional(_)), held(value));
        let (ty, span) = (sum.ty.clone(), sum.span);
        let can_grow = matches!(ty, Type::String | Type::List(_));
        let first = head(sum).filter(|first| can_grow && first.ty == ty)?;
        if !are_alike(&self.source(first)?, place) {
            return None;
        }
        let is_direct = matches!(&first.kind, ExprKind::Read(read) if are_alike(read, place));
        let is_direct = is_direct && !is_optional && is_quiet(sum);
        let (mut first, rest) = split_head(build::take(sum));
        let mut rest = rest.unwrap_or_else(|| build::string("", span));
        let add_to = |place, value| Statement {
            span,
            ..build::update(place, Binary::Add, value)
        };
        if is_direct {
            return Some(add_to(place.clone(), rest));
        }

        let mut statements = Vec::new();
        self.settle_indices(place, &mut statements);
        let start = hoist(&mut first, "start", self.locals, &mut statements);
        if !rest.is_constant() {
            hoist(&mut rest, "rest", self.locals, &mut statements);
        }
        let place = self.put_back(place, start, &mut statements);
        statements.push(add_to(place, rest));
        Some(build::scope(statements, span))
    }

    pub(super) fn settle_indices(&mut self, place: &mut Place, lets: &mut Vec<Statement>) {
        for index in NodeMut::Place(place, Usage::Write).operands() {
            if !index.is_inert(self.locals) {
                hoist(index, "index", self.locals, lets);
            }
        }
    }

    /// Moves the local to the place, and gives where its value then lies. The place may hold
    /// something else by now. If it holds the same, nothing shares that any more.
    pub(super) fn put_back(
        &self,
        place: &Place,
        local: LocalId,
        statements: &mut Vec<Statement>,
    ) -> Place {
        let (mut inner, mut value) = (place.clone(), moved(self.locals, local, place.span));
        if let Type::Optional(_) = place.ty {
            inner = inner.then(Step::Unwrap, value.ty.clone());
            value = build::some(value);
        }
        statements.push(build::assign(place.clone(), value));
        inner
    }
}

/// The place and the value of an `=`.
pub(super) fn assignment(statement: &mut Statement) -> Option<(&mut Place, &mut Expr)> {
    match &mut statement.kind {
        StatementKind::Assign {
            place,
            operator: None,
            value,
        } => Some((place, value)),
        _ => None,
    }
}

/// What is made an optional, or else the value itself.
pub(super) fn held(value: &mut Expr) -> &mut Expr {
    match value.kind {
        ExprKind::Unary(Unary::ToOptional, ref mut held) => held,
        _ => value,
    }
}

/// The first term of a sum or of a string with braces.
pub(super) fn head(sum: &Expr) -> Option<&Expr> {
    let first = match &sum.kind {
        ExprKind::Binary(Binary::Add, left, _) => left,
        ExprKind::Format(pieces) => match pieces.first()? {
            Piece::Value { value, format } if format.width == 0 && value.ty == sum.ty => value,
            _ => return None,
        },
        _ => return None,
    };
    Some(head(first).unwrap_or(first))
}

/// That term, and the sum of the others.
fn split_head(sum: Expr) -> (Expr, Option<Expr>) {
    let (left, right) = match sum.kind {
        ExprKind::Binary(Binary::Add, left, right) => (*left, Some(*right)),
        ExprKind::Format(mut pieces) if head(&sum).is_some() => {
            let Piece::Value { value, .. } = pieces.remove(0) else {
                unreachable!("it has a head")
            };
            let rest = match &pieces[..] {
                [] => None,
                [Piece::Text(text)] => Some(build::string(text, sum.span)),
                _ => Some(Expr::new(ExprKind::Format(pieces), sum.ty, sum.span)),
            };
            (value, rest)
        }
        _ => return (sum, None),
    };
    let (first, middle) = split_head(left);
    let rest = build::join(Binary::Add, middle.into_iter().chain(right));
    (first, rest)
}

/// Whether the two are written the same, but for a `!`.
pub(super) fn are_alike(one: &Place, other: &Place) -> bool {
    fn steps(place: &Place) -> impl Iterator<Item = &Step> {
        (place.steps.iter()).filter(|step| !matches!(step, Step::Unwrap))
    }

    let is_same_root = match (&one.root, &other.root) {
        (Root::Constant(one), Root::Constant(other)) => one == other,
        (Root::Value(one), Root::Value(other)) => read_alike(one, other),
        (
            Root::OneOf { selector, places },
            Root::OneOf {
                selector: other,
                places: others,
            },
        ) => selector == other && (places.iter().zip(others)).all(|(a, b)| are_alike(a, b)),
        (a, b) => {
            let mut handles = a.handle().into_iter().zip(b.handle());
            one.start().is_some()
                && one.start() == other.start()
                && handles.all(|(a, b)| read_alike(a, b))
        }
    };
    is_same_root
        && steps(one).count() == steps(other).count()
        && (steps(one).zip(steps(other))).all(|(a, b)| a.is_like(b, read_alike))
}

/// The same for two handles or indices.
fn read_alike(one: &Expr, other: &Expr) -> bool {
    use crate::program::ExprKind::*;
    let is_same_node = match (&one.kind, &other.kind) {
        (Read(one), Read(other)) => return are_alike(one, other),
        (Int(one), Int(other)) => one == other,
        (Long(one), Long(other)) => one == other,
        (Float(one), Float(other)) => one.to_bits() == other.to_bits(),
        (Boolean(one), Boolean(other)) => one == other,
        (String(one), String(other)) => one == other,
        (Unary(one, _), Unary(other, _)) => one == other,
        (Binary(one, ..), Binary(other, ..)) => one == other,
        (Builtin(one, _), Builtin(other, _)) => one == other,
        (Call(one), Call(other)) => one.function == other.function,
        (Record(one), Record(other)) => is_same_order(one, other),
        (Variant(one, fields), Variant(other, others)) => {
            one == other && is_same_order(fields, others)
        }
        (SelfEntity | Null | Coalesce(..), other) => discriminant(&one.kind) == discriminant(other),
        (Sugar(self::Sugar::Narrow(_, one)), Sugar(self::Sugar::Narrow(_, other))) => one == other,
        (Format(one), Format(other)) => {
            let outline = |piece: &Piece| match *piece {
                Piece::Text(ref text) => Ok(text.clone()),
                Piece::Value { format, .. } => Err(format),
            };
            one.iter().map(outline).eq(other.iter().map(outline))
        }
        _ => false,
    };
    is_same_node && {
        let (one, other) = (Node::Expr(one).operands(), Node::Expr(other).operands());
        one.len() == other.len() && one.iter().zip(other).all(|(a, b)| read_alike(a, b))
    }
}

fn is_same_order(one: &[(usize, Expr)], other: &[(usize, Expr)]) -> bool {
    one.iter().map(|it| it.0).eq(other.iter().map(|it| it.0))
}

/// Whether the node itself may do more than give a value or write its place.
pub(super) fn has_effect(expr: &Expr) -> bool {
    if let ExprKind::Builtin(builtin, _) | ExprKind::Mutate(builtin, ..) = &expr.kind {
        return builtin.row().effect.is_some_and(|it| it.acts());
    }
    matches!(
        expr.kind,
        ExprKind::Call(_)
            | ExprKind::CallHost { .. }
            | ExprKind::Sugar(Sugar::SpawnWith { .. })
            | ExprKind::Sugar(Sugar::NewMachine(_))
            | ExprKind::Sugar(Sugar::Script(_))
            | ExprKind::Test(..)
    )
}

/// Whether the code has no `defer` and no branches of a script, which run at other times than written.
pub(super) fn runs_in_order(code: &impl Tree<Checked>) -> bool {
    !code.nodes().any(|node| match node {
        Node::Statement(statement) => is_defer(statement),
        Node::Expr(expr) => matches!(expr.kind, ExprKind::Sugar(Sugar::Script(_))),
        _ => false,
    })
}

/// Whether it surely changes nothing, and gives the same value twice in a row.
fn is_quiet(expr: &Expr) -> bool {
    expr.nodes().all(|node| match node {
        Node::Statement(_) | Node::Place(_, Usage::Write) => false,
        Node::Expr(expr) => !has_effect(expr),
        _ => true,
    })
}
