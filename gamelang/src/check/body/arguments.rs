//! Matching arguments to fields and parameters.

use super::notes;
use crate::check::prelude::*;

/// `name(arguments)`, as it is written.
#[derive(Clone, Copy)]
pub(in crate::check) struct CallSite<'t> {
    pub name: &'t Name,
    pub arguments: &'t [tree::Argument],
    pub span: Span,
}

impl<'t> CallSite<'t> {
    pub fn new(name: &'t Name, arguments: &'t [tree::Argument], span: Span) -> Self {
        Self {
            name,
            arguments,
            span,
        }
    }

    pub fn of(segment: &'t tree::Segment) -> Self {
        Self::new(&segment.name, segment.given(), segment.span)
    }
}

/// The arguments of a call, in the order written.
struct Written {
    arguments: Vec<(usize, Argument)>,
    is_given: Vec<bool>,
    /// One fitted nowhere, and may have been meant for a slot that is still empty.
    has_stray: bool,
}

impl Body<'_, '_> {
    /// A value for each slot of something without `mut` parameters: those written, then the defaults.
    pub fn arguments(&mut self, owner: Owner, call: CallSite) -> Vec<(usize, Expr)> {
        values(self.call_arguments(owner, call))
    }

    /// Like [`Self::arguments`], but only those that are written.
    pub fn written_arguments(&mut self, owner: Owner, call: CallSite) -> Vec<(usize, Expr)> {
        values(self.written(owner, call).arguments)
    }

    /// Looks for errors inside arguments that have nowhere to go.
    pub fn skip_arguments(&mut self, arguments: &[tree::Argument]) {
        for argument in arguments {
            self.skip(&argument.value);
        }
    }

    /// What stands for a call whose error has been reported.
    pub(super) fn abandon(&mut self, call: CallSite) -> Expr {
        self.skip_arguments(call.arguments);
        invalid(call.span)
    }

    pub(super) fn call_arguments(
        &mut self,
        owner: Owner,
        call: CallSite,
    ) -> Vec<(usize, Argument)> {
        let (mut written, CallSite { name, span, .. }) = (self.written(owner, call), call);
        let (slots, checker) = (self.checker.slots.of(owner), &mut *self.checker);
        let mut missing = Vec::new();
        for (index, slot) in (slots.iter().enumerate()).filter(|it| !written.is_given[it.0]) {
            let default = checker
                .default(owner, index, span)
                .filter(|_| !slot.mutable);
            let size = default.as_ref().map_or(1, |value| Summary::of(value).size);
            let may_copy = checker.copies.spend(size, span, &mut checker.diagnostics);
            if default.is_none() && !is_invalid(&slot.ty) {
                missing.push(slot);
            }
            let value = default
                .filter(|_| may_copy)
                .unwrap_or_else(|| invalid(span));
            written.arguments.push((index, Argument::Value(value)));
            if !may_copy {
                return written.arguments;
            }
        }
        if let Some(first) = missing.first().filter(|_| !written.has_stray) {
            let describe = |slot: &&Slot| format!("`{}: {}`", slot.name, self.type_name(&slot.ty));
            let listed = Vec::from_iter(missing.iter().map(describe)).join(", ");
            let message = format!("`{name}` needs a value for {listed}");
            self.emit(Code::WRONG_ARGUMENTS, span, message)
                .related(first.span, "it has no default")
                .help(format!("give it one, as in `{name}({} = …)`", first.name));
        }
        written.arguments
    }

