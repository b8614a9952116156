//! The methods of collections that change them, or that can fault.

use std::rc::Rc;

use crate::Generator;
use crate::marks;
use crate::scope::{Power, Scope};
use crate::types::{Bound, Type};

impl Generator {
    pub(crate) fn out_of_collection(&mut self, scope: &Scope, ty: &Type) -> Option<String> {
        match ty {
            Type::Int | Type::Boolean if self.dice.percent(70) => self.question(scope, ty),
            Type::Optional(held) => self.element(scope, held),
            Type::List(element) => self.derived_list(scope, element),
            _ if self.dice.percent(15) => {
                let list = self.writable(scope, &ty.list())?;
                Some(format!("{list}.removeAt({})", self.index(scope, &list)))
            }
            _ if self.dice.percent(20) => Some(format!("{}[0]", self.operand(scope, &ty.list()))),
            _ => None,
        }
    }

    /// A call of a method that changes a collection.
    pub(crate) fn mutation(&mut self, scope: &Scope) -> Option<String> {
        let (place, ty) = self.target(scope, Type::is_collection)?;
        let call = match (&ty, self.dice.below(15)) {
            (_, 0) => ".clear()".to_owned(),
            (Type::Set(key), 1..=5) => marks::form(
                "a set's remove",
                format!(".remove({})", self.expected(scope, key)),
            ),
            (Type::Set(key), _) => marks::form(
                "a set's insert",
                format!(".insert({})", self.expected(scope, key)),
            ),
            (Type::Map(key, _), 1..=3) => format!(".remove({})", self.expected(scope, key)),
            (Type::Map(key, value), _) => {
                format!(
                    "[{}] = {}",
                    self.expected(scope, key),
                    self.expected(scope, value)
                )
            }
            (_, 1) => self.dice.word(&[".pop()", ".reverse()"]).to_owned(),
            (_, 2) if scope.power >= Power::Own => ".shuffle()".to_owned(),
            (Type::List(element), 3) if element.meets(Bound::Ordered) => ".sort()".to_owned(),
            (Type::List(element), 4) => format!(".sortBy({})", self.ranking(scope, element)),
            (Type::List(element), 5) if scope.power > Power::Constant => {
                format!(
                    ".insert({}, {})",
                    self.index(scope, &place),
                    self.expected(scope, element)
                )
            }
            (Type::List(element), 6) => format!(" += [{}]", self.operand(scope, element)),
            (Type::List(_), 7) if scope.power > Power::Constant => {
                format!(
                    ".swap({}, {})",
                    self.index(scope, &place),
                    self.index(scope, &place)
                )
            }
            (Type::List(element), 8) => {
                format!(
                    ".retain({})",
                    self.element_rule(scope, element, &Type::Boolean)
                )
            }
            // A function of the program's own would come first.
            (Type::List(element), 9) if !self.names.has_lower_case("remove") => marks::form(
                "a list's remove",
                format!(".remove({})", self.operand(scope, element)),
            ),
            (Type::List(element), _) => format!(".push({})", self.expected(scope, element)),
            _ => return None,
        };
        Some(format!("{place}{call}"))
    }

    fn question(&mut self, scope: &Scope, answer: &Type) -> Option<String> {
        let ty = self.type_where(scope, Type::is_collection)?;
        let collection = self.operand(scope, &ty);
        let call = match (&ty, self.dice.below(3)) {
            _ if *answer == Type::Int => "len()".to_owned(),
            (Type::List(element), 0) => {
                format!("any({})", self.element_rule(scope, element, answer))
            }
            (Type::List(item) | Type::Map(item, _), 1) | (Type::Set(item), 0 | 1) => {
                format!("contains({})", self.operand(scope, item))
            }
            _ => "isEmpty()".to_owned(),
        };
        Some(format!("{collection}.{call}"))
    }

    /// An optional that a collection gives. Its elements may be optional themselves.
    fn element(&mut self, scope: &Scope, held: &Type) -> Option<String> {
        let element = if self.dice.percent(10) {
            held.optional()
        } else {
            held.clone()
        };
        let (list, key) = (element.list(), self.key_type());
        let map = Type::Map(Rc::new(key.clone()), Rc::new(element.clone()));
        let (collection, call) = match self.dice.below(9) {
            0 => (self.writable(scope, &list)?, "pop()".to_owned()),
            1 => (
                self.writable(scope, &map)?,
                format!("remove({})", self.operand(scope, &key)),
            ),
            2 if self.has_maps => (
                self.operand(scope, &map),
                format!("get({})", self.operand(scope, &key)),
            ),
            3 if scope.power >= Power::Own => (self.operand(scope, &list), "pick()".to_owned()),
            4 if *held == Type::Int => {
                let sought = self.stored_type(1);
                (
                    self.operand(scope, &sought.list()),
                    format!("indexOf({})", self.operand(scope, &sought)),
                )
            }
            5 | 6 => {
                let method = self.dice.word(&["minBy", "maxBy"]);
                (
                    self.operand(scope, &list),
                    format!("{method}({})", self.ranking(scope, &element)),
                )
            }
            _ => (
                self.operand(scope, &list),
                self.dice.word(&["first()", "last()"]).to_owned(),
            ),
        };
        Some(format!("{collection}.{call}"))
    }

    /// It is never twice as long as one that is stored.
    fn derived_list(&mut self, scope: &Scope, element: &Type) -> Option<String> {
        let map =
            |key: &Type, value: &Type| Type::Map(Rc::new(key.clone()), Rc::new(value.clone()));
        let (source, call) = match self.dice.below(7) {
            0 => {
                return Some(format!(
                    "({} + [{}])",
                    self.operand(scope, &element.list()),
                    self.operand(scope, element)
                ));
            }
            1 => {
                return Some(format!(
                    "[{}; wrap({}, 4)]",
                    self.operand(scope, element),
                    self.operand(scope, &Type::Int)
                ));
            }
            2 => (element.list(), "slice(0, 1)".to_owned()),
            3 if self.has_maps => (map(&self.key_type(), element), "values()".to_owned()),
            4 if self.has_maps && element.is_key() => {
                (map(element, &self.stored_type(0)), "keys()".to_owned())
            }
            5 => (
                element.list(),
                format!(
                    "filter({})",
                    self.element_rule(scope, element, &Type::Boolean)
                ),
            ),
            _ => {
                let source = self.type_where(scope, |ty| matches!(ty, Type::List(_)))?;
                let Type::List(from) = &source else {
                    return None;
                };
                let call = format!("map({})", self.element_rule(scope, from, element));
                (source, call)
            }
        };
        Some(format!("{}.{call}", self.operand(scope, &source)))
    }

    fn ranking(&mut self, scope: &Scope, element: &Type) -> String {
        self.element_rule(scope, element, &self.ordered_type())
    }

    pub(super) fn element_rule(&mut self, scope: &Scope, element: &Type, result: &Type) -> String {
        self.rule(scope, std::slice::from_ref(element), result)
    }
}
