//! Keeping a list in spawn order without sorting it again.

use crate::EntityId;

/// Brings rows that are in spawn order up to date, in place. `fetch` gives the row of an entity
/// that has changed, if it now has one. What lies before `start` is left alone.
pub(crate) fn merge<T: Copy>(
    rows: &mut Vec<T>,
    start: usize,
    changed: &mut Vec<EntityId>,
    key: impl Fn(&T) -> EntityId,
    fetch: impl Fn(EntityId) -> Option<T>,
) {
    // The stable sort merges runs, such as a tick's deaths and its spawns.
    changed.sort();
    changed.dedup();
    let count_before = |rows: &[T], entity| match rows {
        [first, ..] if key(first) >= entity => 0,
        [.., last] if key(last) < entity => rows.len(),
        // Changes lie close together, so the search widens from the start and stays in the cache.
        _ => {
            let mut end = 64;
            while rows.get(end).is_some_and(|row| key(row) < entity) {
                end *= 4;
            }
            rows[..end.min(rows.len())].partition_point(|row| key(row) < entity)
        }
    };
    let (mut read, mut write, mut joined) = (start, start, Vec::new());
    for entity in changed.drain(..) {
        let kept = count_before(&rows[read..], entity);
        if write < read {
            rows.copy_within(read..read + kept, write);
        }
        (read, write) = (read + kept, write + kept);
        read += usize::from(rows.get(read).is_some_and(|row| key(row) == entity));
        match fetch(entity) {
            Some(row) if write < read => {
                rows[write] = row;
                write += 1;
            }
            row => joined.extend(row),
        }
    }
    rows.drain(write..read);
    // Those that found no gap go in from the back, so that each row moves once.
    let mut end = rows.len();
    rows.extend_from_slice(&joined);
    for (earlier, row) in joined.iter().enumerate().rev() {
        let place = start + count_before(&rows[start..end], key(row));
        rows.copy_within(place..end, place + earlier + 1);
        (rows[place + earlier], end) = (*row, place);
    }
}

/// Takes changes off `changed` by which early rows leave. It moves the rows before each and not
/// those after, which costs no more than the search did that found it.
pub(crate) fn drop_near_front<T: Copy>(
    rows: &mut Vec<T>,
    start: &mut usize,
    changed: &mut Vec<EntityId>,
    key: impl Fn(&T) -> EntityId,
    is_gone: impl Fn(EntityId) -> bool,
) {
    let reach = (rows.len() - *start) / (2 * changed.len()).max(1);
    let end = *start + reach;
    changed.retain(|&entity| {
        let found = rows[*start..end].binary_search_by_key(&entity, &key).ok();
        let Some(position) = found.filter(|_| is_gone(entity)) else {
            return true;
        };
        rows.copy_within(*start..*start + position, *start + 1);
        *start += 1;
        false
    });
    if *start > rows.len() / 2 {
        rows.drain(..std::mem::take(start));
    }
}

#[test]
fn early_rows_leave_without_moving_the_others() {
    let mut rows = Vec::from_iter((0..1000).map(EntityId::unplaced));
    let (mut truth, mut start, mut moves) = (rows.clone(), 0, 0);
    for round in 0..3000 {
        let (gone, before) = (truth.remove(round % 7), start);
        truth.push(EntityId::unplaced(1000 + round as u64));
        let mut changed = vec![gone, truth[999], truth[3]];
        drop_near_front(
            &mut rows,
            &mut start,
            &mut changed,
            |it| *it,
            |it| it == gone,
        );
        let fetch = |it| (it != gone).then_some(it);
        merge(&mut rows, start, &mut changed, |it| *it, fetch);
        assert_eq!(rows[start..], truth);
        moves += usize::from(start != before + 1);
    }
    assert!(moves <= 3);
}

#[test]
fn merging_gives_what_sorting_afresh_would() {
    // Every way in which five entities may be there before, have changed, and be there after.
    for ways in 0..1_u32 << 15 {
        let those = |shift: u32, mask: u32| {
            let is_in = move |number: &u64| (ways >> shift & mask) >> number & 1 == 1;
            Vec::from_iter((0..5).filter(is_in).map(EntityId::unplaced))
        };
        let (mut rows, after) = (those(0, 31), those(5, 31));
        let mut changed = those(10, 31);
        changed.extend(those(0, !(ways >> 5)).into_iter().chain(those(5, !ways)));
        merge(
            &mut rows,
            0,
            &mut changed,
            |it| *it,
            |it| after.contains(&it).then_some(it),
        );
        assert_eq!(rows, after);
    }
}

#[test]
fn merging_finds_changes_that_lie_far_apart() {
    for gap in [63, 64, 65, 256, 257, 999] {
        let all = || (0..3000).map(EntityId::unplaced);
        let leaves = |it: &EntityId| it.number.is_multiple_of(gap);
        let (mut rows, mut changed) = (all().collect(), all().filter(leaves).collect());
        merge(&mut rows, 0, &mut changed, |it| *it, |_| None);
        assert_eq!(rows, Vec::from_iter(all().filter(|it| !leaves(it))));
    }
}
