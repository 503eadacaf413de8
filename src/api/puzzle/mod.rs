//! An instance of any family.

mod lists;
pub(super) mod read;
mod transfer;

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use crate::api::Error;
use crate::api::custom::family::downcast;
use crate::corpus::{CorpusFile, Item};
use crate::family::{Family, Instance};
use crate::puzzles::sokoban::{Sokoban, api::Level};

/// One well-formed puzzle of any family, and where it came from. A clone is cheap.
///
/// [`Registry::load`](crate::Registry::load) and [`Registry::parse`](crate::Registry::parse) make
/// them.
#[derive(Clone)]
pub struct Puzzle {
    /// Its instance is never a fault.
    pub(super) item: Arc<Item>,
    pub(super) family: &'static dyn Family,
    /// What [`Self::with_origin`] put in the place of the item's own.
    pub(super) origin: Option<Arc<Origin>>,
}

pub(super) struct Origin {
    pub(super) file: String,
    pub(super) index: u64,
    pub(super) title: String,
}

impl Puzzle {
    /// The puzzle of `item`, or its fault with the file and line.
    pub(crate) fn from_item(item: Item) -> Result<Self, Error> {
        item.instance().map_err(|(_, why)| Error::invalid(why))?;
        Ok(Self {
            family: item.file.family.expect("a family has read the instance"),
            item: Arc::new(item),
            origin: None,
        })
    }

    /// A puzzle that was made in memory, so nothing is known of its answer.
    pub(super) fn from_instance(family: &'static dyn Family, instance: Arc<dyn Instance>) -> Self {
        let item = Item {
            file: text_file(family, None),
            index: 1,
            title: String::new(),
            instance: Ok(instance),
            expected: None,
            solutions: Vec::new(),
            replies: Vec::new(),
            bytes: 0,
        };
        Self::from_item(item).expect("the item holds an instance")
    }

    pub(crate) fn instance(&self) -> &dyn Instance {
        (self.item.instance.as_deref()).expect("a puzzle is made only of an instance")
    }

    /// The name of its family, such as `sokoban`.
    pub fn family(&self) -> &'static str {
        self.family.name()
    }

    /// The path of its file, or `<text>` if it has none.
    pub fn file(&self) -> &str {
        (self.origin.as_ref()).map_or(&self.item.file.label, |origin| &origin.file)
    }

    /// Its position in its file, from 1.
    pub fn index(&self) -> u64 {
        (self.origin.as_ref()).map_or(self.item.index, |origin| origin.index)
    }

    /// Its title, which may be empty.
    pub fn title(&self) -> &str {
        (self.origin.as_ref()).map_or(&self.item.title, |origin| &origin.title)
    }

    /// The same puzzle with another file, index and title, which its rows will carry.
    #[must_use]
    pub fn with_origin(
        mut self,
        file: impl Into<String>,
        index: u64,
        title: impl Into<String>,
    ) -> Self {
        let (file, title) = (file.into(), title.into());
        self.origin = Some(Arc::new(Origin { file, index, title }));
        self
    }

    /// The solutions that its file stores with it, unverified.
    pub fn solutions(&self) -> &[String] {
        &self.item.solutions
    }

    /// A hash of all that decides its answer, the same in every format and release.
    pub fn fingerprint(&self) -> String {
        self.instance().fingerprint().to_string()
    }

    /// A hash that is the same for its rotations and reflections, if its family has one.
    pub fn shape(&self) -> Option<String> {
        Some(self.instance().shape()?.to_string())
    }

    /// How hard it is: higher is harder, and puzzles of one shape are equally hard. `None` if it is
    /// found to be unsolvable, or if its family has no measure. Each call does a short search.
    pub fn difficulty(&self) -> Option<f64> {
        self.instance().difficulty()
    }

    /// Its text in its family's plain format, which [`Registry::parse`](crate::Registry::parse)
    /// reads back.
    pub fn plain(&self) -> String {
        self.instance().plain()
    }

    /// The [extension](crate::ReadOptions::extension) of a file that holds its [plain](Self::plain) text.
    pub fn extension(&self) -> &'static str {
        (self.instance().own_extension()).unwrap_or(self.family.extensions()[0])
    }

    /// Its board for a terminal, with `answer` if that is a solution.
    pub fn draw(&self, answer: Option<&str>) -> String {
        let instance = self.instance();
        instance.draw(answer.filter(|answer| instance.verify(answer).is_ok()))
    }

    /// The puzzle that is left once `moves` have been played. Its answers go on from there.
    ///
    /// # Errors
    ///
    /// If a move is illegal, or if the family cannot state a position in mid-game. Sokoban, tiles,
    /// jugs and link can.
    pub fn after(&self, moves: &str) -> Result<Self, Error> {
        let rest = self.instance().after(moves).map_err(Error::invalid)?;
        Ok(Self::from_instance(self.family, rest.into()).with_origin(
            self.file(),
            self.index(),
            self.title(),
        ))
    }

    /// The puzzle as its family's own type, if that is `P`: a [`Level`], or a
    /// [`CustomPuzzle`](crate::CustomPuzzle).
    pub fn downcast<P: Any>(&self) -> Option<&P> {
        downcast(self.instance())
    }
}

/// What stands for the file of text that is in memory. The default extension is the plain one.
pub(super) fn text_file(family: &'static dyn Family, extension: Option<&str>) -> Arc<CorpusFile> {
    Arc::new(
        CorpusFile::new(
            "<text>".into(),
            format!("text.{}", extension.unwrap_or(family.extensions()[0])).into(),
            Some(family),
        )
        .named(),
    )
}

impl From<Level> for Puzzle {
    fn from(level: Level) -> Self {
        Self::from_instance(&Sokoban, Arc::new(level))
    }
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Puzzle({} {} #{})",
            self.family(),
            self.file(),
            self.index()
        )
    }
}
