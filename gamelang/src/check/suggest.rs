//! Guesses which name was meant.

use crate::diagnostic::Diagnostic;

impl Diagnostic {
    /// Adds "did you mean", if a candidate is close to what was written, which is the text that
    /// the diagnostic points at.
    pub(super) fn did_you_mean<'n>(
        self,
        written: &str,
        candidates: impl IntoIterator<Item = &'n str>,
    ) -> Self {
        match suggest(written, candidates) {
            Some(name) => self.meant(name),
            None => self,
        }
    }

    /// Suggests this text in place of that which the diagnostic points at.
    pub(super) fn meant(self, text: &str) -> Self {
        let span = self.span;
        self.help(format!("did you mean `{text}`?")).fix(span, text)
    }

    /// Suggests the likeliest of the `members`, or else lists them. Without any, the help stays.
    pub(super) fn one_of(self, written: &str, members: &[impl AsRef<str>]) -> Self {
        const MOST_LISTED: usize = 8;
        let names = || members.iter().map(AsRef::as_ref);
        if let Some(member) = suggest(written, names()) {
            return self.meant(member);
        }
        if members.is_empty() {
            return self;
        }
        let mut listed = Vec::from_iter(names().take(MOST_LISTED).map(|it| format!("`{it}`")));
        if members.len() > MOST_LISTED {
            listed.push("…".to_owned());
        }
        self.help(format!("it has {}", listed.join(", ")))
    }
}

/// The candidate that is a few typos away from `written`, or else one that contains it or is
/// contained in it. The order of the candidates does not matter.
pub(super) fn suggest<'n>(
    written: &str,
    candidates: impl IntoIterator<Item = &'n str>,
) -> Option<&'n str> {
    let lowered = written.to_lowercase();
    let length = lowered.chars().count();
    let allowed_typos = (length + 1) / 3;
    let rank = |candidate: &'n str| {
        let other = candidate.to_lowercase();
        let other_length = other.chars().count();
        let difference = length.abs_diff(other_length);
        if difference <= allowed_typos && length <= LONGEST_COMPARED {
            let typos = strsim::osa_distance(&lowered, &other);
            if typos <= allowed_typos {
                return Some((typos, candidate));
            }
        }
        // A short word turns up by chance in the middle of others, as `sin` does in `missing`.
        let holds = |whole: &str, part: &str| match length.min(other_length) {
            ..3 => false,
            3 => whole.starts_with(part) || whole.ends_with(part),
            _ => whole.contains(part),
        };
        (holds(&lowered, &other) || holds(&other, &lowered))
            .then_some((allowed_typos + difference, candidate))
    };
    let others = candidates.into_iter().filter(|name| *name != written);
    // `helth` is nearer to `health` than to `Health`.
    let is_capital = |name: &str| name.starts_with(char::is_uppercase);
    let ranked = others.filter_map(rank);
    let best =
        ranked.min_by_key(|&(typos, name)| (typos, is_capital(name) != is_capital(written), name));
    best.map(|(_, name)| name)
}

/// Counting typos takes quadratic time.
const LONGEST_COMPARED: usize = 80;

#[cfg(test)]
mod tests {
    use super::suggest;

    #[test]
    fn finds_typos_and_overlaps() {
        assert_eq!(suggest("piont", ["points", "paint"]), Some("paint"));
        assert_eq!(suggest("piont", ["points", "timer"]), Some("points"));
        assert_eq!(suggest("animationFrame", ["clip", "frame"]), Some("frame"));
        assert_eq!(suggest("health", ["Health", "wealth"]), Some("Health"));
        assert_eq!(suggest("helth", ["Health", "health"]), Some("health"));
        assert_eq!(suggest("x", ["y", "xs"]), None);
        assert_eq!(suggest("missing", ["sin"]), None);
    }
}
