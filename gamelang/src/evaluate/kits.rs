//! What each archetype gives an entity, as far as that is known without its arguments.

use std::collections::{BTreeMap, HashMap};

use super::Cache;
use crate::program::checked::{
    Archetype, Attachment, Checked, ComponentId, Expr, ExprKind, KitValue, LocalId, Place, Program,
    Root, Sugar,
};
use crate::program::visit::{Rewrite, Usage, rewrite};
use crate::source::Sources;

/// Fills in [`Archetype::kit`], in a checked program without errors.
pub fn fill_kits(program: &mut Program, sources: &Sources, cache: &Cache) {
    for id in program.archetypes.ids() {
        let (mut kit, mut archetype) = (BTreeMap::new(), &program.archetypes[id]);
        let mut scope = Scope {
            program,
            sources,
            cache,
            arguments: archetype.parameters.iter().map(|it| (*it, None)).collect(),
            is_known: true,
        };
        loop {
            // The last attachment of a component replaces the others, and those of the bases.
            for attachment in archetype.attachments.iter().rev() {
                let (Attachment::Value(component, _) | Attachment::Machine(component, _)) =
                    attachment;
                (kit.entry(*component)).or_insert_with(|| scope.part(*component, attachment));
            }
            let Some(base) = scope.enter_base(archetype) else {
                break;
            };
            archetype = base;
        }
        program.archetypes[id].kit = kit;
    }
}

struct Scope<'a> {
    program: &'a Program,
    sources: &'a Sources,
    cache: &'a Cache,
    /// For each parameter of the archetype at hand, its value if that is constant.
    arguments: HashMap<LocalId, Option<Expr>>,
    /// Whether the expression at hand has read only such parameters.
    is_known: bool,
}

impl<'a> Scope<'a> {
    fn enter_base(&mut self, archetype: &Archetype) -> Option<&'a Archetype> {
        let (base, values) = archetype.base.as_ref()?;
        let base = &self.program.archetypes[*base];
        let bind = |(index, value): &(usize, Expr)| (base.parameters[*index], self.value(value));
        self.arguments = values.iter().map(bind).collect();
        Some(base)
    }

    fn part(&mut self, component: ComponentId, attachment: &Attachment) -> KitValue {
        let ty = &self.program.components[component].ty;
        match attachment {
            _ if self.program.is_extern(ty) => KitValue::Unknown,
            Attachment::Value(_, value) => match &value.kind {
                ExprKind::Record(fields) if fields.is_empty() => KitValue::Defaults,
                _ => self
                    .value(value)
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

    fn value(&mut self, value: &Expr) -> Option<Expr> {
        let mut value = value.clone();
        self.is_known = true;
        self.expr(&mut value);
        let value = self.is_known.then_some(value)?;
        let value = super::constant(self.program, self.sources, self.cache, &value).ok()?;
        (!matches!(value.kind, ExprKind::Sugar(Sugar::Invalid))).then_some(value)
    }
}

impl Rewrite<Checked> for Scope<'_> {
    fn place(&mut self, place: &mut Place, usage: Usage) {
        rewrite::walk_place(self, place, usage);
        if let Root::Local(local) = place.root {
            match self.arguments.get(&local) {
                Some(Some(value)) => place.root = Root::Value(Box::new(value.clone())),
                Some(None) => self.is_known = false,
                None => {}
            }
        }
    }
}
