//! `match`.

use super::*;

impl Builder<'_, '_> {
    pub(super) fn matching(&mut self, subject: &Expr, arms: &[Arm], target: Target) {
        if subject.ty == Type::Never {
            return self.effect(subject);
        }
        let copies = self.top().1;
        let found = self.subject(subject, arms);
        let (whole, found) = (&found, self.opened(&found, &subject.ty));
        let end = self.label();
        let starts: Vec<_> = arms.iter().map(|_| self.label()).chain([end]).collect();
        let insides: Vec<_> = arms.iter().map(|_| self.label()).collect();
        if let Type::Enum(id) = subject.ty
            && arms.len() > 2
            && found.is_one_path()
        {
            self.switch(&found, id, arms, [&starts, &insides]);
        }
        for (position, arm) in arms.iter().enumerate() {
            self.bind(starts[position]);
            let mut otherwise = starts[position + 1];
            if let Pattern::Variant(variant, _) = &arm.pattern {
                self.test_variant(&found, *variant, otherwise);
            }
            self.bind(insides[position]);
            self.scoped(|builder| {
                let bindings = builder.top().1;
                for local in arm.pattern.bound() {
                    builder.declare(local);
                }
                otherwise = match &arm.pattern {
                    Pattern::Variant(variant, fields) => {
                        builder.fields(fields, (&subject.ty, *variant), &found, otherwise)
                    }
                    pattern => builder.pattern(pattern, &subject.ty, whole, otherwise),
                };
                if let Some(guard) = &arm.guard {
                    builder.branch(guard, false, otherwise);
                }
                if bindings != copies {
                    let (at, count) = (copies, bindings.0 - copies.0);
                    builder.emit(Instruction::Clear { at, count });
                }
                builder.block(&arm.body, target);
            });
            self.jump(end);
        }
        self.bind(end);
        self.spent(copies);
    }

    /// A path reaches a state in one instruction, so the arms need no reference to it.
    pub(super) fn borrow(&mut self, borrow: &Borrow) {
        let Type::Enum(id) = borrow.place.ty else {
            unreachable!("a parent keeps its child in an enum")
        };
        let found = self.locate_to_read(&borrow.place);
        let (otherwise, target) = (self.label(), self.label());
        let starts = Vec::from_iter(borrow.arms.iter().map(|_| self.label()));
        let mut targets = vec![otherwise; self.program.enums[id].variants.len()];
        (borrow.arms.iter().zip(&starts)).for_each(|(arm, start)| targets[arm.0] = *start);
        let table = append(&mut self.function.tables, targets);
        #[rustfmt::skip]
        self.at_place(&found, |path| Instruction::Select { path, table, target });
        for ((_, block), start) in borrow.arms.iter().zip(starts) {
            self.bind(start);
            self.block(block, None);
            self.jump(target);
        }
        self.bind(otherwise);
        self.block(&borrow.otherwise, None);
        self.bind(target);
    }

    /// A stored subject is tested where it lies, if the first test reaches it and no guard can
    /// change it.
    fn subject(&mut self, subject: &Expr, arms: &[Arm]) -> Found {
        use Pattern::{Null, Present, Variant};
        let first = arms.first().map(|arm| &arm.pattern);
        let is_tested = matches!(first, Some(Variant(..) | Null | Present(_)));
        match &subject.kind {
            ExprKind::Read(place) if is_tested && arms.iter().all(|arm| arm.guard.is_none()) => {
                self.locate_to_read(place)
            }
            _ => self.hold(subject),
        }
    }

    /// Goes straight to the first arm that could match the subject's variant.
    fn switch(
        &mut self,
        found: &Found,
        id: EnumId,
        arms: &[Arm],
        [starts, insides]: [&[Label]; 2],
    ) {
        // A value of an extern enum may be of a variant that is not listed.
        let unlisted = usize::from(self.hosted(&Type::Enum(id)).is_some());
        let count = self.program.enums[id].variants.len() + unlisted;
        let is_general = |arm: &Arm| !matches!(arm.pattern, Pattern::Variant(..));
        let general = arms.iter().position(is_general).unwrap_or(arms.len());
        let mut targets = vec![starts[general]; count];
        for (arm, inside) in arms.iter().zip(insides).take(general).rev() {
            if let Pattern::Variant(variant, _) = arm.pattern {
                targets[variant] = *inside;
            }
        }
        let table = append(&mut self.function.tables, targets);
        self.at_place(found, |path| Instruction::Switch { path, table });
    }

    /// Jumps to `otherwise` unless it matches. Gives where to go if something after it fails: an
    /// alternative that has not been tried yet may still do.
    fn pattern(&mut self, pattern: &Pattern, ty: &Type, found: &Found, otherwise: Label) -> Label {
        match pattern {
            Pattern::Any => {}
            Pattern::Bind(local) => self.fetch(found, self.locals[local]),
            Pattern::Int(number) => self.test_word(found, *number, otherwise),
            Pattern::Boolean(value) => self.test_word(found, (*value).into(), otherwise),
            Pattern::Null => self.jump_on_null(found, false, otherwise),
            Pattern::Present(held) => {
                self.jump_on_null(found, true, otherwise);
                let ty = self.program.step_type(ty, &core::Step::Unwrap);
                return self.pattern(held, &ty, found, otherwise);
            }
            Pattern::Variant(variant, fields) => {
                let found = self.opened(found, ty);
                self.test_variant(&found, *variant, otherwise);
                return self.fields(fields, (ty, *variant), &found, otherwise);
            }
            Pattern::Record(fields) => return self.fields(fields, (ty, 0), found, otherwise),
            Pattern::Or(alternatives) => {
                return self.alternatives(alternatives, ty, found, otherwise);
            }
            Pattern::Sugar(never) => match *never {},
        }
        otherwise
    }

    fn fields(
        &mut self,
        fields: &[(usize, Pattern)],
        (owner, variant): (&Type, usize),
        found: &Found,
        otherwise: Label,
    ) -> Label {
        let declared = self.program.variant_fields(owner, variant);
        (fields.iter()).fold(otherwise, |otherwise, (field, pattern)| {
            let within = found.clone().then(Step::Field(*field as u32));
            self.pattern(pattern, &declared[*field].ty, &within, otherwise)
        })
    }

    fn alternatives(
        &mut self,
        alternatives: &[Pattern],
        ty: &Type,
        found: &Found,
        otherwise: Label,
    ) -> Label {
        let (chosen, matched, retry) = (self.new_word(), self.label(), self.label());
        let mut retries = Vec::new();
        for (bits, alternative) in (0..).zip(alternatives) {
            let next = self.label();
            retries.push(self.pattern(alternative, ty, found, next));
            self.set_word(Kind::Int, chosen, bits);
            self.jump(matched);
            self.bind(next);
        }
        self.jump(otherwise);
        self.bind(retry);
        for (position, retry) in (0..).zip(retries) {
            self.jump_on_int(chosen, Outcomes::EQUAL, position, retry);
        }
        self.bind(matched);
        retry
    }

    fn test_variant(&mut self, found: &Found, variant: usize, target: Label) {
        self.at_place(found, |path| Instruction::JumpUnlessVariant {
            path,
            variant: variant as u32,
            target,
        });
    }

    fn test_word(&mut self, found: &Found, expected: i32, otherwise: Label) {
        self.with_words(|builder| {
            let word = found.word().unwrap_or_else(|| builder.new_word());
            builder.fetch(found, Register::Word(word, Kind::Int));
            builder.jump_on_int(word, Outcomes::EQUAL.opposite(), expected, otherwise);
        });
    }
}
