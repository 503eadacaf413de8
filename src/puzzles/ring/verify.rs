//! Replays an answer. Shares no move code with the solvers.

use super::board::{Board, Cell, Kind};
use super::links::LinkSet;
use crate::family::Rejection;

/// The cells that a solution visits in order. A cycle's first cell comes again at the end.
pub(super) fn replay(board: &Board, answer: &str) -> Result<Vec<Cell>, Rejection> {
    let (mut row, mut column, steps) = split(answer).ok_or_else(|| {
        Rejection::unreadable("an answer reads ROW,COLUMN:STEPS, such as 2,1:RRDL")
    })?;
    let open_at = |row: usize, column: usize| {
        let inside = (1..=board.height()).contains(&row) && (1..=board.width).contains(&column);
        let cell = inside.then(|| (row - 1) * board.width + column - 1);
        cell.filter(|&cell| board.open[cell])
            .ok_or_else(|| format!("{row},{column} is no open cell"))
    };
    let first = open_at(row, column)?;
    let cells = board.open.iter().filter(|&&open| open).count();
    let (mut line, mut visited) = (vec![first], vec![false; board.open.len()]);
    visited[first] = true;
    for letter in steps.chars().filter(|letter| !letter.is_whitespace()) {
        let number = line.len();
        match letter.to_ascii_uppercase() {
            'U' => row -= 1,
            'D' => row += 1,
            'L' => column -= 1,
            'R' => column += 1,
            _ => {
                let cause = format!("step {number}: {letter:?} is not U, D, L or R");
                return Err(Rejection::unreadable(cause));
            }
        }
        let cell = open_at(row, column).map_err(|cause| format!("step {number}: {cause}"))?;
        let closes = board.kind == Kind::Cycle && cell == first && number == cells && cells > 2;
        if std::mem::replace(&mut visited[cell], true) && !closes {
            return Err(format!("step {number}: {row},{column} is visited twice").into());
        }
        let link = [line[number - 1], cell];
        if board.walls.contains(link) {
            let wall = board.link_name(link);
            return Err(format!("step {number}: it crosses the wall {wall}").into());
        }
        line.push(cell);
    }
    let (visits, last) = (line.len(), line[line.len() - 1]);
    let misses = |fixed: Option<Cell>, cell| fixed.is_some_and(|fixed| fixed != cell);
    match board.kind {
        _ if visits < cells => Err(Rejection::unfinished(format!(
            "the line visits {visits} of {cells} open cells"
        ))),
        Kind::Cycle if visits == cells => Err(Rejection::unfinished(
            "the line does not return to its first cell",
        )),
        Kind::Path if board.numbered && (misses(board.start, first) || misses(board.end, last)) => {
            Err(format!("the line does not run from 1 to {}", board.via.len()).into())
        }
        Kind::Path if misses(board.start, first) => Err("the line does not start at S".into()),
        Kind::Path if misses(board.end, last) => Err("the line does not end at E".into()),
        _ => Ok(check_clues(board, &line).map(|()| line)?),
    }
}

/// Checks a line that fills the board against the joins and the waypoints.
fn check_clues(board: &Board, line: &[Cell]) -> Result<(), String> {
    let taken = LinkSet::along(line);
    if let Some(missed) = (board.joins.iter(board.width)).find(|&join| !taken.contains(join)) {
        let join = board.link_name(missed);
        return Err(format!("the line does not take the join {join}"));
    }
    let mut time = vec![0; board.open.len()];
    for (step, &cell) in line.iter().enumerate() {
        time[cell] = step;
    }
    // A cycle may be written from any cell, so its steps are counted from the first waypoint.
    let since_first = |cell: Cell| match board.kind {
        Kind::Cycle => (time[cell] + line.len() - time[board.via[0]]) % line.len(),
        Kind::Path => time[cell],
    };
    for (number, pair) in (1..).zip(board.via.windows(2)) {
        if since_first(pair[1]) < since_first(pair[0]) {
            let (early, place) = (number + 1, board.place(pair[1]));
            return Err(format!(
                "the line meets waypoint {early}, at {place}, before waypoint {number}"
            ));
        }
    }
    Ok(())
}

fn split(answer: &str) -> Option<(usize, usize, &str)> {
    let (place, steps) = answer.split_once(':')?;
    let (row, column) = place.split_once(',')?;
    Some((row.trim().parse().ok()?, column.trim().parse().ok()?, steps))
}

/// Whether `text` could be a line of an answer, which may be wrapped.
pub(super) fn is_notation(text: &str) -> bool {
    let steps = split(text).map_or(text, |(_, _, steps)| steps);
    let mut letters = steps.trim().chars();
    !text.trim().is_empty() && letters.all(|letter| "UDLRudlr".contains(letter))
}
