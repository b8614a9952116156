//! The built-in functions.

use std::iter::zip;

use gamelang_builtins::table::{Kind, Signature, Ty};

use crate::check::prelude::*;

/// The name of every built-in function.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    let rows = Builtin::of_kind(Kind::Function).map(|it| it.row().name);
    rows.chain((forms::FUNCTIONS.iter().chain(forms::TEST_COMMANDS)).map(|it| it.0))
}

impl Body<'_, '_> {
    /// `None` if no built-in function has the name.
    pub(super) fn call_builtin(&mut self, call: CallSite, hint: Option<&Type>) -> Option<Expr> {
        let value = match call.name.text.as_str() {
            "print" => self.print(call),
            "set" => self.set(call, hint),
            "quat" if call.arguments.is_empty() => {
                Some(build::plain(Numeric::Quat.zero(), call.span))
            }
            "query" => self.query(call),
            "near" => self.near(call),
            "interpolate" | "extrapolate" => self.interpolate(call),
            name if forms::is_test_command(name) => self.test_command(call),
            name => self.table_function(Builtin::named(Kind::Function, name)?, call),
        };
        let span = call.span;
        Some(value.map_or(invalid(span), |value| Expr { span, ..value }))
    }

    /// The type that one in a signature stands for, where the first argument is a `first`.
    pub(super) fn instantiate(&self, ty: Ty, first: &Type) -> Type {
        let (key, element) = match first {
            Type::Map(key, value) => (&**key, &**value),
            Type::List(element) => (&Type::Invalid, &**element),
            other => (&Type::Invalid, other),
        };
        match ty {
            Ty::Nothing => Type::Nothing,
            Ty::Boolean => Type::Boolean,
            Ty::Numeric(numeric) => numeric.into(),
            Ty::String => Type::String,
            Ty::Entity => Type::ENTITY,
            Ty::Direction => self.checker.actions.direction(),
            Ty::Action => Type::Int,
            Ty::Element | Ty::Variant => element.clone(),
            Ty::Key => key.clone(),
            Ty::Optional(held) => self.instantiate(*held, first).optional(),
            Ty::List(element) => self.instantiate(*element, first).list(),
            Ty::Set => key.clone().set(),
            Ty::Map if first.is_set() => Type::Invalid,
            Ty::Map => Type::Map(Box::new(key.clone()), Box::new(element.clone())),
        }
    }

    /// What a built-in gives whose overloads all have one result, which is not generic.
    pub(super) fn result_of(&self, builtin: Builtin) -> Type {
        self.instantiate(builtin.row().signatures[0].result, &Type::Nothing)
    }

    fn table_function(&mut self, builtin: Builtin, call: CallSite) -> Option<Expr> {
        let signatures = builtin.row().signatures;
        let longest = signatures.iter().max_by_key(|it| it.parameters.len())?;
        let names = Vec::from_iter(longest.parameters.iter().map(|it| it.name));
        let counts = signatures.iter().map(|it| it.parameters.len());
        let required = counts
            .filter(|count| *count >= call.given.len() + call.arguments.len())
            .min();
        let sources = self.sources(call, &names, required.unwrap_or(0))?;
        let values = sources.into_iter().map(|it| self.given(it, None)).collect();
        self.call_row(builtin, values, call.span)
    }

    /// A built-in function, with as many values as one of its overloads takes.
    pub(in crate::check) fn call_row(
        &mut self,
        builtin: Builtin,
        values: Vec<Expr>,
        span: Span,
    ) -> Option<Expr> {
        if let Some(generic) = values.iter().find(|it| matches!(it.ty, Type::Parameter(_))) {
            let parameter = generic.ty.clone();
            return self.generic_builtin(builtin, values, &parameter, span);
        }
        match builtin {
            Builtin::ToLong | Builtin::ToFloat | Builtin::ToDouble => {}
            _ if builtin.row().rounds => {}
            _ => return self.apply_builtin(builtin, values, span),
        }
        let result = self.conversion(builtin, values.into_iter().next()?, span);
        self.literals.settle(span);
        result
    }

