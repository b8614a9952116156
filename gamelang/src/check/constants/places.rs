//! Variables, as the folder reads and writes them.

use std::mem;

use gamelang_builtins::Cause;

use super::budget::Budget;
use super::fold::{Folded, Folder, Stop};
use super::literal::Literal;
use super::methods;
use crate::check::prelude::*;

#[derive(Clone)]
pub(super) enum Variable {
    Value(Literal),
    /// A `mut` parameter: the position of a `Value` on the stack, and the way into that.
    Alias(usize, Vec<Key>),
}

/// A step whose index has been evaluated.
#[derive(Clone)]
pub(super) enum Key {
    Field(usize),
    /// With its type, for a fault.
    Index(Literal, Type),
    Unwrap,
    Variant(usize),
}

impl Default for Variable {
    fn default() -> Self {
        Self::Value(Literal::Null)
    }
}

impl Folder<'_> {
    pub(super) fn bind(&mut self, local: LocalId, value: Literal) {
        self.stack[self.frame + local.index()] = Variable::Value(value);
    }

    pub(super) fn read(&mut self, place: &Place) -> Folded {
        let mut value = self.root(place)?;
        for step in &place.steps {
            let key = self.key(step)?;
            self.budget.spend(key.steps())?;
            value = part(self.program, &value, &key)?;
        }
        Ok(value)
    }

    pub(super) fn exists(&mut self, place: &Place) -> Folded<bool> {
        let (root, program) = (self.root(place)?, self.program);
        let keys = place
            .steps
            .iter()
            .map(|it| self.key(it))
            .collect::<Folded<Vec<_>>>()?;
        Ok((keys.iter())
            .try_fold(root, |it, key| part(program, &it, key))
            .is_ok())
    }

    pub(super) fn argument(&mut self, argument: &Argument) -> Folded<Variable> {
        match argument {
            Argument::Value(value) => self.fold(value).map(Variable::Value),
            Argument::Place(place) => {
                let alias = self.locate(place)?;
                self.load(&alias).map(|_| alias)
            }
        }
    }

    pub(super) fn load(&self, variable: &Variable) -> Folded {
        match variable {
            Variable::Value(value) => Ok(value.clone()),
            Variable::Alias(position, keys) => {
                let root = self.load(&self.stack[*position])?;
                keys.iter()
                    .try_fold(root, |it, key| part(self.program, &it, key))
            }
        }
    }

    pub(super) fn store(&mut self, alias: &Variable, value: Literal) -> Folded<()> {
        self.change(alias, |_, it| {
            *it = value;
            Ok(())
        })
    }

    pub(super) fn assign(
        &mut self,
        place: &Place,
        operator: Option<Binary>,
        value: &Expr,
    ) -> Folded<()> {
        let (alias, rate) = (self.locate(place)?, self.program.settings.tick_rate);
        // In `x = x + y`, the old value has to go first, so that the sum can grow in place.
        let (left, operator, right) = match (operator, &value.kind) {
            (None, ExprKind::Binary(Binary::Add, left, right)) if place.ty.has_length() => {
                (Some(self.fold(left)?), Some(Binary::Add), self.fold(right)?)
            }
            _ => (None, operator, self.fold(value)?),
        };

        if (left.is_some() || operator.is_none())
            && matches!(place.steps.last(), Some(Step::Index(_)))
        {
            self.make_entry(&alias)?;
        }
        self.change(&alias, |budget, slot| {
            let old = left.unwrap_or(mem::take(slot));
            *slot = match operator {
                Some(operator) => methods::operate(budget, rate, old, operator, right)?,
                None => right,
            };
            Ok(())
        })
    }

    pub(super) fn mutate(&mut self, method: Builtin, place: &Place, arguments: &[Expr]) -> Folded {
        let alias = self.locate(place)?;
        let arguments = self.all(arguments)?;

        let result = self.change(&alias, |budget, it| {
            methods::mutate(budget, method, it, &arguments)
        })?;
        // A set's methods tell whether they have changed it.
        Ok(if place.ty.is_set() {
            result.is_true().into()
        } else {
            result
        })
    }

    /// Gives a map the key that is the last step of the way, if it lacks it.
    fn make_entry(&mut self, alias: &Variable) -> Folded<()> {
        let Variable::Alias(position, keys) = alias else {
            return Ok(());
        };
        let Some((Key::Index(key, _), way)) = keys.split_last() else {
            return Ok(());
        };
        let map = Variable::Alias(*position, way.to_vec());
        self.change(&map, |budget, it| match it {
            Literal::Map(items) => methods::insert_key(budget, items, key).map(drop),
            _ => Ok(()),
        })
    }

    fn change<T>(
        &mut self,
        alias: &Variable,

        change: impl FnOnce(&mut Budget, &mut Literal) -> Folded<T>,
    ) -> Folded<T> {
        let Variable::Alias(position, keys) = alias else {
            return Err(Stop::Reported);
        };
        let Variable::Value(root) = &mut self.stack[*position] else {
            return Err(Stop::Reported);
        };
        let mut value = root;
        for key in keys {
            self.budget.spend(key.steps())?;
            if let (Literal::Plain(vector), Key::Field(axis)) = (&*value, key) {
                let mut axes = Vec::from_iter(vector.axes().map(Literal::Plain));
                let result = change(&mut self.budget, axes.get_mut(*axis).ok_or(Stop::Reported)?);
                let axes = axes.iter().map_while(Literal::plain);
                let vector = vector.numeric().and_then(|it| it.vector_of(axes));
                *value = vector.map_or(Literal::Null, Literal::Plain);
                return result;
            }
            let Some(position) = position_of(self.program, value, key)? else {
                continue;
            };
            let (Literal::Fields(_, items) | Literal::List(items) | Literal::Map(items)) = value
            else {
                return Err(Stop::Reported);
            };
            let items = self.budget.edit(items)?;
            value = items.get_mut(position).ok_or(Stop::Reported)?;
        }
        change(&mut self.budget, value)
    }

    fn locate(&mut self, place: &Place) -> Folded<Variable> {
        let Root::Local(local) = place.root else {
            return Err(Stop::Reported);
        };
        let (position, mut keys) = match &self.stack[self.frame + local.index()] {
            Variable::Value(_) => (self.frame + local.index(), Vec::new()),
            Variable::Alias(position, keys) => (*position, keys.clone()),
        };
        for step in &place.steps {
            keys.push(self.key(step)?);
        }
        self.budget.spend(keys.len())?;
        Ok(Variable::Alias(position, keys))
    }

    fn root(&mut self, place: &Place) -> Folded {
        match &place.root {
            Root::Local(local) => {
                let variable = &self.stack[self.frame + local.index()];
                if let Variable::Alias(_, keys) = variable {
                    self.budget.spend(keys.iter().map(Key::steps).sum())?;
                }
                self.load(variable)
            }
            Root::Constant(id) => self.constant(*id),
            Root::Value(value) => self.fold(value),
            _ => Err(Stop::Reported),
        }
    }

    /// A constant that the program declares is known once it has been checked, unless it has an error.
    fn constant(&mut self, id: ConstantId) -> Folded {
        if let Some(literal) = self.known.get(&id) {
            return Ok(literal.clone());
        }
        let literal = self.fold(&self.program.constants[id].value)?;
        self.known.insert(id, literal.clone());
        Ok(literal)
    }

    fn key(&mut self, step: &Step) -> Folded<Key> {
        Ok(match step {
            Step::Field(field) => Key::Field(*field),
            Step::Index(index) => Key::Index(self.fold(index)?, index.ty.clone()),
            Step::Unwrap => Key::Unwrap,
            Step::Variant(variant) => Key::Variant(*variant),
            Step::Kept(_) => return Err(Stop::Reported),
        })
    }
}

