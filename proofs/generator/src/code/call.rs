//! Calls.

use crate::Generator;
use crate::model::{Function, Parameter, Type};
use crate::scope::{Power, Scope};

/// The most statements that one call may add to a run of its body.
const MOST_WORK: u32 = 600;

impl Generator {
    pub(crate) fn call_giving(&mut self, scope: &Scope, ty: &Type) -> Option<String> {
        self.call(scope, |function| function.result.as_ref() == Some(ty))
    }

    pub(crate) fn call(
        &mut self,
        scope: &Scope,
        fits: impl Fn(&Function) -> bool,
    ) -> Option<String> {
        let allowed = |function: &&Function| {
            function.power <= scope.power
                && (function.power == Power::Read || !scope.is_in_rule)
                && function.work * scope.rounds <= MOST_WORK
                && fits(function)
        };
        let function = self
            .dice
            .pick(self.model.functions.iter().filter(allowed))?;
        self.work += function.work * scope.rounds;
        let arguments = self.arguments(scope, &function.parameters)?;
        Some(format!("{}({arguments})", function.name))
    }

    /// Some in order, and the rest by name in any order.
    pub(crate) fn arguments(&mut self, scope: &Scope, parameters: &[Parameter]) -> Option<String> {
        let ordered = match self.dice.percent(70) {
            true => parameters.len(),
            false => self.dice.between(0, parameters.len()),
        };
        let mut listed: Vec<_> = parameters.iter().collect();
        self.dice.shuffle(&mut listed[ordered..]);
        let (mut arguments, mut lent) = (Vec::new(), Vec::new());
        for (position, parameter) in listed.into_iter().enumerate() {
            if position >= ordered && parameter.has_default && self.dice.percent(60) {
                continue;
            }
            let value = match parameter.is_mutable {
                true => self.lend(scope, &parameter.ty, &mut lent)?,
                false => self.expected(scope, &parameter.ty),
            };
            arguments.push(match position < ordered {
                true => value,
                false => format!("{} = {value}", parameter.name),
            });
        }
        Some(arguments.join(", "))
    }

    /// A place for a `mut` parameter. It is often one of those that the call has `lent` already.
    fn lend(&mut self, scope: &Scope, ty: &Type, lent: &mut Vec<(Type, String)>) -> Option<String> {
        let place = match self.dice.pick(lent.iter().filter(|it| it.0 == *ty)) {
            Some((_, again)) if self.dice.percent(40) => again,
            _ => self.writable(scope, ty)?,
        };
        lent.push((ty.clone(), place.clone()));
        Some(place)
    }

    /// A call of the host that changes something.
    pub(crate) fn host_call(&mut self, scope: &Scope) -> Option<String> {
        let gadget = self.model.extern_types.first()?.clone();
        Some(match self.dice.below(3) {
            _ if scope.is_render => self.fill(scope, &["canvas.draw($v, $s)"]),
            _ if scope.power < Power::Anything => return None,
            0 => format!(
                "{}.charge({})",
                self.writable(scope, &gadget)?,
                self.operand(scope, &Type::Int)
            ),
            1 => {
                // A new variable, since an extern's `mut` arguments may not share a place.
                let (list, name) = (
                    self.writable(scope, &Type::Int.list())?,
                    self.new_local(scope),
                );
                let start = self.operand(scope, &Type::Int);
                format!("if true {{ var {name} = {start}; rotate({list}, {name}); print({name}) }}")
            }
            _ => format!(
                "ledger.note({}, {})",
                self.operand(scope, &Type::String),
                self.operand(scope, &Type::Int.list())
            ),
        })
    }
}
