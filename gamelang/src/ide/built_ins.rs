//! What to say of the names that no program declares. `spec/builtins.md` has their definitions.

use super::Kind;
use crate::check::recording::{Known, Referent};

pub(super) struct BuiltIn<'k> {
    /// What follows the name, for each way to use it. There is at least one.
    pub signatures: Vec<&'k str>,
    pub docs: &'static str,
}

pub(super) fn describe(known: &Known) -> Option<BuiltIn<'_>> {
    let rows = match known.referent {
        Referent::BuiltIn(Kind::Function) => FUNCTIONS,
        Referent::BuiltIn(Kind::Method) => METHODS,
        Referent::BuiltIn(Kind::Field) => FIELDS,
        Referent::BuiltIn(Kind::Constant | Kind::Resource | Kind::Keyword) => VALUES,
        Referent::BuiltIn(Kind::Struct | Kind::Enum) => TYPES,
        _ => return None,
    };
    let (_, signatures, docs) = rows.iter().find(|(name, ..)| *name == known.name)?;
    let signatures = match signatures {
        [] => vec![known.signature.as_str()],
        listed => listed.to_vec(),
    };
    Some(BuiltIn { signatures, docs })
}

/// A name, its signatures unless the checker gives one, and its docs.
type Row = (&'static str, &'static [&'static str], &'static str);

const REAL: &[&str] = &["(x: Float) -> Float"];
const NARROWING: &[&str] = &["(x: Float) -> Int"];
const ONE_NUMBER: &[&str] = &["(x: Float) -> Float", "(x: Int) -> Int"];
const TWO_NUMBERS: &[&str] = &["(a: Float, b: Float) -> Float", "(a: Int, b: Int) -> Int"];
const TWO_INTS: &[&str] = &["(a: Int, b: Int) -> Int"];
const INPUT: &[&str] = &["(input, player: Int = 0)"];

#[rustfmt::skip]
const FUNCTIONS: &[Row] = &[
    ("abs", ONE_NUMBER, "`x` without its sign."),
    ("min", TWO_NUMBERS, "The lower of the two."),
    ("max", TWO_NUMBERS, "The higher of the two."),
    ("clamp", &["(x: Float, low: Float, high: Float) -> Float", "(x: Int, low: Int, high: Int) -> Int"], "`x`, but at least `low` and at most `high`."),
    ("sign", ONE_NUMBER, "1 above zero, -1 below it, and otherwise 0."),
    ("wrap", &["(i: Int, n: Int) -> Int", "(i: Float, n: Float) -> Float"], "`i` wrapped around into [0, `n`), from below too. A fault unless `n > 0`."),
    ("wrappingAdd", TWO_INTS, "The low 32 bits of `a + b`, which never overflows."),
    ("wrappingSub", TWO_INTS, "The low 32 bits of `a - b`, which never overflows."),
    ("wrappingMul", TWO_INTS, "The low 32 bits of `a * b`, which never overflows."),
    ("floor", NARROWING, "The greatest `Int` that is not above `x`."),
    ("ceil", NARROWING, "The least `Int` that is not below `x`."),
    ("round", NARROWING, "The nearest `Int`, with halves away from zero."),
    ("int", NARROWING, "`x` truncated toward zero."),
    ("float", &["(n: Int) -> Float"], "The nearest `Float`."),
    ("sqrt", REAL, "The square root."),
    ("pow", &["(base: Float, exponent: Float) -> Float"], "`base` to the power of `exponent`."),
    ("exp", REAL, "e to the power of `x`."),
    ("log", REAL, "The natural logarithm."),
    ("sin", REAL, "The sine of an angle in radians."),
    ("cos", REAL, "The cosine of an angle in radians."),
    ("tan", REAL, "The tangent of an angle in radians."),
    ("asin", REAL, "The angle, in radians, whose sine is `x`."),
    ("acos", REAL, "The angle, in radians, whose cosine is `x`."),
    ("atan", REAL, "The angle, in radians, whose tangent is `x`."),
    ("atan2", &["(y: Float, x: Float) -> Float"], "The angle of the point (`x`, `y`) in radians, from -π to π."),
    ("radians", &["(degrees: Float) -> Float"], "The same angle in radians."),
    ("degrees", &["(radians: Float) -> Float"], "The same angle in degrees."),
    ("lerp", &["(a: Float, b: Float, t: Float) -> Float", "(a: Vec2, b: Vec2, t: Float) -> Vec2", "(a: Vec3, b: Vec3, t: Float) -> Vec3"], "`a + (b - a) * t`, where `t` is not clamped."),
    ("moveToward", &["(a: Float, b: Float, step: Float) -> Float", "(a: Vec2, b: Vec2, step: Float) -> Vec2", "(a: Vec3, b: Vec3, step: Float) -> Vec3"], "`a` moved toward `b` by `step`, and never past it."),
    ("vec2", &["(x: Float, y: Float) -> Vec2"], "A vector of two numbers."),
    ("vec3", &["(x: Float, y: Float, z: Float) -> Vec3"], "A vector of three numbers."),
    ("hash", &["(a: Int, b: Int = 0, c: Int = 0) -> Float"], "A number in [0, 1) that depends on the arguments alone."),
    ("random", &["() -> Float", "(low: Float, high: Float) -> Float"], "A random number in [0, 1), or in [`low`, `high`)."),
    ("randomInt", &["(low: Int, high: Int) -> Int"], "A random number from `low` to `high`, with both ends. A fault if `low > high`."),
    ("chance", &["(p: Float) -> Boolean"], "`true` with probability `p`."),
    ("print", &["(value)"], "Prints the value as one line."),
    ("query", &["(A, B, !C) -> List[Entity[A, B]]"], "The living entities that have `A` and `B` but no `C`, in spawn order."),
    ("near", &["(at, radius: Float, A, B, !C) -> List[Entity[A, B]]"], "Those of `query(A, B, !C)` whose `A` is at most `radius` from `at`. `A` must wrap a vector."),
    ("interpolate", &["(component)"], "In a render system: `lerp(component.previous, component, alpha)`, also for a field of it."),
    ("extrapolate", &["(component)"], "In a render system: `lerp(component.previous, component, 1 + alpha)`, also for a field of it."),
    ("step", &["(ticks: Int = 1)"], "In a test: runs this many ticks."),
    ("press", INPUT, "In a test: sets a key or a control to level 1, for the next tick to see."),
    ("release", INPUT, "In a test: sets a key or a control to level 0, for the next tick to see."),
    ("tap", INPUT, "In a test: presses and releases a key or a control."),
    ("setLevel", &["(input, level: Float, player: Int = 0)"], "In a test: sets a control's level, clamped to 0 to 1."),
    ("takeFaults", &["() -> Int"], "In a test: gives the number of the game's faults since the last call, and forgives them."),
    ("saveAndLoad", &["()"], "In a test: saves the game, and goes on in a fresh world that has loaded it."),
];

/// One row serves all the types that have a method of its name.
#[rustfmt::skip]
const METHODS: &[Row] = &[
    ("length", &[], "How long the vector is."),
    ("lengthSquared", &[], "The square of its length, which takes no square root."),
    ("normalized", &[], "The same direction at length 1. The zero vector stays as it is."),
    ("limited", &[], "The same vector, shortened to `length` if it is longer."),
    ("distance", &[], "How far apart the two points are."),
    ("dot", &[], "The dot product."),
    ("cross", &[], "The cross product."),
    ("angle", &[], "`atan2(y, x)`: its angle in radians, from -π to π."),
    ("rotated", &[], "The vector turned by `angle` radians, from x toward y."),
    ("perp", &[], "`vec2(-y, x)`: the vector turned by a right angle."),
    ("vector", &[], "The direction as a vector."),
    ("len", &[], "The number of elements, entries or characters."),
    ("isEmpty", &[], "Whether `len()` is 0."),
    ("contains", &[], "Whether the list has this element, the map this key, or the string this part."),
    ("slice", &[], "The part from `start`, leaving out `end`. A fault unless `0 <= start <= end <= len()`."),
    ("chars", &[], "A list with one character in each string."),
    ("split", &[], "The pieces between separators, empty ones included."),
    ("startsWith", &[], "Whether the string begins with `prefix`."),
    ("first", &[], "The first element, or `null`."),
    ("last", &[], "The last element, or `null`."),
    ("indexOf", &[], "The first position that holds the value, or `null`."),
    ("pick", &[], "A random element, or `null`."),
    ("push", &[], "Adds the value at the end."),
    ("pop", &[], "Removes and gives the last element, or gives `null`."),
    ("insert", &[], "Puts the value at `index`. A fault unless `0 <= index <= len()`."),
    ("removeAt", &[], "Removes and gives that element. A fault if there is none."),
    ("clear", &[], "Removes all that it holds."),
    ("reverse", &[], "Reverses the list in place."),
    ("sort", &[], "Sorts the list in place, lowest first. Equal elements keep their order."),
    ("shuffle", &[], "Puts the list in random order."),
    ("filter", &["(element: T => Boolean) -> List[T]"], "The elements for which the rule is true."),
    ("map", &["(element: T => U) -> List[U]"], "A list of the rule's results."),
    ("any", &["(element: T => Boolean) -> Boolean"], "Whether the rule is true for some element. It stops at the first."),
    ("minBy", &["(element: T => key) -> T?"], "The first element for which the rule gives the lowest result, or `null`."),
    ("maxBy", &["(element: T => key) -> T?"], "The first element for which the rule gives the highest result, or `null`."),
    ("sortBy", &["(element: T => key)"], "Sorts the list in place by the rule's results, lowest first."),
    ("get", &[], "The key's value, or `null`."),
    ("remove", &[], "Removes and gives the key's value, or gives `null`."),
    ("keys", &[], "A list of the keys, in their order."),
    ("values", &[], "A list of the values, in order of key."),
];

#[rustfmt::skip]
const FIELDS: &[Row] = &[
    ("x", &[], "The vector's first number."),
    ("y", &[], "The vector's second number."),
    ("z", &[], "The vector's third number."),
    ("value", &[], "What the wrapper holds."),
    ("alive", &[], "Whether the entity has not died."),
    ("previous", &[], "The component's value at the start of the tick."),
    ("age", &[], "The steps since the state was entered."),
    ("elapsed", &[], "`age * dt`: the seconds since the state was entered."),
    ("progress", &[], "How far a transition with `over` has come, from 0 to 1. At other times it is `null`."),
    ("pressed", &[], "Whether the button went down in this tick."),
    ("released", &[], "Whether the button came up in this tick."),
    ("player", &[], "Whose input raised the event, counted from 0."),
    ("position", &[], "Where the mouse is, in the coordinates that the host chooses."),
    ("delta", &[], "The mouse's motion since the last tick. Its y grows downward."),
    ("text", &[], "What was typed since the last tick."),
    ("tickRate", &[], "The ticks in a second."),
    ("players", &[], "The number of players."),
    ("budget", &[], "The work that the turns of one system may do together, in thousands of steps."),
    ("fuel", &[], "The `while` rounds and recursive calls allowed in one turn."),
    ("maxEntities", &[], "The most entities at once."),
];

#[rustfmt::skip]
const VALUES: &[Row] = &[
    ("PI", &[], "π, which is half a turn in radians."),
    ("TAU", &[], "2π, which is a whole turn in radians."),
    ("dt", &[], "The tick's length in seconds."),
    ("tick", &[], "The tick's number: 0 during start-up, then from 1."),
    ("time", &[], "`tick * dt`: the game's time in seconds."),
    ("alpha", &[], "In a render system: how far the frame lies into the next tick."),
    ("self", &[], "The entity whose turn it is."),
    ("Mouse", &[], "The mouse's `position` and `delta`."),
    ("Keyboard", &[], "The `text` that was typed."),
];

#[rustfmt::skip]
const TYPES: &[Row] = &[
    ("Int", &[], "A signed whole number of 32 bits. Overflow is a fault."),
    ("Float", &[], "A number in single precision."),
    ("Boolean", &[], "`true` or `false`."),
    ("String", &[], "Unicode characters."),
    ("Vec2", &[], "The `Float`s `x` and `y`."),
    ("Vec3", &[], "The `Float`s `x`, `y` and `z`."),
    ("List", &["[T]"], "Elements, indexed from 0."),
    ("Map", &["[K, V]"], "Entries, ordered by key."),
    ("Entity", &["", "[A, B]"], "A handle to an entity. The components in brackets can be reached through it by name."),
    ("Direction", &[], "One of eight directions, or `None`."),
];

#[cfg(test)]
mod tests {
    use super::{FUNCTIONS, Kind};
    use crate::ide::tests::{analyse, at_cursor};

    #[test]
    fn every_built_in_that_completion_offers_has_docs() {
        let types = [
            "Vec2",
            "Vec3",
            "String",
            "List[Int]",
            "Map[Int, Int]",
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
            "machine M { default state A }\nsystem s { M.$ }",
        ];
        for text in members.iter().map(String::as_str).chain(others) {
            let (analysis, cursor) = at_cursor(text);
            let mut choices = analysis.complete(cursor).choices;
            choices.retain(|it| !matches!(it.kind, Kind::Keyword | Kind::State));
            assert!(!choices.is_empty(), "{text}");
            for choice in choices {
                assert!(!choice.docs.is_empty(), "{} in {text}", choice.text);
            }
        }
    }

    #[test]
    fn the_checker_agrees_with_each_signature_that_has_types() {
        let mut tried = 0;
        for (name, signatures, _) in FUNCTIONS {
            for signature in *signatures {
                let (list, result) = signature[1..].split_once(')').unwrap();
                let parameters = list.split_terminator(", ").map(|it| it.split_once(": "));
                let Some(parameters) = parameters.collect::<Option<Vec<_>>>() else {
                    continue;
                };
                let mut text = "test \"\" {\n".to_owned();
                let mut arguments = Vec::new();
                for (parameter, ty) in parameters {
                    let value = match ty.split(' ').next() {
                        Some("Int") => "1",
                        Some("Float") => "1.0",
                        Some("Vec2") => "vec2(1, 1)",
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
