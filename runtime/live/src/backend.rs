//! A game whose host has one program's types, while the VM runs the latest version of it.

use std::marker::PhantomData;
use std::path::Path;
use std::sync::Arc;

use gamelang_runtime::__private::schema::Shape;
use gamelang_runtime::__private::{Backend, Code, Outcome, Typed, World, fail, reload_game};
use gamelang_runtime::{Archetype, Cause, EntityId, Program, Raised, Reload, ScriptError};
use gamelang_vm::{Event, Host, Script, Vm};

use crate::Context;
use crate::edit::Edit;
use crate::fit::Fit;
use crate::libraries::{self, File, Use};
use crate::mirror::Mirror;
use crate::watcher::Watcher;

/// What a live program's generated code tells of itself.
pub trait Built: Program {
    /// The folder of the package, on the machine that built it.
    const PACKAGE: &str;
    /// From there to the program.
    const PATH: &str;
    const SOURCES: &[File];
    /// Each library's name, and that of its crate if it has one.
    const LIBRARIES: &[(&str, &str)] = &[];
    const USES: &[Use] = &[];
    /// Each edit is then traced too.
    const IS_TRACED: bool;

    fn host() -> Host;
}

pub struct Live<P> {
    built: Arc<Script>,
    typed: Typed,
    host: Host,
    running: Version,
    watcher: Watcher,
    /// An edit that came during a match.
    postponed: Option<Edit>,
    last_reload: Option<Reload>,
    program: PhantomData<fn() -> P>,
}

struct Version {
    script: Arc<Script>,
    mirror: Mirror,
    /// The number of each built event.
    events: Vec<usize>,
}

impl<P: Built> Backend<P> for Live<P> {
    type Engine = Vm;
    const IS_LIVE: bool = true;

    fn new(world: &mut World) -> (Self, Code) {
        let mut live = Self::watching(world, &Path::new(P::PACKAGE).join(P::PATH));
        if let Err(errors) = live.take_first_edit() {
            live.tell(0, |reload| reload.errors = errors);
        }
        live.with_code()
    }

    fn from_script(world: &mut World, path: &Path) -> Result<(Self, Code), ScriptError> {
        let mut live = Self::watching(world, path);
        live.take_first_edit().map_err(|errors| {
            let errors = errors.join("\n\n");
            ScriptError::new(format!("cannot run `{}`\n\n{errors}", path.display()))
        })?;
        Ok(live.with_code())
    }

    fn collect(&mut self, game: &mut Context<'_>) {
        self.typed.unpack_wanted(game);
        self.running.mirror.collect(&self.typed, game);
    }

    fn publish(&mut self, game: &mut Context<'_>) {
        self.typed.unpack_wanted(game);
        self.running.mirror.publish(&self.typed, game);
        game.editor().recheck_after_observers();
    }

    fn read_files(&mut self) {
        self.watcher.read();
    }

    fn has_edit(&mut self) -> bool {
        self.postponed.is_some() || self.watcher.has_edit()
    }

    fn reload(&mut self, game: &mut Context<'_>) {
        let Some(mut edit) = self.watcher.take_edit().or(self.postponed.take()) else {
            return;
        };
        let warnings = std::mem::take(&mut edit.warnings);
        let taken = Version::new(&self.built, &self.typed, &self.host, edit).and_then(|version| {
            let notices = reload_game(game, Some(version.script.clone()));
            let notices = notices.map_err(|error| vec![format!("error: {error}")])?;
            self.running = version;
            Ok(notices)
        });
        self.tell(game.tick(), |reload| {
            reload.warnings = warnings;
            match taken {
                Ok(notices) => reload.notices = notices,
                Err(errors) => reload.errors = errors,
            }
        });
    }

    fn postpone_edit(&mut self, tick: i32, reason: &str) {
        if let Some(edit) = self.watcher.take_edit() {
            self.postponed = Some(edit);
            self.tell(tick, |reload| {
                reload.errors = vec![format!("error: {reason}")]
            });
        }
    }

    fn last_reload(&self) -> Option<&Reload> {
        self.last_reload.as_ref()
    }

    fn event_in(&mut self, game: &mut Context<'_>, event: P::Event) -> Option<Event> {
        let (built, fields) = P::event_to_value(&event);
        let number = self.running.events[built];
        let from = Shape::Named(self.built.schema().events[built]);
        let to = Shape::Named(self.running.script.schema().events[number]);
        let fields = (self.running.mirror.translation).taken(game, &fields, [&from, &to])?;
        Some(Event { number, fields })
    }

