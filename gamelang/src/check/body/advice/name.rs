//! A name that stands for nothing, or for no value.

use gamelang_builtins::table;

use super::{habits, nearby};
use crate::check::body::builtin;
use crate::check::prelude::*;

/// Advice on a name searches the whole program, so it stops after this many diagnostics.
const MOST_ADVISED: usize = 200;

/// The error in `Health.points` and the like, which would only read a new value's default.
pub fn not_stored(body: &Body, name: &Name) -> Option<Diagnostic> {
    let (checker, is_bound) = (&*body.checker, |name| body.scopes.get(name).is_some());
    let symbol = (checker.symbols.lookup(name)).filter(|_| !is_bound(&name.text))?;
    let bound = (checker.program.symbol_part(symbol)).map(|it| checker.program.bound_name(it));
    let help = match (symbol, &bound) {
        (Symbol::Component(_) | Symbol::Variant(..), Some(bound)) if is_bound(bound) => {
            format!("this entity's own is `{bound}`")
        }
        (Symbol::Component(_) | Symbol::Variant(..), _) => {
            format!("say whose it is: `entity[{name}]`")
        }
        (Symbol::Event(_), _) => {
            "a handler has the event under its name with the leading capitals lowered".to_owned()
        }
        (Symbol::Struct(_), _) => format!(
            "build one with `{name}(…)`, or declare a `resource` to have one for the whole game"
        ),
        _ => return None,
    };
    let kind = checker.describe(symbol);
    let message = format!("`{name}` is {kind}, not a stored value");
    Some(Diagnostic::new(Code::WRONG_KIND, name.span, message).help(help))
}

/// Nothing if an earlier error explains it.
pub fn unknown_name(body: &Body, name: &Name, hint: Option<&Type>) -> Option<Diagnostic> {
    let (checker, program, text) = (&*body.checker, &body.checker.program, name.text.as_str());
    let message = format!("nothing is named `{text}` here");
    let help = format!("declare it first, as in `let {text} = …`, or as a `const` or a `fn`");
    let error = Diagnostic::new(Code::UNKNOWN_NAME, name.span, message).help(help);
    if checker.diagnostics.count() > MOST_ADVISED {
        return Some(error);
    }
    let owner = (program.enums.iter()).find(|(id, it)| {
        it.kind != EnumKind::Wrapping && program.variant_index(*id, text).is_some()
    });
    // It may be a variant of the very enum that is unknown.
    let is_like_variant = text.starts_with(char::is_uppercase) && text.contains(char::is_lowercase);
    if (owner.is_some() || is_like_variant) && hint.is_some_and(is_invalid) {
        return None;
    }
    // Rust's `None` is far likelier than the variant of the built-in `Direction`.
    let owner = owner.filter(|_| text != "None" || matches!(hint, Some(Type::Enum(_))));
    Some(if let Some((_, owner)) = owner {
        let path = format!("{}.{text}", owner.header.name);
        error.help(format!("write `{path}`")).fix(name.span, path)
    } else if let Some(&tested) = body.usage.tested.get(text) {
        let help = "use it after an `&&`, or in the block that the condition leads to";
        error.related(tested, "this binds it only where it is sure to have fitted").help(help)
            .note("so not past `||` or `!`, not in an `else`, and not unless each alternative binds it once, with one type")
    } else if body.scopes.has_ended(text)
        && let Some(local) = body.scopes.locals.values().rfind(|it| it.name == text)
    {
        let help = match body.context.may_wait
            && (body.checker.program.events.values()).any(|it| local.ty == Type::Record(it.record))
        {
            true => format!("to keep an event, write `let {text} = wait event …`"),
            false => {
                "its block has ended; declare it before that block to use it afterwards".into()
            }
        };
        error.related(local.span, "declared here").help(help)
    } else if let Some(help) = other_meaning(body, name) {
        error.help(help)
    } else if let Some(path) = nearby::path_to(body, text) {
        error.meant(&path)
    } else if let Some(help) = nearby::component_or_state(checker, text) {
        error.help(help)
    } else {
        let mut candidates: Vec<&str> = body.scopes.names().collect();
        if let Some(Type::Enum(id)) = hint.map(present) {
            let variants = &program.enums[*id].variants;
            candidates.extend(variants.iter().map(|it| &*it.header.name));
        }
        candidates.extend(checker.candidates(name.span, |symbol| symbol != Symbol::Invalid));
        candidates.extend(Builtin::of_kind(table::Kind::Value).map(|it| -> &str { it.row().name }));
        candidates.extend(builtin::names().map(|known| -> &str { known }));
        candidates.extend(
            checker
                .prelude_names()
                .iter()
                .map(|known| -> &str { known }),
        );
        error.did_you_mean(text, candidates)
    })
}

fn other_meaning(body: &Body, name: &Name) -> Option<String> {
    let (program, text) = (&body.checker.program, name.text.as_str());
    Some(if body.checker.generics.parameter(name).is_some() {
        "it is a type that the caller chooses, so take such a value from a parameter".to_owned()
    } else if body.checker.symbols.system(text, name.span).is_some() {
        "it is a system, which runs by itself; move the code to share into a `fn`".to_owned()
    } else if builtin::names().any(|known| known == text) || body.checker.is_in_prelude(text) {
        format!("it is a function: write `{text}(…)`")
    } else if gamelang_builtins::input::Input::from_name(text).is_some() {
        format!("code reads inputs through actions: declare `button name = {text}`, and use that")
    } else if let (Some(part), Some(_)) = (program.part_bound_as(text), &body.context.self_type) {
        let part = program.part_name(part);
        format!("list `{part}` among the parameters, or write `self[{part}]`")
    } else {
        habits::name(text)?.to_owned()
    })
}
