//! The sprites. Each grid has two frames side by side, and shows a frame's left half up to its
//! middle column: the right half is its mirror image. All of them face up.

use galaga::game::Sprite;
use pixels::Picture;

use super::palette::{PIXEL, colour};

/// The two frames of a sprite.
pub type Frames = [Picture; 2];

pub struct Art {
    fighter: Frames,
    bee: Frames,
    butterfly: Frames,
    boss: Frames,
    hurt_boss: Frames,
    missile: Frames,
    bomb: Frames,
    pub pennant: Frames,
}

impl Art {
    pub fn new() -> Self {
        Self {
            fighter: frames(FIGHTER),
            bee: frames(BEE),
            butterfly: frames(BUTTERFLY),
            boss: frames(BOSS),
            hurt_boss: frames(&BOSS.replace('g', "p").replace('G', "P").replace('y', "r")),
            missile: frames(MISSILE),
            bomb: frames(BOMB),
            pennant: frames(PENNANT),
        }
    }

    pub fn of(&self, sprite: Sprite) -> &Frames {
        match sprite {
            Sprite::Fighter => &self.fighter,
            Sprite::Bee => &self.bee,
            Sprite::Butterfly => &self.butterfly,
            Sprite::Boss => &self.boss,
            Sprite::HurtBoss => &self.hurt_boss,
            Sprite::Missile => &self.missile,
            Sprite::Bomb => &self.bomb,
        }
    }
}

fn frames(grid: &str) -> Frames {
    [0, 1].map(|frame| {
        let halves = grid
            .lines()
            .filter_map(|line| line.split_whitespace().nth(frame));
        let mirror = |half: &str| half.chars().chain(half.chars().rev().skip(1)).collect();
        Picture::new(&halves.map(mirror).collect::<Vec<String>>(), PIXEL, colour)
    })
}

const FIGHTER: &str = "
    .......w  .......w
    .......w  .......w
    ......sw  ......sw
    ......ww  ......ww
    ......wc  ......wc
    ..r..swc  ..r..swc
    ..w..wbc  ..w..wbc
    ..w..wwb  ..w..wwb
    ..w.swww  ..w.swww
    ..wswwwr  ..wswwwr
    .swwwrwr  .swwwrwr
    swwwrrww  swwwrrww
    wwrs.sww  wwrs.sww
    wr...ss.  wr...ss.
    r....yy.  r....yy.
    .....oo.  .....yo.
    ........  .....o..
";

const BEE: &str = "
    ....o...  .....o..
    .....o..  .....o..
    .....yyy  .....yyy
    .cc..rry  .....rry
    cwwc..yy  ......yy
    cwwwc.nn  ....c.nn
    .cwwcyyy  ..ccwyyy
    ..cccyyy  .cwwcyyy
    ...bbnnn  cwwwcnnn
    ..bc.yyy  cwwcbyyy
    ..bb.nnn  .ccb.nnn
    ......yy  ......yy
    .......o  .......o
";

const BUTTERFLY: &str = "
    .rr..c..  ...r.c..
    rmmr..c.  ..rmr.c.
    rmwmr..w  ..rwr..w
    rmmmr.bw  ..rmmrbw
    .rmmrrww  ..rmmrww
    ..rrrrsw  ...rrrsw
    ....rrww  .....rww
    ..rrrrsw  ....rrsw
    .royor.w  ...ror.w
    .roor..s  ...ryr.s
    ..rr...w  ...ror.w
    .r......  ....r...
    r.......  ....r...
";

const BOSS: &str = "
    ....y....  .....y...
    ...yy....  ....yy...
    ...yy...g  ....yy..g
    ....yy.gg  .....yygg
    .g...gggg  .....gggg
    gG..gwrGg  ..g.gwrGg
    gG..ggggg  .gG.ggggg
    gGg..GGGG  .gGg.GGGG
    gGGgggyoo  gGGgggyoo
    gGyGGgoow  gGyGGgoow
    .gGGgGyoo  gGGGgGyoo
    .gGg.gGGG  gGgg.gGGG
    ..gg..ggg  gGg...ggg
    ...g..G.g  gg....G.g
    ......G..  g....G...
";

const MISSILE: &str = "
    .w  .w
    cw  cw
    cw  cw
    .c  bc
    .c  .c
    .b  .b
    ..  .b
    .b  ..
";

const BOMB: &str = "
    ..r  ...
    ...  ..r
    ..o  ..r
    .ro  .ro
    roy  .oy
    ryw  ryw
    .rw  roy
    ..r  .rr
";

/// One marks a wave, the other five.
const PENNANT: &str = "
    www  yyyy
    rrr  bbbb
    rrw  bbby
    rww  byyy
    rrw  bbyy
    rrr  bbyb
    .rr  .bbb
    ..r  ...b
";
