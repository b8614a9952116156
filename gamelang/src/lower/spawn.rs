//! Archetypes and `spawn`: each ends in one [`ExprKind::Spawn`] of all its components.

use heck::ToSnakeCase;

use super::Lowering;
use super::import::Import;
use super::sequence::Sequence;
use crate::program::build::Draft;
use crate::program::checked::*;
use crate::source::Span;

/// An entity that is being put together.
#[derive(Default)]
struct Assembly {
    /// All that is written, replaced or not.
    values: Sequence,
    /// The last attachment of each component. Its expressions read locals of `values`.
    attachments: Vec<Attachment>,
}

impl Lowering<'_> {
    pub(super) fn define_archetypes(&mut self) {
        for id in self.program.archetypes.ids() {
            let archetype = self.program.archetypes[id].clone();
            let span = archetype.header.span;
            let mut draft = Draft::new(format!("spawn {}", archetype.header.name), span);
            draft.header.docs = archetype.header.docs;
            for local in archetype.parameters.iter().map(|it| &archetype.locals[*it]) {
                draft.parameters.push(draft.locals.push(local.clone()));
            }

            let mut assembly = Assembly::default();
            let arguments: Vec<_> = draft.parameters.iter().copied().enumerate().collect();
            self.attach_archetype(&mut assembly, &mut draft.locals, id, &arguments);
            let parts = assembly.attachments.iter().map(Attachment::component);
            let ty = Type::Entity(parts.map(Part::Component).collect());
            let entity = self.assemble(assembly, &mut draft.locals, ty.clone(), span);
            let body = match entity.kind {
                ExprKind::Block(body) => body,
                _ => build::giving(entity),
            };
            self.program.archetypes[id].spawn = Some(draft.define_giving(self.program, ty, body));
        }
    }

    /// What a `spawn` stands for. Code that is copied from declarations still has its sugar.
    pub(super) fn spawn(
        &mut self,
        locals: &mut Locals,
        archetype: Option<(ArchetypeId, Arguments)>,
        extras: Vec<Attachment>,
        ty: Type,
        span: Span,
    ) -> Expr {
        let mut assembly = Assembly::default();
        if let Some((id, arguments)) = archetype {
            if let (Some(function), []) = (self.program.archetypes[id].spawn, &extras[..]) {
                let mut call = build::call(function, Vec::new(), None);
                let pass = |(index, value)| (index, Argument::Value(value));
                call.arguments.extend(arguments.into_iter().map(pass));
                return Expr::new(ExprKind::Call(call), ty, span);
            }
            let arguments = self.hold_arguments(&mut assembly, locals, id, arguments);
            self.attach_archetype(&mut assembly, locals, id, &arguments);
        }
        for extra in extras {
            self.attach(&mut assembly, locals, extra);
        }
        self.assemble(assembly, locals, ty, span)
    }

    fn hold_arguments(
        &self,
        assembly: &mut Assembly,
        locals: &mut Locals,
        id: ArchetypeId,
        arguments: Vec<(usize, Expr)>,
    ) -> Vec<(usize, LocalId)> {
        let archetype = &self.program.archetypes[id];
        let name = |index: usize| &archetype.locals[archetype.parameters[index]].name;
        let hold = |(index, value)| (index, assembly.values.push(locals, name(index), value));
        arguments.into_iter().map(hold).collect()
    }

    fn attach_archetype(
        &self,
        assembly: &mut Assembly,
        locals: &mut Locals,
        id: ArchetypeId,
        arguments: &[(usize, LocalId)],
    ) {
        let archetype = &self.program.archetypes[id];
        let mut import = Import::new(&archetype.locals);
        for &(index, local) in arguments {
            import.alias(archetype.parameters[index], local);
        }
        if let Some((base, values)) = &archetype.base {
            let values = import.copy(values, locals);
            let arguments = self.hold_arguments(assembly, locals, *base, values);
            self.attach_archetype(assembly, locals, *base, &arguments);
        }
        for attachment in &archetype.attachments {
            let attachment = import.copy(attachment, locals);
            self.attach(assembly, locals, attachment);
        }
    }

    fn attach(&self, assembly: &mut Assembly, locals: &mut Locals, attachment: Attachment) {
        let values = &mut assembly.values;
        let held = match attachment {
            Attachment::Value(component, value) => {
                let name = &self.program.components[component].header.name;
                Attachment::Value(component, values.hold(locals, &name.to_snake_case(), value))
            }
            Attachment::Machine(component, target) => {
                let target = self.constructor(locals).hold_target(values, target);
                Attachment::Machine(component, target)
            }
        };
        (assembly.attachments).retain(|earlier| earlier.component() != held.component());
        assembly.attachments.push(held);
    }

    fn assemble(&mut self, assembly: Assembly, locals: &mut Locals, ty: Type, span: Span) -> Expr {
        let (mut values, attachments) = (assembly.values, assembly.attachments);
        let (mut components, mut late) = (Vec::new(), Vec::new());
        for attachment in attachments {
            match attachment {
                Attachment::Value(component, value) => components.push((component, value)),
                Attachment::Machine(component, target) if self.needs_entity(&target) => {
                    late.push((component, target));
                }
                Attachment::Machine(component, target) => {
                    let value = self.constructor(locals).first_states(&mut values, &target);
                    components.push((component, value));
                }
            }
        }

        let mut spawn = Expr::new(ExprKind::Spawn(components), ty.clone(), span);
        let later_uses = Vec::from_iter(late.iter().flat_map(|it| &it.1.values).map(|it| &it.2));
        let mut statements = values.fold_into(&mut spawn, &later_uses, locals);
        if late.is_empty() {
            return build::after(statements, spawn);
        }

        let (local, entity) = build::fresh(locals, "entity", ty, span);
        let add = |(component, target)| {
            let call = self.add_machine_now(component, target, entity.clone());
            build::evaluate(Expr::new(ExprKind::Call(call), Type::Nothing, span))
        };
        let adds = late.into_iter().map(add).collect();
        // A spawn beyond `maxEntities` gives an entity that is gone, and must not end the turn.
        let alive = build::builtin(Builtin::Alive, vec![entity.clone()], Type::Boolean, span);
        statements.extend([build::bind(local, spawn), build::when(alive, adds)]);
        build::after(statements, entity)
    }
}
