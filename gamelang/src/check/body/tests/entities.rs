use super::{added, check, types};

#[test]
fn handles_are_checked_only_for_what_they_may_lack() {
    let with = |code: &str| added(&format!("component A\ncomponent B\n{code}"));
    assert_eq!(
        with("fn f(e: Entity[A, B]) -> Entity[A]? { e }"),
        ["optional"]
    );
    assert_eq!(with("fn f(e: Entity[B]) -> Entity[A] { e }"), ["narrow"]);
    assert_eq!(
        with("fn f(e: Entity?) -> Entity[A]? { e }"),
        ["forget", "narrow", "optional"]
    );
    assert_eq!(
        with("fn f(a: Entity[A], b: Entity[B]) { print(a == b || query(A).contains(b)) }"),
        [""; 0]
    );
}

#[test]
fn each_test_for_null_forgets_the_gone() {
    let code = "fn f(e: Entity?, other: Entity) {
        if let _x = e { }
        print(e?.alive)
        print(e ?? other)
        print(e!)
        print(null != e)
    }";
    assert_eq!(
        added(code).iter().filter(|node| **node == "forget").count(),
        5
    );
}

#[test]
fn an_unwrapped_handle_reaches_its_entity_but_is_no_place() {
    check(
        "component Health(Int)
        fn f(mut target: Entity[Health]?, other: Entity[Health]) {
            target!.health = 0
            target! = other //~ E0210 the optional itself
        }",
    );
}

#[test]
fn components_are_reached_through_handles() {
    let program = check(
        "component Position(Vec2)
        component Health { points: Int }
        switch component Look { Still(String), Gone }
        entity system s(Position, Still, !Health) {
            let a = self.position.previous.x
            let b = still.previous
            let c = [self, spawn { Position, Health }]
            position.x = 1 //~ E0210 mut Position
            self.position.x = 1
            self[Look] = self[Look] //~ E0210 whole switch
            print(self.health) //~ E0206 self[Health]
            print(c[1][Health].points.previous) //~ E0206 whole component
            print(health) //~ E0150 list `Health`
            print(Health.points) //~ E0151 entity[Health]
            print(near(position, 1, Health)) //~ E0209 wrap a vector
            add Look //~ E0301 variants
        }
        render entity system draw(Position) {
            print(interpolate(position) + extrapolate(position))
            print(interpolate(dt)) //~ E0209 takes a component
        }
        system plain {
            remove Health //~ E0300 from entity
            despawn self //~ E0300 entity system
        }",
    );
    assert_eq!(
        types(&program, &["a", "b", "c"]),
        ["Float", "String", "List[Entity[Position]]"]
    );
}

#[test]
fn a_trait_writes_only_through_fields() {
    check(
        "component Poison { timer: Int }
        component trait Effect { icon: String, left: Int }
        Effect for Poison { icon = \"skull\", left = timer }
        entity system write(mut Effect (effects)) {
            for i, effect in effects {
                effect.left -= i + effects.len()
                effect.icon = \"\" //~ E0210 not every implementation
                print(effect.lefts) //~ E0206 left
                print(effect) //~ E0151 fields
            }
            print(effects.first()) //~ E0206 only `for`
            let copy = effects //~ E0151 only `for`
        }
        entity system read(Effect (effects)) {
            for effect in effects { effect.left = 0 } //~ E0210 mut
        }",
    );
}

#[test]
fn events_that_go_astray_draw_a_warning() {
    check(
        "component Aim(Entity)
        event Hit
        event Scored
        on Hit for (Aim) { }
        on Scored { }
        entity system s(Aim) {
            raise Hit //~ W0300 to self
            raise Hit to all
            raise Scored
            raise Hit to aim //~ W0301 dead
            despawn aim
        }
        system plain { raise Hit }",
    );
}

#[test]
fn a_host_method_that_is_mut_needs_a_place() {
    check(
        "extern type Path = \"crate::Path\" { fn length() -> Float, mut fn extend(to: Vec2) }
        fn f(path: Path, mut other: Path) {
            other.extend(vec2(path.length(), 0))
            path.extend(vec2(0, 0)) //~ E0210 mut
            print(path.lenght()) //~ E0206 length
            let made = Path() //~ E0208 host
        }",
    );
}

#[test]
fn an_entity_is_changed_by_statements() {
    check(
        "component Frozen
        fn f(e: Entity) {
            e.destroy() //~ E0206 despawn e
            e.insert(1) //~ E0206 add Component to e
        }",
    );
}
