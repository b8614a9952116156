//! Hearing of saves, and compiling them on a thread of their own so that the game does not stall.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use gamelang::source::Sources;
use gamelang_bytecode::Module;
use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::edit::{Compiler, Edit, PATIENCE, Read, Reader};

/// A save is several changes, such as a write and two renames. They are over after this much quiet.
const QUIET: Duration = Duration::from_millis(25);
/// Something else in the folder may never be quiet.
const LONGEST_SAVE: Duration = Duration::from_millis(250);
/// Some file systems tell of no change, such as shared folders, so it also looks this often.
const BETWEEN_LOOKS: Duration = Duration::from_secs(1);

/// Watches one program, until it is dropped.
pub struct Watcher {
    shared: Arc<Shared>,
    signals: Sender<Signal>,
}

struct Shared {
    reader: Mutex<Reader>,
    /// The latest version, until the game takes it.
    edit: Mutex<Option<Edit>>,
}

enum Signal {
    Changed,
    Stop,
}

impl Watcher {
    /// `known` is the version that the game has. If the files differ, an edit is ready at once.
    pub fn new(path: &Path, known: (Sources, &Module), read: Read, compiler: Compiler) -> Self {
        let shared = Arc::new(Shared {
            reader: Mutex::new(Reader::new(path, known, read, compiler)),
            edit: Mutex::default(),
        });
        shared.read(Duration::ZERO);
        let (signals, received) = mpsc::channel();
        let (own, sender) = (shared.clone(), signals.clone());
        // Where there are no threads, the host can still ask for a reading.
        let builder = thread::Builder::new().name("gamelang-live".into());
        drop(builder.spawn(move || own.watch(sender, &received)));
        Self { shared, signals }
    }

    /// Reads the files now, on this thread, and takes them to be whole.
    pub fn read(&self) {
        self.shared.read(Duration::ZERO);
    }

    pub fn has_edit(&self) -> bool {
        lock(&self.shared.edit).is_some()
    }

    pub fn take_edit(&self) -> Option<Edit> {
        lock(&self.shared.edit).take()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.signals.send(Signal::Stop);
    }
}

impl Shared {
    fn read(&self, patience: Duration) {
        // Holding the reader keeps an older version from being posted after a newer one.
        let mut reader = lock(&self.reader);
        if let Some(edit) = reader.read(patience) {
            *lock(&self.edit) = Some(edit);
        }
    }

    fn watch(&self, sender: Sender<Signal>, signals: &Receiver<Signal>) {
        let mut notifier =
            notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                // Reading the files is an event too.
                if !event.is_ok_and(|event| event.kind.is_access()) {
                    _ = sender.send(Signal::Changed);
                }
            })
            .ok();
        let mut watched = BTreeSet::new();
        loop {
            if let Some(notifier) = &mut notifier {
                self.follow(notifier, &mut watched);
            }
            let is_waiting = lock(&self.reader).is_waiting();
            match signals.recv_timeout(if is_waiting { PATIENCE } else { BETWEEN_LOOKS }) {
                Ok(Signal::Changed) if settle(signals) => {}
                Err(RecvTimeoutError::Timeout) => {}
                _ => return,
            }
            self.read(PATIENCE);
        }
    }

    /// Watches folders and not files, since an editor that saves by renaming makes a new file.
    fn follow(&self, notifier: &mut RecommendedWatcher, watched: &mut BTreeSet<PathBuf>) {
        let (root, files) = {
            let reader = lock(&self.reader);
            (reader.path().to_owned(), reader.files())
        };
        let root = root.canonicalize().ok().filter(|root| root.is_dir());
        let folders = (files.iter())
            .filter_map(|file| {
                Some(
                    file.canonicalize()
                        .unwrap_or_else(|_| file.clone())
                        .parent()?
                        .to_owned(),
                )
            })
            .filter(|folder| root.as_ref().is_none_or(|root| !folder.starts_with(root)));
        let wanted: BTreeSet<_> = folders.chain(root.clone()).collect();
        for folder in watched.difference(&wanted) {
            _ = notifier.unwatch(folder);
        }
        for folder in wanted.difference(watched) {
            let mode = match root.as_ref() == Some(folder) {
                true => RecursiveMode::Recursive,
                false => RecursiveMode::NonRecursive,
            };
            _ = notifier.watch(folder, mode);
        }
        *watched = wanted;
    }
}

/// Waits for the end of a save, and tells whether to go on.
fn settle(signals: &Receiver<Signal>) -> bool {
    let start = Instant::now();
    while start.elapsed() < LONGEST_SAVE {
        match signals.recv_timeout(QUIET) {
            Ok(Signal::Changed) => {}
            Err(RecvTimeoutError::Timeout) => break,
            _ => return false,
        }
    }
    true
}

/// What these hold is whole after any panic.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
