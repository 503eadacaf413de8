//! Replays an answer. Shares no move code with the solvers.

use super::board::{Board, Cell, Kind};

/// The cells that a solution visits in order. A cycle's first cell comes again at the end.
pub(super) fn replay(board: &Board, answer: &str) -> Result<Vec<Cell>, String> {
    let (mut row, mut column, steps) =
        split(answer).ok_or("an answer reads ROW,COLUMN:STEPS, such as 2,1:RRDL")?;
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
            _ => return Err(format!("step {number}: {letter:?} is not U, D, L or R")),
        }
        let cell = open_at(row, column).map_err(|cause| format!("step {number}: {cause}"))?;
        let closes = board.kind == Kind::Cycle && cell == first && number == cells && cells > 2;
        if std::mem::replace(&mut visited[cell], true) && !closes {
            return Err(format!("step {number}: {row},{column} is visited twice"));
        }
        line.push(cell);
    }
    let (visits, last) = (line.len(), line[line.len() - 1]);
    let misses = |fixed: Option<Cell>, cell| fixed.is_some_and(|fixed| fixed != cell);
    match board.kind {
        _ if visits < cells => Err(format!("the line visits {visits} of {cells} open cells")),
        Kind::Cycle if visits == cells => Err("the line does not return to its first cell".into()),
        Kind::Path if misses(board.start, first) => Err("the line does not start at S".into()),
        Kind::Path if misses(board.end, last) => Err("the line does not end at E".into()),
        _ => Ok(line),
    }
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

/// The links of a line, which are the same whichever way and from wherever it is walked.
pub(super) fn links(line: &[Cell]) -> Vec<(Cell, Cell)> {
    let ordered = |pair: &[Cell]| (pair[0].min(pair[1]), pair[0].max(pair[1]));
    let mut links: Vec<_> = line.windows(2).map(ordered).collect();
    links.sort_unstable();
    links
}
