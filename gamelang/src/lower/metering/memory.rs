//! What a turn pays for the values that it leaves in the game or in a collection.
//!
//! A value in a variable is free, since there are only so many variables. So is another reference
//! to a value that nothing changes. Sizes are in bytes, at 16 for each value: native ones are mostly
//! smaller, and the VM's twice as large.

use super::operations::{place_steps, positions};
use super::survey::Frequency;
use super::{Meter, flat, spend, whole};
use crate::program::build::length;
use crate::program::checked::*;
use crate::source::Span;

pub const VALUE: u32 = 16;
const ENTRY: u32 = 4 * VALUE;
/// An event, or a change that waits.
const QUEUED: u32 = 5 * VALUE;
pub const ENTITY: u32 = 16 * VALUE;
pub const LINE: u32 = 64 * VALUE;

impl Meter<'_> {
    /// Pays for a statement whose operands have been rewritten.
    pub(super) fn pay_for_statement(&mut self, statement: &mut Statement) {
        let span = statement.span;
        match &mut statement.kind {
            StatementKind::Let { local, value } => {
                if source(value).is_none_or(|it| self.is_fresh(it)) {
                    self.fresh.insert(*local);
                } else if self.frequency >= Frequency::Looped
                    && value.ty.has_length()
                    && self.edits.contains(&Origin::Local(*local))
                {
                    // The first change copies it.
                    self.pay_by_length(value, Account::Moved, element_size(&value.ty));
                }
            }
            StatementKind::Assign {
                place,
                operator,
                value,
            } => {
                self.count(place_steps(place));
                self.pay_for_assignment(place, *operator, value);
            }
            StatementKind::Raise { value, .. } => self.store(Some(value), QUEUED),
            StatementKind::Sugar(SugarStatement::Attach { attachment, .. }) => {
                self.pay_for_memory(QUEUED, span);
                self.store(attachment.values(), 0);
            }
            StatementKind::Sugar(SugarStatement::Detach { .. } | SugarStatement::Goto { .. })
            | StatementKind::Despawn { .. } => self.pay_for_memory(QUEUED / 2, span),
            _ => {}
        }
    }

    fn pay_for_assignment(&mut self, place: &Place, operator: Option<Binary>, value: &mut Expr) {
        let is_variable = is_one_of_a_kind(place);
        let is_entry = self.ends_in_map(place);
        if is_entry && operator.is_none() {
            // One large map, such as a search's, wastes less room than many small ones.
            let indices = place.steps.iter().filter(|it| matches!(it, Step::Index(_)));
            let is_single = matches!(place.root, Root::Local(_)) && indices.count() == 1;
            self.pay_for_memory(if is_single { ENTRY / 2 } else { ENTRY }, place.span);
        }
        match operator {
            Some(_) if !value.ty.has_length() || self.frequency < Frequency::Looped => {}
            Some(_) if is_variable => self.pay_for_copy(value),
            Some(_) => self.pay_by_length(value, self.keeping(), element_size(&value.ty)),
            // It returns to where it was copied from.
            None if is_moved(value) => {}
            None if source(value).is_some_and(|it| !self.is_fresh(it)) => self.note_kept(value),
            None => match place.root {
                Root::Local(local) if is_variable => _ = self.fresh.insert(local),
                // A value without a collection takes the room of the one that it replaces.
                _ if is_variable || (!is_entry && self.program.is_flat(&value.ty)) => {}
                _ => self.store(Some(value), 0),
            },
        }
    }

    /// Pays for storing the values, and for `bytes` more.
    pub(super) fn store<'e>(&mut self, values: impl IntoIterator<Item = &'e mut Expr>, bytes: u32) {
        for value in values {
            let bytes = bytes.saturating_add(self.weigh(value));
            self.pay_for_memory(bytes, value.span);
        }
    }

    pub(super) fn pay_for_memory(&mut self, bytes: u32, span: Span) {
        if self.frequency < Frequency::Looped || bytes == 0 {
            return;
        }
        let account = self.keeping();
        if let Some(StatementKind::Spend(last)) = self.ahead.last_mut().map(|it| &mut it.kind)
            && last.account == account
            && let (ExprKind::Int(sum), None) = (&mut last.amount.kind, &last.rounds)
        {
            *sum = sum.saturating_add_unsigned(bytes);
        } else {
            self.ahead.push(flat(account, bytes, span));
        }
    }

    /// The rows of `[row; n]` are one list until they are written, which is soon.
    pub(super) fn pay_for_rows(&mut self, rows: &mut Expr) {
        let (span, account) = (rows.span, self.keeping());
        if let Type::List(row) = &rows.ty
            && matches!(**row, Type::List(_))
        {
            let row = (**row).clone();
            self.pay_by(rows, |rows| {
                let ExprKind::Read(place) = &rows.kind else {
                    return Vec::new();
                };
                let first = Place::clone(place).then(Step::Index(whole(0, span)), row);
                let bytes =
                    build::binary(length(first.read()), Binary::Multiply, whole(VALUE, span));
                let has_any = build::compare(length(rows.clone()), Binary::Greater, whole(0, span));
                let payment = spend(account, bytes, Some(positions(rows)));
                vec![build::when(has_any, vec![payment])]
            });
        }
    }

    /// Pays for the part of a stored value's size that only the running game knows, and gives the rest.
    pub(super) fn weigh(&mut self, value: &mut Expr) -> u32 {
        let parts: Vec<_> = match &mut value.kind {
            ExprKind::Unary(Unary::ToOptional, inner) => return self.weigh(inner),
            ExprKind::Record(fields) | ExprKind::Variant(_, fields) => {
                fields.iter_mut().map(|(_, field)| field).collect()
            }
            ExprKind::List(elements) => elements.iter_mut().collect(),
            ExprKind::Map(entries) => entries.iter_mut().flat_map(|(a, b)| [a, b]).collect(),
            ExprKind::String(_) | ExprKind::Null => return 0,
            _ => return self.weigh_whole(value),
        };
        let header = if parts.is_empty() { 0 } else { VALUE };
        let sizes = (parts.into_iter()).map(|it| VALUE.saturating_add(self.weigh(it)));
        sizes.fold(header, u32::saturating_add)
    }

    fn weigh_whole(&mut self, value: &mut Expr) -> u32 {
        if let Some(place) = source(value)
            && !self.is_fresh(place)
            && place.origin().is_none_or(|it| !self.edits.contains(&it))
        {
            self.note_kept(value);
            return 0;
        }
        let mut collections = Vec::new();
        let bytes = layout(self.program, &value.ty, &mut Vec::new(), &mut collections);
        // Outside a loop, only a list of a new length can make the game much larger at once.
        if collections.is_empty() || (self.frequency < Frequency::Looped && !is_bulk(value)) {
            return bytes;
        }
        let account = self.keeping();
        self.pay_by(value, |value| {
            let (span, ExprKind::Read(whole_value)) = (value.span, value.kind) else {
                return Vec::new();
            };
            let payments = collections.into_iter().map(|(steps, ty)| {
                let each = whole(element_size(&ty), span);
                let mut place = Place {
                    ty,
                    ..(*whole_value).clone()
                };
                place.steps.extend(steps);
                spend(account, each, Some(positions(place.read())))
            });
            payments.collect()
        });
        bytes
    }

    fn keeping(&self) -> Account {
        match self.frequency {
            Frequency::Unbounded => Account::Accumulated,
            _ => Account::Kept,
        }
    }

    fn is_fresh(&self, place: &Place) -> bool {
        match &place.root {
            Root::Local(local) => self.fresh.contains(local),
            root => matches!(root, Root::Value(_)),
        }
    }

    /// If the value is a parameter's, the caller pays for it.
    fn note_kept(&mut self, value: &Expr) {
        if let Some(Root::Local(local)) = source(value).map(|place| &place.root) {
            self.kept.insert(*local);
        }
    }

    fn ends_in_map(&self, place: &Place) -> bool {
        let holder = || self.program.typed_steps(self.locals, place).pop();
        // Only its machine knows the type of one of its fields, so a list there pays as a map does.
        matches!(place.steps.last(), Some(Step::Index(_)))
            && (place.origin() == Some(Origin::Machine)
                || matches!(holder(), Some((Type::Map(..), _))))
    }
}

