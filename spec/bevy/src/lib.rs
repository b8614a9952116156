//! Bevy's small crates, under the paths that the `bevy` crate gives them.

pub use {
    bevy_app as app, bevy_ecs as ecs, bevy_input as input, bevy_math as math, bevy_time as time,
    bevy_transform as transform, bevy_window as window,
};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
mod guide {}

pub mod prelude {
    pub use {
        bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_input::prelude::*, bevy_math::prelude::*,
        bevy_time::prelude::*, bevy_transform::prelude::*, bevy_window::prelude::*,
    };

    bevy_app::plugin_group! {
        /// Those that need no window.
        pub struct DefaultPlugins {
            bevy_time:::TimePlugin,
            bevy_input:::InputPlugin,
            bevy_transform:::TransformPlugin,
        }
    }
}
