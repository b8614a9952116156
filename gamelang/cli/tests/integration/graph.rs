//! `gamelang graph`. `shapes.gl` has each thing that is drawn, and text that looks like syntax.

use crate::Folder;

const SHAPES: &str = include_str!("shapes.gl");
const GALAGA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/galaga/game");
const README: &str = include_str!("../../../../examples/galaga/README.md");

#[test]
fn draws_in_both_formats() {
    let folder = Folder::with(&[("shapes.gl", SHAPES)]);
    for (format, expected) in [
        ("mermaid", include_str!("shapes.mmd")),
        ("dot", include_str!("shapes.dot")),
    ] {
        let (status, output, errors) = folder.run(&["graph", "shapes.gl", "--format", format]);
        assert_eq!((status, &*output), (0, expected), "{errors}");
    }
}

#[test]
fn galaga_shows_its_enemy() {
    let (_, output, errors) = Folder::with(&[]).run(&["graph", GALAGA, "--machine", "Brain"]);
    let block = format!("```mermaid\n{output}```");
    assert!(README.contains(&block), "{errors}{block}");
}

#[test]
fn says_which_machines_there_are() {
    let folder = Folder::with(&[("shapes.gl", SHAPES), ("none.gl", "component Tag")]);
    for (call, message) in [
        (
            &["graph", "shapes.gl", "--machine", "Dor"][..],
            "there is no machine `Dor`, only `Door`, `Lock`, `Bell`",
        ),
        (&["graph", "none.gl"], "the program has no machines"),
    ] {
        let (status, output, errors) = folder.run(call);
        assert_eq!((status, &*output), (2, ""));
        assert!(errors.contains(message), "{errors}");
    }
}
