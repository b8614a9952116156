//! What a program stores, by name, for save files and checksums. Both back ends hand the runtime
//! this one description.

use std::collections::HashMap;

use gamelang_builtins::schema::{
    self, Body, Definition, Fallback, Kit, Name, Recipe, Role, Schema, Shape,
};

use crate::program::*;
use crate::source::Sources;

/// A schema, and what its positions stand for in the core.
#[derive(Default)]
pub(crate) struct Stored<'p> {
    pub(crate) schema: Schema,
    /// One for each of the schema's types.
    pub(crate) types: Vec<Type>,
    pub(crate) defaults: Vec<ComputedDefault<'p>>,
    /// One for each archetype.
    pub(crate) archetypes: Vec<Recipe>,
    positions: HashMap<Type, usize>,
}

/// The default of a field, or of an archetype's parameter or component, whose fallback is [`Fallback::Computed`].
pub(crate) struct ComputedDefault<'p> {
    /// The positions of its type, its variant (0 in a record) and itself. Archetypes count as
    /// records that come after the schema's types.
    pub(crate) at: [usize; 3],
    pub(crate) value: &'p Expr,
}

impl<'p> Stored<'p> {
    /// Takes only the types that a component, a resource, an event or an archetype's parameter
    /// can hold.
    pub(crate) fn of(program: &'p Program, sources: &Sources) -> Self {
        let mut stored = Self::default();
        for component in program.components.values() {
            let position = stored.position(&component.ty);
            stored.schema.components.push(position);
        }
        let mut position = |record| stored.position(&Type::Record(record));
        let resources = Vec::from_iter(program.resources.values().map(|it| position(it.record)));
        let events = Vec::from_iter(program.events.values().map(|it| position(it.record)));
        (stored.schema.resources, stored.schema.events) = (resources, events);
        for local in (program.archetypes.values()).flat_map(Archetype::parameter_locals) {
            stored.shape(&local.ty);
        }
        stored.define_types(program);
        stored.add_scripts(program, sources);
        for archetype in program.archetypes.values() {
            stored.add_recipe(program, archetype);
        }
        stored
    }

