//! Building tuples, and taking them apart.

use super::pattern::bound_twice;
use crate::check::prelude::*;
use crate::syntax::tree::{Binder, Spanned};

/// Declares one name as a local of this type.
pub(super) type Declare<'d, 'c, 'a> = &'d dyn Fn(&mut Body<'c, 'a>, &Name, Type) -> LocalId;

impl<'c, 'a> Body<'c, 'a> {
    pub(super) fn tuple(&mut self, parts: &[Expression], hint: Option<&Type>, span: Span) -> Expr {
        let hint_at = |at: usize| match present(hint?) {
            Type::Tuple(hints) => hints.get(at),
            Type::Invalid => hint,
            _ => None,
        };
        let parts = parts.iter().enumerate();
        let parts = Vec::from_iter(parts.map(|(at, part)| (at, self.value(part, hint_at(at)))));
        let types = parts.iter().map(|(_, part)| part.ty.clone()).collect();
        match self.checker.tuple_type(types, span) {
            Type::Invalid => invalid(span),
            ty => Expr::new(ExprKind::Record(parts), ty, span),
        }
    }

    /// The same tuple as a literal, so that its parts can convert.
    pub(super) fn rebuild(&mut self, mut tuple: Expr, expected: &Type) -> Expr {
        let (ty, span, mut statements) = (tuple.ty.clone(), tuple.span, Vec::new());
        let whole = build::hoist(
            &mut tuple,
            "parts",
            &mut self.scopes.locals,
            &mut statements,
        );
        let whole = self.scopes.local_place(whole, span);
        let parts = (0..ty.inner().count()).map(|at| (at, part_of(whole.clone(), at).read()));
        let literal = Expr::new(ExprKind::Record(parts.collect()), ty, span);
        build::after(statements, self.convert(literal, expected))
    }

    /// The types of the parts that something written as `(a, b)` takes from a `ty`.
    pub(super) fn part_types(&mut self, count: usize, ty: &Type, span: Span) -> Vec<Type> {
        let (text, found) = (self.quote(span), self.type_name(ty));
        let message = format!("`{text}` is not a pattern for `{found}`");
        let mut error = Diagnostic::new(Code::WRONG_PATTERN, span, message);
        let help = match ty {
            Type::Tuple(parts) if parts.len() == count => return parts.clone(),
            _ if is_invalid(ty) => return vec![Type::Invalid; count],
            Type::Tuple(parts) => format!(
                "write {} parts, with `_` for any that you do not need",
                parts.len()
            ),
            Type::Optional(_) => {
                "it may be null: use `if let`, or `else { … }` after the value".to_owned()
            }
            _ if count == 2 && self.checker.sources.keyword_before(span, "for").is_some() => {
                let written = self.checker.sources.slice(span);
                error = error.fix(span, &written[1..written.len() - 1]);
                "an index and an element have no parentheses: `for i, x in list`".to_owned()
            }
            _ => "only a tuple is taken apart like this".to_owned(),
        };
        self.report(error.help(help));
        vec![Type::Invalid; count]
    }

    /// Declares the binder's names. Gives the pattern that binds them to a `ty`.
    pub(super) fn binder(
        &mut self,
        binder: &Binder,
        ty: Type,
        declare: Declare<'_, 'c, 'a>,
    ) -> Pattern {
        let parts = match binder {
            Binder::Name(name) => return Pattern::Bind(declare(self, name, ty)),
            Binder::Tuple(parts) => parts,
        };
        let types = self.binder_parts(parts, &ty);
        let patterns = parts.kind.iter().zip(types).map(|(part, ty)| match part {
            Binder::Name(name) if name.text == "_" => Pattern::Any,
            _ => self.binder(part, ty, declare),
        });
        Pattern::Record(patterns.enumerate().collect())
    }

    /// The same for a statement or a loop. Gives the local that takes the whole value, and appends
    /// the statements that copy its parts.
    pub(super) fn unpack(
        &mut self,
        binder: &Binder,
        ty: Type,
        declare: Declare<'_, 'c, 'a>,
        into: &mut Vec<Statement>,
    ) -> LocalId {
        let pattern = match self.binder(binder, ty.clone(), declare) {
            Pattern::Bind(local) => return local,
            pattern => pattern,
        };
        let whole = self.scopes.hidden_local("parts", ty, binder.span());
        copy_parts(
            &pattern,
            self.scopes.local_place(whole, binder.span()),
            into,
        );
        whole
    }

    /// Makes the binder's names stand for the place, or for its parts.
    pub(super) fn alias_parts(&mut self, binder: &Binder, place: Place) {
        match binder {
            Binder::Name(Name { text, span }) => {
                self.alias(text, PlaceExpr::writable(place), Referent::Declared(*span));
            }
            Binder::Tuple(parts) => {
                self.binder_parts(parts, &place.ty);
                for (at, part) in parts.kind.iter().enumerate() {
                    self.alias_parts(part, part_of(place.clone(), at));
                }
            }
        }
    }

    /// `(a, b) = value`, in the three steps of any assignment.
    pub(super) fn assign_parts(
        &mut self,
        places: &[Expression],
        value: &Expression,
        into: &mut Vec<Statement>,
    ) {
        let places = Vec::from_iter(places.iter().map(|place| {
            let located = self.locate(place);
            let mut place = self.writable(located);
            self.usage.note_write(&place);
            self.scopes.pin(&mut place, into);
            place
        }));
        let types = places.iter().map(|it| it.ty.clone()).collect();
        let ty = self.checker.tuple_type(types, value.span);
        let mut value = self.check(value, &ty);
        let whole = build::hoist(&mut value, "parts", &mut self.scopes.locals, into);
        let whole = self.scopes.local_place(whole, value.span);
        for (at, place) in places.into_iter().enumerate() {
            let part = part_of(whole.clone(), at);
            into.push(crate::program::build::assign(place, part.read()));
        }
    }

    /// Also reports a name that stands twice in the binder, at any depth.
    fn binder_parts(&mut self, parts: &Spanned<Vec<Binder>>, ty: &Type) -> Vec<Type> {
        let mut earlier: HashMap<&str, Span> = HashMap::new();
        for names in parts.kind.iter().map(names) {
            for name in &names {
                if let Some(first) = earlier.get(name.text.as_str()) {
                    self.report(bound_twice(name, *first));
                }
            }
            earlier.extend(names.iter().map(|it| (it.text.as_str(), it.span)));
        }
        self.part_types(parts.kind.len(), ty, parts.span)
    }
}

fn names(binder: &Binder) -> Vec<&Name> {
    match binder {
        Binder::Name(name) => Vec::from_iter(Some(name).filter(|it| it.text != "_")),
        Binder::Tuple(parts) => parts.kind.iter().flat_map(names).collect(),
    }
}

/// The place of a part, unless a reported error has left the whole without it.
fn part_of(whole: Place, at: usize) -> Place {
    match &whole.ty {
        Type::Tuple(parts) if let Some(ty) = parts.get(at).cloned() => {
            whole.then(Step::Field(at), ty)
        }
        _ => PlaceExpr::invalid(whole.span).place,
    }
}

fn copy_parts(pattern: &Pattern, from: Place, into: &mut Vec<Statement>) {
    match pattern {
        Pattern::Bind(local) => into.push(build::bind(*local, from.read())),
        Pattern::Record(parts) => {
            for (at, part) in parts {
                copy_parts(part, part_of(from.clone(), *at), into);
            }
        }
        _ => {}
    }
}
