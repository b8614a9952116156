//! Blocks and statements.

use crate::Generator;
use crate::model::Type;
use crate::scope::{Power, Scope, Variable};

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
        let found = match self.dice.percent(18) {
            true => None,
            false if self.is_crowd && self.dice.percent(96) => {
                self.attempt(6, |it| it.calculation(scope))
            }
            false => self.attempt(6, |it| it.action(scope)),
        };
        found.unwrap_or_else(|| self.declaration(scope))
    }

    fn declaration(&mut self, scope: &mut Scope) -> String {
        let (name, ty) = (self.new_local(scope), self.any_type(scope));
        let (text, variable) = if self.dice.percent(10)
            && scope.power == Power::Anything
            && let Some((spawn, parts)) = self.spawned(scope)
        {
            (
                format!("let {name} = {spawn}"),
                Variable::handle(&name, parts),
            )
        } else {
            let keyword = self.dice.word(&["let", "var", "var"]);
            let text = match self.dice.percent(40) {
                true => format!("{keyword} {name}: {ty} = {}", self.expected(scope, &ty)),
                false => format!("{keyword} {name} = {}", self.operand(scope, &ty)),
            };
            (text, Variable::new(&name, &ty, keyword == "var"))
        };
        self.last_root = name;
        *scope = scope.clone().with(variable);
        text
    }

    pub(super) fn action(&mut self, scope: &Scope) -> Option<String> {
        let nested = (scope.depth > 1).then(|| scope.deeper());
        match self.dice.below(44) {
            0..=5 => {
                let (place, ty) = self.target(scope, |_| true)?;
                Some(format!("{place} = {}", self.expected(scope, &ty)))
            }
            6..=10 => self.update(scope),
            11..=14 => self.mutation(scope),
            15..=18 => self.call(scope, |_| true),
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
            _ => self.request(scope),
        }
    }

    pub(crate) fn update(&mut self, scope: &Scope) -> Option<String> {
        use Type::{Float, Int, String, Vec2, Vec3};
        let (place, ty) =
            self.target(scope, |ty| matches!(ty, Int | Float | String | Vec2 | Vec3))?;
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
            _ => &["+= shortened($s)"],
        };
        Some(format!("{place} {}", self.fill(scope, forms)))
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
        let way = match (&scope.exit, &scope.transitions) {
            _ if scope.is_in_loop && self.dice.percent(70) => {
                self.dice.word(&["break", "continue"]).to_owned()
            }
            (_, Some(transitions)) if self.dice.percent(70) => self.transition(scope, transitions),
            (Some(Some(ty)), _) => format!("return {}", self.expected(&scope.deeper(), ty)),
            (Some(None), _) => "return".to_owned(),
            (None, _) => return None,
        };
        Some(format!(
            "if {} {{ {way} }}",
            self.operand(scope, &Type::Boolean)
        ))
    }
}
