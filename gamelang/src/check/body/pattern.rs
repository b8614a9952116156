//! Patterns. Each function gives `None` for one with an error, and still declares its names.

use std::collections::BTreeMap;

use super::warning::Binder;
use super::{Body, Located, ReadOnly};
use crate::check::recording::Referent;
use crate::check::symbols::{Owner, Symbol};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{
    ConstantId, EnumId, EnumKind, Expr, ExprKind, LocalId, Pattern, StringPattern, Sugar, Type,
    Unary,
};
use crate::source::Span;
use crate::syntax::tree::{self, Name, PatternKind};

/// The names that a pattern binds.
#[derive(Default)]
pub(super) struct Bindings {
    /// The local of each name, which all alternatives share.
    locals: BTreeMap<String, LocalId>,
    /// The names bound so far on the way through the present alternatives.
    bound: Vec<Name>,
    /// The whole pattern, if it follows `is` and so binds nothing.
    test: Option<Span>,
}

impl Bindings {
    pub fn for_test(pattern: Span) -> Self {
        Self {
            test: Some(pattern),
            ..Self::default()
        }
    }
}

impl Body<'_, '_> {
    pub(super) fn pattern(
        &mut self,
        pattern: &tree::Pattern,
        ty: &Type,
        bindings: &mut Bindings,
    ) -> Option<Pattern> {
        let span = pattern.span;
        match (&pattern.kind, ty) {
            (PatternKind::Invalid, _) => None,
            (PatternKind::Wildcard, _) => Some(Pattern::Any),
            (PatternKind::Alternatives(alternatives), _) => {
                self.alternatives(alternatives, ty, bindings)
            }
            (PatternKind::Named { path, fields: None }, _)
                if bindings.test != Some(span) && self.is_new_name(path, ty) =>
            {
                self.binding(path.last(), ty, bindings)
            }
            (PatternKind::Null, Type::Optional(_)) => Some(Pattern::Null),
            (_, Type::Optional(inner)) => Some(Pattern::Present(Box::new(
                self.pattern(pattern, inner, bindings)?,
            ))),
            (PatternKind::Named { path, fields }, _) => {
                self.named_pattern(path, fields.as_deref(), ty, bindings, span)
            }
            (PatternKind::Int(number), Type::Int) => Some(Pattern::Int(*number)),
            (PatternKind::Boolean(truth), Type::Boolean) => Some(Pattern::Boolean(*truth)),
            (PatternKind::String(text), Type::String) => {
                Some(Pattern::Sugar(StringPattern(text.clone())))
            }
            _ => self.wrong_pattern(ty, span),
        }
    }

    pub(super) fn bring_into_scope(&mut self, bindings: Bindings) {
        for (name, local) in bindings.locals {
            self.usage.expect_use(local, Binder::Pattern);
            let referent = Referent::Declared(self.locals[local].span);
            let place = self.local_place(local, self.locals[local].span);
            let reason =
                ReadOnly::Because("a pattern binds a copy; build a new value and store that");
            self.alias(&name, Located::writable(place).forbid(reason), referent);
        }
    }

    /// A name with a capital is never new, so that a misspelled variant does not match everything.
    fn is_new_name(&self, path: &tree::Path, ty: &Type) -> bool {
        let [name] = &path.segments[..] else {
            return false;
        };
        let ty = super::convert::present(ty);
        let is_case = match (ty, self.checker.state_of(ty)) {
            (Type::Enum(id), _) => self.variant_index(*id, &name.text).is_some(),
            (_, Some(state)) => self.checker.child_state(state, &name.text).is_some(),
            _ => false,
        };
        !is_case && !name.text.starts_with(char::is_uppercase)
    }

    fn binding(&mut self, name: &Name, ty: &Type, bindings: &mut Bindings) -> Option<Pattern> {
        if bindings.test.is_some() {
            self.note_tested_name(name);
            return Some(Pattern::Any);
        }
        let error = |message: String| Diagnostic::new(Code::WRONG_PATTERN, name.span, message);
        if let Some(earlier) = bindings
            .bound
            .iter()
            .find(|earlier| earlier.text == name.text)
        {
            self.report(
                error(format!("`{}` is bound twice", name.text))
                    .related(earlier.span, "first here")
                    .help("rename one of them, or write `_`"),
            );
            return None;
        }
        bindings.bound.push(name.clone());
        let local = *bindings
            .locals
            .entry(name.text.clone())
            .or_insert_with(|| self.hidden_local(&name.text, ty.clone(), name.span));
        let (first, declared) = (self.locals[local].ty.clone(), self.locals[local].span);
        if self.checker.is_indexing() {
            self.checker.note(name, |search| {
                search.value(&name.text, Referent::Declared(declared), ty)
            });
        }
        if !self.fits(ty, &first) {
            let diagnostic = error(format!(
                "`{}` is `{}` in this alternative",
                name.text,
                self.type_name(ty)
            ));
            self.report(
                diagnostic
                    .related(
                        declared,
                        format!("and `{}` in this one", self.type_name(&first)),
                    )
                    .help("give each alternative an arm of its own"),
            );
            return None;
        }
        Some(Pattern::Bind(local))
    }

