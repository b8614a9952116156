//! Shows what came of an edit in live mode.

use gamelang_runtime::Reload;
use macroquad::prelude::*;

/// macroquad's own font is monospaced, and sharp at multiples of this size.
const FONT_SIZE: f32 = 16.0;
/// A character's room at that size.
const CELL: Vec2 = vec2(7.0, 15.0);
const MARGIN: f32 = 10.0;
/// The text grows, by whole steps, for as long as this many columns and rows still fit.
const MIN_GRID: Vec2 = vec2(100.0, 30.0);
/// How long each line of a taken edit's message stays, before the fading starts.
const SECONDS_A_LINE: f64 = 1.5;
const MAX_SECONDS_SHOWN: f64 = 9.0;
const FADE_SECONDS: f64 = 0.5;

const PANEL: Color = Color::new(0.06, 0.06, 0.09, 0.92);
const PLAIN: Color = Color::from_hex(0xe6e6ef);
const FAINT: Color = Color::from_hex(0x9a9ab0);
const BAD: Color = Color::from_hex(0xff7a70);
const GOOD: Color = Color::from_hex(0x7ee08a);
const NOTABLE: Color = Color::from_hex(0xffd166);

/// Draws the errors of a refused edit over the game until it is fixed, and for a moment what came
/// of one that was taken. In a game that is not live it draws nothing.
#[derive(Debug, Default)]
pub struct ReloadOverlay {
    /// The number of the last edit, and the time at which it was first drawn.
    seen: (u32, f64),
}

type Line = (String, Color);

impl ReloadOverlay {
    /// Call it last in each frame, with [`Game::last_reload`](gamelang_runtime::Game::last_reload).
    pub fn draw(&mut self, reload: Option<&Reload>) {
        let Some(reload) = reload else {
            return;
        };
        if self.seen.0 != reload.number {
            self.seen = (reload.number, get_time());
        }
        let opacity = opacity(reload, get_time() - self.seen.1);
        if opacity == 0.0 {
            return;
        }

        let room = vec2(screen_width(), screen_height()) - 2.0 * MARGIN;
        let scale = (room / (CELL * MIN_GRID)).min_element().floor().max(1.0);
        let cell = CELL * scale;
        let grid = (room / cell).max(Vec2::ONE);
        let lines = fitted(lines(reload), grid.x as usize, grid.y as usize);
        let faded = |colour: Color| colour.with_alpha(colour.a * opacity);

        push_camera_state();
        set_default_camera();
        let height = lines.len() as f32 * cell.y + 2.0 * MARGIN;
        draw_rectangle(0.0, 0.0, screen_width(), height, faded(PANEL));
        draw_rectangle(0.0, height, screen_width(), 2.0, faded(lines[0].1));
        for (row, (text, colour)) in lines.iter().enumerate() {
            let baseline = MARGIN + (row as f32 + 0.8) * cell.y;
            draw_text(text, MARGIN, baseline, FONT_SIZE * scale, faded(*colour));
        }
        pop_camera_state();
    }
}

fn opacity(reload: &Reload, seconds: f64) -> f32 {
    if !reload.is_taken() {
        return 1.0;
    }
    let lines = 1 + reload.notices.len() + reload.warnings.len();
    let stay = (SECONDS_A_LINE * lines as f64).min(MAX_SECONDS_SHOWN);
    (1.0 - (seconds - stay) / FADE_SECONDS).clamp(0.0, 1.0) as f32
}

fn lines(reload: &Reload) -> Vec<Line> {
    if reload.is_taken() {
        let notices = reload.notices.iter().map(|it| format!("note: {it}"));
        let warnings = reload.warnings.iter().filter_map(|it| it.lines().next());
        let remarks = notices.chain(warnings.map(String::from));
        let mut lines = vec![("Reloaded".into(), GOOD)];
        lines.extend(remarks.map(|remark| (remark, NOTABLE)));
        return lines;
    }
    let title = "The edit was not taken, and the game runs on as it was.";
    let mut lines = vec![(title.into(), FAINT)];
    for error in &reload.errors {
        lines.push((String::new(), PLAIN));
        lines.extend(error.lines().enumerate().map(|(index, line)| {
            let is_marker = line.trim_start().starts_with('|') && line.contains('^');
            let colour = if index == 0 || is_marker { BAD } else { PLAIN };
            (line.into(), colour)
        }));
    }
    lines
}

