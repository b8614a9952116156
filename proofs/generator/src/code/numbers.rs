//! The wide numbers, the integer vectors and `Quat`, and the arithmetic of type parameters.

use super::operation::Forms;
use crate::Generator;
use crate::scope::{Power, Scope};
use crate::types::{Bound, Type};

/// For any number. These can overflow, so no constant has them.
const CHECKED: Forms = &[
    "($t + $t)",
    "($t - $t)",
    "($t * $t)",
    "($t / $t)",
    "(-$t)",
    "abs($t)",
];
const NUMBER: Forms = &[
    "min($t, $t)",
    "max($t, $t)",
    "clamp($t, $t, $t)",
    "sign($t)",
];
const BLEND: Forms = &["lerp($t, $t, $f)", "moveToward($t, $t, $f)"];
const LONG: Forms = &[
    "wrappingAdd($t, $t)",
    "wrappingMul($t, $i)",
    "(($t >> 33) * $i)",
    "($t % 7)",
    "($t << $i)",
    "($t >> $i)",
    "($t & $t)",
    "($i ^ $t)",
    "(!$t)",
    "wrap($t, 5)",
    "floorDiv($t, 7)",
    "long($f)",
    "long($d)",
    "floor($d)",
    "round($d)",
];
const DOUBLE: Forms = &[
    "($t + $t)",
    "($t - $f)",
    "($t * $t)",
    "($i / $t)",
    "($t % $t)",
    "($l * $t)",
    "($t * 0.1)",
    "(-$t)",
    "abs($t)",
    "wrap($t, 2.5)",
    "sqrt($t)",
    "pow($t, $t)",
    "exp($t)",
    "log($t)",
    "sin($t)",
    "cos($t)",
    "tan($t)",
    "asin($t)",
    "acos($t)",
    "atan($t)",
    "atan2($t, $f)",
    "radians($t)",
    "degrees($t)",
    "lerp($t, $t, $f)",
    "lerp($t, $t, $t)",
    "moveToward($t, $t, $t)",
];
const CHECKED_CELLS: Forms = &[
    "($t + $t)",
    "($t - $t)",
    "($t * $t)",
    "($i * $t)",
    "($t / $t)",
    "($t % $i)",
    "(-$t)",
    "abs($t)",
];
const CELLS: Forms = &[
    "($t / 2)",
    "min($t, $t)",
    "clamp($t, $t, $t)",
    "sign($t)",
    "floorDiv($t, 3)",
];
const QUAT: Forms = &[
    "($t * $t)",
    "$t.inverse()",
    "slerp($t, $t, $f)",
    "lerp($t, $t, $f)",
    "moveToward($t, $t, $f)",
];

impl Generator {
    pub(super) fn rare_literal(&mut self, scope: &Scope, ty: &Type) -> String {
        let forms: Forms = match ty {
            Type::Long => &[
                "long(0)",
                "long(3)",
                "long($i)",
                "long($i)",
                "5_000_000_000",
                "(-2147483649)",
                "9_007_199_254_740_993",
                "9223372036854775807",
            ],
            Type::Double => &["double(0.1)", "double(2)", "double($f)", "double($i)"],
            Type::IVec2 => &["ivec2($i, $i)", "ivec2(1, -2)", "ivec2($i & 3, 0)"],
            Type::IVec3 => &["ivec3($i, $i, $i)", "ivec3(0, $i & 3, -1)"],
            _ => &[
                "axisAngle($w, $f)",
                "euler($f, $f, $f)",
                "lookRotation($w)",
                "rotationBetween($w, $w)",
                "quat($f, 0, $f, 1)",
            ],
        };
        self.fill(scope, forms)
    }

    pub(super) fn rare_arithmetic(&mut self, scope: &Scope, ty: &Type) -> Option<String> {
        let may_fault = scope.power > Power::Constant && self.dice.percent(50);
        let forms: Forms = match ty {
            _ if ty.meets(Bound::Number) && may_fault => CHECKED,
            Type::Long if self.dice.percent(80) => LONG,
            Type::Double if self.dice.percent(85) => DOUBLE,
            _ if ty.meets(Bound::Number) => NUMBER,
            Type::IVec2 | Type::IVec3 if may_fault => CHECKED_CELLS,
            Type::IVec2 | Type::IVec3 if self.dice.percent(60) => CELLS,
            Type::IVec2 => &["floor($v)", "round($v)"],
            Type::IVec3 => &["ceil($w)", "int($w)"],
            Type::Quat => QUAT,
            _ if ty.meets(Bound::Blend) => BLEND,
            _ => return None,
        };
        Some(self.fill_as(scope, forms, ty))
    }

    /// One of the everyday types, from a value of a rare type or of a type parameter.
    pub(super) fn out_of_rare(&mut self, scope: &Scope, ty: &Type) -> Option<String> {
        let from = self
            .dice
            .pick(self.rare_types.iter().chain(&self.type_parameters))?;
        let forms: Forms = match (ty, &from) {
            (Type::Int, Type::Long) if scope.power > Power::Constant => {
                &["int($t)", "int($t >> 32)"]
            }
            (Type::Int, Type::IVec2 | Type::IVec3) if scope.power > Power::Constant => {
                &["$t.dot($t)"]
            }
            (Type::Float, Type::IVec2 | Type::IVec3) => &["$t.length()", "$t.distance($t)"],
            (Type::Float, Type::Quat) => &["$t.angleTo($t)", "$t.yaw()"],
            (Type::Int, Type::Double) => &["int($t)"],
            (Type::Float, _) if from.meets(Bound::Number) => &["float($t)"],
            (Type::Boolean, Type::Long | Type::Double) => {
                &["($t < $i)", "($f >= $t)", "($t == $l)"]
            }
            (Type::Vec2, Type::IVec2) => &["($t + $v)", "($t * $f)"],
            (Type::Vec3, Type::IVec3) => &["($w - $t)", "($t / $f)"],
            (Type::Vec3, Type::Quat) => &["($t * $w)"],
            _ => return None,
        };
        Some(self.fill_as(scope, forms, &from))
    }

    /// Now and then, a type that converts to this one by itself.
    pub(super) fn narrower(&self, ty: &Type) -> Option<Type> {
        let types: &[_] = match ty {
            Type::Float | Type::Long => &[Type::Int],
            Type::Double => &[Type::Int, Type::Long, Type::Float],
            Type::Vec2 if self.rare_types.contains(&Type::IVec2) => &[Type::IVec2],
            Type::Vec3 if self.rare_types.contains(&Type::IVec3) => &[Type::IVec3],
            _ => return None,
        };
        self.dice.pick(types).filter(|_| self.dice.percent(12))
    }
}
