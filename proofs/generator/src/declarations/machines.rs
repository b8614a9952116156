//! Machines. Their states are planned before any code is written, so that all code can name them.

use std::rc::Rc;

use crate::Generator;
use crate::marks::DECLARES;
use crate::model::{Machine, MachineKind, PartKind, State, StatePath};
use crate::scope::{Power, Scope, Transitions, Variable};
use crate::types::{Field, Type};

impl Generator {
    pub(super) fn plan_machines(&mut self) {
        let kinds = [
            (MachineKind::Value, 12),
            (MachineKind::GameWide, 35),
            (MachineKind::Component, if self.is_crowd { 70 } else { 30 }),
        ];
        for (kind, chance) in kinds {
            if !self.features(chance) {
                continue;
            }
            let (root, mut paths) = (self.plan_state(0, false, &[]), Vec::new());
            list_paths(&root, "", false, &mut paths);
            if kind == MachineKind::Component {
                self.add_part(&root.name, PartKind::Machine, None);
                let state = &paths[self.dice.below(paths.len())].text;
                self.add_part(
                    &format!("{}.{state}", root.name),
                    PartKind::Machine,
                    Some(&root.name),
                );
            }
            self.model
                .machines
                .push(Rc::new(Machine { kind, root, paths }));
        }
    }

    pub(super) fn machines(&mut self) -> Vec<String> {
        let machines = self.model.machines.clone();
        machines
            .iter()
            .map(|machine| self.machine(machine))
            .collect()
    }

    /// ` in` and some states, or nothing if there is no game-wide machine.
    pub(crate) fn in_clause(&self, most: usize) -> String {
        let machines = self.model.machines.iter();
        let Some(machine) =
            (self.dice).pick(machines.filter(|it| it.kind == MachineKind::GameWide))
        else {
            return String::new();
        };
        let root = &machine.root;
        if most > 1 && self.dice.percent(50) {
            return format!(
                " in {}.{{{}, {}}}",
                root.name, root.children[0].name, root.children[1].name
            );
        }
        format!(
            " in {}.{}",
            root.name,
            machine.paths[self.dice.below(machine.paths.len())].text
        )
    }

    /// The declaration, now and then inside `in` blocks.
    pub(super) fn perhaps_in_block(&self, declaration: String) -> String {
        match self.in_clause(2).strip_prefix(' ') {
            Some(clause) if self.dice.percent(15) => {
                self.perhaps_in_block(format!("{clause} {{\n{declaration}\n}}"))
            }
            _ => declaration,
        }
    }

    fn plan_state(&mut self, depth: u32, is_stack: bool, outer: &[Field]) -> State {
        let (name, fields) = (
            match depth {
                0 => self.names.capitalised(&self.dice, "machine"),
                _ => self.names.member(&self.dice),
            },
            self.fields(&[], if self.is_crowd { 3 } else { 1 }, outer),
        );
        let count = match depth {
            0 => 1 + self.amount(2),
            1 if self.features(18) => 2,
            _ => 0,
        };
        let seen = [outer, &fields].concat();
        let children = (0..count).map(|position| {
            let is_stack = position > 0 && self.dice.percent(25);
            self.plan_state(depth + 1, is_stack, &seen)
        });
        State {
            children: children.collect(),
            name,
            fields,
            is_stack,
        }
    }

    fn machine(&mut self, machine: &Rc<Machine>) -> String {
        let name = &machine.root.name;
        let mut scope = self.unit_scope();
        scope.depth = 2;
        let head = match machine.kind {
            MachineKind::Value => format!("machine type {name}"),
            MachineKind::GameWide => format!("machine {name}"),
            MachineKind::Component => {
                let parameters = self.bindings(&mut scope, machine);
                let clause = if self.dice.percent(20) {
                    self.in_clause(2)
                } else {
                    String::new()
                };
                format!("machine component {name}({parameters}){clause}")
            }
        };
        scope.transitions = Some(Transitions {
            machine: machine.clone(),
            stack_parents: Vec::new(),
        });
        let mut extensions = String::new();
        let body = self.state_body(machine, &machine.root, name, scope, &mut extensions);
        let text = format!("{DECLARES}{head} {body}");
        match machine.kind {
            MachineKind::Component => self.perhaps_in_block(text) + &extensions,
            _ => text + &extensions,
        }
    }

