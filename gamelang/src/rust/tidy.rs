//! Rewrites of the syntax tree that change only how the code reads.

use std::mem;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Arm, Block, Expr, ExprBlock, ExprIf, ExprLet, ExprLit, ExprLoop, ExprWhile, ItemFn, Lit, Local,
    Macro, Pat, ReturnType, Stmt, Token, parse_quote,
};

#[derive(Default)]
pub(super) struct Tidy {
    /// What each `__wrapped!` statement held, in order. prettyplease does not get to see it.
    pub(super) wrapped: Vec<TokenStream>,
}

impl VisitMut for Tidy {
    fn visit_item_fn_mut(&mut self, function: &mut ItemFn) {
        let success = (function.block.stmts).pop_if(|it| {
            matches!(it, Stmt::Expr(Expr::Call(_), None))
                && it.to_token_stream().to_string() == "Ok (())"
        });
        visit_mut::visit_item_fn_mut(self, function);
        let statements = &mut function.block.stmts;
        if success.is_some() || matches!(function.sig.output, ReturnType::Default) {
            drop_last_returns(statements, &quote!(return #success;).to_string());
        }
        statements.extend(success);
    }

    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        match statement {
            Stmt::Macro(call) if call.mac.path.is_ident("__wrapped") => {
                self.wrapped.push(mem::take(&mut call.mac.tokens));
            }
            _ => visit_mut::visit_stmt_mut(self, statement),
        }
        if let Stmt::Local(local) = statement {
            make_let_else(local);
        }
    }

    fn visit_item_macro_mut(&mut self, item: &mut syn::ItemMacro) {
        match item.mac.path.is_ident("__wrapped") {
            true => self.wrapped.push(mem::take(&mut item.mac.tokens)),
            false => visit_mut::visit_item_macro_mut(self, item),
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        // The invisible groups have shaped the tree. prettyplease does not look inside one everywhere
        // that it decides on parentheses, and would print `a * (b + c) + d` without them.
        while let Expr::Group(group) = expr {
            *expr = take(&mut group.expr);
        }
        visit_mut::visit_expr_mut(self, expr);
        if let Expr::If(choice) = expr {
            match as_matches(choice) {
                Some(test) => *expr = test,
                None => chain_else(choice),
            }
        } else if let Expr::Loop(endless) = expr
            && let Some(conditional) = as_while_let(endless)
        {
            *expr = conditional;
        }
    }

    /// A scope that ends with the one around it needs no braces.
    fn visit_block_mut(&mut self, block: &mut Block) {
        visit_mut::visit_block_mut(self, block);
        if let Some(Stmt::Expr(Expr::Block(inner), None)) =
            (block.stmts).pop_if(|it| matches!(it, Stmt::Expr(Expr::Block(_), None)))
        {
            block.stmts.extend(inner.block.stmts);
        }
    }

    fn visit_arm_mut(&mut self, arm: &mut Arm) {
        visit_mut::visit_arm_mut(self, arm);
        if let Expr::Block(body) = &mut *arm.body
            && let [Stmt::Expr(only, Some(_))] = &mut body.block.stmts[..]
            && let Expr::Assign(_) | Expr::Return(_) | Expr::Break(_) | Expr::Continue(_) = only
        {
            (*arm.body, arm.comma) = (take(only), Some(Default::default()));
        }
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        if let Ok(mut arguments) =
            call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)
        {
            (arguments.iter_mut()).for_each(|argument| self.visit_expr_mut(argument));
            call.tokens = arguments.into_token_stream();
        }
    }
}

/// In statements that nothing follows, drops each `leave` that skips nothing, or only an `if` that
/// can be its `else`.
fn drop_last_returns(statements: &mut Vec<Stmt>, leave: &str) {
    let leaves = |it: &mut Stmt| {
        matches!(it, Stmt::Expr(Expr::Return(_), _)) && it.to_token_stream().to_string() == leave
    };
    while let [
        ..,
        Stmt::Expr(Expr::If(first), None),
        Stmt::Expr(next @ Expr::If(_), None),
    ] = &mut statements[..]
        && first.else_branch.is_none()
        && !matches!(*first.cond, Expr::Let(_))
        && let [_, .., last] = &mut first.then_branch.stmts[..]
        && leaves(last)
    {
        first.else_branch = Some((Default::default(), Box::new(take(next))));
        statements.pop();
    }
    if statements.len() > 1 {
        statements.pop_if(leaves);
    }
    let mut ends = match statements.last_mut() {
        Some(Stmt::Expr(last, None)) => vec![last],
        _ => return,
    };
    while let Some(end) = ends.pop() {
        match end {
            Expr::Block(it) => drop_last_returns(&mut it.block.stmts, leave),
            Expr::Match(it) => ends.extend(it.arms.iter_mut().map(|arm| &mut *arm.body)),
            Expr::If(it) => {
                drop_last_returns(&mut it.then_branch.stmts, leave);
                ends.extend(it.else_branch.as_mut().map(|it| &mut *it.1));
            }
            _ => {}
        }
    }
}

/// `if let PATTERN = value { true } else { false }` as `matches!`.
fn as_matches(choice: &ExprIf) -> Option<Expr> {
    let (Expr::Let(test), Expr::Block(otherwise)) =
        (&*choice.cond, &*choice.else_branch.as_ref()?.1)
    else {
        return None;
    };
    let gives = |block: &Block, wanted| matches!(&block.stmts[..], [Stmt::Expr(Expr::Lit(ExprLit { lit: Lit::Bool(it), .. }), None)] if it.value == wanted);
    let (value, pattern) = (&test.expr, &test.pat);
    (gives(&choice.then_branch, true) && gives(&otherwise.block, false))
        .then(|| parse_quote!(matches!(#value, #pattern)))
}

/// The test, the block and the `else` of an `if let`.
fn if_let(expr: &mut Expr) -> Option<(&mut ExprLet, &mut Block, &mut Block)> {
    let Expr::If(choice) = expr else { return None };
    match (&mut *choice.cond, &mut *choice.else_branch.as_mut()?.1) {
        (Expr::Let(test), Expr::Block(it)) => Some((test, &mut choice.then_branch, &mut it.block)),
        _ => None,
    }
}

/// `loop { if let PATTERN = value { .. } else { break; } }` as `while let`.
fn as_while_let(endless: &mut ExprLoop) -> Option<Expr> {
    let [Stmt::Expr(only, None)] = &mut endless.body.stmts[..] else {
        return None;
    };
    let (test, body, otherwise) = if_let(only)?;
    matches!(&otherwise.stmts[..], [Stmt::Expr(Expr::Break(it), _)] if it.label.is_none()).then(
        || {
            let mut result: ExprWhile = parse_quote!(while let _ = () {});
            if let Expr::Let(head) = &mut *result.cond {
                mem::swap(head, test);
            }
            result.label = endless.label.take();
            result.body.stmts = mem::take(&mut body.stmts);
            Expr::While(result)
        },
    )
}

/// `let x = if let Some(it) = value { it } else { return; }` as `let Some(x) = value else { .. }`.
fn make_let_else(local: &mut Local) -> Option<()> {
    let init = local.init.as_mut()?;
    let (test, body, otherwise) = if_let(&mut init.expr)?;
    let (Pat::TupleStruct(some), [only]) = (&mut *test.pat, &body.stmts[..]) else {
        return None;
    };
    let held = some.elems.to_token_stream().to_string();
    let only = only.to_token_stream().to_string();
    let leaves = matches!(
        otherwise.stmts.last()?,
        Stmt::Expr(Expr::Return(_) | Expr::Break(_) | Expr::Continue(_), _)
    );
    (leaves && only.strip_suffix(" . clone ()").unwrap_or(&only) == held).then_some(())?;
    let name = match &mut local.pat {
        Pat::Type(typed) => &mut *typed.pat,
        name => name,
    };
    mem::swap(&mut some.elems[0], name);
    mem::swap(&mut local.pat, &mut test.pat);
    let mut leaving: ExprBlock = parse_quote!({});
    leaving.block.stmts = mem::take(&mut otherwise.stmts);
    *init.expr = take(&mut test.expr);
    init.diverge = Some((Default::default(), Box::new(Expr::Block(leaving))));
    Some(())
}

/// `else { if .. }` as `else if ..`.
fn chain_else(choice: &mut ExprIf) {
    if let Some((_, otherwise)) = &mut choice.else_branch
        && let Expr::Block(block) = &mut **otherwise
        && let [Stmt::Expr(inner @ Expr::If(_), None)] = &mut block.block.stmts[..]
    {
        **otherwise = take(inner);
    }
}

fn take(expr: &mut Expr) -> Expr {
    mem::replace(expr, Expr::Verbatim(TokenStream::new()))
}
