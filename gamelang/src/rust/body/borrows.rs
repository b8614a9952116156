//! The core's `Borrow`, as a `match` that binds a reference to the active state.
//!
//! Inside an arm, any place in that state begins at the reference, as in `diving.speed`. Rust ends
//! the borrow at the first statement that gets at the same memory in another way, as a transition
//! does. For a machine that lies in the game, that is any statement that needs `game`. Code after it
//! looks the state up again.

use std::ptr;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;

use super::Body;
use super::leaving::block_leaves;
use super::place::Purpose;
use super::value::{Access, Form, Needs, Value};
use crate::program::*;

/// A name for a state.
#[derive(Clone)]
pub(super) struct Reference {
    place: Place,
    name: Ident,
    /// It borrows `game`.
    is_in_game: bool,
    is_live: bool,
    /// How many names had been claimed with its own. It goes out of scope with the last of them.
    pub(super) depth: usize,
}

/// Code, and what it needs.
type Printed<T = TokenStream> = (T, Needs);

impl Body<'_> {
    pub(super) fn borrow(&mut self, borrow: &Borrow) -> Printed {
        let place = &borrow.place;
        self.end_borrows(place);
        let is_written =
            |node: Node| matches!(node, Node::Place(it, Usage::Write) if have_one_root(it, place));
        let purpose = Purpose::of(borrow.nodes().any(is_written));
        if let Some((from, ty, taken)) = self.borrowed_start(place, purpose) {
            return self.descend(borrow, (from, ty), taken, purpose);
        }
        let Some((state, taken)) = self.leading_state(place, Presence::Kept) else {
            let (from, ty, taken) = self.stored_start(place, None, purpose);
            return self.descend(borrow, (from, ty), taken, purpose);
        };
        self.end_borrows_of_game();
        let handle = self.handle_of(place, &mut TokenStream::new());
        let (found, ty) = self.state_lookup(state, handle.as_ref(), purpose);
        self.if_found(borrow, "Ok", (found, ty), taken, purpose)
    }

    /// Prints code that may use the references. It ends those that the code would outlast.
    pub(super) fn with_borrows<T>(
        &mut self,
        code: &impl Tree<Core>,
        mut print: impl FnMut(&mut Self) -> Printed<T>,
    ) -> Printed<T> {
        self.end_borrows(code);
        if !self.is_on_trial && self.live().any(|it| it.is_in_game) {
            // One lookup is shorter than the way down to a state that has no reference.
            let is_far = |node: Node| {
                matches!(node, Node::Place(place, Usage::Read | Usage::Write)
                    if self.reference_to(place).is_some_and(|(_, taken)| self.is_far(place, taken)))
            };
            if !code.nodes().any(is_far)
                && let Some(printed) = self.try_without_game(&mut print, |_| true)
            {
                return printed;
            }
            self.end_borrows_of_game();
        }
        print(self)
    }

    /// Prints the first of a block's remaining statements.
    pub(super) fn borrowing_statement(&mut self, statements: &[Statement]) -> Printed {
        let first = &statements[0];
        if let Some(printed) = self.at_stop(first) {
            return printed;
        }
        let ends_borrows_by_branch = match &first.kind {
            StatementKind::Evaluate(value) => match &value.kind {
                // Any other subject may need `game`, or a reference while the guards are tried.
                ExprKind::Match(subject, _) => matches!(&subject.kind, ExprKind::Read(it)
                    if matches!(it.root, Root::Local(id) if !self.local(id).mutable) && it.has_only_fields()),
                kind => matches!(kind, ExprKind::If(..)),
            },
            kind => matches!(kind, StatementKind::Borrow(_)),
        };
        if ends_borrows_by_branch {
            return self.statement(first);
        }
        (self.borrow_for(statements))
            .unwrap_or_else(|| self.with_borrows(first, |it| it.statement(first)))
    }

    /// Prints a statement that leaves a script's stop, and can use its variables until then.
    fn at_stop(&mut self, statement: &Statement) -> Option<Printed> {
        let generator = self.generator;
        if !self.live().any(|it| generator.frames.is_stop(&it.place.ty))
            || self.live().any(|it| it.is_in_game)
        {
            return None;
        }
        match &statement.kind {
            // Rust evaluates the right side first.
            StatementKind::Assign { place, value, .. } if generator.program.is_frame(&place.ty) => {
                self.end_borrows(value);
                let printed = self.statement(statement);
                self.end_borrows(place);
                return Some(printed);
            }
            // A jump out of the loop follows each store, so every round finds the stop still there.
            StatementKind::While { .. } | StatementKind::For { .. } => {
                let stores = statement
                    .nodes()
                    .filter_map(Node::assignment)
                    .map(|it| it.0);
                let stores = Vec::from_iter(stores.filter(|it| generator.program.is_frame(&it.ty)));
                self.end_borrows_but_for(statement, &stores);
            }
            StatementKind::Evaluate(value) if value.ty == Type::Nothing => match &value.kind {
                ExprKind::Match(subject, _) => self.end_borrows(subject),
                ExprKind::Block(_) => {}
                _ => return None,
            },
            _ => return None,
        }
        Some(self.statement(statement))
    }

    /// Whether the place is a name and some fields, which Rust can borrow apart from other fields.
    pub(super) fn is_named(&self, place: &Place) -> bool {
        let taken = self.reference_to(place).map_or(0, |it| it.1);
        !self.is_in_game(place)
            && place.steps[taken..]
                .iter()
                .all(|it| matches!(it, Step::Field(_)))
    }

    pub(super) fn condition(&mut self, condition: &Expr) -> Value {
        self.with_borrows(condition, |it| it.expr(condition).with_needs())
            .0
    }

    /// Prints the first statement after a `let` for the state that it writes, if that saves it or
    /// the next statement a lookup.
    fn borrow_for(&mut self, statements: &[Statement]) -> Option<Printed> {
        let first = &statements[0];
        let place = match &first.kind {
            StatementKind::Assign { place, .. } => place,
            StatementKind::Evaluate(Expr {
                kind: ExprKind::Mutate(_, place, _),
                ..
            }) => place,
            _ => return None,
        };
        let (state, taken) = self.leading_state(place, Presence::Kept)?;
        let function = &self.generator.program.functions[self.key?.0];
        // The `let` faults sooner than the assignment would, which a `mut` parameter could tell.
        if self.is_on_trial
            || !function.header.synthetic
            || function.is_rule
            || self.borrowed_start(place, Purpose::Write).is_some()
            || place.root.handle().is_some_and(|it| !it.is_self())
        {
            return None;
        }
        let handle = self.handle_of(place, &mut TokenStream::new());
        let (found, ty) = self.state_lookup(state, handle.as_ref(), Purpose::Write);
        let whole = beginning(place, taken, ty);
        let places = statements.iter().take(2).flat_map(|it| it.places());
        let uses = places.filter(|(it, _)| {
            matches!(relation(it, &whole), Relation::Inside(taken) if !self.is_far(it, taken))
        });
        if uses.count() < 2 {
            return None;
        }
        self.end_borrows(first);
        self.end_borrows_of_game();
        let (outer, name) = (self.claimed.len(), self.bind(whole));
        // A state may well be absent, and then no other fault may overtake that one.
        let is_plain = |it: Needs| !(it.acts || it.returns || it.faults && taken > 0);
        let Some((rest, needs)) = self.try_without_game(|it| it.statement(first), is_plain) else {
            self.end_borrows_of_game();
            self.release_names(outer);
            return None;
        };
        let state = self.or_fault(&found.tokens, place.span);
        let needs = needs | found.needs | Needs::FAULTS;
        Some((quote! { let #name = #state; #rest }, needs))
    }

    /// The longest beginning of the place that has a reference: its value, its type and its steps.
    pub(super) fn borrowed_start(
        &self,
        place: &Place,
        purpose: Purpose,
    ) -> Option<(Value, Type, usize)> {
        let (Reference { name, place, .. }, taken) = self.reference_to(place)?;
        let value = self.through(name, &place.ty, purpose);
        Some((value, place.ty.clone(), taken))
    }

    /// Prints one of several blocks, of which only one runs. `after` keeps alive only the references
    /// that are good behind all of them.
    pub(super) fn branch(
        &mut self,
        block: &Block,
        ty: &Type,
        needs: &mut Needs,
        after: &mut [Reference],
    ) -> TokenStream {
        let before = self.references.clone();
        let tokens = self.block(block, ty, needs);
        if !block_leaves(block) {
            self.keep_live(after);
        }
        self.references = before;
        tokens
    }

    /// Goes on behind the branches.
    pub(super) fn join(&mut self, mut after: Vec<Reference>) {
        self.keep_live(&mut after);
        self.references = after;
    }

    /// Ends in `after` the references that have ended here.
    fn keep_live(&self, after: &mut [Reference]) {
        for (later, now) in after.iter_mut().zip(&self.references) {
            later.is_live &= now.is_live;
        }
    }

    /// Goes on from the value that `taken` steps of the borrowed place lead to.
    fn descend(
        &mut self,
        borrow: &Borrow,
        (from, ty): (Value, Type),
        taken: usize,
        purpose: Purpose,
    ) -> Printed {
        let Some(step) = borrow.place.steps.get(taken) else {
            return self.arms(borrow, &from, purpose);
        };
        if let Step::Field(_) = step {
            let field = self.step(&from, &ty, step, None, purpose, borrow.place.span);
            return self.descend(borrow, field, taken + 1, purpose);
        }
        let tokens = self.optional_step(&from.tokens, &ty, step, purpose);
        let found = (Value { tokens, ..from }, self.step_type(&ty, step));
        self.if_found(borrow, "Some", found, taken + 1, purpose)
    }

    /// The same from a `Result` or an `Option`, which has this variant if the state is there.
    fn if_found(
        &mut self,
        borrow: &Borrow,
        variant: &str,
        (found, ty): (Value, Type),
        taken: usize,
        purpose: Purpose,
    ) -> Printed {
        let name = self.bind(beginning(&borrow.place, taken, ty.clone()));
        let state = self.through(&name, &ty, purpose);
        let (inner, needs) = self.descend(borrow, (state, ty), taken, purpose);
        let variant = self.library(variant);
        let mut needs = needs | found.needs;
        if !self.ends_function(borrow) {
            return (quote!(if let #variant(#name) = #found { #inner }), needs);
        }
        needs.returns = true;
        let result = self.returns_outcome.then(|| self.library("Ok")).into_iter();
        let tokens = quote!(let #variant(#name) = #found else { return #(#result(()))* }; #inner);
        (tokens, needs)
    }

    fn ends_function(&self, borrow: &Borrow) -> bool {
        let Some((function, _)) = self.key else {
            return false;
        };
        let body = &self.generator.program.functions[function].body;
        let last = body.statements.last().map(|it| &it.kind);
        body.value.is_none()
            && matches!(last, Some(StatementKind::Borrow(it)) if ptr::eq(&**it, borrow))
    }

    fn arms(&mut self, borrow: &Borrow, children: &Value, purpose: Purpose) -> Printed {
        let Type::Enum(id) = borrow.place.ty else {
            unreachable!("a parent keeps its child in an enum")
        };
        let (names, mut needs) = (&self.generator.names.enums[id], children.needs);
        let mut after = self.references.clone();
        let mut arms = Vec::from_iter(borrow.arms.iter().map(|(variant, block)| {
            self.scoped(|body| {
                let (choice, step) = (&names.name, Step::Variant(*variant));
                if (body
                    .generator
                    .program
                    .variant_fields(&borrow.place.ty, *variant))
                .is_empty()
                {
                    let tokens = body.branch(block, &Type::Nothing, &mut needs, &mut after);
                    let variant = &names.variants[*variant].name;
                    return (quote!(#choice::#variant), tokens, block);
                }
                let ty = body.step_type(&borrow.place.ty, &step);
                let name = body.bind(borrow.place.clone().then(step, ty));
                let tokens = body.branch(block, &Type::Nothing, &mut needs, &mut after);
                let variant = &names.variants[*variant].name;
                match mentions(tokens.clone(), &name) {
                    true => (quote!(#choice::#variant(#name)), tokens, block),
                    false => (quote!(#choice::#variant(_)), tokens, block),
                }
            })
        }));
        let is_alone = arms.len() == 1 && borrow.otherwise.statements.is_empty();
        if !is_alone && arms.len() < names.variants.len() {
            let tokens = self.branch(&borrow.otherwise, &Type::Nothing, &mut needs, &mut after);
            arms.push((quote!(_), tokens, &borrow.otherwise));
        }
        self.references = after;
        let subject = children.borrowed_to(purpose);
        if let [(pattern, block, _)] = &arms[..] {
            return (quote!(if let #pattern = #subject #block), needs);
        }
        let arms = arms.into_iter().map(|(pattern, tokens, block)| {
            let body = sole_expression(block, &tokens).unwrap_or(tokens);
            quote!(#pattern => #body)
        });
        (quote!(match #subject { #(#arms)* }), needs)
    }

    /// Names the state at the end of a place, until the scope around it ends.
    fn bind(&mut self, mut place: Place) -> Ident {
        // A state that the place calls kept may be known to be active.
        if let Some((outer, taken)) = self.reference_to(&place) {
            place.steps.splice(..taken, outer.place.steps.clone());
        }
        // One that has ended can be hidden.
        let mut ended = self.references.iter().rev().filter(|it| !it.is_live);
        let ended = ended.find(|it| it.place.ty == place.ty).map(|it| &it.name);
        let ended = ended.filter(|name| self.live().all(|it| it.name != **name));
        let name = ended.cloned();
        let fresh = self.name_for(&place.ty);
        let name = name.unwrap_or(fresh);
        self.references.push(Reference {
            name: name.clone(),
            is_in_game: self.is_in_game(&place),
            is_live: true,
            depth: self.claimed.len(),
            place,
        });
        name
    }

    fn through(&self, name: &Ident, ty: &Type, purpose: Purpose) -> Value {
        let needs = purpose.pick(Needs::NONE, Needs::WRITES);
        self.value(quote!(#name), ty, needs)
            .in_form(Form::Reference)
    }

    fn reference_to(&self, place: &Place) -> Option<(&Reference, usize)> {
        (self.live().rev()).find_map(|it| match relation(place, &it.place) {
            Relation::Inside(taken) => Some((it, taken)),
            Relation::Apart | Relation::Overlapping => None,
        })
    }

    /// Whether the place leads to a state that lies beyond its first steps.
    fn is_far(&self, place: &Place, taken: usize) -> bool {
        (self.leading_state(place, Presence::Kept)).is_some_and(|(_, steps)| steps > taken)
    }

    fn live(&self) -> impl DoubleEndedIterator<Item = &Reference> {
        self.references.iter().filter(|it| it.is_live)
    }

    /// Only printing shows whether code needs `game`. If it does, or fails the test, this leaves no
    /// trace. The statements inside it get no trials of their own, which would multiply.
    fn try_without_game<T>(
        &mut self,
        print: impl FnOnce(&mut Self) -> Printed<T>,
        test: impl FnOnce(Needs) -> bool,
    ) -> Option<Printed<T>> {
        let (outer, references) = (self.claimed.len(), self.references.clone());
        self.is_on_trial = true;
        let (code, needs) = print(self);
        self.is_on_trial = false;
        if needs.game == Access::None && test(needs) {
            return Some((code, needs));
        }
        self.release_names(outer);
        self.references = references;
        None
    }

    /// Ends the references whose memory the code reaches in another way.
    fn end_borrows(&mut self, code: &impl Tree<Core>) {
        self.end_borrows_but_for(code, &[]);
    }

    fn end_borrows_but_for(&mut self, code: &impl Tree<Core>, spared: &[&Place]) {
        let facts = self.generator.facts;
        for Reference { place, is_live, .. } in &mut self.references {
            let overlaps = |node: Node| match node {
                Node::Place(other, _) => {
                    relation(other, place) == Relation::Overlapping
                        && !spared.iter().any(|it| ptr::eq(*it, other))
                }
                Node::Call(call) => facts.functions[call.function].reach(place),
                _ => false,
            };
            *is_live = *is_live && !code.nodes().any(overlaps);
        }
    }

    fn end_borrows_of_game(&mut self) {
        (self.references.iter_mut()).for_each(|it| it.is_live &= !it.is_in_game);
    }
}

#[derive(PartialEq, Eq)]
enum Relation {
    /// After this many of its steps.
    Inside(usize),
    Apart,
    Overlapping,
}

/// How `place` lies to a state that has a reference.
fn relation(place: &Place, state: &Place) -> Relation {
    if !have_one_root(place, state) {
        return Relation::Apart;
    }
    let (mut steps, mut way) = (&place.steps[..], &state.steps[..]);
    while !way.is_empty() {
        (steps, way) = match (steps, way) {
            ([Step::Field(one), ..], [Step::Field(other), ..]) if one != other => {
                return Relation::Apart;
            }
            ([Step::Field(one), steps @ ..], [Step::Field(other), way @ ..])
            | ([Step::Variant(one), steps @ ..], [Step::Variant(other), way @ ..])
            | ([Step::Kept(one), steps @ ..], [Step::Kept(other), way @ ..])
            | ([Step::Kept(one), steps @ ..], [Step::Field(_), Step::Variant(other), way @ ..])
                if one == other =>
            {
                (steps, way)
            }
            _ => return Relation::Overlapping,
        };
    }
    Relation::Inside(place.steps.len() - steps.len())
}

/// Whether two places that are named share nothing.
pub(super) fn are_apart(one: &Place, other: &Place) -> bool {
    relation(one, other) == Relation::Apart
}

/// Whether the two surely begin at the same value. Any other way to a machine needs `game`.
fn have_one_root(one: &Place, other: &Place) -> bool {
    let is_own = |it: &Place| it.root.handle().is_none_or(Expr::is_self);
    one.start() == other.start() && is_own(one) && is_own(other)
}

/// The place that the first steps of another lead to.
fn beginning(place: &Place, steps: usize, ty: Type) -> Place {
    Place {
        steps: place.steps[..steps].to_vec(),
        ty,
        ..place.clone()
    }
}

fn mentions(tokens: TokenStream, name: &Ident) -> bool {
    tokens.into_iter().any(|tree| match tree {
        TokenTree::Ident(word) => word == *name,
        TokenTree::Group(group) => mentions(group.stream(), name),
        _ => false,
    })
}

/// The body of an arm without its braces, if it is one simple statement.
fn sole_expression(block: &Block, printed: &TokenStream) -> Option<TokenStream> {
    let discard = match &block.statements[..] {
        [only] => match &only.kind {
            StatementKind::Evaluate(call) if matches!(call.kind, ExprKind::Call(_)) => {
                (call.ty != Type::Nothing).then(|| quote!(_ =))
            }
            StatementKind::Assign { .. } => None,
            StatementKind::Contain(_, recovery) if recovery.statements.is_empty() => None,
            _ => return None,
        },
        _ => return None,
    };
    let TokenTree::Group(braces) = printed.clone().into_iter().next()? else {
        return None;
    };
    let trees = Vec::from_iter(braces.stream());
    let is_end = |tree: &TokenTree| matches!(tree, TokenTree::Punct(it) if it.as_char() == ';');
    let (last, expression) = trees.split_last()?;
    (is_end(last) && !expression.iter().any(is_end)).then(|| quote!(#discard #(#expression)*,))
}
