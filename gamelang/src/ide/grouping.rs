//! Whether files that lie together are one program, where no build script says.

use std::collections::{BTreeSet, HashMap};

use super::{Kind, outline};
use crate::diagnostic::Code;
use crate::source::Sources;
use crate::stack::with_room;
use crate::{check, syntax};

/// They are, unless more names clash between them than one file takes from another. So one
/// duplicate does not split a game, and a folder of small programs is not taken for one.
pub fn belong_together(sources: &Sources) -> bool {
    with_room(|| {
        let files = Vec::from_iter(sources.files().map(|file| {
            let mut alone = Sources::new();
            alone.add(sources.name(file), sources.text(file));
            let (tree, _) = syntax::parse(&alone);
            (alone, tree)
        }));
        // Systems have a namespace of their own.
        let mut declared = HashMap::<(bool, String), usize>::new();
        for (alone, tree) in &files {
            let items = outline::items(alone, tree, std::iter::empty()).into_iter();
            let names = items.filter(|it| it.parent.is_none() && it.kind.is_named());
            for name in BTreeSet::from_iter(names.map(|it| (it.kind == Kind::System, it.name))) {
                *declared.entry(name).or_default() += 1;
            }
        }
        let clashes: usize = declared.values().map(|count| count - 1).sum();
        let mut links = 0;
        let mut files = files.iter();
        while links < clashes {
            let Some((alone, tree)) = files.next() else {
                return false;
            };
            let (_, errors) = check::check(alone, tree);
            let unknown = errors.iter().filter(|it| it.code == Code::UNKNOWN_NAME);
            let unknown = BTreeSet::from_iter(unknown.map(|it| alone.slice(it.span)));
            let is_declared = |name: &&str| declared.contains_key(&(false, (*name).to_owned()));
            links += unknown.into_iter().filter(is_declared).count();
        }
        true
    })
}

#[cfg(test)]
mod tests {
    use crate::ide::tests::analyse;

    #[track_caller]
    fn check(text: &str, expected: bool) {
        assert_eq!(super::belong_together(analyse(text).sources()), expected);
    }

    #[test]
    fn clashes_are_weighed_against_links() {
        check("const A = 1\n---\nconst B = 2", true);
        check("const A = 1\n---\nconst A = 2", false);
        check("const A = 1\nconst B = 1\n---\nconst A = B", true);
        check("fn a() { }\n---\nsystem a { }", true);
    }
}
