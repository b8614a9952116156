//! A name that stands for nothing, or for no value.

use crate::check::body::convert::{is_invalid, present};
use crate::check::body::name::VALUES;
use crate::check::body::{Body, builtin, habits, invalid};
use crate::check::did_you_mean;
use crate::check::symbols::Symbol;
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{EnumKind, Expr, Part, Type};
use crate::syntax::tree::Name;

/// Advice on a name searches the whole program, so it stops after this many diagnostics.
const MOST_ADVISED: usize = 200;

impl Body<'_, '_> {
    /// Reports `Health.points` and the like, which would only read a new value's default.
    pub(in crate::check::body) fn refuse_as_base(&mut self, name: &Name) -> bool {
        let text = &name.text;
        let symbol = self
            .checker
            .lookup(text)
            .filter(|_| self.scopes.get(text).is_none());
        let (symbol, part) = match symbol {
            Some(symbol @ Symbol::Component(component)) => {
                (symbol, Some(Part::Component(component)))
            }
            Some(symbol @ Symbol::Variant(switch, variant)) => {
                (symbol, Some(Part::Variant(switch, variant)))
            }
            Some(symbol @ (Symbol::Struct(_) | Symbol::Event(_))) => (symbol, None),
            _ => return false,
        };
        self.note_value(name, None);
        let help = match (symbol, part.map(|part| self.checker.bound_name(part))) {
            (_, Some(bound)) if self.scopes.get(&bound).is_some() => {
                format!("this entity's own is `{bound}`")
            }
            (_, Some(_)) => format!("say whose it is: `entity[{text}]`"),
            (Symbol::Event(_), _) => {
                "a handler has the event under its name with the leading capitals lowered"
                    .to_owned()
            }
            _ => format!(
                "build one with `{text}(…)`, or declare a `resource` to have one for the whole game"
            ),
        };
        let message = format!(
            "`{text}` is {}, not a stored value",
            self.checker.describe(symbol)
        );
        self.report(Diagnostic::new(Code::WRONG_KIND, name.span, message).help(help));
        true
    }

    pub(in crate::check::body) fn unknown_name(
        &mut self,
        name: &Name,
        hint: Option<&Type>,
    ) -> Expr {
        let text = name.text.as_str();
        let diagnostic = Diagnostic::new(
            Code::UNKNOWN_NAME,
            name.span,
            format!("nothing is named `{text}` here"),
        )
        .help(format!(
            "declare it first, as in `let {text} = …`, or as a `const` or a `fn`"
        ));
        if self.checker.diagnostics.len() > MOST_ADVISED {
            return self.fail(diagnostic);
        }
        let program = &self.checker.program;
        let owner = program.enums.values().find(|owner| {
            owner.kind != EnumKind::Wrapping
                && owner
                    .variants
                    .iter()
                    .any(|variant| variant.header.name == text)
        });
        // It may be a variant of the very enum that is unknown.
        let is_like_variant =
            text.starts_with(char::is_uppercase) && text.contains(char::is_lowercase);
        if (owner.is_some() || is_like_variant) && hint.is_some_and(is_invalid) {
            return invalid(name.span);
        }
        // Rust's `None` is far likelier than the variant of the built-in `Direction`.
        let owner = owner.filter(|_| text != "None" || matches!(hint, Some(Type::Enum(_))));
        if let Some(owner) = owner {
            let path = format!("{}.{text}", owner.header.name);
            return self.fail(
                diagnostic
                    .help(format!("write `{path}`"))
                    .fix(name.span, path),
            );
        }
        if let Some(&tested) = self.usage.tested.get(text) {
            let help =
                format!("take the value apart with `match`, whose arms do: `Variant({text}) => …`");
            return self.fail(diagnostic.related(tested, "`is` binds no names").help(help));
        }
        if self.scopes.has_ended(text)
            && let Some(local) = self.locals.values().rfind(|local| local.name == text)
        {
            let help = "its block has ended; declare it before that block to use it afterwards";
            return self.fail(diagnostic.related(local.span, "declared here").help(help));
        }
        let help = if self.checker.systems.contains_key(text) {
            Some(
                "it is a system, which runs by itself; move the code to share into a `fn`"
                    .to_owned(),
            )
        } else if builtin::names().any(|known| known == text) {
            Some(format!("it is a function: write `{text}(…)`"))
        } else if gamelang_builtins::input::Input::from_name(text).is_some() {
            Some(format!(
                "code reads inputs through actions: declare `button name = {text}`, and use that"
            ))
        } else if let Some(part) = self
            .part_bound_as(text)
            .filter(|_| self.context.self_type.is_some())
        {
            let part = self.checker.program.part_name(part);
            Some(format!(
                "list `{part}` among the parameters, or write `self[{part}]`"
            ))
        } else {
            habits::name(text).map(str::to_owned)
        };
        if let Some(help) = help {
            return self.fail(diagnostic.help(help));
        }
        if let Some(diagnostic) = self.reach_nearby(&diagnostic, text) {
            return self.fail(diagnostic);
        }
        let variants = match hint.map(present) {
            Some(Type::Enum(id)) => &self.checker.program.enums[*id].variants[..],
            _ => &[],
        };
        let mut candidates: Vec<&str> = self.scopes.names().collect();
        candidates.extend(variants.iter().map(|variant| variant.header.name.as_str()));
        candidates.extend(self.checker.names(|symbol| symbol != Symbol::Invalid));
        candidates.extend(VALUES.map(|(known, ..)| known));
        candidates.extend(builtin::names().map(|known| -> &str { known }));
        let diagnostic = did_you_mean(diagnostic, text, candidates);
        self.fail(diagnostic)
    }
}
