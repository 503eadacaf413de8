//! A breadth-first walk of a whole state space, a layer at a time, that can be saved and resumed.
//!
//! States are arrays of words here, so each engine is compiled once for all families. The engines
//! differ in how they tell that a state is new:
//!
//! | Engine | Serves a space | Keeps |
//! |---|---|---|
//! | [`sweep`] | that is [`Bipartite`] | A bit for each state, which holds the last two layers |
//! | [`numbered`] | whose states are small numbers | A bit for each number, and a list of the last layer |
//! | [`hashed`] | of any kind | The last two layers if moves can be undone, and else every state |

mod hashed;
mod numbered;
mod set;
mod sweep;
#[cfg(test)]
mod tests;
mod words;

use std::io::{self, Read, Write};

use super::{Account, Budget, Limit};
use hashed::Hashed;
use numbered::Numbered;
use sweep::Sweep;
pub(crate) use sweep::{Bipartite, Place, shortest_path};
use words::{read_number, read_words, write_number, write_words};

/// A state space whose states are all arrays of the same number of words.
pub(crate) trait Space: Sync {
    fn start(&self) -> Vec<u64>;

    /// Appends the words of each successor of `state` to `successors`.
    fn expand(&self, state: &[u64], successors: &mut Vec<u64>) -> Result<(), Limit>;

    /// Whether each move can be undone by one move.
    fn is_reversible(&self) -> bool {
        false
    }

    /// Whether no move leads from a state to another of the same layer.
    fn always_changes_layer(&self) -> bool {
        false
    }

    /// A number that every state is below, if states are single words without large gaps.
    fn numbers(&self) -> Option<u64> {
        None
    }

    /// The same space in blocks of bits, if it can be laid out so.
    fn bipartite(&self) -> Option<&dyn Bipartite> {
        None
    }

    /// Memory that a whole walk is known to need more than.
    fn least_bytes(&self) -> Option<u64> {
        None
    }
}

/// One way to keep the layers. After an error it still holds the last whole layer, to be saved.
trait Engine {
    /// Goes on to the next layer and returns its size. If that is 0, it stays at the last layer.
    fn advance(&mut self) -> Result<u64, Limit>;

    /// Shows `visit` each state of the last whole layer.
    fn each_state(&self, visit: &mut dyn FnMut(&[u64]) -> Result<(), Limit>) -> Result<(), Limit>;

    fn save(&self, file: &mut dyn Write) -> io::Result<()>;

    /// Takes up what [`Self::save`] wrote, in place of the start.
    fn load(&mut self, file: &mut dyn Read) -> Result<(), LoadError>;
}

/// Why a saved walk cannot be taken up.
#[derive(Debug, thiserror::Error)]
pub(crate) enum LoadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Limit(#[from] Limit),
}

/// The numbers stand in saved walks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Method {
    Hashed = 0,
    Numbered = 1,
    Sweep = 2,
}

impl Method {
    /// The quickest first.
    const ALL: [Self; 3] = [Self::Sweep, Self::Numbered, Self::Hashed];

    /// The engine at the start of `space`, or `None` if it does not serve that space.
    fn start<'a>(
        self,
        space: &'a dyn Space,
        budget: &'a Budget,
    ) -> Option<Result<Box<dyn Engine + 'a>, Limit>> {
        fn boxed<'a>(engine: impl Engine + 'a) -> Box<dyn Engine + 'a> {
            Box::new(engine)
        }
        Some(match self {
            Self::Hashed => Hashed::new(space, budget).map(boxed),
            Self::Numbered => Numbered::new(space, space.numbers()?, budget).map(boxed),
            Self::Sweep => Sweep::new(space.bipartite()?, &space.start(), budget).map(boxed),
        })
    }
}

/// The memory that a walk of a whole space takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MemoryNeed {
    /// About so many bytes.
    About(u64),
    /// More than so many bytes.
    MoreThan(u64),
}

impl MemoryNeed {
    /// The need of `space`, where it is known beforehand.
    pub(crate) fn of(space: &dyn Space) -> Option<Self> {
        match space.bipartite() {
            Some(blocks) => Some(Self::About(Sweep::bytes(blocks))),
            None => space.least_bytes().map(Self::MoreThan),
        }
    }
}

