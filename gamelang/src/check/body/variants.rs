//! What an enum without fields has: `Kind.all`, `Kind.named(text)` and `kind.index`.

use crate::check::prelude::*;

impl Body<'_, '_> {
    /// Whether the enum has the member. A variant of that name wins.
    pub(super) fn has_enum_member(&self, id: EnumId, name: &str) -> bool {
        let program = &self.checker.program;
        matches!(name, "all" | "named")
            && self.is_fieldless(id)
            && program.variant_index(id, name).is_none()
    }

    pub(super) fn is_fieldless(&self, id: EnumId) -> bool {
        (self.checker.program.fields_of(&Type::Enum(id))).is_empty()
    }

    /// `Kind.all` or `Kind.named(text)`.
    pub(super) fn enum_member(&mut self, id: EnumId, call: CallSite) -> Option<Expr> {
        if call.name.text == "all" {
            self.positional(call, &[], 0)?;
            return Some(self.all_variants(id, call.span));
        }
        let text = self.positional(call, &["text"], 1)?[0];
        let text = self.check(text, &Type::String);
        let ty = Type::Map(Box::new(Type::String), Box::new(Type::Enum(id)));
        let by_name = self.variant_table(id, "by name", ty, call.span, ExprKind::Map);
        let found = Type::Enum(id).optional();
        Some(build::builtin(
            Builtin::Get,
            vec![by_name, text],
            found,
            call.span,
        ))
    }

    /// `kind.index`.
    pub(super) fn variant_index(&mut self, id: EnumId, kind: Expr) -> Expr {
        if !self.checker.program.is_extern(&kind.ty) {
            return build::method(Builtin::VariantIndex, kind, Type::Int);
        }
        // The host may number its variants in another way.
        let (all, span) = (self.all_variants(id, kind.span), kind.span);
        let found = build::builtin(
            Builtin::IndexOf,
            vec![all, kind],
            Type::Int.optional(),
            span,
        );
        PlaceExpr::value(found).then(Step::Unwrap, Type::Int).read()
    }

    fn all_variants(&mut self, id: EnumId, span: Span) -> Expr {
        self.variant_table(id, "all", Type::Enum(id).list(), span, |entries| {
            ExprKind::List(entries.into_iter().map(|(_, variant)| variant).collect())
        })
    }

    /// Reads the constant that is made, once, of the variants and their names.
    fn variant_table(
        &mut self,
        id: EnumId,
        what: &str,
        ty: Type,
        span: Span,
        make: fn(Vec<(Expr, Expr)>) -> ExprKind,
    ) -> Expr {
        let program = &mut self.checker.program;
        let name = format!("{} {what}", program.enums[id].header.name);
        let is_it = |it: &Constant| it.header.name == name && it.value.ty == ty;
        let known = program
            .constants
            .iter()
            .find(|it| is_it(it.1))
            .map(|it| it.0);
        let constant = known.unwrap_or_else(|| {
            let entries = program.enums[id]
                .variants
                .iter()
                .enumerate()
                .map(|(at, it)| {
                    let variant =
                        Expr::new(ExprKind::Variant(at, Vec::new()), Type::Enum(id), span);
                    (build::string(&it.header.name, span), variant)
                });
            let value = Expr::new(make(entries.collect()), ty.clone(), span);
            let header = Header::synthetic(name, span);
            program.constants.push(Constant { header, value })
        });
        Place::new(Root::Constant(constant), ty, span).read()
    }
}