    /// The arguments of a built-in, if they fit its parameters, of which the first `required` are needed.
    pub(super) fn positional<'e>(
        &mut self,
        call: CallSite<'e>,
        parameters: &[&str],
        required: usize,
    ) -> Option<Vec<&'e Expression>> {
        let (name, arguments) = (call.name, call.arguments);
        let mut pairs = arguments.iter().zip(parameters);
        let misnamed =
            pairs.find_map(|(it, wanted)| it.name.as_ref().filter(|it| it.text != *wanted));
        let found = arguments.len();
        let nearest = found.min(parameters.len()).max(required);
        let wanted = counted(nearest);
        let (span, problem) = match misnamed {
            Some(label) => (label.span, format!("has no `{label}` in this position")),
            None if found != nearest => (name.span, format!("takes {wanted}, found {found}")),
            None => return Some(arguments.iter().map(|argument| &argument.value).collect()),
        };
        self.emit(Code::WRONG_ARGUMENTS, span, format!("`{name}` {problem}"))
            .help(format!("write `{name}({})`", parameters.join(", ")));
        self.skip_arguments(arguments);
        None
    }

    fn skip(&mut self, expression: &Expression) {
        match &expression.kind {
            ExpressionKind::Rule { parameter, body } => {
                self.rule(parameter, body, &Type::Invalid, Some(&Type::Invalid));
            }
            // It may be a component, an input or a trait's list, none of which is a value.
            ExpressionKind::Name(name) if self.scopes.get(&name.text).is_none() => {
                notes::value(self, name, None)
            }
            _ => drop(self.expression(expression, Some(&Type::Invalid))),
        }
    }

    fn written(&mut self, owner: Owner, call: CallSite) -> Written {
        let slots = self.checker.slots.of(owner);
        let mut written = Written {
            arguments: Vec::new(),
            is_given: vec![false; slots.len()],
            has_stray: false,
        };
        let mut is_in_order = true;
        for (position, argument) in call.arguments.iter().enumerate() {
            let index = match &argument.name {
                Some(label) => {
                    self.checker.note(label, |search| search.slots(owner));
                    slots.iter().position(|slot| slot.name == label.text)
                }
                None => {
                    self.checker.offer(argument.span, |it| it.labels(owner));
                    (is_in_order && position < slots.len()).then_some(position)
                }
            };
            match index {
                Some(index) if !written.is_given[index] => {
                    is_in_order &= index == position;
                    written.is_given[index] = true;
                    let value = self.argument(&slots[index], &argument.value);
                    written.arguments.push((index, value));
                }
                _ => {
                    if argument.name.is_some() || !written.has_stray {
                        self.report(stray(call, &slots, argument, is_in_order));
                    }
                    written.has_stray = true;
                    self.skip(&argument.value);
                }
            }
        }
        written
    }

    fn argument(&mut self, slot: &Slot, expression: &Expression) -> Argument {
        if !slot.mutable {
            return Argument::Value(self.check_against(expression, &slot.ty, Some(slot.span)));
        }
        let located = self.locate(expression);
        let ty = &located.place.ty;
        if fits(self.checker, ty, &slot.ty) && fits(self.checker, &slot.ty, ty) {
            return Argument::Place(self.writable(located));
        }
        let (wanted, found) = (self.type_name(&slot.ty), self.type_name(ty));
        let message = format!("expected `{wanted}`, found `{found}`");
        let error = Diagnostic::new(Code::TYPE_MISMATCH, expression.span, message)
            .related(slot.span, "this parameter is `mut`")
            .note("a `mut` argument is the place itself, so it never converts")
            .help(format!("pass a `var` of type `{wanted}`"));
        Argument::Value(self.fail(error))
    }
}

/// The error for an argument that fits no slot.
fn stray(call: CallSite, slots: &[Slot], argument: &tree::Argument, in_order: bool) -> Diagnostic {
    let (name, all) = (call.name, call.arguments);
    let span = argument.name.as_ref().map_or(argument.span, |it| it.span);
    let error = |message: &str| Diagnostic::new(Code::WRONG_ARGUMENTS, span, message);
    let names = Vec::from_iter(slots.iter().map(|slot| slot.name.as_str()));
    match &argument.name {
        Some(label) if let Some(position) = names.iter().position(|it| *it == label.text) => {
            let is_same = |(index, other): &(usize, &tree::Argument)| {
                (other.name.as_ref()).map_or(*index == position, |it| it.text == label.text)
            };
            let first = all.iter().enumerate().find(is_same);
            error(&format!("`{label}` is given twice"))
                .related(first.map_or(argument, |it| it.1).span, "first given here")
                .help("remove one of them")
        }
        Some(label) => error(&format!("`{name}` has no `{label}`"))
            .help("it takes no arguments")
            .one_of(&label.text, &names),
        None if !in_order => error("an argument without a name follows one that is out of order")
            .help("name this one too"),
        None => {
            let (wanted, found) = (counted(slots.len()), all.len());
            error(&format!("`{name}` takes {wanted}, found {found}"))
                .help(format!("write `{name}({})`", names.join(", ")))
        }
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
