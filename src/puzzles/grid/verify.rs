//! Walks an answer over the map, one cell at a time.

use std::f64::consts::SQRT_2;

use super::map::{CellKind, Neighbours, Point};
use super::query::Query;
use crate::family::{Rejection, Sizes};

/// The `row,column` pairs of an answer.
pub(super) fn waypoints(answer: &str) -> impl Iterator<Item = Result<Point, String>> {
    let mut rest = answer.as_bytes();
    std::iter::from_fn(move || {
        rest = rest.trim_ascii_start();
        if rest.is_empty() {
            return None;
        }
        let word = std::mem::take(&mut rest);
        if let Some((row, [b',', tail @ ..])) = number(word)
            && let Some((column, tail)) = number(tail)
        {
            rest = tail;
            return Some(Ok(Point::new(row, column)));
        }
        let word = String::from_utf8_lossy(word);
        Some(Err(format!("expected row,column at `{word:.20}`")))
    })
}

/// A leading number of one to four digits, and what follows it.
#[inline]
fn number(text: &[u8]) -> Option<(i16, &[u8])> {
    let (mut value, mut digits) = (0, 0);
    while let Some(digit @ b'0'..=b'9') = text.get(digits) {
        if digits == 4 {
            return None;
        }
        value = value * 10 + i16::from(digit - b'0');
        digits += 1;
    }
    (digits > 0).then(|| (value, &text[digits..]))
}

#[inline]
fn may_enter(from: CellKind, to: CellKind) -> bool {
    to == CellKind::Land || (to == CellKind::Water && from == CellKind::Water)
}

/// Checks and measures an answer, showing `visit` each cell after the first.
pub(super) fn replay(
    query: &Query,
    answer: &str,
    mut visit: impl FnMut(Point),
) -> Result<Sizes, Rejection> {
    let map = &query.prepared.map;
    let (rows, columns) = (1..=map.height() as i16, 1..=map.width() as i16);
    let mut points = waypoints(answer).map(|point| point.map_err(Rejection::unreadable));
    let mut here = points.next().ok_or("the path is empty")??;
    if here != query.start {
        return Err(format!("the path starts at {here}, not {}", query.start).into());
    }
    let (mut moves, mut diagonals) = (0, 0);
    for target in points {
        let target = target?;
        if !rows.contains(&target.row) || !columns.contains(&target.column) {
            return Err(format!("{target} is off the map").into());
        }
        let (step, (short, long)) = ((target - here).signum(), (target - here).extents());
        if short != 0 && (short != long || query.prepared.neighbours == Neighbours::Four) {
            return Err(format!("no straight run leads from {here} to {target}").into());
        }
        for _ in 0..long {
            let next = here + step;
            let (from, to) = (map.at(here), map.at(next));
            if !may_enter(from, to) {
                return Err(format!("{next} cannot be entered from {here}").into());
            }
            let passes = |row, column| {
                let side = map.at(Point::new(row, column));
                may_enter(from, side) && may_enter(side, to)
            };
            if short != 0 && !(passes(here.row, next.column) && passes(next.row, here.column)) {
                return Err(format!("the step from {here} to {next} cuts a corner").into());
            }
            here = next;
            visit(here);
        }
        moves += long as u64;
        diagonals += short as u64;
    }
    if here != query.goal {
        let detail = format!("the path ends at {here}, not {}", query.goal);
        return Err(Rejection::unfinished(detail));
    }
    Ok(Sizes {
        moves: Some(moves),
        pushes: None,
        cost: Some((moves - diagonals) as f64 + diagonals as f64 * SQRT_2),
    })
}
