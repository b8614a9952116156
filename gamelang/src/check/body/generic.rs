//! Uses of generic functions, structs and enums, and built-ins on values of a type parameter.

use std::rc::Rc;

use super::arguments::{Source, Written};
use crate::check::generics::{Firmness, Inference, Substitution};
use crate::check::prelude::*;

/// The arguments of a use, converted to the types that were found.
struct Inferred {
    with: Substitution,
    written: Written,
    rules: Vec<(usize, RuleArgument)>,
}

/// An argument that has been checked, and is not converted yet.
enum Operand<'t> {
    Place(PlaceExpr),
    Value(Expr),
    Rule(&'t Expression, Vec<LocalId>, Expr),
}

impl Body<'_, '_> {
    pub(super) fn call_generic(
        &mut self,
        template: FunctionId,
        parameters: Rc<[Type]>,
        call: CallSite,
        hint: Option<&Type>,
    ) -> Expr {
        let owner = Owner::Function(template);
        let result = self.checker.program.functions[template].result.clone();
        let Some(inferred) = self.infer_use(owner, parameters, &result, call, hint) else {
            return invalid(call.span);
        };
        let Inferred {
            with,
            written,
            rules,
        } = inferred;
        let given = written.arguments.len();
        let mut arguments = self.with_defaults(owner, written, call);
        for (_, default) in &mut arguments[given..] {
            if let Argument::Value(value) = default {
                *value = self.checker.specialise(build::take(value), &with);
            }
        }
        let result = self.checker.substitute(&result, &with);
        let result = self.checker.bounded(result, call.span);
        let slots = self.checker.slots.of(owner);
        if (arguments.iter()).any(|(slot, _)| matches!(slots[*slot].ty, Type::Rule(_))) {
            return invalid(call.span);
        }
        let types = with.arguments;
        let node = Generic::Call {
            function: Callable { template, types },
            arguments,
            rules,
        };
        self.generic(node, result, call.span)
    }

    /// The type and the fields of a struct or a variant. If `ty` is a template, an instance's.
    pub(super) fn build(
        &mut self,
        ty: Type,
        variant: usize,
        call: CallSite,
        hint: Option<&Type>,
    ) -> Option<(Type, Vec<(usize, Expr)>)> {
        let owner = Owner::of(&ty, variant)?;
        let Some(parameters) = self.checker.type_parameters(&ty) else {
            return Some((ty, self.arguments(owner, call)));
        };
        let result = self.checker.instance(&ty, parameters.to_vec(), call.span);
        let Inferred { with, written, .. } =
            self.infer_use(owner, parameters, &result, call, hint)?;
        let instance = self.checker.instance(&ty, with.arguments, call.span);
        let fields = self.with_defaults(Owner::of(&instance, variant)?, written, call);
        Some((instance, super::arguments::values(fields)))
    }

