//! Crowds: dozens of entities that are alike, and the systems that compute for each of them.

use crate::Generator;
use crate::code::Walk;
use crate::marks::DECLARES;
use crate::model::{Part, PartKind};
use crate::scope::{Power, Scope, Variable};
use crate::types::Type;

/// What a system begins with.
#[derive(Clone, Copy)]
enum Kind {
    Fold(Walk),
    Collisions,
    Plain,
}

impl Generator {
    /// Lists that all entities can walk.
    pub(super) fn shared_lists(&mut self) -> Vec<String> {
        let value = format!("[0.5, -2, {}]", self.constant(&Type::Float));
        let constant = self.named_constant(Type::Float.list(), &value);
        vec![
            constant,
            self.resource(&[Type::Vec2.list(), Type::Float], 1),
        ]
    }

    pub(super) fn crowd_units(&mut self) -> Vec<String> {
        let mut all = vec![self.crowd(0, 34, 100), self.crowd(1, 9, 60)];
        let kinds = [
            Kind::Fold(Walk::Query),
            Kind::Fold(Walk::Near),
            Kind::Collisions,
        ];
        for kind in kinds
            .into_iter()
            .chain([Kind::Plain].repeat(self.amount(2)))
        {
            let system = self.crowd_system(kind);
            all.push(self.perhaps_in_block(system));
        }
        if self.features(40) {
            all.push(self.system());
        }
        if self.features(40) {
            all.push(self.handler());
        }
        if self.features(25) {
            all.push(self.render_system());
        }
        if self.features(20) {
            all.push(self.comings_and_goings());
        }
        all
    }

    /// So many components that come and go that a table cannot be kept for each mixture.
    fn comings_and_goings(&self) -> String {
        let spares = Vec::from_iter((0..9).map(|number| format!("Spare{number}")));
        let declared = String::from_iter(spares.iter().map(|it| format!("component {it}(Int)\n")));
        let parts = self.model.parts.iter().filter(|it| it.ty().is_some());
        let all = spares.iter().chain(parts.map(|it| &it.name));
        let removals = all.map(|it| format!("    if chance(0.02) {{ remove {it} }}\n"));
        let (position, body) = (&self.model.position, String::from_iter(removals));
        format!("{declared}entity system thinOut({position} (spot)) {{\n{body}}}")
    }

    /// At least so many entities with different values, which have each part that often.
    fn crowd(&mut self, number: usize, least: usize, chance: usize) -> String {
        let mut scope = Scope::new(Power::Constant, 1)
            .with(Variable::new("count", &Type::Int, false))
            .with(Variable::new("spot", &Type::Vec2, false));
        scope.first_event = 0;
        let mut parts = self.attachable(&scope, 9);
        parts.retain(|it| it.name != self.model.position && self.dice.percent(chance));
        let (position, size) = (self.model.position.clone(), least + self.dice.below(8));
        let attachments = match self.attachments(&scope, &parts) {
            rest if rest.is_empty() => format!("{position}(spot)"),
            rest => format!("{position}(spot), {rest}"),
        };
        format!(
            "startup system populate{number} {{ for count in 0..{size} {{
    let spot = vec2(hash(count, {number}), hash(count, 2)) * 16 - vec2(8, 8)
    spawn {{ {attachments} }}
}} }}"
        )
    }

    fn crowd_system(&mut self, kind: Kind) -> String {
        let (mut scope, name) = (self.unit_scope(), self.names.lower_case(&self.dice));
        let is_plain = matches!(kind, Kind::Plain);
        let is_data = |it: &&Part| matches!(it.kind, PartKind::Wrapper(_) | PartKind::Record(_));
        let mut parts = Vec::<Part>::new();
        // A loop over the crowd reads the positions, so its system does not write them.
        let is_free = |it: &&Part| is_plain || it.name != self.model.position;
        for part in self.model.parts.iter().filter(is_data).filter(is_free) {
            let chance = if part.is_whole() { 40 } else { 5 };
            let is_new = parts.iter().all(|it| it.group != part.group);
            if parts.is_empty() || is_new && self.dice.percent(chance) {
                parts.push(part.clone());
            }
        }
        let mut listed = self.bind(&mut scope, parts);
        if !is_plain {
            let local = self.new_local(&scope);
            listed += &format!(", {} ({local})", self.model.position);
            scope = scope.with(Variable::new(&local, &Type::Vec2, false));
        }
        let first = match kind {
            Kind::Fold(walk) => self.fold(&scope.at_most(2), walk).unwrap_or_default(),
            Kind::Collisions => {
                scope.power = [Power::Own, Power::Anything][self.dice.below(2)];
                self.collisions(&scope)
            }
            Kind::Plain => Vec::from_iter((0..2).filter_map(|_| self.update(&scope))).join("\n"),
        };
        let body = self.block_between(&scope, &first, if is_plain { 4 } else { 1 }, |_, _| {
            String::new()
        });
        format!(
            "{DECLARES}entity system {name}({listed}){} {body}",
            self.clauses(&scope)
        )
    }
}
