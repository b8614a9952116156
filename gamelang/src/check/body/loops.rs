//! `while` and `for`.

use super::chain::Operand;
use super::control::Loop;
use super::warning::Binder;
use super::{Body, Located, ReadOnly, invalid};
use crate::check::recording::Referent;
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{
    Block, Builtin, Expr, ExprKind, LocalId, Root, Statement, StatementKind, Step, Sugar, Type,
    Walk,
};
use crate::source::Span;
use crate::syntax::tree::{self, Expression, Iterable};

const COUNTER: ReadOnly =
    ReadOnly::Because("a loop's index or key only counts; copy it into a `var`");

impl Body<'_, '_> {
    /// Tells whether the loop never ends by itself.
    pub(super) fn while_loop(
        &mut self,
        condition: &Expression,
        body: &tree::Block,
        span: Span,
        into: &mut Vec<Statement>,
    ) -> bool {
        let outer = self.surroundings.innermost_loop.take();
        let condition = self.condition(condition);
        self.surroundings.innermost_loop = outer;
        let (body, exits) = self.loop_body(body);
        let is_endless = matches!(condition.kind, ExprKind::Boolean(true)) && !exits.has_break;
        let kind = StatementKind::While { condition, body };
        let whole = Statement { kind, span };
        self.warn_of_stale_indices(&whole);
        into.push(whole);
        is_endless
    }

    pub(super) fn for_loop(&mut self, head: &tree::For, span: Span, into: &mut Vec<Statement>) {
        let scope = self.scopes.open();
        let elements = self.surroundings.elements.len();
        let mut opening = Vec::new();
        let walk = self.walk(head, into, &mut opening);
        if let Walk::Range { local, .. }
        | Walk::List {
            index: Some(local), ..
        }
        | Walk::Entities {
            index: Some(local), ..
        } = walk
            && head
                .key
                .as_ref()
                .is_some_and(|key| key.span == self.locals[local].span)
        {
            self.usage.expect_use(local, Binder::LoopIndex);
        }
        let (mut body, _) = self.loop_body(&head.body);
        body.statements.splice(..0, opening);
        self.surroundings.elements.truncate(elements);
        self.scopes.close(scope);
        let kind = StatementKind::For { walk, body };
        let whole = Statement { kind, span };
        self.warn_of_stale_indices(&whole);
        into.push(whole);
    }

    pub(super) fn declare_counter(&mut self, name: &tree::Name, ty: Type) -> LocalId {
        self.declare_local(&name.text, ty, Some(COUNTER), name.span)
    }

    fn loop_body(&mut self, body: &tree::Block) -> (Block, Loop) {
        let outer = self.surroundings.innermost_loop.replace(Loop::default());
        let body = self.block(body);
        let exits = std::mem::replace(&mut self.surroundings.innermost_loop, outer);
        (body, exits.unwrap_or_default())
    }

    /// Declares the loop's names. `before` runs once, and `opening` starts each round.
    fn walk(
        &mut self,
        head: &tree::For,
        before: &mut Vec<Statement>,
        opening: &mut Vec<Statement>,
    ) -> Walk {
        match &head.iterable {
            Iterable::Range {
                start,
                end,
                inclusive,
            } => {
                let (start, end) = (self.check(start, &Type::Int), self.check(end, &Type::Int));
                if head.key.is_some() || head.mutable {
                    let message = "a loop over a range takes one name, without `mut`";
                    self.report(
                        Diagnostic::new(Code::NOT_ITERABLE, head.element.span, message)
                            .help("write `for i in a..b`, and copy `i` into a `var` to change it"),
                    );
                    self.invalid_walk(head);
                }
                let local = self.declare_counter(&head.element, Type::Int);
                Walk::Range {
                    local,
                    start,
                    end,
                    inclusive: *inclusive,
                }
            }
            Iterable::Value(collection) => match self.whole_chain(collection, None) {
                Operand::Implementations(list) => {
                    self.walk_implementations(head, *list, before, opening)
                }
                operand => {
                    let collection = self.place_of(operand, collection.span);
                    match collection.place.ty {
                        Type::List(_) | Type::Map(..) if head.mutable && !is_query(&collection) => {
                            self.walk_places(head, collection, before)
                        }
                        _ => self.walk_values(head, collection.read()),
                    }
                }
            },
        }
    }

