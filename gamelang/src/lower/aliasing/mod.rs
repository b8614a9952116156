//! Makes each `mut` argument the place itself.
//!
//! Afterwards nothing else reaches such a place between its argument and the end of the call, so a
//! back end may lend it, or move its value out and back, and nobody can tell.
//!
//! | What else could reach it | Remedy |
//! | --- | --- |
//! | A later argument writes it | The arguments are evaluated ahead of the call |
//! | Another `mut` argument, or the callee | The call goes to a copy of the callee that names the place |
//! | Another `mut` argument of an extern | A fault, where an index or a handle kept the checker from refusing it |
//! | The rule of `sortBy` writes it | The rule is applied ahead of the sort |

mod footprint;
mod specialise;

use std::collections::HashMap;
use std::mem;

use self::footprint::Footprints;
use crate::diagnostic::Diagnostic;
use crate::externs::loans::is_hosted;
use crate::program::build::Draft;
use crate::program::visit::{Rewrite, rewrite};
use crate::program::*;
use crate::source::Span;

pub fn resolve(program: &mut Program, diagnostics: &mut Vec<Diagnostic>) {
    // The remedies need locals.
    program.edit_loose(|program, expr| {
        if lends(expr) {
            Draft::new("default value".to_owned(), expr.span).outline(program, expr);
        }
    });
    let mut resolver = Resolver {
        program,
        diagnostics,
        footprints: Footprints::default(),
        originals: HashMap::new(),
        copies: HashMap::new(),
        locals: Locals::default(),
        ahead: Vec::new(),
    };
    // The copies join the functions, and have calls of their own.
    let mut next = 0;
    while next < resolver.program.functions.len() {
        resolver.function(FunctionId::new(next));
        next += 1;
    }
}

/// Whether the code has an [`Argument::Place`].
fn lends(code: &impl Tree<Core>) -> bool {
    let has_place = |all: &[(usize, Argument)]| all.iter().any(|it| it.1.place().is_some());
    code.calls().any(|call| has_place(&call.arguments))
        || code.expressions().any(|expr| match &expr.kind {
            ExprKind::CallHost {
                receiver,
                arguments,
                ..
            } => receiver.as_ref().is_some_and(|it| it.place().is_some()) || has_place(arguments),
            ExprKind::Rule(rule) => rule.list.place().is_some(),
            _ => false,
        })
}

struct Resolver<'a> {
    program: &'a mut Program,
    diagnostics: &'a mut Vec<Diagnostic>,
    footprints: Footprints,
    /// The functions that have been rewritten, as they were.
    originals: HashMap<FunctionId, Function>,
    copies: HashMap<FunctionId, HashMap<specialise::Signature, FunctionId>>,
    /// Those of the function at hand.
    locals: Locals,
    /// What must run before the expression at hand.
    ahead: Vec<Statement>,
}

impl Rewrite for Resolver<'_> {
    fn statement(&mut self, statement: &mut Statement) {
        rewrite::walk_statement(self, statement);
        if let StatementKind::Contain(call, _) = &mut statement.kind {
            self.program_call(call, statement.span);
            if !self.ahead.is_empty() {
                self.ahead.push(statement.clone());
                *statement = build::scope(mem::take(&mut self.ahead), statement.span);
            }
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        rewrite::walk_expr(self, expr);
        match &mut expr.kind {
            ExprKind::Call(call) => self.program_call(call, expr.span),
            ExprKind::CallHost {
                function,
                receiver,
                arguments,
            } => {
                let name = self.program.externs[*function].header.name.clone();
                let arguments = arguments.iter_mut().map(|(_, argument)| argument);
                let listed = receiver.as_deref_mut().into_iter().chain(arguments);
                self.host_call(&name, listed.collect());
            }
            ExprKind::Rule(rule) => self.sort(rule, expr.span),
            _ => {}
        }
        if self.ahead.is_empty() {
            return;
        }
        let (mut statements, last) = (mem::take(&mut self.ahead), build::take(expr));
        if last.ty == Type::Nothing {
            statements.push(build::evaluate(last));
            expr.kind = ExprKind::Block(build::block(statements));
        } else {
            *expr = build::after(statements, last);
        }
    }
}

