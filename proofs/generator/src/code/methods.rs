//! The methods of strings, enums and lists that only read and cannot fault.

use crate::Generator;
use crate::marks;
use crate::scope::{Power, Scope, Variable};
use crate::types::{Bound, Enum, Type};

impl Generator {
    pub(super) fn method(&mut self, scope: &Scope, ty: &Type) -> Option<String> {
        self.attempt(4, |it| match it.dice.below(3) {
            0 => it.string_method(scope, ty),
            1 => it.enum_member(scope, ty),
            _ => it.list_method(scope, ty),
        })
    }

    fn string_method(&mut self, scope: &Scope, ty: &Type) -> Option<String> {
        let forms: &[_] = match ty {
            Type::String => &[
                "\" {$s}\\t\".trim()",
                "shortened($s.replace($s, $s))",
                "shortened($s.upper())",
                "shortened($s.lower())",
                "shortened([$s, $s].join($s))",
            ],
            Type::Boolean => &["$s.endsWith($s)"],
            Type::Int => &["($s.indexOf($s) ?? -1)", "(\"{$i}\".toInt() ?? 0)"],
            Type::Float => &["(\"{$f}\".toFloat() ?? 0.5)"],
            _ if *ty == Type::Int.optional() => &["$s.indexOf($s)", "$s.toInt()"],
            _ if *ty == Type::Float.optional() => &["$s.toFloat()"],
            _ => return None,
        };
        Some(self.fill(scope, forms))
    }

    fn enum_member(&mut self, scope: &Scope, ty: &Type) -> Option<String> {
        let plain = self.dice.pick(
            self.model
                .types
                .iter()
                .filter(|it| as_plain_enum(it).is_some()),
        )?;
        let choice = as_plain_enum(&plain)?;
        let variant = &choice.variants[self.dice.below(choice.variants.len())].name;
        let named = |it: &mut Self| match it.dice.percent(70) {
            true => format!("{plain}.named(\"{variant}\")"),
            false => format!("{plain}.named({})", it.operand(scope, &Type::String)),
        };
        let all = marks::form("an enum's all", format!("{plain}.all"));
        Some(match ty {
            Type::Int => marks::form(
                "a variant's index",
                format!("{}.index", self.operand(scope, &plain)),
            ),
            _ if *ty == plain.list() => all,
            _ if *ty == plain.optional() => named(self),
            _ if *ty == plain => format!("({} ?? {all}[0])", named(self)),
            _ => return None,
        })
    }

    fn list_method(&mut self, scope: &Scope, ty: &Type) -> Option<String> {
        let other = self.type_where(scope, |it| !it.is_extern())?;
        let test = |it: &mut Self, element| it.element_rule(scope, element, &Type::Boolean);
        let (element, call) = match (ty, self.dice.below(3)) {
            (Type::Boolean, _) => (&other, format!("all({})", test(self, &other))),
            (Type::Int, 0 | 1) => (&other, format!("count({})", test(self, &other))),
            (Type::String, _) => {
                return Some(format!(
                    "shortened({}.join(\"; \"))",
                    self.operand(scope, &other.list())
                ));
            }
            (Type::Optional(held), 0 | 1) if held.meets(Bound::Ordered) => {
                (&**held, self.dice.word(&["min()", "max()"]).to_owned())
            }
            (Type::Optional(held), _) if !held.is_extern() => {
                (&**held, format!("find({})", test(self, held)))
            }
            (Type::List(pair), 0 | 1)
                if let Type::Tuple(parts) = &**pair
                    && parts.len() == 2 =>
            {
                (
                    &parts[0],
                    format!("zip({})", self.operand(scope, &parts[1].list())),
                )
            }
            (Type::List(key), 0) if self.has_sets && key.is_key() => {
                return Some(format!("{}.toList()", self.operand(scope, &key.set())));
            }
            // Lists of one element, or the result could be as long as the square of a stored one.
            (Type::List(element), _) => {
                let name = self.new_local(scope);
                let inner = scope.in_rule().with(Variable::new(&name, &other, false));
                (
                    &other,
                    format!("flatMap({name} => [{}])", self.operand(&inner, element)),
                )
            }
            _ if ty.meets(Bound::Number) && scope.power > Power::Constant => {
                (ty, "sum()".to_owned())
            }
            _ => return None,
        };
        Some(format!("{}.{call}", self.operand(scope, &element.list())))
    }
}

fn as_plain_enum(ty: &Type) -> Option<&Enum> {
    match ty {
        Type::Enum(choice) if choice.variants.iter().all(|it| it.fields.is_empty()) => Some(choice),
        _ => None,
    }
}
