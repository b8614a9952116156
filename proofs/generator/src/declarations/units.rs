//! Systems and handlers.

use crate::Generator;
use crate::marks::{self, DECLARES};
use crate::model::{Machine, Part, PartKind};
use crate::names::bound;
use crate::scope::{Power, Scope, Variable};
use crate::types::Type;

impl Generator {
    pub(super) fn units(&mut self) -> Vec<String> {
        let mut all = vec![self.population()];
        for _ in 0..self.amount(2) {
            let system = self.system();
            all.push(self.perhaps_in_block(system));
        }
        if self.dice.percent(70) {
            all.extend((0..self.dice.between(3, 7)).map(|_| self.short_system()));
        }
        for _ in 0..self.amount(1) {
            let handler = self.handler();
            all.push(self.perhaps_in_block(handler));
        }
        if self.features(35) {
            let system = self.render_system();
            all.push(self.perhaps_in_block(system));
        }
        all
    }

    /// A system that calls the functions which these units do not, since what nothing reaches is not compiled.
    pub(super) fn caller(&mut self, units: &[String]) -> Option<String> {
        let mut functions = self.model.functions.clone();
        functions.retain(|function| !function.is_script);
        functions.retain(|function| !units.iter().any(|it| it.contains(&function.name)));
        let power = functions.iter().map(|it| it.power).max()?.max(Power::Own);
        let mut scope = Scope {
            power,
            ..self.unit_scope().at_most(2)
        };
        let parameters = self.parameter_list(&mut scope);
        let calls = functions
            .iter()
            .filter_map(|it| self.shown_call(&scope, it));
        let body = Vec::from_iter(calls).join("\n    ");
        Some(format!(
            "entity system callTheRest({parameters}) {{\n    {body}\n}}"
        ))
    }

    /// Half of all units keep to what the column plan allows, and nearly all of a crowd's.
    pub(super) fn unit_scope(&self) -> Scope {
        let power = if self.dice.percent(if self.is_crowd { 95 } else { 50 }) {
            Power::Own
        } else {
            Power::Anything
        };
        Scope {
            first_event: 0,
            may_broadcast: true,
            exit: Some(None),
            ..Scope::new(power, 3)
        }
    }

    /// The parameters of a machine component, which cannot list itself.
    pub(super) fn bindings(&mut self, scope: &mut Scope, machine: &Machine) -> String {
        let others = self
            .model
            .parts
            .iter()
            .filter(|it| it.group != machine.root.name);
        let parts = Vec::from_iter(self.dice.pick(others.filter(|it| it.ty().is_some())));
        self.bind(scope, parts)
    }

    /// Chooses an event to hear, and binds it. Gives its name.
    pub(crate) fn listen(&mut self, scope: &mut Scope) -> String {
        let pressed = self.dice.pick(&self.model.input_events);
        if let Some(name) = pressed.filter(|_| self.dice.percent(20)) {
            *scope = scope.clone().with(Variable::new(
                &format!("{}.player", marks::spelling(&name)),
                &Type::Int,
                false,
            ));
            return name;
        }
        let position = self.dice.below(self.model.events.len());
        let event = self.model.events[position].clone();
        scope.first_event = position + 1;
        scope.may_broadcast = !scope.has_self();
        let name = event.name.clone();
        if let Some(local) = bound(&name) {
            // A name that was to clash may yet get another spelling.
            let ty = if marks::is_clashing(&name) {
                Type::Reserved
            } else {
                Type::Record(event)
            };
            *scope = scope.clone().with(Variable::new(&local, &ty, false));
        }
        name
    }

    /// Plain values, so that there are entities for the rest to work on.
    fn population(&mut self) -> String {
        let mut scope =
            Scope::new(Power::Constant, 1).with(Variable::new("count", &Type::Int, false));
        scope.first_event = 0;
        let mut spawns = Vec::new();
        for _ in 0..self.amount(1) {
            let parts = self.attachable(&scope, 7);
            spawns.push(format!("spawn {{ {} }}", self.attachments(&scope, &parts)));
        }
        for archetype in self.model.archetypes.clone() {
            let arguments = self.arguments(&scope, &archetype.parameters);
            spawns.push(format!(
                "spawn {}({})",
                archetype.name,
                arguments.unwrap_or_default()
            ));
        }
        let system = |(number, spawn)| {
            format!("startup system populate{number} {{ for count in 0..3 {{ {spawn} }} }}")
        };
        Vec::from_iter(spawns.iter().enumerate().map(system)).join("\n")
    }

    pub(super) fn system(&mut self) -> String {
        let mut scope = self.unit_scope();
        let (name, mut text) = self.system_head(&mut scope);
        if let Some(earlier) = self.model.systems.last().filter(|_| self.dice.percent(30)) {
            // One edge for each new system can close no cycle.
            text += &format!(" {} {earlier}", self.dice.word(&["before", "after"]));
        }
        text += &self.effect_clause();
        self.model.systems.push(name);
        format!("{DECLARES}{text} {}", self.block(&scope, 5))
    }

