//! Run conditions from game-wide machines.

use bevy_ecs::prelude::*;

/// Holds while a game-wide machine, or any other resource, passes the test. Before the game has
/// started it does not.
pub fn while_in<M: Resource>(
    test: impl Fn(&M) -> bool + Clone + Send + Sync + 'static,
) -> impl FnMut(Option<Res<M>>) -> bool + Clone {
    move |machine| machine.is_some_and(|machine| test(&machine))
}

/// Holds once each time that [`while_in`] comes to hold.
///
/// It compares with the last time that it was asked. To miss no state that lasts a single tick,
/// use it in `FixedUpdate`.
pub fn on_entering<M: Resource>(
    test: impl Fn(&M) -> bool + Clone + Send + Sync + 'static,
) -> impl FnMut(Option<Res<M>>) -> bool + Clone {
    on_turning(true, test)
}

/// Holds once each time that [`while_in`] stops holding. See [`on_entering`].
pub fn on_leaving<M: Resource>(
    test: impl Fn(&M) -> bool + Clone + Send + Sync + 'static,
) -> impl FnMut(Option<Res<M>>) -> bool + Clone {
    on_turning(false, test)
}

fn on_turning<M: Resource>(
    wanted: bool,
    test: impl Fn(&M) -> bool + Clone + Send + Sync + 'static,
) -> impl FnMut(Option<Res<M>>) -> bool + Clone {
    let (mut holds, mut held) = (while_in(test), false);
    move |machine| {
        let now = holds(machine);
        std::mem::replace(&mut held, now) != now && now == wanted
    }
}
