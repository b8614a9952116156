//! The code of a crowd's program: mostly arithmetic, with loops that sum, search and collide.

use crate::Generator;
use crate::model::Part;
use crate::scope::{Power, Scope, Variable};
use crate::types::Type;

/// What games compute most. It also turns few values into NaNs, which would hide later mistakes.
const FLOAT: &[&str] = &[
    "($f + $f)",
    "($f - $f)",
    "($f * $f)",
    "($f * 0.5 + $f * dt)",
    "(-$f)",
    "sin($f)",
    "cos($f * 3)",
    "sqrt(abs($f))",
    "clamp($f, -9, $f)",
    "wrap($f, 2.5)",
    "lerp($f, $f, 0.25)",
    "$v.length()",
    "$v.distance($v)",
    "$v.normalized().y",
];

/// The rounds that a loop over a crowd counts as.
const CROWD: u32 = 12;

#[derive(Clone, Copy)]
pub(crate) enum Walk {
    Range,
    List,
    Query,
    Near,
}

impl Generator {
    /// A type that the processor's registers can hold, or nearly.
    pub(crate) fn small_type(&self, depth: u32) -> Type {
        match self.dice.below(if depth == 0 { 17 } else { 20 }) {
            0..=5 => Type::Float,
            6..=9 => Type::Int,
            10..=12 => Type::Vec2,
            13 => Type::Vec3,
            14 => Type::Boolean,
            15 | 16 => self.dice.pick(&self.model.types).unwrap_or(Type::Float),
            17 => Type::Entity.optional(),
            _ => self.small_type(0).optional(),
        }
    }

    pub(super) fn computation(&mut self, scope: &Scope, ty: &Type) -> Option<String> {
        match (ty, self.dice.below(20)) {
            (Type::Optional(held), 0..=15) => {
                let test = self.operand(scope, &Type::Boolean);
                let value = self.operand(scope, held);
                Some(format!("(if {test} {{ {value} }} else {{ null }})"))
            }
            (_, 0 | 1) => Some(self.choice(scope, ty)),
            (_, 2) => self.call_giving(scope, ty),
            (Type::Float, 3) if scope.power >= Power::Own => Some("random()".to_owned()),
            (Type::Boolean, 3 | 4) if scope.power >= Power::Own => Some("chance(0.4)".to_owned()),
            (Type::Float, 4..=14) => Some(self.fill(scope, FLOAT)),
            _ => self.arithmetic(scope, ty),
        }
    }

    pub(super) fn calculation(&mut self, scope: &Scope) -> Option<String> {
        let nested = (scope.depth > 1).then(|| scope.deeper());
        match self.dice.below(24) {
            0..=3 => self.assignment(scope),
            4..=12 => self.update(scope),
            13 | 14 => self.any_call(scope),
            15..=17 => Some(self.branches(&nested?)),
            18 => self.match_statement(&nested?),
            19 => self.departure(scope),
            20 | 21 => {
                let test = self.rare_test(&nested?);
                Some(format!("if {test} {{ {} }}", self.action(scope)?))
            }
            _ if scope.rounds > 1 || scope.is_in_expression => None,
            _ => nested.and_then(|_| {
                let walks = [Walk::Range, Walk::List, Walk::Query, Walk::Near];
                self.fold(scope, walks[self.dice.below(walks.len())])
            }),
        }
    }

    /// A loop that changes a variable, and then some code that may use it.
    pub(crate) fn fold(&mut self, scope: &Scope, walk: Walk) -> Option<String> {
        let (ty, total) = (self.small_type(0), self.new_local(scope));
        let ty = Some(ty).filter(|it| matches!(it, Type::Int | Type::Vec2 | Type::Vec3));
        let ty = ty.unwrap_or(Type::Float);
        let first = format!("var {total}: {ty} = {}", self.expected(scope, &ty));
        let mut after = scope.clone().with(Variable::new(&total, &ty, true));
        let (head, inner, other) = self.head(&after, walk)?;
        let mut lines = vec![first];
        let mut round = format!("{total} += {}", self.operand(&inner, &ty));
        if let Some(other) = &other {
            let from = self.operand(&scope.at_most(0), &Type::Vec2);
            let gap = format!("({other}[{}] - {from})", self.model.position);
            let forms: &[_] = match ty {
                Type::Int => &["floor(@.length())", "int(@.dot($v)) % 9"],
                Type::Vec2 => &["@.normalized()", "@.limited(2) * $f"],
                Type::Vec3 => &["vec3(@.x, @.length(), 1)", "$w * @.length()"],
                _ => &["@.length()", "sin(@.x) * $f"],
            };
            let term = self.fill(&inner.at_most(0), forms).replace('@', &gap);
            let tests = [
                "true".to_owned(),
                format!("{gap}.length() < 3"),
                format!("{other} != self"),
            ];
            let test = &tests[self.dice.below(2 + usize::from(scope.has_self()))];
            round = format!("if {test} {{ {total} += {term} }}\n{round}");
        }
        if let Some(other) = other.filter(|_| self.dice.percent(50)) {
            let nearest = self.new_local(&inner);
            let handle = Variable::new(&nearest, &Type::Entity.optional(), true);
            let at = self.operand(&after.at_most(1), &Type::Vec2);
            let gap = format!("{other}[{}].distance({at})", self.model.position);
            lines.push(format!("var {nearest}: Entity? = null; var leastGap = 1e9"));
            round += &format!("\nif {gap} < leastGap {{ leastGap = {gap}; {nearest} = {other} }}");
            after = after.with(handle);
        }
        let body = match self.dice.percent(65) {
            true => format!("{{\n    {}\n}}", round.replace('\n', "\n    ")),
            false => self.block_between(&inner, &round, 2, |_, _| String::new()),
        };
        lines.push(format!("for {head} {body}"));
        if let Some(place) = self.writable(scope, &ty) {
            lines.push(format!("{place} += {total}"));
        }
        let block = self.block_between(&after, &lines.join("\n"), 1, |_, _| String::new());
        Some(format!("if true {block}"))
    }

