//! Operators and built-in functions.

use crate::Generator;
use crate::marks;
use crate::model::MachineKind;
use crate::scope::{Power, Scope, Variable};
use crate::types::{Bound, Type};

/// In a form, a `$` and a letter stand for an operand: `$i` for an `Int`, `$t` for the type at hand, and so on.
pub(super) type Forms = &'static [&'static str];

/// These can overflow, so no constant has them.
const CHECKED: Forms = &[
    "($i + $i)",
    "($i + $i)",
    "($i - $i)",
    "($i * $i)",
    "($i / ($i | 1))",
    "(-$i)",
    "($i - $i - $i * $i)",
    "abs($i)",
];
const INT: Forms = &[
    "wrappingAdd($i, $i)",
    "wrappingSub($i, $i)",
    "wrappingMul($i, $i)",
    "(($i & 255) * ($i % 100) - ($i >> 20))",
    "(-abs($i / 3) + clamp($i, -9, 9))",
    "($i % 7)",
    "($i << $i)",
    "($i >> $i)",
    "($i & $i)",
    "($i ^ $i)",
    "($i | $i)",
    "(!$i)",
    "min($i, $i)",
    "max($i, $i)",
    "clamp($i, $i, $i)",
    "sign($i)",
    "wrap($i, 5)",
    "floorDiv($i, 3)",
    "floor($f)",
    "ceil($f)",
    "round($f)",
    "int($f)",
];
const FLOAT: Forms = &[
    "($f + $f)",
    "($f - $f)",
    "($f * $f)",
    "($f / $f)",
    "($f % $f)",
    "($i * $f)",
    "($f + $i)",
    "(-$f)",
    "($f - ($f - $f) * $f)",
    "float($i)",
    "abs($f)",
    "min($f, $f)",
    "max($f, $i)",
    "clamp($f, $f, $f)",
    "sign($f)",
    "wrap($f, 2.5)",
    "sqrt($f)",
    "pow($f, $f)",
    "exp($f)",
    "log($f)",
    "sin($f)",
    "cos($f)",
    "tan($f)",
    "asin($f)",
    "acos($f)",
    "atan($f)",
    "atan2($f, $f)",
    "radians($f)",
    "degrees($f)",
    "lerp($f, $f, $f)",
    "lerp($f, $f, 1)",
    "moveToward($f, $f, $f)",
    "hash($i)",
    "hash($i, $i, $i)",
    "$v.length()",
    "$w.lengthSquared()",
    "$v.distance($v)",
    "$w.dot($w)",
    "$v.angle()",
    "$v.x",
    "$w.z",
];
const EASING: Forms = &[
    "lerpAngle($f, $f, $f)",
    "$v.angleTo($v)",
    "smoothstep($f, $f, $f)",
    "inverseLerp($f, $f, $f)",
];
const BOOLEAN: Forms = &[
    "($i < $i)",
    "($i >= $i)",
    "($i == 0)",
    "($i != $i)",
    "($f <= $f)",
    "($f > $i)",
    "($f == $f)",
    "(!($f < $f))",
    "($s < $s)",
    "($v == $v)",
    "($b && $b)",
    "($b || $b)",
    "($b || $b && $b)",
    "(!$b)",
    "($b == $b)",
];
const VEC2: Forms = &[
    "($v + $v)",
    "($v - $v)",
    "($v * $v)",
    "($v / $v)",
    "($v * $f)",
    "($i * $v)",
    "($v / $f)",
    "(-$v)",
    "$v.normalized()",
    "$v.limited($f)",
    "$v.rotated($f)",
    "$v.perp()",
    "lerp($v, $v, $f)",
    "moveToward($v, $v, $f)",
];
const VEC3: Forms = &[
    "($w + $w)",
    "($w - $w)",
    "($w * $w)",
    "($w / $w)",
    "($f * $w)",
    "($w / $i)",
    "(-$w)",
    "$w.normalized()",
    "$w.limited($f)",
    "$w.cross($w)",
    "lerp($w, $w, $f)",
    "moveToward($w, $w, $f)",
];

