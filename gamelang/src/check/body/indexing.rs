//! `[ ]` on a struct such as a grid: `x[key]` is `x.values[x.valueIndex(key)!]`.

use crate::check::prelude::*;

const LIST: &str = "values";
const FUNCTION: &str = "valueIndex";

/// What makes a struct indexable.
pub(super) struct Indexer {
    field: usize,
    element: Type,
    function: FunctionId,
}

impl Body<'_, '_> {
    pub(super) fn indexer(&mut self, base: &Place) -> Option<Indexer> {
        let Type::Record(record) = base.ty else {
            return None;
        };
        let fields = &self.checker.program.records[record].fields;
        let field = fields.iter().position(|it| it.header.name == LIST)?;
        let Type::List(element) = fields[field].ty.clone() else {
            return None;
        };
        // The function is looked up where the struct is declared.
        let function = self.own_function(&function_name(fields[field].header.span), base)?;
        let gives_index = self.checker.program.functions[function].result == Type::Int.optional();
        gives_index.then_some(Indexer {
            field,
            element: *element,
            function,
        })
    }

    pub(super) fn index_struct(
        &mut self,
        base: PlaceExpr,
        indexer: Indexer,
        key: &Expression,
        span: Span,
    ) -> PlaceExpr {
        let whole = self.quote(base.place.span);
        let message = format!("`{}` is outside `{whole}`", self.quote(key.span));
        let (mut base, mut statements) = (base, Vec::new());
        // The base is used twice.
        if !is_repeatable(&base.place) {
            let mut value = base.read();
            self.scopes
                .pin_value("indexed", &mut value, &mut statements);
            base = PlaceExpr::value(value);
        }
        let arguments = [tree::Argument {
            name: None,
            value: key.clone(),
            span: key.span,
        }];
        let name = function_name(key.span);
        let call = CallSite::new(&name, &arguments, span).after(std::slice::from_ref(&base));
        let found = self.call_chosen(Symbol::Function(indexer.function), call, None);
        if found.ty == Type::Invalid {
            return PlaceExpr::invalid(span);
        }
        let fault = vec![build::fail(Failure::Assertion, &message, span)];
        let fault = crate::program::build::failing(fault, Type::Int, span);
        let index = ExprKind::Coalesce(Box::new(found), Box::new(fault));
        let index = Step::Index(Expr::new(index, Type::Int, span));
        let list = base.then(Step::Field(indexer.field), indexer.element.clone().list());
        let element = list.then(index, indexer.element).at(span);
        if statements.is_empty() {
            return element;
        }
        let why = "the way to it has a call; put that call's result in a `let` first";
        PlaceExpr::fixed_value(build::after(statements, element.read()), why)
    }
}

fn function_name(span: Span) -> Name {
    let text = FUNCTION.to_owned();
    Name { text, span }
}

/// Whether finding the place a second time is cheap, and has no effect.
fn is_repeatable(place: &Place) -> bool {
    place.clone().read().expressions().all(|expr| {
        matches!(
            expr.kind,
            ExprKind::Int(_)
                | ExprKind::Boolean(_)
                | ExprKind::String(_)
                | ExprKind::SelfEntity
                | ExprKind::Read(_)
                | ExprKind::Variant(..)
                | ExprKind::Unary(..)
                | ExprKind::Binary(..)
                | ExprKind::Builtin(Builtin::Len, _)
        )
    })
}
