//! Chooses among the functions that share a name, by the first argument. `x.f(a)` is `f(x, a)`.

use gamelang_builtins::table;

use super::builtin;
use super::chain::{Link, Operand};
use crate::check::generics::{Firmness, Inference};
use crate::check::prelude::*;

/// Functions of one name. The first group in which one fits decides.
type Groups = Vec<Vec<Symbol>>;

/// How well a first argument suits a function, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    Converted,
    /// The function takes any type.
    Generic,
}

impl Body<'_, '_> {
    /// `name(arguments)`, unless no function has the name.
    pub(super) fn call_function(&mut self, call: CallSite, hint: Option<&Type>) -> Option<Expr> {
        let (name, count) = (call.name, call.given.len() + call.arguments.len());
        let row = Builtin::named(table::Kind::Function, &name.text).map(Builtin::row);
        let row_takes =
            row.is_some_and(|it| it.signatures.iter().any(|it| it.parameters.len() == count));
        let in_prelude = !row_takes && self.checker.is_in_prelude(&name.text);
        let mut groups = self.functions_named(name, None);
        if groups.is_empty() && in_prelude {
            groups.push(self.prelude_functions(name));
        }
        let all = groups.concat();
        let possible = Vec::from_iter(all.iter().filter(|it| self.takes(**it, call)));
        if all.is_empty() || possible.is_empty() && builtin::names().any(|it| it == name.text) {
            return self.choose_builtin(call, hint);
        }
        let fallback = **possible.first().unwrap_or(&&all[0]);
        let is_only = all.len() == 1 && !row_takes && (!in_prelude || self.is_of_prelude(all[0]));
        let (given, call) = match (call.given, call.arguments) {
            _ if is_only => return Some(self.call_symbol(fallback, call, hint)),
            ([], [first, arguments @ ..])
                if first.name.is_none() && !self.is_rule(&first.value) =>
            {
                let first = self.first_argument(&first.value, &groups[0]);
                (vec![first], CallSite { arguments, ..call })
            }
            ([], _) => {
                let chosen = possible
                    .into_iter()
                    .find(|it| self.suits_labels(**it, call));
                return Some(self.call_symbol(*chosen.unwrap_or(&fallback), call, hint));
            }
            (given, _) => (given.to_vec(), call),
        };
        let (call, first) = (call.after(&given), &given[0].place);
        Some(match self.choose(&mut groups, first, call, in_prelude) {
            Some(chosen) => self.call_symbol(chosen, call, hint),
            None if row_takes => return self.choose_builtin(call, hint),
            None if groups.concat().len() == 1 => self.call_symbol(fallback, call, hint),
            None => {
                let error = self.none_fits(&groups, first, name, Code::TYPE_MISMATCH);
                self.report(error);
                self.abandon(call)
            }
        })
    }

    /// `receiver.name(arguments)`, unless no function has the name.
    pub(super) fn call_as_method(
        &mut self,
        receiver: &PlaceExpr,
        call: CallSite,
        hint: Option<&Type>,
    ) -> Option<Expr> {
        let (name, first) = (call.name, &receiver.place);
        let call = call.after(std::slice::from_ref(receiver));
        let mut groups = self.functions_named(name, Some(&first.ty));
        let in_prelude = self.checker.is_in_prelude(&name.text);
        if let Some(chosen) = self.choose(&mut groups, first, call, in_prelude) {
            return Some(self.call_symbol(chosen, call, hint));
        }
        if built_in_takes(&name.text, &first.ty) {
            return self.choose_builtin(call, hint);
        }
        if groups.is_empty() || matches!(first.ty, Type::Optional(_)) {
            return None;
        }
        let error = self.none_fits(&groups, first, name, Code::UNKNOWN_MEMBER);
        self.report(error);
        Some(self.abandon(call))
    }

    /// The functions that can follow a dot after this value, each with its name.
    pub(super) fn functions_for(&mut self, receiver: &Place, at: Span) -> Vec<(String, Referent)> {
        self.checker.load_prelude();
        let functions = self.checker.program.functions.values().map(|it| &it.header);
        let headers = functions.chain(self.checker.program.externs.values().map(|it| &it.header));
        let names = std::collections::BTreeSet::from_iter(headers.map(|it| it.name.clone()));
        let mut found = Vec::new();
        for text in names {
            let name = Name { text, span: at };
            let mut all = self.functions_named(&name, Some(&receiver.ty)).concat();
            all.extend(self.prelude_functions(&name));
            all.retain(|it| *it != Symbol::Invalid);
            if let Some(it) = all.into_iter().find(|it| self.fit(*it, receiver).is_some()) {
                found.push((name.text, Referent::Declared(self.header_of(it).span)));
            }
        }
        let built_in = builtin::names().filter(|it| built_in_takes(it, &receiver.ty));
        found.extend(built_in.map(|it| (it.to_owned(), Referent::BuiltIn(Kind::Function))));
        found
    }

