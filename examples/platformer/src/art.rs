//! The sprites. A grid has its frames side by side, and all of them face right.

use macroquad::color::Color;
use pixels::Picture;
use platformer::game::Sprite;

pub fn frames(sprite: Sprite, mirrored: bool) -> Vec<Picture> {
    let mut frames: Vec<Vec<String>> = Vec::new();
    for line in grid(sprite).trim().lines() {
        frames.resize(line.split_whitespace().count(), Vec::new());
        for (rows, row) in frames.iter_mut().zip(line.split_whitespace()) {
            rows.push(if mirrored {
                row.chars().rev().collect()
            } else {
                row.into()
            });
        }
    }
    frames
        .iter()
        .map(|rows| Picture::new(rows, 1.0, colour).sharp())
        .collect()
}

pub fn height(sprite: Sprite) -> f32 {
    grid(sprite).trim().lines().count() as f32
}

fn colour(letter: char) -> Option<Color> {
    Some(Color::from_hex(match letter {
        'k' => 0x14122b,
        'w' => 0xfff4e0,
        'm' => 0xa79fd1,
        'M' => 0x6c6499,
        'r' => 0xf0504f,
        'R' => 0xa82c48,
        'o' => 0xff7a45,
        'y' => 0xffd257,
        's' => 0xf5c9a0,
        'n' => 0xb07a52,
        'b' => 0x6b4238,
        'c' => 0x7df0ff,
        'C' => 0x36a3d9,
        'g' => 0x74d27a,
        'G' => 0x35896a,
        'p' => 0xd879e8,
        'P' => 0x8a45b0,
        'd' => 0x47304a,
        'D' => 0x35233d,
        'e' => 0x634560,
        _ => return None,
    }))
}