impl Generator {
    /// What a constant may use too.
    pub(crate) fn arithmetic(&mut self, scope: &Scope, ty: &Type) -> Option<String> {
        if let Some(text) = self
            .dice
            .percent(25)
            .then(|| self.out_of_rare(scope, ty))
            .flatten()
        {
            return Some(text);
        }
        let forms = match ty {
            Type::Boolean if self.dice.percent(15) => return Some(self.comparison(scope)),
            Type::Float if self.dice.percent(12) => EASING,
            Type::Int if scope.power > Power::Constant && self.dice.percent(35) => CHECKED,
            Type::Int => INT,
            Type::Float => FLOAT,
            Type::Boolean => BOOLEAN,
            Type::Vec2 => VEC2,
            Type::Vec3 => VEC3,
            Type::String if scope.power == Power::Constant => &[r#""{$f}{$v}""#, r#"($s + "!")"#],
            // Cutting it keeps a stored string from doubling in each turn.
            Type::String if self.dice.percent(60) => {
                return Some(format!("shortened({})", self.interpolation(scope)));
            }
            Type::String => &["shortened($s + $s)", r#"($s + "ab").slice(1, 2)"#],
            _ => return self.rare_arithmetic(scope, ty),
        };
        Some(self.fill(scope, forms))
    }

    /// What asks the game or the host, or can fault.
    pub(crate) fn operation(&mut self, scope: &Scope, ty: &Type) -> Option<String> {
        let (draws, has_host) = (scope.power >= Power::Own, self.model.has_externs);
        let acts = has_host && scope.power == Power::Anything && !scope.is_in_rule;
        let forms: Forms = match (ty, self.dice.below(6)) {
            (Type::Int, 0) => &[
                "($i / $i)",
                "($i % $i)",
                "wrap($i, $i)",
                "tick",
                "tick",
                "$s.len()",
                "$s.chars().len()",
                "$s.chars()[1].len()",
            ],
            (Type::Int, 1 | 2) if draws => &["randomInt(0, 9)", "randomInt(-5, max(0, $i))"],
            (Type::Int, 3) if acts => &["halve($i * 2)", "halve($i)", "ledger.note($s, [$i, $i])"],
            (Type::Int, 4) if has_host => &["gadget($i).doubled()", "gadget($i).power"],
            (_, 1..) if scope.is_render && ty.meets(Bound::Blend) => {
                return self.blended(scope, |it| it == ty);
            }
            (Type::Float, _) if scope.is_render => &["alpha"],
            (Type::Float, 0) => &["time"],
            (Type::Float, 1..=3) if draws => &["random()", "random(-1, 4.5)"],
            (Type::Float, 4) if has_host => &["mix($i, $f)"],
            (Type::Boolean, 0) if draws => &["chance(0.5)", "chance($f)"],
            (Type::Boolean, 0) => &["$s.contains($s)", "$s.startsWith($s)", "$s.isEmpty()"],
            (Type::Boolean, 1) => return Some(self.equality(scope)),
            (Type::Boolean, 2) => return self.is_test(scope),
            (Type::Boolean, 3) => return self.state_test(),
            (Type::Boolean, _) => return self.entity_test(scope),
            (Type::List(element), _) if **element == Type::String => {
                &["$s.chars()", "$s.split($s)"]
            }
            (Type::Optional(held), _) => return self.optional_chain(scope, held),
            (Type::Entity, _) => return self.spawned(scope).map(|it| format!("anyone({})", it.0)),
            _ => return None,
        };
        Some(self.fill(scope, forms))
    }

    /// A component between two ticks, for a render system.
    pub(crate) fn blended(&self, scope: &Scope, test: impl Fn(&Type) -> bool) -> Option<String> {
        let fits = |it: &&Variable| it.is_buffered && it.ty.meets(Bound::Blend) && test(&it.ty);
        let component = self.dice.pick(scope.variables.iter().filter(fits))?;
        let function = self.dice.word(&["interpolate", "extrapolate"]);
        Some(format!("{function}({})", component.name))
    }

    pub(crate) fn fill(&mut self, scope: &Scope, forms: Forms) -> String {
        self.fill_as(scope, forms, &Type::Reserved)
    }

    pub(super) fn fill_as(&mut self, scope: &Scope, forms: Forms, at_hand: &Type) -> String {
        let mut pieces = self.dice.word(forms).split('$');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let ty = match piece.as_bytes()[0] {
                b'i' => Type::Int,
                b'l' => Type::Long,
                b'f' => Type::Float,
                b'd' => Type::Double,
                b'b' => Type::Boolean,
                b's' => Type::String,
                b'v' => Type::Vec2,
                b'w' => Type::Vec3,
                _ => at_hand.clone(),
            };
            text += &self.operand(scope, &ty);
            text += &piece[1..];
        }
        text
    }

    fn comparison(&mut self, scope: &Scope) -> String {
        let ty = self.ordered_type();
        let text = self.fill_as(
            scope,
            &["($t < $t)", "($t <= $t)", "($t > $t)", "($t >= $t)"],
            &ty,
        );
        if ty.fields().is_empty() {
            text
        } else {
            marks::form("< part by part", text)
        }
    }

    fn equality(&mut self, scope: &Scope) -> String {
        let ty = self.any_type(scope);
        let (left, sign) = (self.operand(scope, &ty), self.dice.word(&["==", "!="]));
        match ty {
            Type::Optional(_) if self.dice.percent(50) => format!("({left} {sign} null)"),
            _ => format!("({left} {sign} {})", self.operand(scope, &ty)),
        }
    }

    fn state_test(&self) -> Option<String> {
        let machines = self.model.machines.iter();
        let machine = (self.dice).pick(machines.filter(|it| it.kind == MachineKind::GameWide))?;
        let state = self.dice.pick(&machine.paths)?;
        Some(format!("({} is {})", machine.root.name, state.text))
    }

    fn optional_chain(&mut self, scope: &Scope, held: &Type) -> Option<String> {
        let owner = self.dice.pick(&self.model.types)?;
        let Type::Record(record) = &owner else {
            return None;
        };
        let fits = |ty: &Type| ty.optional() == held.optional();
        let field = self
            .dice
            .pick(record.fields.iter().filter(|it| fits(&it.ty)))?;
        Some(format!(
            "({}?.{})",
            self.operand(scope, &owner.optional()),
            field.name
        ))
    }
}