    /// A built-in function applies to a type parameter if it does to each type within its bounds,
    /// and always gives either that type or one and the same other.
    pub(super) fn generic_builtin(
        &mut self,
        builtin: Builtin,
        values: Vec<Expr>,
        parameter: &Type,
        span: Span,
    ) -> Option<Expr> {
        let is_blend = matches!(builtin, Builtin::Lerp | Builtin::MoveToward);
        let bound = if is_blend {
            Bound::Blend
        } else {
            Bound::Number
        };
        let (earlier, mut results) = (self.checker.diagnostics.count(), Vec::new());
        for witness in Numeric::ALL.iter().map(|it| Type::from(*it)) {
            if self.checker.unmet_bound(parameter, &witness).is_some() {
                continue;
            }
            let stand_in = |value: &Expr| {
                let ty = if value.ty == *parameter {
                    &witness
                } else {
                    &value.ty
                };
                build::sugar(Sugar::Invalid, ty.clone(), value.span)
            };
            let stand_ins = Vec::from_iter(values.iter().map(stand_in));
            let is_plain = !stand_ins
                .iter()
                .any(|it| matches!(it.ty, Type::Parameter(_)));
            let result = is_plain.then(|| self.call_row(builtin, stand_ins, span));
            results.push((witness, result.flatten().map(|it| it.ty)));
        }
        let has_failed = (self.checker.diagnostics).withdraw(earlier, Diagnostic::is_error);
        let first = results.first().and_then(|it| it.1.clone());
        let ty = match results.iter().all(|(own, it)| it.as_ref() == Some(own)) {
            true => Some(parameter.clone()),
            false => first
                .clone()
                .filter(|_| results.iter().all(|it| it.1 == first)),
        };
        if let Some(ty) = ty.filter(|_| !has_failed && parameter.is_bound_by(bound)) {
            return Some(self.generic(Generic::Builtin(builtin, values), ty, span));
        }
        let (name, found) = (builtin.row().name, self.type_name(parameter));
        let help = match parameter.is_bound_by(bound) {
            true => format!(
                "give it arguments that suit each of {}",
                bound.description()
            ),
            false => format!("declare it as `{found}: {}`", bound.name()),
        };
        let message = format!("`{name}` does not apply to every `{found}`");
        self.emit(Code::UNMET_BOUND, span, message).help(help);
        None
    }

    fn infer_use(
        &mut self,
        owner: Owner,
        parameters: Rc<[Type]>,
        result: &Type,
        call: CallSite,
        hint: Option<&Type>,
    ) -> Option<Inferred> {
        let mut inference = Inference::new(parameters.clone(), call.name.span);
        if !call.types.is_empty() {
            let Some(given) = self
                .checker
                .type_arguments(call.name, &parameters, call.types)
            else {
                self.abandon(call);
                return None;
            };
            for (parameter, ty) in parameters.iter().zip(&given) {
                inference.learn(self.checker, parameter, ty, Firmness::Exact);
            }
        }
        if let Some(hint) = hint {
            inference.expect(self.checker, result, hint);
        }
        let slots = self.checker.slots.of(owner);
        let (sources, mut written) = self.assign(owner, call);
        // What needs a type comes after what can tell one.
        let mut order = Vec::from_iter(sources.iter().copied().enumerate());
        order.sort_by_key(|(_, (slot, source))| match (&slots[*slot].ty, source) {
            (Type::Rule(_), _) => 2,
            (_, Source::Written(it)) => u8::from(self.needs_hint(it)),
            (_, Source::Checked(_)) => 0,
        });
        let earlier = self.checker.diagnostics.count();
        let check = |(position, (slot, source)): (usize, (usize, _))| {
            (
                position,
                slot,
                self.operand(&slots[slot], source, &mut inference, call.name),
            )
        };
        let mut operands = Vec::from_iter(order.into_iter().map(check));
        operands.sort_by_key(|(position, ..)| *position);
        let operands = operands.into_iter().map(|(_, slot, it)| Some((slot, it?)));
        let operands = operands.collect::<Option<Vec<_>>>()?;
        let with = inference.substitution(self.checker);
        if with.arguments.iter().any(is_invalid) || hint == Some(&Type::Invalid) {
            return None;
        }
        if let Some(unknown) = with.arguments.iter().position(|it| !is_complete(it)) {
            let is_reported = self
                .checker
                .diagnostics
                .since(earlier)
                .iter()
                .any(|it| it.is_error());
            if !is_reported && !written.has_stray {
                self.report_unknown(&with, unknown, &slots, &operands, call);
            }
            return None;
        }
        if !self.checker.check_bounds(&call.name.text, &with) {
            return None;
        }
        let mut rules = Vec::new();
        for (index, operand) in operands {
            let mut slot = slots[index].clone();
            slot.ty = self.checker.substitute(&slot.ty, &with);
            let argument = match operand {
                Operand::Place(located) => self.place_argument(&slot, located),
                Operand::Value(value) => {
                    Argument::Value(self.convert_against(value, &slot.ty, Some(slot.span)))
                }
                Operand::Rule(source, locals, value) => {
                    rules.push((index, self.rule_argument(&slot, source, locals, value)?));
                    continue;
                }
            };
            written.arguments.push((index, argument));
        }
        Some(Inferred {
            with,
            written,
            rules,
        })
    }

