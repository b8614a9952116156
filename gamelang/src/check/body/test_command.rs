//! What only a test may do.

use gamelang_builtins::input::Input;

use crate::check::prelude::*;
use crate::syntax::tree::Argument;

pub(super) const NAMES: [&str; 7] = [
    "step",
    "press",
    "release",
    "tap",
    "setLevel",
    "takeFaults",
    "saveAndLoad",
];

impl Body<'_, '_> {
    pub(super) fn test_command(
        &mut self,
        name: &Name,
        arguments: &[Argument],
        span: Span,
    ) -> Option<Expr> {
        if self.context.kind != CodeKind::Test || self.surroundings.in_rule {
            let message = format!("`{name}` stands only directly in a `test`");
            self.emit(Code::ONLY_IN_TESTS, name.span, message)
                .help("move it into the `test` block itself");
            self.skip_arguments(arguments);
            return None;
        }
        let int = |number| Expr::new(ExprKind::Int(number), Type::Int, span);
        let (command, values) = match name.text.as_str() {
            "step" => {
                let arguments = self.positional(name, &["ticks"], 0, arguments)?;
                let ticks = arguments
                    .first()
                    .map_or_else(|| int(1), |ticks| self.check(ticks, &Type::Int));
                (TestCommand::Step, vec![ticks])
            }
            "takeFaults" => (
                TestCommand::TakeFaults,
                self.positional(name, &[], 0, arguments)
                    .map(|_| Vec::new())?,
            ),
            "saveAndLoad" => (
                TestCommand::SaveAndLoad,
                self.positional(name, &[], 0, arguments)
                    .map(|_| Vec::new())?,
            ),
            _ => self.input_command(name, arguments, span)?,
        };
        let ty = if command == TestCommand::TakeFaults {
            Type::Int
        } else {
            Type::Nothing
        };
        Some(Expr::new(ExprKind::Test(command, values), ty, span))
    }

    fn input_command(
        &mut self,
        name: &Name,
        arguments: &[Argument],
        span: Span,
    ) -> Option<(TestCommand, Vec<Expr>)> {
        let parameters: &[&str] = if name.text == "setLevel" {
            &["input", "level", "player"]
        } else {
            &["input", "player"]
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
        values.push(match arguments.get(required) {
            Some(player) => self.player(player),
            None => Expr::new(ExprKind::Int(0), Type::Int, span),
        });
        let command = if name.text == "tap" {
            TestCommand::Tap
        } else {
            TestCommand::SetLevel
        };
        Some((command(input?), values))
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
            let diagnostic = Diagnostic::new(Code::WRONG_ARGUMENTS, expression.span, message)
                .help("name the key or the control that the action is bound to")
                .note(
                    "a test changes keys and controls, such as `KEY_SPACE`, and the actions follow",
                );
            self.report(diagnostic.did_you_mean(text, Input::ALL.iter().map(|input| input.name())));
        }
        input
    }
}
