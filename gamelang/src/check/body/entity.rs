//! Handles, their components, and the statements about entities and events.

use super::chain::Operand;
use super::convert::is_invalid;
use super::implementations::Implementations;
use super::scope::Meaning;
use super::{Body, CodeKind, Located, ReadOnly, invalid};
use crate::check::one_of;
use crate::check::recording::Referent;
use crate::check::symbols::{Owner, Symbol};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{
    Attachment, Buffer, Builtin, Death, Expr, ExprKind, Part, StatementKind, Sugar, SugarStatement,
    Type,
};
use crate::source::Span;
use crate::syntax::tree::{self, Expression, Name};

impl Body<'_, '_> {
    /// Any handle, with the parts that it is known to have.
    pub(in crate::check) fn entity(&mut self, expression: &Expression) -> Expr {
        let value = self.value(expression, None);
        match value.ty {
            Type::Entity(_) => value,
            _ if is_invalid(&value.ty) => invalid(value.span),
            _ => self.mismatch(&value, &Type::ENTITY),
        }
    }

    pub(in crate::check) fn self_entity(&mut self, span: Span) -> Expr {
        let help = match self.context.kind {
            CodeKind::Function => "a function takes the entity as a parameter",
            _ => {
                "only an `entity system`, a handler with `for` and a machine component run for an entity"
            }
        };
        self.own_entity(span, help)
    }

    /// Binds a name to `self[part]`, for the parameter at `span`.
    pub(in crate::check) fn bind_part(
        &mut self,
        name: &str,
        part: Part,
        mutable: bool,
        span: Span,
        referent: Referent,
    ) {
        let entity = self.self_entity(span);
        let read_only = (!mutable).then_some(ReadOnly::Listed(span));
        let meaning = match part {
            Part::Trait(id) => Meaning::Implementations(Implementations {
                entity,
                id,
                read_only,
            }),
            _ => Meaning::Place(Located {
                place: self.checker.part_place(entity, part, Buffer::Current, span),
                read_only,
            }),
        };
        self.bind(name, meaning, referent);
    }

    /// One item of an archetype, a `spawn` or an `add`, and the part that it gives the entity.
    pub(in crate::check) fn attachment(
        &mut self,
        construction: &tree::Construction,
    ) -> Option<(Attachment, Part)> {
        let segments = &construction.segments;
        let symbol = self.checker.lookup(&segments[0].name.text);
        if let Some(symbol @ Symbol::Machine(machine)) = symbol
            && let Some(component) = self.checker.symbol_component(symbol)
        {
            return Some((
                self.machine_attachment(machine, construction)?,
                Part::Component(component),
            ));
        }
        let (last, outer) = segments.split_last()?;
        let arguments = last.arguments.as_deref().unwrap_or_default();
        let names: Vec<_> = segments
            .iter()
            .map(|segment| segment.name.clone())
            .collect();
        let Some(part) = self.checker.resolve_part(&names) else {
            self.skip_arguments(arguments);
            return None;
        };
        let span = construction.span;
        let has_stray_values = outer.iter().any(|segment| segment.arguments.is_some());
        let record = self.checker.part_record(part).filter(|_| !has_stray_values);
        let (Some(component), Some(record)) = (self.checker.part_component(part), record) else {
            let help = match part {
                Part::Trait(_) => "name a component that implements it",
                _ => "name one of its variants, followed by that variant's values",
            };
            let message = format!(
                "`{}` cannot be given to an entity as a whole",
                names[0].text
            );
            self.report(Diagnostic::new(Code::NOT_ATTACHABLE, span, message).help(help));
            self.skip_arguments(arguments);
            return None;
        };
        let mut value = match arguments {
            // The host builds its own components, so `Transform(value)` takes a whole one.
            [
                tree::Argument {
                    name: None, value, ..
                },
            ] if self.checker.program.records[record].host_path.is_some() => {
                self.check(value, &Type::Record(record))
            }
            _ => self.record(record, &last.name, arguments, span),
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
            let alive = Expr::new(
                ExprKind::Builtin(Builtin::Alive, vec![entity]),
                Type::Boolean,
                span,
            );
            let read_only = Some(ReadOnly::Because(
                "it only tells whether the entity lives; end an entity with `despawn`",
            ));
            return Located {
                read_only,
                ..Located::value(alive)
            }
            .into();
        }
        let Type::Entity(listed) = &entity.ty else {
            return invalid(span).into();
        };
        let mut parts = listed.clone();
        parts.extend(self.checker.known_parts(listed));
        if let Some(part) = parts
            .iter()
            .find(|part| self.checker.bound_name(**part) == name.text)
        {
            return self.part_of(entity, *part, span);
        }
        if self.checker.is_partly_known(listed) {
            return invalid(span).into();
        }
        let message = format!(
            "`{}` is not known to have `{}`",
            self.type_name(&entity.ty),
            name.text
        );
        let diagnostic = Diagnostic::new(Code::UNKNOWN_MEMBER, name.span, message);
        let text = self.quote(entity.span);
        let holder = parts.iter().find(|part| {
            let record = self.checker.part_record(**part);
            record.is_some_and(|record| {
                self.checker
                    .field_index(Owner::Record(record), &name.text)
                    .is_some()
            })
        });
        let diagnostic = if let Some(part) = self.part_bound_as(&name.text) {
            let part = self.checker.program.part_name(part);
            diagnostic.help(format!( "write `{text}[{part}]`, which faults if it is missing, or list `{part}` in the query or the handle's type"
            ))
        } else if let Some(part) = holder {
            let holder = self.checker.bound_name(*part);
            diagnostic
                .help(format!("did you mean `{text}.{holder}.{}`?", name.text))
                .fix_before(name.span, holder + ".")
        } else {
            let mut members: Vec<_> = parts
                .iter()
                .map(|part| self.checker.bound_name(*part))
                .collect();
            members.push("alive".to_owned());
            members.sort();
            members.dedup();
            one_of(diagnostic, &name.text, &members)
        };
        self.fail(diagnostic).into()
    }

