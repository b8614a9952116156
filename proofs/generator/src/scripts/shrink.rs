//! Makes a failing game small.

use super::tree::*;

/// Cuts pieces out for as long as the game `fails`. Many cuts leave one that does not compile.
pub fn shrink(mut game: Game, fails: impl Fn(&Game) -> bool) -> Game {
    loop {
        let (mut position, mut has_shrunk) = (0, false);
        while let Some(smaller) = cut(&game, position) {
            match fails(&smaller) {
                true => (game, has_shrunk) = (smaller, true),
                false => position += 1,
            }
        }
        if !has_shrunk {
            return game;
        }
    }
}

/// The game after one of all the possible cuts, of which the large ones come first.
fn cut(game: &Game, position: usize) -> Option<Game> {
    let (mut game, mut cutter) = (game.clone(), Cutter { skipped: position });
    let is_cut = cutter.item(&mut game.declarations)
        || game.declarations.iter_mut().any(|it| match it {
            Declaration::Machine(Machine {
                members, states, ..
            }) => states.iter_mut().chain([members]).any(|it| cutter.item(it)),
            _ => false,
        })
        || cutter.parts(game.parts_mut());
    is_cut.then_some(game)
}

/// Each method gives whether it has made the cut.
struct Cutter {
    skipped: usize,
}

impl Cutter {
    fn choose(&mut self, count: usize) -> Option<usize> {
        let chosen = Some(self.skipped).filter(|it| *it < count);
        self.skipped = self.skipped.saturating_sub(count);
        chosen
    }

    /// The later half, or one item. The last comes first, as nothing depends on it.
    fn item<T>(&mut self, all: &mut Vec<T>) -> bool {
        match self.choose(all.len() + usize::from(all.len() > 2)) {
            Some(0) if all.len() > 2 => all.truncate(all.len() / 2),
            Some(chosen) => drop(all.remove(all.len() - chosen - usize::from(all.len() <= 2))),
            None => return false,
        }
        true
    }

    fn parts(&mut self, parts: Vec<Part>) -> bool {
        parts.into_iter().any(|part| match part {
            Part::Code(code) => self.code(code),
            Part::Block(block) => {
                self.item(block) || self.wrapping(block) || block.iter_mut().any(|it| self.code(it))
            }
        })
    }

    /// A statement gives way to one of its blocks.
    fn wrapping(&mut self, block: &mut Block) -> bool {
        (0..block.len()).any(|position| {
            let inner = block[position]
                .parts_mut()
                .into_iter()
                .find_map(|it| match it {
                    Part::Block(inner) => self.choose(1).map(|_| inner.clone()),
                    Part::Code(_) => None,
                });
            inner
                .map(|it| block.splice(position..=position, it))
                .is_some()
        })
    }

    /// It gives way to a constant, or to one of its operands.
    fn code(&mut self, code: &mut Code) -> bool {
        let mut smaller = match code {
            Code::Binary(_, "==" | "!=" | ">" | "&&" | "||", _) | Code::Odd(..) => {
                vec![Code::Name("true".to_owned())]
            }
            Code::Wait(Some(_)) | Code::Until(_) | Code::Hear(..) => vec![Code::Wait(None)],
            Code::Binary(..) | Code::Call(..) | Code::If(..) | Code::Match { .. } => {
                vec![Code::Number(1)]
            }
            Code::Race(_) | Code::Heard(_) | Code::Cell(_) => vec![Code::Number(1)],
            _ => Vec::new(),
        };
        smaller.extend(code.parts_mut().into_iter().filter_map(|it| match it {
            Part::Code(operand) => Some(operand.clone()),
            Part::Block(block) => block.last().cloned(),
        }));
        match self.choose(smaller.len()) {
            Some(chosen) => {
                *code = smaller.swap_remove(chosen);
                true
            }
            None => self.parts(code.parts_mut()),
        }
    }
}
