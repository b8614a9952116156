//! Blocks, branches, loops and patterns.

use proc_macro2::TokenStream;
use quote::quote;

use super::Body;
use super::tokens::succeeding;
use super::value::{Form, Needs, Value, group};
use crate::program::visit::{Visit, read};
use crate::program::{
    Arm, Block, EnumKind, Expr, ExprKind, LocalId, Pattern, Root, Statement, StatementKind, Type,
    Walk,
};
use crate::source::Span;

/// A block's statements and its value.
pub(super) struct Printed {
    statements: TokenStream,
    value: Option<TokenStream>,
    leaves: bool,
    pub(super) needs: Needs,
}

/// How a block gives its value.
pub(super) enum Ending {
    Plain,
    /// Inside this `Ok`.
    Outcome(TokenStream),
}

impl Printed {
    pub(super) fn print(self, ending: Ending) -> TokenStream {
        let Self {
            statements,
            value,
            leaves,
            ..
        } = self;
        match (ending, value) {
            (Ending::Outcome(ok), Some(value)) => {
                let outcome = succeeding(&ok, &value);
                quote!(#statements #outcome)
            }
            (Ending::Outcome(ok), None) if !leaves => quote!(#statements #ok(())),
            (_, value) => quote!(#statements #value),
        }
    }
}

impl Body<'_> {
    pub(super) fn statements(&mut self, block: &Block, gives_value: bool) -> Printed {
        self.scoped(|body| {
            let (mut statements, mut needs) = (TokenStream::new(), Needs::default());
            for statement in &block.statements {
                // An `if` gives names up branch by branch.
                if !matches!(
                    &statement.kind,
                    StatementKind::Evaluate(Expr {
                        kind: ExprKind::If(..),
                        ..
                    })
                ) {
                    body.forget_named(|overlap| overlap.statement(statement));
                }
                let (tokens, more) = body.statement(statement);
                statements.extend(tokens);
                needs |= more;
                // Rust would take an unreachable loop or `if` at the end for the block's value.
                if statement_leaves(statement) {
                    return Printed {
                        statements,
                        value: None,
                        leaves: true,
                        needs,
                    };
                }
            }
            let mut leaves = false;
            let mut value = None;
            body.forget_named(|overlap| block.value.iter().for_each(|value| overlap.expr(value)));
            match block.value.as_deref() {
                Some(expr) if gives_value && expr.ty != Type::Never => {
                    let last = body.last_use(expr, block);
                    statements.extend(last.prelude.clone());
                    needs |= last.needs;
                    value = Some(last.owned());
                }
                Some(expr) => {
                    let (tokens, more) = body.evaluate(expr);
                    statements.extend(tokens);
                    needs |= more;
                    leaves |= expr_leaves(expr);
                }
                None => {}
            }
            if gives_value && value.is_none() && !leaves {
                statements.extend(quote! { unreachable!(); });
                leaves = true;
            }
            Printed {
                statements,
                value,
                leaves,
                needs,
            }
        })
    }

    pub(super) fn block(&mut self, block: &Block, ty: &Type, needs: &mut Needs) -> TokenStream {
        let printed = self.statements(block, !matches!(ty, Type::Nothing | Type::Never));
        *needs |= printed.needs;
        let inside = printed.print(Ending::Plain);
        quote!({ #inside })
    }

    pub(super) fn branches(
        &mut self,
        branches: &[(Expr, Block)],
        otherwise: Option<&Block>,
        ty: &Type,
    ) -> Value {
        if let Some(value) = self.match_on_state(branches, otherwise, ty) {
            return value;
        }
        self.forget_named(|overlap| {
            branches
                .iter()
                .for_each(|(condition, _)| overlap.expr(condition))
        });
        let (mut needs, mut after) = (Needs::default(), self.named.clone());
        let mut parts = Vec::new();
        for (condition, block) in branches {
            let condition = self.expr(condition);
            needs |= condition.needs;
            let (condition, block) = (
                group(condition.owned()),
                self.branch(block, ty, &mut needs, &mut after),
            );
            parts.push(quote!(if #condition #block));
        }
        parts.extend(otherwise.map(|block| self.branch(block, ty, &mut needs, &mut after)));
        self.named = after;
        self.value(quote!(#(#parts)else*), ty, needs)
    }

    pub(super) fn matching(&mut self, subject: &Expr, arms: &[Arm], ty: &Type) -> Value {
        let value = self.anchored(subject);
        let mut needs = value.needs;
        let mut guards = Needs::default();
        let printed: Vec<_> = (arms.iter())
            .map(|arm| {
                self.scoped(|body| {
                    let pattern = body.pattern(&arm.pattern, &subject.ty, &mut Vec::new());
                    let guard = arm.guard.as_ref().map(|guard| body.expr(guard));
                    guards |= Needs::of(&guard);
                    (
                        pattern,
                        guard.map(|guard| guard.owned()),
                        body.block(&arm.body, ty, &mut needs),
                    )
                })
            })
            .collect();
        let (mut prelude, mut value) = (
            TokenStream::new(),
            self.shielded(value, &subject.ty, guards),
        );
        if value.needs.shares && (needs.writes || needs.game == super::Access::Exclusive) {
            value = self.hoist(&value, "subject", &mut prelude);
        }
        let takes_part = arms.iter().any(|arm| self.moves(&arm.pattern));
        let value = group(if takes_part {
            value.owned()
        } else {
            value.place()
        });
        let tokens = match (arms, printed.as_slice()) {
            ([first, second], [(pattern, None, then), (_, None, otherwise)])
                if matches!((&first.pattern, &second.pattern), (Pattern::Present(inner), Pattern::Null) if matches!(**inner, Pattern::Bind(_) | Pattern::Any))
                    || matches!(second.pattern, Pattern::Any) =>
            {
                let is_empty = second.body.statements.is_empty() && second.body.value.is_none();
                let otherwise =
                    (!is_empty || *ty != Type::Nothing).then(|| quote!(else #otherwise));
                quote!(if let #pattern = #value #then #otherwise)
            }
            _ => {
                let arms = printed.iter().map(|(pattern, guard, body)| {
                    let guard = guard.iter();
                    quote!(#pattern #(if #guard)* => #body)
                });
                quote!(match #value { #(#arms)* })
            }
        };
        self.value(tokens, ty, needs | guards).after(prelude)
    }

    pub(super) fn while_loop(
        &mut self,
        condition: &Expr,
        block: &Block,
        span: Span,
    ) -> (TokenStream, Needs) {
        let test = self.expr(condition);
        let printed = self.statements(block, false);
        let needs = test.needs | printed.needs | Needs::EXCLUSIVE | Needs::FAULTS;
        let (fuel, inside) = (
            self.or_fault(&quote!(game.burn_fuel()), span),
            printed.print(Ending::Plain),
        );
        let test = group(test.owned());
        let head = if matches!(condition.kind, ExprKind::Boolean(true)) {
            quote!(loop)
        } else {
            quote!(while #test)
        };
        (quote! { #head { #fuel; #inside } }, needs)
    }

    pub(super) fn for_loop(&mut self, walk: &Walk, block: &Block) -> (TokenStream, Needs) {
        match walk {
            Walk::Range {
                local,
                start,
                end,
                inclusive,
            } => {
                let (start, end) = (self.anchored(start), self.expr(end));
                let (name, printed) = (
                    self.declare(*local, Form::Place),
                    self.statements(block, false),
                );
                let needs = start.needs | end.needs | printed.needs;
                let (start, end, inside) =
                    (start.owned(), end.owned(), printed.print(Ending::Plain));
                let range = if *inclusive {
                    quote!(#start..=#end)
                } else {
                    quote!(#start..#end)
                };
                (quote! { for #name in #range { #inside } }, needs)
            }
            Walk::List {
                index,
                element,
                list,
            } => self.walk_collection(list, *index, *element, block, false),
            Walk::Entities {
                index,
                element,
                list,
            } => (self.walk_query(list, *index, *element, block))
                .unwrap_or_else(|| self.walk_collection(list, *index, *element, block, true)),
            Walk::Map { key, value, map } => {
                self.walk_collection(map, Some(*key), *value, block, false)
            }
        }
    }

    /// The pattern for a loop's or a rule's variable, which Rust hands over by reference.
    pub(super) fn element(&mut self, local: LocalId) -> TokenStream {
        let is_copy = self.is_copy(&self.local(local).ty);
        let name = self.declare(
            local,
            if is_copy {
                Form::Place
            } else {
                Form::Reference
            },
        );
        if is_copy {
            quote!(&#name)
        } else {
            quote!(#name)
        }
    }

    /// A value on its way out of a block, which can move out of a local that ends with the block.
    pub(super) fn last_use(&mut self, expr: &Expr, block: &Block) -> Value {
        let value = self.open(expr);
        let is_declared_here = |local| {
            block.statements.iter().any(|it| matches!(it.kind, StatementKind::Let { local: declared, .. } if declared == local))
        };
        match &expr.kind {
            ExprKind::Read(place)
                if place.steps.is_empty()
                    && matches!(place.root, Root::Local(local) if is_declared_here(local)) =>
            {
                value.in_form(Form::Owned)
            }
            _ => value,
        }
    }

    fn walk_collection(
        &mut self,
        collection: &Expr,
        first: Option<LocalId>,
        element: LocalId,
        block: &Block,
        skips_the_dead: bool,
    ) -> (TokenStream, Needs) {
        let value = self.anchored(collection);
        let is_map = matches!(collection.ty, Type::Map(..));
        let first = first.map(|local| {
            if is_map {
                return self.element(local);
            }
            let name = self.declare(local, Form::Place);
            quote!(#name)
        });
        let pattern = self.element(element);
        let printed = self.statements(block, false);
        let needs = value.needs | printed.needs;
        let skip = skips_the_dead
            .then(|| self.skip_the_dead(element))
            .flatten();
        let value = if self.is_settled(collection) {
            value
        } else {
            self.shielded(value, &collection.ty, printed.needs)
        };
        let head = match first {
            None => quote!(#pattern in #value.iter()),
            Some(key) if is_map => quote!((#key, #pattern) in #value.iter()),
            Some(index) => quote!((#index, #pattern) in (0_i32..).zip(#value.iter())),
        };
        let inside = printed.print(Ending::Plain);
        (quote! { for #head { #skip #inside } }, needs)
    }

    /// Whether it binds something that Rust would move out of the subject.
    fn moves(&self, pattern: &Pattern) -> bool {
        match pattern {
            Pattern::Bind(local) => !self.is_copy(&self.local(*local).ty),
            Pattern::Present(inner) => self.moves(inner),
            Pattern::Variant(_, fields) | Pattern::Record(fields) => {
                fields.iter().any(|(_, field)| self.moves(field))
            }
            Pattern::Or(alternatives) => alternatives.iter().any(|it| self.moves(it)),
            _ => false,
        }
    }

    /// `bound` holds the locals of this arm so far, since alternatives bind the same ones.
    fn pattern(&mut self, pattern: &Pattern, ty: &Type, bound: &mut Vec<LocalId>) -> TokenStream {
        let program = self.generator.program;
        match (pattern, ty) {
            (Pattern::Bind(local), _) => {
                if !bound.contains(local) {
                    bound.push(*local);
                    self.declare(*local, Form::Place);
                }
                let (name, mutable) = (
                    &self.locals[local].0,
                    self.local(*local).mutable.then(|| quote!(mut)),
                );
                quote!(#mutable #name)
            }
            (Pattern::Int(number), _) => {
                let number = proc_macro2::Literal::i32_unsuffixed(*number);
                quote!(#number)
            }
            (Pattern::Boolean(value), _) => quote!(#value),
            (Pattern::Null, _) => self.library("None"),
            (Pattern::Present(inner), Type::Optional(held)) => {
                let (some, inner) = (self.library("Some"), self.pattern(inner, held, bound));
                quote!(#some(#inner))
            }
            (Pattern::Variant(variant, fields), Type::Enum(id)) => {
                let (declared, names) = (
                    &program.enums[*id],
                    &self.generator.names.enums[*id].variants[*variant],
                );
                let types = &declared.variants[*variant].fields;
                let patterns = fields
                    .iter()
                    .map(|(field, it)| (*field, self.pattern(it, &types[*field].ty, bound)))
                    .collect();
                let (ty, name) = (self.generator.ty(ty), &names.name);
                fields_pattern(
                    quote!(#ty::#name),
                    &names.fields,
                    declared.kind == EnumKind::Wrapping,
                    patterns,
                )
            }
            (Pattern::Record(fields), Type::Record(id)) => {
                let (record, names) = (&program.records[*id], &self.generator.names.records[*id]);
                let patterns = fields
                    .iter()
                    .map(|(field, it)| (*field, self.pattern(it, &record.fields[*field].ty, bound)))
                    .collect();
                fields_pattern(
                    self.generator.ty(ty),
                    &names.fields,
                    record.is_wrapper,
                    patterns,
                )
            }
            (Pattern::Or(alternatives), _) => {
                let alternatives: Vec<_> = alternatives
                    .iter()
                    .map(|it| self.pattern(it, ty, bound))
                    .collect();
                quote!(#(#alternatives)|*)
            }
            (Pattern::Any, _) => quote!(_),
            _ => unreachable!("{pattern:?} does not match a {ty:?}"),
        }
    }
}

fn fields_pattern(
    path: TokenStream,
    names: &[proc_macro2::Ident],
    is_positional: bool,
    patterns: Vec<(usize, TokenStream)>,
) -> TokenStream {
    if names.is_empty() {
        return path;
    }
    if is_positional {
        let inner = patterns
            .into_iter()
            .next()
            .map_or_else(|| quote!(_), |(_, pattern)| pattern);
        return quote!(#path(#inner));
    }
    let rest = (patterns.len() < names.len()).then(|| quote!(..));
    let fields = patterns
        .into_iter()
        .map(|(field, pattern)| super::expression::field(&names[field], &pattern));
    quote!(#path { #(#fields,)* #rest })
}

/// Whether rustc, too, can see that what follows is never reached.
fn statement_leaves(statement: &Statement) -> bool {
    match &statement.kind {
        StatementKind::Return(_)
        | StatementKind::Break
        | StatementKind::Continue
        | StatementKind::Fail(..) => true,
        StatementKind::Evaluate(expr) => expr_leaves(expr),
        StatementKind::While { condition, body } => {
            matches!(condition.kind, ExprKind::Boolean(true)) && !breaks(body)
        }
        _ => false,
    }
}

pub(super) fn block_leaves(block: &Block) -> bool {
    block.statements.iter().any(statement_leaves) || block.value.as_deref().is_some_and(expr_leaves)
}

fn expr_leaves(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Block(block) => block_leaves(block),
        ExprKind::If(branches, Some(otherwise)) => {
            block_leaves(otherwise) && branches.iter().all(|(_, block)| block_leaves(block))
        }
        ExprKind::Match(_, arms) => arms.iter().all(|arm| block_leaves(&arm.body)),
        _ => false,
    }
}

/// Whether a loop with this body has a `break` of its own.
fn breaks(body: &Block) -> bool {
    struct Search(bool);

    impl Visit for Search {
        fn statement(&mut self, statement: &Statement) {
            match statement.kind {
                StatementKind::Break => self.0 = true,
                StatementKind::While { .. } | StatementKind::For { .. } => {}
                _ => read::walk_statement(self, statement),
            }
        }
    }

    let mut search = Search(false);
    search.block(body);
    search.0
}
