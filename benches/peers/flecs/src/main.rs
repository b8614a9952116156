//! The seven systems over flecs's cached queries, a table at a time and without a pipeline.
//!
//! Its argument is the number of entities. It answers a number of ticks with the seconds that they
//! took, and `frame` with what has been drawn.

#[path = "../../../src/workloads/heroes/rules.rs"]
mod rules;

use std::error::Error;
use std::time::Instant;

use flecs_ecs_sys::*;
use rules::{Damage, Data, Frame, Glyph, Health, Kind, Position, Velocity};

/// Runs a rule for each row of a query, whose terms have these types.
macro_rules! each {
    ($game:ident.$query:ident, $($name:ident: $type:ty),* => $rule:expr) => {
        // SAFETY: The query is the world's, and has a term of each type in this order.
        unsafe {
            let mut tables = ecs_query_iter($game.world, $game.$query);
            while ecs_query_next(&mut tables) {
                let mut terms = 0..;
                $(let $name = ecs_field_w_size(&tables, size_of::<$type>(), terms.next().unwrap());)*
                for row in 0..tables.count as usize {
                    $(let $name = &mut *$name.cast::<$type>().add(row);)*
                    $rule;
                }
            }
        }
    };
}

struct Game {
    world: *mut ecs_world_t,
    travel: *mut ecs_query_t,
    churn: *mut ecs_query_t,
    steer: *mut ecs_query_t,
    live: *mut ecs_query_t,
    hurt: *mut ecs_query_t,
    dress: *mut ecs_query_t,
    draw: *mut ecs_query_t,
    frame: Frame,
}

/// The id of the component `T` in a world that is never freed.
struct Component<T>(*mut ecs_world_t, ecs_id_t, std::marker::PhantomData<T>);

impl<T: Copy> Component<T> {
    fn new(world: *mut ecs_world_t) -> Self {
        // SAFETY: Zero is the default of each field, and the world is live.
        let id = unsafe {
            let mut description: ecs_component_desc_t = std::mem::zeroed();
            description.type_.size = size_of::<T>() as i32;
            description.type_.alignment = align_of::<T>() as i32;
            ecs_component_init(world, &description)
        };
        Self(world, id, std::marker::PhantomData)
    }

    fn set(&self, entity: ecs_entity_t, value: T) {
        let value = (&raw const value).cast();
        // SAFETY: The component has the layout of `T`.
        unsafe { ecs_set_id(self.0, entity, self.1, size_of::<T>(), value) }
    }
}

impl Game {
    fn new(count: usize) -> Self {
        // SAFETY: It has no conditions.
        let world = unsafe { ecs_mini() };
        let (positions, velocities) = (Component::new(world), Component::new(world));
        let (data, kinds) = (Component::new(world), Component::new(world));
        let (healths, damages) = (Component::new(world), Component::new(world));
        let sprites = Component::new(world);
        for (mover, fighter) in rules::roster(count) {
            // SAFETY: The world is live.
            let entity = unsafe { ecs_new(world) };
            positions.set(entity, mover.0);
            velocities.set(entity, mover.1);
            data.set(entity, mover.2);
            if let Some((kind, health, damage, sprite)) = fighter {
                kinds.set(entity, kind);
                healths.set(entity, health);
                damages.set(entity, damage);
                sprites.set(entity, sprite);
            }
        }
        let query = |ids: &[ecs_id_t]| {
            let mut description = ecs_query_desc_t {
                cache_kind: ecs_query_cache_kind_t_EcsQueryCacheAuto,
                ..Default::default()
            };
            (description.terms.iter_mut().zip(ids)).for_each(|(term, id)| term.id = *id);
            // SAFETY: The world is live, and the ids are its own.
            unsafe { ecs_query_init(world, &description) }
        };
        Self {
            world,
            travel: query(&[positions.1, velocities.1]),
            churn: query(&[data.1]),
            steer: query(&[positions.1, velocities.1, data.1]),
            live: query(&[healths.1]),
            hurt: query(&[healths.1, damages.1]),
            dress: query(&[sprites.1, kinds.1, healths.1]),
            draw: query(&[positions.1, sprites.1]),
            frame: rules::blank_frame(),
        }
    }

    fn step(&mut self) {
        each!(self.travel, at: Position, speed: Velocity => rules::travel(at, speed));
        each!(self.churn, data: Data => rules::churn(data));
        each!(self.steer, at: Position, speed: Velocity, data: Data => rules::steer(at, speed, data));
        each!(self.live, health: Health => rules::live(health));
        each!(self.hurt, health: Health, damage: Damage => rules::hurt(health, damage));
        each!(self.dress, sprite: Glyph, kind: Kind, health: Health => rules::dress(sprite, kind, health));
        each!(self.draw, at: Position, sprite: Glyph => rules::draw(&mut self.frame, at, sprite));
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let count = (std::env::args().nth(1)).ok_or("usage: flecs-heroes ENTITIES")?;
    let mut game = Game::new(count.parse()?);
    for request in std::io::stdin().lines() {
        let request = request?;
        if request == "frame" {
            let cells = game.frame.iter().map(|it| format!("{} ", *it as u8));
            println!("{}", String::from_iter(cells));
        } else {
            let (ticks, start) = (request.parse()?, Instant::now());
            (0_u32..ticks).for_each(|_| game.step());
            println!("{}", start.elapsed().as_secs_f64());
        }
    }
    Ok(())
}