/// A walk that has counted some layers.
pub(crate) struct Walk<'a> {
    method: Method,
    engine: Box<dyn Engine + 'a>,
    /// The number of states in each whole layer.
    sizes: Vec<u64>,
    is_complete: bool,
    /// The words of a state.
    words: usize,
    memory: Account<'a>,
    budget: &'a Budget,
}

impl<'a> Walk<'a> {
    /// A walk at layer 0, by the quickest engine that fits in the memory limit.
    pub(crate) fn new(space: &'a dyn Space, budget: &'a Budget) -> Result<Self, Limit> {
        let start = |method| Self::by(method, space, budget)?.ok();
        Method::ALL.into_iter().find_map(start).ok_or(Limit::Memory)
    }

    fn by(method: Method, space: &'a dyn Space, budget: &'a Budget) -> Option<Result<Self, Limit>> {
        Some(method.start(space, budget)?.map(|engine| Self {
            method,
            engine,
            sizes: vec![1],
            is_complete: false,
            words: space.start().len(),
            memory: budget.account(),
            budget,
        }))
    }

    /// Takes up a walk of the same space that [`Self::save`] wrote.
    pub(crate) fn load(
        space: &'a dyn Space,
        budget: &'a Budget,
        file: &mut dyn Read,
    ) -> Result<Self, LoadError> {
        let number = read_number(file)?;
        let method = Method::ALL.into_iter().find(|&it| it as u64 == number);
        let unknown = || io::Error::other("its method is unknown");
        let (mut method, mut sizes) = (method.ok_or_else(unknown)?, Vec::new());
        let (is_complete, words) = (read_number(file)? != 0, space.start().len());
        read_words(file, &mut sizes)?;
        // A walk that began with too little memory for the bitmaps moves to them once they fit.
        let blocks = space.bipartite().filter(|_| method == Method::Hashed);
        let engine: Box<dyn Engine> = match blocks.map(|it| Sweep::new(it, &space.start(), budget))
        {
            Some(Ok(mut sweep)) => {
                sweep.load_hashed(file, words, sizes.len() as u64 - 1)?;
                method = Method::Sweep;
                Box::new(sweep)
            }
            _ => {
                let mut engine = method.start(space, budget).ok_or_else(unknown)??;
                engine.load(file)?;
                engine
            }
        };
        let mut memory = budget.account();
        memory.take(size_of_val(&sizes[..]))?;
        Ok(Self {
            method,
            engine,
            sizes,
            is_complete,
            words,
            memory,
            budget,
        })
    }

    pub(crate) fn save(&self, file: &mut dyn Write) -> io::Result<()> {
        write_number(file, self.method as u64)?;
        write_number(file, self.is_complete.into())?;
        write_words(file, &self.sizes)?;
        self.engine.save(file)
    }

    /// The number of states at each depth so far.
    pub(crate) fn sizes(&self) -> &[u64] {
        &self.sizes
    }

    /// Whether it is known that no state lies beyond the last layer.
    pub(crate) fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Counts one more layer, or finds that there is none. After an error, the walk can be read
    /// and saved, but not advanced.
    pub(crate) fn advance(&mut self) -> Result<(), Limit> {
        self.memory.reserve(&mut self.sizes, 1)?;
        match self.engine.advance()? {
            0 => self.is_complete = true,
            size => self.sizes.push(size),
        }
        Ok(())
    }

    /// Shows `visit` the states of the last whole layer, in an order that depends on nothing else.
    pub(crate) fn each_farthest<E: From<Limit>>(
        &self,
        mut visit: impl FnMut(&[u64]) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut memory, mut words) = (self.budget.account(), Vec::new());
        let count = self.sizes[self.sizes.len() - 1] as usize;
        memory.reserve(&mut words, count * self.words)?;
        memory.take(count * size_of::<&[u64]>())?;
        self.engine.each_state(&mut |state| {
            words.extend_from_slice(state);
            Ok(())
        })?;
        let mut states: Vec<_> = words.chunks(self.words).collect();
        states.sort_unstable();
        states.into_iter().try_for_each(&mut visit)
    }
}
