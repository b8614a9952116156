//! What code does with entities, events and machines.

use crate::Generator;
use crate::marks;
use crate::model::{Machine, MachineKind, Part, PartKind};
use crate::scope::{Power, Scope, Transitions, Variable};
use crate::types::Type;

impl Generator {
    /// A statement that queues or changes something in the game.
    pub(crate) fn request(&mut self, scope: &Scope) -> Option<String> {
        if scope.power < Power::Own || scope.is_in_rule {
            return None;
        }
        let inner = scope.deeper();
        let other = self.known_handle(scope).map(|it| it.name);
        let other = other.filter(|name| scope.power == Power::Anything || name == "self");
        let of = |word: &str| match other.as_deref()? {
            "self" => Some(String::new()),
            name => Some(format!(" {word} ({name})")),
        };
        Some(match self.dice.below(12) {
            0 | 1 => self.spawned(&inner)?.0,
            2 => format!(
                "if {} {{ despawn ({}) }}",
                self.operand(&inner, &Type::Boolean),
                other?
            ),
            3 | 4 => {
                let part = self.attachable(scope, 1).pop()?;
                format!("add {}{}", self.attachment(&inner, &part), of("to")?)
            }
            5 => {
                let is_state = |it: &&Part| matches!(it.kind, PartKind::Machine) && !it.is_whole();
                let part = self
                    .dice
                    .pick(self.model.parts.iter().filter(|it| !is_state(it)))?;
                format!("remove {}{}", part.name, of("from")?)
            }
            6 if self.may_move_machines(scope) => {
                let machines = self.model.machines.iter();
                let machine = self
                    .dice
                    .pick(machines.filter(|it| it.kind != MachineKind::Value))?;
                let owner = if machine.kind == MachineKind::Component {
                    of("for")?
                } else {
                    String::new()
                };
                format!(
                    "goto {}.{}{owner}",
                    machine.root.name,
                    self.state(&inner, &machine).0
                )
            }
            7 | 8 => self.tally(&inner)?,
            _ => {
                let event = self
                    .dice
                    .pick(self.model.events.get(scope.first_event..)?)?;
                let target = match other {
                    _ if scope.may_broadcast && self.dice.percent(50) => "all".to_owned(),
                    other => format!("({})", other?),
                };
                format!("raise {} to {target}", self.constructor(&inner, &event))
            }
        })
    }

    /// `spawn`, and what the new entity has.
    pub(crate) fn spawned(&mut self, scope: &Scope) -> Option<(String, Vec<Part>)> {
        if scope.power < Power::Own || scope.is_in_rule || scope.rounds > 12 {
            return None;
        }
        let starts = |part: &Part| matches!(part.kind, PartKind::Machine);
        let archetypes = self.model.archetypes.iter();
        let allowed =
            archetypes.filter(|it| self.may_move_machines(scope) || !it.parts.iter().any(starts));
        let archetype = self.dice.pick(allowed).filter(|_| self.dice.percent(75));
        let mut parts = self.attachable(scope, if archetype.is_some() { 1 } else { 3 });
        parts.retain(|_| archetype.is_none() || self.dice.percent(30));
        let mut text = "spawn".to_owned();
        if let Some(archetype) = &archetype {
            text += &format!(
                " {}({})",
                archetype.name,
                self.arguments(&scope.deeper(), &archetype.parameters)?
            );
        }
        if archetype.is_none() || !parts.is_empty() {
            text += &format!(" {{ {} }}", self.attachments(&scope.deeper(), &parts));
        }
        let inherited = archetype.into_iter().flat_map(|it| it.parts);
        let inherited: Vec<_> = inherited
            .filter(|it| parts.iter().all(|own| own.group != it.group))
            .collect();
        parts.extend(inherited);
        Some((text, parts))
    }

    /// At most so many parts that one entity can be given.
    pub(crate) fn attachable(&self, scope: &Scope, most: usize) -> Vec<Part> {
        self.distinct_parts(most, |part| match part.kind {
            PartKind::Trait => false,
            PartKind::Machine => self.may_move_machines(scope),
            PartKind::Tag => !self.model.archetypes.iter().any(|it| it.name == part.name),
            _ => true,
        })
    }

    pub(crate) fn attachments(&mut self, scope: &Scope, parts: &[Part]) -> String {
        Vec::from_iter(parts.iter().map(|part| self.attachment(scope, part))).join(", ")
    }

    /// A list for parameters or a query: what an entity must have, and then perhaps a `!`.
    pub(crate) fn selection(&self) -> (Vec<Part>, String) {
        let mut parts = self.distinct_parts(self.dice.between(1, 3), |_| true);
        // No entity has an archetype and lacks its base, or a component and lacks its trait.
        let is_archetype =
            |part: &&Part| self.model.archetypes.iter().any(|it| it.name == part.name);
        let may_exclude = parts.iter().filter(is_archetype).count() < 2;
        let excluded = parts.pop_if(|it| {
            may_exclude && !matches!(it.kind, PartKind::Trait) && self.dice.percent(25)
        });
        if parts.is_empty() {
            return (Vec::from_iter(excluded), String::new());
        }
        (
            parts,
            excluded.map_or(String::new(), |it| format!(", !{}", it.name)),
        )
    }

