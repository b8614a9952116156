//! What a constant folds to. Literals share their parts until one is changed, so a copy costs nothing.

use std::cell::OnceCell;
use std::cmp::Ordering;
use std::rc::Rc;

use gamelang_builtins::Plain;

/// A value without its type. An optional that is not null is just what it holds.
#[derive(Clone, Default)]
pub(super) enum Literal {
    /// It also stands for no value.
    #[default]
    Null,
    Plain(Plain),
    String(Rc<String>),
    /// Those of this variant of an enum, or with 0 those of a record or a tuple.
    Fields(usize, Items),
    List(Items),
    /// Keys and values by turns, ordered by key. A set's values are `true`.
    Map(Items),
}

/// A sequence of literals, which may be one literal many times over.
#[derive(Clone)]
pub(super) struct Items(Rc<Run>);

#[derive(Clone)]
struct Run {
    pattern: Vec<Literal>,
    /// More than 1 only for a pattern of one literal.
    times: usize,

    weight: OnceCell<u64>,
}

impl<T: Into<Plain>> From<T> for Literal {
    fn from(value: T) -> Self {
        Self::Plain(value.into())
    }
}

impl Literal {
    pub fn plain(&self) -> Option<Plain> {
        match self {
            Self::Plain(value) => Some(*value),
            _ => None,
        }
    }

    pub fn whole(&self) -> Option<i64> {
        match self.plain()? {
            Plain::Int(number) => Some(number.into()),
            Plain::Long(number) => Some(number),
            _ => None,
        }
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Self::Plain(Plain::Boolean(true)))
    }

    pub fn items(&self) -> Option<&Items> {
        match self {
            Self::Fields(_, items) | Self::List(items) | Self::Map(items) => Some(items),
            _ => None,
        }
    }

    /// How many values and bytes of text it would take if nothing were shared.
    pub fn weight(&self) -> u64 {
        match self {
            Self::String(text) => 1 + text.len() as u64,
            _ => self.items().map_or(0, Items::weight).saturating_add(1),
        }
    }

    /// What is left of `room` after one for each of its values. A list or a map never fits.
    pub fn fit(&self, room: usize) -> Option<usize> {
        let room = room.checked_sub(1)?;
        match self {
            Self::List(_) | Self::Map(_) => None,
            Self::Fields(_, items) => items.iter().try_fold(room, |room, item| item.fit(room)),
            _ => Some(room),
        }
    }

    /// The order in which values of one type sort, with NaN last.
    pub fn order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Plain(one), Self::Plain(two)) => {
                (one.partial_cmp(two)).unwrap_or_else(|| self.has_nan().cmp(&other.has_nan()))
            }
            (Self::String(one), Self::String(other)) => one.cmp(other),
            (Self::Fields(one, these), Self::Fields(other, those)) => {
                let parts = these
                    .iter()
                    .zip(those.iter())
                    .map(|(this, that)| this.order(that));
                let mut orders = [one.cmp(other)].into_iter().chain(parts);
                orders.find(|it| it.is_ne()).unwrap_or(Ordering::Equal)
            }
            _ => Ordering::Equal,
        }
    }

    /// The same for `<` and its like, all of which are false if a NaN decides.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Plain(one), Self::Plain(other)) => one.partial_cmp(other),
            (Self::Fields(one, these), Self::Fields(other, those)) if one == other => {
                let mut parts = these
                    .iter()
                    .zip(those.iter())
                    .map(|(this, that)| this.compare(that));
                parts
                    .find(|it| *it != Some(Ordering::Equal))
                    .unwrap_or(Some(Ordering::Equal))
            }
            _ => Some(self.order(other)),
        }
    }

    /// For a value that sorts.
    pub fn has_nan(&self) -> bool {
        match self {
            Self::Plain(value) => value.partial_cmp(value).is_none(),
            _ => self.items().is_some_and(|it| it.iter().any(Self::has_nan)),
        }
    }
}

impl Items {
    pub fn repeat(item: Literal, times: usize) -> Self {
        match times {
            0 => Self::from_iter([]),
            _ => Self::new(vec![item], times),
        }
    }

    fn new(pattern: Vec<Literal>, times: usize) -> Self {
        let weight = OnceCell::new();
        Self(Rc::new(Run {
            pattern,
            times,
            weight,
        }))
    }

    pub fn len(&self) -> usize {
        self.0.pattern.len() * self.0.times
    }

    pub fn get(&self, index: usize) -> Option<&Literal> {
        (index < self.len()).then(|| &self.0.pattern[index % self.0.pattern.len()])
    }

    pub fn iter(&self) -> impl Iterator<Item = &Literal> {
        self.0.pattern.iter().cycle().take(self.len())
    }

    /// The one literal that it holds many times over.
    pub fn repeated(&self) -> Option<&Literal> {
        self.0.pattern.first().filter(|_| self.0.times > 1)
    }

    /// The items of a map, as its keys and values.
    pub fn entries(&self) -> &[[Literal; 2]] {
        self.0.pattern.as_chunks().0
    }

    /// The position among the items at which a map has the key, or would have it.
    pub fn find(&self, key: &Literal) -> Result<usize, usize> {
        let entry = self
            .entries()
            .binary_search_by(|[other, _]| other.order(key));
        entry.map(|it| it * 2).map_err(|it| it * 2)
    }

    /// How many items [`Self::edit`] has to copy.
    pub fn shared(&self) -> usize {
        match (Rc::strong_count(&self.0), self.0.times) {
            (1, 1) => 0,
            _ => self.len(),
        }
    }

    pub fn edit(&mut self) -> &mut Vec<Literal> {
        let run = Rc::make_mut(&mut self.0);
        if run.times > 1 {
            run.pattern = vec![run.pattern[0].clone(); std::mem::replace(&mut run.times, 1)];
        }
        run.weight.take();
        &mut run.pattern
    }

    fn weight(&self) -> u64 {
        *self.0.weight.get_or_init(|| {
            let once = (self.0.pattern.iter().map(Literal::weight)).fold(0, u64::saturating_add);
            once.saturating_mul(self.0.times as u64)
        })
    }
}

impl FromIterator<Literal> for Items {
    fn from_iter<All: IntoIterator<Item = Literal>>(items: All) -> Self {
        Self::new(Vec::from_iter(items), 1)
    }
}