impl Resolver<'_> {
    fn function(&mut self, id: FunctionId) {
        if !lends(&self.program.functions[id].body) {
            return;
        }
        let mut function = self.program.functions[id].clone();
        self.locals = mem::take(&mut function.locals);
        self.block(&mut function.body);
        function.locals = mem::take(&mut self.locals);
        let original = mem::replace(&mut self.program.functions[id], function);
        self.originals.insert(id, original);
    }

    fn paths(&self, place: &Place) -> Paths {
        Paths::of(self.program, &self.locals, place)
    }

    fn program_call(&mut self, call: &mut Call, span: Span) {
        let (groups, runs_value) = (self.groups(call), self.runs_value(call.function));
        let mut listed: Vec<_> = call.arguments.iter_mut().map(|(_, it)| it).collect();
        if !(groups.is_some() || self.is_disturbed(&listed)) || never_calls(&mut listed) {
            return;
        }
        for argument in listed {
            match argument {
                Argument::Value(value) => self.hold("argument", value),
                Argument::Place(place) => {
                    self.pin(place);
                    // A place that is not there is a fault before the callee has done anything.
                    if !runs_value && self.may_be_absent(place) {
                        self.ahead.push(build::evaluate(place.clone().read()));
                    }
                }
            }
        }
        if let Some(groups) = groups {
            self.specialise(call, &groups, span);
        }
    }

    /// Rust cannot give one place to two `&mut` parameters.
    fn host_call(&mut self, name: &str, mut listed: Vec<&mut Argument>) {
        let places = listed.iter().filter_map(|it| it.place());
        let paths: Vec<_> = places.map(|place| self.paths(place)).collect();
        let pairs = (0..paths.len()).flat_map(|second| (0..second).map(move |it| (it, second)));
        let pairs = Vec::from_iter(pairs.filter(|it| paths[it.0].overlap(&paths[it.1])));
        if (pairs.is_empty() && !self.is_disturbed(&listed)) || never_calls(&mut listed) {
            return;
        }
        for argument in &mut listed {
            match argument {
                Argument::Place(place) => self.pin(place),
                // The host's own values are lent where they lie, since they may not be `Clone`.
                Argument::Value(Expr {
                    kind: ExprKind::Read(place),
                    ..
                }) if is_hosted(self.program, place) && !matches!(place.root, Root::Value(_)) => {
                    self.pin(place);
                }
                Argument::Value(value) => self.hold("argument", value),
            }
        }
        let places: Vec<_> = listed.iter().filter_map(|it| it.place()).collect();
        for (first, second) in pairs {
            self.keep_apart(name, places[first], places[second]);
        }
    }

    fn keep_apart(&mut self, name: &str, first: &Place, second: &Place) {
        let message = format!("two `mut` arguments of the extern `{name}` share a place");
        for (one, picks_one) in alternatives(first) {
            for (other, picks_other) in alternatives(second) {
                if !self.paths(&one).overlap(&self.paths(&other)) {
                    continue;
                }
                let (mut one, mut other) = (one.clone(), other);
                let pairs = operands(&mut one).into_iter().zip(operands(&mut other));
                let matches = (pairs.filter(|(a, b)| !is_known_alike(a, b)))
                    .map(|(a, b)| build::compare(a.clone(), Binary::Equal, b.clone()));
                let tests = picks_one.clone().into_iter().chain(picks_other);
                let test = build::join(Binary::And, tests.chain(matches));
                let test = test.unwrap_or_else(|| build::boolean(true, second.span));
                let fault = build::fail(Failure::Overlap, &message, second.span);
                self.ahead.push(build::when(test, vec![fault]));
            }
        }
    }

    /// Sorts the list as the rule has left it, by the results for each position.
    fn sort(&mut self, rule: &mut Rule, span: Span) {
        let Argument::Place(place) = &mut rule.list else {
            return;
        };
        let paths = self.paths(place);
        if !(self.footprints).writes(self.program, &self.locals, &[&rule.body], &paths)
            || rule.body.ty == Type::Never
            || operands(place).iter().any(|it| it.ty == Type::Never)
        {
            return;
        }
        self.pin(place);
        let (key, element) = (rule.body.ty.clone(), self.locals[rule.element].clone());
        let element = mem::replace(&mut rule.element, self.locals.push(element));
        let body = build::take(&mut rule.body);
        let keys = build::rule(place.clone().read(), RuleKind::Map, element, body);
        let mut keys = Expr::new(keys, key.clone().list(), span);
        let keys = build::hoist(&mut keys, "keys", &mut self.locals, &mut self.ahead);
        let keys = build::local(&self.locals, keys, span);
        let length =
            |list: &Place| build::builtin(Builtin::Len, vec![list.clone().read()], Type::Int, span);
        let message = "the rule of `sortBy` changed the length of its list";
        self.ahead.push(build::when(
            build::compare(length(place), Binary::NotEqual, length(&keys)),
            vec![build::fail(Failure::Overlap, message, span)],
        ));
        let (local, position) = build::variable(&mut self.locals, "position", Type::Int, span);
        self.ahead.push(build::bind(local, build::int(-1, span)));
        let advance = build::count(position.clone(), Binary::Add);
        let key = keys.then(Step::Index(position.read()), key);
        rule.body = build::after(vec![advance], key.read());
    }

    /// Whether evaluating an argument can write the place of an earlier one.
    fn is_disturbed(&mut self, listed: &[&mut Argument]) -> bool {
        listed.iter().enumerate().any(|(position, argument)| {
            let Some(place) = argument.place() else {
                return false;
            };
            let later = (listed[position + 1..].iter()).flat_map(|later| match &**later {
                Argument::Value(value) => vec![value],
                Argument::Place(place) => Node::Place(place, Usage::Read).operands(),
            });
            let (later, paths) = (Vec::from_iter(later), self.paths(place));
            (self.footprints).writes(self.program, &self.locals, &later, &paths)
        })
    }

    fn may_be_absent(&self, place: &Place) -> bool {
        let is_there = match place.root {
            Root::Local(_) => true,
            Root::Resource(id) => self.program.resources[id].kind == ResourceKind::Plain,
            _ => false,
        };
        !(is_there && place.has_only_fields())
    }

    /// Evaluates the handle and the indices ahead, so that each later use means the same place.
    fn pin(&mut self, place: &mut Place) {
        for operand in operands(place) {
            let is_handle = matches!(operand.ty, Type::Entity(_));
            self.hold(if is_handle { "handle" } else { "index" }, operand);
        }
    }

    fn hold(&mut self, name: &str, value: &mut Expr) {
        if !value.is_inert(&self.locals) {
            build::hoist(value, name, &mut self.locals, &mut self.ahead);
        }
    }
}

