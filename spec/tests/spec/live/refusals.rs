//! A bad edit costs nothing.

use super::Session;

/// Gives the one error, once it has seen the game run on as it was.
#[track_caller]
fn refusal(pieces: &[(&str, &str)]) -> String {
    let mut pond = Session::new();
    let checksum = pond.checksum();
    let mut reload = pond.try_edit(&[pieces, &[("SPEED = 60", "SPEED = 600")]].concat());
    assert_eq!(pond.checksum(), checksum);
    pond.step();
    assert_eq!((pond.x(), reload.errors.len()), (2, 1), "{reload}");
    reload.errors.remove(0)
}

#[test]
fn an_error_is_shown_until_it_is_mended() {
    let error = refusal(&[("+= SPEED", "+= SPEEED")]);
    assert!(
        error.contains("pond.gl:37:") && error.contains("`SPEED`"),
        "{error}"
    );

    let mut pond = Session::new();
    assert!(!pond.try_edit(&[("+= SPEED", "+= (SPEED")]).is_taken());
    pond.edit(&[("+= (SPEED", "+= SPEED")]);
}

#[test]
fn what_the_host_was_built_with_needs_a_rebuild() {
    let cases: [(&[(&str, &str)], &str); 9] = [
        (
            &[("component Tagged", "")],
            "removes the component `Tagged`",
        ),
        (
            &[(", colour: Colour", "")],
            "removes the field `Stats.colour`",
        ),
        (
            &[("Green, Brown", "Green")],
            "removes the variant `Colour.Brown`",
        ),
        (
            &[("drops: Int", "")],
            "removes the field `Weather.Rainy.drops`",
        ),
        (&[("feed", "eat")], "removes the event `feed`"),
        (&[("Score", "Total")], "removes the resource `Score`"),
        (
            &[("points: Int", "points: Float")],
            "changes the type of `Score.points`",
        ),
        (
            &[("List[Diet]", "List[Colour]")],
            "changes the type of `Score.diets`",
        ),
        (
            &[("diet: Diet)", "diet: Diet, age: Int)")],
            "the parameters of the archetype `Frog`",
        ),
    ];
    for (pieces, expected) in cases {
        let error = refusal(pieces);
        assert!(
            error.starts_with("error: rebuild needed: ") && error.contains(expected),
            "{error}"
        );
    }
}

#[test]
fn a_game_that_cannot_be_carried_over_stays_as_it_was() {
    let error = refusal(&[("{ hops", "{ luck: Int = [1][tick + 5], hops")]);
    assert!(
        error.contains("the default of `Stats.luck` has a fault"),
        "{error}"
    );
}
