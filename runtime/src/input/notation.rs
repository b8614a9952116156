//! One part of a binding as text, in the program's own notation.

use std::iter::Peekable;
use std::str::SplitWhitespace;

use super::{BindingError, Chord, Controls, Input, Origin, Source, Time};

type Words<'a> = Peekable<SplitWhitespace<'a>>;

impl Controls {
    pub(super) fn describe_chord(&self, chord: &Chord) -> String {
        if *chord == Chord::NULL {
            return "null".to_owned();
        }
        let step = |step: &Chord| {
            let members = step.members.iter().map(|it| self.describe_source(it));
            let members = Vec::from_iter(members).join(" + ");
            match step.held {
                Some(time) => format!("{members} held {time}"),
                None => members,
            }
        };
        let steps = Vec::from_iter(chord.steps().map(step)).join(" then ");
        match &chord.lead {
            Some(lead) => format!("{steps} within {}", lead.within),
            None => steps,
        }
    }

    /// A word's place decides whether it is a keyword, since an action may be called `held`.
    pub(super) fn read_chord(&self, text: &str) -> Result<Chord, BindingError> {
        if text.trim() == "null" {
            return Ok(Chord::NULL);
        }
        let spaced = text.replace('+', " + ").replace('>', " > ");
        let words = &mut spaced.split_whitespace().peekable();
        let mut chord = self.read_step(words)?;
        if take(words, "then") {
            let mut sequence = chord.then(self.read_step(words)?);
            while take(words, "then") {
                sequence = sequence.then(self.read_step(words)?);
            }
            if !take(words, "within") {
                return Err(BindingError::new(
                    "expected `within` and a time after the last step, such as `within 0.25 seconds`",
                ));
            }
            chord = sequence.within(read_time(words)?);
        }
        match words.next() {
            Some(word) => Err(BindingError::new(format!(
                "did not expect `{word}` after `{}`",
                self.describe_chord(&chord)
            ))),
            None => Ok(chord),
        }
    }

    fn describe_source(&self, source: &Source) -> String {
        let name = |action| self.action_names().nth(action).unwrap_or("?");
        let origin = match source.origin {
            Origin::Input(input) => input.name().to_owned(),
            Origin::Action(action) => name(action).to_owned(),
            Origin::Pressed(action) => format!("{}.pressed", name(action)),
            Origin::Released(action) => format!("{}.released", name(action)),
            other => unreachable!("no binding gives {other:?}"),
        };
        match source.threshold {
            Some(threshold) => format!("{origin} > {threshold}"),
            None => origin,
        }
    }

    fn read_step(&self, words: &mut Words<'_>) -> Result<Chord, BindingError> {
        let mut chord = Chord::from(self.read_source(words)?);
        while take(words, "+") {
            chord = chord + self.read_source(words)?;
        }
        if take(words, "held") {
            chord = chord.held(read_time(words)?);
        }
        Ok(chord)
    }

    fn read_source(&self, words: &mut Words<'_>) -> Result<Source, BindingError> {
        let source = Source::from(self.read_origin(words.next().unwrap_or_default())?);
        if !take(words, ">") {
            return Ok(source);
        }
        let threshold = words.next().and_then(|number| number.parse().ok());
        (threshold.map(|threshold| source.above(threshold)))
            .ok_or_else(|| BindingError::new("expected a number from 0 to 1 after `>`"))
    }

    fn read_origin(&self, name: &str) -> Result<Origin, BindingError> {
        if let Some(button) = name.strip_suffix(".pressed") {
            self.find_action(button).map(Origin::Pressed)
        } else if let Some(button) = name.strip_suffix(".released") {
            self.find_action(button).map(Origin::Released)
        } else if let Some(input) = Input::from_name(name) {
            Ok(Origin::Input(input))
        } else {
            (self.defaults.table.find(name).map(Origin::Action)).ok_or_else(|| {
                let inputs = Input::ALL.iter().map(|input| input.name() as &str);
                BindingError::unknown("input", name, inputs.chain(self.action_names()))
            })
        }
    }
}

fn read_time(words: &mut Words<'_>) -> Result<Time, BindingError> {
    let time = match (words.next(), words.next()) {
        (Some(number), Some("seconds")) => number.parse().ok().map(Time::Seconds),
        (Some(number), Some("ticks")) => number.parse().ok().map(Time::Ticks),
        _ => None,
    };
    time.ok_or_else(|| BindingError::new("expected a time, such as `0.5 seconds` or `30 ticks`"))
}

fn take(words: &mut Words<'_>, word: &str) -> bool {
    words.next_if_eq(&word).is_some()
}
