//! An optional handle whose entity is gone is null, however deep it lies in a value.
//!
//! The checker sees to an optional that is tested by itself. Here, whatever else could tell the two
//! apart gets a copy in which they are the same: a comparison, a search of a list, a pattern, text,
//! and the host. Stored values stay as they are, so an entity's end costs nothing.

use std::collections::HashMap;
use std::mem;

use crate::program::build::Draft;
use crate::program::visit::{Rewrite, rewrite};
use crate::program::*;

pub fn forget_everywhere(program: &mut Program) {
    let known = &mut Known::default();
    for id in program.functions.ids() {
        program.edit_function(id, |program, _, body| Gone { program, known }.block(body));
    }
    program.edit_loose(|program, expr| Gone { program, known }.expr(expr));
}

#[derive(Default)]
struct Known {
    /// Whether a value of each type can have an optional handle in it.
    holders: HashMap<Type, bool>,
    /// The functions made so far, by the type of their first parameter.
    forgetters: HashMap<Type, FunctionId>,
    finders: HashMap<Type, FunctionId>,
}

struct Gone<'a> {
    program: &'a mut Program,
    known: &'a mut Known,
}

impl Rewrite for Gone<'_> {
    fn expr(&mut self, expr: &mut Expr) {
        rewrite::walk_expr(self, expr);
        match &mut expr.kind {
            ExprKind::Binary(Binary::Equal | Binary::NotEqual, left, right)
                if ([&**left, &**right].iter())
                    .all(|it| !matches!(it.kind, ExprKind::Null) && self.could_tell(it)) =>
            {
                self.forget(left);
                self.forget(right);
            }
            ExprKind::Builtin(builtin @ (Builtin::Contains | Builtin::IndexOf), arguments)
                if matches!(arguments[0].ty, Type::List(_)) && self.could_tell(&arguments[1]) =>
            {
                self.forget(&mut arguments[1]);
                let call = build::call(self.finder(&arguments[0]), mem::take(arguments), None);
                let index = Expr::new(ExprKind::Call(call), Type::Int.optional(), expr.span);
                let null = build::null(index.ty.clone(), expr.span);
                *expr = match builtin {
                    Builtin::IndexOf => index,
                    _ => build::compare(index, Binary::NotEqual, null),
                };
            }
            ExprKind::Match(subject, arms)
                if !subject.ty.is_optional_handle()
                    && (arms.iter()).any(|arm| self.tests_handle(&arm.pattern, &subject.ty)) =>
            {
                self.forget(subject);
            }
            ExprKind::Builtin(Builtin::Print, arguments) => self.forget(&mut arguments[0]),
            ExprKind::Format(_) => expr.operands().into_iter().for_each(|it| self.forget(it)),
            ExprKind::CallHost { arguments, .. } => {
                for (_, argument) in arguments {
                    if let Argument::Value(value) = argument {
                        self.forget(value);
                    }
                }
            }
            _ => {}
        }
    }
}