    /// All that it does is lost unless it prints.
    pub(super) fn render_system(&mut self) -> String {
        let mut scope = Scope {
            power: Power::Read,
            is_render: true,
            ..self.unit_scope()
        };
        let (_, head) = self.system_head(&mut scope);
        let blended = self.blended(&scope, |_| true).unwrap_or("alpha".to_owned());
        let first = [Some(format!("print({blended})")), self.host_call(&scope)];
        let first = Vec::from_iter(first.into_iter().flatten()).join("\n");
        let body = self.block_between(&scope, &first, 3, |_, _| String::new());
        format!("{DECLARES}render {head} {body}")
    }

    /// Its name, and its text up to the clauses that depend on its kind.
    fn system_head(&mut self, scope: &mut Scope) -> (String, String) {
        let name = self.names.lower_case(&self.dice);
        let name = self.names.or_clashing(&self.dice, "system", name);
        let text = match self.dice.percent(75) {
            true => format!("entity system {name}({})", self.parameter_list(scope)),
            false => format!("system {name}"),
        };
        let period = self.dice.word(&[" every 2 ticks", " every 0.04 seconds"]);
        (
            name,
            text + &self.clauses(scope) + self.dice.maybe(20, period),
        )
    }

    /// One that mostly computes with its own components, so that several in a row can be fused.
    fn short_system(&mut self) -> String {
        let mut scope = Scope {
            power: Power::Own,
            ..self
                .unit_scope()
                .at_most(if self.dice.percent(70) { 1 } else { 2 })
        };
        let name = self.names.lower_case(&self.dice);
        let parameters = self.parameter_list(&mut scope);
        let period = self.dice.maybe(15, " every 2 ticks");
        let clauses = self.clauses(&scope) + period;
        let mut lines = Vec::new();
        for _ in 0..self.dice.between(1, 3) {
            let update = self.update(&scope).filter(|_| self.dice.percent(75));
            lines.push(update.unwrap_or_else(|| self.statement(&mut scope)));
        }
        format!(
            "{DECLARES}entity system {name}({parameters}){clauses} {{\n    {}\n}}",
            lines.join("\n    ")
        )
    }

    pub(super) fn handler(&mut self) -> String {
        let mut scope = self.unit_scope();
        let is_death = self.dice.percent(25);
        let event = match is_death {
            true => self.dice.word(&["despawn", "cleanup"]).to_owned(),
            false => self.listen(&mut scope),
        };
        let mut text = format!("on {event}");
        if is_death || self.dice.percent(70) {
            text += &format!(" for ({})", self.parameter_list(&mut scope));
            scope.may_broadcast = false;
        }
        if is_death {
            scope.first_event = usize::MAX;
        }
        format!("{text}{} {}", self.clauses(&scope), self.block(&scope, 3))
    }

    pub(super) fn clauses(&mut self, scope: &Scope) -> String {
        let mut text = if self.dice.percent(15) {
            self.in_clause(2)
        } else {
            String::new()
        };
        if self.dice.percent(15) {
            text += &format!(
                " if {}",
                self.operand(&scope.detached().at_most(2), &Type::Boolean)
            );
        }
        text
    }

    /// It lists all that could be meant, and so is complete.
    fn effect_clause(&self) -> String {
        let model = &self.model;
        let is_archetype = |part: &Part| model.archetypes.iter().any(|it| it.name == part.name);
        let parts = |fits: &dyn Fn(&Part) -> bool| {
            let fitting = model.parts.iter().filter(|it| fits(it));
            Vec::from_iter(fitting.map(|it| it.name.as_str()))
        };
        let (word, names) = match self.dice.below(20) {
            0 => (
                "raises",
                model.events.iter().map(|it| it.name.as_str()).collect(),
            ),
            1 => (
                "adds",
                parts(&|it| !matches!(it.kind, PartKind::Trait) && !is_archetype(it)),
            ),
            2 => ("removes", parts(&|_| true)),
            _ => return String::new(),
        };
        format!(" {word} {}", names.join(", "))
    }

    fn parameter_list(&mut self, scope: &mut Scope) -> String {
        let (parts, excluded) = self.selection();
        self.bind(scope, parts) + &excluded
    }

    /// Each gets a name of its own, since the one that it would get may hide a declaration.
    pub(super) fn bind(&mut self, scope: &mut Scope, parts: Vec<Part>) -> String {
        let mut listed = Vec::new();
        for part in &parts {
            let name = self.new_local(scope);
            let is_data = matches!(part.kind, PartKind::Wrapper(_) | PartKind::Record(_));
            let is_mutable = is_data && !scope.is_render && self.dice.percent(70);
            listed.push(format!(
                "{}{} ({name})",
                if is_mutable { "mut " } else { "" },
                part.name
            ));
            *scope = scope.clone().with(Variable {
                kind: "a component",
                is_buffered: is_data && part.is_whole(),
                ..Variable::new(&name, &part.ty().unwrap_or(Type::Reserved), is_mutable)
            });
        }
        *scope = scope.clone().with(Variable::handle("self", parts));
        listed.join(", ")
    }
}
