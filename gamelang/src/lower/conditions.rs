//! Moves the code that uses the names of an `is` into the arm that binds them.

use std::collections::HashSet;
use std::mem;

use super::import::duplicate;
use crate::program::checked::*;
use crate::source::Span;

/// The most nodes that the copies of an `else` may have together.
const MOST_COPIED: usize = 64;
/// A longer `if` stays flat, since each branch that binds would hold all the later ones.
const MOST_BRANCHES: usize = 32;

/// One part of a run of `&&`s.
enum Link {
    Holds(Expr),
    Fits(Box<Expr>, Pattern, Span),
    /// What metering has put before the later parts.
    Runs(Vec<Statement>),
}

/// Whether the condition binds a name for what follows it.
pub fn binds(condition: &Expr) -> bool {
    !bound(condition).is_empty()
}

/// Rewrites an `if`, a `match` or an `&&`, ahead of the code inside it.
pub fn scope(expr: &mut Expr, locals: &mut Locals) {
    let (ty, span, mut slots) = (expr.ty.clone(), expr.span, Vec::new());
    match &mut expr.kind {
        ExprKind::Binary(Binary::And, left, _) if binds(left) => {
            expr.kind = conjunction(links(expr.clone()), span).kind;
        }
        ExprKind::Match(_, arms) => {
            for Arm { guard, body, .. } in arms {
                (guard.iter_mut()).for_each(|it| hand_over(it, body, locals, &mut slots));
            }
        }
        ExprKind::If(branches, otherwise) => {
            for position in 0..branches.len() {
                let ((condition, body), later) = branches[position..]
                    .split_first_mut()
                    .expect("it is in range");
                if needed(condition, body).is_empty() {
                    continue;
                }
                let chain = links(condition.clone());
                let size = || {
                    later
                        .iter()
                        .flat_map(Tree::nodes)
                        .chain(otherwise.nodes())
                        .count()
                };
                if later.len() > MOST_BRANCHES
                    || !fails_once(&chain) && size() * chain.len() > MOST_COPIED
                {
                    hand_over(condition, body, locals, &mut slots);
                    continue;
                }
                let (body, later) = (mem::take(body), branches.split_off(position + 1));
                let rest = match otherwise.take() {
                    last if later.is_empty() => last.unwrap_or_default(),
                    last => block_of(ExprKind::If(later, last), &ty, span),
                };
                branches.pop();
                let nested = nest(chain, body, &rest, (&ty, span), locals);
                match branches.is_empty() {
                    true => expr.kind = kind_of(nested),
                    false => *otherwise = Some(nested),
                }
                break;
            }
        }
        _ => {}
    }
    if !slots.is_empty() {
        let mut block = block_of(build::take(expr).kind, &ty, span);
        block.statements.splice(..0, slots);
        *expr = Expr::new(ExprKind::Block(block), ty, span);
    }
}

/// The same for a `while`.
pub fn scope_in_loop(statement: &mut Statement, locals: &mut Locals) {
    if let StatementKind::While { condition, body } = &mut statement.kind
        && !needed(condition, body).is_empty()
    {
        let span = condition.span;
        let chain = links(mem::replace(condition, build::boolean(true, span)));
        let end = build::statement(StatementKind::Break(LoopLabel::default()), span);
        let end = build::block(vec![end]);
        *body = nest(chain, mem::take(body), &end, (&Type::Nothing, span), locals);
    }
}

fn bound(condition: &Expr) -> Vec<LocalId> {
    let gives = |arm: &Arm, truth| {
        let value = arm.body.value.as_deref().map(|it| &it.kind);
        matches!(value, Some(ExprKind::Boolean(it)) if *it == truth)
            && arm.guard.is_none()
            && arm.body.statements.is_empty()
    };
    match &condition.kind {
        ExprKind::Binary(Binary::And, left, right) => [bound(left), bound(right)].concat(),
        ExprKind::Block(block) => block.value.as_deref().map_or(Vec::new(), bound),
        ExprKind::Match(_, arms)
            if let [fitting, other] = &arms[..]
                && gives(fitting, true)
                && gives(other, false) =>
        {
            fitting.pattern.bound()
        }
        _ => Vec::new(),
    }
}

/// What the condition binds and the body uses.
fn needed(condition: &Expr, body: &Block) -> Vec<LocalId> {
    let mut bound = bound(condition);
    if !bound.is_empty() {
        let used = HashSet::<_>::from_iter(body.locals());
        bound.retain(|it| used.contains(it));
    }
    bound
}

fn links(condition: Expr) -> Vec<Link> {
    let (mut found, mut pending) = (Vec::new(), vec![condition]);
    while let Some(next) = pending.pop() {
        if !binds(&next) {
            found.push(Link::Holds(next));
            continue;
        }
        match next.kind {
            ExprKind::Binary(_, left, right) => pending.extend([*right, *left]),
            ExprKind::Block(block) => {
                found.push(Link::Runs(block.statements));
                pending.extend(block.value.map(|it| *it));
            }
            ExprKind::Match(subject, mut arms) => {
                found.push(Link::Fits(subject, arms.remove(0).pattern, next.span));
            }
            _ => unreachable!("nothing else binds"),
        }
    }
    found
}