    /// Tells an editor what can follow the dot before `name`.
    pub(super) fn offer_functions(&mut self, receiver: &Operand, name: &Name) {
        if let Operand::Place(located) = receiver
            && self.checker.is_at_cursor(name.span)
            && located.place.ty != Type::Invalid
        {
            let functions = self.functions_for(&located.place, name.span);
            self.checker.offer(name.span, |search| {
                for (name, referent) in functions {
                    search.add(&name, referent, String::new);
                }
            });
        }
    }

    fn choose_builtin(&mut self, call: CallSite, hint: Option<&Type>) -> Option<Expr> {
        if self.checker.is_indexing() && builtin::names().any(|it| it == call.name.text) {
            (self.checker).note_choice(call.name, Referent::BuiltIn(Kind::Function));
        }
        self.call_builtin(call, hint)
    }

    fn call_symbol(&mut self, symbol: Symbol, call: CallSite, hint: Option<&Type>) -> Expr {
        if symbol == Symbol::Invalid {
            return self.abandon(call);
        }
        let declared = self.header_of(symbol).span;
        (self.checker).note_choice(call.name, Referent::Declared(declared));
        self.call_chosen(symbol, call, hint)
    }

    /// The same without a word to an editor, since the name may stand nowhere.
    pub(super) fn call_chosen(
        &mut self,
        symbol: Symbol,
        call: CallSite,
        hint: Option<&Type>,
    ) -> Expr {
        if matches!(symbol, Symbol::Function(id) if !self.may_call(id, call)) {
            return self.abandon(call);
        }
        let declared = self.header_of(symbol).span;
        match (symbol, self.checker.generics.parameters_at(declared)) {
            (Symbol::Function(id), Some(parameters)) => {
                self.call_generic(id, parameters, call, hint)
            }
            _ if !call.types.is_empty() => {
                self.checker.type_arguments(call.name, &[], call.types);
                self.abandon(call)
            }
            (Symbol::Function(id), None) => {
                let values = self.call_arguments(Owner::Function(id), call);
                let result = self.checker.program.functions[id].result.clone();
                Expr::new(build::call(id, values, None), result, call.span)
            }
            (Symbol::ExternFunction(id), _) => self.call_host(id, None, call),
            _ => unreachable!("only functions are chosen"),
        }
    }

    /// Those of the name's own library, of the library of the receiver's type, and of the others.
    fn functions_named(&self, name: &Name, receiver: Option<&Type>) -> Groups {
        let (symbols, program) = (&self.checker.symbols, &self.checker.program);
        let public = |(symbol, _)| {
            let mut functions = symbols.functions(symbol);
            functions.retain(|it| !matches!(it, Symbol::Function(id) if !program.functions[*id].header.is_public));
            functions
        };
        let own = symbols.own(name).map(|(it, _)| symbols.functions(it));
        let home = receiver.map(present).and_then(|ty| {
            let is_declared = matches!(ty, Type::Record(_) | Type::Enum(_));
            let library = symbols.library(is_declared.then(|| program.type_header(ty))?.span);
            (symbols.symbols.public_in(library, &name.text)).map(public)
        });
        let imported = symbols.imported(&symbols.symbols, &name.text, name.span);
        let others = imported.into_iter().flat_map(|(_, entry)| public(entry));
        let others = others.filter(|it| !home.iter().any(|home| home.contains(it)));
        let others = Some(Vec::from_iter(others));
        let groups = [own, home, others].into_iter().flatten();
        groups.filter(|it| !it.is_empty()).collect()
    }

    fn prelude_functions(&mut self, name: &Name) -> Vec<Symbol> {
        self.checker.load_prelude();
        let symbols = &self.checker.symbols;
        let entry = symbols.symbols.public_in(LibraryId::PRELUDE, &name.text);
        entry.map_or(Vec::new(), |(it, _)| symbols.functions(it))
    }

