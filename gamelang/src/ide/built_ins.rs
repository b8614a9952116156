//! What to say of the names that no program declares. `spec/builtins.md` has their definitions.

use gamelang_builtins::{Builtin, Numeric, table};

use super::Kind;
use crate::check::recording::{Known, Referent};
use crate::program::forms::{FUNCTIONS, Form, RULES, TEST_COMMANDS};

pub(super) struct BuiltIn {
    /// What follows the name, for each way to use it. There is at least one.
    pub signatures: Vec<String>,
    pub docs: &'static str,
}

pub(super) fn describe(known: &Known) -> Option<BuiltIn> {
    use table::Kind::{Device, Function, Method, Value};
    let (kinds, others): (&[_], &[(&str, &[&str], _)]) = match known.referent {
        Referent::BuiltIn(Kind::Function) => (&[Function], &[FUNCTIONS, TEST_COMMANDS].concat()),
        Referent::BuiltIn(Kind::Method) if known.name == NAMED.0 => (&[], &[NAMED]),
        Referent::BuiltIn(Kind::Method) => {
            (&[Method], &Vec::from_iter(RULES.iter().map(|it| it.2)))
        }
        Referent::BuiltIn(Kind::Field) if known.name.parse::<u8>().is_ok() => (
            &[],
            &[(
                &known.name,
                &[],
                "The tuple's part at this position, from 0.",
            )],
        ),
        Referent::BuiltIn(Kind::Field) => (&[Device("Mouse"), Device("Keyboard")], FIELDS),
        Referent::BuiltIn(Kind::Constant | Kind::Resource | Kind::Keyword) => (&[Value], VALUES),
        Referent::BuiltIn(Kind::Struct | Kind::Enum) => (&[], TYPES),
        _ => return None,
    };
    let row = kinds
        .iter()
        .find_map(|kind| Builtin::named(*kind, &known.name));
    let (mut signatures, docs) = match (row.map(Builtin::row), Numeric::named(&known.name)) {
        (Some(row), _) if row.kind == Function => (
            Vec::from_iter(row.signatures.iter().map(ToString::to_string)),
            row.docs,
        ),
        (Some(row), _) => (Vec::new(), row.docs),
        (None, Some(numeric)) => (Vec::new(), numeric.entry().docs),
        (None, None) => {
            let (_, signatures, docs) = others.iter().find(|(name, ..)| *name == known.name)?;
            (
                Vec::from_iter(signatures.iter().map(ToString::to_string)),
                *docs,
            )
        }
    };
    if signatures.is_empty() {
        signatures.push(known.signature.clone());
    }
    Some(BuiltIn { signatures, docs })
}

const NAMED: Form = ("named", &[], "The variant with this name, or `null`.");

#[rustfmt::skip]
const FIELDS: &[Form] = &[
    ("x", &[], "The vector's first number."),
    ("y", &[], "The vector's second number."),
    ("z", &[], "The vector's third number."),
    ("w", &[], "The rotation's fourth number."),
    ("value", &[], "What the wrapper holds."),
    ("all", &[], "The enum's variants, in the order declared."),
    ("index", &[], "The variant's position in `all`, from 0."),
    ("alive", &[], "Whether the entity has not died."),
    ("previous", &[], "The component's value at the start of the tick."),
    ("age", &[], "The steps since the state was entered."),
    ("elapsed", &[], "`age * dt`: the seconds since the state was entered."),
    ("progress", &[], "How far a transition with `over` has come, from 0 to 1. At other times it is `null`."),
    ("finished", &[], "Whether all the state's own scripts have ended."),
    ("pressed", &[], "Whether the button went down in this tick."),
    ("released", &[], "Whether the button came up in this tick."),
    ("sincePress", &[], "The seconds since the button's last press: 0 in that tick, and infinity before any."),
    ("player", &[], "Whose input raised the event, counted from 0."),
    ("tickRate", &[], "The ticks in a second."),
    ("players", &[], "The number of players."),
    ("budget", &[], "The work that the turns of one system may do together, in thousands of steps."),
    ("fuel", &[], "The `while` rounds and recursive calls allowed in one turn."),
    ("maxEntities", &[], "The most entities at once."),
];

#[rustfmt::skip]
const VALUES: &[Form] = &[
    ("self", &[], "The entity whose turn it is."),
    ("hurrying", &[], "Whether the condition of a `hurry` around this code held when it was last tested."),
    ("Mouse", &[], "The mouse's `position` and `delta`."),
    ("Keyboard", &[], "The `text` that was typed."),
];

