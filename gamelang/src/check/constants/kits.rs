//! What each archetype gives an entity, as far as that is known without its arguments.

use std::collections::BTreeMap;

use crate::check::prelude::*;

/// For each parameter of an archetype, its value if that is constant.
type Arguments = HashMap<LocalId, Option<Expr>>;

impl Checker<'_> {
    /// Fills in each archetype's kit, in a program without errors.
    pub(in crate::check) fn fill_kits(&mut self) {
        for id in self.program.archetypes.ids() {
            let (mut kit, mut archetype) = (BTreeMap::new(), &self.program.archetypes[id]);
            let mut arguments = archetype.parameters.iter().map(|it| (*it, None)).collect();
            loop {
                // The last attachment of a component replaces the others, and those of the bases.
                for attachment in archetype.attachments.iter().rev() {
                    let component = attachment.component();
                    let value = || self.kit_value(component, attachment, &arguments);
                    kit.entry(component).or_insert_with(value);
                }
                let Some((base, values)) = &archetype.base else {
                    break;
                };
                archetype = &self.program.archetypes[*base];
                arguments = (values.iter())
                    .map(|(at, it)| (archetype.parameters[*at], self.value_with(it, &arguments)))
                    .collect();
            }
            self.program.archetypes[id].kit = kit;
        }
    }

    fn kit_value(
        &self,
        id: ComponentId,
        attachment: &Attachment,
        arguments: &Arguments,
    ) -> KitValue {
        match attachment {
            _ if self.program.is_extern(&self.program.components[id].ty) => KitValue::Unknown,
            Attachment::Value(_, value) => match &value.kind {
                ExprKind::Record(fields) if fields.is_empty() => KitValue::Defaults,
                _ => (self.value_with(value, arguments))
                    .map_or(KitValue::Unknown, KitValue::Constant),
            },
            Attachment::Machine(_, target)
                if target.values.is_empty()
                    && self.program.states[target.state].parent.is_none() =>
            {
                KitValue::Defaults
            }
            Attachment::Machine(..) => KitValue::Unknown,
        }
    }

    /// A parameter without a value stays a variable, which no constant may use.
    fn value_with(&self, value: &Expr, arguments: &Arguments) -> Option<Expr> {
        let mut value = value.clone();
        value.edit(|node| {
            if let NodeMut::Place(place, _) = node
                && let Root::Local(local) = place.root
                && let Some(Some(value)) = arguments.get(&local)
            {
                place.root = Root::Value(Box::new(value.clone()));
            }
        });
        self.evaluate(&value)
    }
}