    /// The prelude's functions join the groups only if none of the others fits.
    fn choose(
        &mut self,
        groups: &mut Groups,
        first: &Place,
        call: CallSite,
        in_prelude: bool,
    ) -> Option<Symbol> {
        let name = call.name;
        if is_invalid(&first.ty) || groups.concat().contains(&Symbol::Invalid) {
            return Some(Symbol::Invalid);
        }
        for group in groups.iter() {
            let fits = group.iter().filter_map(|it| {
                Some((self.takes(*it, call).then(|| self.fit(*it, first))??, *it))
            });
            let mut fits = Vec::from_iter(fits);
            fits.sort_by_key(|(fit, _)| *fit);
            match fits[..] {
                [] => {}
                [(best, one), (next, other), ..] if best == next => {
                    self.report_ambiguity(name, first, [one, other]);
                    return Some(Symbol::Invalid);
                }
                [(_, best), ..] => return Some(best),
            }
        }
        if in_prelude && !groups.concat().iter().any(|it| self.is_of_prelude(*it)) {
            groups.push(self.prelude_functions(name));
            return self.choose(groups, first, call, false);
        }
        // A call of one that nearly fits tells best what is wrong.
        let outermost = self.checker.outermost(&first.ty);
        let is_near = |it: &Symbol| {
            let slots = self.slots_of(*it);
            (slots.first()).is_some_and(|it| self.checker.outermost(&it.ty) == outermost)
        };
        let is_built_in = built_in_takes(&name.text, &first.ty);
        let near = groups.concat().into_iter().find(is_near);
        near.or_else(|| {
            groups
                .concat()
                .into_iter()
                .find(|it| self.fit(*it, first).is_some())
        })
        .filter(|_| !is_built_in)
    }

    fn fit(&mut self, symbol: Symbol, first: &Place) -> Option<Fit> {
        let slot = self.slots_of(symbol).first()?.clone();
        let firmness = match &first.root {
            _ if slot.mutable => Firmness::Exact,
            Root::Value(value) if first.steps.is_empty() => Firmness::of(value),
            _ => Firmness::Stored,
        };
        let mut wanted = slot.ty.clone();
        if let Some(parameters) = self.checker.generics.parameters_at(slot.span) {
            let mut inference = Inference::new(parameters, first.span);
            inference.learn(self.checker, &slot.ty, &first.ty, firmness);
            let with = inference.substitution(self.checker);
            let mut pairs = with.parameters.iter().zip(&with.arguments);
            if pairs.any(|(own, it)| is_complete(it) && self.checker.unmet_bound(own, it).is_some())
            {
                return None;
            }
            wanted = match inference.resolve(self.checker, &slot.ty) {
                Ok(wanted) => wanted,
                // The other arguments may tell what `[]` holds.
                Err(_)
                    if !is_complete(&first.ty)
                        && self.checker.outermost(&slot.ty)
                            == self.checker.outermost(&first.ty) =>
                {
                    first.ty.clone()
                }
                Err(_) => return None,
            };
        }
        let is_value = present(&first.ty).inner().next().is_none();
        let converts = could_convert(&first.ty, &wanted)
            && (firmness == Firmness::Loose
                || firmness == Firmness::Stored
                    && (is_value || fits(self.checker, present(&first.ty), present(&wanted))));
        let is_exact = fits(self.checker, &first.ty, &wanted);
        match present(&slot.ty) {
            _ if !is_exact && !converts => None,
            Type::Parameter(_) => Some(Fit::Generic),
            _ if is_exact => Some(Fit::Exact),
            _ => Some(Fit::Converted),
        }
    }

    fn first_argument(&mut self, written: &Expression, group: &[Symbol]) -> PlaceExpr {
        let slots = group
            .iter()
            .filter_map(|it| self.slots_of(*it).first().cloned());
        let mut slots = Vec::from_iter(slots);
        if let (2.., ExpressionKind::Name(name)) =
            (slots.len(), &super::chain::split_call(written).0.kind)
        {
            slots.retain(|it| self.expected_variant(name, Some(&it.ty)).is_some());
        }
        let generics = &self.checker.generics;
        let hint = match &slots[..] {
            [only] if generics.is_concrete(&only.ty) => Some(only.ty.clone()),
            [only] => Some(generics.template(present(&only.ty)).clone())
                .filter(|it| matches!(it, Type::Enum(_))),
            _ => None,
        };
        let is_place = matches!(
            written.kind,
            ExpressionKind::Name(_) | ExpressionKind::Parenthesized(_)
        );
        if is_place || Link::split(written).is_some() {
            let operand = self.whole_chain(written, hint.as_ref());
            return self.place_of(operand, written.span);
        }
        PlaceExpr::value(self.value(written, hint.as_ref()))
    }

    fn is_rule(&self, written: &Expression) -> bool {
        match &written.kind {
            ExpressionKind::Name(name) if self.scopes.get(&name.text).is_none() => {
                matches!(self.checker.symbols.lookup(name), Some(Symbol::Function(_)))
            }
            ExpressionKind::Name(name) => self.rule_named(name).is_some(),
            kind => matches!(kind, ExpressionKind::Rule { .. }),
        }
    }

