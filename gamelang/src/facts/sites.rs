//! What one body does itself, and whom it calls.

use gamelang_builtins::table;

use super::edits::{edits_argument, is_edit};
use super::{Effect, Owner};
use crate::program::visit::{Visit, read};
use crate::program::*;
use crate::source::Span;

/// The sites of a function or a gate, in the order of evaluation.
#[derive(Clone, Debug, Default)]
pub(super) struct Body {
    pub sites: Vec<Site>,
    /// The calls that it leaves for later, each with the unit whose turn it will be.
    pub deferred: Vec<(UnitId, FunctionId)>,
    /// A `spawn` written here is the function's result.
    pub gives_spawned: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Site {
    pub action: Action,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(super) enum Action {
    Does(Effect),
    /// `owner` is whose `self` the callee gets: [`Owner::Other`] if it gets none.
    Calls {
        callee: FunctionId,
        owner: Owner,
        result: Fate,
    },
}

/// What becomes of an expression's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    Dropped,
    Returned,
    Used,
}

impl Body {
    pub fn of(program: &Program, code: &impl Tree<Core>) -> Self {
        let body = Self::default();
        let mut collector = Collector { program, body };
        code.each_node(&mut |node| match node {
            Node::Block(block) => collector.block_with_fate(block, Fate::Returned),
            _ => node.visit(&mut collector),
        });
        collector.body
    }

    pub fn does(&mut self, effect: Effect, span: Span) {
        let action = Action::Does(effect);
        self.sites.push(Site { action, span });
    }

    pub fn callees(&self) -> impl Iterator<Item = FunctionId> {
        self.sites.iter().filter_map(|site| match site.action {
            Action::Calls { callee, .. } => Some(callee),
            Action::Does(_) => None,
        })
    }
}

struct Collector<'a> {
    program: &'a Program,
    body: Body,
}

/// What is done with the value in a place.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    /// Asks only whether the root is there.
    Probe,
    Read,
    Write,
    /// Reads and writes it, but changes no collection in place.
    Replace,
    Update,
}

impl Visit for Collector<'_> {
    fn statement(&mut self, statement: &Statement) {
        let span = statement.span;
        let effect = match &statement.kind {
            StatementKind::Assign {
                place,
                operator,
                value,
            } => {
                self.access(place, operator.map_or(Access::Write, |_| Access::Update));
                return self.expr(value);
            }
            StatementKind::Evaluate(value) => return self.expr_with_fate(value, Fate::Dropped),
            StatementKind::Return(Some(value)) => {
                return self.expr_with_fate(value, Fate::Returned);
            }
            StatementKind::Contain(call, recovery) => {
                self.call_with_fate(call, Fate::Dropped, span);
                return self.block(recovery);
            }
            StatementKind::Defer { moment, unit, call } => {
                read::walk_call(self, call);
                return self.defer(*moment, *unit, call.function, span);
            }
            StatementKind::For {
                walk: Walk::Entities { list, .. },
                ..
            } => {
                self.body.does(Effect::AskAlive, list.span);
                None
            }
            StatementKind::Raise { event, .. } => Some(Effect::Raise(*event)),
            StatementKind::Despawn { entity, .. } => Some(Effect::Despawn(owner(entity))),
            StatementKind::Add {
                component, timing, ..
            } => Some(match timing {
                Timing::Now => Effect::AddNow(*component),
                Timing::AfterUnit => Effect::Add(*component),
            }),
            StatementKind::Remove { component, .. } => Some(Effect::Remove(*component)),
            StatementKind::Install { resource, .. } => Some(Effect::Install(*resource)),
            StatementKind::Trace(..) => Some(Effect::Print),
            StatementKind::Spend(_) => Some(Effect::Spend),
            StatementKind::Settle => Some(Effect::DriveGame),
            StatementKind::Let { .. }
            | StatementKind::While { .. }
            | StatementKind::Borrow(_)
            | StatementKind::For { .. }
            | StatementKind::Break(_)
            | StatementKind::Continue(_)
            | StatementKind::Return(None)
            | StatementKind::Leave(_)
            | StatementKind::Fail(..) => None,
            StatementKind::Sugar(never) => match *never {},
        };
        read::walk_statement(self, statement);
        if let Some(effect) = effect {
            self.body.does(effect, span);
        }
    }

    fn expr(&mut self, expr: &Expr) {
        self.expr_with_fate(expr, Fate::Used);
    }

    fn place(&mut self, place: &Place, usage: Usage) {
        let access = match usage {
            Usage::Test => Access::Probe,
            Usage::Read => Access::Read,
            Usage::Write => Access::Update,
        };
        self.access(place, access);
    }
}

