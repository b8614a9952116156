//! Literals and constructors.

use crate::Generator;
use crate::scope::{Power, Scope};
use crate::types::listed;
use crate::types::{Enum, Field, Record, Type};

const INTS: &[&str] = &[
    "0",
    "0",
    "1",
    "1",
    "2",
    "2",
    "3",
    "5",
    "7",
    "(-1)",
    "(-4)",
    "31",
    "32",
    "100",
    "1_000",
    "2147483647",
    "0x80000000",
    "0xFFFFFFFF",
];
const FLOATS: &[&str] = &[
    "0.0",
    "(-0.0)",
    "1.0",
    "0.5",
    "0.5",
    "1.5f",
    "2.25",
    "(-3.0)",
    "0.1",
    "2e-3",
    "10.0",
    "1e30",
    "1e-40",
    "16777217.0",
    "3.14159",
    "PI",
    "TAU",
    "dt",
];
const STRINGS: &[&str] = &[
    r#""""#,
    r#""a""#,
    r#""a""#,
    r#""b,a,,c""#,
    r#""größe 敵""#,
    r#""\{0\} \"*/\\\n""#,
    r#""🐝""#,
    r##""#\t'""##,
];

impl Generator {
    pub(crate) fn literal(&mut self, scope: &Scope, ty: &Type) -> String {
        let floats =
            |it: &mut Self, count| it.several([count; 2], |it| it.expected(scope, &Type::Float));
        match ty {
            Type::Int => self.dice.word(INTS).to_owned(),
            Type::Float => self.dice.word(FLOATS).to_owned(),
            Type::Boolean if self.is_crowd && self.dice.percent(90) => self.fill(
                &scope.at_most(0),
                &["($f < $f)", "($v.x > 0)", "(($i & 1) == 0)"],
            ),
            Type::Boolean => self.dice.word(&["true", "false"]).to_owned(),
            Type::String => self.dice.word(STRINGS).to_owned(),
            Type::Vec2 => format!("vec2({})", floats(self, 2)),
            Type::Vec3 => format!("vec3({})", floats(self, 3)),
            Type::Long | Type::Double | Type::IVec2 | Type::IVec3 | Type::Quat => {
                self.rare_literal(scope, ty)
            }
            Type::Entity => self.some_entity(scope),
            Type::Tuple(parts) => format!(
                "({})",
                listed(parts.iter().map(|it| self.operand(scope, it)))
            ),
            Type::Set(key) => format!("set({})", self.operand(scope, &key.list())),
            Type::Parameter(..) => self.value_of_parameter(scope, ty),
            Type::Optional(held) if self.is_crowd && scope.power > Power::Constant => {
                let test = self.operand(&scope.at_most(0), &Type::Boolean);
                let value = self.operand(scope, held);
                format!("(if {test} {{ {value} }} else {{ null }})")
            }
            Type::Optional(held) if **held == Type::Entity => self.first_of_query(scope),
            Type::Optional(held) => format!("[{}].first()", self.operand(scope, held)),
            Type::List(element) if **element == Type::Entity => {
                format!("{}.map(found => anyone(found))", self.query(scope).0)
            }
            Type::List(element) => format!(
                "[{}]",
                self.several([1, 2], |it| it.operand(scope, element))
            ),
            Type::Map(key, value) => {
                let entry = |it: &mut Self| {
                    format!("{}: {}", it.operand(scope, key), it.operand(scope, value))
                };
                format!("[{}]", self.several([1, 2], entry))
            }
            Type::Record(record) => match record.maker {
                Some(maker) => format!("{maker}({})", self.operand(scope, &Type::Int)),
                None => self.constructor(scope, record),
            },
            Type::Enum(choice) => {
                let variants = choice.variants.iter();
                let tells = variants.filter(|it| it.arguments.len() == ty.arguments().len());
                let variant = self.dice.pick(tells).expect("an enum has a variant");
                self.variant(scope, choice, &variant)
            }
            Type::Rule(..) | Type::Reserved => unreachable!("no value has this type"),
        }
    }

