//! Handles, their components, and the statements about entities and events.

use super::advice;
use super::chain::Operand;
use super::implementations::Implementations;
use super::scope::Meaning;
use crate::check::prelude::*;

impl Body<'_, '_> {
    /// Any handle, with the parts that it is known to have.
    pub fn entity(&mut self, expression: &Expression) -> Expr {
        let value = self.value(expression, None);
        match value.ty {
            Type::Entity(_) => value,
            _ if is_invalid(&value.ty) => invalid(value.span),
            _ => self.mismatch(&value, &Type::ENTITY),
        }
    }

    pub fn self_entity(&mut self, span: Span) -> Expr {
        let help = match self.context.kind {
            CodeKind::Function => "a function takes the entity as a parameter",
            _ => {
                "only an `entity system`, a handler with `for` and a machine component run for an entity"
            }
        };
        self.given_or_own(None, span, help)
    }

    /// Binds a name to `self[part]`, for the parameter at `span`.
    pub fn bind_part(
        &mut self,
        name: &str,
        part: Part,
        mutable: bool,
        span: Span,
        referent: Referent,
    ) {
        let entity = self.self_entity(span);
        let read_only = (!mutable).then_some(ReadOnly::Listed(span));
        let meaning = self.part_of(entity, part, read_only, span);
        self.bind(name, meaning, referent);
    }

    /// One item of an archetype, a `spawn` or an `add`, and the part that it gives the entity.
    pub fn attachment(&mut self, construction: &tree::Construction) -> Option<(Attachment, Part)> {
        let segments = &construction.segments;
        let symbol = self.checker.symbols.lookup(&segments[0].name);
        if let Some(symbol @ Symbol::Machine(machine)) = symbol
            && let Some(component) = self.checker.program.symbol_component(symbol)
        {
            let part = self.checker.resolve_part(&[segments[0].name.clone()])?;
            let path = machines::segments(construction);
            let target = machines::new_machine(self, machine, &path, construction.span)?;
            return Some((Attachment::Machine(component, target), part));
        }
        let (last, outer) = segments.split_last()?;
        let arguments = last.given();
        let names = Vec::from_iter(segments.iter().map(|it| it.name.clone()));
        let Some(part) = self.checker.resolve_part(&names) else {
            self.skip_arguments(arguments);
            return None;
        };
        let span = construction.span;
        let has_stray_values = outer.iter().any(|segment| segment.arguments.is_some());
        let record = (self.checker.program.part_record(part)).filter(|_| !has_stray_values);
        let (Some(component), Some(record)) = (self.checker.program.part_component(part), record)
        else {
            let help = match part {
                Part::Trait(_) => "name a component that implements it",
                _ => "name one of its variants, followed by that variant's values",
            };
            let message = format!("`{}` cannot be given to an entity as a whole", names[0]);
            self.emit(Code::NOT_ATTACHABLE, span, message).help(help);
            self.skip_arguments(arguments);
            return None;
        };
        let is_host = self.checker.program.records[record].host_path.is_some();
        let mut value = match arguments {
            // The host builds its own components, so `Transform(value)` takes a whole one.
            [only] if is_host && only.name.is_none() => {
                self.check(&only.value, &Type::Record(record))
            }
            _ => self.record(record, CallSite::new(&last.name, arguments, span)),
        };
        if let Part::Variant(_, variant) = part {
            let switch = self.checker.program.components[component].ty.clone();
            value = Expr::new(ExprKind::Variant(variant, vec![(0, value)]), switch, span);
        }
        Some((Attachment::Value(component, value), part))
    }

    /// `e.alive` or `e.position`.
    pub(super) fn entity_member(&mut self, entity: Expr, name: &Name, span: Span) -> Operand {
        if name.text == "alive" {
            let alive = build::builtin(Builtin::Alive, vec![entity], Type::Boolean, span);
            let why = "it only tells whether the entity lives; end an entity with `despawn`";
            return PlaceExpr::fixed_value(alive, why).into();
        }
        let Type::Entity(listed) = &entity.ty else {
            return invalid(span).into();
        };
        let (program, archetypes) = (&self.checker.program, &self.checker.archetypes);
        let parts = self.checker.visible_parts(listed, name.span);
        let mut named = parts
            .iter()
            .filter(|it| program.bound_name(it.0) == name.text);
        if let Some(&(part, library)) = named.next() {
            let is_own = library == self.checker.symbols.library(name.span);
            if let Some(&(other, _)) = named.find(|it| !is_own && it.1 != library) {
                let message = format!("more than one library gives a component `{name}` here");
                let help = format!(
                    "say which, as in `{}[library::{}]`",
                    self.quote(entity.span),
                    program.part_name(part)
                );
                let error = Diagnostic::new(Code::AMBIGUOUS_NAME, name.span, message).help(help);
                let places = [part, other].map(|it| program.part_referent(it).declaration());
                let error = (places.into_iter().flatten())
                    .fold(error, |error, it| error.related(it, "one is this"));
                return self.fail(error).into();
            }
            return self.part_of(entity, part, None, span).into();
        }
        let parts = Vec::from_iter(parts.iter().map(|it| it.0));
        if archetypes.is_partly_known(listed) {
            return invalid(span).into();
        }
        (self.fail(advice::unknown_part(self, &entity, &parts, name))).into()
    }

