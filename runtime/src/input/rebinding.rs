//! Replacing a player's bindings while the game runs.

use std::sync::Arc;

use super::sampler::Layout;
use super::{Action, Binding, BindingError, Chord, Controls, Kind, Origin, Source, Table};

/// The most bindings of an action, and members of a chord, that a player may set.
const MAX_COUNT: usize = 64;

impl Controls {
    /// A player's actions with their present bindings, in the order declared. There are none for a
    /// player that the game does not have.
    pub fn actions(&self, player: usize) -> &[Action] {
        self.layouts
            .get(player)
            .map_or(&[], |layout| &layout.table.actions)
    }

    /// A binding as a program would write it, such as `(KEY_LEFT, KEY_RIGHT)`.
    pub fn describe(&self, binding: &Binding) -> String {
        let parts: Vec<_> = binding
            .parts
            .iter()
            .map(|chord| self.describe_chord(chord))
            .collect();
        if parts.len() == 1 {
            parts.concat()
        } else {
            format!("({})", parts.join(", "))
        }
    }

    /// Replaces one of an action's bindings for a player, or adds one if `position` is their number.
    ///
    /// The action stays in its contexts. If the new input is held, it counts as down but not as pressed.
    ///
    /// ```
    /// # use gamelang_runtime::input::{Action, Controls, Input, Kind, Table};
    /// # let jump = Action::new("jump", Kind::Button).bind(Input::KEY_C);
    /// # let fire = Action::new("fire", Kind::Event).bind(Input::KEY_X);
    /// # let mut controls = Controls::new(Table::new(1, [], [jump, fire]));
    /// controls.rebind("jump", 0, 0, Input::KEY_SPACE)?;
    /// let refused = controls.rebind("fire", 0, 0, Input::KEY_SPACE).unwrap_err();
    /// assert_eq!(refused.conflict(), Some((Input::KEY_SPACE, ["jump", "fire"])));
    /// # Ok::<(), gamelang_runtime::input::BindingError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`set_bindings`](Self::set_bindings), or if `position` is past their number.
    pub fn rebind(
        &mut self,
        action: &str,
        player: usize,
        position: usize,
        binding: impl Into<Binding>,
    ) -> Result<(), BindingError> {
        let mut bindings = self.table(player)?.actions[self.find_action(action)?]
            .bindings
            .clone();
        let count = bindings.len();
        match bindings.get_mut(position) {
            Some(old) => *old = binding.into(),
            None if position == count => bindings.push(binding.into()),
            None => {
                let message = format!(
                    "`{action}` has no binding {position}; a new one would be number {count}"
                );
                return Err(BindingError::new(message));
            }
        }
        self.set_bindings(player, [(action, bindings)])
    }

    /// Replaces all the bindings of several actions at once, so that two can swap their inputs. An
    /// action may be left with none.
    ///
    /// # Errors
    ///
    /// If there is no such player or action, or the compiler would refuse the bindings.
    pub fn set_bindings<'a>(
        &mut self,
        player: usize,
        changes: impl IntoIterator<Item = (&'a str, Vec<Binding>)>,
    ) -> Result<(), BindingError> {
        let mut table = self.table(player)?.clone();
        for (name, bindings) in changes {
            let action = self.find_action(name)?;
            self.check_shape(action, &bindings)?;
            table.actions[action].bindings = bindings;
        }
        self.check_rules(&table, player)
            .map_err(|(error, _)| error)?;
        self.install(table, player);
        Ok(())
    }

    /// Gives a player the program's own bindings again.
    pub fn reset_bindings(&mut self, player: usize) {
        if let Some(layout) = self.layouts.get_mut(player) {
            *layout = self.defaults.clone();
            self.settled = false;
        }
    }

    pub(super) fn install(&mut self, table: Table, player: usize) {
        self.layouts[player] = Arc::new(Layout::new(table, self.tick_rate));
        self.settled = false;
    }

    pub(super) fn table(&self, player: usize) -> Result<&Table, BindingError> {
        self.layouts
            .get(player)
            .map(|layout| &layout.table)
            .ok_or_else(|| {
                BindingError::new(format!(
                    "there is no player {player} in a game with `players = {}`",
                    self.players()
                ))
            })
    }

    pub(super) fn action_names(&self) -> impl Iterator<Item = &str> {
        self.defaults
            .table
            .actions
            .iter()
            .map(|action| action.name.as_str())
    }

