//! Which old declaration each new one continues.

use std::collections::{HashMap, HashSet};

use gamelang_builtins::schema::Name;

/// For each new name, the position of the old one that it continues. No old one is used twice.
///
/// A rename that the old side does not list comes first, so a name can be given up and reused in
/// one step. One that it lists is already done, and must not be done again.
pub(super) fn pair(old: &[&Name], new: &[&Name]) -> Vec<Option<usize>> {
    let mut free: HashMap<&str, usize> = old
        .iter()
        .enumerate()
        .map(|(index, name)| (&*name.current, index))
        .collect();
    let done: HashSet<&String> = old.iter().flat_map(|name| &name.former).collect();
    let mut pairs = Vec::new();
    for name in new {
        let mut new_renames = name.former.iter().filter(|former| !done.contains(former));
        pairs.push(new_renames.find_map(|former| free.remove(former.as_str())));
    }
    for (name, pair) in new.iter().zip(&mut pairs) {
        *pair = pair.or_else(|| free.remove(name.current.as_str()));
    }
    for (name, pair) in new.iter().zip(&mut pairs) {
        *pair = pair.or_else(|| {
            name.former
                .iter()
                .find_map(|former| free.remove(former.as_str()))
        });
    }
    pairs
}

/// The inverse of [`pair`]: for each old name, the position of the new one.
pub(super) fn successors(old: &[&Name], new: &[&Name]) -> Vec<Option<usize>> {
    let mut successors = vec![None; old.len()];
    for (new, old) in pair(old, new).into_iter().enumerate() {
        if let Some(old) = old {
            successors[old] = Some(new);
        }
    }
    successors
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `b<a` is `@was("a") b`.
    fn check(old: &str, new: &str, expected: &[Option<usize>]) {
        let names = |text: &str| -> Vec<Name> {
            let name = |word: &str| {
                let parts: Vec<_> = word.split('<').collect();
                Name::renamed(parts[0], &parts[1..])
            };
            text.split(' ').map(name).collect()
        };
        let (old, new) = (names(old), names(new));
        assert_eq!(pair(&Vec::from_iter(&old), &Vec::from_iter(&new)), expected);
    }

    #[test]
    fn a_rename_is_followed_exactly_once() {
        check("a b", "b c", &[Some(1), None]);
        check("a", "a b<a", &[None, Some(0)]);
        check("a b<a", "a b<a", &[Some(0), Some(1)]);
        check("a b", "a<b b<a", &[Some(1), Some(0)]);
        check("a<b b<a", "a<b b<a", &[Some(0), Some(1)]);
        check("a b<a", "a c<a<b", &[Some(0), Some(1)]);
        check("a b<a", "b<a c<a", &[Some(1), Some(0)]);
    }
}