impl Gone<'_> {
    fn holds_optional_handle(&mut self, ty: &Type) -> bool {
        match ty {
            _ if ty.is_optional_handle() => true,
            Type::Optional(inner) | Type::List(inner) | Type::Map(_, inner) => {
                self.holds_optional_handle(inner)
            }
            Type::Record(_) | Type::Enum(_) if !self.program.is_extern(ty) => {
                if let Some(known) = self.known.holders.get(ty) {
                    return *known;
                }
                let mut fields = self.program.fields_of(ty);
                if let Type::Enum(id) = ty {
                    // There an optional only says whether a variable has been given its value.
                    let variants = self.program.enums[*id].variants.iter();
                    fields = variants
                        .filter(|it| !it.is_edited_stop())
                        .flat_map(|it| &it.fields)
                        .collect();
                }
                let fields = fields.into_iter();
                let types = Vec::from_iter(fields.map(|field| field.ty.clone()));
                let holds = types.iter().any(|ty| self.holds_optional_handle(ty));
                self.known.holders.insert(ty.clone(), holds);
                holds
            }
            _ => false,
        }
    }

    /// Whether some part of the pattern asks if an optional handle is null.
    fn tests_handle(&self, pattern: &Pattern, ty: &Type) -> bool {
        let (patterns, variant) = match (pattern, ty) {
            (Pattern::Null | Pattern::Present(_), _) if ty.is_optional_handle() => return true,
            (Pattern::Present(inner), Type::Optional(ty)) => return self.tests_handle(inner, ty),
            (Pattern::Or(choices), _) => return choices.iter().any(|it| self.tests_handle(it, ty)),
            (Pattern::Record(patterns), Type::Record(_)) => (patterns, 0),
            (Pattern::Variant(variant, patterns), Type::Enum(_)) => (patterns, *variant),
            _ => return false,
        };
        let fields = self.program.variant_fields(ty, variant);
        (patterns.iter()).any(|(field, it)| self.tests_handle(it, &fields[*field].ty))
    }

    /// Whether the value can have a null or gone handle, so that comparing with it could tell.
    fn could_tell(&mut self, value: &Expr) -> bool {
        match &value.kind {
            ExprKind::Null => value.ty.is_optional_handle(),
            ExprKind::Unary(Unary::ToOptional, held) if held.is_self() => false,
            ExprKind::List(parts) => parts.iter().any(|part| self.could_tell(part)),
            ExprKind::Map(entries) => entries.iter().any(|(_, part)| self.could_tell(part)),
            ExprKind::Record(parts) | ExprKind::Variant(_, parts) => {
                self.holds_optional_handle(&value.ty)
                    && parts.iter().any(|(_, part)| self.could_tell(part))
            }
            _ => self.holds_optional_handle(&value.ty),
        }
    }

    /// Makes the expression give null for each optional handle in it that is gone.
    fn forget(&mut self, value: &mut Expr) {
        if !self.could_tell(value) {
            return;
        }
        let (ty, span) = (value.ty.clone(), value.span);
        match &mut value.kind {
            ExprKind::Null | ExprKind::Unary(Unary::ForgetGone, _) => {}
            ExprKind::Read(place) if matches!(place.root, Root::Constant(_)) => {}
            ExprKind::Record(parts) | ExprKind::Variant(_, parts) => {
                parts.iter_mut().for_each(|(_, part)| self.forget(part));
            }
            ExprKind::List(parts) => parts.iter_mut().for_each(|part| self.forget(part)),
            _ if ty.is_optional_handle() => {
                *value = build::unary(Unary::ForgetGone, build::take(value), ty);
            }
            _ => {
                let call = build::call(self.forgetter(value), vec![build::take(value)], None);
                *value = Expr::new(ExprKind::Call(call), ty, span);
            }
        }
    }

    fn forgotten(&mut self, mut value: Expr) -> Expr {
        self.forget(&mut value);
        value
    }

    /// The function that gives such a value without the handles that are gone.
    fn forgetter(&mut self, Expr { ty, span, .. }: &Expr) -> FunctionId {
        if let Some(known) = self.known.forgetters.get(ty) {
            return *known;
        }
        let name = format!("forget gone in {}", self.program.type_name(ty));
        let mut draft = Draft::new(name, *span);
        let parameter = draft.parameter("value", ty.clone());
        let value = build::read(&draft.locals, parameter, *span);
        let body = build::giving(self.rebuild(value, &mut draft.locals));
        let function = draft.define_giving(self.program, ty.clone(), body);
        self.known.forgetters.insert(ty.clone(), function);
        function
    }

    /// Takes the value apart, and builds it again from its forgotten parts.
    fn rebuild(&mut self, value: Expr, locals: &mut Locals) -> Expr {
        let (ty, span) = (value.ty.clone(), value.span);
        let expr = |kind| Expr::new(kind, ty.clone(), span);
        let arm = |pattern, value| build::arm(pattern, build::giving(value));
        let mut part = |gone: &mut Self, name: &str, ty: &Type| {
            let (local, read) = build::fresh(locals, name, ty.clone(), span);
            (local, gone.forgotten(read))
        };
        match &ty {
            Type::Optional(inner) => {
                let (held, forgotten) = part(self, "held", inner);
                let present = Pattern::Present(Box::new(Pattern::Bind(held)));
                let arms = vec![
                    arm(present, build::some(forgotten)),
                    arm(Pattern::Null, expr(ExprKind::Null)),
                ];
                expr(ExprKind::Match(Box::new(value), arms))
            }
            Type::List(inner) => {
                let (element, body) = part(self, "element", inner);
                expr(build::rule(value, RuleKind::Map, element, body))
            }
            Type::Map(key, inner) => {
                let ((key, index), (held, forgotten)) =
                    (part(self, "key", key), part(self, "held", inner));
                let (copy, whole) = build::variable(locals, "copy", ty.clone(), span);
                let entry = whole.clone().then(Step::Index(index), (**inner).clone());
                let walk = Walk::Map {
                    key,
                    value: held,
                    map: value.clone(),
                };
                let each = build::for_each(walk, vec![build::assign(entry, forgotten)], span);
                build::after(vec![build::bind(copy, value), each], whole.read())
            }
            Type::Record(id) => {
                let ExprKind::Read(place) = value.kind else {
                    unreachable!("it is a parameter")
                };
                let fields = self.program.records[*id].fields.clone().into_iter();
                let fields = fields.enumerate().map(|(index, field)| {
                    let place = (*place).clone().then(Step::Field(index), field.ty);
                    (index, self.forgotten(place.read()))
                });
                expr(ExprKind::Record(fields.collect()))
            }
            Type::Enum(id) => {
                let variants = self.program.enums[*id].variants.clone();
                let mut arms = Vec::new();
                for (variant, declared) in variants.iter().enumerate() {
                    let fields = &declared.fields;
                    if !declared.is_edited_stop()
                        && fields.iter().any(|it| self.holds_optional_handle(&it.ty))
                    {
                        let parts = fields.iter().enumerate().map(|(index, field)| {
                            let (local, forgotten) = part(self, &field.header.name, &field.ty);
                            ((index, Pattern::Bind(local)), (index, forgotten))
                        });
                        let (patterns, values) = parts.unzip();
                        let built = expr(ExprKind::Variant(variant, values));
                        arms.push(arm(Pattern::Variant(variant, patterns), built));
                    }
                }
                if arms.len() < variants.len() {
                    arms.push(arm(Pattern::Any, value.clone()));
                }
                expr(ExprKind::Match(Box::new(value), arms))
            }
            _ => unreachable!("a {ty:?} holds no handle"),
        }
    }

    /// `indexOf` for such a list, as a function. What it seeks has been forgotten already.
    fn finder(&mut self, Expr { ty, span, .. }: &Expr) -> FunctionId {
        if let Some(known) = self.known.finders.get(ty) {
            return *known;
        }
        let Type::List(inner) = ty else {
            unreachable!("only a list is searched")
        };
        let mut draft = Draft::new(format!("index in {}", self.program.type_name(ty)), *span);
        let list = draft.parameter("list", ty.clone());
        let sought = draft.parameter("sought", (**inner).clone());
        let index = build::declare(&mut draft.locals, "index", Type::Int, *span);
        let element = build::declare(&mut draft.locals, "element", (**inner).clone(), *span);
        let read = |local| build::read(&draft.locals, local, *span);
        let is_it = build::compare(self.forgotten(read(element)), Binary::Equal, read(sought));
        let found = build::return_with(Some(build::some(read(index))), *span);
        let walk = Walk::List {
            index: Some(index),
            element,
            list: read(list),
        };
        let each = build::for_each(walk, vec![build::when(is_it, vec![found])], *span);
        let result = Type::Int.optional();
        let body = build::block_giving(vec![each], build::null(result.clone(), *span));
        let function = draft.define_giving(self.program, result, body);
        self.known.finders.insert(ty.clone(), function);
        function
    }
}
