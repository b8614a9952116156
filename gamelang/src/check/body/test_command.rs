//! What only a test may do.

use gamelang_builtins::input::Input;

use crate::check::prelude::*;
use crate::syntax::tree::Argument;

impl Body<'_, '_> {
    pub(super) fn test_command(
        &mut self,
        name: &Name,
        arguments: &[Argument],
        span: Span,
    ) -> Option<Expr> {
        if self.context.kind != CodeKind::Test || self.enclosing.in_rule {
            let message = format!("`{name}` stands only directly in a `test`");
            self.emit(Code::ONLY_IN_TESTS, name.span, message)
                .help("move it into the `test` block itself");
            self.skip_arguments(arguments);
            return None;
        }
        let (command, ty, parameters): (_, _, &[&str]) = match name.text.as_str() {
            "step" => (TestCommand::Step, Type::Nothing, &["ticks"]),
            "takeFaults" => (TestCommand::TakeFaults, Type::Int, &[]),
            "saveAndLoad" => (TestCommand::SaveAndLoad, Type::Nothing, &[]),
            _ => return self.input_command(name, arguments, span),
        };
        let ticks = self.positional(name, parameters, 0, arguments)?.pop();
        let ticks = ticks.map_or(build::int(1, span), |it| self.check(it, &Type::Int));
        let values = Vec::from_iter((command == TestCommand::Step).then_some(ticks));
        Some(Expr::new(ExprKind::Test(command, values), ty, span))
    }

    fn input_command(&mut self, name: &Name, arguments: &[Argument], span: Span) -> Option<Expr> {
        let parameters: &[&str] = match name.text.as_str() {
            "setLevel" => &["input", "level", "player"],
            _ => &["input", "player"],
        };
        let required = parameters.len() - 1;
        let arguments = self.positional(name, parameters, required, arguments)?;
        let input = self.input(arguments[0]);
        let level = |level| Expr::new(ExprKind::Float(level), Type::Float, span);
        let mut values = match name.text.as_str() {
            "press" => vec![level(1.0)],
            "release" => vec![level(0.0)],
            "setLevel" => vec![self.check(arguments[1], &Type::Float)],
            _ => Vec::new(),
        };
        let player = arguments.get(required).map(|player| self.player(player));
        values.push(player.unwrap_or(build::int(0, span)));
        let command = match name.text.as_str() {
            "tap" => TestCommand::Tap(input?),
            _ => TestCommand::SetLevel(input?),
        };
        Some(Expr::new(
            ExprKind::Test(command, values),
            Type::Nothing,
            span,
        ))
    }

    fn input(&mut self, expression: &Expression) -> Option<Input> {
        let text = match &expression.kind {
            ExpressionKind::Invalid => return None,
            ExpressionKind::Name(name) => {
                self.checker.note(name, |search| search.inputs());
                name.text.as_str()
            }
            _ => "",
        };
        let input = Input::from_name(text);
        if input.is_none() {
            let message = format!("`{}` is not an input", self.quote(expression.span));
            let note =
                "a test changes keys and controls, such as `KEY_SPACE`, and the actions follow";
            let diagnostic = Diagnostic::new(Code::WRONG_ARGUMENTS, expression.span, message)
                .help("name the key or the control that the action is bound to")
                .note(note);
            self.report(diagnostic.did_you_mean(text, Input::ALL.iter().map(|input| input.name())));
        }
        input
    }
}
