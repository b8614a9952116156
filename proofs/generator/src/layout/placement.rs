//! Which library each declaration lies in, and what follows from that.

use std::collections::{BTreeMap, BTreeSet};

use crate::code::LIBRARIES;
use crate::dice::Dice;
use crate::marks;

/// The program, or a library. A library uses only those with lower numbers, and standard ones.
pub type Home = usize;

pub const PROGRAM: Home = 0;
const FIRST_STANDARD: Home = 100;

pub struct Declaration<'a> {
    pub text: &'a str,
    pub home: Home,
    pub is_public: bool,
}

pub struct Placement<'a> {
    declarations: Vec<Declaration<'a>>,
    /// The position of each name's declaration.
    owners: BTreeMap<&'a str, usize>,
    /// Each user, with a library that it uses.
    uses: BTreeSet<(Home, Home)>,
    homes: usize,
}

impl<'a> Placement<'a> {
    /// Each library takes a few declarations, and all that they name and that has no library yet.
    pub fn new(dice: &Dice, kept: &'a [String], movable: &'a [String], libraries: usize) -> Self {
        let texts = || movable.iter().chain(kept);
        let declared =
            |(position, text): (_, &'a String)| marks::declared(text).map(move |it| (it, position));
        let (home, is_public) = (PROGRAM, false);
        let mut placement = Self {
            declarations: texts()
                .map(|text| Declaration {
                    text,
                    home,
                    is_public,
                })
                .collect(),
            owners: texts().enumerate().flat_map(declared).collect(),
            uses: BTreeSet::new(),
            homes: 1,
        };
        for _ in 0..libraries {
            let home = placement.homes;
            for _ in 0..dice.between(1, 3) {
                placement.take(dice.below(movable.len()), home);
            }
            placement.homes += placement.declarations_in(home).take(1).count();
        }
        placement.link(dice);
        placement
    }

    /// How many there are, with the program and without the standard libraries.
    pub fn homes(&self) -> usize {
        self.homes
    }

    pub fn declarations_in(&self, home: Home) -> impl Iterator<Item = &Declaration<'a>> {
        self.declarations.iter().filter(move |it| it.home == home)
    }

    pub fn used_by(&self, user: Home) -> impl Iterator<Item = Home> {
        let uses = self.uses.iter().filter(move |it| it.0 == user);
        uses.map(|it| it.1)
    }

    pub fn users_of(&self, library: Home) -> usize {
        self.uses.iter().filter(|it| it.1 == library).count()
    }

    pub fn home_of(&self, name: &str) -> Home {
        if let Some(&position) = self.owners.get(name) {
            return self.declarations[position].home;
        }
        standard_home(name).unwrap_or_else(|| panic!("nothing declares {name}"))
    }

    /// A name that was to clash gives way within one library, and where `x.f(a)` could not tell the two apart.
    pub fn spelling(&self, name: &str) -> String {
        let spelling = marks::spelling(name);
        let is_method = |name: &str| {
            let call = format!(".{name}");
            self.declarations.iter().any(|it| it.text.contains(&call))
        };
        let gives_way = marks::is_clashing(name)
            && self.namesakes(name).any(|other| {
                self.home_of(other) == self.home_of(name) || is_method(other) || is_method(name)
            });
        format!("{spelling}{}", if gives_way { "too" } else { "" })
    }

    /// Whether another declaration would hide a library's name from this user, or make it ambiguous.
    pub fn is_contested(&self, name: &str, user: Home) -> bool {
        let standard = standard_home(name).filter(|&it| it != self.home_of(name));
        standard.is_some()
            || self.namesakes(name).any(|other| {
                let Declaration {
                    home, is_public, ..
                } = self.declarations[self.owners[other]];
                let is_seen = home == user || is_public && self.uses.contains(&(user, home));
                is_seen && home != self.home_of(name) && self.spelling(other) == self.spelling(name)
            })
    }

    fn namesakes(&self, name: &str) -> impl Iterator<Item = &'a str> {
        let is_alike =
            move |other: &&str| *other != name && marks::spelling(other) == marks::spelling(name);
        self.owners.keys().copied().filter(is_alike)
    }

    fn take(&mut self, position: usize, home: Home) {
        let declaration = &mut self.declarations[position];
        if declaration.home == PROGRAM {
            declaration.home = home;
            for name in marks::names(declaration.text) {
                if let Some(&owner) = self.owners.get(name) {
                    self.take(owner, home);
                }
            }
        }
    }

    fn link(&mut self, dice: &Dice) {
        for position in 0..self.declarations.len() {
            let Declaration { text, home, .. } = self.declarations[position];
            if home != PROGRAM && dice.percent(10) {
                self.publish(position);
            }
            for name in marks::names(text) {
                if self.home_of(name) != home {
                    self.uses.insert((home, self.home_of(name)));
                    self.publish_name(name);
                }
            }
        }
        for library in 1..self.homes {
            if self.users_of(library) == 0 {
                self.uses.insert((PROGRAM, library));
            }
        }
    }

    /// With all that its signature names. That is all but its indented lines, or the whole of a machine.
    fn publish(&mut self, position: usize) {
        let declaration = &mut self.declarations[position];
        if !std::mem::replace(&mut declaration.is_public, true) {
            let text = declaration.text;
            let is_machine = text.contains("machine ");
            let signature = text.lines().filter(|it| is_machine || !it.starts_with(' '));
            (signature.flat_map(marks::names)).for_each(|name| self.publish_name(name));
        }
    }

    fn publish_name(&mut self, name: &str) {
        if let Some(&owner) = self.owners.get(name) {
            self.publish(owner);
        }
    }
}

fn standard_home(name: &str) -> Option<Home> {
    let position = LIBRARIES
        .iter()
        .position(|it| it.1.contains(&marks::spelling(name)));
    Some(FIRST_STANDARD + position?)
}

pub fn standard_name(library: Home) -> Option<&'static str> {
    Some(LIBRARIES[library.checked_sub(FIRST_STANDARD)?].0)
}
