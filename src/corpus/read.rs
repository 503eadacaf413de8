//! Streams files as numbered items, with their known answers. Nothing that goes wrong in a file
//! costs more than one item.

use std::cell::Cell;
use std::collections::HashSet;
use std::fs;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::CorpusFile;
use super::expected::{self, Answers};
use super::find::MAX_SKIPPED_LABELS;
use super::records::{self, Format, Reply};
use crate::family::{Entry, Expected, Family, InputError, Instance, Rules, Source};
use crate::files::{self, Archive};

/// What a file's first item is taken to have read elsewhere, so that few maps wait in memory at once.
const COMPANION_BYTES: u64 = 3 << 20;

/// An instance, or what stands in its place.
pub(crate) struct Item {
    pub(crate) file: Arc<CorpusFile>,
    /// The position in the file, from 1.
    pub(crate) index: u64,
    pub(crate) title: String,
    pub(crate) instance: Result<Arc<dyn Instance>, Fault>,
    pub(crate) expected: Option<Box<Expected>>,
    /// Solutions stored with the instance.
    pub(crate) solutions: Vec<String>,
    /// The answers of its record, empty ones too, if the reader [keeps them](Reader::with_replies).
    pub(crate) replies: Vec<Reply>,
    /// The input read since the item before, which tells a huge instance from a small one.
    pub(crate) bytes: u64,
}

/// Why an item is no instance.
#[derive(Debug)]
pub(crate) enum Fault {
    Invalid(InputError),
    /// A file that the command line names holds none.
    Empty,
    /// The reader panicked.
    Crashed(String),
}

impl Item {
    fn faulty(file: &Arc<CorpusFile>, index: u64, fault: Fault) -> Self {
        Self {
            file: file.clone(),
            index,
            title: String::new(),
            instance: Err(fault),
            expected: None,
            solutions: Vec::new(),
            replies: Vec::new(),
            bytes: 0,
        }
    }
}

impl Fault {
    /// The fault in words, after `file` and the line.
    pub(crate) fn describe(&self, file: &str) -> String {
        match self {
            Self::Invalid(error) => format!("{file}:{error}"),
            Self::Empty => format!("{file}:1: no instance found"),
            Self::Crashed(message) => format!("{file}: the reader {message}"),
        }
    }
}

/// Runs `work`, and describes its panic if there is one.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        let message = message.or(panic.downcast_ref::<&str>().copied());
        format!("panicked: {}", message.unwrap_or("no message"))
    })
}

type ItemSink<'a> = dyn FnMut(Item) -> ControlFlow<()> + 'a;

/// Reads one file after another.
#[derive(Default)]
pub(crate) struct Reader {
    rules: Rules,
    checks_answers: bool,
    keeps_replies: bool,
    /// The known answers of the last folder that had any.
    answers: (PathBuf, Answers),
    /// The broken `expected.csv` files that already have their item.
    reported: HashSet<PathBuf>,
    /// Files that held no instance.
    pub(crate) skipped: u64,
    /// The labels of the first of them.
    pub(crate) skipped_labels: Vec<String>,
    pub(crate) warnings: Vec<String>,
}

impl Reader {
    pub(crate) fn new(rules: &Rules) -> Self {
        Self {
            rules: rules.clone(),
            ..Self::default()
        }
    }

    /// Also reads `expected.csv`. One with a mistake in it becomes an invalid item.
    pub(crate) fn with_expected(mut self) -> Self {
        self.checks_answers = true;
        self
    }

    /// Gives an item the answers of `--answer-column` as its replies, and not as its solutions.
    pub(crate) fn with_replies(mut self) -> Self {
        self.keeps_replies = true;
        self
    }

    pub(crate) fn read(&mut self, file: &Arc<CorpusFile>, sink: &mut ItemSink) -> ControlFlow<()> {
        let unlisted = || io::Error::other("cannot be listed");
        let opened = match file.family {
            Some(family) => files::open_stored(&file.path).map(|input| (family, input)),
            None if file.path.is_file() => Archive::open(&file.path).and(Err(unlisted())),
            None => fs::read_dir(&file.path).and(Err(unlisted())),
        };
        match opened {
            Ok((family, input)) => self.read_stream(file, family, input, |source| source, sink),
            Err(error) => sink(Item::faulty(
                file,
                1,
                Fault::Invalid(InputError::new(1, error)),
            )),
        }
    }

