//! Short cuts through the jumps of a finished function.

use gamelang_bytecode::{Function, Instruction, Label, Path, Step};

pub(super) fn shorten(function: &mut Function) {
    // Backwards, so that a chain of jumps out of nested branches becomes one.
    for position in (0..function.code.len()).rev() {
        if let Instruction::Jump { target } = function.code[position]
            && let next @ (Instruction::Jump { .. } | Instruction::Return { from: None }) =
                function.code[target.0 as usize]
        {
            function.code[position] = next;
        }
    }
    let mut is_covered = vec![false; function.code.len()];
    for position in 0..function.code.len() {
        if !is_covered[position] {
            select(function, position, &mut is_covered);
        }
    }
}

/// A machine asks for each of its states in turn whether it is the active one. One look will do.
fn select(function: &mut Function, first: usize, is_covered: &mut [bool]) {
    let Some((subject, ..)) = variant_test(function, first) else {
        return;
    };
    let (mut tests, mut otherwise) = (Vec::new(), first);
    while let Some((path, variant, next)) = variant_test(function, otherwise)
        && path == subject
    {
        is_covered[otherwise] = true;
        tests.push((variant, Label(otherwise as u32 + 1)));
        otherwise = next;
    }
    if tests.len() < 2 {
        return;
    }
    let otherwise = Label(otherwise as u32);
    let mut targets = Vec::new();
    for (variant, inside) in tests.into_iter().rev() {
        targets.resize(targets.len().max(variant + 1), otherwise);
        targets[variant] = inside;
    }
    function.code[first] = Instruction::Select {
        path: function.add_path(subject),
        table: function.tables.len() as u32,
        otherwise,
    };
    function.tables.push(targets);
}

/// For a jump forward unless a value is some variant: that value, the variant and the target.
fn variant_test(function: &Function, position: usize) -> Option<(Path, usize, usize)> {
    let Instruction::JumpFound { when, path, target } = function.code[position] else {
        return None;
    };
    let (mut path, target) = (function.paths[path.0 as usize].clone(), target.0 as usize);
    match path.steps.pop()? {
        Step::Variant(variant, _) if !when && target > position => {
            Some((path, variant as usize, target))
        }
        _ => None,
    }
}
