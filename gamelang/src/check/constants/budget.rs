//! Bounds on the time and the memory that constants take.

use gamelang_builtins::{Cause, MAX_LENGTH};

use super::fold::{Folded, Stop};
use super::literal::{Items, Literal};

/// What all of a program's constants may take. An operation is one step.
const MOST_STEPS: u64 = 40_000_000;
/// The steps for making or copying an element, which so bound memory too. A byte of text takes one.
const ELEMENT: usize = 4;
/// How many bytes or elements a search or a shift goes over in a step.
const STRIDE: usize = 32;

#[derive(Clone, Copy, Default)]
pub(super) struct Budget {
    steps: u64,
}

impl Budget {
    pub fn left(self) -> usize {
        MOST_STEPS.saturating_sub(self.steps) as usize
    }

    pub fn spend(&mut self, steps: usize) -> Folded<()> {
        self.steps = self.steps.saturating_add(steps as u64);
        if self.steps > MOST_STEPS {
            let note = format!(
                "a program's constants may take {MOST_STEPS} steps, and {ELEMENT} go to each element that is made or copied"
            );
            return Err(Stop::limit("takes too much work", note));
        }
        Ok(())
    }

    pub fn skim(&mut self, length: usize) -> Folded<()> {
        self.spend(length / STRIDE)
    }

    pub fn make(&mut self, elements: usize) -> Folded<()> {
        self.spend(elements.saturating_mul(ELEMENT))
    }

    pub fn items(&mut self, items: impl IntoIterator<Item = Literal>) -> Folded<Items> {
        (items.into_iter().map(|it| self.make(1).map(|()| it))).collect()
    }

    pub fn list(&mut self, items: impl IntoIterator<Item = Literal>) -> Folded {
        self.items(items).map(Literal::List)
    }

    /// Of two entries with one key, the later stays.
    pub fn map(&mut self, mut entries: Vec<[Literal; 2]>) -> Folded {
        entries.reverse();
        self.sort(&mut entries, |[key, _]| key)?;
        entries.dedup_by(|[one, _], [other, _]| one.order(other).is_eq());
        self.items(entries.into_iter().flatten()).map(Literal::Map)
    }

    pub fn string(&mut self, text: impl Into<String>) -> Folded {
        let text = text.into();
        self.spend(ELEMENT + text.len())?;
        self.check_characters(&text)?;
        Ok(Literal::String(text.into()))
    }

    pub fn check_characters(&mut self, text: &str) -> Folded<()> {
        if text.len() > MAX_LENGTH {
            self.skim(text.len())?;
            if text.chars().count() > MAX_LENGTH {
                return Err(Cause::TooLarge.into());
            }
        }
        Ok(())
    }

    /// It is stable.
    pub fn sort<T>(&mut self, items: &mut [T], key: impl Fn(&T) -> &Literal) -> Folded<()> {
        let rounds = items.len().max(1).ilog2() as usize;
        for item in &*items {
            self.spend(Self::to_order(key(item)).saturating_mul(rounds))?;
        }
        items.sort_by(|one, other| key(one).order(key(other)));
        Ok(())
    }

    /// The steps for comparing a value that sorts with another.
    pub fn to_order(key: &Literal) -> usize {
        match key {
            Literal::String(text) => 1 + text.len() / STRIDE,
            _ => key.weight() as usize,
        }
    }

    /// As [`Items::find`].
    pub fn find(&mut self, map: &Items, key: &Literal) -> Folded<Result<usize, usize>> {
        self.spend(Self::to_order(key)).map(|()| map.find(key))
    }

    /// The language's `==`.
    pub fn equal(&mut self, one: &Literal, other: &Literal) -> Folded<bool> {
        self.spend(1)?;
        Ok(match (one, other) {
            (Literal::Null, Literal::Null) => true,
            (Literal::Plain(one), Literal::Plain(other)) => one == other,
            (Literal::String(one), Literal::String(other)) => {
                self.skim(one.len().min(other.len()))?;
                one == other
            }
            (Literal::Fields(one, _), Literal::Fields(other, _)) if one != other => false,
            _ => match one.items().zip(other.items()) {
                Some((these, those)) if these.len() == those.len() => {
                    for (this, that) in these.iter().zip(those.iter()) {
                        if !self.equal(this, that)? {
                            return Ok(false);
                        }
                    }
                    true
                }
                _ => false,
            },
        })
    }

    /// As [`Items::edit`].
    pub fn edit<'i>(&mut self, items: &'i mut Items) -> Folded<&'i mut Vec<Literal>> {
        self.make(items.shared())?;
        Ok(items.edit())
    }
}