    /// Reads `input` as if it were the stored bytes of `file`, from the source that `adapt` returns.
    pub(crate) fn read_stream(
        &mut self,
        file: &Arc<CorpusFile>,
        family: &dyn Family,
        input: impl Read + 'static,
        adapt: fn(Source) -> Source,
        sink: &mut ItemSink,
    ) -> ControlFlow<()> {
        let has_answers = self.checks_answers && self.load_answers(file, sink)?;
        let known = if has_answers {
            self.answers.1.of(&file.path)
        } else {
            Default::default()
        };
        let unclaimed = Rc::new(Cell::new(if family.spans_files() {
            COMPANION_BYTES
        } else {
            0
        }));
        let input = match files::unpack(&file.path, Box::new(input)) {
            Ok(input) => input,
            Err(error) => {
                return sink(Item::faulty(
                    file,
                    1,
                    Fault::Invalid(InputError::new(1, error)),
                ));
            }
        };
        let (mut index, mut flow) = (0, ControlFlow::Continue(()));
        let mut take = |mut entry: Entry, mut replies: Vec<Reply>, bytes| {
            flow?;
            index += 1;
            if !self.keeps_replies {
                let texts = replies.drain(..).map(|reply| reply.text);
                (entry.solutions).extend(texts.filter(|text| !text.is_empty()));
            }
            known.complete(index, &mut entry.expected);
            flow = sink(Item {
                file: file.clone(),
                index,
                title: entry.title,
                instance: entry.instance.map_err(Fault::Invalid),
                expected: entry.expected,
                solutions: entry.solutions,
                replies,
                bytes: unclaimed.take() + bytes,
            });
            flow
        };
        let (rules, mut was_damaged) = (&self.rules, false);
        let ended = catch_panic(|| match Format::of(file) {
            Some(format) => records::read(format, file, family, input, rules, &mut take),
            None => {
                let input = Counted(input, unclaimed.clone());
                let mut source = adapt(Source::new(files::unpacked_name(&file.path), input));
                let ending = family.read(&mut source, rules, &mut |it| take(it, Vec::new(), 0));
                was_damaged = source.was_damaged();
                ending
            }
        });
        flow?;
        if was_damaged && index > 0 {
            let label = &file.label;
            self.warnings
                .push(format!("{label} is not UTF-8, so titles may be garbled"));
        }
        let fault = match ended {
            Ok(Ok(())) if index > 0 || !file.named => {
                self.skipped += u64::from(index == 0);
                if index == 0 && self.skipped_labels.len() < MAX_SKIPPED_LABELS {
                    self.skipped_labels.push(file.label.clone());
                }
                return ControlFlow::Continue(());
            }
            Ok(Ok(())) => Fault::Empty,
            Ok(Err(error)) => Fault::Invalid(error),
            Err(message) => Fault::Crashed(message),
        };
        sink(Item::faulty(file, index + 1, fault))
    }

    /// Whether there are known answers beside `file`.
    fn load_answers(&mut self, file: &CorpusFile, sink: &mut ItemSink) -> ControlFlow<(), bool> {
        let folder = file.path.parent().unwrap_or(Path::new(""));
        if self.answers.0.parent() == Some(folder) {
            return ControlFlow::Continue(true);
        }
        let Some(path) = Answers::find(folder) else {
            return ControlFlow::Continue(false);
        };
        self.answers = (path.clone(), Answers::load(&path));
        if let Some(error) = self.answers.1.error.take()
            && self.reported.insert(path.clone())
        {
            let label = Path::new(&file.label)
                .with_file_name(expected::FILE)
                .display()
                .to_string();
            let broken = CorpusFile::new(label, path, None);
            sink(Item::faulty(&Arc::new(broken), 1, Fault::Invalid(error)))?;
        }
        ControlFlow::Continue(true)
    }
}

/// Adds up the bytes that pass through it.
struct Counted<R>(R, Rc<Cell<u64>>);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        self.1.set(self.1.get() + length as u64);
        Ok(length)
    }
}
