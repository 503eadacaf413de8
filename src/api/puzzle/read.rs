//! Puzzles from files and from text.

use std::io::Cursor;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::text_file;
use crate::api::{Error, Puzzle};
use crate::corpus::{Columns, Corpus, Item, Reader, Scope, read_text};
use crate::family::{Family, Registry, Rules, Source};

/// How input is read: the command's `--family`, `--rule` and `--column`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Read only this family, and read files of unknown extension as it. Text is Sokoban without it.
    pub family: Option<String>,
    /// The key and value of each rule, for boards that do not state it.
    pub rules: Vec<(String, String)>,
    /// The format of text, by the extension of its files, such as `slc`. The default is the family's
    /// plain format.
    pub extension: Option<String>,
    /// The field of a data set's records that holds the instance. Dots go into objects and lists.
    pub column: Option<String>,
    /// The field that holds the [title](Puzzle::title).
    pub title_column: Option<String>,
    /// The field that holds an answer, which becomes one of the [solutions](Puzzle::solutions).
    pub answer_column: Option<String>,
}

impl ReadOptions {
    /// The options that read the family called `name`.
    pub fn family(name: &str) -> Self {
        Self {
            family: Some(name.to_owned()),
            ..Self::default()
        }
    }

    /// The same options with one more rule.
    #[must_use]
    pub fn with_rule(mut self, key: &str, value: &str) -> Self {
        self.rules.push((key.to_owned(), value.to_owned()));
        self
    }

    /// The same options for a data set whose instances are in the field `name`.
    #[must_use]
    pub fn with_column(mut self, name: &str) -> Self {
        self.column = Some(name.to_owned());
        self
    }

    pub(crate) fn columns(&self) -> Columns {
        Columns {
            instance: self.column.clone(),
            title: self.title_column.clone(),
            answer: self.answer_column.clone(),
        }
    }
}

/// The files that some paths mean, and the rules to read them by.
pub(crate) struct Input {
    pub(crate) corpus: Corpus,
    pub(crate) rules: Rules,
}

impl Input {
    /// Gives `feed` each item in order, with the bytes that it was read from.
    pub(crate) fn stream(&self, feed: &mut dyn FnMut(Item, u64) -> ControlFlow<()>) {
        let mut reader = Reader::new(&self.rules).with_expected();
        let _ = self.corpus.files.iter().try_for_each(|file| {
            reader.read(file, &mut |item| {
                let bytes = item.bytes;
                feed(item, bytes)
            })
        });
    }
}

impl Registry {
    /// Every puzzle in these files and folders, which are searched as `puzzlemill run` searches
    /// them. With no path, those of the built-in corpus.
    ///
    /// # Errors
    ///
    /// If a path cannot be read, or at the first invalid instance. [`read`](Self::read) goes on.
    pub fn load(
        &self,
        paths: &[impl AsRef<Path>],
        options: &ReadOptions,
    ) -> Result<Vec<Puzzle>, Error> {
        let mut puzzles = Collector::default();
        self.read(paths, options, |puzzle| puzzles.add(puzzle))?;
        puzzles.finish()
    }

