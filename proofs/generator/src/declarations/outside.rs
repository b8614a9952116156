//! What comes from outside the game: the host's externs, input, and the test that plays it.

use std::rc::Rc;

use crate::Generator;
use crate::marks::DECLARES;
use crate::model::PartKind;
use crate::scope::{Power, Scope};
use crate::types::{Enum, Field, Record, Type};

const EXTERNS: &str = r#"extern type Gadget = "crate::host::Gadget" {
    power: Int, label: String, fn doubled() -> Int, mut fn charge(amount: Int)
}
extern enum Phase = "crate::host::Phase" { Solid, Liquid }
@transient extern resource ledger = "crate::host::Ledger" {
    total: Int, entries: List[Int], mut fn note(text: String, values: List[Int]) -> Int
}
extern resource canvas = "crate::host::Canvas" { mut fn draw(at: Vec2, text: String) -> Int }
extern pure fn gadget(power: Int) -> Gadget = "crate::host::gadget"
extern pure fn mix(count: Int, share: Float) -> Float = "crate::host::mix"
extern fn halve(number: Int) -> Int = "crate::host::halve"
extern fn rotate(mut values: List[Int], mut first: Int) = "crate::host::rotate""#;

const EXTERN_COMPONENT: &str = r#"@transient
extern component Tether = "crate::host::Tether" { slack: Int }
extern pure fn tether(slack: Int) -> Tether = "crate::host::tether""#;

const KEYS: &[&str] = &[
    "KEY_A", "KEY_B", "KEY_C", "KEY_D", "KEY_E", "KEY_F", "KEY_G", "KEY_H", "KEY_I",
];

const DEVICES: [&str; 3] = [
    "setPointer(vec2(3, -4.5))",
    "typeText(\"é!\")",
    "movePointer(vec2(20, 0))",
];

impl Generator {
    pub(super) fn externs(&mut self) -> Vec<String> {
        self.model.has_externs = self.features(15);
        if !self.model.has_externs {
            return Vec::new();
        }
        let record = |name: &str, fields: &[(&str, Type)], maker| Record {
            name: name.to_owned(),
            fields: Vec::from_iter(fields.iter().map(|(name, ty)| Field::new(name, ty.clone()))),
            maker,
            ..Record::default()
        };
        let gadget = record(
            "Gadget",
            &[("power", Type::Int), ("label", Type::String)],
            Some("gadget"),
        );
        let phase = Enum {
            name: "Phase".to_owned(),
            variants: ["Solid", "Liquid"]
                .map(|name| record(name, &[], None))
                .into(),
            is_extern: true,
        };
        self.model.extern_types = vec![Type::Record(Rc::new(gadget)), Type::Enum(Rc::new(phase))];
        if self.dice.percent(70) {
            return vec![declared(EXTERNS)];
        }
        let tether = record("Tether", &[("slack", Type::Int)], Some("tether"));
        self.add_part("Tether", PartKind::Record(Rc::new(tether)), None);
        vec![declared(EXTERNS), declared(EXTERN_COMPONENT)]
    }

    pub(super) fn input(&mut self, names: [String; 4], players: usize) -> Vec<String> {
        if !self.features(25) {
            return Vec::new();
        }
        let [button, event, first, second] = names;
        let player = if players > 1 { "[wrap(tick, 2)]" } else { "" };
        let mut all = vec![format!("button {button} = KEY_A, CONTROLLER_RT > 0.3")];
        all.push(match self.dice.below(7) {
            0 => format!("event {event} = {button}.pressed"),
            1 => format!("event {event} = KEY_B + KEY_C"),
            2 => format!("repeat {event} = KEY_B after 2 ticks every 0.025 seconds"),
            3 => format!("event {event} = KEY_B held 2 ticks, KEY_C held 0.02 seconds"),
            4 => format!("event {event} = {button} then {button}.released within 3 ticks"),
            5 => format!("event {event} = KEY_B held 1 ticks then KEY_B + KEY_C within 1 seconds"),
            _ => format!("event {event} = KEY_B, KEY_C"),
        });
        let kind = self.dice.word(&["axis", "fullaxis"]);
        all.push(format!(
            "{kind} {first} = {}",
            if kind == "axis" {
                "KEY_D, KEY_E"
            } else {
                self.dice
                    .word(&["(KEY_D, KEY_E)", "(null, KEY_E held 1 ticks)"])
            }
        ));
        let kind = self.dice.word(&["vector", "direction"]);
        all.push(format!("{kind} {second} = (KEY_F, KEY_G, KEY_H, KEY_I)"));
        all.iter_mut().for_each(|it| it.insert(0, DECLARES));
        if let Some(states) = self
            .in_clause(2)
            .strip_prefix(" in ")
            .filter(|_| self.dice.percent(50))
        {
            all.push(format!("context {states} {{ {button}, {first} }}"));
        }
        let vector = if kind == "vector" { "" } else { ".vector()" };
        self.model.readings = vec![
            Field::new(format!("{button}{player}"), Type::Boolean),
            Field::new(
                format!("{button}.{}", self.dice.word(&["pressed", "released"])),
                Type::Boolean,
            ),
            Field::new(format!("{first}{player}"), Type::Float),
            Field::new(format!("{second}{vector}"), Type::Vec2),
            Field::new(
                format!("min({button}{player}.sincePress, 1.0)"),
                Type::Float,
            ),
            Field::new("Mouse.position", Type::Vec2),
            Field::new("Keyboard.text", Type::String),
        ];
        self.model.input_events.push(event);
        all
    }

    /// Its own code cannot fault, so it always plays to the end.
    pub(super) fn test(&mut self, players: usize) -> String {
        let mut lines = self.model.constant_checks.clone();
        for round in 0..4 {
            let (key, player) = (self.dice.word(KEYS), self.dice.below(players));
            lines.push(format!(
                "{}({key}, {player})",
                self.dice.word(&["press", "press", "tap", "release"])
            ));
            lines.extend(DEVICES.get(round).map(|it| (*it).to_owned()));
            let event = self.model.events[self.dice.below(self.model.events.len())].clone();
            let event = self.constructor(&Scope::new(Power::Constant, 1), &event);
            lines.push(match self.dice.percent(50) {
                true => format!("raise {event}"),
                false => format!(
                    "for one in query({}) {{ raise {event} to one }}",
                    self.model.position
                ),
            });
            lines.push(format!("step({})", self.dice.between(1, 3)));
            lines.extend((round == 1).then(|| "saveAndLoad()".to_owned()));
            lines.push("print(takeFaults())".to_owned());
        }
        format!(
            "test \"it \\\"plays\\\" \\{{\\}}\" {{\n    {}\n}}",
            lines.join("\n    ")
        )
    }
}

fn declared(externs: &str) -> String {
    externs.replace("extern ", &format!("{DECLARES}extern "))
}
