//! Patterns. Each function gives `None` for one with an error, and still declares its names.

use std::collections::BTreeMap;

use super::notes;
use crate::check::prelude::*;
use crate::syntax::tree::PatternKind;

/// The checker of one whole pattern.
pub(super) struct PatternChecker<'b, 'c, 'a> {
    body: &'b mut Body<'c, 'a>,
    /// The local of each name, which all alternatives share.
    locals: BTreeMap<String, LocalId>,
    /// The names bound so far on the way through the present alternatives.
    bound: Vec<Name>,
    /// The whole pattern, if it follows `is`.
    test: Option<Span>,
    /// The names in that pattern that stand for no one value.
    unclear: HashSet<String>,
}

impl<'b, 'c, 'a> PatternChecker<'b, 'c, 'a> {
    pub fn new(body: &'b mut Body<'c, 'a>, test: Option<Span>) -> Self {
        Self {
            body,
            locals: BTreeMap::new(),
            bound: Vec::new(),
            test,
            unclear: HashSet::new(),
        }
    }

    pub fn bring_into_scope(self) {
        for (name, local) in self.locals {
            let binder = self
                .test
                .map_or(lint::Binder::Pattern, |_| lint::Binder::Test);
            self.body.usage.expect_use(local, binder);
            if self.unclear.contains(&name) {
                continue;
            }
            let span = self.body.scopes.locals[local].span;
            let why = "a pattern binds a copy; build a new value and store that";
            let place = PlaceExpr::fixed(self.body.scopes.local_place(local, span), why);
            self.body.alias(&name, place, Referent::Declared(span));
            self.body.scopes.tested.extend(self.test.map(|_| span));
        }
    }

    fn program(&self) -> &Program {
        &self.body.checker.program
    }

    pub(super) fn pattern(&mut self, pattern: &tree::Pattern, ty: &Type) -> Option<Pattern> {
        let span = pattern.span;
        match (&pattern.kind, ty) {
            (PatternKind::Invalid, _) => None,
            (PatternKind::Wildcard, _) => Some(Pattern::Any),
            (PatternKind::Alternatives(alternatives), _) => self.alternatives(alternatives, ty),
            (PatternKind::Named { path, fields: None }, _)
                if self.test != Some(span) && self.is_new_name(path, ty) =>
            {
                self.binding(path.last(), ty)
            }
            (PatternKind::Null, Type::Optional(_)) => Some(Pattern::Null),
            (_, Type::Optional(inner)) => {
                Some(Pattern::Present(Box::new(self.pattern(pattern, inner)?)))
            }
            (PatternKind::Named { path, fields }, _) => {
                self.named_pattern(path, fields.as_deref(), ty, span)
            }
            (&PatternKind::Int(Some(number), _), Type::Int) => Some(Pattern::Int(number.into())),
            (&PatternKind::Int(_, number), Type::Long) => Some(Pattern::Int(number)),
            (PatternKind::Tuple(parts), _) => {
                let types = self.body.part_types(parts.len(), ty, span);
                let parts = parts.iter().zip(&types).enumerate();
                let parts =
                    Vec::from_iter(parts.map(|(at, (it, ty))| Some((at, self.pattern(it, ty)?))));
                let parts = parts.into_iter().collect::<Option<_>>();
                parts
                    .filter(|_| !types.contains(&Type::Invalid))
                    .map(Pattern::Record)
            }
            (PatternKind::Boolean(truth), Type::Boolean) => Some(Pattern::Boolean(*truth)),
            (PatternKind::String(text), Type::String) => {
                Some(Pattern::Sugar(StringPattern(text.clone())))
            }
            _ => self.wrong_pattern(ty, span),
        }
    }

    /// A name with a capital is never new, so that a misspelled variant does not match everything.
    fn is_new_name(&self, path: &tree::Path, ty: &Type) -> bool {
        let [name] = &path.segments[..] else {
            return false;
        };
        let ty = present(ty);
        let is_case = match (ty, self.program().state_of(ty)) {
            (Type::Enum(id), _) => self.program().variant_index(*id, &name.text).is_some(),
            (_, Some(state)) => self.body.checker.states.child(state, &name.text).is_some(),
            _ => false,
        };
        !is_case && !name.text.starts_with(char::is_uppercase) && !name.text.contains(':')
    }

