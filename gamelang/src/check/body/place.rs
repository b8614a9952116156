//! Places, and whether they can be written.

use crate::check::prelude::*;

/// A place, with what forbids writing it.
#[derive(Clone, Debug)]
pub(in crate::check) struct PlaceExpr {
    pub place: Place,
    pub read_only: Option<ReadOnly>,
}

/// Why a place cannot be written.
#[derive(Clone, Copy, Debug)]
pub(in crate::check) enum ReadOnly {
    /// A `let`, declared here.
    Let(Span),
    /// A parameter without `mut`, declared here.
    Parameter(Span),
    /// A component that a unit lists here, without `mut`.
    Listed(Span),
    /// The element of a `for` without `mut`, declared here.
    Element(Span),
    /// Stored nowhere.
    Temporary,
    /// Anything else: a sentence such as "the machine keeps it", and after a `; ` what to do.
    Because(&'static str),
}

impl PlaceExpr {
    pub fn writable(place: Place) -> Self {
        let read_only = None;
        Self { place, read_only }
    }

    /// A place that cannot be written, for a reason as in [`ReadOnly::Because`].
    pub fn fixed(place: Place, why: &'static str) -> Self {
        let read_only = Some(ReadOnly::Because(why));
        Self { place, read_only }
    }

    /// The same for a value that is stored nowhere.
    pub fn fixed_value(value: Expr, why: &'static str) -> Self {
        Self::fixed(Self::value(value).place, why)
    }

    /// A value that is stored nowhere.
    pub fn value(value: Expr) -> Self {
        let (ty, span) = (value.ty.clone(), value.span);
        let place = Place::new(Root::Value(Box::new(value)), ty, span);
        let read_only = Some(ReadOnly::Temporary);
        Self { place, read_only }
    }

    /// A place whose error has been reported.
    pub fn invalid(span: Span) -> Self {
        Self::value(invalid(span))
    }

    pub fn then(mut self, step: Step, ty: Type) -> Self {
        self.place = self.place.then(step, ty);
        self
    }

    pub fn at(mut self, span: Span) -> Self {
        self.place.span = span;
        self
    }

    pub fn read(self) -> Expr {
        match self.place.root {
            Root::Value(value) if self.place.steps.is_empty() => Expr {
                span: self.place.span,
                ..*value
            },
            _ => self.place.read(),
        }
    }
}

impl ReadOnly {
    fn explain(self, span: Span, sources: &Sources) -> Diagnostic {
        let place = sources.quote(span);
        let because = |why: &str| {
            let message = format!("cannot change `{place}`: {why}");
            Diagnostic::new(Code::READ_ONLY, span, message)
        };
        match self {
            Self::Let(declared) => {
                let name = sources.quote(declared);
                let error = because(&format!("`{name}` is declared with `let`"))
                    .related(declared, "declared here")
                    .help(format!("declare it with `var {name}`"));
                match sources.keyword_before(declared, "let") {
                    Some(keyword) => error.fix(keyword, "var"),
                    None => error,
                }
            }
            Self::Parameter(declared) => {
                let help = "copy it into a `var`, or mark a function's parameter `mut` to change the caller's value";
                because("it is not `mut`")
                    .related(declared, "declared here")
                    .help(help)
            }
            Self::Listed(listed) => because("the component is not listed as `mut`")
                .related(listed, "listed here")
                .help(format!("write `mut {}`", sources.quote(listed)))
                .fix_before(listed, "mut "),
            Self::Element(declared) => {
                let name = sources.quote(declared);
                because("the loop's element is not `mut`")
                    .related(declared, "declared here")
                    .help(format!(
                        "write `mut {name}` to change the collection's own elements"
                    ))
            }
            Self::Temporary => {
                because("it is not stored anywhere").help("put the value in a `var` first")
            }
            Self::Because(why) => match why.split_once("; ") {
                Some((why, help)) => because(why).help(help),
                None => because(why).help("copy it into a `var`, and change that"),
            },
        }
    }
}

impl Body<'_, '_> {
    /// The place, after reporting whatever forbids changing it.
    pub(super) fn writable(&mut self, PlaceExpr { place, read_only }: PlaceExpr) -> Place {
        let program = &self.checker.program;
        // Only transitions may replace such a one.
        let is_stepped = |state: StateId| {
            program.states[state].parent.is_some()
                || program.machine_kind(state) != MachineKind::Value
        };
        let (what, help) = match read_only {
            _ if place.ty == Type::Invalid => return place,
            Some(reason) => {
                self.report(reason.explain(place.span, self.checker.sources));
                return place;
            }
            None if program.state_of(&place.ty).is_some_and(is_stepped) => (
                "a machine or a state",
                "change its fields one by one, or change its state with `goto`",
            ),
            None if program.is_whole_switch(&place) => (
                "a whole switch",
                "`add` the variant that you want, which replaces the present one",
            ),
            None => return place,
        };
        let text = self.quote(place.span);
        let message = format!("`{text}` is {what}, so it cannot be assigned");
        self.emit(Code::READ_ONLY, place.span, message).help(help);
        place
    }

    /// Where the type of a variable, or of a field at the end of a row of fields, is written.
    pub(super) fn declaration_of(&self, place: &Place) -> Option<Span> {
        let (program, locals) = (&self.checker.program, &self.scopes.locals);
        let (mut ty, mut span) = match place.root {
            Root::Local(local) => (&locals[local].ty, Some(locals[local].span)),
            Root::Resource(id) => (&Type::Record(program.resources[id].record), None),
            Root::Component { component, .. } => (&program.components[component].ty, None),
            _ => return None,
        };
        for step in &place.steps {
            let (Type::Record(record), Step::Field(index)) = (ty, step) else {
                return None;
            };
            let field = program.records[*record].fields.get(*index)?;
            (ty, span) = (&field.ty, Some(field.header.span));
        }
        span
    }
}
