//! Reproducible corpora, which may be filtered by difficulty and by shape.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::ops::ControlFlow;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::api::puzzle::read::parse_text;
use crate::api::{Cancel, Error, Puzzle};
use crate::corpus::catch_panic;
use crate::family::{Family, Fingerprint, Generator, Registry, Rules};
use crate::runner::Feed;

/// After this many candidates in a row have been turned down, the filter is taken to be hopeless.
const MAX_REJECTIONS: u64 = 10_000;

/// What to generate. The fields are the flags of `puzzlemill generate`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GenerateOptions {
    /// How many puzzles. The default is 1.
    pub count: u64,
    /// The same seed and options give the same puzzles on any machine.
    pub seed: u64,
    /// The puzzles to make at once. The default is the cores.
    pub jobs: Option<usize>,
    /// The key and value of each rule.
    pub rules: Vec<(String, String)>,
    /// The family's own options by their flags, as in `("boxes", "4")` and `("unique", "true")`.
    pub options: Vec<(String, String)>,
    /// Keep only puzzles of at least this [difficulty](Puzzle::difficulty).
    pub min_difficulty: Option<f64>,
    /// Keep only puzzles of at most this difficulty.
    pub max_difficulty: Option<f64>,
    /// Keep one puzzle of each [shape](Puzzle::shape), wherever its player stands.
    pub distinct: bool,
    /// Stops the work from another thread, once the puzzles under way are made.
    pub cancel: Cancel,
}

impl Default for GenerateOptions {
    fn default() -> Self {
        Self {
            count: 1,
            seed: 0,
            jobs: None,
            rules: Vec::new(),
            options: Vec::new(),
            min_difficulty: None,
            max_difficulty: None,
            distinct: false,
            cancel: Cancel::default(),
        }
    }
}

impl Registry {
    /// The solvable puzzles that `puzzlemill generate` prints for these options.
    ///
    /// # Errors
    ///
    /// If an option is wrong or cannot be met, or if it is cancelled.
    pub fn generate(&self, family: &str, options: &GenerateOptions) -> Result<Vec<Puzzle>, Error> {
        self.generate_watched(family, options, |_| ())
    }

    /// As [`generate`](Self::generate), and tells `watch`, perhaps on another thread, how many
    /// puzzles there are so far: 0 at first, and then after each.
    ///
    /// # Errors
    ///
    /// As [`generate`](Self::generate).
    pub fn generate_watched(
        &self,
        family: &str,
        options: &GenerateOptions,
        mut watch: impl FnMut(u64) + Send,
    ) -> Result<Vec<Puzzle>, Error> {
        let typed = (options.options.iter()).map(|(key, value)| (key.as_str(), OsStr::new(value)));
        let generation = self.generation(family, typed, options)?;
        let (mut file, mut made) = (String::new(), 0);
        generation.write(|text| {
            file += text;
            watch(made);
            made += 1;
            ControlFlow::Continue(())
        })?;
        match options.count {
            0 => Ok(Vec::new()),
            _ => parse_text(generation.family, None, &generation.rules, &file),
        }
    }

    /// Checks a request, in which `typed` stands for the family's own options.
    pub(crate) fn generation<'a>(
        &self,
        family: &str,
        typed: impl IntoIterator<Item = (&'a str, &'a OsStr)>,
        options: &'a GenerateOptions,
    ) -> Result<Generation<'a>, Error> {
        let family = self.family(family).map_err(Error::invalid)?;
        let lacks = |what| Error::invalid(format_args!("{} has no {what}", family.name()));
        let info = family.generator().ok_or_else(|| lacks("generator"))?;
        if options.rates() && family.difficulty_measure().is_none() {
            return Err(lacks("measure of difficulty"));
        }
        if options.difficulties().is_empty() {
            return Err(Error::invalid(
                "the least difficulty has to be a number no greater than the most",
            ));
        }
        let rules = self.typed_rules(&options.rules)?;
        Ok(Generation {
            generator: info.configure(typed, &rules).map_err(Error::invalid)?,
            family,
            rules,
            options,
        })
    }
}

impl GenerateOptions {
    fn rates(&self) -> bool {
        self.min_difficulty.is_some() || self.max_difficulty.is_some()
    }

    fn difficulties(&self) -> std::ops::RangeInclusive<f64> {
        self.min_difficulty.unwrap_or(f64::MIN)..=self.max_difficulty.unwrap_or(f64::MAX)
    }
}

