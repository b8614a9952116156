//! The rules that default bindings and a player's own must both obey.

use std::collections::{BTreeMap, BTreeSet};

use super::{Input, Origin, Table};

/// An input that two actions share while both can be active.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict {
    pub input: Input,
    /// In the action that is declared first.
    pub first: Position,
    pub second: Position,
}

/// Where an input is written: `table.actions[action].bindings[binding].parts[part]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub action: usize,
    pub binding: usize,
    pub part: usize,
}

impl Table {
    /// Each use of an input that clashes with an earlier action's, paired with the first such use.
    ///
    /// Chords and gestures are exempt, and so are actions that are made from one another or from the same
    /// action, and those whose contexts exclude each other.
    pub fn conflicts(&self) -> Vec<Conflict> {
        self.conflicts_in(&self.effective_contexts())
    }

    /// [`Table::conflicts`] for a player's own bindings, given the
    /// [effective contexts](Table::effective_contexts) of the defaults, which rebinding keeps.
    pub fn conflicts_in(&self, contexts: &[Option<Vec<usize>>]) -> Vec<Conflict> {
        let families: Vec<_> = (0..self.actions.len())
            .map(|action| self.family(action))
            .collect();
        let clash = |a: usize, b: usize| {
            families[a].is_disjoint(&families[b])
                && match (&contexts[a], &contexts[b]) {
                    (Some(ours), Some(theirs)) => ours.iter().any(|&our| {
                        theirs
                            .iter()
                            .any(|&their| !self.contexts[our].excludes(&self.contexts[their]))
                    }),
                    _ => true,
                }
        };
        let mut uses = BTreeMap::<Input, Vec<Position>>::new();
        let mut conflicts = Vec::new();
        for (input, second) in self.lone_inputs() {
            let earlier = uses.entry(input).or_default();
            if let Some(&first) = earlier
                .iter()
                .find(|first| clash(first.action, second.action))
            {
                conflicts.push(Conflict {
                    input,
                    first,
                    second,
                });
            }
            earlier.push(second);
        }
        conflicts
    }

    /// Rings of actions, each made from the next and the last from the first.
    pub fn cycles(&self) -> Vec<Vec<usize>> {
        self.walk().1
    }

    /// All actions, each after those that it is made from, unless they form a cycle.
    pub fn evaluation_order(&self) -> Vec<usize> {
        self.walk().0
    }

    /// For each action, the contexts in which it is active, or `None` if it always is.
    pub fn effective_contexts(&self) -> Vec<Option<Vec<usize>>> {
        let mut effective: Vec<Option<Vec<usize>>> = vec![None; self.actions.len()];
        for index in self.evaluation_order() {
            let action = &self.actions[index];
            let contexts = if action.contexts.is_empty() {
                let followed = action
                    .made_from()
                    .map(|source| effective[source].as_deref());
                followed
                    .collect::<Option<Vec<_>>>()
                    .unwrap_or_default()
                    .concat()
            } else {
                action.contexts.clone()
            };
            let contexts = Vec::from_iter(BTreeSet::from_iter(contexts));
            effective[index] = (!contexts.is_empty()).then_some(contexts);
        }
        effective
    }

    /// Whether a source is down only for a moment, so that it cannot be `held`.
    pub fn is_tap(&self, origin: Origin) -> bool {
        match origin {
            Origin::Input(input) => input.is_momentary(),
            Origin::Action(action) => self.actions[action].kind.is_event(),
            Origin::Pressed(_) | Origin::Released(_) => true,
        }
    }

    /// The inputs that stand outside chords and gestures, as written.
    fn lone_inputs(&self) -> Vec<(Input, Position)> {
        let mut found = Vec::new();
        for (action, declared) in self.actions.iter().enumerate() {
            for (binding, written) in declared.bindings.iter().enumerate() {
                for (part, chord) in written.parts.iter().enumerate() {
                    if let [source] = chord.members[..]
                        && let Origin::Input(input) = source.origin
                        && !chord.is_gesture()
                    {
                        found.push((
                            input,
                            Position {
                                action,
                                binding,
                                part,
                            },
                        ));
                    }
                }
            }
        }
        found
    }

    /// An action and all that it is made from, at any remove.
    fn family(&self, action: usize) -> BTreeSet<usize> {
        let mut family = BTreeSet::new();
        let mut waiting = vec![action];
        while let Some(member) = waiting.pop() {
            if family.insert(member) {
                waiting.extend(self.actions[member].made_from());
            }
        }
        family
    }