    /// Takes these types and what they hold, and gives their shapes.
    pub(crate) fn of_types<'t>(
        program: &'p Program,
        types: impl Iterator<Item = &'t Type>,
    ) -> (Self, Vec<Shape>) {
        let mut stored = Self::default();
        let shapes = types.map(|ty| stored.shape(ty)).collect();
        stored.define_types(program);
        (stored, shapes)
    }

    /// Defines each type that has a position, and so gives positions to the types that it holds.
    fn define_types(&mut self, program: &'p Program) {
        let default_states: HashMap<_, _> = (program.states.values())
            .filter_map(|state| {
                let default = program.variant_of(state.default_child?);
                Some((state.layout.children?.1, default))
            })
            .collect();
        while let Some(ty) = self.types.get(self.schema.types.len()).cloned() {
            let position = self.schema.types.len();
            let body = match ty {
                _ if program.is_extern(&ty) => Body::Host,
                Type::Record(id) => {
                    Body::Record(self.fields(position, 0, &program.records[id].fields))
                }
                Type::Enum(id) => {
                    let variants = program.enums[id].variants.iter().enumerate();
                    let variants = variants.map(|(index, variant)| schema::Variant {
                        name: name(&variant.header),
                        role: Role::Written,
                        fields: self.fields(position, index, &variant.fields),
                    });
                    Body::Choice {
                        variants: variants.collect(),
                        default: default_states.get(&id).copied().unwrap_or(0),
                    }
                }
                _ => unreachable!("only records and enums have positions"),
            };
            let name = name(program.type_header(&ty));
            self.schema.types.push(Definition { name, body });
        }
        for state in program.states.values() {
            self.give_roles(program, state);
        }
        let Schedule { sleep, owner, .. } = program.schedule;
        let started = program.schedule.started.iter();
        let kept = (started.map(|it| (it.1, &[Role::Lifetime, Role::Frame][..])))
            .chain(sleep.map(|it| (it, &[Role::Sleep][..])))
            .chain(owner.map(|it| (it, &[Role::Owner][..])));
        for (component, roles) in kept {
            if let Some(Body::Record(fields)) = self.body(program.components[component].ty.clone())
            {
                (fields.iter_mut().zip(roles)).for_each(|(field, role)| field.role = *role);
            }
        }
        if let Some(resource) = program.schedule.idle_ticks
            && let Some(Body::Record(fields)) =
                self.body(Type::Record(program.resources[resource].record))
        {
            fields.iter_mut().for_each(|field| field.role = Role::Idle);
        }
    }

    /// Takes those whose frames something holds.
    fn add_scripts(&mut self, program: &Program, sources: &Sources) {
        let strand = |strand: &Strand| {
            Some(schema::Strand {
                frame: *self.positions.get(&Type::Enum(strand.frame))?,
                stops: strand.stops.iter().map(stop).collect(),
            })
        };
        let line = |line: &ScriptLine| schema::Line {
            number: sources.line(line.span) as usize,
            parent: line.parent,
            wording: line.wording,
        };
        let scripts = program.scripts.iter().filter_map(|script| {
            Some(schema::Script {
                strands: script.strands.iter().map(strand).collect::<Option<_>>()?,
                name: name(&script.header),
                lines: script.lines.iter().map(line).collect(),
            })
        });
        self.schema.scripts = scripts.collect();
        self.schema.scripts.sort_by_key(|it| it.strands[0].frame);
    }

    /// Comes after all of the types.
    fn add_recipe(&mut self, program: &Program, archetype: &'p Archetype) {
        let base = |it: &Archetype| Some(&program.archetypes[it.base.as_ref()?.0]);
        let bases = std::iter::successors(base(archetype), |it| base(it));
        let mut recipe = Recipe {
            name: archetype.header.identity.key.clone(),
            doc: archetype.header.docs.join("\n"),
            bases: bases.map(|it| it.header.identity.key.clone()).collect(),
            ..Recipe::default()
        };
        let owner = self.types.len() + self.archetypes.len();
        for (position, local) in archetype.parameter_locals().enumerate() {
            let field = schema::Field {
                fallback: self.fallback([owner, 0, position], &archetype.defaults[position]),
                ..schema::Field::required(&*local.name, self.shape(&local.ty))
            };
            recipe.parameters.push(field);
            recipe.type_names.push(program.type_name(&local.ty));
        }
        let parts = archetype.kit.iter().map(|(component, part)| {
            let fallback = match part {
                KitValue::Unknown => Fallback::None,
                KitValue::Defaults => Fallback::Zero,
                KitValue::Constant(value) => {
                    let at = [owner, Kit::VARIANT, component.index()];
                    self.defaults.push(ComputedDefault { at, value });
                    Fallback::Computed
                }
            };
            (component.index(), fallback)
        });
        recipe.kit.parts = parts.collect();
        recipe.kit.tag = archetype.tag.index();
        self.archetypes.push(recipe);
    }

    fn fallback(&mut self, at: [usize; 3], default: &'p Option<Expr>) -> Fallback {
        match default {
            None => Fallback::None,
            Some(value) if is_zero(value) => Fallback::Zero,
            Some(value) => {
                self.defaults.push(ComputedDefault { at, value });
                Fallback::Computed
            }
        }
    }

    /// Marks what a machine keeps in a state's record, which comes after the written fields.
    fn give_roles(&mut self, program: &Program, state: &State) {
        if let Some(Body::Record(fields)) = self.body(Type::Record(state.record)) {
            for field in &mut fields[state.layout.age..] {
                field.role = Role::of_machine_field(&field.name.current);
            }
            for &(field, wording) in &state.timers {
                fields[field].wording = fields[field].role.is_timer().then_some(wording);
            }
        }
        if let Some((_, children)) = state.layout.children
            && let Some(Body::Choice { variants, .. }) = self.body(Type::Enum(children))
        {
            for (index, variant) in variants.iter_mut().enumerate() {
                variant.role = match state.children.get(index) {
                    Some(child) if program.states[*child].is_stack => Role::Stack,
                    Some(_) => Role::Written,
                    None => Role::Between,
                };
            }
        }
    }

    fn body(&mut self, ty: Type) -> Option<&mut Body> {
        Some(&mut self.schema.types[*self.positions.get(&ty)?].body)
    }

    fn position(&mut self, ty: &Type) -> usize {
        *self.positions.entry(ty.clone()).or_insert_with(|| {
            self.types.push(ty.clone());
            self.types.len() - 1
        })
    }

    fn fields(&mut self, ty: usize, variant: usize, fields: &'p [Field]) -> Vec<schema::Field> {
        let describe = |(position, field): (usize, &'p Field)| schema::Field {
            name: name(&field.header),
            role: Role::Written,
            fallback: self.fallback([ty, variant, position], &field.default),
            shape: self.shape(&field.ty),
            wording: None,
        };
        fields.iter().enumerate().map(describe).collect()
    }

    fn shape(&mut self, ty: &Type) -> Shape {
        match ty {
            Type::Boolean => Shape::Boolean,
            Type::String => Shape::Text,
            Type::Entity(_) => Shape::Entity,
            Type::Optional(inner) => self.shape(inner).optional(),
            Type::List(element) => self.shape(element).list(),
            Type::Map(key, _) if ty.is_set() => self.shape(key).set(),
            Type::Map(key, value) => self.shape(key).map_to(self.shape(value)),
            Type::Record(_) | Type::Enum(_) => Shape::Named(self.position(ty)),
            _ if let Some(numeric) = ty.numeric() => numeric.into(),
            // Any shape serves for a type without values, as in `print([])`.
            _ => Shape::Boolean,
        }
    }
}

