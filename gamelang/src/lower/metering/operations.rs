//! What an operation pays whose time grows with a list, a map or a string.

use gamelang_builtins::table::Work;

use super::survey::{self, Frequency};
use super::{Meter, memory, spend, whole};
use crate::lower::selection;
use crate::program::checked::*;
use crate::program::visit::{Rewrite, rewrite};
use crate::source::Span;

/// The steps of a lookup, or of anything else that is more than a few instructions.
const SLOW: u32 = 8;
/// `[value; n]` of at most so many is no different from a literal.
const SHORT: i64 = 256;

impl Meter<'_> {
    /// Pays for a node whose operands have been rewritten.
    pub(super) fn pay_for_operation(&mut self, expr: &mut Expr) {
        self.count(own_steps(expr));
        let (span, is_repeated) = (expr.span, self.frequency >= Frequency::Queued);
        let is_looped = self.frequency >= Frequency::Looped;
        match &mut expr.kind {
            ExprKind::Builtin(Builtin::Repeat, operands) => {
                let count = survey::constant(self.program, &operands[1]);
                match count.filter(|count| *count <= SHORT) {
                    Some(count) => self.count(u32::try_from(count).unwrap_or(0)),
                    None => self.pay_by_length(expr, Account::Steps, 1),
                }
                self.pay_for_rows(expr);
            }
            ExprKind::Builtin(Builtin::Print, operands) => {
                self.pay_for_memory(memory::LINE, span);
                self.store(Some(&mut operands[0]), 0);
            }
            ExprKind::Builtin(builtin, operands) if is_repeated => match builtin.row().work {
                Some(Work::Search) if !is_ordered(&operands[0]) => {
                    self.pay_for_copy(&mut operands[0])
                }
                Some(Work::Build(each)) => self.pay_by_length(expr, Account::Steps, each),
                Some(Work::Transform(each)) => {
                    self.pay_by_length(&mut operands[0], Account::Steps, each);
                    self.pay_for_copy(expr);
                }
                Some(Work::Copy) => self.pay_for_copy(expr),
                _ => {}
            },
            ExprKind::Binary(Binary::Add, ..) if is_looped && expr.ty.has_length() => {
                self.pay_for_copy(expr);
            }
            ExprKind::Binary(Binary::Equal | Binary::NotEqual, left, right)
                if is_repeated && left.ty.collections() > 0 && survey::is_repeatable(right) =>
            {
                self.pay_for_copy(left);
            }
            ExprKind::Format(_) if is_looped => self.pay_for_copy(expr),
            ExprKind::Sugar(Sugar::Select(..)) if is_looped => self.pay_for_search(expr),
            ExprKind::Mutate(mutation, place, operands) => {
                let list = (**place).clone().read();
                let rounds = self.extent(&list).filter(|_| is_repeated);
                match (mutation.row().work, rounds, operands.first()) {
                    (Some(Work::Shift), Some([_, end]), Some(index))
                        if !place.ty.is_set() && survey::is_repeatable(index) =>
                    {
                        self.pay_ahead(Account::Moved, memory::VALUE, [index.clone(), end], span);
                    }
                    (Some(Work::Rearrange(each)), Some(all), _) => {
                        self.pay_ahead(Account::Steps, each, all, span);
                    }
                    _ => {}
                }
                if mutation.row().signatures[0].stores() {
                    let slot = memory::slot(place);
                    self.store(operands.last_mut(), slot);
                }
                self.has_acted = true;
            }
            ExprKind::Call(call) => {
                let price = &self.prices[call.function.index()];
                self.count(price.steps);
                for (position, argument) in &mut call.arguments {
                    if let Argument::Value(value) = argument {
                        self.store(Some(value).filter(|_| price.keeps(*position)), 0);
                    }
                }
                self.has_acted = true;
            }
            ExprKind::Sugar(Sugar::SpawnWith { archetype, extras }) => {
                let mut sizes = vec![memory::ENTITY];
                if let Some((id, arguments)) = archetype {
                    let price = &self.prices[survey::node_of(self.program, *id)];
                    self.count(price.steps);
                    sizes.push(price.bytes);
                    let kept = arguments.iter_mut().filter(|it| price.keeps(it.0));
                    sizes.extend(kept.map(|(_, value)| self.weigh(value)));
                }
                let values = extras.iter_mut().flat_map(Attachment::values);
                sizes.extend(values.map(|value| self.weigh(value)));
                self.pay_for_entity(sizes.into_iter().fold(0, u32::saturating_add), span);
            }
            ExprKind::Sugar(Sugar::Script(sugar)) => {
                let ScriptSugar::Start(call, _) = &mut **sugar else {
                    return;
                };
                self.count(self.prices[call.function.index()].steps);
                let mut size = memory::ENTITY;
                for (_, argument) in &mut call.arguments {
                    if let Argument::Value(value) = argument {
                        size = size.saturating_add(self.weigh(value));
                    }
                }
                self.pay_for_entity(size, span);
            }
            ExprKind::CallHost { .. } | ExprKind::Test(..) => self.has_acted = true,
            _ => {}
        }
    }

    fn pay_for_entity(&mut self, bytes: u32, span: Span) {
        // A `for` may fill the game, which `maxEntities` bounds.
        if self.frequency == Frequency::Unbounded {
            self.pay_for_memory(bytes, span);
        }
        self.count(4 * SLOW);
        self.has_acted = true;
    }

    /// Rewrites what a loop or a rule walks. Gives its positions, if they can be known ahead.
    pub(super) fn walked(&mut self, collection: &mut Expr) -> Option<[Expr; 2]> {
        let ExprKind::Sugar(Sugar::Select(selection, near)) = &collection.kind else {
            self.expr(collection);
            return self.extent(collection);
        };
        let is_stored = near.is_none() && is_stored(selection);
        // A query that is left in place needs no list.
        rewrite::walk_expr(self, collection);
        self.count(own_steps(collection));
        (is_stored && !self.has_acted).then(|| positions(collection.clone()))
    }

    /// The positions in a collection, if a payment ahead of the statement can read it.
    pub(super) fn extent(&self, collection: &Expr) -> Option<[Expr; 2]> {
        (!self.has_acted && survey::is_repeatable(collection))
            .then(|| positions(collection.clone()))
    }

    pub(super) fn pay_for_copy(&mut self, value: &mut Expr) {
        match value.ty {
            Type::String => self.pay_by_length(value, Account::Moved, 1),
            Type::List(_) | Type::Map(..) => self.pay_by_length(value, Account::Steps, 1),
            _ => {}
        }
    }

    pub(super) fn pay_by_length(&mut self, value: &mut Expr, account: Account, each: u32) {
        if let Some(length) = literal_length(value) {
            let rounds = [0, length].map(|end| whole(end, value.span));
            return self.pay_ahead(account, each, rounds, value.span);
        }
        let each = whole(each, value.span);
        self.pay_by(value, |value| {
            vec![spend(account, each, Some(positions(value)))]
        });
    }

    /// Makes payments that read a value: ahead of the statement, or else once the value is there.
    pub(super) fn pay_by(
        &mut self,
        value: &mut Expr,
        payments: impl FnOnce(Expr) -> Vec<Statement>,
    ) {
        if matches!(value.kind, ExprKind::Read(_)) && self.extent(value).is_some() {
            return self.ahead.extend(payments(value.clone()));
        }
        let mut statements = Vec::new();
        build::hoist(value, "made", self.locals, &mut statements);
        statements.extend(payments(value.clone()));
        *value = build::after(statements, build::take(value));
    }

    /// `isEmpty()` ends its search at the first match. Written with `any`, it pays only so far.
    pub(super) fn stop_at_the_first(&mut self, expr: &mut Expr) {
        let ExprKind::Builtin(Builtin::IsEmpty, list) = &mut expr.kind else {
            return;
        };
        let (span, ExprKind::Sugar(Sugar::Select(wanted, None))) =
            (list[0].span, &mut list[0].kind)
        else {
            return;
        };
        let is_tested = |part: &mut Part| matches!(part, Part::Variant(..) | Part::State(_));
        let tested = Selection {
            with: wanted.with.extract_if(.., is_tested).collect(),
            without: wanted.without.extract_if(.., is_tested).collect(),
        };
        if tested == Selection::default() {
            return;
        }
        wanted.with.extend(self.stores(&tested));
        let ty = Type::Entity(wanted.with.clone());
        list[0].ty = ty.clone().list();
        let (element, entity) = build::fresh(self.locals, "entity", ty, span);
        let test = selection::test(&tested, &entity).expect("the list is not empty");
        let any = build::rule(list.remove(0), RuleKind::Any, element, test);
        *expr = build::not(Expr::new(any, Type::Boolean, span));
    }

    /// The components that hold what the list asks for.
    fn stores(&self, wanted: &Selection) -> Vec<Part> {
        let stores = (wanted.with.iter()).filter_map(|it| selection::storage(self.program, *it));
        stores.map(Part::Component).collect()
    }

    /// A search by place, variant or state looks at entities one by one.
    fn pay_for_search(&mut self, query: &mut Expr) {
        match &query.kind {
            ExprKind::Sugar(Sugar::Select(_, Some(_))) => {
                self.pay_by_length(query, Account::Steps, SLOW)
            }
            ExprKind::Sugar(Sugar::Select(wanted, None)) if !is_stored(wanted) => {
                let (with, without) = (self.stores(wanted), Vec::new());
                let kind = ExprKind::Sugar(Sugar::Select(Selection { with, without }, None));
                let all = positions(Expr::new(kind, query.ty.clone(), query.span));
                self.pay_ahead(Account::Steps, SLOW, all, query.span);
            }
            _ => {}
        }
    }
}

