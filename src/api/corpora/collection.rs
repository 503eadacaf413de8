//! Chosen puzzles as the contents of one file.

use std::any::Any;
use std::ops::ControlFlow;
use std::path::Path;
use std::str::FromStr;

use crate::api::{Error, Puzzle, SelectOptions};
use crate::family::{Registry, Rules, by_name};
use crate::puzzles::sokoban::{Anthology, Chosen};

/// How a collection is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CollectionFormat {
    /// The family's plain format, with the titles and nothing else.
    Plain,
    /// Sokoban's text format, with each level's author, comments and solutions, and the header.
    Sok,
    /// The same in Sokoban's XML format.
    Slc,
}

impl CollectionFormat {
    pub(crate) const ALL: [Self; 3] = [Self::Plain, Self::Sok, Self::Slc];

    /// The word for it in `--format`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Sok => "sok",
            Self::Slc => "slc",
        }
    }
}

impl FromStr for CollectionFormat {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        by_name(&Self::ALL, Self::name, ["format", "formats"], text)
    }
}

impl Registry {
    /// As [`select`](Self::select), but returns the chosen puzzles as one file, which is empty if there
    /// are none. Without a `format`, Sokoban levels are written as SOK and other puzzles as plain.
    /// It is UTF-8, except that SOK keeps names and notes in the encoding of their file.
    /// `on_invalid` sees each invalid instance.
    ///
    /// # Errors
    ///
    /// As `select`, and if one file of that format cannot hold the puzzles.
    pub fn select_file(
        &self,
        paths: &[impl AsRef<Path>],
        options: &SelectOptions,
        format: Option<CollectionFormat>,
        mut on_invalid: impl FnMut(Error) + Send,
    ) -> Result<Vec<u8>, Error> {
        // The input holds the copy of a pipe, which is read once more for its notes.
        let (input, mut puzzles) = (self.selection_input(paths, options)?, Vec::<Puzzle>::new());
        self.select_from(&input, options, |puzzle| {
            match puzzle {
                Ok(puzzle) => puzzles.push(puzzle),
                Err(error) => on_invalid(error),
            }
            match misfit(&puzzles) {
                Some(_) => ControlFlow::Break(()),
                None => ControlFlow::Continue(()),
            }
        })?;
        self.collection(&puzzles, &input.rules, format, options.best)
    }

    /// These puzzles as one file, as [`select_file`](Self::select_file) writes it. A Sokoban level
    /// gets its notes from the file that it was loaded from, which is read again.
    /// Of `options`, only `read` and `best` apply.
    ///
    /// # Errors
    ///
    /// If a rule is wrong, or one file of that format cannot hold the puzzles.
    pub fn collection_file(
        &self,
        puzzles: &[Puzzle],
        options: &SelectOptions,
        format: Option<CollectionFormat>,
    ) -> Result<Vec<u8>, Error> {
        let (_, rules) = self.scope_and_rules(&options.read)?;
        self.collection(puzzles, &rules, format, options.best)
    }

    fn collection(
        &self,
        puzzles: &[Puzzle],
        rules: &Rules,
        format: Option<CollectionFormat>,
        only_best: bool,
    ) -> Result<Vec<u8>, Error> {
        let mut prefixes = (1..=puzzles.len()).map(|length| &puzzles[..length]);
        if let Some([first, last]) = prefixes.find_map(misfit) {
            return Err(Error::invalid(format_args!(
                "one file cannot hold the instances of both {} and {}; choose with --family, or name the files",
                first.file(),
                last.file()
            )));
        }
        let Some(first) = puzzles.first() else {
            return Ok(Vec::new());
        };
        let levels =
            (format != Some(CollectionFormat::Plain)).then(|| anthology(puzzles, rules, only_best));
        match (format, levels.flatten()) {
            (Some(CollectionFormat::Slc), Some(levels)) => Ok(levels.slc().into()),
            (_, Some(levels)) => Ok(levels.sok()),
            (_, None) if only_best => Err(Error::invalid(
                "--best needs Sokoban levels in the format sok or slc",
            )),
            (None | Some(CollectionFormat::Plain), None) => {
                let family = self.family(first.family()).map_err(Error::invalid)?;
                let listed = puzzles.iter().map(|it| it.instance().listed(it.title()));
                let header =
                    (first.instance().needs_header()).then(|| family.header(puzzles.len() as u64));
                Ok((header.unwrap_or_default() + &String::from_iter(listed)).into())
            }
            (Some(format), None) => Err(Error::invalid(format_args!(
                "only Sokoban levels can be written as {}, and {} holds {}",
                format.name(),
                first.file(),
                first.family()
            ))),
        }
    }
}

/// The first puzzle and the last, if their formats differ.
fn misfit(puzzles: &[Puzzle]) -> Option<[&Puzzle; 2]> {
    let layout = |puzzle: &Puzzle| (puzzle.extension(), puzzle.instance().needs_header());
    Some([puzzles.first()?, puzzles.last()?]).filter(|[a, b]| layout(a) != layout(b))
}

/// `None` unless the puzzles are Sokoban levels.
fn anthology(puzzles: &[Puzzle], rules: &Rules, only_best: bool) -> Option<Anthology> {
    let chosen = puzzles.iter().map(|puzzle| {
        Some(Chosen {
            path: (!puzzle.item.file.is_data_set()).then_some(&puzzle.item.file.path),
            index: puzzle.index(),
            title: puzzle.title(),
            level: (puzzle.instance() as &dyn Any).downcast_ref()?,
            solutions: &puzzle.item.solutions,
        })
    });
    Some(Anthology::new(
        &chosen.collect::<Option<Vec<_>>>()?,
        rules,
        only_best,
    ))
}
