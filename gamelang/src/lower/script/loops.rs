//! A `for` as variables that a frame can hold.

use crate::program::checked::*;
use crate::source::Span;

#[derive(Clone, Default)]
pub struct Counted {
    pub setup: Vec<Statement>,
    /// Whether there is another round.
    pub test: Option<Expr>,
    /// Declares the names of a round.
    pub opening: Vec<Statement>,
    /// Whether the round that has ended was the last, where counting on could overflow.
    pub is_last: Option<Expr>,
    pub advance: Vec<Statement>,
}

pub fn count(walk: &Walk, locals: &mut Locals, span: Span) -> Counted {
    let mut it = Counted::default();
    let (Walk::Range { local: named, .. }
    | Walk::List { element: named, .. }
    | Walk::Entities { element: named, .. }
    | Walk::Map { key: named, .. }) = *walk;
    let name = locals[named].name.clone();
    let mut hold = |locals: &mut Locals, word: &str, value: Expr| {
        if value.is_constant() {
            return value;
        }
        let (local, read) = build::fresh(locals, &format!("{name} {word}"), value.ty.clone(), span);
        it.setup.push(build::bind(local, value));
        read
    };
    let (mut index, mut map) = (None, None);
    let list = match walk.clone() {
        Walk::Range {
            local,
            start,
            end,
            inclusive,
        } => {
            let end = hold(locals, "end", end);
            it.setup.insert(0, build::bind(local, start));
            locals[local].mutable = true;
            let counter = build::local(locals, local, span);
            let compare = |operator| build::compare(counter.clone().read(), operator, end.clone());
            it.test = Some(compare(
                [Binary::Less, Binary::LessOrEqual][usize::from(inclusive)],
            ));
            it.is_last = inclusive.then(|| compare(Binary::GreaterOrEqual));
            it.advance.push(build::count(counter, Binary::Add));
            return it;
        }
        Walk::List {
            index: own, list, ..
        }
        | Walk::Entities {
            index: own, list, ..
        } => {
            index = own;
            list
        }
        Walk::Map { map: set, .. } if set.ty.is_set() => {
            build::method(Builtin::ToList, set, locals[named].ty.clone().list())
        }
        Walk::Map {
            map: whole, value, ..
        } => {
            let whole = hold(locals, "map", whole);
            map = Some((value, whole.clone()));
            build::method(Builtin::Keys, whole, locals[named].ty.clone().list())
        }
    };
    let list = hold(locals, "list", list);
    let index =
        index.unwrap_or_else(|| build::declare(locals, &format!("{name} index"), Type::Int, span));
    locals[index].mutable = true;
    it.setup.push(build::bind(index, build::int(0, span)));
    let index = build::local(locals, index, span);
    let length = build::length(list.clone());
    it.test = Some(build::compare(index.clone().read(), Binary::Less, length));
    let mut take = |local: LocalId, from: Expr, at: Expr| {
        let whole = match from.kind {
            ExprKind::Read(place) => *place,
            _ => Place::new(Root::Value(Box::new(from.clone())), from.ty, span),
        };
        let element = whole.then(Step::Index(at), locals[local].ty.clone());
        it.opening.push(build::bind(local, element.read()));
    };
    take(named, list, index.clone().read());
    let element = build::read(locals, named, span);
    if let Some((value, whole)) = map {
        take(value, whole, element.clone());
    }
    if let Walk::Entities { list, .. } = walk {
        let mut tests = vec![build::method(
            Builtin::Alive,
            element.clone(),
            Type::Boolean,
        )];
        // While the script waited, the entity may have left the query.
        if let ExprKind::Sugar(Sugar::Select(selection, _)) = &list.kind {
            let has = |part: &Part| {
                let has = Sugar::Has(Box::new(element.clone()), *part);
                Expr::new(ExprKind::Sugar(has), Type::Boolean, span)
            };
            tests.extend(selection.with.iter().map(has));
            tests.extend(selection.without.iter().map(has).map(build::not));
        }
        let has_left = build::join(Binary::And, tests).map(build::not);
        let skip = build::statement(StatementKind::Continue(LoopLabel::default()), span);
        it.opening
            .extend(has_left.map(|it| build::when(it, vec![skip])));
    }
    it.advance.push(build::count(index, Binary::Add));
    it
}
