//! Loops. Each is cut short, since its body may make the collection grow.

use crate::Generator;
use crate::marks;
use crate::scope::{Power, Scope, Variable};
use crate::types::Type;

/// The most that nested loops may multiply to.
const MOST_ROUNDS: u32 = 50;

impl Generator {
    pub(crate) fn repetition(&mut self, scope: &Scope) -> Option<String> {
        if scope.rounds * 4 > MOST_ROUNDS {
            return None;
        }
        // What follows the loop's keyword is outside it, so only its rounds get the label.
        let (label, mut outer) = (self.names.local(&self.dice, &scope.labels), scope.clone());
        let label = if self.dice.percent(30) {
            outer.labels.push(label.clone());
            format!("{label}: ")
        } else {
            String::new()
        };
        let name = self.new_local(scope);
        let counted = outer
            .repeated(4)
            .with(Variable::new(&name, &Type::Int, false));
        match self.dice.below(if scope.power == Power::Constant {
            5
        } else {
            13
        }) {
            0 | 1 if !label.is_empty() => {
                let inner = counted
                    .repeated(3)
                    .with(Variable::new("lap", &Type::Int, false));
                let first = self.departure(&inner)?;
                let inner = self.block_between(&inner, &first, 1, |_, _| String::new());
                let first = format!("for lap in 0..3 {inner}");
                let body = self.block_between(&counted, &first, 1, |_, _| String::new());
                Some(format!("{label}for {name} in 0..3 {body}"))
            }
            0 | 1 => {
                let range = self.fill(
                    scope,
                    &[
                        "0..3",
                        "wrap($i, 3)..=2",
                        "2147483646..=2147483647",
                        "3..wrap($i, 6)",
                    ],
                );
                Some(format!("for {name} in {range} {}", self.block(&counted, 3)))
            }
            5 => {
                // Without the count, it may run out of fuel.
                let limit = format!("{name} < 3 && ");
                let limit = if self.dice.percent(90) {
                    limit.as_str()
                } else {
                    ""
                };
                let mut head = counted.detached();
                head.may_wait = scope.may_wait;
                let condition = self.operand(&head, &Type::Boolean);
                let body =
                    self.block_between(&counted, &format!("{name} += 1"), 2, |_, _| String::new());
                Some(format!(
                    "if true {{ var {name} = 0; {label}while {limit}{condition} {body} }}"
                ))
            }
            2..=4 => self.over_collection(scope, &name),
            7 | 8 => {
                // Only the fuel ends it, if its body makes the list grow.
                let element = self.type_where(scope, |it| !it.is_extern())?;
                let list = self.operand(scope, &element.list());
                let mut inner = counted.with(Variable::new(&name, &element.list(), true));
                let names = self.binder(&mut inner, element.optional().arguments()[0], false);
                let head = marks::form("while let", format!("while let {names} = {name}.pop()"));
                Some(format!(
                    "if true {{ var {name} = {list}; {label}{head} {} }}",
                    self.block(&inner, 2)
                ))
            }
            6 => self.over_trait(scope, &name),
            _ => {
                let (query, parts) = self.query(scope);
                let inner = outer.repeated(12).with(Variable::handle(&name, parts));
                Some(format!(
                    "{label}for {name} in {query} {}",
                    self.block(&inner, 3)
                ))
            }
        }
    }

    fn over_collection(&mut self, scope: &Scope, first: &str) -> Option<String> {
        let is_mutable = self.dice.percent(35);
        let (collection, ty) = if is_mutable {
            self.target(scope, |ty| matches!(ty, Type::List(_) | Type::Map(..)))?
        } else {
            let ty = self.type_where(scope, Type::is_collection)?;
            (self.operand(scope, &ty), ty)
        };
        let steps = "steps += 1; if steps > 4 { break }";
        let (key, element, cut) = match &ty {
            Type::Set(key) => {
                let inner = scope.repeated(4).with(Variable::new(first, key, false));
                let body = self.block_between(&inner, steps, 3, |_, _| String::new());
                let text =
                    format!("if true {{ var steps = 0; for {first} in {collection} {body} }}");
                return Some(marks::form("for over a set", text));
            }
            Type::Map(key, value) => (&**key, value, steps.to_owned()),
            Type::List(element) => (&Type::Int, element, format!("if {first} > 3 {{ break }}")),
            _ => return None,
        };
        let inner = scope.repeated(4).with(Variable::new(first, key, false));
        let second = self.new_local(&inner);
        let mut inner = inner.with(Variable::new(&second, element, is_mutable));
        inner.may_wait &= !is_mutable;
        let body = self.block_between(&inner, &cut, 3, |_, _| String::new());
        let mutable = if is_mutable { "mut " } else { "" };
        let text = format!("for {first}, {mutable}{second} in {collection} {body}");
        Some(match ty {
            Type::Map(..) => format!("if true {{ var steps = 0; {text} }}"),
            _ => text,
        })
    }

    fn over_trait(&mut self, scope: &Scope, name: &str) -> Option<String> {
        let owner = self.known_handle(scope)?.name;
        let face = self.model.component_trait.as_ref()?;
        let (count, label) = (
            format!("{name}.{}", face.count),
            format!("{name}.{}", face.label),
        );
        let removal = format!("if {count} < 1 {{ remove {} }}", face.name);
        let head = format!("for {name} in {owner}[{}]", face.name);
        let mut inner = (scope.repeated(2))
            .with(Variable::new(name, &Type::Reserved, false))
            .with(Variable::new(
                &count,
                &Type::Int,
                scope.power == Power::Anything,
            ))
            .with(Variable::new(&label, &Type::String, false));
        (self.last_root, inner.may_wait) = (count, false);
        let removes = scope.power >= Power::Own && self.dice.percent(30);
        let body = self.block_between(&inner, if removes { &removal } else { "" }, 2, |_, _| {
            String::new()
        });
        Some(format!("{head} {body}"))
    }
}
