//! `programs/heroes.gl` as plain Rust, for both peers. As in the benchmark, each entity has a
//! xoshiro128 generator of its own.

const DT: f32 = 1.0 / 60.0;
const WIDTH: usize = 320;
const HEIGHT: usize = 240;
const MARGIN: i32 = 100;

pub type Frame = Box<[Glyph; WIDTH * HEIGHT]>;

#[derive(Clone, Copy, Default)]
pub struct Position(pub f32, pub f32);

#[derive(Clone, Copy)]
pub struct Velocity(pub f32, pub f32);

#[derive(Clone, Copy)]
pub struct Data {
    count: i32,
    sum: f32,
    flag: bool,
    number: u32,
    dice: Dice,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Npc,
    Monster,
    Hero,
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Spawning,
    Dead,
    Alive,
}

#[derive(Clone, Copy)]
pub struct Health {
    points: i32,
    pub most: i32,
    status: Status,
}

#[derive(Clone, Copy)]
pub struct Damage {
    pub attack: i32,
    pub defence: i32,
}

#[derive(Clone, Copy)]
pub enum Glyph {
    Blank,
    Cradle,
    Grave,
    Villager,
    Beast,
    Knight,
}

#[derive(Clone, Copy)]
struct Dice([u32; 4]);

impl Dice {
    #[inline]
    fn roll(&mut self) -> u32 {
        let [a, b, c, d] = self.0;
        self.0 = [
            a ^ b ^ d,
            a ^ b ^ c,
            a ^ c ^ b << 9,
            (b ^ d).rotate_left(11),
        ];
        b.wrapping_mul(5).rotate_left(7).wrapping_mul(9)
    }

    /// With both ends.
    #[inline]
    fn between(&mut self, low: i32, high: i32) -> i32 {
        low + ((u64::from(self.roll()) * (high - low + 1) as u64) >> 32) as i32
    }
}

pub type Mover = (Position, Velocity, Data);
pub type Fighter = (Kind, Health, Damage, Glyph);

/// Each entity's first components. Every second one fights.
pub fn roster(count: usize) -> impl Iterator<Item = (Mover, Option<Fighter>)> {
    let mut dice = Dice([0x9E37_79B9, 0x243F_6A88, 0xB7E1_5162, 1]);
    (0..count).map(move |number| {
        let data = Data {
            count: 0,
            sum: 0.0,
            flag: false,
            number: 0,
            dice: Dice([(); 4].map(|()| dice.roll())),
        };
        let fighter = (number % 2 == 0).then(|| fighter(number, &mut dice));
        let mut within = |size| dice.between(-MARGIN, size as i32) as f32;
        let position = fighter.map(|_| Position(within(WIDTH), within(HEIGHT)));
        let mover = (position.unwrap_or_default(), Velocity(1.0, 1.0), data);
        (mover, fighter)
    })
}

fn fighter(number: usize, dice: &mut Dice) -> Fighter {
    let kind = match (number % 6, number % 4, dice.between(1, 100)) {
        (0, _, ..=3) => Kind::Npc,
        (0, _, ..=30) | (1.., 0, _) => Kind::Hero,
        _ => Kind::Monster,
    };
    let ranges = match kind {
        Kind::Npc => [(6, 12), (0, 0), (3, 8)],
        Kind::Monster => [(4, 12), (3, 9), (2, 8)],
        Kind::Hero => [(5, 15), (4, 10), (2, 6)],
    };
    let [most, attack, defence] = ranges.map(|(low, high)| dice.between(low, high));
    let health = Health {
        points: 0,
        most,
        status: Status::Spawning,
    };
    (kind, health, Damage { attack, defence }, Glyph::Blank)
}

pub fn blank_frame() -> Frame {
    Box::new([Glyph::Blank; WIDTH * HEIGHT])
}

#[inline]
pub fn travel(position: &mut Position, velocity: &Velocity) {
    position.0 += velocity.0 * DT;
    position.1 += velocity.1 * DT;
}

#[inline]
pub fn churn(data: &mut Data) {
    data.count = (data.count + 1) % 1_000_000;
    data.sum += 0.0001 * DT;
    data.flag = !data.flag;
    data.number = data.dice.roll();
}

#[inline]
pub fn steer(position: &Position, velocity: &mut Velocity, data: &mut Data) {
    if data.count % 10 == 0 {
        let wide = data.dice.between(-7, 9) as f32;
        let narrow = data.dice.between(0, 5) as f32;
        *velocity = match position.0 > position.1 {
            true => Velocity(wide, narrow),
            false => Velocity(narrow, wide),
        };
    }
}

#[inline]
pub fn live(health: &mut Health) {
    if health.points <= 0 && health.status != Status::Dead {
        (health.points, health.status) = (0, Status::Dead);
    } else if health.status == Status::Dead && health.points == 0 {
        (health.points, health.status) = (health.most, Status::Spawning);
    } else if health.points >= health.most && health.status != Status::Alive {
        (health.points, health.status) = (health.most, Status::Alive);
    } else {
        health.status = Status::Alive;
    }
}

#[inline]
pub fn hurt(health: &mut Health, damage: &Damage) {
    let total = damage.attack - damage.defence;
    if health.points > 0 && total > 0 {
        health.points = (health.points - total).max(0);
    }
}

#[inline]
pub fn dress(sprite: &mut Glyph, kind: &Kind, health: &Health) {
    *sprite = match (health.status, kind) {
        (Status::Spawning, _) => Glyph::Cradle,
        (Status::Dead, _) => Glyph::Grave,
        (Status::Alive, Kind::Npc) => Glyph::Villager,
        (Status::Alive, Kind::Monster) => Glyph::Beast,
        (Status::Alive, Kind::Hero) => Glyph::Knight,
    };
}

#[inline]
pub fn draw(frame: &mut Frame, position: &Position, sprite: &Glyph) {
    let (x, y) = (position.0 as i32 as usize, position.1 as i32 as usize);
    if x < WIDTH && y < HEIGHT {
        frame[y * WIDTH + x] = *sprite;
    }
}
