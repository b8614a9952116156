//! Derives a package's name from its folder's.

use unicode_ident::{is_xid_continue, is_xid_start};

use crate::origin::CRATES;

/// Rust's keywords and own crates, cargo's folders, Windows' devices, and the templates' engines.
const TAKEN: &str = "abstract as async await become box break const continue crate do dyn else \
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv \
    pub ref return self static struct super trait true try type typeof unsafe unsized use virtual \
    where while yield \
    alloc core proc-macro std test \
    build deps examples incremental \
    aux con nul prn com1 com2 com3 com4 com5 com6 com7 com8 com9 \
    lpt1 lpt2 lpt3 lpt4 lpt5 lpt6 lpt7 lpt8 lpt9 \
    bevy macroquad";

/// A name that cargo and rustc accept, and that is none of the game's dependencies.
pub fn package_name(folder: &str) -> String {
    let is_allowed = |it: char| it == '_' || (it.is_alphanumeric() && is_xid_continue(it));
    let folder = folder.to_lowercase();
    let words = folder.split(|it| !is_allowed(it));
    let mut words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    if !words.first().is_some_and(|it| it.starts_with(is_xid_start)) {
        words.insert(0, "game");
    }
    let name = words.join("-");
    let mut taken = TAKEN.split(' ').chain(CRATES.map(|(name, _)| name));
    if taken.any(|it| it == name.replace('_', "-")) {
        return name + "-game";
    }
    name
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_folder_gives_a_usable_name() {
        for (folder, name) in [
            ("space_rocks-2", "space_rocks-2"),
            ("My \"Game\"!", "my-game"),
            ("Größe²", "größe"),
            ("2048", "game-2048"),
            ("🚀", "game"),
            ("Loop", "loop-game"),
            ("test", "test-game"),
            ("macroquad", "macroquad-game"),
            ("gamelang_runtime", "gamelang_runtime-game"),
        ] {
            assert_eq!(super::package_name(folder), name);
        }
    }
}
