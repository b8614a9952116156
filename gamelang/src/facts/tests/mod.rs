//! Builds the small cores that these tests infer from.

mod effects;
mod plans;

use super::{Effect, Plan, infer, verify};
use crate::diagnostic::Code;
use crate::inspect::describe;
use crate::program::*;
use crate::source::{Sources, Span};

/// A program under construction. Its system runs for the entities that have `own`.
struct Game {
    program: Program,
    own: ComponentId,
    spare: ComponentId,
    score: ResourceId,
}

impl Game {
    fn new() -> Self {
        let mut program = Program::default();
        let named = |name| Header::synthetic(name, Span::default());
        let record = program.records.push(Record {
            header: named("Score"),
            fields: Vec::new(),
            is_wrapper: false,
            host_path: None,
        });
        let [own, spare] = ["Own", "Spare"].map(|name| {
            program.components.push(Component {
                header: named(name),
                ty: Type::Record(record),
                keeps_previous: true,
                machine: None,
                start: None,
            })
        });
        let kind = ResourceKind::Plain;
        let score = program.resources.push(Resource {
            header: named("Score"),
            record,
            kind,
        });
        Self {
            program,
            own,
            spare,
            score,
        }
    }

    fn function(&mut self, statements: Vec<StatementKind>) -> FunctionId {
        let statements = statements
            .into_iter()
            .map(|kind| Statement {
                kind,
                span: Span::default(),
            })
            .collect();
        self.program.functions.push(Function {
            header: Header::default(),
            has_self: true,
            locals: Arena::default(),
            parameters: Vec::new(),
            result: Type::Nothing,
            body: Block {
                statements,
                value: None,
            },
        })
    }

    fn filter(&mut self, component: ComponentId) -> FilterId {
        self.program.filters.push(Filter {
            all: vec![component],
            ..Filter::default()
        })
    }

    fn query(&mut self, component: ComponentId) -> StatementKind {
        keep(expr(ExprKind::Query(self.filter(component), None)))
    }

    fn system(&mut self, phase: Phase, statements: Vec<StatementKind>) -> PassId {
        let function = self.function(statements);
        let with = vec![Part::Component(self.own)];
        let header = Header::synthetic("act", Span::default());
        let unit = self.program.units.push(
            checked::Unit {
                selection: Some(Selection {
                    with,
                    without: Vec::new(),
                }),
                ..Unit::new(header, UnitKind::System(phase, function))
            }
            .into_core(),
        );
        let audience = Audience::Entities(self.filter(self.own));
        let pass = self.program.passes.push(Pass {
            unit,
            gate: None,
            audience,
            function,
        });
        match phase {
            Phase::Startup => self.program.schedule.startup.push(pass),
            Phase::Tick => self.program.schedule.tick.push(pass),
            Phase::Render => self.program.schedule.render.push(pass),
        }
        pass
    }

    /// The plan of a system with this body: "columns", or the reason against them.
    fn plan(&mut self, statements: Vec<StatementKind>) -> String {
        let pass = self.system(Phase::Tick, statements);
        match &infer(&self.program).plans[pass] {
            Plan::Ordered(reason) => reason.to_string(),
            plan => format!("{plan:?}").to_lowercase(),
        }
    }

    fn score(&self) -> Place {
        Place::new(Root::Resource(self.score), Type::Int, Span::default())
    }

    fn errors(&self) -> Vec<(Code, u32)> {
        let errors = verify(&self.program, &infer(&self.program));
        errors
            .iter()
            .map(|error| (error.code, error.span.start))
            .collect()
    }
}

fn at(start: u32) -> Span {
    Span {
        start,
        end: start + 1,
        ..Span::default()
    }
}

fn expr(kind: ExprKind) -> Expr {
    Expr::new(kind, Type::Int, Span::default())
}

fn me() -> Expr {
    expr(ExprKind::SelfEntity)
}

fn other() -> Expr {
    Place::new(Root::Local(LocalId::new(0)), Type::ENTITY, Span::default()).read()
}

fn column(entity: Expr, component: ComponentId, buffer: Buffer) -> Place {
    let root = Root::Component {
        entity: Box::new(entity),
        component,
        buffer,
    };
    Place::new(root, Type::Int, Span::default())
}

fn assign(place: Place, operator: Option<Binary>) -> StatementKind {
    StatementKind::Assign {
        place,
        operator,
        value: expr(ExprKind::Int(1)),
    }
}

fn keep(value: Expr) -> StatementKind {
    StatementKind::Let {
        local: LocalId::new(0),
        value,
    }
}

fn call(function: FunctionId, entity: Expr) -> Expr {
    expr(ExprKind::Call(Call {
        function,
        arguments: Vec::new(),
        entity: Some(Box::new(entity)),
    }))
}

fn spawn(component: ComponentId) -> Expr {
    expr(ExprKind::Spawn(vec![(component, expr(ExprKind::Int(0)))]))
}
