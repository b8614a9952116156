//! A call may name a built-in's parameters, so the manual must give their true names.

use crate::check::body::builtin;
use crate::check::body::method_table::METHODS;

#[test]
fn the_manual_gives_the_parameters_of_each_built_in() {
    let Some(manual) = crate::tests::file("spec/builtins.md") else {
        return;
    };
    let functions = builtin::names().map(|name| (name, builtin::parameters(name).to_vec()));
    let methods = METHODS
        .iter()
        .map(|(_, name, _, parameters, _)| (*name, parameters.iter().map(|it| it.0).collect()));
    let missing: Vec<_> = (functions.chain(methods))
        .filter(|(_, parameters)| !parameters.is_empty() && *parameters != ["…"])
        .map(|(name, parameters)| format!("{name}({})`", parameters.join(", ")))
        .filter(|signature| !manual.contains(signature))
        .collect();
    assert!(missing.is_empty(), "{missing:?}");
}