    /// A loop over a crowd whose rounds act only on those nearby.
    pub(crate) fn collisions(&mut self, scope: &Scope) -> String {
        let (other, parts) = (self.new_local(scope), self.others(scope));
        let query = format!("query({})", listed(&parts));
        let mut inner = scope.repeated(CROWD).with(Variable::handle(&other, parts));
        inner.depth = scope.depth;
        let mut head = other.clone();
        if self.dice.percent(25) {
            let index = self.new_local(&inner);
            head = format!("{index}, {other}");
            inner = inner.with(Variable::new(&index, &Type::Int, false));
        }
        let (at, shallow) = (
            format!("{other}[{}]", self.model.position),
            inner.at_most(1),
        );
        let forms = &[
            "@.distance($v) < 3",
            "(@ - $v).length() <= abs($f)",
            "(@ - $v).lengthSquared() < 9 && $b",
            "$b && abs(@.x - $f) < 2 && abs(@.y - $f) < 4",
            "!(@.distance($v) > 2.5) || $i * $i == 7",
        ];
        let mut test = self.fill(&shallow, forms).replace('@', &at);
        if scope.has_self() && self.dice.percent(40) {
            test = format!("{other} != self && ({test})");
        }
        let act = self.action(&inner).unwrap_or(format!("print({at})"));
        let block = self.block_between(&inner.deeper(), &act, 2, |_, _| String::new());
        match self.dice.percent(25) {
            true => {
                format!("for {head} in {query} {{ if !({test}) {{ continue }}; if true {block} }}")
            }
            false => format!("for {head} in {query} {{ if {test} {block} }}"),
        }
    }

    /// What follows `for`, the scope of a round, and the variable if it is an entity.
    fn head(&mut self, scope: &Scope, walk: Walk) -> Option<(String, Scope, Option<String>)> {
        let name = self.new_local(scope);
        let mut inner = scope.repeated(CROWD);
        inner.depth = 2;
        let (walked, variable) = match walk {
            Walk::Range => {
                let ranges = &["0..3", "1..=40", "0..tick", "-2..=($i & 7)"];
                let range = self.fill(&scope.at_most(0), ranges);
                (range, Variable::new(&name, &Type::Int, false))
            }
            Walk::List => {
                let element = [Type::Float, Type::Vec2][self.dice.below(2)].clone();
                let list = self.readable(scope, &element.list())?;
                (list, Variable::new(&name, &element, false))
            }
            Walk::Query | Walk::Near => {
                let parts = self.others(scope);
                let walked = match walk {
                    Walk::Query => format!("query({})", listed(&parts)),
                    _ => {
                        let own = format!("self[{}]", self.model.position);
                        let centre = match scope.has_self() && self.dice.percent(80) {
                            true => own,
                            false => self.operand(&scope.at_most(1), &Type::Vec2),
                        };
                        let around =
                            centre + &self.fill(&scope.at_most(1), &[", 4", ", 2.5", ", $f"]);
                        format!("near({around}, {})", listed(&parts))
                    }
                };
                let inner = inner.with(Variable::handle(&name, parts));
                return Some((format!("{name} in {walked}"), inner, Some(name)));
            }
        };
        Some((format!("{name} in {walked}"), inner.with(variable), None))
    }

    /// The position, and perhaps a component that the running entity is not known to have.
    fn others(&self, scope: &Scope) -> Vec<Part> {
        let own = Vec::from_iter(scope.variables.iter().flat_map(|it| &it.parts));
        let parts = self.model.parts.iter();
        let (position, rest): (Vec<_>, Vec<_>) =
            parts.partition(|it| it.name == self.model.position);
        let foreign = |part: &&Part| own.iter().all(|it| it.group != part.group);
        let more = self.dice.pick(rest.into_iter().filter(foreign));
        let more = more.filter(|_| self.dice.percent(50));
        position.into_iter().cloned().chain(more).collect()
    }

    fn rare_test(&mut self, scope: &Scope) -> String {
        self.fill(
            scope,
            &[
                "sin($f) > 0.9",
                "$i % 7 == 3",
                "$v.length() < 2",
                "$b && $b",
            ],
        )
    }
}

fn listed(parts: &[Part]) -> String {
    Vec::from_iter(parts.iter().map(|it| it.name.as_str())).join(", ")
}
