//! From Bevy's input messages to each game's controls.
//!
//! They are read in every frame, and the controls keep them for the next tick. So a press is seen
//! once, whether its frame runs no tick or three. `ButtonInput` would lose it or repeat it.

mod gamepads;
mod keys;
mod window;

use std::marker::PhantomData;

use bevy_app::{App, PreUpdate};
use bevy_ecs::prelude::*;
use bevy_input::InputSystems;
use bevy_input::gamepad::{GamepadConnectionEvent, RawGamepadEvent};
use bevy_input::keyboard::{KeyboardFocusLost, KeyboardInput};
use bevy_input::mouse::{MouseButtonInput, MouseMotion, MouseWheel};
use bevy_window::{CursorMoved, Ime, Window, WindowEvent};
use gamelang_runtime::input::Device;
use gamelang_runtime::input::adapter::{PadAssignments, StickPosition};
use gamelang_runtime::{Controls, Input, Program, Vec2};

use self::gamepads::GamepadMessages;
use self::window::{Keyboard, WindowMessages};
use crate::link::Running;

/// What all of the app's programs hear.
#[derive(Resource, Default)]
pub(crate) struct Devices {
    pub seats: PadAssignments<Entity>,
    keyboard: Keyboard,
    /// This frame's, in order.
    reports: Vec<Report>,
}

/// How one program hears them.
#[derive(Resource)]
pub struct Listener<P: Program> {
    shares_keyboard: bool,
    is_fed: bool,
    was_fed: bool,
    program: PhantomData<P>,
}

enum Report {
    Key(Input, f32),
    /// A button of the mouse or of a controller, and its player.
    Button(Input, f32, usize),
    Stick(StickPosition),
    Text(String),
    Pointer(Vec2),
    Motion(Vec2),
    Scroll(f32),
    Unplugged(usize),
    FocusLost,
}

impl<P: Program> Listener<P> {
    pub fn new(shares_keyboard: bool) -> Self {
        Self {
            shares_keyboard,
            is_fed: false,
            was_fed: false,
            program: PhantomData,
        }
    }

    fn pass_on(&self, report: &Report, controls: &mut Controls) {
        match *report {
            Report::Key(key, level) if self.shares_keyboard => {
                (0..controls.players()).for_each(|it| controls.set_level_for(key, level, it));
            }
            Report::Key(key, level) => controls.set_level(key, level),
            Report::Button(button, level, player) => controls.set_level_for(button, level, player),
            Report::Stick(ref tilt) => tilt.apply(controls),
            Report::Text(ref text) => controls.type_text(text),
            Report::Pointer(position) => controls.set_pointer(position),
            Report::Motion(motion) => controls.move_pointer(motion),
            Report::Scroll(notches) => controls.scroll(notches),
            Report::Unplugged(player) => controls.release_controller(player),
            Report::FocusLost => controls.release_all(),
        }
    }
}

/// Adding a message twice does no harm, and an app may lack the plugins that own these.
pub fn add_devices(app: &mut App) {
    app.init_resource::<Devices>()
        .add_message::<CursorMoved>()
        .add_message::<GamepadConnectionEvent>()
        .add_message::<Ime>()
        .add_message::<KeyboardFocusLost>()
        .add_message::<KeyboardInput>()
        .add_message::<MouseButtonInput>()
        .add_message::<MouseMotion>()
        .add_message::<MouseWheel>()
        .add_message::<RawGamepadEvent>()
        .add_message::<WindowEvent>()
        .add_systems(PreUpdate, gather.after(InputSystems));
}

pub fn gather(
    mut devices: ResMut<Devices>,
    mut window: WindowMessages,
    mut gamepads: GamepadMessages,
    windows: Query<&Window>,
) {
    let devices = &mut *devices;
    devices.reports.clear();
    window.read(&mut devices.keyboard, &mut devices.reports);
    gamepads.read(&mut devices.seats, &mut devices.reports);
    // Controllers and the mouse's raw motion report to an app in the background too.
    if !windows.is_empty() && !windows.iter().any(|window| window.focused) {
        devices.reports.retain(|report| match report {
            Report::Button(input, ..) => input.device() != Device::Controller,
            Report::Stick(..) | Report::Motion(_) => false,
            _ => true,
        });
    }
}

pub fn feed<P: Program>(
    devices: Res<Devices>,
    mut listener: ResMut<Listener<P>>,
    mut running: Option<ResMut<Running<P>>>,
) {
    if let Some(Running::Playing(game)) = running.as_deref_mut() {
        listener.is_fed = true;
        for report in &devices.reports {
            listener.pass_on(report, game.controls());
        }
    }
}

/// A game that the app has cut off would never hear that its keys went up.
pub fn release_if_unfed<P: Program>(
    mut listener: ResMut<Listener<P>>,
    mut running: Option<ResMut<Running<P>>>,
) {
    let is_fed = std::mem::take(&mut listener.is_fed);
    if std::mem::replace(&mut listener.was_fed, is_fed)
        && !is_fed
        && let Some(Running::Playing(game)) = running.as_deref_mut()
    {
        game.controls().release_all();
    }
}
