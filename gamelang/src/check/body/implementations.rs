//! The list of an entity's components that implement a trait.
//!
//! No such list is ever built. A loop over it counts through the trait's implementations, and
//! skips those that the entity lacks.

use super::convert::giving;
use super::scope::Meaning;
use super::{Body, Located, ReadOnly, after, invalid};
use crate::check::one_of;
use crate::check::recording::Referent;
use crate::check::symbols::Mapping;
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{
    Arm, Binary, Block, Buffer, Call, Expr, ExprKind, LocalId, Part, Pattern, Place, Root,
    Statement, StatementKind, Sugar, SugarStatement, TraitId, Type, Unary, Walk,
};
use crate::source::Span;
use crate::syntax::tree::{self, Name};

#[derive(Clone, Debug)]
pub(super) struct Implementations {
    pub entity: Expr,
    pub id: TraitId,
    pub read_only: Option<ReadOnly>,
}

/// The element of a loop over a trait. The list's entity is `self` or a local.
#[derive(Clone, Debug)]
pub(super) struct Element {
    pub list: Implementations,
    /// The index of the implementation.
    selector: LocalId,
}

impl Body<'_, '_> {
    pub(super) fn walk_implementations(
        &mut self,
        head: &tree::For,
        mut list: Implementations,
        before: &mut Vec<Statement>,
        opening: &mut Vec<Statement>,
    ) -> Walk {
        let span = head.element.span;
        let statement = |kind| Statement { kind, span };
        self.pin_value("owner", &mut list.entity, before);
        let selector = self.hidden_local(&head.element.text, Type::Int, span);
        let parts = self.parts(list.id);
        let lacks = |part: &Part| giving(not(has(&list.entity, *part, span)));
        let is_absent = match parts.len() {
            0 => Expr::new(ExprKind::Boolean(true), Type::Boolean, span),
            _ => self.by_selector(
                selector,
                parts.iter().map(lacks).collect(),
                Type::Boolean,
                span,
            ),
        };
        let skip = Block {
            statements: vec![statement(StatementKind::Continue)],
            value: None,
        };
        let skip = Expr::new(
            ExprKind::If(vec![(is_absent, skip)], None),
            Type::Nothing,
            span,
        );
        opening.push(statement(StatementKind::Evaluate(skip)));
        if let Some(key) = &head.key {
            let count = self.hidden_local("count", Type::Int, span);
            self.locals[count].mutable = true;
            let (place, local) = (
                self.local_place(count, span),
                self.declare_counter(key, Type::Int),
            );
            before.push(statement(StatementKind::Let {
                local: count,
                value: int(0, span),
            }));
            opening.push(statement(StatementKind::Let {
                local,
                value: place.clone().read(),
            }));
            opening.push(statement(StatementKind::Assign {
                place,
                operator: Some(Binary::WrappingAdd),
                value: int(1, span),
            }));
        }
        let element = Element { list, selector };
        self.surroundings.elements.push(element.clone());
        self.bind(
            &head.element.text,
            Meaning::Element(element),
            Referent::Declared(span),
        );
        Walk::Range {
            local: selector,
            start: int(0, span),
            end: int(parts.len(), span),
            inclusive: false,
        }
    }

    /// `len()` or `isEmpty()`.
    pub(super) fn implementations_method(
        &mut self,
        mut list: Implementations,
        name: &Name,
        arguments: &[tree::Argument],
        span: Span,
    ) -> Expr {
        if !matches!(name.text.as_str(), "len" | "isEmpty") {
            self.skip_arguments(arguments);
            let message = format!("a trait's list has no method `{}`", name.text);
            let help = "it allows only `for`, `len()` and `isEmpty()`";
            return self.fail(Diagnostic::new(Code::UNKNOWN_MEMBER, name.span, message).help(help));
        }
        self.positional(name, &[], 0, arguments);
        if name.text == "isEmpty" {
            return not(has(&list.entity, Part::Trait(list.id), span));
        }
        let mut statements = Vec::new();
        self.pin_value("owner", &mut list.entity, &mut statements);
        let one_if_there = |part| {
            let branches = vec![(has(&list.entity, part, span), giving(int(1, span)))];
            Expr::new(
                ExprKind::If(branches, Some(giving(int(0, span)))),
                Type::Int,
                span,
            )
        };
        let add = |sum, term| {
            Expr::new(
                ExprKind::Binary(Binary::Add, Box::new(sum), Box::new(term)),
                Type::Int,
                span,
            )
        };
        let count = self
            .parts(list.id)
            .into_iter()
            .map(one_if_there)
            .reduce(add);
        after(statements, count.unwrap_or_else(|| int(0, span)))
    }

