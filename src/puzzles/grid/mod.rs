//! The `grid` family: the Moving AI benchmarks, shortest paths between cells of a map.

#[cfg(feature = "bench-hooks")]
pub mod bench_hooks;
mod draw;
mod formats;
mod generate;
mod instance;
mod map;
mod prepared_map;
mod query;
mod solver;
#[cfg(any(test, feature = "bench-hooks"))]
mod synthetic;
#[cfg(test)]
mod tests;
mod verify;

use crate::family::{
    Family, GeneratorInfo, InputError, Rule, Rules, Sink, Source, Variant, VariantInfo,
};
use map::Neighbours;

const NEIGHBOURS: Rule = Rule::choice("neighbours", &["8", "4"]);

fn neighbours(rules: &Rules) -> Neighbours {
    match rules.get(&NEIGHBOURS) {
        "4" => Neighbours::Four,
        _ => Neighbours::Eight,
    }
}

pub(crate) struct Grid;

impl Family for Grid {
    fn name(&self) -> &'static str {
        "grid"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["scen"]
    }

    fn rules(&self) -> &'static [Rule] {
        &[NEIGHBOURS]
    }

    fn spans_files(&self) -> bool {
        true
    }

    fn variants(&self) -> Vec<&'static VariantInfo> {
        Variant::infos(solver::VARIANTS)
    }

    fn read(&self, source: &mut Source, rules: &Rules, sink: &mut Sink) -> Result<(), InputError> {
        formats::read_entries(source, neighbours(rules), sink)
    }

    fn is_notation(&self, line: &str) -> bool {
        line.contains(',') && verify::waypoints(line).all(|point| point.is_ok())
    }

    fn header(&self, _: u64) -> String {
        formats::VERSION_LINE.to_owned()
    }

    fn generator(&self) -> Option<&'static GeneratorInfo> {
        Some(&generate::GENERATOR)
    }
}
