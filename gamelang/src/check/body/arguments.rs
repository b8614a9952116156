//! Matching arguments to fields and parameters.

use super::convert::is_invalid;
use super::{Body, invalid};
use crate::check::constants::Survey;
use crate::check::one_of;
use crate::check::symbols::{Owner, Slot};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{Argument, Expr, Type};
use crate::source::Span;
use crate::syntax::tree::{self, ExpressionKind};

/// The arguments of a call, in the order written.
struct Written {
    arguments: Vec<(usize, Argument)>,
    is_given: Vec<bool>,
    /// One fitted nowhere, and may have been meant for a slot that is still empty.
    has_stray: bool,
}

impl Body<'_, '_> {
    /// A value for each slot of something without `mut` parameters: those written, then the defaults.
    pub(in crate::check) fn arguments(
        &mut self,
        owner: Owner,
        name: &str,
        arguments: &[tree::Argument],
        span: Span,
    ) -> Vec<(usize, Expr)> {
        values(self.call_arguments(owner, name, arguments, span))
    }

    /// Like [`Self::arguments`], but only those that are written.
    pub(in crate::check) fn written_arguments(
        &mut self,
        owner: Owner,
        name: &str,
        arguments: &[tree::Argument],
    ) -> Vec<(usize, Expr)> {
        values(self.written(owner, name, arguments).arguments)
    }

    /// Looks for errors inside arguments that have nowhere to go.
    pub(in crate::check) fn skip_arguments(&mut self, arguments: &[tree::Argument]) {
        for argument in arguments {
            self.skip(&argument.value);
        }
    }

    pub(super) fn call_arguments(
        &mut self,
        owner: Owner,
        name: &str,
        arguments: &[tree::Argument],
        span: Span,
    ) -> Vec<(usize, Argument)> {
        let Written {
            mut arguments,
            is_given,
            has_stray,
        } = self.written(owner, name, arguments);
        let slots = self.checker.slots(owner);
        let mut missing = Vec::new();
        for (index, slot) in slots
            .iter()
            .enumerate()
            .filter(|(index, _)| !is_given[*index])
        {
            let default = self
                .checker
                .default(owner, index, span)
                .filter(|_| !slot.mutable);
            let size = default.as_ref().map_or(1, |value| Survey::of(value).size);
            if !self.checker.may_copy(size, span) {
                arguments.push((index, Argument::Value(invalid(span))));
                return arguments;
            }
            if default.is_none() && !is_invalid(&slot.ty) {
                missing.push(slot);
            }
            arguments.push((
                index,
                Argument::Value(default.unwrap_or_else(|| invalid(span))),
            ));
        }
        if let Some(first) = missing.first().filter(|_| !has_stray) {
            let listed: Vec<_> = missing
                .iter()
                .map(|slot| format!("`{}: {}`", slot.name, self.type_name(&slot.ty)))
                .collect();
            let message = format!("`{name}` needs a value for {}", listed.join(", "));
            self.report(
                Diagnostic::new(Code::WRONG_ARGUMENTS, span, message)
                    .related(first.span, "it has no default")
                    .help(format!("give it one, as in `{name}({} = …)`", first.name)),
            );
        }
        arguments
    }

