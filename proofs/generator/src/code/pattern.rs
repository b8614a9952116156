//! `match` and `is`.

use crate::Generator;
use crate::marks;
use crate::model::MachineKind;
use crate::scope::{Power, Scope, Variable};
use crate::types::listed;
use crate::types::{Field, Record, Type};

type Body<'a> = &'a dyn Fn(&mut Generator, &Scope) -> String;

impl Generator {
    pub(crate) fn match_expression(&mut self, scope: &Scope, ty: &Type) -> Option<String> {
        let text = self.matching(scope, ", ", &|it, scope| it.block_giving(scope, ty))?;
        Some(format!("({text})"))
    }

    pub(crate) fn match_statement(&mut self, scope: &Scope) -> Option<String> {
        let separator = if scope.is_in_expression { ", " } else { "\n" };
        self.matching(scope, separator, &|it, scope| it.block(scope, 2))
    }

    pub(crate) fn is_test(&mut self, scope: &Scope) -> Option<String> {
        let ty = self.type_where(scope, has_patterns)?;
        Some(format!(
            "({} is {})",
            self.operand(scope, &ty),
            self.pattern(&ty, &mut None)
        ))
    }

    fn matching(&mut self, scope: &Scope, separator: &str, body: Body) -> Option<String> {
        if self.dice.percent(12) && scope.power > Power::Constant {
            return self.match_on_states(scope, separator, body);
        }
        let ty = self.type_where(scope, has_patterns)?;
        let (subject, mut arms) = (self.operand(scope, &ty), Vec::new());
        for _ in 0..self.dice.between(0, 2) {
            let mut inner = Some(scope.clone());
            let pattern = self.pattern(&ty, &mut inner);
            let inner = inner?;
            let guard = match self.dice.percent(35) {
                true => format!(" if {}", self.operand(&inner.detached(), &Type::Boolean)),
                false => String::new(),
            };
            arms.push(format!("{pattern}{guard} => {}", body(self, &inner)));
        }
        match &ty {
            Type::Enum(choice) if self.dice.percent(50) => {
                for variant in &choice.variants {
                    arms.push(format!("{} => {}", variant.name, body(self, scope)));
                }
            }
            Type::Optional(held) if self.dice.percent(60) => {
                let name = self.new_local(scope);
                let inner = scope.clone().with(Variable::new(&name, held, false));
                arms.push(format!("null => {}", body(self, scope)));
                arms.push(format!("{name} => {}", body(self, &inner)));
            }
            _ => arms.push(format!("_ => {}", body(self, scope))),
        }
        Some(format!("match {subject} {{ {} }}", arms.join(separator)))
    }

    fn match_on_states(&mut self, scope: &Scope, separator: &str, body: Body) -> Option<String> {
        let machines = self.model.machines.iter();
        let machine = (self.dice).pick(machines.filter(|it| it.kind == MachineKind::GameWide))?;
        let mut arms = Vec::new();
        for _ in 0..self.dice.between(1, 3) {
            let state = self.dice.pick(&machine.paths)?;
            arms.push(format!("{} => {}", state.text, body(self, scope)));
        }
        arms.push(format!("_ => {}", body(self, scope)));
        Some(format!(
            "match {} {{ {} }}",
            machine.root.name,
            arms.join(separator)
        ))
    }

    /// One that can fail to match. It binds names only if there is a scope to put them in.
    pub(super) fn pattern(&mut self, ty: &Type, scope: &mut Option<Scope>) -> String {
        if self.dice.percent(15) {
            return format!(
                "{} | {}",
                self.pattern(ty, &mut None),
                self.pattern(ty, &mut None)
            );
        }
        match ty {
            Type::Int => self.dice.word(&["0", "1", "2", "-1"]).to_owned(),
            Type::Long => self.dice.word(&["0", "-1", "5_000_000_000"]).to_owned(),
            Type::Tuple(_) => {
                marks::form("a tuple's pattern", self.parts_pattern(&ty.fields(), scope))
            }
            Type::Boolean => self.dice.word(&["true", "false"]).to_owned(),
            Type::String => self.dice.word(&[r#""a""#, r#""""#, r#""\{\"""#]).to_owned(),
            Type::Optional(held) if has_patterns(held) && self.dice.percent(60) => {
                self.pattern(held, scope)
            }
            Type::Optional(_) => "null".to_owned(),
            Type::Enum(choice) => {
                let variant = &choice.variants[self.dice.below(choice.variants.len())];
                self.fields_pattern(variant, scope)
            }
            Type::Record(record) => self.fields_pattern(record, scope),
            _ => "_".to_owned(),
        }
    }

    fn fields_pattern(&mut self, record: &Record, scope: &mut Option<Scope>) -> String {
        if record.fields.is_empty() {
            return record.name.clone();
        }
        record.name.clone() + &self.parts_pattern(&record.fields, scope)
    }

    fn parts_pattern(&mut self, fields: &[Field], scope: &mut Option<Scope>) -> String {
        let mut parts = Vec::new();
        for field in fields {
            let binds = self.dice.percent(50) && !matches!(field.ty, Type::Optional(_));
            parts.push(match scope.take_if(|_| binds) {
                Some(outer) => {
                    let name = self.new_local(&outer);
                    *scope = Some(outer.with(Variable::new(&name, &field.ty, false)));
                    name
                }
                None if has_patterns(&field.ty) && self.dice.percent(50) => {
                    self.pattern(&field.ty, scope)
                }
                None => "_".to_owned(),
            });
        }
        format!("({})", listed(parts))
    }
}

pub(super) fn has_patterns(ty: &Type) -> bool {
    match ty {
        Type::Record(record) => record.is_struct,
        _ => matches!(
            ty,
            Type::Tuple(_)
                | Type::Long
                | Type::Int
                | Type::Boolean
                | Type::String
                | Type::Optional(_)
                | Type::Enum(_)
        ),
    }
}
