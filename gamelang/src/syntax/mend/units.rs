//! A duration in another unit or spelling: `2s`, `1 second`, `30 frames`, `500ms`.

use super::TrialParser;
use super::edit::{Edit, Fix, HOLE};
use super::site::{Site, error};
use crate::source::Span;
use crate::syntax::grammar::Rule;

pub(super) fn fix(site: &Site, parser: &mut TrialParser) -> Option<Fix> {
    if !site.expects(Rule::keyword_seconds) {
        return None;
    }
    let span = suffix(site).or_else(|| Some(site.tokens.get(site.stop)?.span))?;
    let written = &site.scan.text[span.range()];
    let respell = |unit| (format!(" {unit} "), format!("write `{unit}`"));
    let rescale = |sample| {
        let help = format!("give the time in `seconds`: {sample}");
        (format!(" * {HOLE} seconds "), help)
    };
    let (replacement, help) = match written {
        "s" | "sec" | "secs" | "second" | "seconds" => respell("seconds"),
        "t" | "tick" | "ticks" | "frame" | "frames" | "step" | "steps" => respell("ticks"),
        "ms" | "msec" | "millis" | "milliseconds" => rescale("500 ms is `0.5 seconds`"),
        "m" | "min" | "mins" | "minute" | "minutes" => rescale("2 minutes is `120 seconds`"),
        _ => return None,
    };
    let error = match written {
        "seconds" | "ticks" => error(span, "a unit stands apart from its number", "add a space"),
        _ => error(span, format!("GameLang has no unit `{written}`"), help),
    };
    let edits = vec![Edit::replace(span.range(), replacement)];
    site.is_mended_by(&edits, parser)
        .then(|| Fix::plain(error, edits))
}

/// The letters that end the number before the place where the grammar stopped.
fn suffix(site: &Site) -> Option<Span> {
    let index = site.stop.checked_sub(1)?;
    let (word, span) = (site.word(index), site.tokens[index].span);
    let letters = word
        .strip_prefix(|it: char| it.is_ascii_digit())?
        .trim_start_matches(|it: char| it.is_ascii_digit() || it == '_');
    // `2f` is a number.
    (!["", "f"].contains(&letters)).then_some(span.with(span.end - letters.len() as u32, span.end))
}
