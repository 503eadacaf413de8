//! Sokoban: push every box onto a goal.

pub mod api;
#[cfg(feature = "bench-hooks")]
pub mod bench_hooks;
mod draw;
mod formats;
mod generate;
mod level;
mod solver;
mod verify;

use std::path::Path;

use self::level::Level;
use crate::family::{
    Entry, Family, Film, Fingerprint, GeneratorInfo, InputError, Instance, Outcome, Request, Rules,
    Sink, Sizes, Source, Variant, VariantInfo,
};
use crate::search::{Budget, Limit};

pub(crate) struct Sokoban;

impl Family for Sokoban {
    fn name(&self) -> &'static str {
        "sokoban"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["xsb", "sok", "txt", "slc"]
    }

    /// XSokoban's `screen.12` too.
    fn claims(&self, path: &Path) -> bool {
        let (Some(stem), Some(extension)) = (path.file_stem(), path.extension()) else {
            return false;
        };
        let digits = extension.as_encoded_bytes();
        let is_number = !digits.is_empty() && digits.iter().all(u8::is_ascii_digit);
        (is_number && stem.eq_ignore_ascii_case("screen"))
            || self
                .extensions()
                .iter()
                .any(|known| extension.eq_ignore_ascii_case(known))
    }

    fn variants(&self) -> Vec<&'static VariantInfo> {
        Variant::infos(solver::VARIANTS)
    }

    fn read(&self, source: &mut Source, _: &Rules, sink: &mut Sink) -> Result<(), InputError> {
        formats::read(source, |record| {
            sink(Entry {
                solutions: record.solutions,
                ..Entry::new(record.title, record.level)
            })
        })
    }

    fn is_notation(&self, line: &str) -> bool {
        formats::is_moves(line)
    }

    fn generator(&self) -> Option<&'static GeneratorInfo> {
        Some(&generate::GENERATOR)
    }
}

impl Instance for Level {
    fn fingerprint(&self) -> Fingerprint {
        self.fingerprint()
    }

    fn solve(&self, request: &Request, budget: &Budget) -> Result<Outcome, Limit> {
        Variant::dispatch(solver::VARIANTS, self, request, budget)
    }

    fn verify(&self, answer: &str) -> Result<Sizes, String> {
        verify::replay(self, answer)
    }

    fn plain(&self) -> String {
        self.plain()
    }

    fn draw(&self, answer: Option<&str>) -> String {
        draw::text(self, answer)
    }

    fn film(&self, answer: &str) -> Option<Film> {
        draw::film(self, answer)
    }

    fn explore(&self, request: &Request, budget: &Budget) -> Option<Result<Vec<u64>, Limit>> {
        solver::explore(self, request, budget)
    }
}
