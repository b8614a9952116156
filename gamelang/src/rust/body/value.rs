//! A printed expression, and the rules for handing several of them to one operation.

use std::ops::{BitOr, BitOrAssign};

use proc_macro2::{Delimiter, Group, Ident, TokenStream};
use quote::{ToTokens, quote};

use super::Body;
use super::operands::{ROOM_AFTER_GAME, choose};
use super::place::Purpose;
use super::tokens::suffixed;
use crate::program::{Expr, ExprKind, Type};

/// What a piece of code takes from the function around it.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::rust) struct Needs {
    pub(in crate::rust) game: Access,
    pub(in crate::rust) entity: bool,
    /// It has a `?`.
    pub(in crate::rust) faults: bool,
    /// It writes a local, or what the pass has lent.
    pub(in crate::rust) writes: bool,
    pub(in crate::rust) returns: bool,
    /// It prints, calls the host, or leaves a loop: it must happen once, and in its turn.
    pub(in crate::rust) acts: bool,
    /// It makes a temporary that may share a collection's elements. Until Rust drops that, a write
    /// to the original copies them all.
    pub(in crate::rust) shares: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::rust) enum Access {
    #[default]
    None,
    Shared,
    Exclusive,
}

#[derive(Clone)]
pub(super) struct Value {
    /// `let`s that must come first. A statement prints them before itself.
    pub(super) prelude: TokenStream,
    pub(super) tokens: TokenStream,
    pub(super) form: Form,
    pub(super) is_copy: bool,
    /// Rust learns its type only from where it is used, as with `1` or `None`.
    pub(super) is_loose: bool,
    /// The static whose contents it is, if it is all of a constant that is built on first use.
    pub(super) lazy: Option<Ident>,
    /// It is a local that nothing else uses or changes.
    pub(super) is_name: bool,
    pub(super) needs: Needs,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Owned,
    /// The tokens name where the value is stored.
    Place,
    /// The tokens are a reference to it.
    Reference,
}

impl Needs {
    pub(super) const NONE: Self = Self {
        game: Access::None,
        entity: false,
        faults: false,
        writes: false,
        returns: false,
        acts: false,
        shares: false,
    };
    pub(super) const SHARED: Self = Self {
        game: Access::Shared,
        ..Self::NONE
    };
    pub(super) const EXCLUSIVE: Self = Self {
        game: Access::Exclusive,
        ..Self::NONE
    };
    pub(super) const ENTITY: Self = Self {
        entity: true,
        ..Self::NONE
    };
    pub(super) const FAULTS: Self = Self {
        faults: true,
        ..Self::NONE
    };
    pub(super) const WRITES: Self = Self {
        writes: true,
        ..Self::NONE
    };
    pub(super) const ACTS: Self = Self {
        acts: true,
        ..Self::NONE
    };

    pub(super) fn of<'a>(values: impl IntoIterator<Item = &'a Value>) -> Self {
        values
            .into_iter()
            .fold(Self::default(), |needs, value| needs | value.needs)
    }

    /// Nobody can tell when it is evaluated, as long as nothing else changes what it reads.
    pub(super) fn is_inert(self) -> bool {
        !(self.faults || self.writes || self.returns || self.acts || self.game == Access::Exclusive)
    }

    /// Whether it may change what was read by code that needed `earlier`.
    pub(super) fn disturbs(self, earlier: Self) -> bool {
        self.writes || (self.game == Access::Exclusive && earlier.game != Access::None)
    }
}

impl BitOr for Needs {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            game: self.game.max(other.game),
            entity: self.entity || other.entity,
            faults: self.faults || other.faults,
            writes: self.writes || other.writes,
            returns: self.returns || other.returns,
            acts: self.acts || other.acts,
            shares: self.shares || other.shares,
        }
    }
}

impl BitOrAssign for Needs {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl Value {
    pub(super) fn new(tokens: TokenStream, is_copy: bool, needs: Needs) -> Self {
        Self {
            prelude: TokenStream::new(),
            tokens,
            form: Form::Owned,
            is_copy,
            is_loose: false,
            lazy: None,
            is_name: false,
            needs,
        }
    }

    pub(super) fn in_form(self, form: Form) -> Self {
        Self { form, ..self }
    }

    pub(super) fn with_needs(self) -> (Self, Needs) {
        let needs = self.needs;
        (self, needs)
    }

    pub(super) fn loose_if(self, is_loose: bool) -> Self {
        Self { is_loose, ..self }
    }

    pub(super) fn after(self, mut prelude: TokenStream) -> Self {
        prelude.extend(self.prelude.clone());
        Self { prelude, ..self }
    }