    fn binding(&mut self, name: &Name, ty: &Type) -> Option<Pattern> {
        if self.test.is_some() && self.is_taken(name) {
            return Some(Pattern::Any);
        }
        if let Some(earlier) = self.bound.iter().find(|it| it.text == name.text) {
            self.refuse(name, bound_twice(name, earlier.span))?;
        }
        let body = &mut *self.body;
        self.bound.push(name.clone());
        let new = || body.scopes.hidden_local(&name.text, ty.clone(), name.span);
        let local = *self.locals.entry(name.text.clone()).or_insert_with(new);
        let first = body.scopes.locals[local].clone();
        if body.checker.is_indexing() {
            let referent = Referent::Declared(first.span);
            (body.checker).note(name, |search| search.value(&name.text, referent, ty));
        }
        if !fits(body.checker, ty, &first.ty) {
            let message = format!("`{name}` is `{}` in this alternative", body.type_name(ty));
            let label = format!("and `{}` in this one", body.type_name(&first.ty));
            let error = Diagnostic::new(Code::WRONG_PATTERN, name.span, message)
                .related(first.span, label)
                .help("give each alternative an arm of its own");
            self.refuse(name, error)?;
        }
        Some(Pattern::Bind(local))
    }

    /// Whether a name in the pattern of an `is` already has a value, which it does not hide.
    fn is_taken(&mut self, name: &Name) -> bool {
        let (body, text) = (&mut *self.body, &name.text);
        body.usage.tested.insert(text.clone(), name.span);
        let program = &body.checker.program;
        let is_taken = match body.checker.symbols.lookup(name) {
            _ if body.scopes.get(text).is_some() => true,
            _ if program
                .enums
                .ids()
                .any(|id| program.variant_index(id, text).is_some()) =>
            {
                true
            }
            Some(symbol) => !matches!(symbol, Symbol::Function(_) | Symbol::ExternFunction(_)),
            None => super::name::is_built_in_value(text),
        };
        if is_taken {
            let message = format!("this fits any value, and does not compare it with `{text}`");
            let help = format!(
                "choose a new name to bind this part, and add `&& part == {text}` to compare it; write `_` to fit anything"
            );
            (body.emit(Code::HIDDEN_NAME, name.span, message))
                .note(format!("`is` hides nothing, so `{text}` keeps its meaning"))
                .help(help);
        }
        is_taken
    }

    /// Reports a name that cannot be bound. After `is` it only fits anything.
    fn refuse(&mut self, name: &Name, error: Diagnostic) -> Option<()> {
        if self.test.is_none() {
            self.body.report(error);
            return None;
        }
        self.unclear.insert(name.text.clone());
        Some(())
    }

    fn alternatives(&mut self, alternatives: &[tree::Pattern], ty: &Type) -> Option<Pattern> {
        let (start, test) = (self.bound.len(), self.test);
        let mut first: Option<Vec<Name>> = None;
        let mut checked = Vec::new();
        for alternative in alternatives {
            self.test = test.map(|_| alternative.span);
            let mut pattern = self.pattern(alternative, ty);
            let bound = self.bound.split_off(start);
            let first = first.get_or_insert_with(|| bound.clone());
            let only_in = |these: &[Name], those: &[Name]| {
                let is_new = |name: &&Name| those.iter().all(|other| other.text != name.text);
                Vec::from_iter(these.iter().filter(is_new).cloned())
            };
            for name in [only_in(first, &bound), only_in(&bound, first)].concat() {
                if pattern.is_none() || checked.iter().any(Option::is_none) {
                    break;
                }
                let message = format!("`{name}` is not bound in every alternative");
                let help = "write `_` in its place, or give each alternative an arm of its own";
                let error = Diagnostic::new(Code::WRONG_PATTERN, name.span, message);
                pattern = self.refuse(&name, error.help(help)).and(pattern);
            }
            checked.push(pattern);
        }
        self.test = test;
        self.bound.extend(first.unwrap_or_default());
        checked.into_iter().collect::<Option<_>>().map(Pattern::Or)
    }

