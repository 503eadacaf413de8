//! `generate ring`: boards planted around a random line.

mod line;
mod unique;

use clap::builder::RangedU64ValueParser;
use clap::{ArgMatches, Args, Command, FromArgMatches, ValueEnum};
use rand_chacha::ChaCha8Rng;

use super::board::{Board, Kind, MAX_SIDE};
use super::format;
use crate::family::{Generator, Rules};
use line::{Flip, Line};

/// Passes over the board in which holes drift apart. More scatter them better, and cost time.
const MIXING_PASSES: usize = 24;
/// The most passes in which to reach the number of holes asked for.
const MAX_PASSES: usize = 2000;
/// The longest side under `--unique`, where each of many changes is followed by a search.
const MAX_UNIQUE_SIDE: usize = 128;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Ends {
    /// The path may end anywhere
    Free,
    /// Mark `S`
    Start,
    /// Mark `S` and `E`
    Both,
}

#[derive(Args)]
struct Options {
    /// Rows and columns
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = side())]
    size: usize,
    /// Columns, if not --size
    #[arg(long, value_name = "N", value_parser = side())]
    width: Option<usize>,
    /// Rows, if not --size
    #[arg(long, value_name = "N", value_parser = side())]
    height: Option<usize>,
    /// The share of holes, from 0 to 60; --unique adds as many as it needs
    #[arg(long, value_name = "PERCENT", default_value = "10", value_parser = percent)]
    holes: f64,
    /// An open or a closed line [default: path]
    #[arg(long, value_parser = format::KIND.values.to_vec())]
    kind: Option<String>,
    /// Which ends of a path are fixed
    #[arg(long, value_enum, default_value_t = Ends::Free)]
    ends: Ends,
    /// Make boards with exactly one solution
    #[arg(long)]
    unique: bool,
}

fn side() -> RangedU64ValueParser<usize> {
    (2..=MAX_SIDE as u64).into()
}

fn percent(typed: &str) -> Result<f64, &'static str> {
    match typed.trim_end_matches('%').parse() {
        Ok(share) if share > 0.0 && share < 1.0 && !typed.ends_with('%') => {
            Err("this is a percentage: write 10 for a tenth, or 0.5% for less than one in 100")
        }
        Ok(share) if (0.0..=60.0).contains(&share) => Ok(share),
        _ => Err("expected a percentage from 0 to 60"),
    }
}

pub(super) fn command(command: Command) -> Command {
    Options::augment_args(command)
}

pub(super) struct Recipe {
    pub(super) grid: Board,
    pub(super) hole_percent: f64,
    pub(super) ends: Ends,
    pub(super) unique: bool,
}

impl Recipe {
    pub(super) fn from_options(matches: &ArgMatches, rules: &Rules) -> Result<Self, String> {
        let options = Options::from_arg_matches(matches).map_err(|error| error.to_string())?;
        let kind = Kind::named(options.kind.as_deref().unwrap_or(rules.get(&format::KIND)));
        let [width, height] = [options.width, options.height].map(|s| s.unwrap_or(options.size));
        if kind == Kind::Cycle && options.ends != Ends::Free {
            return Err("--ends is for paths: a cycle has none".into());
        }
        if options.unique && width.max(height) > MAX_UNIQUE_SIDE {
            return Err(format!("--unique takes sides up to {MAX_UNIQUE_SIDE}"));
        }
        Ok(Self {
            grid: Board::full(kind, width, height),
            hole_percent: options.holes,
            ends: options.ends,
            unique: options.unique,
        })
    }

    pub(super) fn board(&self, random: &mut ChaCha8Rng) -> Board {
        if self.unique {
            self.marked(&unique::line(self, random))
        } else {
            self.marked(&self.plant(random))
        }
    }

    /// How many cells should be open.
    fn target_length(&self) -> usize {
        let area = self.grid.open.len();
        (area - (area as f64 * self.hole_percent / 100.0).round() as usize).max(4)
    }

    fn marked(&self, line: &Line) -> Board {
        let cells = line.cells();
        Board {
            start: cells.first().copied().filter(|_| self.ends != Ends::Free),
            end: cells.last().copied().filter(|_| self.ends == Ends::Both),
            ..line.board()
        }
    }

    /// Holes are made in pairs, and then drift apart while the line's length hovers at its target.
    fn plant(&self, random: &mut ChaCha8Rng) -> Line {
        let mut line = Line::spanning(self.grid.clone(), random);
        let target = self.target_length();
        let cells = line.cells();
        let mut length = cells.len();
        if self.grid.kind == Kind::Path && (length + target) % 2 == 1 {
            line.toggle_all(&cells[..2]);
            length -= 1;
        }
        for pass in 0..MAX_PASSES {
            let mixing = pass < MIXING_PASSES;
            for square in line.shuffled_squares(random) {
                match line.effect(square) {
                    Some(Flip::Grow) if mixing && length <= target => length += 2,
                    Some(Flip::Shrink) if length >= target + 2 => length -= 2,
                    Some(Flip::Slide) => {}
                    _ => continue,
                }
                line.flip(square);
            }
            if !mixing && length < target + 2 {
                break;
            }
        }
        line
    }
}

impl Generator for Recipe {
    fn instance(&self, number: u64, random: &mut ChaCha8Rng) -> Result<String, String> {
        let board = self.board(random);
        let how = if self.unique { "unique" } else { "planted" };
        let (width, height, text) = (board.width, board.height(), format::print(&board));
        Ok(format!("title: {how} {width}x{height} {number}\n{text}\n"))
    }
}
