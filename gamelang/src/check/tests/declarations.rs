use super::check;
use crate::program::checked::ExprKind;

#[test]
fn names_are_declared_once() {
    check(
        "struct Row
        enum Row { A } //~ E0152 twice
        fn use(row: Row) -> Int { row.anything }
        struct Int //~ E0154 built-in
        fn hitPoints() { }
        fn hit_points() { } //~ E0153 hitPoints
        const maxHp = 1
        const MAX_HP = 2 //~ E0153 maxHp
        enum Kind { big_bee, BigBee } //~ E0153 big_bee
        fn pair(a: Int, a: Int) { } //~ E0152 twice
        system use { }
        system use { } //~ E0152 twice
        event jump
        component Jump { previous: Int } //~ E0154 previous
        test \"t\" { }
        test \"t\" { } //~ E0152 two tests",
    );
}

#[test]
fn a_declaration_may_take_the_name_direction() {
    check(
        "enum Direction { North }
        direction walk = (KEY_A, KEY_D, KEY_S, KEY_W)
        fn f() -> Direction { if walk == Up { North } else { Direction.North } }",
    );
}

#[test]
fn written_types() {
    check(
        "component Health(Int)
        archetype Enemy { Health }
        struct Point { x: Float }
        struct All {
            a: Flaot //~ E0150 Float
            b: bool //~ E0150 Boolean
            c: List //~ E0155 List[Int]
            d: Int[Int] //~ E0155 no types
            e: Map[Point, Int] //~ E0156 Point
            f: Map[Later, Health]
            g: Enemy //~ E0151 Entity[Enemy]
            h: Entity[Point] //~ E0151 not a component
        }
        struct Later { name: String, owner: Entity }
        event Hit(Int) //~ E0162 needs a name",
    );
}

#[test]
fn no_type_contains_itself() {
    check(
        "struct A { b: B? }
        struct B { a: List[A] } //~ E0157 itself
        enum Tree { Leaf, Fork(left: Tree) } //~ E0157 itself
        component Nest(List[Nest]) //~ E0157 itself
        component Link(Entity[Link]?)
        machine type Round { default state Only(next: Round?) } //~ E0157 itself
        fn f() -> Boolean { A() == A() }",
    );
}

#[test]
fn long_chains_and_wide_defaults_stay_cheap() {
    let lines = |line: fn(usize) -> String, count| String::from_iter((0..count).map(line));
    let types = lines(|n| format!("struct S{n} {{ next: S{} }}\n", n + 1), 65);
    check(&format!("{types}struct S65").replacen('\n', " //~ E0159 deep\n", 1));

    let constants = lines(|n| format!("const C{n} = C{} + 1\n", n + 1), 500);
    let program = check(&format!("{constants}const C500 = 0"));
    let first = &program.constants.values().next().unwrap().value;
    assert!(matches!(first.kind, ExprKind::Int(500)));

    let defaults = lines(
        |n| format!("fn f{n}(a: Int = f{}()) -> Int {{ a }}\n", n + 1),
        25,
    );
    let marked = "f24()) -> Int { a } //~ E0159 before";
    check(&format!("{defaults}fn f25() -> Int {{ 0 }}").replace("f24()) -> Int { a }", marked));

    let doubling = lines(
        |n| format!("struct S{} {{ a: S{n}, b: S{n} }}\n", n + 1),
        15,
    );
    let program = check(&format!("struct S0 {{ n: Int = tick }}\n{doubling}"));
    assert!(format!("{program:?}").len() < 2_000_000);
}

#[test]
fn constants_and_settings_may_come_in_any_order() {
    let program = check(
        "const STEP = SPEED * dt
        settings { players = 1 + 1, tickRate = RATE }
        const SPEED: Float = 100
        const RATE = 50",
    );
    assert_eq!(
        (program.settings.tick_rate, program.settings.players),
        (50, 2)
    );
    let step = &program.constants.values().next().unwrap().value;
    assert!(matches!(step.kind, ExprKind::Float(2.0)));
}

#[test]
fn values_that_cannot_be_known() {
    check(
        "const A = B //~ E0158 itself
        const B = A + 1
        const C = A * 2
        const D = 1 / (2 - 2) //~ E06
        fn f(a: Int = f()) -> Int { a } //~ E0158 itself
        resource Game {
            hero: Entity //~ E0164 Entity?
            luck: Float = random() //~ E06
        }
        struct Free { luck: Float = random() }
        settings {
            tickRate = int(1 / dt) //~ E0158 dt
            players = 0 //~ E0160 from 1
            feul = 5 //~ E0160 `fuel`
        }
        settings { } //~ E0152 once",
    );
}

#[test]
fn attributes() {
    let program = check(
        "@previous @was(\"Place\")
        component Position(Vec2)
        @allow(machine_never_runs)
        machine type Quiet { }
        machine type Loud { } //~ W0400 Loud",
    );
    let position = program.components.values().next().unwrap();
    assert!(position.keeps_previous);
    assert_eq!(position.header.identity.former, ["Place"]);
    check(
        "@previos //~ E0161 `previous`
        component A
        @previous //~ E0161 component
        struct B
        @was(Old) //~ E0161 quotes
        struct C
        @allow(machine_never_run) //~ E0161 machine_never_runs
        struct D",
    );
}

#[test]
fn externs() {
    check(
        "extern type Texture = \"crate::Texture\" { size: Vec2, fn area() -> Float }
        extern fn bad() = \"a(); b\" //~ E0163 path
        extern type Body = \"crate::Body\" { mass: Float = 1 } //~ E0162 default
        resource Art { sky: Texture } //~ E0164 zero value
        fn area(texture: Texture) -> Float { texture.area() * texture.size.x }",
    );
}

#[test]
fn an_unreadable_declaration_draws_nothing_more() {
    check(
        "component Health { points Int } //~ E00
        system broken( { } //~ E00
        entity system heal(mut Health) after broken { health.points += 1 }",
    );
}