    fn named_pattern(
        &mut self,
        path: &tree::Path,
        fields: Option<&[tree::Pattern]>,
        ty: &Type,
        span: Span,
    ) -> Option<Pattern> {
        let name = path.last();
        let symbol = self.body.checker.symbols.lookup(&path.segments[0]);
        if let Some(state) = self.program().state_of(ty) {
            if let Some(found) = machines::state_pattern(self.body.checker, state, path) {
                let owner = self.program().state_owner(found.state);
                return Some(found.pattern(self.field_patterns(owner, name, fields)?));
            }
        } else if let Some(Symbol::Constant(id)) = symbol
            && (path.segments.len(), fields.is_none()) == (1, true)
            && !matches!(ty, Type::Enum(id) if self.program().variant_index(*id, &name.text).is_some())
        {
            return self.constant_pattern(id, name, ty);
        } else {
            notes::pattern(self.body, path, ty);
            match (ty, symbol) {
                (Type::Enum(id), _) if path.segments.len() == 1 || self.is_qualifier(path, *id) => {
                    if let Some(variant) = self.body.find_variant(*id, name) {
                        return self.variant_pattern(*id, variant, name, fields);
                    }
                }
                (Type::Record(record), _) if path.segments.len() == 1 && self.names(name, ty) => {
                    let patterns = self.field_patterns(Owner::Record(*record), name, fields)?;
                    if self.program().records[*record].host_path.is_none() {
                        return Some(Pattern::Record(patterns));
                    }
                    let message =
                        format!("`{name}` belongs to the host, so a pattern cannot take it apart");
                    (self.body.emit(Code::WRONG_KIND, span, message))
                        .help("read its fields with `.`");
                    return None;
                }
                (Type::IVec2 | Type::IVec3, None)
                    if let Some(axes) = fields
                        && path.segments.len() == 1
                        && name.text == format!("ivec{}", axes.len())
                        && axes.len() == ty.axes().len() =>
                {
                    let checked =
                        Vec::from_iter(axes.iter().map(|it| self.pattern(it, &Type::Int)));
                    let checked = checked
                        .into_iter()
                        .enumerate()
                        .map(|(axis, it)| Some((axis, it?)));
                    return checked.collect::<Option<_>>().map(Pattern::Record);
                }
                (Type::Invalid, _) | (_, Some(Symbol::Invalid)) => {}
                _ => drop(self.wrong_pattern(ty, span)),
            }
        }
        self.skip(fields.unwrap_or_default())
    }

    fn constant_pattern(&mut self, id: ConstantId, name: &Name, ty: &Type) -> Option<Pattern> {
        self.body.checker.note(name, |search| {
            search.declarations(|symbol| matches!(symbol, Symbol::Constant(_)));
        });
        self.body.checker.constant(id, name.span);
        let value = &self.program().constants[id].value;
        if matches!(value.kind, ExprKind::Sugar(Sugar::Invalid)) {
            return None;
        }
        let pattern = literal_pattern(value)
            .filter(|_| value.ty == *ty || (&value.ty, ty) == (&Type::Int, &Type::Long));
        pattern.or_else(|| self.wrong_pattern(ty, name.span))
    }

    /// Whether the path is `Kind.Variant` for this enum.
    fn is_qualifier(&self, path: &tree::Path, id: EnumId) -> bool {
        matches!(&path.segments[..], [owner, _] if self.names(owner, &Type::Enum(id)))
    }

    /// Whether it is the name of the record or enum, or of its template.
    fn names(&self, name: &Name, ty: &Type) -> bool {
        let template = self.body.checker.generics.template(ty);
        (self.body.checker.symbols).is_name_of(name, self.program().type_header(template))
    }

    fn variant_pattern(
        &mut self,
        id: EnumId,
        variant: usize,
        name: &Name,
        fields: Option<&[tree::Pattern]>,
    ) -> Option<Pattern> {
        let owner = &self.program().enums[id];
        let held = owner.variants[variant].fields.first().map(|it| &it.ty);
        let fields = match (&owner.kind, held) {
            (EnumKind::Wrapping, Some(&Type::Record(record))) => {
                let inner = self.field_patterns(Owner::Record(record), name, fields)?;
                Vec::from_iter((!inner.is_empty()).then_some((0, Pattern::Record(inner))))
            }
            _ => self.field_patterns(Owner::Variant(id, variant), name, fields)?,
        };
        Some(Pattern::Variant(variant, fields))
    }