/// Breaks long lines, and ends with a count of those that find no room.
fn fitted(lines: Vec<Line>, columns: usize, rows: usize) -> Vec<Line> {
    let mut fitted = Vec::new();
    let mut lines = lines.into_iter().peekable();
    while let Some(line) = lines.next() {
        let mut group = vec![line];
        if !is_source(&group[0].0) {
            fitted.extend(by_words(&group[0], columns));
            continue;
        }
        group.extend(std::iter::from_fn(|| {
            lines.next_if(|(text, _)| text.trim_start().starts_with('|'))
        }));
        fitted.extend(by_columns(&group, columns));
    }
    if fitted.len() > rows {
        let hidden = fitted.split_off(rows - 1).len();
        fitted.push((format!("... and {hidden} more lines"), FAINT));
    }
    fitted
}

/// Whether it starts as `12 |` does.
fn is_source(text: &str) -> bool {
    let number = text.split_once('|').map(|(gutter, _)| gutter.trim());
    number.is_some_and(|number| number.parse::<u32>().is_ok())
}

fn by_words((text, colour): &Line, columns: usize) -> Vec<Line> {
    let letters = Vec::from_iter(text.chars());
    let (mut rest, mut lines) = (&letters[..], Vec::new());
    while rest.len() > columns {
        let space = rest[..columns].iter().rposition(|letter| *letter == ' ');
        let (line, after) = rest.split_at(space.map_or(columns, |space| space + 1));
        lines.push((String::from_iter(line), *colour));
        rest = after;
    }
    lines.push((String::from_iter(rest), *colour));
    lines
}

/// Breaks a line of source and the marks under it at the same columns, which keeps them aligned.
fn by_columns(group: &[Line], columns: usize) -> Vec<Line> {
    let widest = group.iter().map(|(text, _)| text.chars().count()).max();
    let starts = (0..widest.unwrap_or(0)).step_by(columns);
    let pieces = starts.flat_map(|start| {
        group.iter().map(move |(text, colour)| {
            let piece = text.chars().skip(start).take(columns);
            (String::from_iter(piece), *colour)
        })
    });
    pieces.filter(|(text, _)| !text.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refused(error: &str) -> Reload {
        let mut reload = Reload::default();
        reload.errors.push(error.into());
        reload
    }

    fn shown(reload: &Reload, columns: usize, rows: usize) -> Vec<String> {
        let lines = fitted(lines(reload), columns, rows).into_iter();
        lines.map(|(text, _)| text.trim_end().into()).collect()
    }

    #[test]
    fn marks_stay_under_their_source_in_a_narrow_window() {
        let reload = refused(
            "error: there is no name `größe`\n\
             7 | let area = 2 * 3 * größe\n  \
               |                    ^^^^^",
        );
        assert_eq!(
            shown(&reload, 20, 40)[4..],
            [
                "error: there is no",
                "name `größe`",
                "7 | let area = 2 * 3",
                "  |",
                " * größe",
                "   ^^^^^"
            ]
        );
    }

    #[test]
    fn lines_without_room_are_counted() {
        let reload = refused("a\nb\nc\nd");
        assert_eq!(shown(&reload, 80, 4)[2..], ["a", "... and 3 more lines"]);
        assert_eq!(shown(&reload, 1, 1).len(), 1);
    }

    #[test]
    fn errors_stay_and_notices_fade() {
        assert_eq!(opacity(&refused("error"), 1e6), 1.0);
        let mut taken = Reload::default();
        assert_eq!(
            [0.0, 1.75, 2.0].map(|at| opacity(&taken, at)),
            [1.0, 0.5, 0.0]
        );
        taken.notices.push("a state is gone".into());
        assert_eq!(opacity(&taken, 2.0), 1.0);
        assert_eq!(shown(&taken, 80, 9), ["Reloaded", "note: a state is gone"]);
    }
}