/// Whether an argument always leaves, as by `return`.
fn never_calls(listed: &mut [&mut Argument]) -> bool {
    listed.iter_mut().any(|argument| match argument {
        Argument::Value(value) => value.ty == Type::Never,
        Argument::Place(place) => operands(place).iter().any(|it| it.ty == Type::Never),
    })
}

/// Of two handles or indices on paths that overlap.
fn is_known_alike(one: &Expr, other: &Expr) -> bool {
    let is_literal = |it: &Expr| matches!(it.kind, ExprKind::Int(_) | ExprKind::String(_));
    one.is_self() && other.is_self() || is_literal(one) && is_literal(other)
}

/// The handles and indices, in the order of evaluation.
fn operands(place: &mut Place) -> Vec<&mut Expr> {
    let mut found = match &mut place.root {
        Root::Component { entity, .. } => vec![&mut **entity],
        Root::OneOf { places, .. } => places.iter_mut().flat_map(operands).collect(),
        _ => Vec::new(),
    };
    found.extend(place.steps.iter_mut().filter_map(|step| match step {
        Step::Index(index) => Some(index),
        _ => None,
    }));
    found
}

/// Each place that this one may be, with the test that picks it.
fn alternatives(place: &Place) -> impl Iterator<Item = (Place, Option<Expr>)> {
    let picks = |position| {
        let Root::OneOf { selector, .. } = place.root else {
            return None;
        };
        let selector = Place::new(Root::Local(selector), Type::Int, place.span).read();
        let position = build::int(position, place.span);
        Some(build::compare(selector, Binary::Equal, position))
    };
    place.alternatives().into_iter().zip((0..).map(picks))
}