impl Collector<'_> {
    fn block_with_fate(&mut self, block: &Block, fate: Fate) {
        read::walk(self, &block.statements);
        if let Some(value) = &block.value {
            self.expr_with_fate(value, fate);
        }
    }

    /// Hands the fate on to the expressions whose value becomes this one's. The match names every
    /// node, so that a new one cannot pass for having no effect.
    fn expr_with_fate(&mut self, expr: &Expr, fate: Fate) {
        use ExprKind::*;
        match &expr.kind {
            Block(block) => self.block_with_fate(block, fate),
            Protect(body, cleanup) => {
                self.block_with_fate(body, fate);
                self.block(cleanup);
            }
            Unary(self::Unary::ToOptional, operand) => self.expr_with_fate(operand, fate),
            If(branches, otherwise) => {
                for (condition, block) in branches {
                    self.expr(condition);
                    self.block_with_fate(block, fate);
                }
                if let Some(block) = otherwise {
                    self.block_with_fate(block, fate);
                }
            }
            Match(subject, arms) => {
                self.expr(subject);
                for arm in arms {
                    read::walk(self, &arm.guard);
                    self.block_with_fate(&arm.body, fate);
                }
            }
            Call(call) => self.call_with_fate(call, fate, expr.span),
            Spawn(components) => {
                let mut components: Vec<_> = components.iter().map(|(id, _)| *id).collect();
                components.sort();
                self.operation(expr, [Effect::Spawn(components.into())]);
                match fate {
                    Fate::Dropped => {}
                    Fate::Returned => self.body.gives_spawned = true,
                    Fate::Used => self.body.does(Effect::UseSpawned, expr.span),
                }
            }
            CallHost {
                function,
                receiver,
                arguments,
            } => {
                // A `mut` method that hands nothing back tells the program nothing of its receiver.
                let only_writes =
                    expr.ty == Type::Nothing && arguments.iter().all(|it| it.1.place().is_none());
                match receiver.as_deref() {
                    Some(Argument::Place(place)) if only_writes => {
                        self.access(place, Access::Write)
                    }
                    Some(receiver) => read::walk(self, receiver),
                    None => {}
                }
                read::walk(self, arguments);
                self.body.does(Effect::CallHost(*function), expr.span);
            }
            Builtin(builtin, _) | Mutate(builtin, ..) => {
                let effect = builtin.row().effect.map(|effect| match effect {
                    table::Effect::Draw => Effect::Draw,
                    table::Effect::AskAlive => Effect::AskAlive,
                    table::Effect::Print => Effect::Print,
                    table::Effect::Alpha => Effect::Alpha,
                });
                self.operation(expr, effect);
            }
            Query(filter, near) => {
                let read = |it: &Near| Effect::Read(Owner::Other, (it.component, Buffer::Current));
                let effects = [near.as_deref().map(read), Some(Effect::Query(*filter))];
                self.operation(expr, effects.into_iter().flatten());
            }
            Test(..) => self.operation(expr, [Effect::DriveGame]),
            Int(_) | Long(_) | Float(_) | Double(_) => {}
            Boolean(_) | String(_) | Null | SelfEntity => {}
            Read(_) | Exists(_) | Unary(..) | Binary(..) | Coalesce(..) | Format(_) | Rule(_) => {
                read::walk_expr(self, expr)
            }
            Record(_) | Variant(..) | List(_) | Map(_) => read::walk_expr(self, expr),
            Sugar(never) => match *never {},
        }
    }

    /// Notes what an expression's operands do, and then its own effects.
    fn operation(&mut self, expr: &Expr, effects: impl IntoIterator<Item = Effect>) {
        read::walk_expr(self, expr);
        (effects.into_iter()).for_each(|it| self.body.does(it, expr.span));
    }

    fn call_with_fate(&mut self, call: &Call, result: Fate, span: Span) {
        for (_, argument) in &call.arguments {
            match argument {
                Argument::Place(place)
                    if matches!(place.root, Root::Component { .. })
                        && !edits_argument(self.program, call.function) =>
                {
                    self.access(place, Access::Replace);
                }
                _ => read::walk(self, argument),
            }
        }
        read::walk(self, &call.entity);
        let owner = call.entity.as_deref().map_or(Owner::Other, owner);
        if call.entity.is_some() && owner == Owner::Other {
            self.body.does(Effect::ActAsOther, span);
        }
        let action = Action::Calls {
            callee: call.function,
            owner,
            result,
        };
        self.body.sites.push(Site { action, span });
    }

    fn defer(&mut self, moment: Moment, unit: UnitId, function: FunctionId, span: Span) {
        // This is the form that the `add` of a machine component takes.
        if moment == Moment::AfterUnit
            && let UnitKind::Machine(machine) = self.program.units[unit].kind
            && let MachineKind::Component(component, _) = self.program.machines[machine].kind
        {
            self.body.does(Effect::Add(component), span);
        }
        self.body.does(Effect::Defer(unit), span);
        self.body.deferred.push((unit, function));
    }

    fn access(&mut self, place: &Place, access: Access) {
        // Whether a step can be taken depends on the value.
        let access = match access {
            Access::Probe if !place.steps.is_empty() => Access::Read,
            other => other,
        };
        let reads = !matches!(access, Access::Probe | Access::Write);
        let writes = !matches!(access, Access::Probe | Access::Read);
        match &place.root {
            Root::Component {
                entity,
                component,
                buffer,
            } => {
                self.expr(entity);
                let (owner, column) = (owner(entity), (*component, *buffer));
                if reads {
                    self.body.does(Effect::Read(owner, column), place.span);
                }
                if writes {
                    self.body.does(Effect::Write(owner, column), place.span);
                    if is_edit(self.program, place, access == Access::Update) {
                        self.body.does(Effect::EditInPlace(*component), place.span);
                    }
                }
            }
            Root::Resource(resource) => {
                if access != Access::Write {
                    self.body.does(Effect::ReadResource(*resource), place.span);
                }
                if writes {
                    self.body.does(Effect::WriteResource(*resource), place.span);
                }
            }
            Root::Value(value) => self.expr(value),
            Root::OneOf { places, .. } => {
                places.iter().for_each(|place| self.access(place, access));
            }
            Root::Local(_) | Root::Constant(_) => {}
            Root::Sugar(never) => match *never {},
        }
        read::walk(self, &place.steps);
    }
}

fn owner(entity: &Expr) -> Owner {
    if entity.is_self() {
        Owner::Own
    } else {
        Owner::Other
    }
}
