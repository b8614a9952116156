//! Plays a tick's input on a copy, to find for a trace the presses that will do nothing.

use super::controls::clamp_level;
use super::sampler::{Sampler, Sampling};
use super::ticks::motion_changes;
use super::{Binding, Change, Context, Controls, Level, Origin, TickInput};

/// Why a press does not reach an action. Actions and contexts are positions in the table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Miss {
    Unbound,
    Inactive { action: usize, context: usize },
    Swallowed { action: usize, by: usize },
}

impl Controls {
    /// The misses of each of the changes, given which contexts hold.
    pub(crate) fn dry_run(&self, input: &TickInput, holding: &[bool]) -> Vec<Vec<Miss>> {
        let active = Vec::from_iter(self.activity(holding));
        let mut misses = vec![Vec::new(); input.changes.len()];
        for (player, layout) in self.layouts.iter().enumerate() {
            let mut sampling = Sampling {
                sampler: &mut Sampler::default(),
                layout,
                active: &active,
                state: &mut self.state().players[player].clone(),
            };
            sampling.begin();
            let mut firings = Vec::new();
            let changes = (input.changes.iter().copied()).chain(motion_changes(input.motion));
            for (position, change) in changes.enumerate().filter(|it| it.1.player == player) {
                let before = sampling.state.level(change.input);
                if let Some(misses) = misses.get_mut(position) {
                    *misses = self.inactive_actions(change, before, &active);
                }
                let mut fire = |firing| firings.push((position, firing));
                sampling.change(change.input, clamp_level(change.level), &mut fire);
            }
            for (position, firing) in firings {
                if let Some(by) = sampling.sampler.overriding_chord(&firing)
                    && let Some(misses) = misses.get_mut(position)
                {
                    let action = firing.action;
                    misses.push(Miss::Swallowed { action, by });
                }
            }
        }
        misses
    }

    pub(crate) fn context(&self, context: usize) -> &Context {
        &self.defaults.table.contexts[context]
    }

    /// The inactive actions that a change presses, directly or through active ones.
    fn inactive_actions(&self, change: Change, before: Level, active: &[bool]) -> Vec<Miss> {
        let (before, after) = (
            before.steady,
            before.moved_to(clamp_level(change.level)).steady,
        );
        let layout = &self.layouts[change.player];
        let (own, mut is_bound) = (Origin::Input(change.input), false);
        let (mut reached, mut misses) = (vec![false; active.len()], Vec::new());
        for &action in &layout.order {
            let mut is_pressed = false;
            let bindings = &layout.table.actions[action].bindings;
            for source in bindings.iter().flat_map(Binding::sources) {
                is_bound |= source.origin == own;
                is_pressed |= match source.origin {
                    Origin::Action(other) | Origin::Pressed(other) => reached[other],
                    origin => origin == own && source.is_down(after) && !source.is_down(before),
                };
            }
            reached[action] = is_pressed && active[action];
            if is_pressed && !active[action] {
                let contexts = self.contexts[action].iter().flatten();
                misses.extend(contexts.map(|&context| Miss::Inactive { action, context }));
            }
        }
        if !is_bound && after > 0.5 && before <= 0.5 {
            misses.push(Miss::Unbound);
        }
        misses
    }
}