    /// `int(x)`, `floor(x)` and the like.
    fn conversion(&mut self, builtin: Builtin, mut value: Expr, span: Span) -> Option<Expr> {
        if !matches!(builtin, Builtin::Floor | Builtin::Ceil | Builtin::Round) {
            self.quotients.settle(&value, self.checker);
        }
        let to = match (builtin, &value.ty) {
            // The advice for this mismatch tells of `index`.
            (_, Type::Enum(_)) => return Some(self.mismatch(&value, &Type::Int)),
            (Builtin::ToLong, Type::Int | Type::Long) => Type::Long,
            (Builtin::ToDouble, _) => Type::Double,
            (Builtin::ToFloat, Type::Int | Type::Float) => Type::Float,
            (Builtin::ToFloat, Type::Vec2 | Type::Vec3) => value.ty.clone(),
            // It is whole already, and a `Float` could not hold each one exactly.
            (_, ty)
                if builtin.row().rounds
                    && ty.number().is_whole()
                    && (builtin, ty) != (Builtin::Truncate, &Type::Long) =>
            {
                if ty.is_whole() {
                    self.quotients.warn(&value, "it is rounded", self.checker);
                }
                return Some(value);
            }
            _ => {
                if let Some(wide) = self.reread(&value).filter(|_| builtin == Builtin::ToLong) {
                    value = build::plain(wide, value.span);
                }
                return self.apply_builtin(builtin, vec![value], span);
            }
        };
        Some(self.convert(value, &to))
    }

    /// Calls the overload that suits the values.
    pub(super) fn apply_builtin(
        &mut self,
        builtin: Builtin,
        mut values: Vec<Expr>,
        span: Span,
    ) -> Option<Expr> {
        let signatures = builtin.row().signatures;
        let fits = |it: &&Signature| it.parameters.len() == values.len();
        let candidates = Vec::from_iter(signatures.iter().filter(fits));
        let signature = match candidates[..] {
            [only] => only,
            _ => self.choose_overload(&candidates, &values)?,
        };
        let first = values.first().map_or(Type::Nothing, |it| it.ty.clone());
        for (value, parameter) in values.iter_mut().zip(signature.parameters) {
            self.convert_in_place(value, &self.instantiate(parameter.ty, &first));
        }
        if candidates.len() > 1 && values.iter().any(|value| is_invalid(&value.ty)) {
            return None;
        }
        let kind = match Binary::defined_by(builtin) {
            Some(operator) => {
                let [left, right] = <[Expr; 2]>::try_from(values).ok()?.map(Box::new);
                ExprKind::Binary(operator, left, right)
            }
            None => ExprKind::Builtin(builtin, values),
        };
        let ty = self.instantiate(signature.result, &first);
        Some(Expr::new(kind, ty, span))
    }

