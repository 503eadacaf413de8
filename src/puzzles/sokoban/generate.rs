//! Random levels: a room is dug, and its boxes are pulled away from the goals.

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::level::{Level, Square};
use super::solver::scramble;
use crate::bitboard::Direction;
use crate::family::OptionKind::Integer;
use crate::family::{Built, Generator, GeneratorInfo, GeneratorOption, OptionValues, Rules};

/// Rooms tried for one level before its options are called too demanding.
const MAX_ATTEMPTS: u32 = 300;
/// The share of the interior that is dug out, before room is added for the boxes.
const FLOOR_SHARE: f64 = 0.45;
/// How often the digger turns. Less gives long corridors, more gives caves.
const TURN_CHANCE: f64 = 0.35;

pub(super) static GENERATOR: GeneratorInfo = GeneratorInfo {
    about: "Print a .xsb file",
    options: &[
        GeneratorOption::new("width", Integer(5, 45), "Columns, with the outer wall").default("10"),
        GeneratorOption::new("height", Integer(5, 45), "Rows, with the outer wall").default("10"),
        GeneratorOption::new("boxes", Integer(1, 100), "Boxes in each level").default("4"),
        GeneratorOption::new(
            "min-pushes",
            Integer(1, 1000),
            "No solution has fewer pushes [default: two a box]",
        ),
    ],
    build,
};

fn build(values: &OptionValues, _: &Rules) -> Built {
    let recipe = Recipe {
        width: values.get("width"),
        height: values.get("height"),
        boxes: values.get("boxes"),
        min_pushes: values.optional("min-pushes"),
    };
    Ok(Box::new(recipe.checked()?))
}

/// The options of `generate sokoban`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Recipe {
    pub(super) width: u16,
    pub(super) height: u16,
    pub(super) boxes: u16,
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
