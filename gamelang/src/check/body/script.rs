//! The statements and expressions of scripts.

use super::control::{Flow, Outcome};
use super::waiting::Barrier;
use crate::check::declarations::bind_event;
use crate::check::prelude::*;
use crate::check::scripts;
use crate::syntax::tree::StatementKind as Written;

impl Body<'_, '_> {
    pub(super) fn wait(&mut self, wait: Wait, span: Span) -> Option<StatementKind> {
        (self.may_wait("`wait`", span.prefix(4))).then(|| SugarStatement::Wait(wait).into())
    }

    /// What a `wait` or a `hurry` tests again and again.
    pub(super) fn watched(&mut self, condition: &Expression) -> Expr {
        self.apart(Barrier::Condition, |it| it.condition(condition))
    }

    pub(super) fn defer(&mut self, block: &tree::Block, span: Span) -> Option<StatementKind> {
        let block = self.apart(Barrier::Defer, |it| it.block(block));
        if self.context.kind == CodeKind::Value {
            let message = "`defer` cannot stand in a declaration's value";
            (self.emit(Code::MISPLACED_STATEMENT, span.prefix(5), message))
                .help("work the value out in a `fn`");
            return None;
        }
        Some(SugarStatement::Cleanup(block).into())
    }

    /// `for t over duration { … }`
    pub(super) fn for_over(
        &mut self,
        label: Option<&Name>,
        written: &tree::For,
        duration: &tree::Duration,
        span: Span,
    ) -> Statement {
        let (ticks, head) = (
            self.duration(duration),
            span.with(span.start, duration.span.end),
        );
        let may_wait = self.may_wait("`for … over`", head);
        let name = match &written.element {
            tree::Binder::Name(name) if written.key.is_none() && !written.mutable => name,
            other => {
                let message = "a loop over a time takes one name, without `mut`";
                (self.emit(Code::NOT_ITERABLE, other.span(), message))
                    .help("write `for t over 2 seconds`, where `t` rises to 1");
                self.usage.note_unreadable_code();
                return build::evaluate(invalid(span));
            }
        };
        let scope = self.scopes.open();
        let [steps, step] = ["steps", "step"]
            .map(|it| (self.scopes).hidden_local(&format!("{name} {it}"), Type::Int, head));
        self.scopes.locals[step].mutable = true;
        let why =
            ReadOnly::Because("it only tells how far the loop has come; copy it into a `var`");
        let share = self.declare_local(&name.text, Type::Float, Some(why), name.span);
        let (mut body, _) = self.behind(Barrier::ForOver, |it| it.loop_body(label, &written.body));
        self.scopes.close(scope);
        if !may_wait {
            return build::evaluate(invalid(span));
        }
        let read = |local| self.scopes.local_place(local, head).read();
        let float = |local| build::unary(Unary::IntToFloat, read(local), Type::Float);
        let opening = [
            build::statement(
                SugarStatement::Wait(Wait::Round { step, steps }).into(),
                head,
            ),
            build::bind(
                share,
                build::binary(float(step), Binary::Divide, float(steps)),
            ),
        ];
        body.statements.splice(..0, opening);
        let at_least_one = vec![ticks, build::int(1, head)];
        let condition = build::compare(read(step), Binary::Less, read(steps));
        let statements = vec![
            build::bind(
                steps,
                build::builtin(Builtin::Max, at_least_one, Type::Int, head),
            ),
            build::bind(step, build::int(0, head)),
            build::statement(StatementKind::While { condition, body }, span),
        ];
        build::scope(statements, span)
    }

    /// `wait event`
    pub(super) fn hear(&mut self, name: &Name, guard: Option<&Expression>, span: Span) -> Expr {
        let (scope, event) = (self.scopes.open(), self.checker.resolve_event(name));
        // As in a member, an event without fields hides nothing.
        let bound = crate::check::binding_name(name.plain());
        let hidden = self.scopes.entry(&bound).cloned();
        let binding = bind_event(self, event, name, |body| {
            if let Some((meaning, referent)) = hidden {
                body.scopes.bind(&bound, meaning, referent);
            }
        });
        let guard = guard.map(|it| self.watched(it));
        self.scopes.close(scope);
        let (true, Some(event)) = (self.may_wait("`wait`", span.prefix(4)), event) else {
            return invalid(span);
        };
        let node = ScriptSugar::Hear {
            event,
            binding,
            guard,
        };
        build::script(node, self.scopes.locals[binding].ty.clone(), span)
    }

    pub(super) fn together(&mut self, block: &tree::Block, span: Span) -> Expr {
        let flows = self.construct_of("together", span, |it| {
            it.branches(block, &mut Outcome::Dropped)
        });
        let Some(flows) = flows else {
            return invalid(span);
        };
        let ty = match flows.iter().any(|it| it.diverges) {
            true => Type::Never,
            false => Type::Nothing,
        };
        let branches = flows.into_iter().map(|it| it.block).collect();
        build::script(ScriptSugar::Together(branches), ty, span)
    }

