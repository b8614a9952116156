//! The bytecode back end: from the core to a [`Module`]. Its tables are made here, and its code in
//! the modules below. Like the Rust back end, it decides nothing about meaning and reports no error.

mod builder;
mod call;
mod collection;
mod condition;
mod control;
mod fold;
mod host;
mod inline;
mod loops;
mod pattern;
mod place;
mod statement;
mod value;
mod word;

use std::collections::HashMap;

// Where the core and the bytecode have one name, it is the bytecode's in all these modules.
use gamelang_bytecode::{
    Action, Archetype, Audience, Call, Component, Constant, Filter, Function, FunctionId, Input,
    Pass, Piece, Resource, Root, Schedule, Step, Test, Unit, *,
};

use self::builder::{Builder, Loop, Target};
use self::fold::Known;
use self::place::{Found, writes_locals};
use crate::externs::Declared;
use crate::facts::Facts;
use crate::program::{self as core, *};
use crate::schema::Stored;
use crate::source::{Sources, Span};

/// The bytecode for a program in core form.
pub(crate) fn compile(program: &Program, facts: &Facts, sources: &Sources) -> Module {
    let units = program.units.iter();
    let units = units.filter(|(_, unit)| !matches!(unit.kind, UnitKind::Test(_)));
    let stored = Stored::of(program, sources);
    let Declared { externs, types, .. } = Declared::of(program, &stored.types);
    let mut compiler = Compiler {
        program,
        facts,
        sources,
        module: Module {
            externs,
            ..Module::default()
        },
        hosted: types,
        units: units.map(|(id, _)| id).zip(0..).collect(),
        constants: HashMap::new(),
        texts: HashMap::new(),
        looks: HashMap::new(),
        sizes: HashMap::new(),
    };
    compiler.code();
    compiler.declarations(stored);
    compiler.schedule();
    compiler.describe_looks();
    compiler.module
}

/// What all functions share.
struct Compiler<'a> {
    program: &'a Program,
    facts: &'a Facts,
    sources: &'a Sources,
    module: Module,
    /// The extern types, in the order of the module's.
    hosted: Vec<Type>,
    /// Tests are not among the units that a game knows.
    units: HashMap<UnitId, usize>,
    constants: HashMap<ConstantId, u32>,
    texts: HashMap<String, u32>,
    looks: HashMap<Type, LookId>,
    sizes: HashMap<core::FunctionId, usize>,
}

