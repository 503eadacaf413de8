//! The fewest moves, by breadth-first search from both ends.
//!
//! A bound on pushes says little about moves, so there is none. Instead all the squares that the
//! player reaches at one depth among the same boxes advance together, as one bitboard. Layers are
//! finished whole, so the first meeting of the two sides is a shortest solution.

mod terrain;

use std::hash::Hash;

pub(super) use self::terrain::{Terrain, as_push};
use super::board::{PlayMode, Push};
use super::tables::{Arena, Table};
use crate::search::{Account, Budget, Limit};

/// Squares that the player first reaches at the current depth, all since the same push.
#[derive(Clone, Copy)]
struct Wave<S> {
    players: S,
    box_set: u32,
    history: u32,
}

/// A push, and the one before it. Walks are not kept: the shortest are filled in at the end.
#[derive(Clone, Copy)]
struct Link {
    push: Push,
    earlier: u32,
}

const ROOT: u32 = u32::MAX;

/// For each placing of the boxes, the squares that the player has been on, by mode.
pub(super) type BoxSets<S> = Table<S, [S; 2]>;

pub(super) struct Tables<S: Send + 'static> {
    pub(super) box_sets: BoxSets<S>,
    links: Arena<Link>,
    frontiers: [Arena<Wave<S>>; 2],
    next: Arena<Wave<S>>,
}

impl<S: Copy + Eq + Hash + Send + 'static> Tables<S> {
    pub(super) const fn new() -> Self {
        Self {
            box_sets: BoxSets::new(),
            links: Arena::new(),
            frontiers: [Arena::new(), Arena::new()],
            next: Arena::new(),
        }
    }
}

/// The pushes of a solution with the fewest moves, or `None` if there is no solution.
pub(super) fn search<T: Terrain>(
    terrain: &T,
    tables: &mut Tables<T::Set>,
    freeze: bool,
    budget: &Budget,
) -> Result<Option<Vec<Push>>, Limit> {
    let found = Search {
        terrain,
        tables,
        freeze,
        budget,
        memory: budget.account(),
    }
    .run();
    tables.box_sets.release();
    tables.links.release();
    tables.next.release();
    tables.frontiers.iter_mut().for_each(Arena::release);
    found
}

struct Search<'a, T: Terrain> {
    terrain: &'a T,
    tables: &'a mut Tables<T::Set>,
    freeze: bool,
    budget: &'a Budget,
    memory: Account<'a>,
}

/// Why a layer was left unfinished.
enum Stop<S> {
    Met(PlayMode, Wave<S>),
    Limit(Limit),
}

impl<S> From<Limit> for Stop<S> {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl<T: Terrain> Search<'_, T> {
    fn run(mut self) -> Result<Option<Vec<Push>>, Limit> {
        match self.spread() {
            Ok(()) => Ok(None),
            Err(Stop::Met(mode, wave)) => Ok(Some(self.pushes(mode, wave))),
            Err(Stop::Limit(limit)) => Err(limit),
        }
    }

    fn spread(&mut self) -> Result<(), Stop<T::Set>> {
        let mut meter = self.budget.meter();
        let (boxes, players) = self.terrain.root(PlayMode::Push);
        let box_set =
            self.tables
                .box_sets
                .number(boxes, [T::EMPTY; 2], &mut self.memory, self.budget)?;
        self.visit(
            PlayMode::Push,
            Wave {
                players,
                box_set: box_set as u32,
                history: ROOT,
            },
        )?;
        self.end_layer(PlayMode::Push);
        // The backward side opens with a pull, because a solution ends with a push even where the
        // level starts solved.
        let (boxes, players) = self.terrain.root(PlayMode::Pull);
        self.shove(PlayMode::Pull, boxes, players, ROOT)?;
        self.end_layer(PlayMode::Pull);
        loop {
            let [forward, backward] = &self.tables.frontiers;
            let (mode, waves) = if forward.len() <= backward.len() {
                (PlayMode::Push, forward.len())
            } else {
                (PlayMode::Pull, backward.len())
            };
            if waves == 0 {
                return Ok(());
            }
            for at in 0..waves {
                meter.expand()?;
                let wave = self.tables.frontiers[mode as usize][at];
                let boxes = self.tables.box_sets.entries[wave.box_set as usize].0;
                self.visit(
                    mode,
                    Wave {
                        players: self.terrain.walk(boxes, wave.players),
                        ..wave
                    },
                )?;
                self.shove(mode, boxes, wave.players, wave.history)?;
            }
            meter.generate(self.tables.next.len());
            self.end_layer(mode);
        }
    }

    fn end_layer(&mut self, mode: PlayMode) {
        std::mem::swap(
            &mut self.tables.frontiers[mode as usize],
            &mut self.tables.next,
        );
        self.tables.next.clear();
    }

    #[inline(always)]
    fn shove(
        &mut self,
        mode: PlayMode,
        boxes: T::Set,
        players: T::Set,
        earlier: u32,
    ) -> Result<(), Stop<T::Set>> {
        let terrain = self.terrain;
        terrain.shove(mode, boxes, players, |push, boxes, players| {
            if mode == PlayMode::Push && self.freeze && terrain.froze(push, boxes) {
                return Ok(());
            }
            let tables = &mut *self.tables;
            let box_set =
                tables
                    .box_sets
                    .number(boxes, [T::EMPTY; 2], &mut self.memory, self.budget)?;
            if tables.box_sets.entries[box_set].1[mode as usize] & players != T::EMPTY {
                return Ok(());
            }
            let history = tables.links.len() as u32;
            tables
                .links
                .push(Link { push, earlier }, &mut self.memory)?;
            self.visit(
                mode,
                Wave {
                    players,
                    box_set: box_set as u32,
                    history,
                },
            )
        })
    }

    /// Adds what is new of `wave` to the next layer.
    #[inline(always)]
    fn visit(&mut self, mode: PlayMode, mut wave: Wave<T::Set>) -> Result<(), Stop<T::Set>> {
        let visited = &mut self.tables.box_sets.entries[wave.box_set as usize].1;
        let before = visited[mode as usize];
        visited[mode as usize] = before | wave.players;
        wave.players = (before | wave.players) ^ before;
        if wave.players & visited[mode.reversed() as usize] != T::EMPTY {
            return Err(Stop::Met(mode, wave));
        }
        if wave.players != T::EMPTY {
            self.tables.next.push(wave, &mut self.memory)?;
        }
        Ok(())
    }

    fn pushes(&self, mode: PlayMode, wave: Wave<T::Set>) -> Vec<Push> {
        let other = self.tables.frontiers[mode.reversed() as usize]
            .iter()
            .find(|other| other.box_set == wave.box_set && other.players & wave.players != T::EMPTY)
            .expect("the sides first meet in their last layers");
        let trail = |history: u32| {
            let link = |at: u32| self.tables.links.get(at as usize);
            std::iter::successors(link(history), move |last| link(last.earlier))
                .map(|link| link.push)
        };
        let (forward, backward) = if mode == PlayMode::Push {
            (&wave, other)
        } else {
            (other, &wave)
        };
        let mut pushes: Vec<Push> = trail(forward.history).collect();
        pushes.reverse();
        pushes.extend(trail(backward.history));
        pushes
    }
}
