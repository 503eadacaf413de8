//! The `war-chess` family: logs of a tactics game (hihoCoder 1392), replayed event by event.

pub mod api;
#[cfg(feature = "bench-hooks")]
pub mod bench_hooks;
mod draw;
mod format;
mod game;
mod generate;
mod solver;
#[cfg(test)]
mod tests;
mod verify;

use self::game::{Game, INVALID};
use crate::family::{
    Family, Film, Fingerprint, GeneratorInfo, InputError, Instance, Outcome, Rejection, Request,
    Rules, Sink, Sizes, Source, Variant, VariantInfo,
};
use crate::search::{Budget, Limit};

pub(crate) struct WarChess;

impl Family for WarChess {
    fn name(&self) -> &'static str {
        "war-chess"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["warchess"]
    }

    fn variants(&self) -> Vec<&'static VariantInfo> {
        Variant::infos(solver::VARIANTS)
    }

    fn read(&self, source: &mut Source, _: &Rules, sink: &mut Sink) -> Result<(), InputError> {
        format::read(source, sink)
    }

    fn contest_extension(&self) -> Option<&'static str> {
        Some("warchess")
    }

    fn is_notation(&self, line: &str) -> bool {
        let is_reply = |word: &str| word == INVALID || word.parse::<i64>().is_ok();
        !line.trim().is_empty() && line.split_whitespace().all(is_reply)
    }

    fn generator(&self) -> Option<&'static GeneratorInfo> {
        Some(&generate::GENERATOR)
    }
}

impl Instance for Game {
    fn fingerprint(&self) -> Fingerprint {
        self.identity()
    }

    fn solve(&self, request: &Request, budget: &Budget) -> Result<Outcome, Limit> {
        Variant::dispatch(solver::VARIANTS, self, request, budget)
    }

    fn verify(&self, answer: &str) -> Result<Sizes, Rejection> {
        verify::verify(self, answer)?;
        Ok(Sizes::default())
    }

    fn plain(&self) -> String {
        self.to_string()
    }

    fn listed(&self, _: &str) -> String {
        self.plain()
    }

    fn draw(&self, answer: Option<&str>) -> String {
        draw::draw(self, answer.is_some())
    }

    fn film(&self, _answer: &str) -> Option<Film> {
        draw::film(self)
    }

    fn judge(&self) -> Option<String> {
        Some(solver::judge(self))
    }
}