fn literal_length(value: &Expr) -> Option<u32> {
    match &value.kind {
        ExprKind::String(text) => text.chars().count().try_into().ok(),
        ExprKind::List(elements) => elements.len().try_into().ok(),
        _ => None,
    }
}

/// Whether a search need not look at each element.
fn is_ordered(collection: &Expr) -> bool {
    matches!(collection.ty, Type::Map(..))
        || matches!(&collection.kind, ExprKind::Sugar(Sugar::Select(wanted, None)) if is_stored(wanted))
}

/// Whether storage alone says who matches.
fn is_stored(selection: &Selection) -> bool {
    let mut parts = selection.with.iter().chain(&selection.without);
    parts.all(|part| matches!(part, Part::Component(_)))
}

pub fn positions(collection: Expr) -> [Expr; 2] {
    [build::int(0, collection.span), build::length(collection)]
}

pub fn place_steps(place: &Place) -> u32 {
    let root = match &place.root {
        Root::Local(_) | Root::Constant(_) => 0,
        Root::Component { entity, .. } if !entity.is_self() => 2 * SLOW,
        Root::Component { .. } | Root::Sugar(OwnMachine) => SLOW / 2,
        _ => 1,
    };
    root + u32::try_from(place.steps.len()).unwrap_or(0)
}

fn own_steps(expr: &Expr) -> u32 {
    match &expr.kind {
        _ if expr.plain().is_some() => 0,
        ExprKind::SelfEntity => 0,
        ExprKind::Read(place) => place_steps(place),
        ExprKind::Builtin(builtin, _) | ExprKind::Mutate(builtin, ..) => builtin.row().steps,
        ExprKind::Sugar(Sugar::Select(..)) | ExprKind::CallHost { .. } => 4 * SLOW,
        ExprKind::Format(pieces) => 4 * SLOW * u32::try_from(pieces.len()).unwrap_or(1),
        ExprKind::Call(_) => SLOW / 2,
        ExprKind::Record(_)
        | ExprKind::List(_)
        | ExprKind::Map(_)
        | ExprKind::Sugar(Sugar::Has(..)) => SLOW,
        _ => 1,
    }
}
