//! Writes a strand as a loop around a choice of its stops. A variable stays in its stop's record,
//! and a jump stores the next stop.

use std::collections::{HashMap, HashSet};
use std::mem;

use super::graph::{Kind, PointId, target};
use super::outline::{FRAME, lend};
use super::plan::{Plan, Route};
use super::{Cue, Scripts, end_loop, endless, frames, invoke, is_at, on_variants, tidy};
use crate::program::checked::*;
use crate::program::visit::{Rewrite, rewrite};
use crate::source::Span;

pub struct Writer<'a, 'program> {
    pub scripts: &'a mut Scripts<'program>,
    pub locals: &'a mut Locals,
    pub plan: &'a Plan,
    pub scope: Scope,
    /// The variables that a [`Root::OneOf`] needs as locals.
    pinned: HashSet<LocalId>,
}

/// Where the code at hand stands.
#[derive(Clone)]
pub struct Scope {
    /// Where each variable is. Any other is a local of the function.
    pub homes: HashMap<LocalId, Place>,
    /// Those that are in the record of `stop`.
    stored: HashSet<LocalId>,
    pub frame: Place,
    stop: PointId,
    /// Whether this is a step, or the strand has just come to its stop. It is there if it can be false.
    pub is_ready: Option<Place>,
    /// The loops that lie inside the strand's own.
    pub loops: usize,
    /// It is in the function for an `Edited`, which gives whether the strand goes on.
    pub is_cold: bool,
    pub may_hurry: bool,
}

impl Plan {
    /// The code that lets the script go on.
    pub fn resume(
        &self,
        scripts: &mut Scripts,
        locals: &mut Locals,
        frame: Place,
    ) -> Vec<Statement> {
        Writer::new(self, scripts, locals, frame.clone()).strand(0, frame)
    }

    /// The code that follows, for what the script leaves to whatever runs it.
    pub fn leave(
        &self,
        scripts: &mut Scripts,
        locals: &mut Locals,
        frame: Place,
    ) -> Option<Statement> {
        let mut writer = Writer::new(self, scripts, locals, frame.clone());
        let exits = self.exits(0).filter(|it| *it != self.strands[0].end);
        let exits = exits.filter(|it| !self.points[*it].code.is_empty());
        writer.dispatch(&frame, exits, |_| vec![frames::end(frame.clone())])
    }
}

impl<'a, 'program> Writer<'a, 'program> {
    pub fn new(
        plan: &'a Plan,
        scripts: &'a mut Scripts<'program>,
        locals: &'a mut Locals,
        frame: Place,
    ) -> Self {
        let choices = plan.points.iter().flat_map(|point| {
            let condition = match &point.kind {
                Kind::Until(it) | Kind::Group(super::graph::Group::Hurry(it), _) => Some(it),
                Kind::Hear { guard, .. } => guard.as_ref(),
                _ => None,
            };
            (point.code.places()).chain(condition.into_iter().flat_map(Tree::places))
        });
        let choices = choices.filter(|(it, _)| matches!(it.root, Root::OneOf { .. }));
        let pinned = choices.flat_map(|(it, _)| it.root.locals()).collect();
        let may_hurry = scripts.owner.needs.is_hurried;
        let own = Root::Value(Box::new(build::self_entity(frame.span)));
        let own = Place::new(own, Type::ENTITY, frame.span);
        let scope = Scope {
            homes: HashMap::from_iter(scripts.owner.own.map(|it| (it, own))),
            stored: HashSet::new(),
            frame,
            stop: plan.strands[0].end,
            is_ready: None,
            loops: 0,
            is_cold: false,
            may_hurry,
        };
        let mut writer = Self {
            scripts,
            locals,
            plan,
            scope,
            pinned,
        };
        if !may_hurry {
            writer.forget_hurry();
        }
        writer
    }

    pub fn forget_hurry(&mut self) {
        let span = self.scope.frame.span;
        let never = Root::Value(Box::new(build::boolean(false, span)));
        let never = Place::new(never, Type::Boolean, span);
        self.scope.homes.insert(self.plan.context.hurrying, never);
    }

