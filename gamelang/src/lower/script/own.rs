//! Finds the parameters that are `self` when a machine component calls a script.
//!
//! A handle in a frame could be anybody's, so a write through it keeps the machine's turns in spawn
//! order. A script that is resumed as `self` writes its own row instead. Only one that is also given
//! other handles needs a function for each case.

use std::collections::{HashMap, HashSet};

use crate::program::checked::*;

#[derive(Clone, Copy)]
pub struct Own {
    /// The parameter's position.
    pub position: usize,
    /// No call passes anything else.
    pub is_always: bool,
}

/// `scripts` has each one after those that it calls.
pub fn parameters(program: &Program, scripts: &[FunctionId]) -> HashMap<FunctionId, Own> {
    let written = written_through(program, scripts);
    let (mut found, mut positions) = (HashMap::new(), HashMap::new());
    if written.is_empty() {
        return found;
    }
    // The parameters that are given other handles too.
    let mut mixed = HashSet::new();
    for unit in program.units.values() {
        if let UnitKind::Script(started) = unit.kind {
            mixed.extend((0..program.functions[started].parameters.len()).map(|it| (started, it)));
        }
    }
    let members = program.states.values().flat_map(|it| &it.members);
    let members = members.filter(|it| matches!(it.trigger, Trigger::Script(_)));
    let tests = program
        .tests()
        .map(|it| &program.functions[it.function].body);
    let roots = members
        .map(|it| &it.action)
        .chain(tests)
        .map(|it| (it, None));
    let declared = (scripts.iter().rev()).map(|id| (&program.functions[*id].body, Some(*id)));
    for (body, script) in roots.chain(declared) {
        let own = script.and_then(|id| {
            let position = *positions.get(&id)?;
            let is_always = !mixed.contains(&(id, position));
            found.insert(
                id,
                Own {
                    position,
                    is_always,
                },
            );
            Some((program.functions[id].parameters[position], is_always))
        });
        for (key, value) in arguments(body).filter(|it| written.contains(&it.0)) {
            let passed_on = own.filter(|it| value.plain_local() == Some(it.0));
            if value.is_self() || passed_on.is_some() {
                positions.entry(key.0).or_insert(key.1);
            }
            if !value.is_self() && !passed_on.is_some_and(|it| it.1) {
                mixed.insert(key);
            }
        }
    }
    found
}

/// The parameters of scripts through which a component is written, in their callees too.
fn written_through(program: &Program, scripts: &[FunctionId]) -> HashSet<(FunctionId, usize)> {
    let mut written = HashSet::new();
    for &id in scripts {
        let Function {
            body, parameters, ..
        } = &program.functions[id];
        let places = body.places().filter(|it| it.1 == Usage::Write);
        let passed_on = arguments(body)
            .filter(|it| written.contains(&it.0))
            .map(|it| it.1);
        let handles = places.filter_map(|it| it.0.root.handle()).chain(passed_on);
        let handles = HashSet::<_>::from_iter(handles.filter_map(Expr::plain_local));
        let found = (0..parameters.len()).filter(|it| handles.contains(&parameters[*it]));
        written.extend(found.map(|it| (id, it)));
    }
    written
}

/// Each value that is passed in a call, with its function and position.
fn arguments(body: &Block) -> impl Iterator<Item = ((FunctionId, usize), &Expr)> {
    let calls = body.expressions().filter_map(|it| match &it.kind {
        ExprKind::Call(call) => Some(call),
        _ => None,
    });
    calls.flat_map(|call| {
        call.arguments.iter().filter_map(|(position, it)| match it {
            Argument::Value(value) => Some(((call.function, *position), value)),
            Argument::Place(_) => None,
        })
    })
}