fn grid(sprite: Sprite) -> &'static str {
    match sprite {
        Sprite::HeroStanding => {
            "
            ...rrr..
            ..rrrrr.
            .rrrsss.
            .rrsksk.
            ..rssss.
            .rRRRR.y
            .rrrrrso
            .rrrrr.y
            ..w.w...
            ..w.w...
            "
        }
        Sprite::HeroRunning => {
            "
            ...rrr.. ........ ...rrr.. ........
            ..rrrrr. ...rrr.. ..rrrrr. ...rrr..
            .rrrsss. ..rrrrr. .rrrsss. ..rrrrr.
            .rrsksk. .rrrsss. .rrsksk. .rrrsss.
            ..rssss. .rrsksk. ..rssss. .rrsksk.
            rrRRRR.y ..rssss. .rRRRR.y ..rssss.
            rrrrrrso rrRRRR.y rrrrrrso rrRRRR.y
            .rrrrr.y .rrrrrso rrrrrr.y .rrrrrso
            .w...w.. ..rwrr.y ..w.ww.. ..rrwr.y
            w.....w. ...ww... .w...... ...w....
            "
        }
        Sprite::HeroJumping => {
            "
            ...rrr..
            ..rrrrr.
            .rrrsss.
            .rrsksky
            ..rsssso
            .rRRRRry
            .rrrrr..
            .rrrrw..
            .rw..w..
            .w......
            "
        }
        Sprite::HeroFalling => {
            "
            ...rrr..
            ..rrrrr.
            .rrrsss.
            rrrsksky
            rrrsssso
            rrRRRRry
            .rrrrr..
            ..rrrr..
            .w...w..
            .w....w.
            "
        }
        Sprite::Owl => {
            "
            n.......n n.......n n.......n n.......n
            nnnnnnnnn nnnnnnnnn nnnnnnnnn nnnnnnnnn
            nwwwnwwwn nwwwnwwwn nwwwnwwwn nnnnnnnnn
            nwkwnwkwn nwkwnwkwn nwkwnwkwn nbbbnbbbn
            nwwwywwwn nwwwywwwn nwwwywwwn nnnnynnnn
            bnnnynnnb bnnnynnnb bnnnynnnb bnnnynnnb
            bnsnsnsnb bnsnsnsnb bnsnsnsnb bnsnsnsnb
            bnnsnsnnb bnnsnsnnb bnnsnsnnb bnnsnsnnb
            .bnnnnnb. .bnnnnnb. .bnnnnnb. .bnnnnnb.
            ..y...y.. ..y...y.. ..y...y.. ..y...y..
            "
        }
        Sprite::Beetle => {
            "
            ..ppp.... ..ppp....
            .pPppp..w .pPppp..w
            pppppPkk. pppppPkk.
            pPpppPkwk pPpppPkwk
            PPPPPPkkk PPPPPPkkk
            m..m..m.. .m..m..m.
            "
        }
        Sprite::Gem => {
            "
            .ccc. .ccc. ..... .....
            cwccC ccwcC .ccc. .ccc.
            cccCC cccCC cccwC ccccC
            .cCC. .cCC. cccCC cccCC
            ..C.. ..C.. .cCC. .cCC.
            ..... ..... ..C.. ..C..
            ..... ..... ..... .....
            "
        }
        Sprite::Pepper => {
            "
            ....g..
            ...gg..
            ..rrrr.
            ..rwrR.
            ..rrrR.
            .rrrR..
            rrRR...
            .......
            "
        }
        Sprite::Plume => {
            "
            ....www
            ...wwwm
            ..wwwmw
            ..wwmw.
            .wwmw..
            .wm....
            m......
            .......
            "
        }
        Sprite::DarkLamp => {
            "
            ..m..
            .mmm.
            mmmmm
            mkkkm
            mkkkm
            mkkkm
            .mmm.
            ..m..
            ..m..
            ..m..
            ..m..
            ..m..
            ..m..
            .mmm.
            "
        }
        Sprite::Lamp => {
            "
            ..m.. ..m..
            .mmm. .mmm.
            mmmmm mmmmm
            myyym mywym
            mywym mywym
            moyom myoym
            .mmm. .mmm.
            ..m.. ..m..
            ..m.. ..m..
            ..m.. ..m..
            ..m.. ..m..
            ..m.. ..m..
            ..m.. ..m..
            .mmm. .mmm.
            "
        }
        Sprite::DarkBeacon => {
            "
            ...b...n...
            ..nbnbnbn..
            mmmmmmmmmmm
            .mMMMMMMMm.
            ..mMMMMMm..
            ...mmmmm...
            ...mMMMm...
            ...mmmMm...
            ...mMMMm...
            ..mmMmmmm..
            .mmmmmmmmm.
            "
        }
        Sprite::Beacon => {
            "
            ....o...... ......o....
            ....oo...o. .o...oo....
            ..o.ooo.... ....ooo.o..
            ..ooyyoo... ...ooyyoo..
            .ooyyyyoo.. ..ooyyyyoo.
            .oyywwyyoo. .ooyywwyyo.
            .oyywwwyyo. .oyywwwyyo.
            mmmmmmmmmmm mmmmmmmmmmm
            .mMMMMMMMm. .mMMMMMMMm.
            ..mMMMMMm.. ..mMMMMMm..
            ...mmmmm... ...mmmmm...
            ...mMMMm... ...mMMMm...
            ...mmmMm... ...mmmMm...
            ...mMMMm... ...mMMMm...
            ..mmMmmmm.. ..mmMmmmm..
            .mmmmmmmmm. .mmmmmmmmm.
            "
        }
        Sprite::Turf => {
            "
            gggggggg gggggggg
            gGgggGgg ggggGggG
            GGGgGGGG GgGGGGgG
            GdGGGdGd GGGdGGGd
            dddGdddd dGddddGd
            dddddDdd dddddddd
            dDdddddd ddddDDdd
            dddddddd dddddddd
            "
        }
        Sprite::Soil => {
            "
            dddddddd dddddddd dddddddd
            dDDddddd dddddddd dddddddd
            dddddddd ddddeedd dddddddd
            dddddddd dddeeeDd ddDddddd
            dddddddd ddddDDdd dddddddd
            dddddDdd dddddddd dddddddd
            dddddddd dDdddddd ddddddDd
            dddddddd dddddddd dddddddd
            "
        }
        Sprite::Plank => {
            "
            ssssssss
            nnnnnnnb
            bbbbbbbb
            .b....b.
            ........
            ........
            ........
            ........
            "
        }
        Sprite::Thorns => {
            "
            .w....w.
            .m..w.m.
            .m..m.m.
            mMm.mmMm
            mMmmMmMm
            "
        }
        Sprite::Flowers => {
            "
            ..y..... ........ ........
            .yoy.... .....g.. .....p..
            ..G...g. .g..g... ..w..G..
            ..G..g.. ..g.G.g. ..G..G..
            "
        }
    }
}
