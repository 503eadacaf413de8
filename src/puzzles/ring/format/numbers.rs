//! Rows in which cells hold numbers: a Zip's waypoints, or the places of a Numbrix or a Hidato.

use super::ZIP;
use super::rows::{Legend, Meaning, fill, has_empty_field};
use crate::family::{InputError, Line};
use crate::puzzles::ring::board::{Board, Cell, Kind, MAX_PLACED_CELLS};

/// How puzzle sites and their readers write a cell that is still to fill, besides the usual legend.
const BLANKS: [char; 4] = ['-', '_', '?', '·'];

/// The symbol of a field that is one symbol, perhaps repeated to fill its column, as in `__` or `00`.
fn symbol(field: &str) -> Option<char> {
    let first = field.chars().next()?;
    let is_number = matches!(first, '1'..='9') && field.len() > 1;
    (field.chars().all(|other| other == first) && !is_number).then_some(first)
}

/// What a field that is no number stands for in a Numbrix or a Hidato.
fn meaning(field: &str, legend: Legend) -> Option<Meaning> {
    match (field, symbol(field)) {
        ("", _) => Some(Meaning::Open),
        ("-1", _) => Some(Meaning::Hole),
        (_, symbol) => {
            let blank = symbol
                .filter(|it| BLANKS.contains(it))
                .map(|_| Meaning::Open);
            legend.meaning(symbol?).ok().or(blank)
        }
    }
}

/// Some sources write a hole as `.` or `0`, and a cell that is still to fill in another way. So a board
/// with two spellings of the latter has two readings, unless `symbols` settles them.
fn refuse_two_blanks(rows: &[Line]) -> Result<(), InputError> {
    let fields = rows
        .iter()
        .flat_map(|row| row.fields().map(move |field| (row, field)));
    let blanks = fields.filter(|(_, field)| meaning(field, Legend(None)) == Some(Meaning::Open));
    let mut symbols = blanks.filter_map(|(row, field)| Some((row, symbol(field)?)));
    let Some((_, first)) = symbols.next() else {
        return Ok(());
    };
    symbols.find(|&(_, other)| other != first).map_or(Ok(()), |(row, other)| {
        Err(row.error(format_args!(
            "both `{first}` and `{other}` stand for a cell to fill; if one is a hole, write # for it or \
             name the open cell and then the hole, as in --rule symbols={first}{other}SE"
        )))
    })
}

/// A number, with its cell and the row that it is in.
type Numbered<'a> = (usize, Cell, &'a Line);

/// The separator and the width of rows that a spreadsheet has saved with its empty cells left empty.
/// An empty field is a cell only where nothing else is written for one.
fn spreadsheet(rows: &[Line], legend: Legend) -> Option<(char, usize)> {
    let separator = [',', '\t']
        .into_iter()
        .find(|&it| rows.iter().any(|row| row.raw.contains(it)))?;
    let is_blank = |field| meaning(field, legend) == Some(Meaning::Open);
    let has_gap = |row: &Line| {
        let mut fields = row.raw.trim_end_matches(separator).split(separator);
        fields.any(|field| field.trim().is_empty())
    };
    let width = rows
        .iter()
        .map(|row| row.raw.split(separator).count())
        .max()?;
    let has_blanks = rows.iter().flat_map(Line::fields).any(is_blank);
    (!has_blanks && rows.iter().any(has_gap)).then_some((separator, width))
}

/// Reads a board of this `kind` without its numbers, and those in ascending order, none of them twice.
fn read<'a>(
    rows: &'a [Line],
    legend: Legend,
    kind: &str,
) -> Result<(Board, Vec<Numbered<'a>>), InputError> {
    let (mut numbers, is_zip) = (Vec::new(), kind == ZIP);
    let add = |board: &mut Board, row, field: &str| {
        let meaning = match is_zip {
            true => field.parse().ok().and_then(|it| legend.meaning(it).ok()),
            false => meaning(field, legend),
        };
        let open = match (meaning, field.parse()) {
            (Some(Meaning::Open), _) => true,
            (Some(Meaning::Hole), _) => false,
            (_, Ok(number @ 1..)) => {
                numbers.push((number, board.open.len(), row));
                true
            }
            _ => {
                return Err(format!(
                    "`{field:.20}` is no cell of a {kind}: write a number, . (open) or # (hole), with \
                     spaces between the cells, or name the last two with --rule symbols"
                ));
            }
        };
        board.open.push(open);
        Ok(())
    };
    let sheet = spreadsheet(rows, legend).filter(|_| !is_zip);
    let cells = |row: &'a Line| match sheet {
        Some((separator, width)) => {
            let cells = row.raw.split(separator).map(str::trim);
            Vec::from_iter(cells.chain(std::iter::repeat("")).take(width))
        }
        None => row
            .fields()
            .filter(|&field| is_zip || field != "|")
            .collect(),
    };
    let board = fill(
        Board::full(Kind::Path, 0, 0),
        rows,
        |row| cells(row).into_iter(),
        add,
    )?;
    if let Some(row) = rows
        .iter()
        .find(|row| sheet.is_none() && has_empty_field(row, legend))
    {
        return Err(
            row.error("a cell is left empty, which is no more than a space: write . for it")
        );
    }
    tiny_sort::stable::sort_by_key(&mut numbers, |&(number, ..)| number);
    if let Some(&[_, (number, cell, row)]) = numbers.windows(2).find(|pair| pair[0].0 == pair[1].0)
    {
        let place = board.place(cell);
        return Err(row.error(format_args!("the number {number} is repeated at {place}")));
    }
    Ok((board, numbers))
}

/// Reads a Zip. The rule `symbols` may name its open cells and holes.
pub(super) fn parse_zip(rows: &[Line], symbols: Option<&str>) -> Result<Board, InputError> {
    let (mut board, numbers) = read(rows, Legend(symbols), ZIP)?;
    for (expected, &(number, cell, row)) in (1..).zip(&numbers) {
        if number > expected {
            let place = board.place(cell);
            return Err(row.error(format_args!(
                "the number {expected} is missing; the next is {number}, at {place}"
            )));
        }
    }
    if numbers.len() < board.open_cells().take(2).count() {
        let missing = numbers.len() + 1;
        return Err(rows[0].error(format_args!(
            "the number {missing} is missing; a zip starts on 1 and ends on its highest number"
        )));
    }
    board.number(numbers.into_iter().map(|(_, cell, _)| cell).collect());
    Ok(board)
}

/// Reads a Numbrix or a Hidato, whichever `kind` names.
pub(super) fn parse_places(
    rows: &[Line],
    symbols: Option<&str>,
    kind: &str,
) -> Result<Board, InputError> {
    let (mut board, numbers) = read(rows, Legend(symbols), kind)?;
    if symbols.is_none() {
        refuse_two_blanks(rows)?;
    }
    let cells = board.open_cells().count();
    if cells > MAX_PLACED_CELLS {
        return Err(rows[0].error(format_args!(
            "a {kind} has at most {MAX_PLACED_CELLS} open cells"
        )));
    }
    if let Some(&(number, cell, row)) = numbers.last().filter(|&&(number, ..)| number > cells) {
        let place = board.place(cell);
        return Err(row.error(format_args!(
            "the number {number} at {place} is more than the {cells} open cells"
        )));
    }
    board.places = Some(
        numbers
            .into_iter()
            .map(|(number, cell, _)| (number, cell))
            .collect(),
    );
    Ok(board)
}
