//! Copies code, with new locals, so that each local is still declared once.

use std::collections::HashMap;

use crate::program::checked::*;

/// Copies code that has locals of its own into a function.
pub struct Import<'a> {
    source: &'a Locals,
    renamed: HashMap<LocalId, LocalId>,
}

impl<'a> Import<'a> {
    pub fn new(source: &'a Locals) -> Self {
        Self {
            source,
            renamed: HashMap::new(),
        }
    }

    /// Lets a local that the function already has stand for one of the source.
    pub fn alias(&mut self, source: LocalId, local: LocalId) {
        self.renamed.insert(source, local);
    }

    pub fn copy<T: Tree<Checked> + Clone>(&mut self, code: &T, locals: &mut Locals) -> T {
        for local in code.locals() {
            (self.renamed.entry(local)).or_insert_with(|| locals.push(self.source[local].clone()));
        }
        renamed(code, &self.renamed)
    }
}

/// A second copy of code, for the same function.
pub fn duplicate<T: Tree<Checked> + Clone>(code: &T, locals: &mut Locals) -> T {
    duplicate_with(Vec::new(), code, locals)
}

/// The same for code around which these locals are `bound`.
pub fn duplicate_with<T: Tree<Checked> + Clone>(
    mut bound: Vec<LocalId>,
    code: &T,
    locals: &mut Locals,
) -> T {
    bound.extend(code.nodes().flat_map(Node::declared));
    let copy = |it| (it, locals.push(locals[it].clone()));
    renamed(code, &bound.into_iter().map(copy).collect())
}

fn renamed<T: Tree<Checked> + Clone>(code: &T, names: &HashMap<LocalId, LocalId>) -> T {
    let mut copy = code.clone();
    copy.edit(|node| {
        if let NodeMut::Local(local) = node {
            *local = *names.get(local).unwrap_or(local);
        }
    });
    copy
}
