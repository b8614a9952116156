//! Matching arguments to fields and parameters.

use super::notes;
use crate::check::prelude::*;

/// `name(arguments)`, as it is written.
#[derive(Clone, Copy)]
pub(in crate::check) struct CallSite<'t> {
    pub name: &'t Name,
    /// In brackets after the name.
    pub types: &'t [tree::Type],
    /// The first arguments, if they have been checked already, as the `x` of `x.f(a)` has.
    pub given: &'t [PlaceExpr],
    pub arguments: &'t [tree::Argument],
    pub span: Span,
}

/// One argument of a call.
#[derive(Clone, Copy)]
pub(super) enum Source<'t> {
    Checked(&'t PlaceExpr),
    Written(&'t Expression),
}

impl<'t> CallSite<'t> {
    pub fn new(name: &'t Name, arguments: &'t [tree::Argument], span: Span) -> Self {
        Self {
            name,
            types: &[],
            given: &[],
            arguments,
            span,
        }
    }

    pub fn after(self, given: &'t [PlaceExpr]) -> Self {
        Self { given, ..self }
    }

    pub fn of(segment: &'t tree::Segment) -> Self {
        Self::new(&segment.name, segment.given(), segment.span)
    }
}

/// The arguments of a call, in the order written.
pub(super) struct Written {
    pub arguments: Vec<(usize, Argument)>,
    is_given: Vec<bool>,
    /// One fitted nowhere, and may have been meant for a slot that is still empty.
    pub has_stray: bool,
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
        let written = self.written(owner, call);
        self.with_defaults(owner, written, call)
    }

    pub(super) fn with_defaults(
        &mut self,
        owner: Owner,
        mut written: Written,
        CallSite { name, span, .. }: CallSite,
    ) -> Vec<(usize, Argument)> {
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

    /// The same, with those that have been checked first.
    pub(super) fn sources<'e>(
        &mut self,
        call: CallSite<'e>,
        parameters: &[&str],
        required: usize,
    ) -> Option<Vec<Source<'e>>> {
        let Some(rest) = parameters.get(call.given.len()..) else {
            let message = format!("`{}` takes {}", call.name, counted(parameters.len()));
            (self.emit(Code::WRONG_ARGUMENTS, call.name.span, message)).help(format!(
                "write `{}({})`",
                call.name,
                parameters.join(", ")
            ));
            self.skip_arguments(call.arguments);
            return None;
        };
        let written = self.positional(call, rest, required.saturating_sub(call.given.len()))?;
        let given = call.given.iter().map(Source::Checked);
        Some(
            given
                .chain(written.into_iter().map(Source::Written))
                .collect(),
        )
    }

    pub(super) fn given(&mut self, source: Source, hint: Option<&Type>) -> Expr {
        match source {
            Source::Checked(located) => located.clone().read(),
            Source::Written(expression) => self.value(expression, hint),
        }
    }

    pub(super) fn given_place(&mut self, source: Source) -> PlaceExpr {
        match source {
            Source::Checked(located) => located.clone(),
            Source::Written(expression) => self.locate(expression),
        }
    }

    fn skip(&mut self, expression: &Expression) {
        match &expression.kind {
            ExpressionKind::Rule { .. } => {
                let (text, span) = (String::new(), expression.span);
                self.rule(
                    &Name { text, span },
                    expression,
                    &[Type::Invalid],
                    Some(&Type::Invalid),
                );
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
        let (sources, mut written) = self.assign(owner, call);
        for (index, source) in sources {
            let slot = &slots[index];
            let argument = match source {
                _ if slot.mutable => {
                    let located = self.given_place(source);
                    self.place_argument(slot, located)
                }
                Source::Written(it) => {
                    Argument::Value(self.check_against(it, &slot.ty, Some(slot.span)))
                }
                Source::Checked(it) => Argument::Value(self.convert_against(
                    it.clone().read(),
                    &slot.ty,
                    Some(slot.span),
                )),
            };
            written.arguments.push((index, argument));
        }
        written
    }

    /// Finds each argument's slot. None is in the [`Written`] yet.
    pub(super) fn assign<'t>(
        &mut self,
        owner: Owner,
        call: CallSite<'t>,
    ) -> (Vec<(usize, Source<'t>)>, Written) {
        let slots = self.checker.slots.of(owner);
        let mut written = Written {
            arguments: Vec::new(),
            is_given: vec![false; slots.len()],
            has_stray: false,
        };
        if call.given.len() > slots.len() {
            self.sources(
                call,
                &Vec::from_iter(slots.iter().map(|it| it.name.as_str())),
                0,
            );
            written.has_stray = true;
            return (Vec::new(), written);
        }
        let mut sources = Vec::from_iter(call.given.iter().map(Source::Checked).enumerate());
        written.is_given[..sources.len()].fill(true);
        let mut is_in_order = true;
        for (position, argument) in (sources.len()..).zip(call.arguments) {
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
                    sources.push((index, Source::Written(&argument.value)));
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
        (sources, written)
    }

    pub(super) fn place_argument(&mut self, slot: &Slot, located: PlaceExpr) -> Argument {
        let ty = &located.place.ty;
        if fits(self.checker, ty, &slot.ty) && fits(self.checker, &slot.ty, ty) {
            return Argument::Place(self.writable(located));
        }
        let (wanted, found) = (self.type_name(&slot.ty), self.type_name(ty));
        let message = format!("expected `{wanted}`, found `{found}`");
        let error = Diagnostic::new(Code::TYPE_MISMATCH, located.place.span, message)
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
                (other.name.as_ref()).map_or(call.given.len() + *index == position, |it| {
                    it.text == label.text
                })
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
            let (wanted, found) = (counted(slots.len()), call.given.len() + all.len());
            error(&format!("`{name}` takes {wanted}, found {found}"))
                .help(format!("write `{name}({})`", names.join(", ")))
        }
    }
}

pub(super) fn counted(count: usize) -> String {
    match count {
        0 => "no arguments".to_owned(),
        1 => "1 argument".to_owned(),
        _ => format!("{count} arguments"),
    }
}

pub(super) fn values(arguments: Vec<(usize, Argument)>) -> Vec<(usize, Expr)> {
    let value = |(index, argument)| match argument {
        Argument::Value(value) => (index, value),
        Argument::Place(place) => (index, place.read()),
    };
    arguments.into_iter().map(value).collect()
}