    /// For a call whose first argument has no type to go by.
    fn suits_labels(&self, symbol: Symbol, call: CallSite) -> bool {
        let slots = self.slots_of(symbol);
        let mut labels = call.arguments.iter().filter_map(|it| it.name.as_ref());
        let is_rule = call.arguments.first().is_some_and(|it| it.name.is_none());
        labels.all(|label| slots.iter().any(|it| it.name == label.text))
            && (!is_rule
                || slots
                    .first()
                    .is_some_and(|it| matches!(it.ty, Type::Rule(_))))
    }

    fn none_fits(&self, groups: &Groups, first: &Place, name: &Name, code: Code) -> Diagnostic {
        let found = self.type_name(&first.ty);
        let message = match code {
            Code::UNKNOWN_MEMBER => format!("`{found}` has no method `{name}`"),
            _ => format!("no function `{name}` takes `{found}` first"),
        };
        let mut error = Diagnostic::new(code, name.span, message);
        for symbol in groups.concat().into_iter().take(4) {
            let label = match self.slots_of(symbol).first() {
                Some(slot) => format!("this one takes `{}` first", self.bounded_name(&slot.ty)),
                None => "this one takes nothing".to_owned(),
            };
            error = error.related(self.header_of(symbol).span, label);
        }
        error.help(format!(
            "declare one that does: `fn {}(value: {found}, …)`",
            name.plain()
        ))
    }

    /// `T: Number`, for a type parameter with that bound.
    fn bounded_name(&self, ty: &Type) -> String {
        match ty {
            Type::Parameter(it) if let [bound, ..] = it.bounds[..] => {
                format!("{}: {}", it.name, bound.name())
            }
            _ => self.type_name(ty),
        }
    }

    fn report_ambiguity(&mut self, name: &Name, first: &Place, symbols: [Symbol; 2]) {
        let [one, other] = symbols.map(|it| self.header_of(it).span);
        let table = &self.checker.symbols;
        let mut imports = table.libraries.imports(table.library(name.span)).iter();
        let help = match imports.find(|it| it.library == table.library(one)) {
            Some(import) if table.library(one) != table.library(other) => {
                format!(
                    "say which, as in `{}::{name}({}, …)`",
                    import.name,
                    self.quote(first.span)
                )
            }
            _ => "convert the argument to the very type that one of them takes".to_owned(),
        };
        let message = format!(
            "two functions `{name}` take `{}`",
            self.type_name(&first.ty)
        );
        self.emit(Code::AMBIGUOUS_CALL, name.span, message)
            .related(one, "one is this")
            .related(other, "the other is this")
            .help(help);
    }

    fn is_of_prelude(&self, symbol: Symbol) -> bool {
        symbol != Symbol::Invalid
            && self.checker.symbols.library(self.header_of(symbol).span) == LibraryId::PRELUDE
    }

    fn header_of(&self, symbol: Symbol) -> &Header {
        match symbol {
            Symbol::Function(id) => &self.checker.program.functions[id].header,
            Symbol::ExternFunction(id) => &self.checker.program.externs[id].header,
            _ => unreachable!("only functions are chosen"),
        }
    }

    fn slots_of(&self, symbol: Symbol) -> std::rc::Rc<[Slot]> {
        (Owner::called(symbol).map(|it| self.checker.slots.of(it))).unwrap_or_default()
    }

    /// Whether it can have as many arguments as the call, and a rule wherever one is written.
    fn takes(&self, symbol: Symbol, call: CallSite) -> bool {
        let required = Owner::called(symbol).map_or(0, |it| self.checker.slots.required(it));
        let (slots, given) = (self.slots_of(symbol), call.given.len());
        let suits = |(argument, slot): (&tree::Argument, &Slot)| {
            let is_rule = matches!(argument.value.kind, ExpressionKind::Rule { .. });
            !is_rule || argument.name.is_some() || matches!(slot.ty, Type::Rule(_))
        };
        (required..=slots.len()).contains(&(given + call.arguments.len()))
            && call
                .arguments
                .iter()
                .zip(slots.iter().skip(given))
                .all(suits)
    }
}

/// Whether a built-in function of this name can have such a first argument.
fn built_in_takes(name: &str, first: &Type) -> bool {
    let mut overloads = Builtin::named(table::Kind::Function, name)
        .into_iter()
        .flat_map(Builtin::overloads);
    overloads.any(
        |overload| match overload.signature().parameters.first().map(|it| it.ty) {
            Some(table::Ty::Numeric(wanted)) => {
                matches!(first, Type::Parameter(_)) || could_convert(first, &wanted.into())
            }
            wanted => wanted.is_some_and(|it| first.fits(it)),
        },
    )
}