    pub(super) fn find_action(&self, name: &str) -> Result<usize, BindingError> {
        self.defaults
            .table
            .find(name)
            .ok_or_else(|| BindingError::unknown("action", name, self.action_names()))
    }

    /// Checks what the compiler checks of one declaration's bindings.
    pub(super) fn check_shape(
        &self,
        action: usize,
        bindings: &[Binding],
    ) -> Result<(), BindingError> {
        let Action { name, kind, .. } = &self.defaults.table.actions[action];
        let refuse =
            |problem: &str| BindingError::new(format!("in `{} {name}`, {problem}", kind.keyword()));
        if bindings.len() > MAX_COUNT {
            return Err(refuse(&format!(
                "there may be at most {MAX_COUNT} bindings"
            )));
        }
        for binding in bindings {
            if binding.parts.len() != kind.parts() {
                return Err(refuse(match kind.parts() {
                    1 => "each binding is one input or chord",
                    2 => "each binding has two parts: minus and plus",
                    _ => "each binding has four parts: x minus, x plus, y minus and y plus",
                }));
            }
            if let Some(problem) = binding
                .sources()
                .find_map(|source| self.problem_with(source))
                .or_else(|| (binding.parts.iter()).find_map(|it| self.problem_in(it, *kind)))
            {
                return Err(refuse(&problem));
            }
        }
        Ok(())
    }

    /// Checks what concerns several actions. An error comes with the actions involved.
    pub(super) fn check_rules(
        &self,
        table: &Table,
        player: usize,
    ) -> Result<(), (BindingError, Vec<usize>)> {
        let name = |action: usize| table.actions[action].name.as_str();
        if let Some(cycle) = table.cycles().into_iter().next() {
            let ring = Vec::from_iter(cycle.iter().chain(&cycle[..1]).map(|&action| name(action)));
            let message = format!(
                "an action cannot be made from itself: {}",
                ring.join(" -> ")
            );
            return Err((BindingError::new(message), cycle));
        }
        if let Some(conflict) = table.conflicts_in(&self.contexts).first() {
            let actions = [conflict.first.action, conflict.second.action];
            return Err((
                BindingError::shared(conflict.input, actions.map(name), player),
                actions.into(),
            ));
        }
        Ok(())
    }

    /// Its sources must have been checked.
    fn problem_in(&self, chord: &Chord, kind: Kind) -> Option<String> {
        if *chord == Chord::NULL && kind.parts() > 1 {
            return None;
        }
        if chord
            .steps()
            .any(|step| !(1..=MAX_COUNT).contains(&step.members.len()))
        {
            return Some(format!("a chord needs from 1 to {MAX_COUNT} members"));
        }
        if chord.lead.is_some() && !(2..=Chord::MAX_STEPS).contains(&chord.steps().count()) {
            return Some(format!(
                "a sequence needs from 2 to {} steps",
                Chord::MAX_STEPS
            ));
        }
        let within = chord.lead.as_ref().map(|lead| lead.within);
        let mut times = chord.steps().filter_map(|step| step.held).chain(within);
        if let Some(time) = times.find(|time| !time.is_valid()) {
            return Some(format!("the time `{time}` is not finite and at least 0"));
        }
        let held = chord.steps().filter(|step| step.held.is_some());
        let mut members = held.flat_map(|step| &step.members);
        let tap = members.find(|source| self.defaults.table.is_tap(source.origin))?;
        let tap = self.describe_chord(&Chord::from(*tap));
        Some(format!("`{tap}` is only ever a tap, so it cannot be held"))
    }

    fn problem_with(&self, source: &Source) -> Option<String> {
        if let Some(threshold) = source.threshold.filter(|level| !(0.0..1.0).contains(level)) {
            return Some(format!(
                "the threshold {threshold} is not at least 0 and below 1"
            ));
        }
        let index = source.origin.action()?;
        let Some(Action { name, kind, .. }) = self.defaults.table.actions.get(index) else {
            return Some(format!("there is no action number {index}"));
        };
        match source.origin {
            Origin::Action(_) if kind.parts() > 1 => Some(format!(
                "`{name}` is a {}, which cannot stand for an input",
                kind.keyword()
            )),
            Origin::Pressed(_) | Origin::Released(_) if *kind != Kind::Button => Some(format!(
                "`{name}` is not a button, so it is never pressed or released"
            )),
            _ => None,
        }
    }
}