    pub(super) fn race(&mut self, block: &tree::Block, outcome: &mut Outcome, span: Span) -> Expr {
        let Some(mut flows) = self.construct_of("race", span, |it| it.branches(block, outcome))
        else {
            return invalid(span);
        };
        if flows.is_empty() {
            let error = Diagnostic::new(Code::INVALID_BRANCH, span, "this `race` has no branch");
            return self.fail(error.help("give it one, or wait for ever with `wait until false`"));
        }
        let ty = self.merge(&mut flows, outcome, "the branches of a `race`");
        let branches = flows.into_iter().map(|it| it.block).collect();
        build::script(ScriptSugar::Race(branches), ty, span)
    }

    pub(super) fn hurry(
        &mut self,
        condition: &Expression,
        body: &tree::Block,
        outcome: &mut Outcome,
        span: Span,
    ) -> Expr {
        let checked = self.construct_of("hurry", span, |it| {
            (it.watched(condition), it.flow(body, outcome))
        });
        let Some((condition, flow)) = checked else {
            return invalid(span);
        };
        let ty = flow.ty();
        build::script(ScriptSugar::Hurry(condition, flow.block), ty, span)
    }

    pub(super) fn hurrying(&mut self, span: Span) -> Expr {
        if self.context.may_wait {
            return build::script(ScriptSugar::Hurrying, Type::Boolean, span);
        }
        let message = "only a script or a test knows whether it is `hurrying`";
        let help = "read it in the script, and pass it on as a `Boolean`";
        self.fail(Diagnostic::new(Code::MISPLACED_WAIT, span, message).help(help))
    }

    /// A rule that is passed to a function runs there, outside the script.
    pub(super) fn refuse_hurrying(&mut self, rule: &Expr) {
        if self.context.may_wait
            && let Some(found) = rule.expressions().find(|it| scripts::is_hurrying(it))
        {
            let message = "`hurrying` cannot stand in a rule that is passed to a function";
            (self.emit(Code::MISPLACED_WAIT, found.span, message))
                .help("keep it in a `let` first, and use that");
        }
    }

    pub(super) fn start(
        &mut self,
        call: &Expression,
        owner: Option<&Expression>,
        span: Span,
    ) -> Expr {
        let outer = self.enclosing.started.replace(call.span);
        let call = self.expression(call, None);
        self.enclosing.started = outer;
        let owner = owner.map(|it| self.entity(it));
        let callee = scripts::callee(&call).map(|it| &self.checker.program.functions[it]);
        let message = format!("`{}` is not a call of a script", self.quote(call.span));
        let error = Diagnostic::new(Code::INVALID_START, call.span, message);
        let error = match callee {
            _ if call.ty == Type::Invalid => return invalid(span),
            Some(it) if it.is_test => (error.related(it.header.span, "this is a `test fn`"))
                .help("call it without `start`; to do two things at once, use `together`"),
            Some(it) if it.script.is_none() => (error
                .related(it.header.span, "this is a function"))
            .help("call it without `start`, or declare it with `script`"),
            Some(_) if matches!(call.kind, ExprKind::Call(_)) => {
                let kind = self.checker.scripts.start(call, owner);
                return Expr::new(kind, Type::ENTITY, span);
            }
            Some(_) => return self.generic(Generic::Start(call, owner), Type::ENTITY, span),
            None => error.help("write `start name(arguments)`, with nothing after it but `for`"),
        };
        self.fail(error)
    }

    /// Checks a construct that begins with this word. Where it may not stand, nothing more is said
    /// of the waits in it.
    fn construct_of<T>(
        &mut self,
        word: &str,
        span: Span,
        check: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let may_wait = self.may_wait(&format!("`{word}`"), span.prefix(word.len() as u32));
        let earlier = self.checker.diagnostics.count();
        let checked = check(self);
        (self.checker.diagnostics)
            .withdraw(earlier, |it| !may_wait && it.code == Code::MISPLACED_WAIT);
        may_wait.then_some(checked)
    }

    fn branches(&mut self, block: &tree::Block, outcome: &mut Outcome) -> Vec<Flow> {
        self.outline.note(block);
        // Only a mistake declares anything in it.
        let scope = self.scopes.open();
        let branch = |statement: &tree::Statement| {
            let (what, help) = match &statement.kind {
                Written::Let { .. } => (
                    "a variable's declaration",
                    "declare it earlier for all branches, or inside `do { … }` for one",
                ),
                Written::Defer(_) => (
                    "a `defer`",
                    "put it before the branches, or inside the `do { … }` of one",
                ),
                Written::Expression(Expression {
                    kind: ExpressionKind::Block(block),
                    ..
                }) => return self.flow(block, outcome),
                _ => {
                    return self.statements(
                        std::slice::from_ref(statement),
                        statement.span,
                        outcome,
                    );
                }
            };
            let message = format!("{what} cannot be a branch");
            (self.emit(Code::INVALID_BRANCH, statement.span, message)).help(help);
            self.statement(statement, &mut Vec::new());
            let block = build::giving(invalid(statement.span));
            let diverges = false;
            Flow { block, diverges }
        };
        let flows = block.statements.iter().map(branch).collect();
        self.scopes.close(scope);
        flows
    }
}