#[rustfmt::skip]
const TYPES: &[Form] = &[
    ("Boolean", &[], "`true` or `false`."),
    ("String", &[], "Unicode characters."),
    ("List", &["[T]"], "Elements, indexed from 0."),
    ("Map", &["[K, V]"], "Entries, ordered by key."),
    ("Set", &["[T]"], "Keys, each once and in order."),
    ("Entity", &["", "[A, B]"], "A handle to an entity. The components in brackets can be reached through it by name."),
    ("Direction", &[], "One of eight directions, or `None`."),
];

#[cfg(test)]
mod tests {
    use super::{Builtin, FUNCTIONS, Kind, TEST_COMMANDS, table};
    use crate::ide::tests::{analyse, at_cursor};

    #[test]
    fn every_built_in_that_completion_offers_has_docs() {
        let types = [
            "Vec2",
            "Vec3",
            "String",
            "List[Int]",
            "Map[Int, Int]",
            "Set[Int]",
            "(Int, Int)",
            "Direction",
            "Entity",
        ];
        let members = types.map(|ty| format!("fn f(it: {ty}) {{ it.$ }}"));
        let others = [
            "test \"\" { $ }",
            "fn f(it: $) {}",
            "settings { $ }",
            "system s { Mouse.$ }",
            "system s { Keyboard.$ }",
            "button b = KEY_A\nsystem s { b.$ }",
            "event e = KEY_A\non e { e.$ }",
            "component A(Int)\nentity system s(A) { a.$ }",
            "machine M { default state A, script { } }\nsystem s { M.$ }",
        ];
        for text in members.iter().map(String::as_str).chain(others) {
            let (analysis, cursor) = at_cursor(text);
            let mut choices = analysis.complete(cursor).choices;
            choices.retain(|it| !matches!(it.kind, Kind::Keyword | Kind::State) && it.text != "f");
            assert!(!choices.is_empty(), "{text}");
            for choice in choices {
                assert!(!choice.docs.is_empty(), "{} in {text}", choice.text);
            }
        }
    }

    #[test]
    fn the_checker_agrees_with_each_signature_that_has_types() {
        let mut tried = 0;
        let rows = Builtin::of_kind(table::Kind::Function).map(Builtin::row);
        let rows = rows.map(|it| {
            (
                it.name,
                Vec::from_iter(it.signatures.iter().map(ToString::to_string)),
            )
        });
        let others = (FUNCTIONS.iter().chain(TEST_COMMANDS))
            .map(|it| (it.0, it.1.iter().map(ToString::to_string).collect()));
        for (name, signatures) in rows.chain(others) {
            'signatures: for signature in signatures {
                let (list, result) = signature[1..].split_once(')').unwrap();
                let parameters = list.split_terminator(", ").map(|it| it.split_once(": "));
                let Some(parameters) = parameters.collect::<Option<Vec<_>>>() else {
                    continue;
                };
                let mut text = "test \"\" {\n".to_owned();
                let mut arguments = Vec::new();
                for (parameter, ty) in parameters {
                    let value = match ty.split(' ').next() {
                        Some("List[K]") => continue 'signatures,
                        Some("Int") => "1",
                        Some("Float") => "1.0",
                        Some("Long") => "long(1)",
                        Some("Double") => "double(1)",
                        Some("Vec2") => "vec2(1, 1)",
                        Some("String") => "\"a\"",
                        Some("IVec2") => "ivec2(1, 1)",
                        Some("IVec3") => "ivec3(1, 1, 1)",
                        Some("Quat") => "quat(0, 0, 0, 1)",
                        _ => "vec3(1, 1, 1)",
                    };
                    arguments.push(format!("{parameter} = {value}"));
                }
                let call = format!("{name}({})", arguments.join(", "));
                let Some(result) = result.strip_prefix(" -> ") else {
                    assert_eq!(analyse(&(text + &call + "\n}")).diagnostics(), []);
                    continue;
                };
                text += &format!("let $it = {call}\nprint(it)\n}}");
                let (analysis, cursor) = at_cursor(&text);
                assert_eq!(analysis.diagnostics(), [], "{text}");
                let shown = analysis.hover(cursor).unwrap().code;
                assert_eq!(shown, format!("it: {result}"), "{text}");
                tried += 1;
            }
        }
        assert!(tried > 40, "{tried}");
    }
}
