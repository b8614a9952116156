use super::{added, check, types};

#[test]
fn conversions_are_written_out() {
    assert_eq!(added("fn f(n: Int) -> Float? { n }"), ["float", "optional"]);
    assert_eq!(
        added("fn f(n: Int?) -> Float? { n }"),
        ["float", "optional"]
    );
    assert_eq!(
        added("fn f(n: Int) -> List[Float] { [1, n, -2] }"),
        ["float"]
    );
    assert_eq!(
        added("fn f(v: Vec2, n: Int) -> Vec2 { n * v / 2 }"),
        ["float"]
    );
    assert_eq!(
        added("fn f(c: Boolean) -> Float? { if c { 1 } else { null } }"),
        ["optional"]
    );
}

#[test]
fn branches_and_elements_find_a_common_type() {
    let program = check(
        "enum Kind { Bee, Moth }
        @allow(unused_local)
        fn f(c: Boolean, n: Int?) {
            let a = [1, 2.5, null]
            let b = [[], [1], [2.5]]
            let d = if c { null } else { Kind.Bee }
            let e = [Kind.Bee, Moth]
            let g = n ?? 0.5
            let h = [\"a\": [], \"b\": [1]]
            let i: List[Int?] = [null; 3]
            let j = Bee == Kind.Moth
        }",
    );
    let expected = [
        "List[Float?]",
        "List[List[Float]]",
        "Kind?",
        "List[Kind]",
        "Float",
        "Map[String, List[Int]]",
    ];
    assert_eq!(types(&program, &["a", "b", "d", "e", "g", "h"]), expected);
}

#[test]
fn mismatches_say_how_to_convert() {
    check(
        "fn f(x: Float, n: Int?, ns: List[Int]) {
            let a: Int = x //~ E0200 round(x)
            let b: Int = n //~ E0200 if let
            let c: List[Float] = ns //~ E0200 never convert
            let d: Int = null //~ E0200 only an optional
            let e = [1, \"a\"] //~ E0200 found `String`
            let g: Int = if x > 0 { 1 } else { 2.5 } //~ E0200 found `Float`
            let h = [] //~ E0201 List[Int]
            let i = print(1) //~ E0202 no value
            if a { } //~ E0200 != 0
            print(h.len() + i + e[0])
        }",
    );
}

#[test]
fn operators_name_both_types() {
    check(
        "fn f(n: Int?, v: Vec2, s: String) {
            print(n + 1) //~ E0204 Int?
            print(s + 1) //~ E0204 braces
            print(v + 1) //~ E0204 component
            print(2 / v) //~ E0204 Vec2
            print(1.5 ^ 2) //~ E0204 pow
            print(-s) //~ E0204 String
            print(s ?? s) //~ E0205 never null
            print(\"{s:.2}\") //~ E0215 number
            var total = 0
            total += 0.5 //~ E0200 Float
            total *= v //~ E0200 Vec2
            print(total)
        }",
    );
}

#[test]
fn built_ins_follow_their_arguments() {
    let program = check(
        "fn f(v: Vec3, ns: List[Int?]) {
            let a = clamp(1, 0, 2)
            let b = max(1, 0.5)
            let c = lerp(0, 1, 1)
            let d = moveToward(v, v, 1)
            let e = ns.first()
            let g = ns.map(n => n?.abs())
            let h = ns.map(n => \"{n}\").minBy(s => s.len())?.chars().first()
            print(min(v, v)) //~ E0200 `Int` or `Float`
            print(abs([0.5].first())) //~ E0200 may be null
            print(sqrt(1, 2)) //~ E0209 takes 1 argument
            print([v].minBy(x => x)) //~ E0214 no order
            print(ns.any(true)) //~ E0209 takes a rule
            print(x => 1) //~ E0213 not a value
            step() //~ E0218 test
        }",
    );
    let expected = ["Int", "Float", "Float", "Vec3", "Int?", "String?"];
    assert_eq!(types(&program, &["a", "b", "c", "d", "e", "h"]), expected);
}

#[test]
fn arguments_are_matched_by_position_and_name() {
    check(
        "struct Link { to: Entity, weight: Int = 1 }
        fn scale(mut x: Float, by: Float = 2) { x *= by }
        fn f(e: Entity) {
            var n = 1
            var x = 1.0
            scale(by = 3, x = x)
            scale(x, 1, 2) //~ E0209 takes 2 arguments
            scale(x, bye = 2) //~ E0209 did you mean `by`
            scale(x, x = x) //~ E0209 twice
            scale(by = 2, x) //~ E0209 name this one too
            scale() //~ E0209 x: Float
            scale(n) //~ E0200 found `Int`
            scale(1.0) //~ E0210 not stored
            print(Link(weight = 2)) //~ E0209 to: Entity
            print(scale) //~ E0151 call it
            n(1) //~ E0208 not a function
        }",
    );
}

#[test]
fn unknown_names_get_a_suggestion() {
    check(
        "enum Kind { Bee }
        fn f(speed: Float, mut xs: List[Int], v: Vec2) {
            print(sped) //~ E0150 did you mean `speed`
            print(nil) //~ E0150 null
            print(Vector2(1, 2)) //~ E0150 vec2(x, y)
            print(Bee) //~ E0150 Kind.Bee
            print(Kind.Be) //~ E0206 did you mean `Bee`
            print(KEY_A) //~ E0150 button
            print(xs.length) //~ E0206 len()
            print(v.length) //~ E0206 it is a method
            print(v.z) //~ E0206 `x`, `y`
            print(speed[0]) //~ E0207 Float
            xs.append(1) //~ E0206 push
            missing(Bee, x => x.y) //~ E0150 missing
        }",
    );
}

#[test]
fn only_variables_and_stored_values_change() {
    check(
        "const LIMIT = 3
        struct Cell { x: Int }
        fn f(n: Int, cells: List[Cell]) {
            let a = [1]
            var b: Cell? = null
            a.push(2) //~ E0210 var a
            n = 1 //~ E0210 mut
            LIMIT += 1 //~ E0210 constant
            dt = 1 //~ E0210 only be read
            b?.x = 1 //~ E0210 only reads
            b!.x = 1
            for cell in cells { cell.x = 1 } //~ E0210 mut cell
            for mut cell in cells { cell.x = 1 } //~ E0210 not `mut`
            for i in 0..3 { i += 1 } //~ E0210 only counts
        }",
    );
}

#[test]
fn a_lost_fraction_or_write_draws_a_warning() {
    check(
        "fn f(n: Int, xs: List[Int]) -> Float {
            var lost = xs //~ W0201 lost
            lost.push(1)
            lost[0] += 1
            var stack = xs
            print(stack.pop())
            let half = n / 2 * dt //~ W0200 float(n) / 2
            print(ceil(n / 2)) //~ W0200
            float(n / 2) + half
        }",
    );
}

#[test]
fn a_variant_wins_where_its_enum_is_expected() {
    check(
        "enum Kind { Bee, Boss }
        component Boss
        fn f(kind: Kind, ns: List[Int]) -> List[Float] {
            print(Boss == kind || kind != Boss)
            ns.map(n => n)
        }",
    );
}
