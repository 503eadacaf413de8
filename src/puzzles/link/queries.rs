//! A case of HDU 1175: a grid that never changes, and pairs to say `YES` or `NO` to.

use std::fmt::Write;

use super::board::{Board, Cell, EMPTY, Pair};
use super::occupancy::Occupancy;
use super::{draw, formats, verify};
use crate::family::{
    Film, Fingerprint, Fingerprinter, Goal, Instance, Outcome, Rejection, Request, Sizes,
};
use crate::search::{Budget, Limit};

pub(super) const YES: &str = "YES";
pub(super) const NO: &str = "NO";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Queries {
    pub(super) board: Board,
    pub(super) pairs: Vec<Pair>,
}

impl Queries {
    pub(super) fn are_equal(&self, [a, b]: [Cell; 2]) -> bool {
        a != b && self.board.kind(a) != EMPTY && self.board.kind(a) == self.board.kind(b)
    }

    fn replies(&self) -> impl Iterator<Item = &'static str> {
        let occupancy = Occupancy::new(&self.board);
        let linked = move |&pair: &Pair| self.are_equal(pair) && occupancy.links(pair);
        self.pairs
            .iter()
            .map(linked)
            .map(|linked| if linked { YES } else { NO })
    }
}

impl Instance for Queries {
    fn fingerprint(&self) -> Fingerprint {
        let cells = self.pairs.as_flattened().iter();
        self.board
            .feed(Fingerprinter::new("link-queries"))
            .numbers(cells.map(|&cell| self.board.index(cell) as u64))
            .finish()
    }

    fn solve(&self, request: &Request, budget: &Budget) -> Result<Outcome, Limit> {
        if request.algorithm != "auto" || request.goal != Goal::Any {
            let reason = "pair queries need no search: only `auto` with goal any answers them";
            return Ok(Outcome::Unsupported(reason.to_owned()));
        }
        let (bitmap_bytes, answer_bytes) = (self.board.kinds.len() / 4, self.pairs.len() * 4);
        let mut account = budget.account();
        account.take(bitmap_bytes + answer_bytes)?;
        let (mut meter, mut answer) = (budget.meter(), String::with_capacity(answer_bytes));
        for reply in self.replies() {
            meter.expand()?;
            answer.extend([reply, " "]);
        }
        answer.pop();
        Ok(Outcome::Solved {
            answer,
            optimal: false,
        })
    }

    fn verify(&self, answer: &str) -> Result<Sizes, Rejection> {
        verify::replies(self, answer)?;
        Ok(Sizes::default())
    }

    fn plain(&self) -> String {
        formats::contest::write(self)
    }

    fn own_extension(&self) -> Option<&'static str> {
        Some(super::CONTEST_EXTENSION)
    }

    /// Without the `0 0` that would end the file.
    fn listed(&self, _: &str) -> String {
        let text = self.plain();
        text.strip_suffix("0 0\n").unwrap_or(&text).to_owned()
    }

    fn draw(&self, answer: Option<&str>) -> String {
        draw::queries(self, answer.is_some())
    }

    fn film(&self, _answer: &str) -> Option<Film> {
        draw::film_queries(self)
    }

    fn judge(&self) -> Option<String> {
        let mut output = String::new();
        self.replies()
            .for_each(|reply| _ = writeln!(output, "{reply}"));
        Some(output)
    }
}