    /// `query` or `near`, and what its entities have.
    pub(crate) fn query(&mut self, scope: &Scope) -> (String, Vec<Part>) {
        let (parts, excluded) = self.selection();
        let list = Vec::from_iter(parts.iter().map(|it| it.name.as_str())).join(", ") + &excluded;
        if let Some(cell) = self.model.cell.clone()
            && scope.depth > 0
            && self.dice.percent(40)
            && !list.contains(&cell.name)
            && let Some(ty) = cell.ty()
        {
            let around = self.fill_as(&scope.deeper(), &["$t, 4", "$t, $i", "$t, $f"], &ty);
            let text = format!("near({around}, {}, {list})", cell.name);
            return (marks::form("near by an integer vector", text), parts);
        }
        let position = self.model.position.clone();
        if scope.depth > 0 && self.dice.percent(30) && !list.contains(&position) {
            let around = self.fill(&scope.deeper(), &["$v, 4", "$v, $f"]);
            return (format!("near({around}, {position}, {list})"), parts);
        }
        (format!("query({list})"), parts)
    }

    pub(crate) fn first_of_query(&mut self, scope: &Scope) -> String {
        format!("{}.map(found => anyone(found)).last()", self.query(scope).0)
    }

    /// A fault if there is none.
    pub(crate) fn some_entity(&mut self, scope: &Scope) -> String {
        match self.known_handle(scope) {
            Some(handle) => format!("anyone({})", handle.name),
            None => format!("anyone(query({})[0])", self.model.position),
        }
    }

    pub(crate) fn known_handle(&self, scope: &Scope) -> Option<Variable> {
        (self.dice).pick(scope.variables.iter().filter(|it| it.ty == Type::Entity))
    }

    pub(crate) fn entity_test(&mut self, scope: &Scope) -> Option<String> {
        let (entity, part) = (
            self.operand(scope, &Type::Entity),
            self.dice.pick(&self.model.parts)?,
        );
        Some(match self.dice.below(5) {
            4 => {
                let glances = [
                    ".isEmpty()",
                    ".first() == null",
                    ".last() != null",
                    ".len() > 1",
                ];
                format!("({}{})", self.query(scope).0, self.dice.word(&glances))
            }
            0 => format!("{entity}.alive"),
            1 => format!("({entity} < {})", self.operand(scope, &Type::Entity)),
            _ => format!("({entity} has {})", part.name),
        })
    }

    pub(crate) fn transition(&mut self, scope: &Scope, from: &Transitions) -> String {
        let is_in_stack = !from.stack_parents.is_empty();
        if is_in_stack && self.dice.percent(50) {
            return "-> back".to_owned();
        }
        let (target, has_stack) = self.state(&scope.deeper().detached(), &from.machine);
        let chance = if has_stack || is_in_stack { 0 } else { 20 };
        format!("-> {target}{}", self.dice.maybe(chance, " over 2 ticks"))
    }

    /// A state's path with any values, and whether it goes through a stack state.
    fn state(&mut self, scope: &Scope, machine: &Machine) -> (String, bool) {
        let state = &machine.paths[self.dice.below(machine.paths.len())];
        let text = match self
            .dice
            .pick(&state.fields)
            .filter(|_| self.dice.percent(60))
        {
            Some(field) => format!(
                "{}({} = {})",
                state.text,
                field.name,
                self.expected(scope, &field.ty)
            ),
            None => state.text.clone(),
        };
        (text, state.has_stack)
    }

    fn attachment(&mut self, scope: &Scope, part: &Part) -> String {
        match &part.kind {
            PartKind::Wrapper(ty) => format!("{}({})", part.name, self.expected(scope, ty)),
            PartKind::Record(record) if record.maker.is_some() => {
                format!(
                    "{}({})",
                    part.name,
                    self.literal(scope, &Type::Record(record.clone()))
                )
            }
            PartKind::Record(record) => self.constructor(scope, record),
            _ => part.name.clone(),
        }
    }

    /// Which turn overflows it depends on their order.
    fn tally(&mut self, scope: &Scope) -> Option<String> {
        let resource = self.dice.pick(&self.model.resources)?;
        let field = self
            .dice
            .pick(resource.fields.iter().filter(|it| it.ty == Type::Int))?;
        Some(format!(
            "{}.{} {}",
            resource.name,
            field.name,
            self.fill(scope, &["+= 1", "+= $i", "-= $i"])
        ))
    }

    fn distinct_parts(&self, most: usize, fits: impl Fn(&Part) -> bool) -> Vec<Part> {
        let mut parts = Vec::<Part>::new();
        for _ in 0..most {
            let is_new = |part: &&Part| fits(part) && parts.iter().all(|it| it.group != part.group);
            parts.extend(self.dice.pick(self.model.parts.iter().filter(is_new)));
        }
        parts
    }

    fn may_move_machines(&self, scope: &Scope) -> bool {
        scope.first_event < self.model.events.len()
    }
}
