//! Keeps one mistake from burying the others.

use std::collections::HashMap;

use super::{Code, Diagnostic};
use crate::source::Sources;

/// A name that is unknown in more places than this gets one error for them all.
const MOST_REPEATED: usize = 3;

/// How many of the other places that error shows.
const MOST_SHOWN: usize = 4;

/// Folds the errors about a name that is missing in many places into the first of them.
pub(crate) fn fold_repeats(diagnostics: &mut Vec<Diagnostic>, sources: &Sources) {
    let mut groups = HashMap::<_, Vec<usize>>::new();
    for (index, diagnostic) in diagnostics.iter().enumerate() {
        let subject = match diagnostic.code {
            // The wording differs between a type, a component and a value of one name.
            Code::UNKNOWN_NAME | Code::UNKNOWN_STATE => sources.slice(diagnostic.span),
            Code::UNKNOWN_MEMBER | Code::WRONG_ARGUMENTS | Code::INVALID_IMPLEMENTATION => {
                &diagnostic.message
            }
            _ => continue,
        };
        groups.entry(subject.to_owned()).or_default().push(index);
    }
    let mut is_folded = vec![false; diagnostics.len()];
    for group in groups.values().filter(|group| group.len() > MOST_REPEATED) {
        let mut first = diagnostics[group[0]].clone();
        for &other in group[1..].iter().take(MOST_SHOWN) {
            first = first.related(diagnostics[other].span, "also here");
        }

        diagnostics[group[0]] =
            first.note(format!("this is the first of {} such places", group.len()));
        group[1..].iter().for_each(|other| is_folded[*other] = true);
    }
    let mut is_folded = is_folded.into_iter();
    diagnostics.retain(|_| is_folded.next() == Some(false));
}
