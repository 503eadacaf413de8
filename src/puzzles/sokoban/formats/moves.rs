//! Move lists: inside a level file, in a `.sol` beside it, and in other solvers' output.

use std::collections::VecDeque;
use std::path::Path;

use crate::family::{InputError, Source};

/// The most text of move lists that is kept for one level, or from one `.sol` file.
pub(super) const MAX_MOVES_BYTES: usize = 16 << 20;

/// Whether `line` holds moves and nothing else.
pub(crate) fn is_moves(line: &str) -> bool {
    let is_move = |byte: u8| b"lurdLURD)".contains(&byte);
    line.bytes()
        .all(|byte| is_move(byte) || byte.is_ascii_digit() || b"( \t*".contains(&byte))
        && line.bytes().any(is_move)
}

/// Whether `line` can go on with a list that was wrapped at a bracket, and so may hold no move.
pub(super) fn continues_moves(line: &str) -> bool {
    line.contains(['(', '[', ']']) && line.chars().all(is_list_symbol)
}

fn is_list_symbol(symbol: char) -> bool {
    symbol.is_ascii_digit() || symbol.is_whitespace() || "lurdLURD()[]*".contains(symbol)
}

/// Whether `moves` is a list of SOK's reverse mode, which opens with a jump in square brackets.
pub(crate) fn is_reverse_mode(moves: &str) -> bool {
    let jump = moves.trim_start().strip_prefix('[');
    jump.is_some_and(|rest| rest.starts_with(']') || rest.contains(char::is_alphabetic))
        && moves.chars().all(is_list_symbol)
}

/// A move list of a `.sol` file.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct HeadedList {
    /// The text since the list before, which may name a solver.
    pub(super) heading: Vec<String>,
    pub(super) moves: String,
}

impl HeadedList {
    pub(super) fn bare(moves: &str) -> Self {
        Self {
            heading: Vec::new(),
            moves: moves.to_owned(),
        }
    }
}

/// The solutions of a `.sol` file, which blank lines or headings separate.
#[derive(Default)]
pub(super) struct Companion {
    lists: VecDeque<HeadedList>,
    started: bool,
}

impl Companion {
    pub(super) fn read(path: &Path) -> Self {
        // What cannot be read is still handed to the verifier, so that it is not lost in silence.
        let lists = read_lists(path)
            .unwrap_or_else(|error| [HeadedList::bare(&format!("? {error}"))].into());
        Self {
            lists,
            started: false,
        }
    }

    /// A file of one level takes every list; the levels of a collection take one each, in order.
    pub(super) fn take(&mut self, is_last_level: bool) -> Vec<HeadedList> {
        if !std::mem::replace(&mut self.started, true) {
            if is_last_level {
                return std::mem::take(&mut self.lists).into();
            }
            if self.lists.len() == 1 {
                let HeadedList { heading, moves } = std::mem::take(&mut self.lists[0]);
                self.lists = moves.lines().map(HeadedList::bare).collect();
                if let Some(first) = self.lists.front_mut() {
                    first.heading = heading;
                }
            }
        }
        self.lists.pop_front().into_iter().collect()
    }
}

fn read_lists(path: &Path) -> Result<VecDeque<HeadedList>, InputError> {
    let mut source = Source::open(path).map_err(|error| InputError::new(1, error))?;
    let (mut lists, mut list, mut bytes) = (VecDeque::new(), HeadedList::default(), 0);
    while source.advance()? {
        let line = source.line();
        bytes += line.len() + size_of::<String>();
        if bytes > MAX_MOVES_BYTES {
            return Err(source.error("the solutions are larger than 16 MiB"));
        }
        if is_moves(line) || (!list.moves.is_empty() && continues_moves(line)) {
            list.moves.extend([line, "\n"]);
            continue;
        }
        if !list.moves.is_empty() {
            lists.push_back(std::mem::take(&mut list));
        }
        list.heading
            .extend((!line.is_empty()).then(|| line.to_owned()));
    }
    if !list.moves.is_empty() {
        lists.push_back(list);
    } else if lists.is_empty() {
        lists.extend(list.heading.last().map(|text| HeadedList::bare(text)));
    }
    Ok(lists)
}