/// Whether it is zero, false, null, empty or the identity, as Rust's `Default` is.
pub(crate) fn is_zero(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Int(0) | ExprKind::Long(0) | ExprKind::Boolean(false) | ExprKind::Null => true,
        ExprKind::Float(value) => value.to_bits() == 0,
        ExprKind::Double(value) => value.to_bits() == 0,
        ExprKind::Builtin(Builtin::Quat, values) => {
            values[..3].iter().all(is_zero) && matches!(values[3].kind, ExprKind::Float(1.0))
        }
        ExprKind::String(text) => text.is_empty(),
        ExprKind::Builtin(builtin, values) => {
            builtin.row().is_constructor && values.iter().all(is_zero)
        }
        ExprKind::List(values) => values.is_empty(),
        ExprKind::Map(entries) => entries.is_empty(),
        _ => false,
    }
}

fn stop(stop: &Stop) -> schema::Stop {
    use schema::StopKind as Kind;
    let mut entries = Vec::new();
    let kind = match &stop.kind {
        StopKind::Start => Kind::Start,
        StopKind::Ended => Kind::Ended,
        StopKind::Step => Kind::Step,
        StopKind::Ticks => Kind::Ticks,
        StopKind::Until => Kind::Until,
        StopKind::Event(_) => Kind::Event,
        StopKind::Round => Kind::Round,
        StopKind::Call => Kind::Call,
        StopKind::Together => Kind::Together,
        StopKind::Race => Kind::Race,
        StopKind::Hurry => Kind::Hurry,
        StopKind::Cleanup => Kind::Cleanup,
        StopKind::Passing => Kind::Passing,
        StopKind::Edited(all) => {
            entries.clone_from(all);
            Kind::Edited
        }
    };
    schema::Stop {
        kind,
        line: stop.line,
        fields: stop.fields.clone(),
        entries,
    }
}

fn name(header: &Header) -> Name {
    Name {
        current: header.identity.key.clone(),
        former: header.identity.former.clone(),
    }
}
