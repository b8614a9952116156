//! `match`.

use super::condition::jump_on_numbers;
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
        if matches!(subject.ty, Type::Enum(_)) && arms.len() > 2 && found.is_one_path() {
            self.switch(&found, arms, [&starts, &insides]);
        }
        for (position, arm) in arms.iter().enumerate() {
            self.bind(starts[position]);
            let mut otherwise = starts[position + 1];
            if let Pattern::Variant(variant, _) = &arm.pattern {
                self.jump_on_variant(&found, *variant, false, otherwise);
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
        let found = self.locate_to_read(&borrow.place);
        let (otherwise, target) = (self.label(), self.label());
        let starts = Vec::from_iter(borrow.arms.iter().map(|_| self.label()));
        let cases = (borrow.arms.iter().zip(&starts)).map(|(arm, start)| (arm.0 as u32, *start));
        let table = self.table(cases.collect(), otherwise);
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
    fn switch(&mut self, found: &Found, arms: &[Arm], [starts, insides]: [&[Label]; 2]) {
        let cases =
            Vec::from_iter(
                arms.iter()
                    .zip(insides)
                    .map_while(|(arm, inside)| match arm.pattern {
                        Pattern::Variant(variant, _) => Some((variant as u32, *inside)),
                        _ => None,
                    }),
            );
        let otherwise = starts[cases.len()];
        let table = self.table(cases, otherwise);
        self.at_place(found, |path| Instruction::Switch { path, table });
    }

    /// Jumps to `otherwise` unless it matches. Gives where to go if something after it fails: an
    /// alternative that has not been tried yet may still do.
    fn pattern(&mut self, pattern: &Pattern, ty: &Type, found: &Found, otherwise: Label) -> Label {
        match pattern {
            Pattern::Any => {}
            Pattern::Bind(local) => self.fetch(found, self.locals[local]),
            Pattern::Int(number) => self.test_word(found, ty, ty.whole(*number).into(), otherwise),
            Pattern::Boolean(value) => self.test_word(found, ty, (*value).into(), otherwise),
            Pattern::Null => self.jump_on_null(found, false, otherwise),
            Pattern::Present(held) => {
                self.jump_on_null(found, true, otherwise);
                let ty = self.program.step_type(ty, &core::Step::Unwrap);
                return self.pattern(held, &ty, found, otherwise);
            }
            Pattern::Variant(variant, fields) => {
                let found = self.opened(found, ty);
                self.jump_on_variant(&found, *variant, false, otherwise);
                return self.fields(fields, (ty, *variant), &found, otherwise);
            }
            Pattern::Record(axes) if ty.is_vector() => {
                return axes.iter().fold(otherwise, |otherwise, (axis, pattern)| {
                    self.pattern(
                        pattern,
                        &Type::Int,
                        &found.clone().axis(*axis, ty),
                        otherwise,
                    )
                });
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
        for (position, alternative) in (0_i32..).zip(alternatives) {
            let next = self.label();
            retries.push(self.pattern(alternative, ty, found, next));
            self.set_word(chosen, position.into());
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

    fn test_word(&mut self, found: &Found, ty: &Type, expected: Known, otherwise: Label) {
        let kind = kind(ty).expect("it is a number or a `Boolean`");
        self.with_words(|builder| {
            let word = found.word().unwrap_or_else(|| builder.new_words(kind));
            builder.fetch(found, Register::Word(word, kind));
            let expected = expected.input().unwrap_or_else(|| {
                let wide = builder.new_words(kind);
                builder.set_word(wide, expected);
                Input::Word(wide)
            });
            let differs = Outcomes::EQUAL.opposite();
            builder.emit(jump_on_numbers(kind, differs, word, expected, otherwise));
        });
    }
}