    /// A name in the pattern of an `is` fits anything, whatever else it may stand for.
    fn note_tested_name(&mut self, name: &Name) {
        let text = &name.text;
        self.usage.tested.insert(text.clone(), name.span);
        let is_constant = matches!(self.checker.lookup(text), Some(Symbol::Constant(_)));
        if self.scopes.get(text).is_some() || is_constant {
            let message = format!("this fits any value, and does not compare it with `{text}`");
            let help = format!(
                "compare the whole value with `==`, or bind this part in a `match` and add `if part == {text}`; write `_` to fit anything"
            );
            self.report(Diagnostic::new(Code::HIDDEN_NAME, name.span, message).help(help));
        }
    }

    fn alternatives(
        &mut self,
        alternatives: &[tree::Pattern],
        ty: &Type,
        bindings: &mut Bindings,
    ) -> Option<Pattern> {
        let (start, test) = (bindings.bound.len(), bindings.test);
        let mut first: Option<Vec<Name>> = None;
        let mut checked = Vec::new();
        for alternative in alternatives {
            bindings.test = test.map(|_| alternative.span);
            let mut pattern = self.pattern(alternative, ty, bindings);
            let bound = bindings.bound.split_off(start);
            let first = first.get_or_insert_with(|| bound.clone());
            let only_in = |these: &[Name], those: &[Name]| {
                these
                    .iter()
                    .find(|name| those.iter().all(|other| other.text != name.text))
                    .cloned()
            };
            let odd = only_in(first, &bound).or_else(|| only_in(&bound, first));
            if let Some(name) =
                odd.filter(|_| pattern.is_some() && checked.iter().all(Option::is_some))
            {
                let message = format!("`{}` is not bound in every alternative", name.text);
                let help = "write `_` in its place, or give each alternative an arm of its own";
                self.report(Diagnostic::new(Code::WRONG_PATTERN, name.span, message).help(help));
                pattern = None;
            }
            checked.push(pattern);
        }
        bindings.test = test;
        bindings.bound.extend(first.unwrap_or_default());
        checked.into_iter().collect::<Option<_>>().map(Pattern::Or)
    }

    fn named_pattern(
        &mut self,
        path: &tree::Path,
        fields: Option<&[tree::Pattern]>,
        ty: &Type,
        bindings: &mut Bindings,
        span: Span,
    ) -> Option<Pattern> {
        let name = path.last();
        let symbol = self.checker.lookup(&path.segments[0].text);
        if let Some(state) = self.checker.state_of(ty) {
            if let Some(found) = self.checker.state_pattern(state, path) {
                let owner = Owner::Record(self.checker.program.states[found.state].record);
                return self
                    .field_patterns(owner, name, fields, bindings)
                    .map(|fields| found.pattern(fields));
            }
        } else if let Some(Symbol::Constant(id)) = symbol
            && (path.segments.len(), fields.is_none()) == (1, true)
            && !matches!(ty, Type::Enum(id) if self.variant_index(*id, &name.text).is_some())
        {
            return self.constant_pattern(id, name, ty);
        } else {
            self.note_pattern(path, ty);
            match (ty, symbol) {
                (Type::Enum(id), _) if path.segments.len() == 1 || self.is_qualifier(path, *id) => {
                    if let Some(variant) = self.find_variant(*id, name) {
                        return self.variant_pattern(*id, variant, name, fields, bindings);
                    }
                }
                (Type::Record(record), _)
                    if path.segments.len() == 1
                        && self.checker.program.records[*record].header.name == name.text =>
                {
                    let patterns =
                        self.field_patterns(Owner::Record(*record), name, fields, bindings)?;
                    if self.checker.program.records[*record].host_path.is_none() {
                        return Some(Pattern::Record(patterns));
                    }
                    let message = format!(
                        "`{}` belongs to the host, so a pattern cannot take it apart",
                        name.text
                    );
                    self.checker.report(
                        Diagnostic::new(Code::WRONG_KIND, span, message)
                            .help("read its fields with `.`"),
                    );
                    return None;
                }
                (Type::Invalid, _) | (_, Some(Symbol::Invalid)) => {}
                _ => drop(self.wrong_pattern(ty, span)),
            }
        }
        for field in fields.unwrap_or_default() {
            self.pattern(field, &Type::Invalid, bindings);
        }
        None
    }

