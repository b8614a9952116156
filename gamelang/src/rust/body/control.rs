//! Blocks and `if`.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

use super::Body;
use super::leaving::{expr_leaves, statement_leaves};
use super::tokens::{seldom, succeeding};
use super::value::{Form, Needs, Value, group};
use crate::program::*;

/// A block's statements and its value.
pub(super) struct Printed {
    statements: TokenStream,
    value: Option<TokenStream>,
    leaves: bool,
    /// The last statement is a call that gives nothing, and may end in `?`.
    ends_in_call: bool,
    pub(super) needs: Needs,
}

/// How a block gives its value.
pub(super) enum Ending {
    Plain,
    /// Inside this `Ok`.
    Outcome(TokenStream),
}

impl Printed {
    /// As the `body` of a loop whose head `needs` this, and whose rounds begin with `skip`.
    pub(super) fn in_loop(
        self,
        body: &Block,
        head: &TokenStream,
        skip: Option<TokenStream>,
        needs: Needs,
    ) -> (TokenStream, Needs) {
        let (needs, inside) = (needs | self.needs, self.print(Ending::Plain));
        let mut own = body.exits().into_iter().filter(|it| it.depth == 0);
        let label = own.find_map(|it| lifetime(it.label)).into_iter();
        (quote! { #(#label:)* #head { #skip #inside } }, needs)
    }

    pub(super) fn print(self, ending: Ending) -> TokenStream {
        let statements = self.statements;
        match (ending, self.value) {
            (Ending::Outcome(ok), Some(value)) => {
                let outcome = succeeding(&ok, &value);
                quote!(#statements #outcome)
            }
            (Ending::Outcome(ok), None) if !self.leaves => {
                match &Vec::from_iter(statements.clone())[..] {
                    [call @ .., TokenTree::Punct(mark), _]
                        if self.ends_in_call && mark.as_char() == '?' =>
                    {
                        quote!(#(#call)*)
                    }
                    _ => quote!(#statements #ok(())),
                }
            }
            (_, value) => quote!(#statements #value),
        }
    }
}

impl Body<'_> {
    pub(super) fn statements(&mut self, block: &Block, gives_value: bool) -> Printed {
        let outer = (self.is_open, self.may_have_queued);
        self.is_open = true;
        let printed = self.scoped(|body| {
            let (mut statements, mut needs) = (TokenStream::new(), Needs::default());
            let (mut leaves, mut value) = (false, None);
            for (position, statement) in block.statements.iter().enumerate() {
                if body.is_idle_settle(statement) {
                    continue;
                }
                let rest = &block.statements[position..];
                let (tokens, more) =
                    (body.assertion(statement)).unwrap_or_else(|| body.borrowing_statement(rest));
                statements.extend(tokens);
                needs |= more;
                // Rust would take an unreachable loop or `if` at the end for the block's value.
                leaves = statement_leaves(statement);
                if leaves {
                    break;
                }
            }
            match block.value.as_deref().filter(|_| !leaves) {
                Some(expr) if gives_value && expr.ty != Type::Never => {
                    let (last, _) =
                        body.with_borrows(expr, |it| it.last_use(expr, block).with_needs());
                    statements.extend(last.prelude.clone());
                    needs |= last.needs;
                    value = Some(last.owned());
                }
                Some(expr) => {
                    let (tokens, more) = body.with_borrows(expr, |it| it.evaluate(expr));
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
                ends_in_call: ends_in_call(block),
                needs,
            }
        });
        (self.is_open, self.may_have_queued) = outer;
        printed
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
        let (mut needs, mut after) = (Needs::default(), self.references.clone());
        let mut parts = Vec::new();
        for (condition, block) in branches {
            let (test, mut inside) = (self.condition(condition), Needs::default());
            let mut block = self.branch(block, ty, &mut inside, &mut after);
            let is_alone = branches.len() == 1 && otherwise.is_none();
            if is_alone && self.is_seldom_taken(condition, test.needs, inside) {
                block = seldom(block);
            }
            needs |= test.needs | inside;
            let test = group(test.owned());
            parts.push(quote!(if #test #block));
        }
        parts.extend(otherwise.map(|block| self.branch(block, ty, &mut needs, &mut after)));
        self.join(after);
        self.value(quote!(#(#parts)else*), ty, needs)
    }

    /// A value on its way out of a block, which can move out of a local that ends with the block.
    pub(super) fn last_use(&mut self, expr: &Expr, block: &Block) -> Value {
        let (value, local) = (self.open(expr), expr.plain_local());
        match local.is_some_and(|local| declares(block, local)) {
            true => value.in_form(Form::Owned),
            false => value,
        }
    }
}

/// A jump to the innermost loop needs none. Different names give different labels.
pub(super) fn lifetime(LoopLabel { depth, name }: &LoopLabel) -> Option<syn::Lifetime> {
    (*depth > 0).then(|| {
        // No label that is written comes out like that of a script's own loop.
        if name.is_empty() {
            return syn::Lifetime::new("'resume_", proc_macro2::Span::call_site());
        }
        let is_plain =
            syn::parse_str::<syn::Ident>(name).is_ok() && name != "gen" && !name.ends_with('_');
        let suffix = if is_plain { "" } else { "_" };
        syn::Lifetime::new(&format!("'{name}{suffix}"), proc_macro2::Span::call_site())
    })
}

pub(super) fn declares(block: &Block, id: LocalId) -> bool {
    let mut statements = block.statements.iter();
    statements.any(|it| matches!(it.kind, StatementKind::Let { local, .. } if local == id))
}

fn ends_in_call(block: &Block) -> bool {
    let last = match block.statements.last().map(|it| &it.kind) {
        Some(StatementKind::Evaluate(expr)) => Some(expr),
        _ => None,
    };
    (block.value.as_deref().or(last)).is_some_and(|it| {
        it.ty == Type::Nothing && matches!(it.kind, ExprKind::Call(_) | ExprKind::CallHost { .. })
    })
}