    /// A depth-first walk, giving the actions as it leaves them and the cycles that it meets.
    fn walk(&self) -> (Vec<usize>, Vec<Vec<usize>>) {
        let sources = |action: usize| BTreeSet::from_iter(self.actions[action].made_from());
        let mut seen = vec![false; self.actions.len()];
        let (mut order, mut cycles) = (Vec::new(), Vec::new());
        for root in 0..self.actions.len() {
            if std::mem::replace(&mut seen[root], true) {
                continue;
            }
            let mut path = vec![(root, sources(root))];
            while let Some((action, waiting)) = path.last_mut() {
                let Some(next) = waiting.pop_first() else {
                    order.push(*action);
                    path.pop();
                    continue;
                };
                if !std::mem::replace(&mut seen[next], true) {
                    path.push((next, sources(next)));
                } else if let Some(start) = path.iter().position(|(open, _)| *open == next) {
                    cycles.push(path[start..].iter().map(|(open, _)| *open).collect());
                }
            }
        }
        (order, cycles)
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Action, Context, Kind, Source, StatePath};
    use super::*;

    fn button(binding: impl Into<crate::input::Binding>) -> Action {
        Action::new("action", Kind::Button).bind(binding)
    }

    fn menu(state: &str) -> StatePath {
        StatePath::new("Menu").state(state)
    }

    #[test]
    fn a_conflict_gives_both_positions() {
        let walk = Action::new("walk", Kind::FullAxis).bind((Input::KEY_A, Input::KEY_D));
        let table = Table::new(
            1,
            [],
            [walk, button(Input::KEY_X).bind(Input::KEY_D.above(0.1))],
        );
        let first = Position {
            action: 0,
            binding: 0,
            part: 1,
        };
        let second = Position {
            action: 1,
            binding: 1,
            part: 0,
        };
        assert_eq!(
            table.conflicts(),
            [Conflict {
                input: Input::KEY_D,
                first,
                second
            }]
        );
    }

    #[test]
    fn only_paths_that_part_at_siblings_exclude_each_other() {
        let clash = |a: Context, b: Context| {
            let actions = [0, 1].map(|context| button(Input::KEY_A).within([context]));
            !Table::new(1, [a, b], actions).conflicts().is_empty()
        };
        let one = |path| Context::any_of([path]);
        let round = |state| menu("Play").field("round").state(state);
        let night = || StatePath::new("Sky").state("Night");
        assert!(!clash(one(menu("Main")), one(round("Fight"))));
        assert!(!clash(one(round("Ready")), one(round("Fight"))));
        assert!(!clash(
            one(menu("Main")).and_any_of([night()]),
            one(menu("Play"))
        ));
        assert!(clash(one(menu("Play")), one(round("Fight"))));
        assert!(clash(one(menu("Play").state("Boss")), one(round("Fight"))));
        assert!(clash(one(menu("Main")), one(night())));
        assert!(clash(
            Context::any_of([menu("Main"), menu("Play")]),
            one(menu("Play"))
        ));
    }

    #[test]
    fn chords_and_relatives_are_exempt() {
        let actions = [
            button(Input::KEY_A).bind(Input::KEY_A),
            button(Source::pressed(0)).bind(Input::KEY_A),
            button(Source::released(0)).bind(Input::KEY_A),
            button(Input::KEY_A + Input::KEY_B),
        ];
        assert_eq!(Table::new(1, [], actions).conflicts(), []);
    }

    #[test]
    fn an_action_without_a_context_follows_its_sources() {
        let actions = [
            button(Source::action(1)).bind(Input::KEY_B),
            button(Input::KEY_A).within([0]),
            button(Input::KEY_B).within([1]),
            button(Source::action(1)).bind(Source::action(4)),
            button(Input::KEY_C),
        ];
        let table = Table::new(
            1,
            ["Main", "Play"].map(|name| Context::any_of([menu(name)])),
            actions,
        );
        assert_eq!(
            table.effective_contexts(),
            [Some(vec![0]), Some(vec![0]), Some(vec![1]), None, None]
        );
        assert_eq!(
            (table.conflicts(), table.evaluation_order()),
            (vec![], vec![1, 0, 2, 4, 3])
        );
    }

    #[test]
    fn cycles_list_their_members() {
        let table = Table::new(
            1,
            [],
            [1, 2, 1, 3].map(|source| button(Source::action(source))),
        );
        assert_eq!(table.cycles(), [vec![1, 2], vec![3]]);
        assert_eq!(table.conflicts(), []);
    }
}
