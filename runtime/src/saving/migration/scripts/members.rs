//! Which old script of a state each new one continues.

use std::cmp::Reverse;
use std::collections::HashSet;

use gamelang_builtins::schema::{Field, Line, Role, Schema};

use crate::data::script_in;

/// Corrects a plan that has paired the scripts by their places. Those that share the most lines
/// belong together, and then the rest in order, if as many are left on each side.
pub(in super::super) fn pair_scripts(
    plan: &mut [Option<usize>],
    old: (&Schema, &[Field]),
    new: (&Schema, &[Field]),
) {
    let (olds, news) = (scripts(old), scripts(new));
    let mut claims = Vec::new();
    for (o, old) in &olds {
        let heads = HashSet::<u32>::from_iter(old.iter().map(|it| it.wording.head));
        for (n, new) in &news {
            let shared = new.iter().filter(|it| heads.contains(&it.wording.head));
            let shared = shared.count();
            let others = (old.len() + new.len()).saturating_sub(2 * shared);
            let is_same = (old.iter().map(|it| it.wording)).eq(new.iter().map(|it| it.wording));
            claims.extend((is_same || shared > 0).then_some((
                !is_same,
                Reverse(shared),
                others,
                *n,
                *o,
            )));
        }
    }
    claims.sort_unstable();
    news.iter().for_each(|(n, _)| plan[*n] = None);
    let mut taken = HashSet::new();
    for (.., n, o) in claims {
        if plan[n].is_none() && taken.insert(o) {
            plan[n] = Some(o);
        }
    }
    if olds.len() == news.len() {
        let mut left = olds
            .iter()
            .map(|(o, _)| *o)
            .filter(|it| !taken.contains(it));
        for (n, _) in news {
            plan[n] = plan[n].or_else(|| left.next());
        }
    }
}

fn scripts<'a>((schema, fields): (&'a Schema, &[Field])) -> Vec<(usize, &'a [Line])> {
    let frames = fields
        .iter()
        .enumerate()
        .filter(|(_, it)| it.role == Role::Frame);
    let lines = |field: &Field| Some(&schema.scripts[script_in(schema, &field.shape)?].lines[..]);
    (frames.filter_map(|(position, field)| Some((position, lines(field)?)))).collect()
}