/// Whether all the links hold.
fn conjunction(links: Vec<Link>, span: Span) -> Expr {
    let truth = |it| build::boolean(it, span);
    let whole = links
        .into_iter()
        .rfold(None, |rest: Option<Expr>, link| match link {
            Link::Holds(test) => build::join(Binary::And, [test].into_iter().chain(rest)),
            Link::Runs(statements) => Some(build::after(statements, rest?)),
            Link::Fits(subject, pattern, span) => {
                let fitting = build::arm(pattern, build::giving(rest.unwrap_or(truth(true))));
                let other = build::arm(Pattern::Any, build::giving(truth(false)));
                Some(Expr::new(
                    ExprKind::Match(subject, vec![fitting, other]),
                    Type::Boolean,
                    span,
                ))
            }
        });
    whole.unwrap_or(truth(true))
}

/// Whether the links fit into the head of one arm.
fn fails_once(links: &[Link]) -> bool {
    matches!(links, [Link::Fits(_, pattern, _), rest @ ..]
        if rest.iter().all(|it| matches!(it, Link::Holds(_)) && !has_alternatives(pattern)))
}

/// After a false guard the next alternative is tried, but an `is` takes only the first that fits.
fn has_alternatives(pattern: &Pattern) -> bool {
    match pattern {
        Pattern::Or(_) => true,
        Pattern::Present(inner) => has_alternatives(inner),
        Pattern::Variant(_, fields) | Pattern::Record(fields) => {
            fields.iter().any(|it| has_alternatives(&it.1))
        }
        _ => false,
    }
}

/// Runs `body` if all the links hold, and a copy of `otherwise` where one does not.
fn nest(
    mut links: Vec<Link>,
    mut body: Block,
    otherwise: &Block,
    (ty, span): (&Type, Span),
    locals: &mut Locals,
) -> Block {
    let has_else = otherwise.nodes().nth(1).is_some();
    while !links.is_empty() {
        let mut tests = Vec::new();
        while let Some(Link::Holds(test)) = links.pop_if(|it| matches!(it, Link::Holds(_))) {
            tests.insert(0, test);
        }
        let is_guard =
            matches!(links.last(), Some(Link::Fits(_, it, _)) if has_else && !has_alternatives(it));
        let mut guard = build::join(Binary::And, tests);
        if let Some(test) = guard.take_if(|_| !is_guard) {
            let otherwise = has_else.then(|| duplicate(otherwise, locals));
            body = block_of(ExprKind::If(vec![(test, body)], otherwise), ty, span);
        }
        match links.pop() {
            Some(Link::Runs(statements)) => drop(body.statements.splice(..0, statements)),
            Some(Link::Fits(subject, pattern, _)) => {
                let other = build::arm(Pattern::Any, duplicate(otherwise, locals));
                let arms = vec![
                    Arm {
                        pattern,
                        guard,
                        body,
                    },
                    other,
                ];
                body = block_of(ExprKind::Match(subject, arms), ty, span);
            }
            _ => {}
        }
    }
    body
}

/// Leaves the body where it is. The condition puts what that needs into optional variables, which
/// the new `slots` declare.
fn hand_over(
    condition: &mut Expr,
    body: &mut Block,
    locals: &mut Locals,
    slots: &mut Vec<Statement>,
) {
    let (span, mut stores) = (condition.span, Vec::new());
    for local in needed(condition, body) {
        let (name, ty) = (
            format!("found {}", locals[local].name),
            locals[local].ty.clone(),
        );
        let (slot, place) = build::variable(locals, &name, ty.clone().optional(), span);
        slots.push(build::bind(slot, build::null(place.ty.clone(), span)));
        let value = build::read(locals, local, span);
        let (value, found) = match ty == place.ty {
            true => (value, place.clone()),
            false => (build::some(value), place.clone().then(Step::Unwrap, ty)),
        };
        stores.push(build::assign(place, value));
        let copy = locals.push(locals[local].clone());
        body.edit(|node| match node {
            NodeMut::Local(it) if *it == local => *it = copy,
            _ => {}
        });
        body.statements.insert(0, build::bind(copy, found.read()));
    }
    if !stores.is_empty() {
        let mut chain = links(build::take(condition));
        chain.push(Link::Holds(build::after(
            stores,
            build::boolean(true, span),
        )));
        *condition = conjunction(chain, span);
    }
}

fn block_of(kind: ExprKind, ty: &Type, span: Span) -> Block {
    build::ending_in(Expr::new(kind, ty.clone(), span))
}

/// A block that [`block_of`] has made, without its braces if nothing has been added.
fn kind_of(block: Block) -> ExprKind {
    match (&block.statements[..], &block.value) {
        ([], Some(only)) => only.kind.clone(),
        ([only], None) if let StatementKind::Evaluate(only) = &only.kind => only.kind.clone(),
        _ => ExprKind::Block(block),
    }
}
