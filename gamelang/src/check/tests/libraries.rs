//! A line `--- name` starts a library.

use super::check;

#[test]
fn names_follow_the_uses() {
    check(
        r#"use "a"
use "b" as bee
const OWN = N //~ E0703 `a::N` or `bee::N`
const ALL = a::N + bee::N + ONE + a :: ONE
const P = SECRET + a::SECRET //~ E0702 private //~ E0702 private
const Q = a::ONF //~ E0150 `a::ONE`
const R = b::N //~ E0150 `bee::N`
const S = DEEP + c::DEEP //~ E0150 not passed on //~ E0150 `use c`
resource T { heap: Heap[Int] } //~ E0150 `use collections`
const WAY = Up //~ E0150 `Direction.Up`
struct a::U //~ E0162 no `::`
system s after hidden, shown, a::shown { //~ E0702 private //~ E0703 more than one
    print(tick) //~ E0703 more than one
    1.inner() //~ E0702 private
    spawn Tag //~ E0702 private
}
--- a
use "c"
pub const N = DEEP
pub const ONE = OWN //~ E0150 cannot see its users
const SECRET = 1
pub const tick = 1
fn inner(n: Int) { }
system hidden { }
pub system shown { }
pub component Tag
archetype Tag { }
test "is left out" { unknown() }
--- b
pub const N = 2
pub const tick = 2
pub system shown { }
--- c
pub const DEEP = 3"#,
    );
}

#[test]
fn a_handle_s_members_follow_the_same_rules() {
    check(
        r#"use "a"
use "b"
component Own(String)
system s {
    let e = spawn Thing { b::Place(2), Own("") }
    print(e.own.len())
    print(e.place) //~ E0703 say which
    print(e.secret) //~ E0206
    print(a.ONE) //~ E0150 `::`
}
--- a
pub const ONE = 1
pub component Place(Int)
pub component Own(Int)
component Secret
pub archetype Thing { Place(1), Own(1), Secret }
--- b
pub component Place(Int)"#,
    );
}

#[test]
fn uses_agree_with_each_other() {
    check(
        r#"use "a" in M.A
use "a" as again in M.B //~ E0701 different `in`s
use "b" in M.{A, B}
use "b" as same in M.{B, A}
use "x/a" //~ E0701 two libraries
use "x/c" //~ E0701 two libraries
use "3d" //~ E0701 `as`
use gird //~ E0700 `grid`
pub use grid //~ E0162 not passed on
in M.A { use motion } //~ E0351 at its end
machine M { default state A, state B }
const SILENT = WHATEVER
--- a
use "b"
settings { } //~ E0162 library
machine type Runs { default state A }
event press = KEY_A
--- b
use "a" //~ E0701 use itself
use "c"
--- c
--- x/a
--- x/c
--- 3d"#,
    );
}

#[test]
fn a_public_signature_names_nothing_private() {
    check(
        "struct S\ncomponent C\nstruct T
pub fn f[T](t: T, rule: S => Int) { } //~ E0702 `S`
pub struct A { all: List[(Int, S?)] } //~ E0702 `S`
pub enum E { V(e: Entity[C]) } //~ E0702 `C`
pub machine M { default state A { s: S } } //~ E0702 `S`
pub archetype R { C }
pub entity system s(C) { }
pub on cleanup for (C) { } //~ E0162 with a name",
    );
}

#[test]
fn a_library_has_identities_of_its_own() {
    let program = check(
        r#"use "a" as renamed
@was("Left") component Kept
component Both
on Hit { }
--- a
pub event Hit
@was("Old", "Left", "Both", "b::Far") component Moved
on Hit { }
on Hit { }
machine M { default state A }"#,
    );
    let keys = Vec::from_iter(program.units.values().map(|it| &it.header.identity.key));
    assert_eq!(
        keys,
        [
            "a::on a::Hit 1",
            "a::on a::Hit 2",
            "machine a::M",
            "on a::Hit 1"
        ]
    );
    let moved = &program.components.values().next().unwrap().header.identity;
    assert_eq!(moved.key, "a::Moved");
    assert_eq!(
        moved.former,
        ["a::Old", "a::Left", "a::Both", "Old", "b::Far"]
    );
}
