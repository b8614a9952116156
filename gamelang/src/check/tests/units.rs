use super::check;
use crate::program::checked::{Archetype, Attachment, Id};

#[test]
fn component_lists() {
    check(
        "component Position(Vec2)
        switch component Look { Still, Moving }
        machine component Brain { default state Idle, state Busy }
        entity system a(Positon) { print(position) } //~ E0150 Position
        entity system b(Still, Moving) { } //~ E0350 both
        entity system c(Position, !Position) { } //~ E0350 lacks
        entity system d(Look.Still, !Look) { } //~ E0350 lacks
        entity system e(Brain.Idle, Brain.Busy) { } //~ E0350 both
        entity system f(Brain, !Brain.Busy, Look, !Still) { }
        entity system g(Position (look), Look) { } //~ E0152 bound
        entity system h(Brain.Bussy) { } //~ E0401 Busy",
    );
}

#[test]
fn clauses() {
    check(
        "event ping
        machine App { default state Main }
        system first before App every 0.5 seconds { }
        system second after frist { } //~ E0150 first
        render system draw after first { } //~ E0351 frame
        startup system begin every 2 ticks { } //~ E0351 once
        on ping after first { } //~ E0351 order
        system whole in App { } //~ E0401 Main
        in App.Mian { //~ E0401 Main
            system a { }
            system b { }
        }
        in App.Main { button jump = KEY_C } //~ E0351 context",
    );
}

#[test]
fn each_unit_has_a_name_of_its_own() {
    let program = check(
        "event ping
        on ping { }
        on despawn { }
        system ping { }
        on ping { }
        machine App { }
        test \"ping\" { }",
    );
    let names = Vec::from_iter(program.units.values().map(|unit| &unit.header.name));
    let expected = [
        "on ping 1",
        "on despawn 1",
        "ping",
        "on ping 2",
        "machine App",
        "test ping",
    ];
    assert_eq!(names, expected);
}

#[test]
fn traits() {
    check(
        "component trait Effect { icon: String = \"?\", left: Int }
        component Poison { timer: Int }
        component Haste(Int)
        component Slow
        component Burn
        switch component Look { Still }
        Effect for Poison { left = timer, icon = \"{timer}\" }
        Effect for Haste { left = haste }
        Effect for Haste { left = 1 } //~ E0352 twice
        Effect for Look { left = 1 } //~ E0352 cannot
        entity system wear(mut Effect) { for one in effect { one.left -= 1 } }
        component trait Timed { left: Int }
        Timed for Slow { } //~ E0352 left
        Timed for Burn { lfet = 1 } //~ E0352 `left`",
    );
}

#[test]
fn archetypes() {
    check(
        "archetype A extends B { } //~ E0353 itself
        archetype B extends A { }
        archetype C(mut n: Int) { } //~ E0162 mut
        component Homing { target: Entity }
        archetype Homing { } //~ E
        machine type Round { default state Fight }
        machine App { round: Round, run round }
        archetype D in App.round.Fight { } //~ E0351 machine type",
    );
}

#[test]
fn a_tag_is_attached_first_unless_it_is_there() {
    let program = check(
        "component Health(Int)
        component Enemy { bounty: Int }
        component Boss
        archetype Enemy { Health, Boss }
        archetype Boss extends Enemy { Health(2) }
        fn health(boss: Entity[Boss]) -> Int { boss.health + boss.enemy.bounty }",
    );
    let components = |archetype: &Archetype| {
        Vec::from_iter(
            archetype
                .attachments
                .iter()
                .map(|attachment| match attachment {
                    Attachment::Value(id, _) | Attachment::Machine(id, _) => id.index(),
                }),
        )
    };
    let attached = Vec::from_iter(program.archetypes.values().map(components));
    assert_eq!(attached, [vec![1, 0, 2], vec![0]]);
}

#[test]
fn a_misspelled_event_draws_one_error() {
    check(
        r#"
        event Wound(damage: Int)
        on Wuond { print(wound.damage) } //~ E0150 `Wound`
        "#,
    );
}