/// A corpus that is ready to be made.
pub(crate) struct Generation<'a> {
    family: &'static dyn Family,
    rules: Rules,
    generator: Box<dyn Generator>,
    options: &'a GenerateOptions,
}

/// An instance that the filters have yet to pass. What no filter asks for is not measured.
struct Candidate {
    text: String,
    difficulty: Option<f64>,
    identity: Option<Fingerprint>,
}

impl Generation<'_> {
    /// Gives `write` the header, and then each instance. Candidates are judged in order,
    /// so the file does not depend on the threads, and a larger count only adds to it.
    pub(crate) fn write(
        &self,
        mut write: impl FnMut(&str) -> ControlFlow<()> + Send,
    ) -> Result<(), Error> {
        let options = self.options;
        if write(&self.family.header(options.count)).is_break() || options.count == 0 {
            return Ok(());
        }
        let is_filtered = options.rates() || options.distinct;
        let last = if is_filtered { u64::MAX } else { options.count };
        let numbers = |feed: &mut Feed<u64>| {
            let _ = (1..=last).try_for_each(|number| feed(number, 0));
        };
        let make = |number| {
            let made = catch_panic(|| self.candidate(number, is_filtered)).and_then(|made| made);
            made.map_err(|why| Error::invalid(format_args!("instance {number}: {why}")))
        };
        let (mut filter, mut failure) = (Filter::new(options), None);
        options
            .cancel
            .map_in_order(options.jobs, numbers, make, |candidate| {
                match candidate.and_then(|candidate| filter.judge(candidate)) {
                    Ok(Some(text)) => write(&text)?,
                    Ok(None) => {}
                    Err(error) => failure = Some(error),
                }
                if failure.is_some() || filter.kept == options.count {
                    return ControlFlow::Break(());
                }
                ControlFlow::Continue(())
            })?;
        failure.map_or(Ok(()), Err)
    }

    fn candidate(&self, number: u64, is_filtered: bool) -> Result<Candidate, String> {
        let mut random = ChaCha8Rng::seed_from_u64(self.options.seed);
        random.set_stream(number);
        let mut candidate = Candidate {
            text: self.generator.instance(number, &mut random)?,
            difficulty: None,
            identity: None,
        };
        if is_filtered {
            let file = self.family.header(1) + &candidate.text;
            let puzzles = parse_text(self.family, None, &self.rules, &file)
                .map_err(|error| error.to_string())?;
            let instance = puzzles[0].instance();
            candidate.difficulty = self
                .options
                .rates()
                .then(|| instance.difficulty())
                .flatten();
            candidate.identity = self.options.distinct.then(|| instance.identity());
        }
        Ok(candidate)
    }
}

/// Decides which candidates are kept, and when to give up.
struct Filter<'a> {
    options: &'a GenerateOptions,
    seen: HashSet<Fingerprint>,
    kept: u64,
    /// The candidates that have been turned down since one was kept.
    rejections: u64,
    /// The least and the greatest difficulty so far.
    spread: Option<(f64, f64)>,
}

impl<'a> Filter<'a> {
    fn new(options: &'a GenerateOptions) -> Self {
        Self {
            options,
            seen: HashSet::new(),
            kept: 0,
            rejections: 0,
            spread: None,
        }
    }

    /// The candidate's text, if it is kept.
    fn judge(&mut self, candidate: Candidate) -> Result<Option<String>, Error> {
        let mut fits = !self.options.rates();
        if let Some(difficulty) = candidate.difficulty {
            let (least, most) = self.spread.unwrap_or((difficulty, difficulty));
            self.spread = Some((least.min(difficulty), most.max(difficulty)));
            fits = self.options.difficulties().contains(&difficulty);
        }
        if fits && (candidate.identity).is_none_or(|identity| self.seen.insert(identity)) {
            (self.kept, self.rejections) = (self.kept + 1, 0);
            return Ok(Some(candidate.text));
        }
        self.rejections += 1;
        if self.rejections < MAX_REJECTIONS {
            return Ok(None);
        }
        let cause = match self.spread {
            Some((least, most)) => {
                format!("these options gave difficulties from {least} to {most}")
            }
            None => "these options give too few different instances".to_owned(),
        };
        Err(Error::invalid(format_args!(
            "found {} of {} instances, and then none among {MAX_REJECTIONS} candidates: {cause}",
            self.kept, self.options.count
        )))
    }
}