/// The room for one more element. The limit on a list's length is enough for a single list.
pub fn slot(collection: &Place) -> u32 {
    match (collection.ty.is_set(), is_one_of_a_kind(collection)) {
        (true, true) => ENTRY / 2,
        (true, false) => ENTRY,
        (false, true) => 0,
        (false, false) => VALUE,
    }
}

/// Whether the game or the call has just one of this place, however large it is.
fn is_one_of_a_kind(place: &Place) -> bool {
    matches!(place.root, Root::Local(_) | Root::Resource(_)) && !place.has_index()
}

/// The place whose value the expression gives or picks from.
fn source(value: &Expr) -> Option<&Place> {
    match &value.kind {
        ExprKind::Read(place) => match &place.root {
            Root::Value(inner) => source(inner),
            _ => Some(place),
        },
        ExprKind::Coalesce(inner, _) | ExprKind::Unary(_, inner) => source(inner),
        ExprKind::Builtin(Builtin::Get | Builtin::First | Builtin::Last, operands) => {
            source(&operands[0])
        }
        _ => None,
    }
}

pub fn is_moved(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Unary(Unary::ToOptional, held) => is_moved(held),
        kind => matches!(kind, ExprKind::Unary(Unary::Move, _)),
    }
}

fn is_bulk(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Binary(Binary::Add, ..) => matches!(value.ty, Type::List(_)),
        // Only a long `[value; n]` has paid for its time in a block.
        ExprKind::Block(block) => block.statements.first().is_some_and(|first| {
            matches!(&first.kind, StatementKind::Let { value, .. }
                if matches!(value.kind, ExprKind::Builtin(Builtin::Repeat, _)))
        }),
        _ => false,
    }
}

fn element_size(collection: &Type) -> u32 {
    match collection {
        Type::String => 1,
        Type::Map(..) => ENTRY,
        _ => VALUE,
    }
}

/// The size of a value's fields. It also lists the way to each collection among them.
fn layout(
    program: &Program,
    ty: &Type,
    path: &mut Vec<Step>,
    collections: &mut Vec<(Vec<Step>, Type)>,
) -> u32 {
    match ty {
        Type::Record(id) if !program.is_extern(ty) => {
            let fields = program.records[*id].fields.iter().enumerate();
            let sizes = fields.map(|(position, field)| {
                path.push(Step::Field(position));
                let size = layout(program, &field.ty, path, collections);
                path.pop();
                size.saturating_add(VALUE)
            });
            sizes.fold(VALUE, u32::saturating_add)
        }
        _ if ty.has_length() => {
            collections.push((path.clone(), ty.clone()));
            VALUE
        }
        _ => 0,
    }
}