    fn constant_pattern(&mut self, id: ConstantId, name: &Name, ty: &Type) -> Option<Pattern> {
        self.checker.note(name, |search| {
            search.declarations(|symbol| matches!(symbol, Symbol::Constant(_)));
        });
        self.checker.constant(id, name.span);
        let value = &self.checker.program.constants[id].value;
        if matches!(value.kind, ExprKind::Sugar(Sugar::Invalid)) {
            return None;
        }
        let pattern = literal_pattern(value).filter(|_| value.ty == *ty);
        pattern.or_else(|| self.wrong_pattern(ty, name.span))
    }

    /// Whether the path is `Kind.Variant` for this enum.
    fn is_qualifier(&self, path: &tree::Path, id: EnumId) -> bool {
        matches!(&path.segments[..], [owner, _] if owner.text == self.checker.program.enums[id].header.name)
    }

    fn variant_pattern(
        &mut self,
        id: EnumId,
        variant: usize,
        name: &Name,
        fields: Option<&[tree::Pattern]>,
        bindings: &mut Bindings,
    ) -> Option<Pattern> {
        let owner = &self.checker.program.enums[id];
        let fields = match (
            &owner.kind,
            owner.variants[variant]
                .fields
                .first()
                .map(|field| &field.ty),
        ) {
            (EnumKind::Wrapping, Some(&Type::Record(record))) => {
                let inner = self.field_patterns(Owner::Record(record), name, fields, bindings)?;
                if inner.is_empty() {
                    inner
                } else {
                    vec![(0, Pattern::Record(inner))]
                }
            }
            _ => self.field_patterns(Owner::Variant(id, variant), name, fields, bindings)?,
        };
        Some(Pattern::Variant(variant, fields))
    }

    /// What stands in a pattern's parentheses: one pattern for each field.
    fn field_patterns(
        &mut self,
        owner: Owner,
        name: &Name,
        fields: Option<&[tree::Pattern]>,
        bindings: &mut Bindings,
    ) -> Option<Vec<(usize, Pattern)>> {
        let Some(fields) = fields else {
            return Some(Vec::new());
        };
        let slots = self.checker.slots(owner);
        let is_complete = fields.len() == slots.len();
        if !is_complete {
            let names: Vec<_> = slots.iter().map(|slot| slot.name.as_str()).collect();
            let message = format!(
                "`{}` has {} field{}, found {}",
                name.text,
                slots.len(),
                if slots.len() == 1 { "" } else { "s" },
                fields.len()
            );
            let help = format!(
                "write `{0}({1})`, with `_` for any that you do not need, or plain `{0}`",
                name.text,
                names.join(", ")
            );
            self.report(Diagnostic::new(Code::WRONG_PATTERN, name.span, message).help(help));
        }
        let mut checked = Vec::new();
        for (index, field) in fields.iter().enumerate() {
            let ty = if is_complete {
                &slots[index].ty
            } else {
                &Type::Invalid
            };
            checked.push(
                self.pattern(field, ty, bindings)
                    .map(|pattern| (index, pattern)),
            );
        }
        checked
            .into_iter()
            .collect::<Option<_>>()
            .filter(|_| is_complete)
    }

    fn wrong_pattern(&mut self, ty: &Type, span: Span) -> Option<Pattern> {
        let text = self.quote(span);
        let help = match ty {
            Type::Invalid => return None,
            Type::Entity(_) => format!("to test for a component, write `entity has {text}`"),
            Type::Enum(_) => "name one of its variants".to_owned(),
            _ => "bind the value to a name that starts with a small letter, and compare that: `x if x == …`".to_owned(),
        };
        let message = format!("`{text}` is not a pattern for `{}`", self.type_name(ty));
        self.report(Diagnostic::new(Code::WRONG_PATTERN, span, message).help(help));
        None
    }
}

/// The pattern that only this value fits, if each of its parts has one.
fn literal_pattern(value: &Expr) -> Option<Pattern> {
    let parts = |fields: &[(usize, Expr)]| {
        (fields.iter())
            .map(|(index, field)| Some((*index, literal_pattern(field)?)))
            .collect::<Option<_>>()
    };
    Some(match &value.kind {
        ExprKind::Int(number) => Pattern::Int(*number),
        ExprKind::Boolean(truth) => Pattern::Boolean(*truth),
        ExprKind::String(text) => Pattern::Sugar(StringPattern(text.clone())),
        ExprKind::Null => Pattern::Null,
        ExprKind::Unary(Unary::ToOptional, inner) => {
            Pattern::Present(Box::new(literal_pattern(inner)?))
        }
        ExprKind::Variant(variant, fields) => Pattern::Variant(*variant, parts(fields)?),
        ExprKind::Record(fields) => Pattern::Record(parts(fields)?),
        _ => return None,
    })
}