    /// Streams what [`load`](Self::load) collects, in little memory, until `visit` breaks. An
    /// invalid instance arrives as an error in its place, and costs no other.
    ///
    /// # Errors
    ///
    /// If an option is wrong or a path does not exist.
    pub fn read(
        &self,
        paths: &[impl AsRef<Path>],
        options: &ReadOptions,
        mut visit: impl FnMut(Result<Puzzle, Error>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let input = self.input(paths, options)?;
        input.stream(&mut |item, _| visit(Puzzle::from_item(item)));
        Ok(())
    }

    /// The one puzzle in `text`.
    ///
    /// # Errors
    ///
    /// If it is invalid, or if the text holds none or several.
    pub fn parse(&self, text: &str, options: &ReadOptions) -> Result<Puzzle, Error> {
        match <[Puzzle; 1]>::try_from(self.parse_all(text, options)?) {
            Ok([puzzle]) => Ok(puzzle),
            Err(puzzles) => Err(Error::invalid(format_args!(
                "the text holds {} instances, not one",
                puzzles.len()
            ))),
        }
    }

    /// Every puzzle in `text`, which is read as a file would be.
    ///
    /// # Errors
    ///
    /// If it holds none, or at the first invalid one.
    pub fn parse_all(&self, text: &str, options: &ReadOptions) -> Result<Vec<Puzzle>, Error> {
        let family = self
            .chosen_family(options)?
            .unwrap_or(self.default_family());
        parse_text(
            family,
            options.extension.as_deref(),
            &self.typed_rules(&options.rules)?,
            text,
        )
    }

    /// The one puzzle in a cell of a table, read as the field of a data set's record is. `text` may
    /// be a prompt with the board inside, or the JSON of a list of rows or of an array of cells.
    ///
    /// # Errors
    ///
    /// If it is invalid, or if the text holds none or several.
    pub fn parse_record(&self, text: &str, options: &ReadOptions) -> Result<Puzzle, Error> {
        let family = self
            .chosen_family(options)?
            .unwrap_or(self.default_family());
        let (rules, path) = (
            self.typed_rules(&options.rules)?,
            &text_file(family, None).path,
        );
        let entry = read_text(family, path, &rules, text).map_err(Error::invalid)?;
        let instance = entry.instance.map_err(Error::invalid)?;
        Ok(Puzzle::from_instance(family, instance))
    }

    pub(crate) fn input(
        &self,
        paths: &[impl AsRef<Path>],
        options: &ReadOptions,
    ) -> Result<Input, Error> {
        let (scope, rules) = self.scope_and_rules(options)?;
        let paths: Vec<PathBuf> = paths.iter().map(|path| path.as_ref().into()).collect();
        let corpus = Corpus::find(self, &paths, scope).map_err(Error::from_internal)?;
        Ok(Input { corpus, rules })
    }

    /// What `options` say of which files to read, and how.
    pub(crate) fn scope_and_rules(&self, options: &ReadOptions) -> Result<(Scope, Rules), Error> {
        let (family, columns) = (self.chosen_family(options)?, options.columns());
        Ok((Scope { family, columns }, self.typed_rules(&options.rules)?))
    }

    pub(crate) fn chosen_family(
        &self,
        options: &ReadOptions,
    ) -> Result<Option<&'static dyn Family>, Error> {
        let family = options.family.as_deref().map(|name| self.family(name));
        family.transpose().map_err(Error::invalid)
    }

    pub(crate) fn typed_rules(&self, pairs: &[(String, String)]) -> Result<Rules, Error> {
        let pairs = pairs.iter().map(|(key, value)| (key, value));
        Rules::from_pairs(self, pairs).map_err(Error::invalid)
    }
}

pub(crate) fn parse_text(
    family: &'static dyn Family,
    extension: Option<&str>,
    rules: &Rules,
    text: &str,
) -> Result<Vec<Puzzle>, Error> {
    let mut puzzles = Collector::default();
    let _ = Reader::new(rules).read_stream(
        &text_file(family, extension),
        family,
        Cursor::new(text.to_owned()),
        Source::without_companions,
        &mut |item| puzzles.add(Puzzle::from_item(item)),
    );
    puzzles.finish()
}

/// Gathers puzzles up to the first error.
#[derive(Default)]
struct Collector {
    puzzles: Vec<Puzzle>,
    error: Option<Error>,
}

impl Collector {
    fn add(&mut self, puzzle: Result<Puzzle, Error>) -> ControlFlow<()> {
        match puzzle {
            Ok(puzzle) => self.puzzles.push(puzzle),
            Err(error) => {
                self.error = Some(error);
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }

    fn finish(self) -> Result<Vec<Puzzle>, Error> {
        self.error.map_or(Ok(self.puzzles), Err)
    }
}
