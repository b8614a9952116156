//! Places, to read and to write.

use crate::Generator;
use crate::marks;
use crate::model::MachineKind;
use crate::scope::{Power, Scope, Variable};
use crate::types::Type;

impl Generator {
    pub(crate) fn readable(&mut self, scope: &Scope, ty: &Type) -> Option<String> {
        self.place(scope, ty, self.roots(scope))
    }

    pub(crate) fn writable(&mut self, scope: &Scope, ty: &Type) -> Option<String> {
        let place = self.place(scope, ty, self.writable_roots(scope));
        // A `!` gives a copy of a handle.
        place.filter(|it| scope.may_change(ty) && !(*ty == Type::Entity && it.ends_with('!')))
    }

    /// A writable place whose type passes the test.
    pub(crate) fn target(
        &mut self,
        scope: &Scope,
        test: impl Fn(&Type) -> bool,
    ) -> Option<(String, Type)> {
        let roots = self.writable_roots(scope);
        let mut types = (0..8).filter_map(|_| Some(self.part_of(&self.dice.pick(&roots)?.ty)));
        let ty = types.find(|it| test(it) && scope.may_change(it) && scope.can_make(it))?;
        Some((self.place(scope, &ty, roots)?, ty))
    }

    pub(crate) fn some_root(&self, scope: &Scope) -> Option<Type> {
        self.dice.pick(&self.roots(scope)).map(|root| root.ty)
    }

    fn writable_roots(&self, scope: &Scope) -> Vec<Variable> {
        let mut roots = self.roots(scope);
        roots.retain(|root| root.is_writable);
        roots
    }

    fn roots(&self, scope: &Scope) -> Vec<Variable> {
        let (model, is_free) = (&self.model, scope.power == Power::Anything);
        let constants = model.constants.iter();
        let mut roots = Vec::from_iter(constants.map(|it| Variable::new(&it.name, &it.ty, false)));
        // Twice, to be chosen more often.
        let values = scope
            .variables
            .iter()
            .filter(|it| !matches!(it.ty, Type::Reserved | Type::Rule(..)));
        roots.extend(values.clone().chain(values).cloned());
        if scope.power == Power::Constant {
            return roots;
        }
        for resource in &model.resources {
            let ty = Type::Record(resource.clone());
            roots.push(Variable::new(&resource.name, &ty, is_free));
        }
        for handle in &scope.variables {
            for part in &handle.parts {
                let name = format!("{}[{}]", handle.name, part.name);
                roots.extend(part.ty().map(|ty| Variable {
                    is_buffered: part.is_whole(),
                    ..Variable::new(&name, &ty, is_free)
                }));
            }
        }
        for machine in (model.machines.iter()).filter(|it| it.kind == MachineKind::GameWide) {
            let state = self
                .dice
                .pick(&machine.paths)
                .filter(|_| self.dice.percent(10));
            let (path, fields) = match &state {
                Some(state) => (format!(".{}", state.text), &state.fields),
                None => (String::new(), &machine.root.fields),
            };
            for field in fields {
                let name = format!("{}{path}.{}", machine.root.name, field.name);
                roots.push(Variable::new(&name, &field.ty, is_free));
            }
        }
        if model.has_externs && is_free {
            roots.push(Variable::new("ledger.total", &Type::Int, true));
            roots.push(Variable::new("ledger.entries", &Type::Int.list(), true));
        }
        roots
    }

    fn place(&mut self, scope: &Scope, ty: &Type, mut roots: Vec<Variable>) -> Option<String> {
        let risk = match self.dice.below(25) {
            _ if scope.power == Power::Constant => Risk::None,
            0 => Risk::Any,
            1..=7 => Risk::Index,
            _ => Risk::None,
        };
        roots.retain(|root| reaches(&root.ty, ty, risk));
        let again = roots.iter().find(|root| root.name == self.last_root);
        let root = match again {
            Some(root) if self.dice.percent(45) => root.clone(),
            _ => self.dice.pick(&roots)?,
        };
        self.last_root.clone_from(&root.name);
        let previous = self
            .dice
            .maybe(if root.is_buffered { 12 } else { 0 }, ".previous");
        let (mut text, mut reached) = (format!("{}{previous}", root.name), root.ty);
        while reached != *ty {
            (text, reached) = self.step(scope, &text, &reached, ty, risk)?;
        }
        Some(text)
    }

    fn step(
        &mut self,
        scope: &Scope,
        text: &str,
        from: &Type,
        to: &Type,
        risk: Risk,
    ) -> Option<(String, Type)> {
        let (step, next) = match from {
            Type::Optional(held) => ("!".to_owned(), (**held).clone()),
            Type::List(element) => (
                format!("[{}]", self.index(scope, text)),
                (**element).clone(),
            ),
            Type::Map(key, value) => {
                let key = self.operand(&scope.at_most(1), key);
                (format!("[{key}]"), (**value).clone())
            }
            _ => {
                let fields = from.fields();
                let field = self
                    .dice
                    .pick(fields.iter().filter(|it| reaches(&it.ty, to, risk)))?;
                match from {
                    Type::Tuple(_) => (
                        marks::form("a tuple's part", format!(".{}", field.name)),
                        field.ty,
                    ),
                    _ => (format!(".{}", field.name), field.ty),
                }
            }
        };
        Some((format!("{text}{step}"), next))
    }

    /// Mostly one that the list has.
    pub(crate) fn index(&mut self, scope: &Scope, list: &str) -> String {
        if scope.depth == 0 || list.len() > 60 || self.dice.percent(40) {
            return "0".to_owned();
        }
        let number = self.operand(scope, &Type::Int);
        format!("wrap({number}, max(1, {list}.len()))")
    }
}

/// Which steps that can fault a place may take.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Risk {
    None,
    Index,
    Any,
}

fn reaches(from: &Type, to: &Type, risk: Risk) -> bool {
    from == to
        || match from {
            Type::List(inner) => risk >= Risk::Index && reaches(inner, to, risk),
            Type::Optional(inner) | Type::Map(_, inner) => {
                risk == Risk::Any && reaches(inner, to, risk)
            }
            _ => from.fields().iter().any(|it| reaches(&it.ty, to, risk)),
        }
}
