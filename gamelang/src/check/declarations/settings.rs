//! The `settings` declaration.

use std::collections::HashMap;

use crate::check::names::duplicate;
use crate::check::{Checker, did_you_mean};
use crate::diagnostic::{Code, Diagnostic};
use crate::ide::Kind;
use crate::program::Settings;
use crate::source::Span;
use crate::syntax::tree;

struct Setting {
    name: &'static str,
    largest: i32,
    field: fn(&mut Settings) -> &mut i32,
}

const TICK_RATE: &str = "tickRate";
const BUDGET: &str = "budget";

const SETTINGS: [Setting; 5] = [
    Setting {
        name: TICK_RATE,
        largest: 10_000,
        field: |settings| &mut settings.tick_rate,
    },
    Setting {
        name: "players",
        largest: 64,
        field: |settings| &mut settings.players,
    },
    Setting {
        name: "fuel",
        largest: i32::MAX,
        field: |settings| &mut settings.fuel,
    },
    Setting {
        name: BUDGET,
        largest: i32::MAX,
        field: |settings| &mut settings.budget,
    },
    Setting {
        name: "maxEntities",
        largest: i32::MAX,
        field: |settings| &mut settings.max_entities,
    },
];

impl Checker<'_> {
    pub(super) fn check_settings(&mut self, declarations: &[(&[tree::Binding], Span)]) {
        for (_, span) in declarations.iter().skip(1) {
            self.report(
                Diagnostic::new(
                    Code::DUPLICATE_NAME,
                    *span,
                    "`settings` may stand only once",
                )
                .help("move these settings into the other block")
                .related(declarations[0].1, "it stands here too"),
            );
        }
        let bindings = declarations.first().map_or(&[][..], |first| first.0);
        let mut seen = HashMap::new();
        for tree::Binding { name, .. } in bindings {
            if let Some(first) = seen.insert(&name.text, name.span) {
                self.report(duplicate(name, first));
            }
        }
        // The tick rate goes first, since any other constant may use `dt`.
        let (rates, others): (Vec<_>, Vec<_>) =
            bindings.iter().partition(|it| it.name.text == TICK_RATE);
        rates.into_iter().for_each(|it| self.check_setting(it));
        self.is_tick_rate_known = true;
        others.into_iter().for_each(|it| self.check_setting(it));
        // Whoever asks for more rounds needs the time for them.
        if !bindings.iter().any(|it| it.name.text == BUDGET) {
            let (settings, usual) = (&mut self.program.settings, Settings::default());
            settings.budget = (settings.fuel / (usual.fuel / usual.budget)).max(usual.budget);
        }
    }

    fn check_setting(&mut self, binding: &tree::Binding) {
        self.note(&binding.name, |search| {
            search.built_in(Kind::Field, SETTINGS.map(|it| it.name))
        });
        let name = &binding.name.text;
        let Some(setting) = SETTINGS.iter().find(|setting| setting.name == name) else {
            let known = SETTINGS.map(|setting| setting.name);
            let message = format!("there is no setting named `{name}`");
            let error = Diagnostic::new(Code::INVALID_SETTING, binding.name.span, message)
                .help(format!("the settings are {}", known.join(", ")));
            return self.report(did_you_mean(error, name, known));
        };
        match self.constant_int(&binding.value) {
            Some(value) if (1..=setting.largest).contains(&value) => {
                *(setting.field)(&mut self.program.settings) = value;
            }
            Some(value) => {
                let largest = setting.largest;
                let message = format!("`{name}` must be from 1 to {largest}, but is {value}");
                self.report(
                    Diagnostic::new(Code::INVALID_SETTING, binding.value.span, message).help(
                        format!(
                            "choose a number in that range, or leave `{name}` out for its default"
                        ),
                    ),
                );
            }
            None => {}
        }
    }
}
