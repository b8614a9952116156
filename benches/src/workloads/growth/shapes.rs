//! Programs of any length, each of which stretches another part of the compiler.

/// A program is `head`, then `piece` again and again, and then `tail`. In each, `#` is the piece's
/// number and `$` the next. The tail counts as one more piece.
pub struct Shape {
    pub name: &'static str,
    pub is_valid: bool,
    head: &'static str,
    piece: &'static str,
    tail: &'static str,
}

impl Shape {
    pub fn text(&self, lines: usize) -> String {
        let count = lines / self.piece.lines().count();
        let pieces = std::iter::repeat_n(self.piece, count).chain([self.tail]);
        let numbered = pieces.enumerate().map(|(number, piece)| {
            (piece.replace('#', &number.to_string())).replace('$', &(number + 1).to_string()) + "\n"
        });
        format!("{}\n{}", self.head, String::from_iter(numbered))
    }
}

const fn valid(name: &'static str, [head, piece, tail]: [&'static str; 3]) -> Shape {
    Shape {
        name,
        is_valid: true,
        head,
        piece,
        tail,
    }
}

pub const ALL: &[Shape] = &[
    valid(
        "a game's mix",
        [
            "component Position(Vec2)\nresource Score { points: Int }",
            ENEMY,
            "",
        ],
    ),
    valid(
        "small functions",
        [
            "system begin { print(add0(1)) }",
            "fn add#(n: Int) -> Int { add$(n) + # }",
            "fn add#(n: Int) -> Int { n }",
        ],
    ),
    valid(
        "one function",
        [
            "system work {\nvar seen = [tick]",
            "let last = seen[seen.len() - 1]\nif last > # { seen.push(last / 2) }",
            "print(seen) }",
        ],
    ),
    valid(
        "systems",
        [
            "",
            "component Count# { value: Int }\nentity system raise#(mut Count#) before raise$ { count#.value += 1 }",
            "system raise# { }",
        ],
    ),
    valid(
        "one machine",
        [
            "machine Story { default state Start { after 1 ticks -> Scene0 } }",
            "event cue#\nextend Story {\nstate Scene# { event cue# -> Scene$ }\n}",
            "extend Story { state Scene# }",
        ],
    ),
    valid(
        "stack states",
        [
            "event open\nevent close\nmachine Menu { default state Game { event open -> Page0 }",
            "stack state Page# {\nevent open -> Page$\nevent close -> back\nexit { print(#) } }",
            "state Page# }",
        ],
    ),
    valid(
        "machines and events",
        [
            "",
            "event knock#\nmachine Door# {\ndefault state Shut { event knock# -> Open }\nstate Open { after 2 ticks { raise knock$; -> Shut } }\n}",
            "event knock#",
        ],
    ),
    Shape {
        is_valid: false,
        ..valid(
            "errors",
            [
                "",
                "fn misspelt#() -> Int { mispelt#() }\nfn mistyped#() -> Int { \"#\" }\nstruct Twice { n: Int }",
                "",
            ],
        )
    },
];

const ENEMY: &str = r#"const SPEED_# = 40.0 + #
component Armour# { left: Int, hits: List[Int] }
event Struck#(damage: Int)
archetype Enemy#(at: Vec2) { Position(at), Armour#(left = 3), Brain# }
machine component Brain#(mut Position) {
    default state Waiting { after 2 seconds -> Diving }
    state Diving {
        update { position += toward#(position) * dt }
        when position.y > 600 -> Waiting
    }
}
fn toward#(from: Vec2) -> Vec2 {
    (vec2(300, 700) - from).normalized() * SPEED_#
}
on Struck# for (mut Armour#) {
    armour#.left -= struck#.damage
    armour#.hits.push(tick)
    if armour#.left <= 0 {
        Score.points += 10
        despawn self
    }
}
system send# every 60 ticks {
    if query(Armour#).len() < 5 { spawn Enemy#(vec2(random(0, 600), 0)) }
}"#;

#[test]
fn each_shape_has_errors_only_if_it_says_so() {
    for shape in ALL {
        let mut sources = gamelang::source::Sources::new();
        sources.add("shape.gl", shape.text(50));
        let compilation = gamelang::compile(&sources);
        let (name, found) = (shape.name, &compilation.diagnostics);
        assert_eq!(
            compilation.program.is_some(),
            shape.is_valid,
            "{name}: {found:?}"
        );
    }
}