    /// One expression, with the prelude in a block.
    pub(super) fn closed(self) -> Self {
        if self.prelude.is_empty() {
            return self;
        }
        let (prelude, value) = (&self.prelude, self.owned());
        self.copied(group(quote!({ #prelude #value })))
            .loose_if(self.is_loose)
    }

    /// The value itself, where it was a place.
    pub(super) fn copied_out(self) -> Self {
        (self.copied(group(self.owned())).loose_if(self.is_loose)).after(self.prelude)
    }

    /// Tokens that stand for a copy of this value.
    fn copied(&self, tokens: TokenStream) -> Self {
        let mut needs = self.needs;
        needs.shares |= !self.is_copy && self.form != Form::Owned;
        Self::new(tokens, self.is_copy, needs)
    }

    pub(super) fn owned(&self) -> TokenStream {
        let tokens = &self.tokens;
        match self.form {
            Form::Owned => tokens.clone(),
            _ if self.is_copy => self.place(),
            _ => quote!(#tokens.clone()),
        }
    }

    pub(super) fn borrowed(&self) -> TokenStream {
        self.borrowed_to(Purpose::Read)
    }

    pub(super) fn borrowed_mutably(&self) -> TokenStream {
        self.borrowed_to(Purpose::Write)
    }

    pub(super) fn borrowed_to(&self, purpose: Purpose) -> TokenStream {
        let tokens = &self.tokens;
        match self.form {
            Form::Reference => tokens.clone(),
            _ => group(purpose.pick(quote!(&#tokens), quote!(&mut #tokens))),
        }
    }

    pub(super) fn place(&self) -> TokenStream {
        let tokens = &self.tokens;
        match self.form {
            Form::Reference => group(quote!(*#tokens)),
            _ => tokens.clone(),
        }
    }

    /// As a parameter that is not `mut` takes it.
    pub(super) fn argument(&self) -> TokenStream {
        if self.is_copy {
            self.owned()
        } else {
            self.coerced()
        }
    }

    /// A reference for a parameter that is not generic, where Rust dereferences by itself.
    pub(super) fn coerced(&self) -> TokenStream {
        match &self.lazy {
            Some(name) if self.form == Form::Place => group(quote!(&#name)),
            _ => self.borrowed(),
        }
    }
}

/// As a receiver, which Rust dereferences by itself.
impl ToTokens for Value {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match &self.lazy {
            Some(name) if self.form == Form::Place => name.to_tokens(tokens),
            _ => self.tokens.to_tokens(tokens),
        }
    }
}

/// Keeps an expression whole wherever it is spliced. Parentheses are printed only where needed.
pub(in crate::rust) fn group(tokens: TokenStream) -> TokenStream {
    Group::new(Delimiter::None, tokens).into_token_stream()
}

impl Body<'_> {
    /// An expression whose type Rust knows by itself, so that it can be a receiver.
    pub(super) fn anchored(&mut self, expr: &Expr) -> Value {
        let value = self.expr(expr);
        self.anchor(value, expr)
    }

    pub(super) fn anchor(&self, value: Value, expr: &Expr) -> Value {
        if !value.is_loose {
            return value;
        }
        let tokens = match expr.kind {
            ExprKind::Int(number) => suffixed(&number.to_string(), "i32"),
            ExprKind::Float(number) => suffixed(&format!("{number:?}"), "f32"),
            _ => self.typed(&value, &expr.ty),
        };
        Value::new(tokens, value.is_copy, value.needs)
    }

    /// The operands of one operation, in order. One that a later one could change is copied first.
    pub(super) fn operands<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<Value> {
        let exprs: Vec<_> = exprs.into_iter().collect();
        let mut values: Vec<_> = exprs.iter().map(|expr| self.expr(expr)).collect();
        let mut later = Needs::default();
        for (value, expr) in values.iter_mut().zip(exprs).rev() {
            *value = self.shielded(value.clone(), &expr.ty, later);
            later |= value.needs;
        }
        values
    }

    /// The value, in a form that borrows nothing that `later` code could change.
    pub(super) fn shielded(&self, value: Value, ty: &Type, later: Needs) -> Value {
        if value.form == Form::Owned || !later.disturbs(value.needs) {
            return value;
        }
        let tokens = if value.is_copy {
            self.typed(&value, ty)
        } else {
            value.owned()
        };
        value.copied(tokens)
    }

    /// Evaluates the value now, into a `let`.
    pub(super) fn hoist(&mut self, value: &Value, name: &str, prelude: &mut TokenStream) -> Value {
        prelude.extend(value.prelude.clone());
        if value.is_name {
            return Value {
                prelude: TokenStream::new(),
                ..value.clone()
            };
        }
        let (name, owned) = (self.temporary(name), value.owned());
        prelude.extend(quote! { let #name = #owned; });
        // It is used once, so it can be moved.
        Value {
            is_name: true,
            ..value.copied(quote!(#name)).loose_if(value.is_loose)
        }
    }

    /// Readies the arguments of a method of `game`, which Rust borrows before it evaluates them.
    pub(super) fn before_game(
        &mut self,
        values: Vec<(Value, &str)>,
        prelude: &mut TokenStream,
    ) -> Vec<Value> {
        let (mut values, names): (Vec<_>, Vec<_>) = values.into_iter().unzip();
        let long = choose(&values, self.is_open.then_some(ROOM_AFTER_GAME));
        let all = Needs::of(&values);
        let last = (values.iter()).rposition(|value| value.needs.game == Access::Exclusive);
        for (position, (value, name)) in values.iter_mut().zip(names).enumerate() {
            let can_wait = value.needs.is_inert() && !all.disturbs(value.needs);
            if !can_wait && Some(position) <= last || long.as_ref().is_some_and(|it| it[position]) {
                *value = self.hoist(value, name, prelude);
            }
        }
        values
    }

    fn typed(&self, value: &Value, ty: &Type) -> TokenStream {
        let (ty, value) = (self.generator.ty(ty), value.owned());
        quote!(typed::<#ty>(#value))
    }
}
