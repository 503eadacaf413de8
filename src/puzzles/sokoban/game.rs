//! A level played move by move, for grading and labelling.

use std::hash::{Hash, Hasher};

use super::formats::is_moves;
use super::label::{LevelLabeller, Question};
use super::level::Level;
use super::verify::{letters, step};
use crate::bitboard::Direction;
use crate::family::{
    Bounds, Distance, Distances, Effect, Game, Goal, Rejection, SearchLimits, loose_steps,
    plain_steps,
};
use crate::search::Limit;

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Position {
    /// Its `must_push` holds only while a level that started solved still owes its push.
    level: Level,
    boxes_off_goals: usize,
}

impl Hash for Position {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let squares = self.level.squares.iter().enumerate();
        let boxes = squares.filter_map(|(at, square)| square.has_box.then_some(at));
        boxes
            .chain([self.level.player])
            .for_each(|at| at.hash(hasher));
    }
}

impl Game for Level {
    type Position = Position;
    type Step = Direction;
    type Tables = Option<LevelLabeller>;

    fn start(&self) -> Position {
        let boxes_off_goals = self.boxes_off_goals();
        Position {
            level: (self.clone()).with_must_push(self.must_push && boxes_off_goals == 0),
            boxes_off_goals,
        }
    }

    fn is_solved(&self, position: &Position) -> bool {
        position.boxes_off_goals == 0 && !position.level.must_push
    }

    fn read(&self, answer: &str, lenient: bool) -> Result<Vec<Direction>, Rejection> {
        let steps = |spelled: &str| -> Result<Vec<_>, Rejection> {
            let letters = letters(spelled)?;
            Ok(letters.chars().filter_map(Direction::from_letter).collect())
        };
        let is_notation = |line: &str| line.trim().is_empty() || is_moves(line);
        if let Some(steps) = plain_steps(answer) {
            Ok(steps)
        } else if !lenient {
            steps(answer)
        } else if answer.lines().all(is_notation) {
            // `1) R` has only the symbols of run lengths, but is a list.
            steps(answer).or_else(|fault| steps(&loose_steps(answer).or(Err(fault))?))
        } else {
            steps(&loose_steps(answer)?)
        }
    }

    #[inline]
    fn write(&self, way: &Direction, answer: &mut String) {
        // The mask tells the compiler that the letter is one byte.
        answer.push(char::from(way.letter() as u8 & 0x7f));
    }

    fn spell(&self, position: &Position, way: &Direction) -> String {
        let made = step(&mut position.level.clone(), *way);
        made.map_or(way.letter(), |made| made.letter).into()
    }

    #[inline(always)]
    fn make(&self, position: &mut Position, way: &Direction) -> Effect {
        let Ok(made) = step(&mut position.level, *way) else {
            return Effect::Blocked;
        };
        if let Some(beyond) = made.pushed_to {
            position.boxes_off_goals += usize::from(self.squares[made.to].goal);
            position.boxes_off_goals -= usize::from(self.squares[beyond].goal);
            position.level.must_push = false;
        }
        Effect::Moved
    }

    fn choices(&self, _: &Position) -> Vec<Direction> {
        Direction::ALL.into()
    }

    fn solve_from(
        &self,
        position: &Position,
        goal: Goal,
        limits: &SearchLimits,
    ) -> Result<Option<String>, Limit> {
        limits.solve(&position.level, goal)
    }

    fn prove(
        &self,
        position: &Position,
        tables: &mut Self::Tables,
        limits: &SearchLimits,
    ) -> Result<bool, Limit> {
        // To the labeller a position with every box on a goal is solved, whatever it owes.
        if position.level.must_push {
            return Ok(self.solve_from(position, Goal::Any, limits)?.is_none());
        }
        let labeller = tables.get_or_insert_with(|| LevelLabeller::new(self));
        let label = labeller.label(&position.level, Question::IsDead, limits)?;
        Ok(label.distance == Distance::Dead)
    }

    fn measure(
        &self,
        position: &Position,
        cap: u32,
        known: &mut Distances<Self>,
        limits: &SearchLimits,
    ) -> Result<(), Limit> {
        if position.level.must_push {
            return known.measure_by_solver(self, position, limits);
        }
        let labeller = (known.tables).get_or_insert_with(|| LevelLabeller::new(self));
        let label = labeller.label(&position.level, Question::DistanceBelow(cap), limits)?;
        let found = match label.distance {
            Distance::Moves(moves) => {
                for (way, is_best) in Direction::ALL.iter().zip(label.best) {
                    let mut next = position.clone();
                    if self.make(&mut next, way) == Effect::Moved {
                        let bounds = match is_best {
                            true => Bounds::exactly(moves - 1),
                            false => Bounds::at_least(moves),
                        };
                        known.note(next, bounds);
                    }
                }
                Bounds::exactly(moves)
            }
            Distance::Dead => Bounds::DEAD,
            _ => Bounds::at_least(cap),
        };
        known.note(position.clone(), found);
        Ok(())
    }

    fn table_bytes(tables: &Self::Tables) -> usize {
        tables.as_ref().map_or(0, LevelLabeller::bytes)
    }
}