    /// `e[Health]`.
    pub(super) fn entity_index(&mut self, entity: Expr, index: &Expression, span: Span) -> Operand {
        match self.named_part(index) {
            Some(part) => self.part_of(entity, part, None, span).into(),
            None => invalid(span).into(),
        }
    }

    pub(super) fn has(&mut self, entity: &Expression, component: &tree::Path, span: Span) -> Expr {
        let entity = self.entity(entity);
        match self.checker.resolve_part(&component.segments) {
            Some(part) => build::has(entity, part, span),
            None => invalid(span),
        }
    }

    pub(super) fn spawn(
        &mut self,
        archetype: Option<&tree::Segment>,
        components: &[tree::Construction],
        span: Span,
    ) -> Expr {
        let mut parts = Vec::new();
        let mut is_known = true;
        let archetype = archetype.and_then(|segment| {
            let Some(id) = self.checker.resolve_archetype(&segment.name) else {
                is_known = false;
                self.skip_arguments(segment.given());
                return None;
            };
            parts.push(Part::Component(self.checker.program.archetypes[id].tag));
            let call = CallSite::of(segment);
            Some((id, self.arguments(Owner::Archetype(id), call)))
        });
        let mut extras = Vec::new();
        for component in components {
            let Some((attachment, part)) = self.attachment(component) else {
                is_known = false;
                continue;
            };
            // A later variant replaces an earlier one.
            let program = &self.checker.program;
            parts.retain(|it| program.part_component(*it) != program.part_component(part));
            parts.push(part);
            extras.push(attachment);
        }
        let ty = match is_known {
            true => handle_type(&parts),
            false => Type::Invalid,
        };
        build::sugar(Sugar::SpawnWith { archetype, extras }, ty, span)
    }

    pub(super) fn add(
        &mut self,
        component: &tree::Construction,
        to: Option<&Expression>,
        span: Span,
    ) -> Option<StatementKind> {
        let attachment = self.attachment(component);
        let entity = self.given_or_own(to, span, "say which entity: `add … to entity`");
        let (attachment, _) = attachment?;
        Some(SugarStatement::Attach { attachment, entity }.into())
    }

    pub(super) fn remove(
        &mut self,
        component: &tree::Path,
        from: Option<&Expression>,
        span: Span,
    ) -> Option<StatementKind> {
        let part = self.checker.resolve_part(&component.segments);
        if let (Some(Part::Trait(id)), None) = (part, from)
            && let Some(element) = self.enclosing.elements.iter().rfind(|it| it.list.id == id)
        {
            return Some(element.remove(&self.checker.program, span));
        }
        let entity = self.given_or_own(from, span, "say which entity: `remove … from entity`");
        let part = part?;
        if let Part::State(_) = part {
            let (machine, span) = (&component.segments[0], component.span);
            let help =
                format!("leave it with `goto`, or remove the whole machine: `remove {machine}`");
            self.emit(Code::NOT_ATTACHABLE, span, "a state cannot be removed")
                .help(help);
            return None;
        }
        Some(SugarStatement::Detach { part, entity }.into())
    }

    pub(super) fn raise(
        &mut self,
        written: &tree::Segment,
        to: Option<&tree::Recipient>,
        span: Span,
    ) -> Option<StatementKind> {
        let call = CallSite::of(written);
        let event = self.checker.resolve_event(&written.name);
        let value = match event {
            Some(event) => self.record(self.checker.program.events[event].record, call),
            None => self.abandon(call),
        };
        let target = match to {
            Some(tree::Recipient::Entity(entity)) => Some(self.entity(entity)),
            _ => None,
        };
        let event = event?;
        self.checker.lints.raised.insert(event);
        if to.is_none() && self.context.self_type.is_some() {
            self.checker.lints.broadcasts.push((event, span));
        }
        Some(StatementKind::Raise {
            event,
            value,
            target,
        })
    }

    /// The entity that is written, or else `self`.
    fn given_or_own(&mut self, given: Option<&Expression>, span: Span, help: &str) -> Expr {
        match (given, &self.context.self_type) {
            (Some(entity), _) => self.entity(entity),
            (None, Some(ty)) => Expr::new(ExprKind::SelfEntity, ty.clone(), span),
            _ => self
                .fail(Diagnostic::new(Code::NO_SELF, span, "there is no `self` here").help(help)),
        }
    }

    fn part_of(
        &self,
        entity: Expr,
        part: Part,
        read_only: Option<ReadOnly>,
        span: Span,
    ) -> Meaning {
        if let Part::Trait(id) = part {
            return Meaning::Implementations(Implementations {
                entity,
                id,
                read_only,
            });
        }
        let place = self.checker.program.part_place(entity, part, span);
        Meaning::Place(PlaceExpr { place, read_only })
    }
}