    /// `e[Health]`.
    pub(super) fn entity_index(&mut self, entity: Expr, index: &Expression, span: Span) -> Operand {
        match self.named_part(index) {
            Some(part) => self.part_of(entity, part, span),
            None => invalid(span).into(),
        }
    }

    /// The component that a unit would bind under this name.
    pub(super) fn part_bound_as(&self, name: &str) -> Option<Part> {
        let mut parts = self.checker.program.components.ids().map(Part::Component);
        parts.find(|part| self.checker.bound_name(*part) == name)
    }

    pub(super) fn has(&mut self, entity: &Expression, component: &tree::Path, span: Span) -> Expr {
        let entity = self.entity(entity);
        match self.checker.resolve_part(&component.segments) {
            Some(part) => Expr::new(
                ExprKind::Sugar(Sugar::Has(Box::new(entity), part)),
                Type::Boolean,
                span,
            ),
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
            let arguments = segment.arguments.as_deref().unwrap_or_default();
            let Some(id) = self.checker.resolve_archetype(&segment.name) else {
                is_known = false;
                self.skip_arguments(arguments);
                return None;
            };
            parts.push(Part::Component(self.checker.program.archetypes[id].tag));
            Some((
                id,
                self.arguments(
                    Owner::Archetype(id),
                    &segment.name.text,
                    arguments,
                    segment.span,
                ),
            ))
        });
        let mut extras = Vec::new();
        for component in components {
            let Some((attachment, part)) = self.attachment(component) else {
                is_known = false;
                continue;
            };
            // A later variant replaces an earlier one.
            parts.retain(|earlier| {
                self.checker.part_component(*earlier) != self.checker.part_component(part)
            });
            parts.push(part);
            extras.push(attachment);
        }
        let ty = if is_known {
            self.checker.handle_type(&parts)
        } else {
            Type::Invalid
        };
        Expr::new(
            ExprKind::Sugar(Sugar::SpawnWith { archetype, extras }),
            ty,
            span,
        )
    }

    pub(super) fn add(
        &mut self,
        component: &tree::Construction,
        to: Option<&Expression>,
        span: Span,
    ) -> Option<StatementKind> {
        let attachment = self.attachment(component);
        let entity = match to {
            Some(entity) => self.entity(entity),
            None => self.own_entity(span, "say which entity: `add … to entity`"),
        };
        Some(StatementKind::Sugar(SugarStatement::Attach {
            attachment: attachment?.0,
            entity,
        }))
    }

    pub(super) fn remove(
        &mut self,
        component: &tree::Path,
        from: Option<&Expression>,
        span: Span,
    ) -> Option<StatementKind> {
        let part = self.checker.resolve_part(&component.segments);
        if let (Some(Part::Trait(id)), None) = (part, from)
            && let Some(removal) = self.remove_element(id, span)
        {
            return Some(removal);
        }
        let entity = match from {
            Some(entity) => self.entity(entity),
            None => self.own_entity(span, "say which entity: `remove … from entity`"),
        };
        if let Part::State(_) = part? {
            let machine = &component.segments[0].text;
            let diagnostic = Diagnostic::new(
                Code::NOT_ATTACHABLE,
                component.span,
                "a state cannot be removed",
            );
            self.report(diagnostic.help(format!(
                "leave it with `goto`, or remove the whole machine: `remove {machine}`"
            )));
            return None;
        }
        Some(StatementKind::Sugar(SugarStatement::Detach {
            part: part?,
            entity,
        }))
    }

    pub(super) fn despawn(&mut self, entity: &Expression) -> StatementKind {
        StatementKind::Despawn {
            entity: self.entity(entity),
            death: Death::Despawned,
        }
    }

    pub(super) fn raise(
        &mut self,
        written: &tree::Segment,
        to: Option<&tree::Recipient>,
        span: Span,
    ) -> Option<StatementKind> {
        let arguments = written.arguments.as_deref().unwrap_or_default();
        let event = self.checker.resolve_event(&written.name);
        let value = match event {
            Some(event) => self.record(
                self.checker.program.events[event].record,
                &written.name,
                arguments,
                written.span,
            ),
            None => {
                self.skip_arguments(arguments);
                invalid(span)
            }
        };
        let target = match to {
            Some(tree::Recipient::Entity(entity)) => Some(self.entity(entity)),
            _ => None,
        };
        let event = event?;
        self.checker.raised.insert(event);
        if to.is_none() && self.context.self_type.is_some() {
            self.checker.broadcasts.push((event, span));
        }
        Some(StatementKind::Raise {
            event,
            value,
            target,
        })
    }

    fn own_entity(&mut self, span: Span, help: &str) -> Expr {
        match &self.context.self_type {
            Some(ty) => Expr::new(ExprKind::SelfEntity, ty.clone(), span),
            None => self
                .fail(Diagnostic::new(Code::NO_SELF, span, "there is no `self` here").help(help)),
        }
    }

    fn part_of(&mut self, entity: Expr, part: Part, span: Span) -> Operand {
        match part {
            Part::Trait(id) => Operand::Implementations(Box::new(Implementations {
                entity,
                id,
                read_only: None,
            })),
            _ => Located::writable(self.checker.part_place(entity, part, Buffer::Current, span))
                .into(),
        }
    }
}
