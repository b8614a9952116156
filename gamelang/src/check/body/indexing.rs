//! `[ ]` on a struct such as a grid. With `@index(position) items`, `x[key]` is `x.items[x.position(key)!]`.

use crate::check::declarations::Indexer;
use crate::check::prelude::*;

impl Body<'_, '_> {
    /// `None` if the type has no `@index`, and `Some(None)` if it has a faulty one.
    pub(super) fn indexer(&self, ty: &Type) -> Option<Option<Indexer>> {
        self.checker.indexers.of(&self.checker.outermost(ty))
    }

    pub(super) fn index_struct(
        &mut self,
        base: PlaceExpr,
        indexer: Option<Indexer>,
        key: &Expression,
        span: Span,
    ) -> PlaceExpr {
        let Some(Indexer { field, function }) = indexer else {
            self.usage.note_unreadable_code();
            return PlaceExpr::invalid(span);
        };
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
        let text = self.checker.program.functions[function].header.name.clone();
        let name = Name { text, span };
        let call = CallSite::new(&name, &arguments, span).after(std::slice::from_ref(&base));
        let found = self.call_chosen(Symbol::Function(function), call, None);
        if found.ty == Type::Invalid {
            return PlaceExpr::invalid(span);
        }
        let fault = vec![build::fail(Failure::Assertion, &message, span)];
        let fault = crate::program::build::failing(fault, Type::Int, span);
        let index = ExprKind::Coalesce(Box::new(found), Box::new(fault));
        let index = Step::Index(Expr::new(index, Type::Int, span));
        let walk = |from: PlaceExpr, step| {
            let ty = self.checker.program.step_type(&from.place.ty, &step);
            from.then(step, ty)
        };
        let element = walk(walk(base, Step::Field(field)), index).at(span);
        if statements.is_empty() {
            return element;
        }
        let why = "the way to it has a call; put that call's result in a `let` first";
        PlaceExpr::fixed_value(build::after(statements, element.read()), why)
    }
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
