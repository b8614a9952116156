//! Places, and whether they can be written.

use super::{Body, invalid};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{
    EnumKind, Expr, ExprKind, Place, Root, Statement, StatementKind, Step, Type,
};
use crate::source::Span;

/// A place, with what forbids writing it.
#[derive(Clone, Debug)]
pub(in crate::check) struct Located {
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

impl Located {
    pub fn writable(place: Place) -> Self {
        Self {
            place,
            read_only: None,
        }
    }

    /// A value that is stored nowhere.
    pub fn value(value: Expr) -> Self {
        let (ty, span) = (value.ty.clone(), value.span);
        Self::writable(Place::new(Root::Value(Box::new(value)), ty, span))
            .forbid(ReadOnly::Temporary)
    }

    /// A place whose error has been reported.
    pub fn invalid(span: Span) -> Self {
        Self::value(invalid(span))
    }

    pub fn then(mut self, step: Step, ty: Type) -> Self {
        self.place = self.place.then(step, ty);
        self
    }

    /// Keeps an earlier reason, if there is one.
    pub fn forbid(mut self, reason: ReadOnly) -> Self {
        self.read_only.get_or_insert(reason);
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

impl Body<'_, '_> {
    /// The place, after reporting whatever forbids changing it.
    pub(super) fn writable(&mut self, located: Located) -> Place {
        let Located { place, read_only } = located;
        if place.ty == Type::Invalid {
            return place;
        }
        if let Some(reason) = read_only {
            let diagnostic = self.explain(reason, place.span);
            self.report(diagnostic);
        } else if self.checker.is_machine_part(&place.ty) {
            let message = format!(
                "`{}` is a machine or a state, so it cannot be assigned",
                self.quote(place.span)
            );
            let help = "change its fields one by one, or change its state with `goto`";
            self.report(Diagnostic::new(Code::READ_ONLY, place.span, message).help(help));
        } else if self.is_whole_switch(&place) {
            let message = format!(
                "`{}` is a whole switch, so it cannot be assigned",
                self.quote(place.span)
            );
            let help = "`add` the variant that you want, which replaces the present one";
            self.report(Diagnostic::new(Code::READ_ONLY, place.span, message).help(help));
        }
        place
    }

    /// Where the type of a variable, or of a field at the end of a row of fields, is written.
    pub(super) fn declaration_of(&self, place: &Place) -> Option<Span> {
        let program = &self.checker.program;
        let (mut ty, mut span) = match place.root {
            Root::Local(local) => (&self.locals[local].ty, Some(self.locals[local].span)),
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

    /// Moves the place's handle and indices into locals, so that each later use means the same place.
    pub(super) fn pin(&mut self, place: &mut Place, statements: &mut Vec<Statement>) {
        if let Root::Component { entity, .. } = &mut place.root {
            self.pin_value("owner", entity, statements);
        }
        for step in &mut place.steps {
            if let Step::Index(index) = step {
                self.pin_value("key", index, statements);
            }
        }
    }

    /// Replaces the value with a read of a new local that holds it.
    pub(super) fn pin_value(
        &mut self,
        name: &str,
        value: &mut Expr,
        statements: &mut Vec<Statement>,
    ) {
        if matches!(value.kind, ExprKind::SelfEntity | ExprKind::Int(_)) {
            return;
        }
        let span = value.span;
        let local = self.hidden_local(name, value.ty.clone(), span);
        let value = std::mem::replace(value, self.local_place(local, span).read());
        statements.push(Statement {
            kind: StatementKind::Let { local, value },
            span,
        });
    }

    /// Goes on to the value that a wrapper holds.
    pub(super) fn see_through(&self, located: Located) -> Located {
        match self.wrapped_type(&located.place.ty) {
            Some(ty) => located.then(Step::Field(0), ty),
            None => located,
        }
    }

    pub(super) fn wrapped_type(&self, ty: &Type) -> Option<Type> {
        let Type::Record(record) = ty else {
            return None;
        };
        let record = &self.checker.program.records[*record];
        record
            .fields
            .first()
            .filter(|_| record.is_wrapper)
            .map(|field| field.ty.clone())
    }

    fn is_whole_switch(&self, place: &Place) -> bool {
        let Type::Enum(id) = place.ty else {
            return false;
        };
        matches!(place.root, Root::Component { .. })
            && place.steps.is_empty()
            && self.checker.program.enums[id].kind == EnumKind::Wrapping
    }

    fn explain(&self, reason: ReadOnly, span: Span) -> Diagnostic {
        let place = self.quote(span);
        let because = |why: &str| {
            Diagnostic::new(
                Code::READ_ONLY,
                span,
                format!("cannot change `{place}`: {why}"),
            )
        };
        match reason {
            ReadOnly::Let(declared) => {
                let name = self.quote(declared);
                let error = because(&format!("`{name}` is declared with `let`"))
 .related(declared, "declared here")
 .help(format!("declare it with `var {name}`"));
 match self.checker.keyword_before(declared, "let") {
   Some(keyword) => error.fix(keyword, "var"),
   None => error,
 }
            }
            ReadOnly::Parameter(declared) => because("it is not `mut`")
                .related(declared, "declared here")
                .help("copy it into a `var`, or mark a function's parameter `mut` to change the caller's value"),
            ReadOnly::Listed(listed) => because("the component is not listed as `mut`")
                .related(listed, "listed here")
                .help(format!("write `mut {}`", self.quote(listed))).fix_before(listed, "mut "),
            ReadOnly::Element(declared) => because("the loop's element is not `mut`")
                .related(declared, "declared here")
                .help(format!("write `mut {}` to change the collection's own elements", self.quote(declared))),
            ReadOnly::Temporary => {
                because("it is not stored anywhere").help("put the value in a `var` first")
            }
            ReadOnly::Because(why) => match why.split_once("; ") {
  Some((why, help)) => because(why).help(help),
  None => because(why).help("copy it into a `var`, and change that"),
},
        }
    }
}