    fn state_body(
        &mut self,
        machine: &Machine,
        state: &State,
        path: &str,
        mut scope: Scope,
        extensions: &mut String,
    ) -> String {
        let mut items = Vec::new();
        let mut entry = scope.detached().at_most(1);
        entry.power = if self.dice.percent(80) {
            Power::Constant
        } else {
            Power::Read
        };
        (entry.is_in_rule, entry.is_read_only) = (true, true);
        entry
            .variables
            .retain(|it| it.name != "age" && it.name != "elapsed");
        for Field { name, ty } in &state.fields {
            entry.variables.retain(|it| it.name != *name);
            items.push(match self.dice.percent(60) {
                true => format!("{name}: {ty} = {}", self.expected(&entry, ty)),
                false => format!("{name}: {ty}"),
            });
            let kind = "a machine's field";
            scope = scope.with(Variable {
                kind,
                ..Variable::new(name, ty, true)
            });
        }
        scope = scope.with(Variable::new("age", &Type::Int, false));
        scope = scope.with(Variable::new("elapsed", &Type::Float, false));
        if let Some(transitions) = scope.transitions.as_mut().filter(|_| state.is_stack) {
            let parent = path.rsplit('.').nth(1);
            transitions.stack_parents.extend(parent.map(str::to_owned));
        }
        let is_root = std::ptr::eq(state, &machine.root);
        let value = self
            .model
            .machines
            .iter()
            .find(|it| it.kind == MachineKind::Value);
        if let Some(value) =
            value.filter(|_| machine.kind != MachineKind::Value && self.dice.percent(30))
        {
            let (ty, field) = (
                &value.root.name,
                format!("held{}", path.matches('.').count()),
            );
            items.push(format!("{field}: {ty} = {ty}()\nrun {field}"));
        }
        if self.has_scripts && self.dice.percent(if is_root { 15 } else { 40 }) {
            items.push(self.script_member(&scope, machine.kind));
            scope = scope.with(Variable::new("finished", &Type::Boolean, false));
            items.push(self.dice.maybe(40, "update { print(finished) }").to_owned());
        }
        if self.is_crowd && machine.kind != MachineKind::GameWide && !is_root {
            let first = self.update(&scope.at_most(3)).unwrap_or_default();
            let block = self.block_between(&scope, &first, 3, |_, _| String::new());
            items.push(format!("update {block}"));
        }
        if !state.fields.is_empty() && self.dice.percent(40) {
            let call = self.call_with_rule(&scope);
            items.extend(call.map(|it| format!("update {{ {it} }}")));
        }
        for _ in 0..self.dice.between(usize::from(!is_root), 2) {
            items.push(self.member(&scope, &entry, is_root));
        }
        if self.dice.percent(8) {
            *extensions += &format!(
                "\nextend {path} {{ {} }}",
                self.member(&scope, &entry, is_root)
            );
        }
        (scope.variables).retain(|it| !self.has_scripts || it.name != "finished");
        for (position, child) in state.children.iter().enumerate() {
            let kind = match position {
                0 => "default state",
                _ if child.is_stack => "stack state",
                _ => "state",
            };
            let path = format!("{path}.{}", child.name);
            let body = self.state_body(machine, child, &path, scope.clone(), extensions);
            items.push(format!("{kind} {} {body}", child.name));
        }
        format!("{{\n    {}\n}}", items.join("\n").replace('\n', "\n    "))
    }

    fn member(&mut self, scope: &Scope, entry: &Scope, is_root: bool) -> String {
        let mut scope = scope.clone();
        let durations = &[
            "1 ticks",
            "2 ticks",
            "3 ticks",
            "0.05 seconds",
            "0.04 seconds",
            "wrap($i, 4) ticks",
            "0.025 * wrap($i, 4) seconds",
        ];
        let head = match self.dice.below(10) {
            0..=2 => {
                let word = self
                    .dice
                    .word(&["enter", "enter", "exit", "exit", "suspend", "resume"]);
                (scope.transitions, scope.first_event) = (None, usize::MAX);
                return format!(
                    "{} {}",
                    if is_root { "enter" } else { word },
                    self.block(&scope, 2)
                );
            }
            3 | 4 => return format!("update {}", self.block(&scope, 3)),
            5 => format!("when {}", self.operand(&scope.detached(), &Type::Boolean)),
            6 | 7 => format!(
                "{} {}",
                self.dice.word(&["after", "after", "every"]),
                self.fill(entry, durations)
            ),
            _ => {
                let event = self.listen(&mut scope);
                let parents = scope.transitions.iter().flat_map(|it| &it.stack_parents);
                if let Some(parent) = self.dice.pick(parents).filter(|_| self.dice.percent(50)) {
                    return format!("event {event} ({parent}) -> back");
                }
                match self.dice.percent(30) {
                    true => format!(
                        "event {event} if {}",
                        self.operand(&scope.detached(), &Type::Boolean)
                    ),
                    false => format!("event {event}"),
                }
            }
        };
        let action = match &scope.transitions {
            Some(transitions) if self.dice.percent(65) => self.transition(&scope, transitions),
            _ => self.block(&scope, 2),
        };
        format!("{head} {action}")
    }
}

fn list_paths(state: &State, prefix: &str, has_stack: bool, paths: &mut Vec<StatePath>) {
    for child in &state.children {
        let (text, has_stack) = (
            format!("{prefix}{}", child.name),
            has_stack || child.is_stack,
        );
        list_paths(child, &format!("{text}."), has_stack, paths);
        paths.push(StatePath {
            text,
            fields: child.fields.clone(),
            has_stack,
        });
    }
}
