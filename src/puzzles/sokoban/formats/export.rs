//! A level file as SOK, with new solutions added and nothing taken away.
//!
//! A text file is copied line by line, as bytes, so that it keeps notes which the reader does not
//! understand and names in any encoding. New solutions go after all else that belongs to a level.

use std::path::Path;

use super::pieces::{self, Line, Piece};
use super::solutions::{self, Solution};
use crate::family::{Export, InputError, Rules};

pub(crate) fn export(path: &Path, rules: &Rules, export: &Export) -> Result<Vec<u8>, InputError> {
    let file = pieces::read(path, rules, |_| true)?;
    let mut sok = Sok::default();
    sok.add_header(&file.header, export.is_joined);
    let mut answers = export.answers.to_vec();
    tiny_sort::stable::sort_by_key(&mut answers, |&(index, ..)| index);
    let mut answers = answers.into_iter().peekable();
    for (index, mut piece) in file.levels {
        if export.is_joined {
            piece.inherit_author(&file.header);
        }
        let earlier = squeezed(&piece.notes);
        let mut added = if export.only_best {
            solutions::take(&mut piece)
        } else {
            Vec::new()
        };
        added.extend(solutions::beside(&piece));
        while let Some((_, solver, moves)) = answers.next_if(|it| it.0 == index) {
            let solution = Solution::new(piece.level.as_ref(), Some(solver), moves);
            // An export that is run and exported again gains only what is new.
            added.extend((!earlier.contains(&squeezed(&solution.lines))).then_some(solution));
        }
        // No solution of an invalid level can be measured, so none is dropped.
        if export.only_best && piece.level.is_some() {
            solutions::keep_best(piece.level.as_ref(), &mut added);
        }
        sok.add_level(piece, added);
    }
    Ok(sok.into_bytes())
}

fn squeezed(lines: &[Line]) -> String {
    lines
        .iter()
        .flat_map(|line| line.text.split_whitespace())
        .collect()
}

/// The lines of a SOK file.
#[derive(Default)]
pub(super) struct Sok(Vec<Line>);

impl Sok {
    /// The header of one file among several becomes comments. It would otherwise read as notes of
    /// the level before it, or credit the other files' levels to its author.
    pub(super) fn add_header(&mut self, header: &[Line], is_joined: bool) {
        let lines = header.iter().cloned();
        self.0
            .extend(lines.map(|line| if is_joined { line.commented() } else { line }));
    }

    pub(super) fn add_level(&mut self, piece: Piece, solutions: Vec<Solution>) {
        self.0.extend(
            [piece.introduction, piece.board, piece.notes]
                .into_iter()
                .flatten(),
        );
        for solution in solutions {
            self.separate();
            self.0.extend(solution.lines);
            self.separate();
        }
    }

    pub(super) fn into_bytes(self) -> Vec<u8> {
        let ended = |line: Line| line.bytes.into_iter().chain(*b"\n");
        self.0.into_iter().flat_map(ended).collect()
    }

    /// Ends the text so far with a blank line.
    pub(super) fn separate(&mut self) {
        if self.0.last().is_some_and(|line| !line.text.is_empty()) {
            self.0.push(Line::new(""));
        }
    }
}
