//! What only a test may do.

use gamelang_builtins::input::Input;

use crate::check::prelude::*;

impl Body<'_, '_> {
    pub(super) fn test_command(&mut self, call: CallSite) -> Option<Expr> {
        let CallSite { name, span, .. } = call;
        if self.context.kind != CodeKind::Test || self.enclosing.in_rule {
            let message = format!("`{name}` stands only directly in a `test`");
            self.emit(Code::ONLY_IN_TESTS, name.span, message)
                .help("move it into the `test` block itself");
            return Some(self.abandon(call));
        }
        let (parameters, required): (&[_], _) = match name.text.as_str() {
            "step" => (&["ticks"], 0),
            "takeFaults" | "saveAndLoad" => (&[], 0),
            "setLevel" => (&["input", "level", "player"], 2),
            "movePointer" => (&["motion"], 1),
            "setPointer" => (&["position"], 1),
            "typeText" => (&["text"], 1),
            _ => (&["input", "player"], 1),
        };
        let arguments = self.positional(call, parameters, required)?;
        let optional = arguments.get(required);
        let mut taking =
            |command, ty| (command, vec![self.check(arguments[0], &ty)], Type::Nothing);
        let (command, values, ty) = match name.text.as_str() {
            "movePointer" => taking(TestCommand::MovePointer, Type::Vec2),
            "setPointer" => taking(TestCommand::SetPointer, Type::Vec2),
            "typeText" => taking(TestCommand::TypeText, Type::String),
            "step" => {
                let ticks = optional.map_or(build::int(1, span), |it| self.check(it, &Type::Int));
                (TestCommand::Step, vec![ticks], Type::Nothing)
            }
            "takeFaults" => (TestCommand::TakeFaults, Vec::new(), Type::Int),
            "saveAndLoad" => (TestCommand::SaveAndLoad, Vec::new(), Type::Nothing),
            command => {
                let input = self.input(arguments[0]);
                let fixed = |level| Some(Expr::new(ExprKind::Float(level), Type::Float, span));
                let level = match command {
                    "press" => fixed(1.0),
                    "release" => fixed(0.0),
                    "setLevel" => Some(self.check(arguments[1], &Type::Float)),
                    _ => None,
                };
                let player = optional.map_or(build::int(0, span), |it| self.player(it));
                match level {
                    Some(level) => (
                        TestCommand::SetLevel(input?),
                        vec![level, player],
                        Type::Nothing,
                    ),
                    None => (TestCommand::Tap(input?), vec![player], Type::Nothing),
                }
            }
        };
        Some(Expr::new(ExprKind::Test(command, values), ty, span))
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
