//! The tables that one run has taken up so far.

use std::cell::Cell;
use std::rc::Rc;

use super::Options;
use super::automaton::Automaton;
use super::deepening::Way;
use super::iteration::{Iteration, iteration};
use super::patterns::Patterns;
use super::stages::Stage;
use super::view::View;
use crate::puzzles::tiles::board::{Board, Shape};
use crate::search::{Budget, Limit, SharedTable};

/// What a search begins with: the Manhattan distance, and an automaton that only forbids undoing
/// the last step.
struct Plain {
    shape: Shape,
    hole: usize,
    patterns: Patterns,
    automaton: Automaton,
}

impl Plain {
    /// Setting it up takes as long as solving an 8-puzzle, so each thread keeps its last.
    fn of(board: &Board) -> Rc<Self> {
        thread_local! {
            static LAST: Cell<Option<Rc<Plain>>> = const { Cell::new(None) };
        }
        let (shape, views) = (board.shape, View::all(board, false));
        let hole = views[0].hole;
        let last = LAST
            .take()
            .filter(|last| (last.shape, last.hole) == (shape, hole));
        let plain = last.unwrap_or_else(|| {
            Rc::new(Self {
                shape,
                hole,
                patterns: Patterns::manhattan(shape, &views),
                automaton: Automaton::plain(shape),
            })
        });
        LAST.set(Some(plain.clone()));
        plain
    }
}

/// The databases for a search that goes one way, and the board and views that they are for.
struct Databases<'a> {
    way: Way,
    board: Board,
    views: Vec<View>,
    patterns: SharedTable<'a, Patterns>,
}

pub(super) struct Tables<'a> {
    board: &'a Board,
    plain: Rc<Plain>,
    automaton: Option<SharedTable<'a, Automaton>>,
    databases: Vec<Databases<'a>>,
}

impl<'a> Tables<'a> {
    pub(super) fn new(board: &'a Board) -> Self {
        Self {
            board,
            plain: Plain::of(board),
            automaton: None,
            databases: Vec::new(),
        }
    }

    /// Takes up the tables of `stage`, the most useful first. Those that do not fit are done without.
    pub(super) fn take_up(
        &mut self,
        stage: Stage,
        options: &Options,
        budget: &'a Budget,
    ) -> Result<(), Limit> {
        let (shape, series) = (self.board.shape, options.series);
        let databases = |way| {
            let mut board = self.board.clone();
            if way == Way::Backward {
                std::mem::swap(&mut board.start, &mut board.goal);
            }
            let views = View::all(&board, options.mirror);
            let patterns = Patterns::shared(shape, stage.grouping, &views, series, budget)?;
            Ok(Databases {
                way,
                board,
                views,
                patterns,
            })
        };
        let Some(forward) = if_it_fits(databases(Way::Forward))? else {
            return Ok(());
        };
        self.databases = vec![forward];
        let automaton = if_it_fits(Automaton::shared(shape, stage.sequences, series, budget))?;
        self.automaton = automaton.or(self.automaton.take());
        if stage.is_two_way {
            self.databases.extend(if_it_fits(databases(Way::Backward))?);
        }
        Ok(())
    }

    /// A search for each way that there are tables for.
    pub(super) fn searches(&self) -> Vec<(Way, Box<dyn Iteration + '_>)> {
        let automaton = self.automaton.as_deref().unwrap_or(&self.plain.automaton);
        if self.databases.is_empty() {
            let views = View::all(self.board, false);
            let search = iteration(self.board, &self.plain.patterns, automaton, &views);
            return vec![(Way::Forward, search)];
        }
        let databases = self.databases.iter();
        (databases.map(|it| {
            (
                it.way,
                iteration(&it.board, &it.patterns, automaton, &it.views),
            )
        }))
        .collect()
    }
}

fn if_it_fits<T>(tables: Result<T, Limit>) -> Result<Option<T>, Limit> {
    match tables {
        Err(Limit::Memory) => Ok(None),
        tables => tables.map(Some),
    }
}
