use super::{check, types};
use crate::program::checked::ExprKind;

#[test]
fn a_match_names_what_it_leaves_out() {
    check(
        "enum Kind { Bee, Moth, Boss(angry: Boolean, hp: Int) }
        struct Pair { a: Boolean, b: Kind? }
        switch component Look { Still(Boolean), Gone }
        @allow(unused_value) fn f(kind: Kind, n: Int, pair: Pair, e: Entity[Look]) {
            match kind { Bee | Moth => 0, Boss(true, _) => 1, Kind.Boss(false, hp) => hp }
            match kind { Bee => 0 } //~ E0217 `Moth`, `Boss`
            match kind { Bee | Moth => 0, Boss(true, _) => 1 } //~ E0217 Boss(false, _)
            match kind { Bee | Moth => 0, Boss if n > 0 => 1 } //~ E0217 Boss
            match n { 0 => 0 } //~ E0217 every `Int`
            match pair { Pair(true, _) => 0, Pair(_, null) => 1, Pair(false, Bee | Moth | Boss) => 2 }
            match pair { Pair(true, _) => 0, Pair(_, Bee | Moth | Boss) => 1 } //~ E0217 Pair(false, null)
            match e.look { Still(true) => 0, Gone => 1 } //~ E0217 Still(false)
        }",
    );
}

#[test]
fn a_match_on_a_machine_goes_down_its_states() {
    check(
        "machine App {
            default state Title
            state Options(page: Int) { default state Top, state Keys }
        }
        @allow(unused_value) fn f() {
            match App { Title => 0, Options(page) => page }
            match App { Title => 0, Options.Top => 1 } //~ E0217 `Options.Keys`
            print(App is Title | Options.Keys)
            print(App is Options(2))
        }",
    );
}

#[test]
fn beside_null_a_name_takes_the_value() {
    let program = check(
        "const LIMIT = 3
        @allow(unused_value) fn f(n: Int?) {
            match n { null => 0, LIMIT => 1, present => present }
            match n { 1 => 0, whole => whole }
        }",
    );
    assert_eq!(types(&program, &["present", "whole"]), ["Int", "Int?"]);
}

#[test]
fn a_constant_is_a_pattern_if_each_of_its_parts_is() {
    check(
        "enum Kind { Bee, Boss(hp: Int), Cloud(size: Float) }
        const FIRST = Kind.Bee
        const FOG = Kind.Cloud(1.5)
        const Boss = 1
        @allow(unused_value) fn f(kind: Kind, n: Int) {
            match kind { FIRST => 0, Boss | Cloud => 1 }
            match kind { FIRST => 0, Cloud => 1 } //~ E0217 Boss
            match kind { FOG => 0, _ => 1 } //~ E0216 FOG
            match n { FIRST => 0, _ => 1 } //~ E0216 Int
        }",
    );
}

#[test]
fn patterns_fit_their_values() {
    check(
        "enum Shape { Dot, Circle(size: Int), Square(size: Int), Line(from: Float, to: Float) }
        @allow(unused_value) fn f(shape: Shape, e: Entity) {
            match shape { Circle(n) | Square(n) => n, _ => 0 }
            match shape { Circle(n) | Dot => n, _ => 0 } //~ E0216 every alternative
            match shape { Circle(n) | Line(n, _) => n, _ => 0 } //~ E0216 Float
            match shape { Line(a, a) => a, _ => 0 } //~ E0216 twice
            match shape { Line(a) => a } //~ E0216 Line(from, to)
            match shape { Dott => 0, _ => 1 } //~ E0206 did you mean `Dot`
            match shape { 1 => 0 } //~ E0216 Shape
            print(shape is dot) //~ E0206 Dot
            print(e is Dot) //~ E0216 has
        }",
    );
}

#[test]
fn a_host_may_have_more_variants() {
    let program = check(
        "extern enum Body = \"crate::Body\" { Fixed, Free }
        fn f(body: Body) -> Int { match body { Fixed => 0, Free => 1 } }",
    );
    let function = program.functions.values().next().unwrap();
    let value = function.body.value.as_ref().unwrap();
    assert!(matches!(&value.kind, ExprKind::Match(_, arms) if arms.len() == 3));
}
