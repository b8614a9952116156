//! A call may name a built-in's parameters, so the manual must give their true names.

use gamelang_builtins::Builtin;
use gamelang_builtins::table::Kind;

#[test]
fn the_manual_gives_each_built_in_with_its_parameters() {
    let pages = ["spec/builtins.md", "spec/input.md"].map(crate::tests::file);
    let Some(manual) = pages.into_iter().collect::<Option<String>>() else {
        return;
    };
    let mut forms =
        Vec::from_iter(Builtin::of_kind(Kind::Value).map(|it| it.row().name.to_owned()));
    for (kind, receivers) in [(Kind::Function, 0), (Kind::Method, 1)] {
        for row in Builtin::of_kind(kind).map(Builtin::row) {
            forms.extend(row.signatures.iter().map(|signature| {
                let names = signature.parameters[receivers..].iter().map(|it| it.name);
                format!("{}({})", row.name, Vec::from_iter(names).join(", "))
            }));
        }
    }
    forms.retain(|form| !manual.contains(&format!("{form}`")));
    assert!(forms.is_empty(), "{forms:?}");
}