    fn events_out(&mut self, events: &mut Vec<Raised<Event>>, host: &mut Vec<Raised<P::Event>>) {
        let running = &mut self.running;
        let mut known = |event: Event| {
            let built = running.events.iter().position(|it| *it == event.number)?;
            let types = (
                self.built.schema().events[built],
                running.script.schema().events[event.number],
            );
            P::event_from_value(
                built,
                &running.mirror.translation.shown(&event.fields, types)?,
            )
        };
        host.extend(events.drain(..).filter_map(|it| it.convert(&mut known)));
    }

    fn spawn(&mut self, game: &mut Context<'_>, archetype: impl Archetype<P>) -> Outcome<EntityId> {
        let (name, values) = archetype.values();
        let [(_, built), (number, running)] = [&self.built, &self.running.script].map(|script| {
            let recipes = script.module().archetypes.iter().map(|it| &it.recipe);
            let found = recipes.enumerate().find(|(_, it)| it.name == name);
            found.expect("each version has the built archetypes")
        });
        let shapes = built.parameters.iter().zip(&running.parameters);
        let arguments = values.iter().zip(shapes).map(|(value, (from, to))| {
            (self.running.mirror.translation).taken(game, value, [&from.shape, &to.shape])
        });
        let Some(arguments) = arguments.collect::<Option<Vec<_>>>() else {
            let reason = format!("rebuild needed: an argument of `{name}` lacks a new field");
            return Err(fail(Cause::Host, &reason, "", 0));
        };
        self.running.script.spawn(game, number, &arguments)
    }
}

impl<P: Built> Live<P> {
    /// With the built program running.
    fn watching(world: &mut World, path: &Path) -> Self {
        let sources = libraries::built(P::SOURCES, P::LIBRARIES, P::USES);
        let as_built = sources.clone();
        let read = Box::new(move |path: &Path| libraries::read(path, &as_built));
        let compiler = if P::IS_TRACED {
            gamelang::compile_traced
        } else {
            gamelang::compile
        };
        let module = Edit::compile(&sources, "", compiler).module;
        let (module, host) = (
            module.expect("the build has compiled these sources"),
            P::host(),
        );
        let built =
            Script::with_host(module, &host).expect("the host was built with these externs");
        let typed = Typed::of::<P>(world);
        Self {
            running: Version::with(&built, &typed, built.clone(), Fit::identical(&built)),
            watcher: Watcher::new(path, (sources, built.module()), read, compiler),
            built,
            typed,
            host,
            postponed: None,
            last_reload: None,
            program: PhantomData,
        }
    }

    /// Before the game starts, takes the files as they are now.
    fn take_first_edit(&mut self) -> Result<(), Vec<String>> {
        if let Some(edit) = self.watcher.take_edit() {
            self.running = Version::new(&self.built, &self.typed, &self.host, edit)?;
        }
        Ok(())
    }

    fn with_code(self) -> (Self, Code) {
        let script = self.running.script.clone();
        (self, Some(script))
    }

    fn tell(&mut self, tick: i32, fill_in: impl FnOnce(&mut Reload)) {
        let mut reload = Reload::default();
        reload.number = self.last_reload.as_ref().map_or(0, |last| last.number) + 1;
        reload.tick = tick;
        fill_in(&mut reload);
        reload.log();
        self.last_reload = Some(reload);
    }
}

impl Version {
    fn new(built: &Script, typed: &Typed, host: &Host, edit: Edit) -> Result<Self, Vec<String>> {
        let mut module = edit.module?;
        let rebuild = |misfit: String| vec![format!("error: rebuild needed: {misfit}")];
        let fit = Fit::of(built, &module).map_err(rebuild)?;
        // The host may read previous values that the program no longer does.
        for (component, number) in built.module().components.iter().zip(&fit.components) {
            if let Some(number) = number {
                module.components[*number].keeps_previous |= component.keeps_previous;
            }
        }
        let script = Script::with_host(module, host).map_err(|it| rebuild(it.to_string()))?;
        Ok(Self::with(built, typed, script, fit))
    }

    fn with(built: &Script, typed: &Typed, script: Arc<Script>, fit: Fit) -> Self {
        Self {
            events: fit.events.clone(),
            mirror: Mirror::new(typed, built, &script, fit),
            script,
        }
    }
}
