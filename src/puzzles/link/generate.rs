//! Deals of full boards.

use rand::Rng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::board::{Board, Cell, EMPTY, Kind, MAX_BOARD_SIDE};
use super::formats::boards::{self, BORDER, GRAVITY};
use super::position::Position;
use super::solver::{self, Switches};
use crate::family::OptionKind::{Choice, Integer};
use crate::family::{Built, Generator, GeneratorInfo, GeneratorOption, OptionValues, Rules};
use crate::search::Budget;

/// A shuffle gets this many expansions to be cleared in. More would keep the very hardest solvable
/// deals too, and spend longer on each hopeless one.
const SHUFFLE_NODES: u64 = 200_000;
const MAX_SHUFFLES: usize = 1_000;
/// Tiles drawn in search of one that is not buried. A buried tile can only be paired with a
/// neighbour, and many equal neighbours make a deal look planted.
const DRAWS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Deal {
    Planted,
    Shuffled,
    Unchecked,
}

const DEALS: &[(&str, &str)] = &[
    ("planted", "Built round a solution: solvable at any size"),
    (
        "shuffled",
        "Shuffled until the solver clears it: as hard as a real game's",
    ),
    (
        "unchecked",
        "Shuffled once, so it may be unsolvable: for statistics",
    ),
];

pub(super) static GENERATOR: GeneratorInfo = GeneratorInfo {
    about: "Print a .link file",
    options: &[
        GeneratorOption::new(
            "width",
            Integer(1, MAX_BOARD_SIDE as u64),
            "Columns of the board",
        )
        .default("18"),
        GeneratorOption::new(
            "height",
            Integer(1, MAX_BOARD_SIDE as u64),
            "Rows of the board",
        )
        .default("8"),
        GeneratorOption::new(
            "kinds",
            Integer(1, u32::MAX as u64),
            "Kinds of tile, which share the pairs evenly [default: one for every four tiles]",
        ),
        GeneratorOption::new("deal", Choice(DEALS), "How the tiles are placed").default("planted"),
    ],
    build,
};

fn build(values: &OptionValues, rules: &Rules) -> Built {
    let options = Options {
        width: values.get("width"),
        height: values.get("height"),
        kinds: values.optional("kinds"),
        deal: match values.get::<String>("deal").as_str() {
            "shuffled" => Deal::Shuffled,
            "unchecked" => Deal::Unchecked,
            _ => Deal::Planted,
        },
    };
    Ok(Box::new(Dealer::new(&options, rules)?))
}

#[derive(Clone, Debug)]
pub(super) struct Options {
    pub(super) width: u16,
    pub(super) height: u16,
    pub(super) kinds: Option<u32>,
    pub(super) deal: Deal,
}

pub(super) struct Dealer {
    /// The tiles in order, two by two. An odd last cell is empty.
    pack: Board,
    deal: Deal,
}

impl Dealer {
    pub(super) fn new(options: &Options, rules: &Rules) -> Result<Self, String> {
        let cells = u32::from(options.width) * u32::from(options.height);
        let (pairs, kinds) = (cells / 2, options.kinds.unwrap_or(cells.div_ceil(4)));
        if kinds > pairs {
            return Err(format!(
                "{cells} cells do not hold a pair each of {kinds} kinds"
            ));
        }
        let kind = |at: u32| {
            if at / 2 < pairs {
                at / 2 % kinds + 1
            } else {
                EMPTY
            }
        };
        let pack = Board {
            width: options.width.into(),
            kinds: (0..cells).map(kind).collect(),
            names: Vec::new(),
            border: rules.get(&BORDER) == "yes",
            gravity: rules.get(&GRAVITY) == "down",
        };
        Ok(Self {
            pack,
            deal: options.deal,
        })
    }

    pub(super) fn board(&self, random: &mut ChaCha8Rng) -> Result<Board, String> {
        let is_cleared = |board: &Board| {
            let budget = Budget::default().with_node_limit(SHUFFLE_NODES);
            matches!(solver::clear(board, Switches::ALL, &budget), Ok(Ok(_)))
        };
        match self.deal {
            Deal::Planted => Ok(self.plant(random)),
            Deal::Unchecked => Ok(self.shuffle(random)),
            Deal::Shuffled => {
                let mut shuffles = (0..MAX_SHUFFLES).map(|_| self.shuffle(random));
                shuffles.find(is_cleared).ok_or_else(|| {
                    format!("none of {MAX_SHUFFLES} shuffles was cleared; use fewer --kinds, or --deal planted")
                })
            }
        }
    }

    fn shuffle(&self, random: &mut ChaCha8Rng) -> Board {
        let mut board = self.pack.clone();
        board.kinds.shuffle(random);
        if let Some(gap) = board.kinds.iter().position(|&kind| kind == EMPTY) {
            // In the top row the gap leaves no tile hanging.
            board.kinds.swap(gap, gap % board.width);
        }
        board
    }

    /// Plays a game with the tiles face down, and gives each removed pair a kind. That never gets
    /// stuck, because nothing stands on the bent line from a tile to the one nearest to it.
    fn plant(&self, random: &mut ChaCha8Rng) -> Board {
        let mut board = self.shuffle(random);
        let mut position = Position::new(&board);
        let mut kinds: Vec<Kind> = self
            .pack
            .kinds
            .chunks_exact(2)
            .map(|pair| pair[0])
            .collect();
        kinds.shuffle(random);
        let mut cells: Vec<Cell> = (0..board.kinds.len()).map(|at| board.cell(at)).collect();
        cells.shuffle(random);
        for (turn, kind) in kinds.into_iter().enumerate() {
            let is_full = |cell: &Cell| position.tile(*cell).kind != EMPTY;
            // Emptied cells are dropped in bulk, which keeps large boards quick.
            if turn == 0 || cells.len() > position.remaining() * 5 / 4 {
                cells.retain(is_full);
            }
            let occupancy = position.occupancy();
            let draws = std::iter::repeat_with(|| cells[random.random_range(0..cells.len())]);
            let mut sights = draws
                .filter(is_full)
                .map(|cell| occupancy.sight(cell))
                .enumerate();
            let (_, first) = sights
                .find(|(draw, sight)| !sight.is_buried() || *draw == DRAWS)
                .expect("the draws never end");
            let (early, late) = cells.split_at(random.random_range(0..cells.len()));
            let mut others = late.iter().chain(early).copied().filter(is_full);
            let second = others
                .find(|&cell| cell != first.cell && occupancy.joins(&first, &occupancy.sight(cell)))
                .expect("a tile can be joined to its nearest");
            for tile in position.remove([first.cell, second]) {
                board.kinds[tile.origin as usize] = kind;
            }
        }
        board
    }
}

impl Generator for Dealer {
    fn instance(&self, _number: u64, random: &mut ChaCha8Rng) -> Result<String, String> {
        Ok(boards::write(&self.board(random)?) + "\n")
    }
}