    /// One that takes its type from where it stands. A constant can have any type this way.
    pub(crate) fn loose(&mut self, scope: &Scope, ty: &Type) -> String {
        let inner = scope.deeper();
        let is_empty = |it: &Self, held: &Type| {
            let needs_game = *held == Type::Entity && scope.power == Power::Constant;
            needs_game || it.dice.percent(10)
        };
        match ty {
            Type::Optional(held) if is_empty(self, held) => "null".to_owned(),
            Type::Optional(held) => self.loose(scope, held),
            Type::List(element) if is_empty(self, element) => "[]".to_owned(),
            Type::List(element) if self.dice.percent(15) => {
                format!("[{}; 2]", self.expected(&inner, element))
            }
            Type::List(element) => format!(
                "[{}]",
                self.several([1, 2], |it| it.expected(&inner, element))
            ),
            Type::Map(_, value) if is_empty(self, value) => "[:]".to_owned(),
            Type::Map(key, value) => format!(
                "[{}: {}]",
                self.expected(&inner, key),
                self.expected(&inner, value)
            ),
            Type::Set(key) if is_empty(self, key) => "set([])".to_owned(),
            Type::Tuple(parts) => format!(
                "({})",
                listed(parts.iter().map(|it| self.expected(&inner, it)))
            ),
            Type::Long if self.dice.percent(50) => self
                .dice
                .word(&["7", "-1", "0xFFFFFFFF", "2147483647 + 1"])
                .to_owned(),
            Type::Double if self.dice.percent(50) => self
                .dice
                .word(&["0.1", "1e300", "-1e-320", "16777217"])
                .to_owned(),
            Type::Record(record) if !record.arguments.is_empty() => {
                let arguments = Vec::new();
                self.constructor(
                    &inner,
                    &Record {
                        arguments,
                        ..(**record).clone()
                    },
                )
            }
            Type::Enum(choice) if !ty.arguments().is_empty() => {
                let mut variant = choice.variants[self.dice.below(choice.variants.len())].clone();
                variant.arguments.clear();
                self.variant(&inner, choice, &variant)
            }
            _ => self.operand(scope, ty),
        }
    }

    pub(crate) fn constructor(&mut self, scope: &Scope, record: &Record) -> String {
        let told = self.type_arguments(if record.is_struct {
            &record.arguments
        } else {
            &[]
        });
        format!(
            "{}{told}({})",
            record.name,
            self.field_values(scope, record)
        )
    }

    fn variant(&mut self, scope: &Scope, choice: &Enum, variant: &Record) -> String {
        match variant.fields.is_empty() {
            true => format!("{}.{}", choice.name, variant.name),
            false => format!("{}.{}", choice.name, self.constructor(scope, variant)),
        }
    }

    /// Some in order, then some by name in any order, and the rest left out.
    fn field_values(&mut self, scope: &Scope, record: &Record) -> String {
        let fields = Vec::from_iter(record.fields.iter().enumerate());
        let (ordered, named) = fields.split_at(self.dice.between(0, fields.len()));
        let tells = |position: usize| position < record.arguments.len();
        let is_needed =
            |(position, field): (usize, &Field)| tells(position) || !field.ty.has_zero();
        let mut named = Vec::from_iter(
            named
                .iter()
                .filter(|it| is_needed(**it) || self.dice.percent(60)),
        );
        self.dice.shuffle(&mut named);
        listed(ordered.iter().chain(named).map(|&(position, field)| {
            let value = match tells(position) {
                true => self.operand(scope, &field.ty),
                false => self.expected(scope, &field.ty),
            };
            if position < ordered.len() {
                value
            } else {
                format!("{} = {value}", field.name)
            }
        }))
    }

    /// A generic function has one among its parameters, or a rule that gives one.
    fn value_of_parameter(&mut self, scope: &Scope, ty: &Type) -> String {
        let variable = self
            .dice
            .pick(scope.variables.iter().filter(|it| it.ty == *ty));
        (variable.map(|it| it.name))
            .or_else(|| self.rule_call(&scope.at_most(0), Some(ty)))
            .expect("an argument tells each type parameter")
    }

    /// A string with values between braces.
    pub(crate) fn interpolation(&mut self, scope: &Scope) -> String {
        let mut piece = || {
            let ty = self.any_type(scope);
            let format = match ty {
                Type::Int | Type::Long => self.dice.word(&["", "", ":5", ":06"]),
                Type::Float | Type::Double => self.dice.word(&["", "", ":.2", ":08.3"]),
                _ => self.dice.word(&["", "", "", ":9"]),
            };
            format!("{{{}{format}}}", self.operand(scope, &ty))
        };
        format!("\"{} \\{{{}\"", piece(), piece())
    }
}