    /// The arguments of a built-in, if they fit its parameters, of which the first `required` are needed.
    pub(super) fn positional<'e>(
        &mut self,
        name: &tree::Name,
        parameters: &[&str],
        required: usize,
        arguments: &'e [tree::Argument],
    ) -> Option<Vec<&'e tree::Expression>> {
        let misnamed = arguments
            .iter()
            .zip(parameters)
            .find_map(|(argument, parameter)| {
                argument
                    .name
                    .as_ref()
                    .filter(|written| written.text != *parameter)
            });
        let (span, problem) = if let Some(written) = misnamed {
            (
                written.span,
                format!("has no `{}` in this position", written.text),
            )
        } else if arguments.len() < required || arguments.len() > parameters.len() {
            let count = if arguments.len() < required {
                required
            } else {
                parameters.len()
            };
            (
                name.span,
                format!("takes {}, found {}", counted(count), arguments.len()),
            )
        } else {
            return Some(arguments.iter().map(|argument| &argument.value).collect());
        };
        let diagnostic = Diagnostic::new(
            Code::WRONG_ARGUMENTS,
            span,
            format!("`{}` {problem}", name.text),
        );
        self.report(diagnostic.help(format!("write `{}({})`", name.text, parameters.join(", "))));
        self.skip_arguments(arguments);
        None
    }

    fn skip(&mut self, expression: &tree::Expression) {
        match &expression.kind {
            ExpressionKind::Rule { parameter, body } => {
                self.rule(parameter, body, &Type::Invalid, Some(&Type::Invalid));
            }
            // It may be a component, an input or a trait's list, none of which is a value.
            ExpressionKind::Name(name) if self.scopes.get(&name.text).is_none() => {
                self.note_value(name, None)
            }
            _ => drop(self.expression(expression, Some(&Type::Invalid))),
        }
    }

    fn written(&mut self, owner: Owner, name: &str, arguments: &[tree::Argument]) -> Written {
        let slots = self.checker.slots(owner);
        let mut written = Written {
            arguments: Vec::new(),
            is_given: vec![false; slots.len()],
            has_stray: false,
        };
        let mut is_in_order = true;
        for (position, argument) in arguments.iter().enumerate() {
            match &argument.name {
                Some(label) => self.checker.note(label, |search| search.slots(owner)),
                None => self
                    .checker
                    .offer(argument.span, |search| search.labels(owner)),
            }
            let index = match &argument.name {
                Some(label) => slots.iter().position(|slot| slot.name == label.text),
                None => (is_in_order && position < slots.len()).then_some(position),
            };
            match index {
                Some(index) if !written.is_given[index] => {
                    is_in_order &= index == position;
                    written.is_given[index] = true;
                    written
                        .arguments
                        .push((index, self.argument(&slots[index], &argument.value)));
                }
                _ => {
                    if argument.name.is_some() || !written.has_stray {
                        self.report(stray(name, &slots, argument, arguments, is_in_order));
                    }
                    written.has_stray = true;
                    self.skip(&argument.value);
                }
            }
        }
        written
    }

    fn argument(&mut self, slot: &Slot, expression: &tree::Expression) -> Argument {
        if !slot.mutable {
            return Argument::Value(self.check_against(expression, &slot.ty, Some(slot.span)));
        }
        self.mutable_argument(slot, expression)
    }

    fn mutable_argument(&mut self, slot: &Slot, expression: &tree::Expression) -> Argument {
        let located = self.locate(expression);
        let ty = &located.place.ty;
        if self.fits(ty, &slot.ty) && self.fits(&slot.ty, ty) {
            return Argument::Place(self.writable(located));
        }
        let message = format!(
            "expected `{}`, found `{}`",
            self.type_name(&slot.ty),
            self.type_name(ty)
        );
        let diagnostic = Diagnostic::new(Code::TYPE_MISMATCH, expression.span, message)
            .related(slot.span, "this parameter is `mut`")
            .note("a `mut` argument is the place itself, so it never converts")
            .help(format!(
                "pass a `var` of type `{}`",
                self.type_name(&slot.ty)
            ));
        Argument::Value(self.fail(diagnostic))
    }
}

/// The error for an argument that fits no slot.
fn stray(
    name: &str,
    slots: &[Slot],
    argument: &tree::Argument,
    all: &[tree::Argument],
    is_in_order: bool,
) -> Diagnostic {
    let error = |span, message: String| Diagnostic::new(Code::WRONG_ARGUMENTS, span, message);
    let names: Vec<_> = slots.iter().map(|slot| slot.name.clone()).collect();
    match &argument.name {
        Some(label) if names.contains(&label.text) => {
            let position = names.iter().position(|name| *name == label.text);
            let is_same = |(index, other): &(usize, &tree::Argument)| match &other.name {
                Some(other) => other.text == label.text,
                None => Some(*index) == position,
            };
            let first = all
                .iter()
                .enumerate()
                .find(is_same)
                .map_or(argument, |(_, first)| first);
            error(label.span, format!("`{}` is given twice", label.text))
                .related(first.span, "first given here")
                .help("remove one of them")
        }
        Some(label) => {
            let diagnostic = error(label.span, format!("`{name}` has no `{}`", label.text));
            one_of(
                diagnostic.help("it takes no arguments"),
                &label.text,
                &names,
            )
        }
        None if !is_in_order => error(
            argument.span,
            "an argument without a name follows one that is out of order".to_owned(),
        )
        .help("name this one too"),
        None => error(
            argument.span,
            format!(
                "`{name}` takes {}, found {}",
                counted(slots.len()),
                all.len()
            ),
        )
        .help(format!("write `{name}({})`", names.join(", "))),
    }
}

fn counted(count: usize) -> String {
    match count {
        0 => "no arguments".to_owned(),
        1 => "1 argument".to_owned(),
        _ => format!("{count} arguments"),
    }
}

fn values(arguments: Vec<(usize, Argument)>) -> Vec<(usize, Expr)> {
    let value = |(index, argument)| match argument {
        Argument::Value(value) => (index, value),
        Argument::Place(place) => (index, place.read()),
    };
    arguments.into_iter().map(value).collect()
}
