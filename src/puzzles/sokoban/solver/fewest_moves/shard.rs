//! One part of the search's tables: the placements of the boxes that hash to it.

use std::hash::Hash;

use super::StepBoard;
use crate::puzzles::sokoban::solver::board::{PlayMode, Push};
use crate::puzzles::sokoban::solver::tables::{Arena, Table};
use crate::search::{Account, Budget, Limit};

/// The history of a position that no push has led to.
pub(super) const ROOT: u32 = u32::MAX;

/// Squares that the player first reaches at the current depth, all since the same push.
#[derive(Clone, Copy)]
pub(super) struct Wave<S> {
    players: S,
    box_set: u32,
    /// That push, as the number of its link times the number of shards, plus that of its shard.
    history: u32,
}

/// A push, and the history before it. Walks are not kept: the shortest are filled in at the end.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) push: Push,
    pub(super) earlier: u32,
}

/// The position after a push or a pull, on its way to the shard that it belongs to.
#[derive(Clone, Copy)]
pub(super) struct Arrival<S> {
    pub(super) boxes: S,
    pub(super) player: S,
    pub(super) link: Link,
}

/// For each placement of the boxes, the squares that the player has been on, by mode.
pub(crate) type BoxSets<S> = Table<S, [S; 2]>;

/// A shard's tables. They may outlive a run, so that the next need not allocate them.
pub(crate) struct Tables<S: Send + 'static> {
    pub(crate) box_sets: BoxSets<S>,
    pub(super) links: Arena<Link>,
    /// By mode, the waves of the last layer.
    pub(super) frontiers: [Arena<Wave<S>>; 2],
    next: Arena<Wave<S>>,
}

impl<S: Copy + Eq + Hash + Send + 'static> Tables<S> {
    pub(crate) const fn new() -> Self {
        Self {
            box_sets: BoxSets::new(),
            links: Arena::new(),
            frontiers: [Arena::new(), Arena::new()],
            next: Arena::new(),
        }
    }

    /// Ends a run.
    pub(super) fn release(&mut self) {
        self.box_sets.release();
        self.links.release();
        self.next.release();
        self.frontiers.iter_mut().for_each(Arena::release);
    }
}

/// Why a layer was left unfinished.
pub(super) enum Stop {
    /// The two sides have reached one position, with these histories, by mode.
    Met([u32; 2]),
    Limit(Limit),
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

pub(super) struct Shard<'a, T: StepBoard> {
    pub(super) board: &'a T,
    pub(super) tables: Tables<T::Set>,
    pub(super) freeze: bool,
    /// Which of how many shards this is.
    pub(super) index: u32,
    pub(super) count: u32,
    pub(super) budget: &'a Budget,
    pub(super) memory: Account<'a>,
}

impl<T: StepBoard> Shard<'_, T> {
    /// Adds the start of the level to the forward side's next layer.
    pub(super) fn start(&mut self, boxes: T::Set, players: T::Set) -> Result<(), Stop> {
        let box_set = self.number(boxes)?;
        self.visit(
            PlayMode::Push,
            Wave {
                players,
                box_set,
                history: ROOT,
            },
        )
    }

    /// Makes every move from the frontier of `mode`. Steps stay in this shard, and `deliver` gets the
    /// pushes or pulls.
    #[inline(always)]
    pub(super) fn expand(
        &mut self,
        mode: PlayMode,
        mut deliver: impl FnMut(&mut Self, Arrival<T::Set>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (board, mut meter) = (self.board, self.budget.meter());
        for at in 0..self.tables.frontiers[mode as usize].len() {
            meter.expand()?;
            let wave = self.tables.frontiers[mode as usize][at];
            let boxes = self.tables.box_sets.entries[wave.box_set as usize].0;
            let players = board.walk(boxes, wave.players);
            self.visit(mode, Wave { players, ..wave })?;
            board.push_or_pull(mode, boxes, wave.players, |push, boxes, player| {
                if mode == PlayMode::Push && self.freeze && board.froze(push, boxes) {
                    return Ok(());
                }
                let link = Link {
                    push,
                    earlier: wave.history,
                };
                deliver(
                    self,
                    Arrival {
                        boxes,
                        player,
                        link,
                    },
                )
            })?;
        }
        Ok(())
    }

    /// Adds a position of this shard to the next layer, if it is new.
    #[inline(always)]
    pub(super) fn receive(&mut self, mode: PlayMode, arrival: Arrival<T::Set>) -> Result<(), Stop> {
        let (box_set, players) = (self.number(arrival.boxes)?, arrival.player);
        if self.tables.box_sets.entries[box_set as usize].1[mode as usize] & players != T::EMPTY {
            return Ok(());
        }
        let history =
            self.tables.links.len() as u64 * u64::from(self.count) + u64::from(self.index);
        if history >= ROOT.into() {
            return Err(Limit::Memory.into());
        }
        self.tables.links.push(arrival.link, &mut self.memory)?;
        self.visit(
            mode,
            Wave {
                players,
                box_set,
                history: history as u32,
            },
        )
    }

    /// Makes the next layer the frontier of `mode`, and returns its waves.
    pub(super) fn end_layer(&mut self, mode: PlayMode) -> usize {
        let frontier = &mut self.tables.frontiers[mode as usize];
        std::mem::swap(frontier, &mut self.tables.next);
        self.tables.next.clear();
        frontier.len()
    }

    #[inline(always)]
    fn number(&mut self, boxes: T::Set) -> Result<u32, Limit> {
        let box_sets = &mut self.tables.box_sets;
        Ok(box_sets.number(boxes, [T::EMPTY; 2], &mut self.memory, self.budget)? as u32)
    }

    /// Adds what is new of `wave` to the next layer.
    #[inline(always)]
    fn visit(&mut self, mode: PlayMode, mut wave: Wave<T::Set>) -> Result<(), Stop> {
        let visited = &mut self.tables.box_sets.entries[wave.box_set as usize].1;
        let before = visited[mode as usize];
        visited[mode as usize] = before | wave.players;
        wave.players = (before | wave.players) ^ before;
        if wave.players & visited[mode.reversed() as usize] != T::EMPTY {
            return Err(self.meeting(mode, wave));
        }
        if wave.players != T::EMPTY {
            self.tables.next.push(wave, &mut self.memory)?;
        }
        Ok(())
    }

    #[cold]
    fn meeting(&self, mode: PlayMode, wave: Wave<T::Set>) -> Stop {
        let other = self.tables.frontiers[mode.reversed() as usize]
            .iter()
            .find(|other| other.box_set == wave.box_set && other.players & wave.players != T::EMPTY)
            .expect("the sides first meet in their last layers");
        let mut histories = [other.history; 2];
        histories[mode as usize] = wave.history;
        Stop::Met(histories)
    }
}