    fn walk_values(&mut self, head: &tree::For, collection: Expr) -> Walk {
        let declare_element = |body: &mut Self, ty: &Type| {
            let name = &head.element;
            let read_only = if head.mutable {
                ReadOnly::Temporary
            } else {
                ReadOnly::Element(name.span)
            };
            body.declare_local(&name.text, ty.clone(), Some(read_only), name.span)
        };
        match (collection.ty.clone(), &head.key) {
            (Type::List(ty), key) => {
                let index = key.as_ref().map(|key| self.declare_counter(key, Type::Int));
                let element = declare_element(self, &ty);
                match collection.kind {
                    ExprKind::Sugar(Sugar::Select(..)) => Walk::Entities {
                        index,
                        element,
                        list: collection,
                    },
                    _ => Walk::List {
                        index,
                        element,
                        list: collection,
                    },
                }
            }
            (Type::Map(key_type, ty), Some(key)) => {
                let key = self.declare_counter(key, *key_type);
                Walk::Map {
                    key,
                    value: declare_element(self, &ty),
                    map: collection,
                }
            }
            _ => self.not_iterable(head, &collection),
        }
    }

    /// `for mut`: the element is a name for `collection[index]`.
    fn walk_places(
        &mut self,
        head: &tree::For,
        collection: Located,
        before: &mut Vec<Statement>,
    ) -> Walk {
        let mut place = self.writable(collection);
        self.pin(&mut place, before);
        let (span, whole) = (place.span, place.clone().read());
        let (walk, index, ty) = match (&place.ty, &head.key) {
            (Type::List(ty), key) => {
                let local = match key {
                    Some(key) => self.declare_counter(key, Type::Int),
                    None => self.hidden_local("index", Type::Int, span),
                };
                let start = Expr::new(ExprKind::Int(0), Type::Int, span);
                let end = Expr::new(
                    ExprKind::Builtin(Builtin::Len, vec![whole]),
                    Type::Int,
                    span,
                );
                (
                    Walk::Range {
                        local,
                        start,
                        end,
                        inclusive: false,
                    },
                    local,
                    (**ty).clone(),
                )
            }
            (Type::Map(key_type, ty), Some(key)) => {
                let element = self.declare_counter(key, (**key_type).clone());
                let list = Expr::new(
                    ExprKind::Builtin(Builtin::Keys, vec![whole]),
                    key_type.clone().list(),
                    span,
                );
                (
                    Walk::List {
                        index: None,
                        element,
                        list,
                    },
                    element,
                    (**ty).clone(),
                )
            }
            _ => return self.not_iterable(head, &whole),
        };
        let index = self.local_place(index, span).read();
        self.alias(
            &head.element.text,
            Located::writable(place).then(Step::Index(index), ty),
            Referent::Declared(head.element.span),
        );
        walk
    }

    fn not_iterable(&mut self, head: &tree::For, collection: &Expr) -> Walk {
        let text = self.quote(collection.span);
        let help = match &collection.ty {
            Type::Invalid => return self.invalid_walk(head),
            Type::Map(..) => format!("write `for key, value in {text}`, or walk `{text}.keys()`"),
            Type::Int => format!("to count, write `0..{text}`"),
            Type::String => format!("walk `{text}.chars()`"),
            Type::Optional(_) => self.optional_advice(&text),
            _ => "`for` walks a range, a list or a map".to_owned(),
        };
        let message = match collection.ty {
            Type::Map(..) => "a loop over a map takes two names".to_owned(),
            _ => format!("cannot loop over `{}`", self.type_name(&collection.ty)),
        };
        self.report(Diagnostic::new(Code::NOT_ITERABLE, collection.span, message).help(help));
        self.invalid_walk(head)
    }

    fn invalid_walk(&mut self, head: &tree::For) -> Walk {
        let index = head
            .key
            .as_ref()
            .map(|key| self.declare_counter(key, Type::Invalid));
        let element = self.declare_counter(&head.element, Type::Invalid);
        Walk::List {
            index,
            element,
            list: invalid(head.element.span),
        }
    }
}

/// A query's entities can be changed through their handles, so `mut` before them changes nothing.
fn is_query(collection: &Located) -> bool {
    matches!(&collection.place.root, Root::Value(value) if matches!(value.kind, ExprKind::Sugar(Sugar::Select(..))))
}