    /// Whether values of these types convert to its parameters, unless they are null.
    pub(super) fn accepts<'t>(
        &self,
        signature: &Signature,
        types: impl IntoIterator<Item = &'t Type>,
    ) -> bool {
        zip(types, signature.parameters).all(|(ty, it)| self.is_accepted(ty, it.ty))
    }

    fn is_accepted(&self, ty: &Type, parameter: Ty) -> bool {
        let ty = present(ty);
        ty.fits(parameter) || ty.widens_to(&self.instantiate(parameter, ty))
    }

    /// The overload that suits the arguments best, even if some are wrong for it.
    fn choose_overload<'s>(
        &mut self,
        candidates: &[&'s Signature],
        values: &[Expr],
    ) -> Option<&'s Signature> {
        if values.iter().any(|value| is_invalid(&value.ty)) {
            return None;
        }
        let types = || values.iter().map(|it| &it.ty);
        if let Some(signature) = candidates.iter().find(|it| self.accepts(it, types())) {
            return Some(signature);
        }
        let takes = |ty: Type| {
            candidates
                .iter()
                .any(|it| it.parameters.iter().all(|it| ty.fits(it.ty)))
        };
        if takes(Type::Int)
            && takes(Type::Float)
            && let Some(wrong) = values.iter().find(|it| !present(&it.ty).is_number())
            && !candidates.iter().any(|it| self.accepts(it, [&wrong.ty]))
        {
            let found = self.type_name(&wrong.ty);
            let message = format!("expected `Int` or `Float`, found `{found}`");
            let help = "apply it to one number at a time, such as the `.x` of a vector";
            self.emit(Code::TYPE_MISMATCH, wrong.span, message)
                .help(help);
            return None;
        }
        // The first vector decides.
        let rank = |signature: &&Signature| {
            let pairs = zip(types(), signature.parameters);
            Vec::from_iter(
                pairs.map(|(ty, it)| present(ty).is_vector() && self.is_accepted(ty, it.ty)),
            )
        };
        candidates.iter().copied().rev().max_by_key(rank)
    }

    fn set(&mut self, call: CallSite, hint: Option<&Type>) -> Option<Expr> {
        let expected = match hint.map(present) {
            Some(set @ Type::Map(element, _)) if set.is_set() => Some(element.clone().list()),
            _ => None,
        };
        let list = self.sources(call, &["list"], 1)?[0];
        let list = self.given(list, expected.as_ref());
        let Type::List(element) = list.ty.clone() else {
            if !is_invalid(&list.ty) {
                let message = format!("expected a list, found `{}`", self.type_name(&list.ty));
                (self.emit(Code::TYPE_MISMATCH, list.span, message))
                    .help("write the elements in brackets, as in `set([1, 2])`");
            }
            return None;
        };
        if *element != Type::Never {
            self.checker.keys.require(&element, list.span);
        }
        let kind = match &list.kind {
            ExprKind::List(elements) if elements.is_empty() => ExprKind::Map(Vec::new()),
            _ => ExprKind::Builtin(Builtin::SetOf, vec![list]),
        };
        Some(Expr::new(kind, element.set(), call.span))
    }

    fn print(&mut self, call: CallSite) -> Option<Expr> {
        let source = self.sources(call, &["value"], 1)?[0];
        let value = self.given(source, None);
        let filled = super::expression::fill_gaps(&value.ty);
        let value = self.convert(value, &filled);
        Some(build::method(Builtin::Print, value, Type::Nothing))
    }

    /// `interpolate(c)` is `lerp(c.previous, c, alpha)`, and `extrapolate` the same at `1 + alpha`.
    fn interpolate(&mut self, call: CallSite) -> Option<Expr> {
        let arguments = self.positional(call, &["component"], 1)?;
        let CallSite { name, span, .. } = call;
        let mut current = self.locate(arguments[0]).place;
        let ty = match current.ty {
            Type::Invalid => return None,
            Type::Long | Type::Double => Type::Double,
            Type::IVec2 | Type::Vec2 => Type::Vec2,
            Type::IVec3 | Type::Vec3 => Type::Vec3,
            Type::Quat => Type::Quat,
            _ => Type::Float,
        };
        let program = &self.checker.program;
        let is_buffered = matches!(current.root, Root::Component { component, buffer: Buffer::Current, .. }
            if program.components[component].machine.is_none());
        if !is_buffered {
            let message = format!("`{name}` takes a component, or a field of one");
            self.emit(Code::WRONG_ARGUMENTS, current.span, message)
                .note("only components keep their previous value")
                .help("blend other values with `lerp(old, new, alpha)`");
            return None;
        }
        let mut statements = Vec::new();
        self.scopes.pin(&mut current, &mut statements);
        let mut previous = current.clone();
        if let Root::Component { buffer, .. } = &mut previous.root {
            *buffer = Buffer::Previous;
        }
        let current = Some(self.convert(current.read(), &ty)).filter(|current| current.ty == ty)?;
        let previous = self.convert(previous.read(), &ty);
        let float = |kind| Expr::new(kind, Type::Float, span);
        let mut blend = float(ExprKind::Builtin(Builtin::Alpha, Vec::new()));
        if name.text == "extrapolate" {
            blend = build::binary(float(ExprKind::Float(1.0)), Binary::Add, blend);
        }
        let kind = ExprKind::Builtin(Builtin::Lerp, vec![previous, current, blend]);
        Some(build::after(statements, Expr::new(kind, ty, span)))
    }
}