    fn operand<'t>(
        &mut self,
        slot: &Slot,
        source: Source<'t>,
        inference: &mut Inference,
        taker: &Name,
    ) -> Option<Operand<'t>> {
        let (Type::Rule(types), Source::Written(written)) = (&slot.ty, source) else {
            if slot.mutable {
                let located = self.given_place(source);
                inference.learn(self.checker, &slot.ty, &located.place.ty, Firmness::Exact);
                return Some(Operand::Place(located));
            }
            let hint = inference.hint(self.checker, &slot.ty);
            let value = self.given(source, hint.as_ref());
            inference.learn(self.checker, &slot.ty, &value.ty, Firmness::of(&value));
            return Some(Operand::Value(value));
        };
        inference.expect_rule(types);
        let (result, declared) = types.split_last()?;
        let mut taken = Vec::new();
        for declared in declared {
            let ty = inference
                .resolve(self.checker, declared)
                .unwrap_or_else(|unknown| {
                    let message = format!(
                        "cannot tell what `{}` is for this rule",
                        self.type_name(&unknown)
                    );
                    let help = format!("write the types out, as in `{taker}[Int](…)`");
                    self.emit(Code::TYPE_NEEDED, written.span, message)
                        .help(help);
                    Type::Invalid
                });
            inference.learn(self.checker, declared, &ty, Firmness::Exact);
            taken.push(ty);
        }
        let hint = inference.hint(self.checker, result);
        let (locals, value) = self.rule(taker, written, &taken, hint.as_ref())?;
        inference.learn(self.checker, result, &value.ty, Firmness::of(&value));
        Some(Operand::Rule(written, locals, value))
    }

    fn rule_argument(
        &mut self,
        slot: &Slot,
        source: &Expression,
        locals: Vec<LocalId>,
        value: Expr,
    ) -> Option<RuleArgument> {
        if let ExpressionKind::Name(name) = &source.kind
            && let Some((local, types)) = self.rule_named(name)
            && Type::Rule(types) == slot.ty
        {
            return Some(RuleArgument::Passed(local));
        }
        self.refuse_hurrying(&value);
        let value = match slot.ty.inner().last()? {
            Type::Nothing => {
                let span = value.span;
                let block = build::block(vec![build::evaluate(value)]);
                Expr::new(ExprKind::Block(block), Type::Nothing, span)
            }
            result => self.convert_against(value, result, Some(slot.span)),
        };
        (value.ty != Type::Invalid).then_some(RuleArgument::Written(locals, value))
    }

    fn report_unknown(
        &mut self,
        with: &Substitution,
        unknown: usize,
        slots: &[Slot],
        operands: &[(usize, Operand)],
        call: CallSite,
    ) {
        let (name, parameter) = (call.name, &with.parameters[unknown]);
        // An argument of quite another type tells nothing.
        for (slot, operand) in operands {
            let (declared, value) = match operand {
                Operand::Place(located) => (&slots[*slot].ty, located.clone().read()),
                Operand::Value(value) => (&slots[*slot].ty, value.clone()),
                Operand::Rule(_, _, value) => (
                    slots[*slot].ty.inner().last().unwrap_or(parameter),
                    value.clone(),
                ),
            };
            if is_complete(&value.ty)
                && self
                    .checker
                    .generics
                    .mentions(declared, &|it| it == parameter)
            {
                self.mismatch(&value, declared);
                return;
            }
        }
        let message = format!(
            "cannot tell what `{}` is for `{name}`",
            self.type_name(parameter)
        );
        (self.emit(Code::TYPE_NEEDED, call.span, message))
            .help("store the result in a variable whose type is written out");
    }
}