    /// Writes code, and then forgets what that has done to the scope.
    pub fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        let code = write(self);
        self.scope = outer;
        code
    }

    fn strand(&mut self, strand: usize, frame: Place) -> Vec<Statement> {
        let (span, plan, mut code) = (frame.span, self.plan, Vec::new());
        let is_ready = self.scripts.owner.needs.is_cued().then(|| {
            let (local, place) = build::variable(self.locals, "is ready", Type::Boolean, span);
            code.push(build::bind(local, self.cue_is(Cue::Step, span)));
            place
        });
        let stops = plan.stops[strand].iter().enumerate();
        let stops = stops.filter(|(_, it)| !matches!(plan.points[**it].kind, Kind::Exit));
        let arms = stops.map(|(variant, &stop)| {
            self.scoped(|it| {
                (it.scope.is_ready, it.scope.loops) = (is_ready.clone(), 0);
                it.enter(stop, &frame);
                let mut arm = it.stop(stop);
                tidy::drop_last(
                    &mut arm,
                    &|it| matches!(it, StatementKind::Break(it) if it.depth == 0),
                );
                (variant, arm)
            })
        });
        let arms = Vec::from_iter(arms);
        let mut body = build::block(Vec::from_iter(on_variants(frame, arms)));
        if body.exits().is_empty() {
            code.extend(body.statements);
        } else {
            body.statements.push(end_loop(span));
            code.push(endless(body.statements, span));
        }
        code
    }

    /// Has `write` give the body of a function for a strand's frame, and gives its call. The
    /// variables that the strands around it store become parameters.
    pub fn outline(
        &mut self,
        verb: &str,
        (strand, frame): (usize, Place),
        write: impl FnOnce(&mut Self, Place) -> Block,
    ) -> Call {
        self.scoped(|it| {
            let mut stored = Vec::from_iter(it.scope.homes.clone());
            stored.retain(|(_, home)| !home.steps.is_empty());
            stored.sort_by_key(|(variable, _)| *variable);
            let stored = stored
                .into_iter()
                .map(|(variable, home)| (it.declare(variable), home));
            let mut places = HashMap::from_iter(stored);
            let (local, own) = build::variable(it.locals, FRAME, frame.ty.clone(), frame.span);
            places.insert(local, frame);
            let body = write(it, own);
            let call = it.scripts.outline(verb, it.locals, body);
            let Program {
                functions, enums, ..
            } = &mut *it.scripts.program;
            let (header, frame) = (
                &mut functions[call.function].header,
                &enums[it.plan.strands[strand].frame].header,
            );
            if strand > 0 {
                (header.name, header.span) = (format!("{verb} {}", frame.name), frame.span);
            }
            lend(call, &places)
        })
    }

    /// The call that lets a strand of the stop at hand go on.
    pub fn inner_strand(&mut self, strand: usize, frame: Place) -> Statement {
        let span = frame.span;
        let write = |it: &mut Self, frame| build::block(it.strand(strand, frame));
        invoke(self.outline("resume", (strand, frame), write), span)
    }

    /// Finds the stop's variables in its record.
    pub fn enter(&mut self, stop: PointId, frame: &Place) {
        let (plan, scope) = (self.plan, &mut self.scope);
        for (index, &local) in plan.fields[stop].iter().enumerate() {
            if self.scripts.owner.own == Some(local) {
                continue;
            }
            let mut home = frames::field(self.scripts.program, frame, plan.variant(stop), index);
            if home.ty != self.locals[local].ty {
                home = home.then(Step::Unwrap, self.locals[local].ty.clone());
            }
            scope.homes.insert(local, home);
        }
        scope.stored = plan.fields[stop].iter().copied().collect();
        (scope.stop, scope.frame) = (stop, frame.clone());
    }

    /// Copies to locals those of a point's variables that must be locals.
    pub fn pin(&mut self, point: PointId) -> Vec<Statement> {
        let live = self.plan.live[point].iter().copied();
        let pinned = Vec::from_iter(live.filter(|it| self.pinned.contains(it)));
        self.copy(&pinned, self.plan.points[point].span)
    }

    fn copy(&mut self, variables: &[LocalId], span: Span) -> Vec<Statement> {
        let copy = |&local| {
            let value = self.read(local, span);
            build::bind(self.declare(local), value)
        };
        variables.iter().map(copy).collect()
    }

    /// Goes on outside a strand that has come to one of these exits, after what `first` writes.
    pub fn dispatch(
        &mut self,
        frame: &Place,
        exits: impl Iterator<Item = PointId>,
        mut first: impl FnMut(&mut Self) -> Vec<Statement>,
    ) -> Option<Statement> {
        let plan = self.plan;
        let arms = exits.map(|exit| {
            self.scoped(|it| {
                let (variant, point) = (plan.variant(exit), &plan.points[exit]);
                for (index, &local) in plan.fields[exit].iter().enumerate() {
                    let home = frames::field(it.scripts.program, frame, variant, index);
                    it.scope.homes.insert(local, home);
                }
                let carried = it.copy(&plan.fields[exit], point.span);
                (variant, [carried, first(it), it.code(&point.code)].concat())
            })
        });
        on_variants(frame.clone(), Vec::from_iter(arms))
    }

    /// A new local for the variable, from here on.
    pub fn declare(&mut self, variable: LocalId) -> LocalId {
        let local = self.locals.push(self.locals[variable].clone());
        let home = build::local(self.locals, local, self.locals[local].span);
        self.scope.homes.insert(variable, home);
        self.scope.stored.remove(&variable);
        local
    }

    pub fn home(&self, variable: LocalId, span: Span) -> Place {
        let home = self.scope.homes.get(&variable).cloned();
        Place {
            span,
            ..home.unwrap_or_else(|| build::local(self.locals, variable, span))
        }
    }

    pub fn read(&self, variable: LocalId, span: Span) -> Expr {
        let home = self.home(variable, span);
        match home.root {
            Root::Value(constant) => *constant,
            _ => home.read(),
        }
    }

    pub fn cue_is(&mut self, cue: Cue, span: Span) -> Expr {
        let (_, variant) = self.scripts.cue_variant(cue, span);
        is_at(self.home(self.plan.context.cue, span), [variant])
    }

    /// A copy of the script's code, for this place.
    pub fn translate<T: Tree<Checked> + Clone>(&mut self, code: &T) -> T {
        let is_let = |node: &Node<Checked>| matches!(node, Node::Statement(it) if matches!(it.kind, StatementKind::Let { .. }));
        for local in code
            .nodes()
            .filter(|it| !is_let(it))
            .flat_map(Node::declared)
        {
            self.declare(local);
        }
        let mut copy = code.clone();
        rewrite::walk(self, &mut copy);
        copy
    }

    pub fn code(&mut self, code: &[Statement]) -> Vec<Statement> {
        self.translate(&build::block(code.to_vec())).statements
    }

    pub fn jump(&mut self, point: PointId, span: Span) -> Vec<Statement> {
        let plan = self.plan;
        let (stop, number) = match plan.routes[point] {
            Route::Inline => return self.scoped(|it| it.code(&plan.points[point].code)),
            Route::Stop => (point, None),
            Route::After(wait) => (wait, None),
            Route::Cold(edited, number) => (edited, Some(number)),
        };
        let mut code = self.store(point, stop, number, span);
        let is_ready = self.scope.is_ready.clone();
        let ready = is_ready.map(|it| build::assign(it, build::boolean(true, span)));
        let go_on = Vec::from_iter(ready.into_iter().chain([self.leave_arm(true, span)]));
        match &plan.points[point].kind {
            Kind::Until(condition) if self.asks_for_hurry(condition) => {
                let is_fresh = build::not(self.read(plan.context.hurrying, span));
                code.extend([build::when(is_fresh, go_on), self.leave_arm(false, span)]);
            }
            // An exit has no arm, so nothing comes of going on there.
            Kind::Exit if self.scope.is_cold => code.extend(go_on),
            Kind::Exit | Kind::Step | Kind::Ticks(_) | Kind::Round { .. } | Kind::Hear { .. } => {
                code.push(self.leave_arm(false, span));
            }
            _ => code.extend(go_on),
        }
        code
    }

    /// Whether a `wait until` must be tested in the rounds of a `hurry`, with a fresh `hurrying`.
    pub fn asks_for_hurry(&self, condition: &Expr) -> bool {
        self.scope.may_hurry
            && condition
                .locals()
                .any(|it| it == self.plan.context.hurrying)
    }

    /// Goes on from the stop that is stored, or leaves the strand there.
    pub fn leave_arm(&self, goes_on: bool, span: Span) -> Statement {
        let label = LoopLabel {
            depth: self.scope.loops,
            name: String::new(),
        };
        let kind = match goes_on {
            _ if self.scope.is_cold => StatementKind::Return(Some(build::boolean(goes_on, span))),
            true => StatementKind::Continue(label),
            false => StatementKind::Break(label),
        };
        Statement { kind, span }
    }

    /// Stores the stop for a point, which has a `number` if it is cold.
    fn store(
        &mut self,
        point: PointId,
        stop: PointId,
        number: Option<usize>,
        span: Span,
    ) -> Vec<Statement> {
        let (plan, program, frame) = (self.plan, &*self.scripts.program, &self.scope.frame);
        let (variant, is_same) = (plan.variant(stop), stop == self.scope.stop);
        let changed = plan.fields[stop]
            .iter()
            .enumerate()
            .filter_map(|(index, &local)| {
                let value = match (&plan.points[stop].kind, number) {
                    (Kind::Edited(line), Some(number)) if *line == local => {
                        build::int(number as i32, span)
                    }
                    _ if is_same && self.scope.stored.contains(&local) => return None,
                    _ => self.read(local, span),
                };
                Some((index, local, value))
            });
        if is_same {
            // An `Edited` has the variables of all its points, of which some are out of scope.
            let is_needed = |local: &LocalId| {
                plan.live[point].contains(local)
                    || matches!(plan.points[stop].kind, Kind::Edited(line) if line == *local)
            };
            let assign = |(index, local, value)| {
                let field = frames::field(program, frame, variant, index);
                let is_plain = field.ty == self.locals[local].ty;
                build::assign(field, if is_plain { value } else { build::some(value) })
            };
            return changed.filter(|it| is_needed(&it.1)).map(assign).collect();
        }
        let id = plan.strands[plan.points[stop].strand].frame;
        let fields = changed.map(|(index, _, value)| (index, value)).collect();
        let next = frames::variant(program, id, variant, fields, span);
        vec![build::assign(
            Place {
                span,
                ..frame.clone()
            },
            next,
        )]
    }
}

