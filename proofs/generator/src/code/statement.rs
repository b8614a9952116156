//! Blocks and statements.

use crate::Generator;
use crate::marks;
use crate::scope::{Power, Scope};
use crate::types::{Bound, Type};

impl Generator {
    /// With at most so many statements.
    pub(crate) fn block(&mut self, scope: &Scope, most: usize) -> String {
        self.block_between(scope, "", most, |_, _| String::new())
    }

    /// With some text before its statements, and some after them that sees their locals.
    pub(crate) fn block_between(
        &mut self,
        scope: &Scope,
        first: &str,
        most: usize,
        last: impl FnOnce(&mut Self, &Scope) -> String,
    ) -> String {
        let mut inner = scope.clone();
        let mut lines = vec![first.to_owned()];
        for _ in 0..self.dice.between(1, most) {
            lines.push(self.statement(&mut inner));
        }
        lines.push(last(self, &inner));
        lines.retain(|line| !line.is_empty());
        match scope.is_in_expression {
            true => format!("{{ {} }}", lines.join("; ")),
            false => format!("{{\n    {}\n}}", lines.join("\n").replace('\n', "\n    ")),
        }
    }

    /// A local that it declares joins the scope.
    pub(crate) fn statement(&mut self, scope: &mut Scope) -> String {
        self.work += scope.rounds;
        if let Some(statement) = self.scripted(scope) {
            return statement;
        }
        let found = match self.dice.percent(18) {
            true => None,
            false if scope.power == Power::Constant => {
                self.attempt(6, |it| it.harmless_action(scope))
            }
            false if self.is_crowd && self.dice.percent(96) => {
                self.attempt(6, |it| it.calculation(scope))
            }
            false => self.attempt(6, |it| it.action(scope)),
        };
        found.unwrap_or_else(|| self.declaration(scope))
    }

    /// What cannot fault, and changes only variables.
    fn harmless_action(&mut self, scope: &Scope) -> Option<String> {
        let nested = (scope.depth > 1).then(|| scope.deeper());
        match self.dice.below(10) {
            0..=2 => self.assignment(scope),
            3 | 4 => self.mutation(scope),
            5 => Some(self.branches(&nested?)),
            6 => self.match_statement(&nested?),
            7 | 8 => nested.and_then(|_| self.repetition(scope)),
            _ => self.departure(scope),
        }
    }

    pub(super) fn assignment(&mut self, scope: &Scope) -> Option<String> {
        let (place, ty) = self.target(scope, |_| true)?;
        Some(format!("{place} = {}", self.expected(scope, &ty)))
    }

    pub(super) fn action(&mut self, scope: &Scope) -> Option<String> {
        let nested = (scope.depth > 1).then(|| scope.deeper());
        match self.dice.below(50) {
            0..=5 => self.assignment(scope),
            6..=10 => self.update(scope),
            11..=14 => self.mutation(scope),
            15..=18 => self.any_call(scope),
            19..=21 => Some(self.branches(&nested?)),
            22 => self.match_statement(&nested?),
            23..=26 => nested.and_then(|_| self.repetition(scope)),
            27 => self.departure(scope),
            28..=30 => {
                let ty = self.any_type(scope);
                Some(format!("print({})", self.operand(scope, &ty)))
            }
            31 if self.dice.percent(20) => {
                Some(self.fill(scope, &["assert $b || tick < 0", "assert $i != $i, $s"]))
            }
            31 => self.host_call(scope),
            32 | 33 => self.extension(scope),
            34 => Some(self.change_beside_copy(&nested?)),
            35 => Some(self.stale_handle(scope)),
            36 => self.call_with_rule(scope),
            37..=40 => {
                let ty = self.any_type(scope);
                Some(format!("print({})", self.method(&scope.at_most(1), &ty)?))
            }
            41 => self.use_of_standard_library(&nested?),
            _ => self.request(scope),
        }
    }

    pub(crate) fn update(&mut self, scope: &Scope) -> Option<String> {
        use Type::{Double, Float, IVec2, IVec3, Int, Long, Quat, String, Vec2, Vec3};
        let has_operators = |ty: &Type| {
            ty.meets(Bound::Number) || matches!(ty, String | Vec2 | Vec3 | IVec2 | IVec3 | Quat)
        };
        let (place, ty) = self.target(scope, has_operators)?;
        let forms: &[_] = match ty {
            Int => &[
                "+= $i",
                "+= $i",
                "+= 1",
                "-= $i",
                "*= $i",
                "/= $i | 1",
                "%= 5",
                "&= $i",
                "|= $i",
                "^= $i",
            ],
            Float => &["+= $f", "+= $i", "-= $f", "*= $f", "/= $f", "%= $f"],
            Vec2 => &["+= $v", "+= $v * dt", "-= $v", "*= $f", "*= $v", "/= $i"],
            Vec3 => &["+= $w", "-= $w", "*= $f", "/= $w"],
            Long => &[
                "+= $t",
                "+= $i",
                "-= $t",
                "*= $i",
                "/= $t | 1",
                "%= 5",
                "^= $t",
            ],
            Double => &["+= $t", "+= $f", "-= $l", "*= 0.1", "/= $t", "%= $t"],
            IVec2 | IVec3 => &["+= $t", "-= $t", "*= $i", "*= $t", "/= 2"],
            Quat => &["*= $t"],
            String => &["+= shortened($s)"],
            _ => &["+= $t", "-= $t", "*= $t", "/= $t"],
        };
        Some(format!("{place} {}", self.fill_as(scope, forms, &ty)))
    }

    pub(super) fn branches(&mut self, scope: &Scope) -> String {
        let (head, inner) = self.condition(scope);
        let text = format!("if {head} {}", self.block(&inner, 2));
        match self.dice.below(5) {
            0 => format!("{text} else {}", self.branches(scope)),
            1 | 2 => format!("{text} else {}", self.block(scope, 2)),
            _ => text,
        }
    }

    /// A way out of the block, on a condition.
    pub(super) fn departure(&mut self, scope: &Scope) -> Option<String> {
        let way = self.way_out(scope)?;
        Some(format!(
            "if {} {{ {way} }}",
            self.operand(scope, &Type::Boolean)
        ))
    }

    pub(super) fn way_out(&mut self, scope: &Scope) -> Option<String> {
        Some(match (&scope.exit, &scope.transitions) {
            _ if scope.is_in_loop && self.dice.percent(70) => {
                let word = self.dice.word(&["break", "continue"]);
                match self.dice.pick(&scope.labels) {
                    Some(label) => marks::form(
                        format_args!("{word} with a label"),
                        format!("{word} {label}"),
                    ),
                    None => word.to_owned(),
                }
            }
            (_, Some(transitions)) if self.dice.percent(70) => self.transition(scope, transitions),
            (Some(Some(ty)), _) => format!("return {}", self.expected(&scope.deeper(), ty)),
            (Some(None), _) => "return".to_owned(),
            (None, _) => return None,
        })
    }
}