impl Key {
    fn steps(&self) -> usize {
        match self {
            Self::Index(key, _) => Budget::to_order(key),
            _ => 1,
        }
    }
}

fn part(program: &Program, whole: &Literal, key: &Key) -> Folded {
    let found = match (whole, key) {
        (Literal::Plain(vector), Key::Field(axis)) => vector.axis(*axis).map(Literal::Plain),
        _ => match position_of(program, whole, key)? {
            Some(position) => whole.items().and_then(|it| it.get(position)).cloned(),
            None => Some(whole.clone()),
        },
    };
    found.ok_or(Stop::Reported)
}

/// Which of the literal's items the key leads to, if it does not lead to the literal itself.
fn position_of(program: &Program, whole: &Literal, key: &Key) -> Folded<Option<usize>> {
    Ok(Some(match (key, whole) {
        (Key::Field(field), _) => *field,
        (Key::Unwrap, Literal::Null) => return Err(Cause::Null.into()),
        (Key::Unwrap, _) => return Ok(None),
        (Key::Variant(wanted), Literal::Fields(held, _)) if wanted == held => 0,
        (Key::Variant(_), _) => {
            return Err(Cause::MissingComponent("variant of that name".into()).into());
        }
        (Key::Index(key, ty), Literal::Map(items)) => {
            1 + items.find(key).map_err(|_| {
                let text = key.text(program, ty, Format::default(), 200);
                Cause::BadKey(text.unwrap_or_else(|| "…".to_owned()).into())
            })?
        }
        (Key::Index(index, _), Literal::List(items)) => methods::position(index, items.len(), 0)?,
        (Key::Index(..), _) => return Err(Stop::Reported),
    }))
}