    /// What stands in a pattern's parentheses: one pattern for each field.
    fn field_patterns(
        &mut self,
        owner: Owner,
        name: &Name,
        fields: Option<&[tree::Pattern]>,
    ) -> Option<Vec<(usize, Pattern)>> {
        let Some(fields) = fields else {
            return Some(Vec::new());
        };
        let slots = self.body.checker.slots.of(owner);
        let (wanted, found) = (slots.len(), fields.len());
        if wanted != found {
            let names = Vec::from_iter(slots.iter().map(|slot| slot.name.as_str())).join(", ");
            let plural = if wanted == 1 { "" } else { "s" };
            let message = format!("`{name}` has {wanted} field{plural}, found {found}");
            let help = format!(
                "write `{name}({names})`, with `_` for any that you do not need, or plain `{name}`"
            );
            (self.body.emit(Code::WRONG_PATTERN, name.span, message)).help(help);
            return self.skip(fields);
        }
        let check = |(at, field): (usize, _)| Some((at, self.pattern(field, &slots[at].ty)?));
        let checked = Vec::from_iter(fields.iter().enumerate().map(check));
        checked.into_iter().collect()
    }

    /// Declares the names in patterns that belong to no field.
    fn skip<T>(&mut self, patterns: &[tree::Pattern]) -> Option<T> {
        for pattern in patterns {
            self.pattern(pattern, &Type::Invalid);
        }
        None
    }

    fn wrong_pattern(&mut self, ty: &Type, span: Span) -> Option<Pattern> {
        let text = self.body.quote(span);
        let help = match ty {
            Type::Invalid => return None,
            Type::Entity(_) => format!("to test for a component, write `entity has {text}`"),
            Type::Enum(_) => "name one of its variants".to_owned(),
            Type::IVec2 | Type::IVec3 => {
                format!("write `ivec{}({})`, with a pattern for each axis", ty.axes().len(), ty.axes().join(", "))
            }
            _ => "bind the value to a name that starts with a small letter, and compare that: `x if x == …`".to_owned(),
        };
        let found = self.body.type_name(ty);
        let message = format!("`{text}` is not a pattern for `{found}`");
        (self.body.emit(Code::WRONG_PATTERN, span, message)).help(help);
        None
    }
}

pub(super) fn bound_twice(name: &Name, first: Span) -> Diagnostic {
    Diagnostic::new(
        Code::WRONG_PATTERN,
        name.span,
        format!("`{name}` is bound twice"),
    )
    .related(first, "first here")
    .help("rename one of them, or write `_`")
}

/// The pattern that only this value fits, if each of its parts has one.
fn literal_pattern(value: &Expr) -> Option<Pattern> {
    let parts = |fields: &[(usize, Expr)]| {
        (fields.iter())
            .map(|(index, field)| Some((*index, literal_pattern(field)?)))
            .collect::<Option<_>>()
    };
    Some(match &value.kind {
        ExprKind::Int(number) => Pattern::Int((*number).into()),
        ExprKind::Long(number) => Pattern::Int(*number),
        ExprKind::Boolean(truth) => Pattern::Boolean(*truth),
        ExprKind::String(text) => Pattern::Sugar(StringPattern(text.clone())),
        ExprKind::Null => Pattern::Null,
        ExprKind::Unary(Unary::ToOptional, inner) => {
            Pattern::Present(Box::new(literal_pattern(inner)?))
        }
        ExprKind::Variant(variant, fields) => Pattern::Variant(*variant, parts(fields)?),
        ExprKind::Record(fields) => Pattern::Record(parts(fields)?),
        ExprKind::Builtin(Builtin::IVec2 | Builtin::IVec3, axes) => {
            Pattern::Record(parts(&Vec::from_iter(axes.iter().cloned().enumerate()))?)
        }
        _ => return None,
    })
}
