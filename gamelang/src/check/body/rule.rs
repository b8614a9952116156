//! Rules: as arguments, and as parameters that are called.

use super::Meaning;
use super::arguments::Source;
use crate::check::prelude::*;

impl Body<'_, '_> {
    /// The parameters and the body of a rule that `taker` calls with values of these types. A
    /// function's name stands for the rule that calls it.
    pub(super) fn rule(
        &mut self,
        taker: &Name,
        written: &Expression,
        types: &[Type],
        hint: Option<&Type>,
    ) -> Option<(Vec<LocalId>, Expr)> {
        let scope = self.scopes.open();
        let outer = std::mem::take(&mut self.enclosing);
        self.enclosing.in_rule = true;
        let rule = match &written.kind {
            ExpressionKind::Rule { parameters, body } => {
                let locals = self.rule_parameters(taker, parameters, types, written.span);
                let value = match hint {
                    Some(Type::Nothing) => self.effect(body),
                    Some(Type::Invalid) => self.expression(body, hint),
                    _ => self.value(body, hint),
                };
                locals.map(|locals| (locals, value))
            }
            ExpressionKind::Name(name)
                if self.scopes.get(&name.text).is_none() || self.rule_named(name).is_some() =>
            {
                Some(self.forward(name, types, hint))
            }
            kind => {
                self.usage.note_unreadable_code();
                if !matches!(kind, ExpressionKind::Invalid) {
                    let message = format!("`{taker}` takes a rule");
                    let help = format!("write `{} => …`, or a function's name", sketch(types));
                    (self.emit(Code::WRONG_ARGUMENTS, written.span, message)).help(help);
                }
                None
            }
        };
        self.enclosing = outer;
        self.scopes.close(scope);
        rule
    }

    /// The parameter with this name, and its types, if it is a rule.
    pub(super) fn rule_named(&self, name: &Name) -> Option<(LocalId, Vec<Type>)> {
        match self.scopes.get(&name.text)? {
            Meaning::Place(PlaceExpr { place, .. }) if let Type::Rule(types) = &place.ty => {
                Some((place.plain_local()?, types.clone()))
            }
            _ => None,
        }
    }

    pub(super) fn call_rule(
        &mut self,
        rule: LocalId,
        mut types: Vec<Type>,
        call: CallSite,
    ) -> Expr {
        let result = types.pop().expect("a rule's last type is its result");
        let names = Vec::from_iter(types.iter().map(|it| self.type_name(it)));
        let names = Vec::from_iter(names.iter().map(String::as_str));
        let Some(sources) = self.sources(call, &names, names.len()) else {
            return invalid(call.span);
        };
        let check = |(source, ty): (Source, &Type)| {
            let value = self.given(source, Some(ty));
            self.convert(value, ty)
        };
        let values = sources.into_iter().zip(&types).map(check).collect();
        self.generic(Generic::Apply(rule, values), result, call.span)
    }

    pub(super) fn rule_as_value(&mut self, span: Span) -> Expr {
        let error = Diagnostic::new(Code::MISPLACED_RULE, span, "a rule is not a value")
            .note("a rule can only be called, or passed to a parameter that takes one");
        self.fail(error.help("to choose among rules later, store an enum and `match` on it"))
    }

    fn rule_parameters(
        &mut self,
        taker: &Name,
        names: &[Name],
        types: &[Type],
        span: Span,
    ) -> Option<Vec<LocalId>> {
        let why = "a rule only reads its element";
        let mut seen = Namespace::default();
        for name in names.iter().filter(|it| it.text != "_") {
            seen.claim(name, Case::Snake, &mut self.checker.diagnostics);
        }
        // `(a, b) => …` takes a tuple apart.
        if let [tuple @ Type::Tuple(parts)] = types
            && parts.len() == names.len()
        {
            let local = self.scopes.hidden_local("parts", tuple.clone(), span);
            for (index, (name, ty)) in names.iter().zip(parts).enumerate() {
                let place = self.scopes.local_place(local, name.span);
                let part = PlaceExpr::fixed(place.then(Step::Field(index), ty.clone()), why);
                self.alias(&name.text, part, Referent::Declared(name.span));
            }
            return Some(vec![local]);
        }
        let fits = names.len() == types.len();
        if !fits && !types.iter().any(is_invalid) {
            let (wanted, found) = (super::arguments::counted(types.len()), names.len());
            let message = format!("`{taker}` gives this rule {wanted}, and it takes {found}");
            (self.emit(Code::WRONG_ARGUMENTS, span, message))
                .help(format!("write `{} => …`", sketch(types)));
        }
        let declare = |(index, name): (usize, &Name)| {
            let ty = types.get(index).filter(|_| fits).unwrap_or(&Type::Invalid);
            let read_only = Some(ReadOnly::Because(why));
            self.declare_local(&name.text, ty.clone(), read_only, name.span)
        };
        Some(names.iter().enumerate().map(declare).collect()).filter(|_| fits)
    }

    /// `x => name(x)`
    fn forward(
        &mut self,
        name: &Name,
        types: &[Type],
        hint: Option<&Type>,
    ) -> (Vec<LocalId>, Expr) {
        let (mut locals, mut given) = (Vec::new(), Vec::new());
        for ty in types {
            let local = self.scopes.hidden_local("it", ty.clone(), name.span);
            let place = self.scopes.local_place(local, name.span);
            given.push(PlaceExpr::fixed(place, "a rule only reads its element"));
            locals.push(local);
        }
        let call = CallSite::new(name, &[], name.span).after(&given);
        let value = self.call_name(call, hint);
        if value.ty == Type::Nothing && hint != Some(&Type::Nothing) {
            return (locals, self.no_value(name.span));
        }
        (locals, value)
    }
}

/// Names for the parameters of a rule, to show in a message.
fn sketch(types: &[Type]) -> String {
    match types.len() {
        1 => "x".to_owned(),
        count => {
            let names = Vec::from_iter(('a'..='z').take(count).map(String::from));
            format!("({})", names.join(", "))
        }
    }
}
