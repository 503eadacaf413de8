//! Random levels: a room is dug, and its boxes are pulled away from the goals.

use clap::{Args, value_parser};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::level::{Level, Square};
use super::solver::scramble;
use crate::bitboard::Direction;
use crate::family::Generator;

/// Rooms tried for one level before its options are called too demanding.
const MAX_ATTEMPTS: u32 = 300;
/// The share of the interior that is dug out, before room is added for the boxes.
const FLOOR_SHARE: f64 = 0.45;
/// How often the digger turns. Less gives long corridors, more gives caves.
const TURN_CHANCE: f64 = 0.35;

/// The options of `generate sokoban`.
#[derive(Args, Clone, Copy, Debug)]
#[command(about = None, long_about = None)]
pub(super) struct Recipe {
    /// Columns, with the outer wall
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u16).range(5..=45))]
    pub(super) width: u16,
    /// Rows, with the outer wall
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u16).range(5..=45))]
    pub(super) height: u16,
    /// Boxes in each level
    #[arg(long, default_value_t = 4, value_parser = value_parser!(u16).range(1..=100))]
    pub(super) boxes: u16,
    /// No solution has fewer pushes [default: two a box]
    #[arg(long, value_parser = value_parser!(u16).range(1..=1000))]
    pub(super) min_pushes: Option<u16>,
}

impl Recipe {
    fn interior(self) -> usize {
        usize::from(self.width - 2) * usize::from(self.height - 2)
    }

    pub(super) fn checked(self) -> Result<Self, String> {
        let (
            Self {
                width,
                height,
                boxes,
                ..
            },
            most,
        ) = (self, self.interior() / 4);
        if usize::from(boxes) > most {
            return Err(format!(
                "a {width}x{height} level has room for {most} boxes, not {boxes}"
            ));
        }
        Ok(self)
    }

    pub(super) fn level(self, random: &mut ChaCha8Rng) -> Result<Level, String> {
        let pushes = self.min_pushes.unwrap_or(2 * self.boxes);
        // A narrow search is enough for most options, so it widens only as attempts fail.
        (0..MAX_ATTEMPTS)
            .find_map(|attempt| scramble(&self.solved_room(random), pushes.into(), 4 << (attempt / 4).min(9), random))
            .ok_or_else(|| format!("found no level that needs {pushes} pushes; ask for fewer, or for a larger board"))
    }

    /// A connected room with every box on a goal.
    pub(super) fn solved_room(self, random: &mut ChaCha8Rng) -> Level {
        let (width, height) = (usize::from(self.width), usize::from(self.height));
        let mut squares = vec![
            Square {
                wall: true,
                ..Square::default()
            };
            width * height
        ];
        let wanted = (self.interior() as f64 * FLOOR_SHARE) as usize + usize::from(self.boxes) + 2;
        let (mut row, mut column) = (height / 2, width / 2);
        let (mut floor, mut heading) = (Vec::new(), Direction::Right);
        let step = |(row, column): (usize, usize), way: Direction| {
            let (down, right) = way.delta();
            (
                row.wrapping_add_signed(down).clamp(1, height - 2),
                column.wrapping_add_signed(right).clamp(1, width - 2),
            )
        };
        while floor.len() < wanted.min(self.interior()) {
            let aside = Direction::ALL[random.random_range(0..4)];
            for (row, column) in [(row, column), step((row, column), aside)] {
                if std::mem::take(&mut squares[row * width + column].wall) {
                    floor.push(row * width + column);
                }
            }
            if random.random_bool(TURN_CHANCE) {
                heading = Direction::ALL[random.random_range(0..4)];
            }
            (row, column) = step((row, column), heading);
        }
        let mut places = floor
            .choose_multiple(random, usize::from(self.boxes) + 1)
            .copied();
        let player = places.next().expect("the room has floor");
        for at in places {
            (squares[at].goal, squares[at].has_box) = (true, true);
        }
        Level::new(width, squares, player).expect("the outer wall is never dug")
    }
}

impl Generator for Recipe {
    fn instance(&self, number: u64, random: &mut ChaCha8Rng) -> Result<String, String> {
        Ok(format!("; {number}\n{}\n", self.level(random)?.plain()))
    }
}
