//! The list of an entity's components that implement a trait.
//!
//! No such list is ever built. A loop over it counts through the trait's implementations, and
//! skips those that the entity lacks.

use crate::check::declarations::Mapping;
use crate::check::prelude::*;

#[derive(Clone, Debug)]
pub(in crate::check) struct Implementations {
    pub entity: Expr,
    pub id: TraitId,
    pub read_only: Option<ReadOnly>,
}

/// The element of a loop over a trait. The list's entity is `self` or a local.
#[derive(Clone, Debug)]
pub(in crate::check) struct Element {
    pub list: Implementations,
    /// The index of the implementation.
    pub selector: LocalId,
}

impl Implementations {
    pub fn parts<'p>(&self, program: &'p Program) -> &'p [Part] {
        &program.traits[self.id].implementations
    }

    pub fn has(&self, part: Part, span: Span) -> Expr {
        build::has(self.entity.clone(), part, span)
    }

    /// `len()` or `isEmpty()`.
    pub fn method(mut self, body: &mut Body, call: CallSite) -> Expr {
        let CallSite { name, span, .. } = call;
        if !matches!(name.text.as_str(), "len" | "isEmpty") {
            body.skip_arguments(call.arguments);
            let message = format!("a trait's list has no method `{name}`");
            let help = "it allows only `for`, `len()` and `isEmpty()`";
            return body.fail(Diagnostic::new(Code::UNKNOWN_MEMBER, name.span, message).help(help));
        }
        body.positional(call, &[], 0);
        if name.text == "isEmpty" {
            return build::not(self.has(Part::Trait(self.id), span));
        }
        let mut statements = Vec::new();
        (body.scopes).pin_value("owner", &mut self.entity, &mut statements);
        let one_if_there = |part: &Part| {
            let [one, zero] = [1, 0].map(|it| build::giving(build::int(it, span)));
            let choice = ExprKind::If(vec![(self.has(*part, span), one)], Some(zero));
            Expr::new(choice, Type::Int, span)
        };
        let terms = self.parts(&body.checker.program).iter().map(one_if_there);
        let count = terms.reduce(|sum, term| build::binary(sum, Binary::Add, term));
        build::after(statements, count.unwrap_or_else(|| build::int(0, span)))
    }
}

impl Element {
    pub fn field(&self, checker: &mut Checker, name: &Name, span: Span) -> PlaceExpr {
        let (Self { list, selector }, program) = (self, &checker.program);
        let fields = checker.trait_fields[list.id].clone();
        let Some(field) = fields.iter().find(|field| field.name == name.text) else {
            let owner = &program.traits[list.id].header.name;
            let message = format!("`{owner}` has no field `{name}`");
            let error = Diagnostic::new(Code::UNKNOWN_MEMBER, name.span, message)
                .help("add the field to the trait");
            let names = Vec::from_iter(fields.iter().map(|field| &field.name));
            checker.report(error.one_of(&name.text, &names));
            return PlaceExpr::invalid(name.span);
        };
        let mut sources = Vec::new();
        for (part, mapping) in list.parts(program).iter().zip(&field.mappings) {
            let (entity, ty) = (list.entity.clone(), field.ty.clone());
            sources.push(match mapping {
                Mapping::Field(steps) => {
                    let mut place = program.part_place(entity, *part, span);
                    place.steps.extend(steps.iter().cloned());
                    PlaceExpr::writable(Place { ty, ..place })
                }
                Mapping::Function(function) => {
                    let call = build::call(*function, Vec::new(), Some(entity));
                    PlaceExpr::value(Expr::new(call, ty, span))
                }
                Mapping::Invalid => return PlaceExpr::invalid(span),
            });
        }
        if sources.iter().all(|source| source.read_only.is_none()) {
            let (selector, read_only) = (*selector, list.read_only);
            let places = sources.into_iter().map(|source| source.place).collect();
            let place = Place::new(Root::OneOf { selector, places }, field.ty.clone(), span);
            return PlaceExpr { place, read_only };
        }
        let blocks = sources.into_iter().map(|it| build::giving(it.read()));
        let value = self.choose(blocks.collect(), field.ty.clone(), span);
        let why = "not every implementation maps it to a field of its own";
        PlaceExpr::fixed_value(value, why)
    }

    /// Removes the component that it is.
    pub fn remove(&self, program: &Program, span: Span) -> StatementKind {
        let detach = |&part: &Part| {
            let entity = self.list.entity.clone();
            build::doing(SugarStatement::Detach { part, entity }.into(), span)
        };
        let mut blocks = Vec::from_iter(self.list.parts(program).iter().map(detach));
        blocks.resize_with(blocks.len().max(1), Block::default);
        StatementKind::Evaluate(self.choose(blocks, Type::Nothing, span))
    }

    /// Runs the block of the implementation that it is.
    pub fn choose(&self, blocks: Vec<Block>, ty: Type, span: Span) -> Expr {
        let patterns = (1..blocks.len() as i64).map(|next| Pattern::Int(next - 1));
        let arms = (patterns.chain([Pattern::Any]).zip(blocks))
            .map(|(pattern, body)| build::arm(pattern, body));
        let selector = Place::new(Root::Local(self.selector), Type::Int, span);
        build::matching(selector.read(), arms.collect(), ty, span)
    }
}
