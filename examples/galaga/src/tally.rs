//! The figures that a run ends with.

use crate::Galaga;
use crate::game::{Enemy, Event};

/// Totals over all the games of a run, counted from their events.
#[derive(Default)]
pub struct Tally {
    frames: u64,
    score: i64,
    kills: u64,
    shots: u64,
}

impl Tally {
    /// Counts the frame that has just run.
    pub fn count(&mut self, game: &Galaga) {
        self.frames += 1;
        for raised in game.events() {
            match &raised.event {
                Event::Kill(kill) => {
                    self.kills += 1;
                    self.score += i64::from(kill.points);
                }
                Event::Launched(_) => self.shots += 1,
                _ => {}
            }
        }
    }

    /// The frames counted so far.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// One line with the totals, the enemies that are alive, the faults and the checksum.
    pub fn summary(&self, game: &mut Galaga) -> String {
        let Self {
            frames,
            score,
            kills,
            shots,
        } = self;
        let alive = game.query::<&Enemy>().iter(game.world()).count();
        let (faults, checksum) = (game.fault_count(), game.checksum());
        format!(
            "galaga: frames={frames} score={score} alive={alive} kills={kills} shots={shots} \
             faults={faults} checksum={checksum:016x}"
        )
    }
}
