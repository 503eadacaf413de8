//! A puzzle from another crate, as a family. The public trait is small, and two adapters here give
//! it the crate's own, larger ones, which are then free to change.

use std::any::Any;
use std::marker::PhantomData;
use std::path::Path;

use super::variant::is_name;
use crate::family::{
    Block, Family, Fingerprint, Fingerprinter, InputError, Instance, Outcome, Registry, Rejection,
    Request, Rules, Sink, Sizes, Source, VariantInfo, read_blocks,
};
use crate::search::{Budget, Limit};

/// A puzzle of your own, for [`Registry::with_family`]. Its solvers are
/// [`CustomVariant`](crate::CustomVariant)s, and the one named `auto` is the default.
///
/// Its files are laid out as `.ring` files are: blank lines separate puzzles, `;` starts a comment
/// line, and a puzzle may open with `title: ...` and other `key: value` lines.
pub trait CustomPuzzle: Sized + Send + Sync + 'static {
    /// The family's name.
    const FAMILY: &'static str;
    /// The extension of its files, without the dot.
    const EXTENSION: &'static str;
    /// The keys, in lower case, that may stand above a puzzle beside `title`.
    const KEYS: &'static [&'static str] = &[];

    /// Reads one puzzle. `text` has a line `key: value` for each of the [`KEYS`](Self::KEYS) that
    /// the file gives, in that order, and then the other lines, trimmed and without comments.
    ///
    /// # Errors
    ///
    /// What is wrong with it. The harness adds the file, and the puzzle's first line.
    fn parse(text: &str) -> Result<Self, String>;

    /// The text that [`parse`](Self::parse) reads back. Its hash is the puzzle's fingerprint, by
    /// which stored results are matched, so it should stay the same from release to release.
    fn plain(&self) -> String;

    /// Replays `answer` and measures it. It should share no move code with the solvers.
    ///
    /// # Errors
    ///
    /// Why the answer is no solution.
    fn verify(&self, answer: &str) -> Result<Sizes, Rejection>;

    /// The puzzle for a terminal, with a verified answer if there is one.
    fn draw(&self, _answer: Option<&str>) -> String {
        self.plain()
    }

    /// Whether `line` could be a line of an answer, to find one in an external solver's output.
    fn is_notation(_line: &str) -> bool {
        false
    }
}

impl Registry {
    /// Adds the family of `P`, as yet without a variant.
    ///
    /// # Panics
    ///
    /// If another family has its name or its extension, or if either is not a plain word.
    #[must_use]
    pub fn with_family<P: CustomPuzzle>(mut self) -> Self {
        let (name, extension) = (P::FAMILY, P::EXTENSION);
        assert!(
            is_name(name) && is_name(extension),
            "`{name}` and `{extension}` may hold only letters, digits, `-` and `_`"
        );
        assert!(
            self.family(name).is_err(),
            "there is already a family `{name}`"
        );
        if let Some(owner) = self.owner(&Path::new("file").with_extension(extension)) {
            panic!(".{extension} files belong to {}", owner.name());
        }
        self.families.push(&CustomFamily::<P>(PhantomData));
        self
    }
}

/// `instance` as the type that a user knows it by, if that is `P`.
pub(crate) fn downcast<P: Any>(instance: &dyn Instance) -> Option<&P> {
    let any: &dyn Any = instance;
    (any.downcast_ref()).or_else(|| Some(&any.downcast_ref::<CustomInstance<P>>()?.0))
}

struct CustomFamily<P>(PhantomData<P>);

impl<P: CustomPuzzle> Family for CustomFamily<P> {
    fn name(&self) -> &'static str {
        P::FAMILY
    }

    fn extensions(&self) -> &'static [&'static str] {
        const { &[P::EXTENSION] }
    }

    fn variants(&self) -> Vec<&'static VariantInfo> {
        Vec::new()
    }

    fn read(&self, source: &mut Source, _: &Rules, sink: &mut Sink) -> Result<(), InputError> {
        read_blocks(source, P::KEYS, sink, |block: &Block| {
            let stated = P::KEYS
                .iter()
                .filter_map(|key| Some(format!("{key}: {}\n", block.header(key)?.text)));
            let text: String = stated
                .chain(block.rows.iter().map(|row| format!("{}\n", row.text)))
                .collect();
            P::parse(&text)
                .map(CustomInstance)
                .map_err(|why| block.error(why))
        })
    }

    fn is_notation(&self, line: &str) -> bool {
        P::is_notation(line)
    }
}

struct CustomInstance<P>(P);

impl<P: CustomPuzzle> Instance for CustomInstance<P> {
    fn fingerprint(&self) -> Fingerprint {
        Fingerprinter::new(P::FAMILY)
            .bytes(self.plain().as_bytes())
            .finish()
    }

    /// The registry holds all of this family's variants, so a request that comes here names none.
    fn solve(&self, request: &Request, _: &Budget) -> Result<Outcome, Limit> {
        Ok(request.unknown_variant())
    }

    fn verify(&self, answer: &str) -> Result<Sizes, Rejection> {
        self.0.verify(answer)
    }

    fn plain(&self) -> String {
        format!("{}\n", self.0.plain().trim_end())
    }

    fn draw(&self, answer: Option<&str>) -> String {
        self.0.draw(answer)
    }
}
