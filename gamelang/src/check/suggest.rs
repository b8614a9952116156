//! Guesses which name was meant.

use crate::diagnostic::Diagnostic;

/// Adds "did you mean" to the diagnostic, if a candidate is close to what was written, which
/// is the text that it points at.
pub(super) fn did_you_mean<'n>(
    diagnostic: Diagnostic,
    written: &str,
    candidates: impl IntoIterator<Item = &'n str>,
) -> Diagnostic {
    match suggest(written, candidates) {
        Some(name) => meant(diagnostic, name),
        None => diagnostic,
    }
}

/// Suggests this text in place of that which the diagnostic points at.
pub(super) fn meant(diagnostic: Diagnostic, text: &str) -> Diagnostic {
    let span = diagnostic.span;
    diagnostic
        .help(format!("did you mean `{text}`?"))
        .fix(span, text)
}

/// Suggests the likeliest of the `members`, or else lists them. Without any, the help stays.
pub(super) fn one_of(
    diagnostic: Diagnostic,
    written: &str,
    members: &[impl AsRef<str>],
) -> Diagnostic {
    const MOST_LISTED: usize = 8;
    let names = || members.iter().map(AsRef::as_ref);
    if let Some(member) = suggest(written, names()) {
        return meant(diagnostic, member);
    }
    if members.is_empty() {
        return diagnostic;
    }
    let mut listed = Vec::from_iter(names().take(MOST_LISTED).map(|it| format!("`{it}`")));
    if members.len() > MOST_LISTED {
        listed.push("…".to_owned());
    }
    diagnostic.help(format!("it has {}", listed.join(", ")))
}

/// The candidate that is a few slips away from `written`, or else one that contains it or is
/// contained in it. The order of the candidates does not matter.
pub(super) fn suggest<'n>(
    written: &str,
    candidates: impl IntoIterator<Item = &'n str>,
) -> Option<&'n str> {
    let lowered = written.to_lowercase();
    let length = lowered.chars().count();
    let allowed_slips = (length + 1) / 3;
    let rank = |candidate: &'n str| {
        let other = candidate.to_lowercase();
        let other_length = other.chars().count();
        let difference = length.abs_diff(other_length);
        if difference <= allowed_slips && length <= LONGEST_COMPARED {
            let slips = strsim::osa_distance(&lowered, &other);
            if slips <= allowed_slips {
                return Some((slips, candidate));
            }
        }
        // A short word turns up by chance in the middle of others, as `sin` does in `missing`.
        let holds = |whole: &str, part: &str| match length.min(other_length) {
            ..3 => false,
            3 => whole.starts_with(part) || whole.ends_with(part),
            _ => whole.contains(part),
        };
        (holds(&lowered, &other) || holds(&other, &lowered))
            .then_some((allowed_slips + difference, candidate))
    };
    let others = candidates.into_iter().filter(|name| *name != written);
    // `helth` is nearer to `health` than to `Health`.
    let is_capital = |name: &str| name.starts_with(char::is_uppercase);
    let ranked = others.filter_map(rank);
    let best =
        ranked.min_by_key(|&(slips, name)| (slips, is_capital(name) != is_capital(written), name));
    best.map(|(_, name)| name)
}

/// Counting slips takes quadratic time.
const LONGEST_COMPARED: usize = 80;

#[cfg(test)]
mod tests {
    use super::suggest;

    #[test]
    fn finds_slips_and_overlaps() {
        assert_eq!(suggest("piont", ["points", "paint"]), Some("paint"));
        assert_eq!(suggest("piont", ["points", "timer"]), Some("points"));
        assert_eq!(suggest("animationFrame", ["clip", "frame"]), Some("frame"));
        assert_eq!(suggest("health", ["Health", "wealth"]), Some("Health"));
        assert_eq!(suggest("helth", ["Health", "health"]), Some("health"));
        assert_eq!(suggest("x", ["y", "xs"]), None);
        assert_eq!(suggest("missing", ["sin"]), None);
    }
}