impl Compiler<'_> {
    /// The core's functions keep their numbers.
    fn code(&mut self) {
        let functions = &self.program.functions;
        (self.module.functions).resize_with(functions.len(), Function::default);
        for id in functions.ids() {
            self.module.functions[id.index()] = Builder::function(self, id);
        }
    }

    fn declarations(&mut self, stored: Stored) {
        let (program, sources) = (self.program, self.sources);
        for default in &stored.defaults {
            let function = self.detached("a default", default.value);
            self.module.defaults.push((default.at, function));
        }
        self.module.schema = stored.schema;
        self.module.settings = program.settings;
        self.module.is_traced = program.is_traced;
        let built_in = crate::source::LibraryId::built_in().filter_map(|it| it.1.built_in_file());
        let files = sources.files().chain(built_in);
        self.module.files = files.map(|it| sources.name(it).into()).collect();

        self.module.input = program.input.table.clone();
        self.module.contexts = (program.input.conditions.iter())
            .map(|condition| self.detached("a context", condition))
            .collect();
        let contexts = program.input.context_spans();
        self.module.context_lines = contexts.map(|span| self.line(span)).collect();
        self.module.actions = (program.input.actions.iter())
            .map(|action| Action {
                line: self.line(action.header.span),
                event: action.event.map(Id::index),
            })
            .collect();

        self.module.components = (program.components.iter())
            .map(|(id, it)| self.component(id, it))
            .collect();
        let resources = program.resources.values();
        self.module.resources = resources.map(|it| self.resource(it)).collect();
        self.module.archetypes = (program.archetypes.values().zip(stored.archetypes))
            .filter_map(|(archetype, recipe)| {
                let spawn = function(archetype.spawn?);
                Some(Archetype { recipe, spawn })
            })
            .collect();
        self.module.tests = (program.tests())
            .map(|test| Test {
                name: test.name.into(),
                line: self.line(test.unit.header.span),
                body: function(test.function),
            })
            .collect();
    }

    fn schedule(&mut self) {
        let program = self.program;
        self.module.units = (program.units.iter())
            .filter(|(id, _)| self.units.contains_key(id))
            .map(|(id, unit)| Unit {
                name: unit.header.identity.key.clone(),
                line: self.line(unit.header.span),
                draws: self.facts.unit_draws(id),
            })
            .collect();
        let numbers = |ids: &Vec<ComponentId>| ids.iter().map(|id| id.index()).collect();
        self.module.filters = (program.filters.values())
            .map(|filter| Filter {
                all: numbers(&filter.all),
                none: numbers(&filter.none),
                any: filter.any.iter().map(numbers).collect(),
            })
            .collect();
        let all: Vec<_> = program.passes.values().map(|it| self.pass(it)).collect();
        let passes = |ids: &Vec<PassId>| ids.iter().map(|id| all[id.index()]).collect();
        let schedule = &program.schedule;
        self.module.schedule = Schedule {
            boot: passes(&schedule.boot),
            startup: passes(&schedule.startup),
            tick: passes(&schedule.tick),
            render: passes(&schedule.render),
            listeners: schedule.listeners.values().map(passes).collect(),
            despawn: passes(&schedule.despawn),
            cleanup: passes(&schedule.cleanup),
            owner: schedule.owner.map(Id::index),
        };
    }

    fn pass(&mut self, pass: &core::Pass) -> Pass {
        let name = format!("the gate of {}", self.program.units[pass.unit].header.name);
        Pass {
            unit: self.units[&pass.unit],
            gate: pass.gate.as_ref().map(|gate| self.detached(&name, gate)),
            audience: match pass.audience {
                core::Audience::Once => Audience::Once,
                core::Audience::GameWide => Audience::GameWide,
                core::Audience::Entities(filter) => Audience::Entities {
                    filter: filter.index(),
                },
                core::Audience::Owned(filter) => Audience::Owned {
                    filter: filter.index(),
                },
            },
            turn: function(pass.function),
        }
    }

    fn component(&self, id: core::ComponentId, component: &core::Component) -> Component {
        let unit = component.machine.and_then(|id| self.unit_of(id));
        Component {
            name: self.program.type_header(&component.ty).identity.key.clone(),
            keeps_previous: component.keeps_previous,
            is_packed: self.facts.packed.contains(&id),
            start: unit.zip(component.start.map(function)),
        }
    }

    fn resource(&mut self, resource: &core::Resource) -> Resource {
        let first = (resource.kind == ResourceKind::Plain).then(|| {
            let fields = self.program.records[resource.record].fields.iter();
            let defaults = fields.filter_map(|field| field.default.clone()).enumerate();
            let (ty, span) = (Type::Record(resource.record), resource.header.span);
            let value = Expr::new(ExprKind::Record(defaults.collect()), ty, span);
            self.computed(&format!("resource {}", resource.header.name), &value)
        });
        let unit = match resource.kind {
            ResourceKind::Machine(machine) => self.unit_of(machine),
            _ => None,
        };
        let name = (self.program.records[resource.record].header.identity.key).clone();
        Resource { name, first, unit }
    }

    /// The unit that runs a machine, unless that is a `machine type`.
    fn unit_of(&self, machine: MachineId) -> Option<usize> {
        Some(self.units[&self.program.machines[machine].kind.unit()?])
    }

    /// A function that gives the value of an expression without locals.
    fn detached(&mut self, name: &str, value: &Expr) -> FunctionId {
        let function = Builder::detached(self, name, value);
        FunctionId(append(&mut self.module.functions, function))
    }

    fn computed(&mut self, name: &str, value: &Expr) -> u32 {
        let function = self.detached(name, value);
        append(&mut self.module.constants, Constant::Computed(function))
    }

    /// Those that it needs come first, without recursion: a chain of constants may be long.
    fn constant(&mut self, id: ConstantId) -> u32 {
        let mut waiting = vec![id];
        while let Some(&next) = waiting.last() {
            if self.constants.contains_key(&next) {
                waiting.pop();
                continue;
            }
            let constant = &self.program.constants[next];
            let before = waiting.len();
            waiting.extend(constant.value.places().filter_map(|it| match it.0.root {
                core::Root::Constant(needed) if !self.constants.contains_key(&needed) => {
                    Some(needed)
                }
                _ => None,
            }));
            if waiting.len() == before {
                let name = format!("const {}", constant.header.name);
                let number = self.computed(&name, &constant.value);
                self.constants.insert(next, number);
            }
        }
        self.constants[&id]
    }

    fn text(&mut self, text: &str) -> u32 {
        let add = || append(&mut self.module.constants, Constant::Text(text.to_owned()));
        *self.texts.entry(text.to_owned()).or_insert_with(add)
    }

    fn look(&mut self, ty: &Type) -> LookId {
        let next = LookId(self.looks.len() as u32);
        *self.looks.entry(ty.clone()).or_insert(next)
    }

    /// Comes after all code, which names the looks.
    fn describe_looks(&mut self) {
        let mut looks = Vec::from_iter(&self.looks);
        looks.sort_by_key(|(_, id)| id.0);
        let (described, shapes) = Stored::of_types(self.program, looks.iter().map(|it| it.0));
        let position = |ty| self.hosted.iter().position(|it| it == ty);
        self.module.looks = Looks {
            shapes,
            externs: described.types.iter().map(position).collect(),
            schema: described.schema,
        };
    }

    fn line(&self, span: Span) -> Line {
        Line {
            file: (span.file.built_in_index())
                .map_or(span.file.index(), |it| self.sources.files().len() + it)
                as u32,
            number: self.sources.line(span),
        }
    }
}

/// Adds an item to a table, and gives its position.
fn append<T>(table: &mut Vec<T>, item: T) -> u32 {
    table.push(item);
    table.len() as u32 - 1
}

fn function(id: core::FunctionId) -> FunctionId {
    FunctionId(number(id))
}

fn number(id: impl Id) -> u32 {
    id.index() as u32
}

/// There if the type is kept in words.
fn kind(ty: &Type) -> Option<Kind> {
    match ty {
        Type::Boolean => Some(Kind::Boolean),
        _ => ty.numeric().map(Kind::from),
    }
}
