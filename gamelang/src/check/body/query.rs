//! `query` and `near`, whose arguments name components.

use super::chain::Link;
use crate::check::prelude::*;

impl Body<'_, '_> {
    pub(super) fn query(&mut self, call: CallSite) -> Option<Expr> {
        let (selection, _) = self.component_list(call.arguments)?;
        Some(select(selection, None, call.span))
    }

    pub(super) fn near(&mut self, call: CallSite) -> Option<Expr> {
        let arguments = &call.arguments[..call.arguments.len().min(3)];
        let head = CallSite { arguments, ..call };
        let head = self.positional(head, &["at", "radius", "Position"], 3)?;
        let at = self.value(head[0], None);
        let radius = self.check(head[1], &Type::Float);
        let (selection, first) = self.component_list(&call.arguments[2..])?;
        let program = &self.checker.program;
        let position = match first {
            Some(Part::Component(id)) => {
                Some(id).zip(program.wrapped_type(&program.components[id].ty))
            }
            _ => None,
        };
        let Some((
            component,
            ty @ (Type::IVec2 | Type::IVec3 | Type::Vec2 | Type::Vec3 | Type::Invalid),
        )) = position
        else {
            let message = "the first component of `near` must wrap a vector";
            self.emit(Code::WRONG_ARGUMENTS, head[2].span, message)
                .help("list first one such as `component Position(Vec2)`");
            return None;
        };
        let at = self.convert(at, &ty);
        let near = Near {
            at,
            radius,
            component,
        };
        Some(select(selection, Some(Box::new(near)), call.span))
    }

    /// The arguments `A, B, !C`, and the first of them unless it has a `!`.
    fn component_list(
        &mut self,
        arguments: &[tree::Argument],
    ) -> Option<(Selection, Option<Part>)> {
        let mut items = Vec::new();
        for argument in arguments {
            if let Some(name) = &argument.name {
                let message = "a component in a list takes no name";
                self.emit(Code::WRONG_ARGUMENTS, name.span, message)
                    .help("remove the name and the `=`");
            }
            let (path, is_with) = match &argument.value.kind {
                ExpressionKind::Unary {
                    operator: tree::UnaryOperator::Not,
                    operand,
                } => (&**operand, false),
                _ => (&argument.value, true),
            };
            let part = self.named_part(path);
            items.push(part.map(|part| (part, is_with, argument.span)));
        }
        let items: Vec<_> = items.into_iter().collect::<Option<_>>()?;
        let first = items.first().filter(|it| it.1).map(|it| it.0);
        Some((self.checker.selection(&items), first))
    }

    /// The part that an expression such as `Brain.Diving` names.
    pub(super) fn named_part(&mut self, expression: &Expression) -> Option<Part> {
        let mut path = Vec::new();
        let mut link = expression;
        while let Some((base, Link::Dot(name, false, None))) = Link::split(link) {
            path.push(name.clone());
            link = base;
        }
        match &link.kind {
            ExpressionKind::Name(name) => path.push(name.clone()),
            ExpressionKind::Invalid => return None,
            _ => {
                let text = self.quote(expression.span);
                let message = format!("expected a component's name, found `{text}`");
                self.emit(Code::WRONG_KIND, expression.span, message)
                    .help("name a component, as in `query(Position)` or `entity[Position]`");
                return None;
            }
        }
        path.reverse();
        self.checker.resolve_part(&path)
    }
}

fn select(selection: Selection, near: Option<Box<Near>>, span: Span) -> Expr {
    let ty = handle_type(&selection.with).list();
    build::sugar(Sugar::Select(selection, near), ty, span)
}