    pub(super) fn trait_field(&mut self, element: &Element, name: &Name, span: Span) -> Located {
        let Element { list, selector } = element;
        let fields = self.checker.trait_fields(list.id);
        let Some(field) = fields.iter().find(|field| field.name == name.text) else {
            let message = format!(
                "`{}` has no field `{}`",
                self.checker.program.traits[list.id].header.name, name.text
            );
            let diagnostic = Diagnostic::new(Code::UNKNOWN_MEMBER, name.span, message)
                .help("add the field to the trait");
            let names: Vec<_> = fields.iter().map(|field| field.name.clone()).collect();
            return Located::value(self.fail(one_of(diagnostic, &name.text, &names)));
        };
        let mut sources = Vec::new();
        for (part, mapping) in self.parts(list.id).into_iter().zip(&field.mappings) {
            sources.push(match mapping {
                Mapping::Field(steps) => {
                    let mut place =
                        self.checker
                            .part_place(list.entity.clone(), part, Buffer::Current, span);
                    place.steps.extend(steps.iter().cloned());
                    Located::writable(Place {
                        ty: field.ty.clone(),
                        ..place
                    })
                }
                Mapping::Function(function) => {
                    let call = Call {
                        function: *function,
                        arguments: Vec::new(),
                        entity: Some(Box::new(list.entity.clone())),
                    };
                    Located::value(Expr::new(ExprKind::Call(call), field.ty.clone(), span))
                }
                Mapping::Invalid => return Located::value(invalid(span)),
            });
        }
        if sources.iter().all(|source| source.read_only.is_none()) {
            let places = sources.into_iter().map(|source| source.place).collect();
            let place = Place::new(
                Root::OneOf {
                    selector: *selector,
                    places,
                },
                field.ty.clone(),
                span,
            );
            return Located {
                place,
                read_only: list.read_only,
            };
        }
        let blocks = sources
            .into_iter()
            .map(|source| giving(source.read()))
            .collect();
        let value = self.by_selector(*selector, blocks, field.ty.clone(), span);
        let read_only = Some(ReadOnly::Because(
            "not every implementation maps it to a field of its own",
        ));
        Located {
            read_only,
            ..Located::value(value)
        }
    }

    /// Removes the current element, if a loop over this trait encloses the statement.
    pub(super) fn remove_element(&mut self, id: TraitId, span: Span) -> Option<StatementKind> {
        let element = self
            .surroundings
            .elements
            .iter()
            .rfind(|element| element.list.id == id)?;
        let detach = |part| {
            let kind = StatementKind::Sugar(SugarStatement::Detach {
                part,
                entity: element.list.entity.clone(),
            });
            Block {
                statements: vec![Statement { kind, span }],
                value: None,
            }
        };
        let mut blocks: Vec<_> = self.parts(id).into_iter().map(detach).collect();
        if blocks.is_empty() {
            blocks.push(Block::default());
        }
        Some(StatementKind::Evaluate(self.by_selector(
            element.selector,
            blocks,
            Type::Nothing,
            span,
        )))
    }

    fn parts(&self, id: TraitId) -> Vec<Part> {
        self.checker.program.traits[id].implementations.clone()
    }

    /// Runs the block that the selector picks.
    fn by_selector(&self, selector: LocalId, blocks: Vec<Block>, ty: Type, span: Span) -> Expr {
        let count = blocks.len();
        let arm = |(index, body)| {
            let pattern = if index + 1 == count {
                Pattern::Any
            } else {
                Pattern::Int(index as i32)
            };
            Arm {
                pattern,
                guard: None,
                body,
            }
        };
        let arms = blocks.into_iter().enumerate().map(arm).collect();
        Expr::new(
            ExprKind::Match(Box::new(self.local_place(selector, span).read()), arms),
            ty,
            span,
        )
    }
}

fn has(entity: &Expr, part: Part, span: Span) -> Expr {
    Expr::new(
        ExprKind::Sugar(Sugar::Has(Box::new(entity.clone()), part)),
        Type::Boolean,
        span,
    )
}

fn not(condition: Expr) -> Expr {
    let span = condition.span;
    Expr::new(
        ExprKind::Unary(Unary::Not, Box::new(condition)),
        Type::Boolean,
        span,
    )
}

fn int(number: usize, span: Span) -> Expr {
    Expr::new(ExprKind::Int(number as i32), Type::Int, span)
}
