//! The methods that change a collection or take a rule.

use super::*;

impl Builder<'_, '_> {
    pub(super) fn length(&mut self, collection: &Expr, to: Word) {
        self.scoped(|builder| {
            let found = builder.locate_value(collection);
            builder.at_place(&found, |path| Instruction::LoadLength { to, path });
        });
    }

    /// `map.get(key)`, with both left where they are. The key must be plain.
    pub(super) fn get(&mut self, map: &Expr, key: &Expr, to: Slot) {
        self.scoped(|builder| {
            let (found, key) = (builder.locate_value(map), builder.slot(key, false));
            builder.at_place(&found, |path| Instruction::Get { to, path, key });
        });
    }

    pub(super) fn mutate(
        &mut self,
        method: Builtin,
        place: &Place,
        arguments: &[Expr],
        expr: &Expr,
        target: Target,
    ) {
        let found = self.locate_to_write(place, arguments.iter().any(writes_locals));
        let types = std::iter::once(&place.ty).chain(arguments.iter().map(|it| &it.ty));
        let (change, at) = (overload(method, types), self.push_all(arguments));
        self.spent(at);
        self.new_slot(&expr.ty);
        self.at_place(&found, |path| Instruction::Mutate { change, path, at });
        self.deliver(at, target);
    }

    pub(super) fn rule(&mut self, rule: &Rule, expr: &Expr, target: Target) {
        let span = expr.span;
        let (list, home) = match &rule.list {
            Argument::Value(list) => (self.push(list), None),
            Argument::Place(place) => {
                let (found, list) = (self.locate_to_write(place, true), self.new_slot(&place.ty));
                self.fetch(&found, Register::Slot(list));
                (list, Some(found))
            }
        };
        if rule.kind == RuleKind::Any {
            return self.any(rule, list, span, target);
        }
        let gathered = self.gather(rule, list, span);
        let function = match rule.kind {
            RuleKind::SortBy => Library::SortedBy,
            RuleKind::MinBy => Library::MinBy,
            RuleKind::MaxBy => Library::MaxBy,
            _ => return self.deliver(gathered, target),
        };
        let at = self.apply(function, list, &expr.ty, span);
        match home {
            Some(found) => self.store(&found, Register::Slot(at)),
            None => self.deliver(at, target),
        }
    }

    /// A new list of the rule's values, or for `filter` of the elements that pass.
    fn gather(&mut self, rule: &Rule, list: Slot, span: Span) -> Slot {
        let gathered = self.library(Library::List, [], &rule.body.ty.clone().list(), span);
        let found = Found::in_slot(gathered, span);
        self.scoped(|builder| {
            builder.each_element(list, rule.element, span, |builder, _, round| {
                let at = if rule.kind == RuleKind::Filter {
                    builder.branch(&rule.body, false, round.next);
                    builder.copy_of(builder.locals[&rule.element], &Type::Nothing)
                } else {
                    builder.push(&rule.body)
                };
                let change = Builtin::Push.only_overload();
                builder.at_place(&found, |path| Instruction::Mutate { change, path, at });
                builder.spent(at);
            });
        });
        gathered
    }

    fn any(&mut self, rule: &Rule, list: Slot, span: Span, target: Target) {
        let answer = self.new_word();
        self.set_word(answer, false.into());
        self.each_element(list, rule.element, span, |builder, _, round| {
            builder.word_into(&rule.body, answer);
            builder.jump_on_zero(answer, false, round.end);
        });
        if let Some(Register::Word(to, _)) = target {
            self.move_word(Kind::Boolean, to, answer);
        }
    }
}