impl Rewrite<Checked> for Writer<'_, '_> {
    fn block(&mut self, block: &mut Block) {
        for mut statement in mem::take(&mut block.statements) {
            if let Some(point) = target(&statement) {
                block.statements.extend(self.jump(point, statement.span));
            } else {
                self.statement(&mut statement);
                block.statements.push(statement);
            }
        }
        rewrite::walk(self, &mut block.value);
    }

    fn statement(&mut self, statement: &mut Statement) {
        if let StatementKind::Let { local, value } = &mut statement.kind {
            self.expr(value);
            return *local = self.declare(*local);
        }
        let is_loop = Node::Statement(statement).is_loop();
        NodeMut::Statement(statement).children(&mut |child| {
            let depth = usize::from(is_loop && matches!(child, NodeMut::Block(_)));
            self.scope.loops += depth;
            child.visit(self);
            self.scope.loops -= depth;
        });
    }

    fn expr(&mut self, expr: &mut Expr) {
        match expr.plain_local() {
            Some(local) => expr.kind = self.read(local, expr.span).kind,
            None => rewrite::walk_expr(self, expr),
        }
    }

    fn place(&mut self, place: &mut Place, usage: Usage) {
        let Root::Local(local) = place.root else {
            return rewrite::walk_place(self, place, usage);
        };
        rewrite::walk(self, &mut place.steps);
        let home = self.home(local, place.span);
        place.root = home.root;
        place.steps.splice(..0, home.steps);
    }

    fn local(&mut self, local: &mut LocalId) {
        let home = self.home(*local, Span::default());
        *local = home.plain_local().expect("it has been declared or pinned");
    }
}
