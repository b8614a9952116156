//! A font of five by seven pixels, in capitals.

use std::collections::HashMap;

use macroquad::prelude::*;

use crate::Picture;

/// Capitals, digits and a little punctuation.
pub struct Font {
    glyphs: HashMap<char, Picture>,
    /// The distance from one letter to the next, at scale 1.
    advance: f32,
}

impl Font {
    /// Makes a font whose pixels have the side `pixel` at scale 1.
    pub fn new(pixel: f32) -> Self {
        let mut glyphs = HashMap::new();
        for (letters, grid) in GLYPHS {
            for (index, letter) in letters.chars().enumerate() {
                let rows = grid
                    .lines()
                    .filter_map(|line| line.split_whitespace().nth(index));
                glyphs.insert(
                    letter,
                    Picture::new(
                        &rows.map(String::from).collect::<Vec<_>>(),
                        pixel,
                        |letter| (letter == '#').then_some(WHITE),
                    ),
                );
            }
        }
        Self {
            glyphs,
            advance: 6.0 * pixel,
        }
    }

    /// Writes a line around `centre`. A character that the font lacks is a space.
    pub fn write(&self, text: &str, centre: Vec2, scale: f32, colour: Color) {
        for (glyph, at) in self.lay_out(text, centre, scale) {
            glyph.draw(at, scale, 0.0, colour);
        }
    }

    /// Each letter's picture, with its centre.
    pub fn lay_out<'a>(
        &'a self,
        text: &'a str,
        centre: Vec2,
        scale: f32,
    ) -> impl Iterator<Item = (&'a Picture, Vec2)> {
        let middle = (text.chars().count() as f32 - 1.0) / 2.0;
        text.chars().enumerate().filter_map(move |(index, letter)| {
            let offset = (index as f32 - middle) * self.advance * scale;
            Some((self.glyphs.get(&letter)?, centre + vec2(offset, 0.0)))
        })
    }
}

const GLYPHS: [(&str, &str); 4] = [
    (
        "ABCDEFGHIJKLM",
        "
        ..### ####. .#### ####. ##### ##### .#### #...# .###. ...## #...# #.... #...#
        .#..# #...# #.... #...# #.... #.... #.... #...# ..#.. ....# #..#. #.... ##.##
        #...# #...# #.... #...# #.... #.... #.... #...# ..#.. ....# #.#.. #.... #.#.#
        #...# ####. #.... #...# ####. ####. #..## ##### ..#.. ....# ###.. #.... #.#.#
        ##### #...# #.... #...# #.... #.... #...# #...# ..#.. #...# #..#. #.... #...#
        #...# #...# #.... #..#. #.... #.... #...# #...# ..#.. #...# #...# #.... #...#
        #...# ##### .#### ###.. ##### #.... .#### #...# .###. .###. #...# ##### #...#
        ",
    ),
    (
        "NOPQRSTUVWXYZ",
        "
        #...# .###. ####. .###. ####. .#### ##### #...# #...# #...# #...# #...# #####
        ##..# #...# #...# #...# #...# #.... ..#.. #...# #...# #...# #...# #...# ....#
        ###.# #...# #...# #...# #...# #.... ..#.. #...# #...# #...# .#.#. #...# ...#.
        #.### #...# #...# #...# #...# .###. ..#.. #...# #...# #.#.# ..#.. .#### ..#..
        #..## #...# ####. #.#.# ####. ....# ..#.. #...# .#.#. #.#.# .#.#. ....# .#...
        #...# #...# #.... #..#. #..#. ....# ..#.. #...# .#.#. ##.## #...# ....# #....
        #...# .###. #.... .##.# #...# ####. ..#.. .#### ..#.. #...# #...# ####. #####
        ",
    ),
    (
        "0123456789<>",
        "
        .###. ..#.. ####. ####. #..#. ##### .###. ##### .###. .###. ..... .....
        #...# .##.. ....# ....# #..#. #.... #.... ....# #...# #...# ..#.. ..#..
        #..## ..#.. ....# ....# #..#. ####. #.... ....# #...# #...# .##.. ..##.
        #.#.# ..#.. .###. .###. #..#. ....# ####. ...#. .###. .#### ##### #####
        ##..# ..#.. #.... ....# ##### ....# #...# ..#.. #...# ....# .##.. ..##.
        #...# ..#.. #.... ....# ...#. ....# #...# ..#.. #...# ....# ..#.. ..#..
        .###. ##### ##### ####. ...#. ####. .###. ..#.. .###. .###. ..... .....
        ",
    ),
    (
        ".,!?':-/+",
        "
        ..... ..... ..#.. .###. ..#.. ..... ..... ....# .....
        ..... ..... ..#.. #...# ..#.. ..... ..... ....# ..#..
        ..... ..... ..#.. ....# .#... ..#.. ..... ...#. ..#..
        ..... ..... ..#.. ..##. ..... ..... .###. ..#.. #####
        ..... ..... ..#.. ..#.. ..... ..... ..... .#... ..#..
        ..... ..#.. ..... ..... ..... ..#.. ..... #.... ..#..
        ..#.. .#... ..#.. ..#.. ..... ..... ..... #.... .....
        ",
    ),
];
