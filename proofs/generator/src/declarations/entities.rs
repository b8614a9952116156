//! Components, traits and archetypes.

use std::rc::Rc;

use crate::Generator;
use crate::marks::{ALSO_DECLARES, DECLARES};
use crate::model::{Archetype, Part, PartKind, Trait};
use crate::scope::{Power, Scope};
use crate::types::{Record, Type};

impl Generator {
    pub(super) fn components(&mut self) -> Vec<String> {
        let position = self.wrapper(Type::Vec2, None);
        self.model.position = self
            .model
            .parts
            .last()
            .map(|it| it.name.clone())
            .unwrap_or_default();
        let mut all = vec![format!(
            "{}{DECLARES}component {position}",
            self.dice.maybe(30, "@previous ")
        )];
        all.push(format!(
            "{DECLARES}component {}",
            self.wrapper(self.stored_type(2), None)
        ));
        let cells = self.rare_types.iter();
        if let Some(ty) = self
            .dice
            .pick(cells.filter(|it| matches!(it, Type::IVec2 | Type::IVec3)))
        {
            all.push(format!("{DECLARES}component {}", self.wrapper(ty, None)));
            self.model.cell = self.model.parts.last().cloned();
        }
        if self.features(30) {
            let tag = self.names.capitalised(&self.dice, "component");
            all.push(format!("{DECLARES}component {tag}"));
            self.add_part(&tag, PartKind::Tag, None);
        }
        let mut records = Vec::new();
        for _ in 0..if self.is_crowd {
            2
        } else {
            usize::from(self.features(50))
        } {
            let (record, text) = self.fielded(None);
            all.push(format!("{DECLARES}component {text}"));
            records.push(record);
        }
        if self.features(35) {
            let switch = self.names.capitalised(&self.dice, "component");
            let wrapper = self.wrapper(self.stored_type(1), Some(&switch));
            let (record, text) = self.fielded(Some(&switch));
            all.push(format!("{DECLARES}switch component {switch} {{ {ALSO_DECLARES}{wrapper}, {ALSO_DECLARES}{text} }}"));
            records.push(record);
        }
        if !records.is_empty() && self.features(40) {
            all.push(self.component_trait(&records));
        }
        all
    }

    pub(super) fn archetypes(&mut self) -> Vec<String> {
        Vec::from_iter((0..self.amount(3) - 1).map(|_| self.archetype()))
    }

    pub(super) fn add_part(&mut self, name: &str, kind: PartKind, group: Option<&str>) {
        let (name, group) = (name.to_owned(), group.unwrap_or(name).to_owned());
        self.model.parts.push(Part { name, kind, group });
    }

    fn wrapper(&mut self, ty: Type, switch: Option<&str>) -> String {
        let name = self.names.capitalised(&self.dice, "component");
        let text = format!("{name}({ty})");
        self.add_part(&name, PartKind::Wrapper(ty), switch);
        text
    }

    /// Its first field is an `Int`.
    fn fielded(&mut self, switch: Option<&str>) -> (Rc<Record>, String) {
        let (mut record, fields) = self.record(&[Type::Int], if self.is_crowd { 4 } else { 1 });
        record.name = self.names.capitalised(&self.dice, "component");
        let record = Rc::new(record);
        self.add_part(&record.name, PartKind::Record(record.clone()), switch);
        let text = format!("{} {{ {fields} }}", record.name);
        (record, text)
    }

    fn component_trait(&mut self, implementors: &[Rc<Record>]) -> String {
        let name = self.names.capitalised(&self.dice, "component");
        let count = self.names.local(&self.dice, []);
        let label = self.names.local(&self.dice, [&count]);
        let mut text = format!(
            "{DECLARES}component trait {name} {{ {count}: Int, {label}: String = \"none\" }}"
        );
        for record in implementors {
            let (field, shown) = (
                &record.fields[0].name,
                &record.fields[record.fields.len() - 1].name,
            );
            let shown = match self.dice.percent(60) {
                true => format!(", {label} = shortened(\"{{{shown}}}\")"),
                false => String::new(),
            };
            text += &format!(
                "\n{name} for {} {{ {count} = {field}{shown} }}",
                record.name
            );
        }
        self.add_part(&name, PartKind::Trait, None);
        self.model.component_trait = Some(Trait { name, count, label });
        text
    }

    fn archetype(&mut self) -> String {
        let name = self.names.capitalised(&self.dice, "component");
        let power = if self.dice.percent(75) {
            Power::Constant
        } else {
            Power::Own
        };
        let mut scope = Scope::new(power, 2);
        // Its values run for each spawn, and must start nothing.
        (scope.is_in_rule, scope.is_read_only, scope.first_event) = (true, true, 0);
        let (parameters, declared) = self.parameters(&mut scope, Vec::new(), 0);
        let mut parts = self.attachable(&scope, 6);
        let mut text = format!("{DECLARES}archetype {name}({declared})");
        let attachments = self.attachments(&scope, &parts);
        if let Some(base) = self
            .dice
            .pick(&self.model.archetypes)
            .filter(|_| self.dice.percent(50))
        {
            let arguments = self.arguments(&scope, &base.parameters).unwrap_or_default();
            text += &format!(" extends {}({arguments})", base.name);
            let kept = base
                .parts
                .into_iter()
                .filter(|it| parts.iter().all(|own| own.group != it.group));
            parts.extend(Vec::from_iter(kept));
        }
        if self.dice.percent(20) {
            text += &self.in_clause(1);
        }
        self.add_part(&name, PartKind::Tag, None);
        self.model.archetypes.push(Archetype {
            name,
            parameters,
            parts,
        });
        format!("{text} {{ {attachments} }}")
    }
}
