//! Turns a copy of a template's code into that of an instance.

use super::Substitution;
use super::closure::Closure;
use super::functions::Request;
use crate::check::prelude::*;
use crate::program::visit::{Rewrite, rewrite};

pub(super) struct Specialiser<'b, 'c, 'a> {
    pub body: &'b mut Body<'c, 'a>,
    pub with: &'b Substitution,
    /// What stands for each parameter that is a rule.
    closures: HashMap<LocalId, Closure>,
    /// The locals of a type parameter that stands for an optional. Since `T?` is then `T`, an
    /// `if let` that was to give such a local a `T` finds what the optional holds. True for those.
    optionals: HashMap<LocalId, bool>,
}

impl<'b, 'c, 'a> Specialiser<'b, 'c, 'a> {
    /// Replaces the types of the body's locals.
    pub fn new(
        body: &'b mut Body<'c, 'a>,
        with: &'b Substitution,
        closures: HashMap<LocalId, Closure>,
    ) -> Self {
        let mut this = Self::without_locals(body, with);
        this.closures = closures;
        for local in this.body.scopes.locals.ids() {
            let mut ty = this.body.scopes.locals[local].ty.clone();
            if this.replace(&mut ty) {
                this.optionals.insert(local, false);
            }
            this.body.scopes.locals[local].ty = ty;
        }
        this
    }

    pub fn without_locals(body: &'b mut Body<'c, 'a>, with: &'b Substitution) -> Self {
        Self {
            body,
            with,
            closures: HashMap::new(),
            optionals: HashMap::new(),
        }
    }

    pub fn code(mut self, code: &mut impl Tree<Checked>) {
        rewrite::walk(&mut self, code);
    }

    /// Replaces a [`Generic`] node whose operands are ready, unless a type parameter is left in it.
    pub fn expand(&mut self, expr: &mut Expr) {
        let ExprKind::Sugar(Sugar::Generic(node)) = &mut expr.kind else {
            return;
        };
        let mut types = vec![expr.ty.clone()];
        match &mut **node {
            Generic::Call { function, .. } => {
                for ty in &mut function.types {
                    self.replace(ty);
                }
                types.extend(function.types.clone());
            }
            Generic::Builtin(_, values) => types.extend(values.iter().map(|it| it.ty.clone())),
            Generic::Start(call, _) if matches!(call.kind, ExprKind::Sugar(Sugar::Generic(_))) => {
                return;
            }
            Generic::Start(..) | Generic::Apply(..) | Generic::Widen(_) => {}
        }
        if !types
            .iter()
            .all(|it| self.body.checker.generics.is_concrete(it))
        {
            return;
        }
        let span = expr.span;
        let expanded = match std::mem::replace(&mut **node, Generic::Widen(invalid(span))) {
            Generic::Widen(value) => Some(self.body.convert(value, &expr.ty).kind),
            Generic::Builtin(builtin, values) => {
                (self.body.call_row(builtin, values, span)).map(|it| it.kind)
            }
            Generic::Start(call, owner) => Some(self.body.checker.scripts.start(call, owner)),
            Generic::Apply(rule, values) => {
                let Closure { function, captures } = self.closures[&rule].clone();
                let values = (0..).zip(values.into_iter().map(Argument::Value));
                Some(self.call_with(function, values.collect(), captures, span))
            }
            Generic::Call {
                function,
                arguments,
                rules,
            } => self.call_instance(function, arguments, rules, span),
        };
        match expanded {
            Some(kind) => expr.kind = kind,
            None => *expr = invalid(span),
        }
    }

    /// Gives whether a type parameter has become an optional.
    fn replace(&mut self, ty: &mut Type) -> bool {
        let was_parameter = matches!(ty, Type::Parameter(_));
        *ty = self.body.checker.substitute(ty, self.with);
        was_parameter && matches!(ty, Type::Optional(_))
    }

    fn call_instance(
        &mut self,
        mut function: Callable,
        mut arguments: Vec<(usize, Argument)>,
        mut rules: Vec<(usize, RuleArgument)>,
        span: Span,
    ) -> Option<ExprKind> {
        rules.sort_by_key(|(slot, _)| *slot);
        for (slot, _) in &mut arguments {
            *slot -= rules.partition_point(|(rule, _)| rule < slot);
        }
        let (mut functions, mut captures) = (Vec::new(), Vec::new());
        for (slot, rule) in rules {
            let closure = match rule {
                RuleArgument::Passed(local) => self.closures[&local].clone(),
                RuleArgument::Written(parameters, value) => {
                    let checker = &self.body.checker;
                    let taker = &checker.program.functions[function.template].header.name;
                    let slots = checker.slots.of(Owner::Function(function.template));
                    self.lift(format!("{taker} {}", slots[slot].name), &parameters, value)
                }
            };
            functions.push(closure.function);
            captures.extend(closure.captures);
        }
        let checker = &mut *self.body.checker;
        (function.types.iter_mut()).for_each(|ty| *ty = checker.generics.erased(ty));
        let rules = functions;
        let instance = checker.function_instance(Request { function, rules }, self.with.at)?;
        Some(self.call_with(instance, arguments, captures, span))
    }

    fn call_with(
        &self,
        function: FunctionId,
        mut arguments: Vec<(usize, Argument)>,
        captures: Vec<Argument>,
        span: Span,
    ) -> ExprKind {
        arguments.extend((arguments.len()..).zip(captures));
        let has_self = self.body.checker.program.functions[function].has_self;
        let entity = has_self.then(|| build::self_entity(span));
        build::call(function, arguments, entity)
    }
}

impl Rewrite<Checked> for Specialiser<'_, '_, '_> {
    fn expr(&mut self, expr: &mut Expr) {
        if let ExprKind::Match(_, arms) = &expr.kind {
            for arm in arms {
                if let Pattern::Present(held) = &arm.pattern
                    && let Pattern::Bind(local) = **held
                    && let Some(is_unwrapped) = self.optionals.get_mut(&local)
                {
                    let ty = &mut self.body.scopes.locals[local].ty;
                    (*ty, *is_unwrapped) = (present(ty).clone(), true);
                }
            }
        }
        rewrite::walk_expr(self, expr);
        self.replace(&mut expr.ty);
        match &mut expr.kind {
            ExprKind::Unary(Unary::ToOptional, value) if matches!(value.ty, Type::Optional(_)) => {
                *expr = build::take(value);
            }
            ExprKind::Unary(Unary::ForgetGone, value) if !value.ty.is_optional_handle() => {
                *expr = build::take(value);
            }
            ExprKind::Read(place)
                if matches!(place.root, Root::Value(_)) && place.steps.is_empty() =>
            {
                *expr = PlaceExpr::writable((**place).clone()).read();
            }
            ExprKind::Read(place)
                if let Some(local) = place.plain_local()
                    && self.optionals.get(&local) == Some(&true) =>
            {
                *expr = build::some(self.body.scopes.local_place(local, expr.span).read());
            }
            _ => self.expand(expr),
        }
    }

    fn place(&mut self, place: &mut Place, usage: Usage) {
        rewrite::walk_place(self, place, usage);
        // Null is a value of this `T`, so `!` has nothing to do.
        if self.replace(&mut place.ty) && matches!(place.steps.last(), Some(Step::Unwrap)) {
            place.steps.pop();
        }
    }
}
