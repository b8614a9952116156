//! Calls, and the moving in and out of `mut` arguments.

use super::*;

/// What becomes of a fault in the callee.
#[derive(Clone, Copy)]
pub(super) enum Faults<'b> {
    Spread,
    /// It is logged, and the block runs.
    Contained(&'b Block),
}

impl Builder<'_, '_> {
    /// Evaluates what the instruction takes.
    pub(super) fn defer(&mut self, moment: Moment, unit: UnitId, call: &core::Call) -> Instruction {
        let at = self.top().1;
        let arguments: Vec<_> = (call.arguments.iter())
            .map(|(index, argument)| match argument {
                Argument::Value(value) => (*index, value),
                Argument::Place(_) => unreachable!("a deferred call has no `mut` argument"),
            })
            .collect();
        self.push_by_index(&arguments);
        self.push_or_null(call.entity.as_deref());
        Instruction::Defer {
            moment,
            unit: self.compiler.units[&unit] as u32,
            function: function(call.function),
            at,
        }
    }

    pub(super) fn call(&mut self, call: &core::Call, target: Target, span: Span, faults: Faults) {
        let spreads = matches!(faults, Faults::Spread);
        if spreads && self.inline(call, target, span) {
            return;
        }
        let callee = &self.program.functions[call.function];
        let last_place = call.arguments.iter().rposition(|it| it.1.place().is_some());
        let lends = last_place.is_some();
        // The target may be one of the places or an index of one, and those are stored first.
        let is_apart = |it: &Place| it.plain_local().is_some() && kind(&it.ty).is_none();
        let mut places = call.arguments.iter().filter_map(|it| it.1.place());
        let result = match target {
            Some(_) if !places.all(is_apart) => Some(self.register(&callee.result)),
            _ => target,
        };

        // The callee's registers must be the highest, so what the places need is evaluated below
        // them, and so is each argument that comes before a place.
        let (early, late) = (call.arguments).split_at(last_place.map_or(0, |last| last + 1));
        let mut lent: Vec<(usize, Found)> = Vec::new();
        let mut held = Vec::new();
        for (index, argument) in early {
            match argument {
                Argument::Value(value) => held.push((*index, self.own(value))),
                Argument::Place(place) => {
                    let found = self.locate_to_write(place, true);
                    if kind(&place.ty).is_some() || self.is_in_host(&found) {
                        let register = self.register(&place.ty);
                        self.fetch(&found, register);
                        held.push((*index, register));
                    } else {
                        self.reach(&found);
                    }
                    lent.push((*index, found));
                }
            }
        }
        let other = call.entity.as_deref().filter(|entity| !entity.is_self());
        let entity = other.map(|entity| self.new_slot(&entity.ty));
        // The VM keeps the way back in it.
        self.new_word();
        let (words, slots) = self.top();
        let parameters = self.parameters(&callee.locals, &callee.parameters);
        for (index, register) in held {
            self.transfer(register, parameters[index]);
        }
        for (index, argument) in late {
            if let Argument::Value(value) = argument {
                self.evaluate(value, Some(parameters[*index]));
            }
        }
        if let Some(other) = other {
            self.evaluate(other, entity.map(Register::Slot));
        }
        for (index, found) in &lent {
            self.swap(found, parameters[*index]);
        }
        self.swap_self(entity);

        let must_undo = lends || entity.is_some();
        let on_fault = (must_undo || !spreads).then(|| self.label());
        let is_recursive = |caller| self.compiler.facts.is_recursive_call(caller, call.function);
        let call = Call {
            function: function(call.function),
            words,
            slots,
            result,
            is_recursive: self.source.is_some_and(is_recursive),
            on_fault,
        };
        let call = append(&mut self.function.calls, call);
        self.emit_at(span, Instruction::Call { call });

        if let Some(handler) = on_fault {
            let end = self.label();
            self.swap_self(entity);
            self.give_back(&lent, &parameters);
            self.jump(end);
            self.bind(handler);
            self.swap_self(entity);
            self.give_back(&lent, &parameters);
            match faults {
                Faults::Spread => self.emit(Instruction::Rethrow),
                Faults::Contained(recovery) => {
                    self.emit(Instruction::Report);
                    self.block(recovery, None);
                }
            }
            self.bind(end);
        }
        self.spent(slots);
        if let (Some(result), Some(target)) = (result, target)
            && result != target
        {
            self.transfer(result, target);
        }
    }

    fn give_back(&mut self, lent: &[(usize, Found)], parameters: &[Register]) {
        for (index, found) in lent {
            if !self.swap(found, parameters[*index]) {
                self.store(found, parameters[*index]);
            }
        }
    }

    /// Moves a `mut` argument in or out, unless it is one that is copied. A list that stayed in its
    /// place too would be shared, and the callee's first write would copy every element.
    fn swap(&mut self, found: &Found, parameter: Register) -> bool {
        let (Register::Slot(at), false) = (parameter, self.is_in_host(found)) else {
            return false;
        };
        self.at_place(found, |path| Instruction::Swap { path, at });
        true
    }

    fn swap_self(&mut self, entity: Option<Slot>) {
        if let Some(at) = entity {
            self.emit(Instruction::SwapSelf { at });
        }
    }

    /// The two differ in kind only after code that never ends.
    pub(super) fn transfer(&mut self, from: Register, to: Register) {
        match (from, to) {
            (Register::Word(from, _), Register::Word(to, kind)) => self.move_word(kind, to, from),
            (Register::Slot(at), Register::Slot(to)) => self.emit(Instruction::Take { to, at }),
            _ => {}
        }
    }
}
