//! The `graph` family: Hamiltonian cycles and paths of any undirected graph.

mod draw;
mod format;
mod generate;
mod network;
mod prompt;
mod solver;
#[cfg(test)]
mod tests;
mod verify;

use crate::family::{
    Family, Film, Fingerprint, GeneratorInfo, InputError, Instance, Outcome, Rejection, Request,
    Rule, Rules, Sink, Sizes, Source, Variant, VariantInfo,
};
use crate::search::{Budget, Limit};
use network::Network;

pub(crate) struct Graph;

impl Family for Graph {
    fn name(&self) -> &'static str {
        "graph"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["hcp", "col", format::EDGES]
    }

    fn rules(&self) -> &'static [Rule] {
        &[format::KIND]
    }

    fn variants(&self) -> Vec<&'static VariantInfo> {
        Variant::infos(solver::VARIANTS)
    }

    fn read(&self, source: &mut Source, rules: &Rules, sink: &mut Sink) -> Result<(), InputError> {
        format::read(source, rules, sink)
    }

    fn restate_prompt(&self, prompt: &str) -> Option<String> {
        prompt::restate(prompt)
    }

    fn is_notation(&self, line: &str) -> bool {
        verify::is_notation(line)
    }

    fn generator(&self) -> Option<&'static GeneratorInfo> {
        Some(&generate::GENERATOR)
    }
}

impl Instance for Network {
    fn fingerprint(&self) -> Fingerprint {
        Network::fingerprint(self)
    }

    fn solve(&self, request: &Request, budget: &Budget) -> Result<Outcome, Limit> {
        Variant::dispatch(solver::VARIANTS, self, request, budget)
    }

    fn verify(&self, answer: &str) -> Result<Sizes, Rejection> {
        Ok(Sizes::moves(verify::replay(self, answer)?.len() as u64 - 1))
    }

    fn distinct(&self, first: &str, second: &str) -> bool {
        let edges = |answer| verify::replay(self, answer).map(|walk| verify::edges_along(&walk));
        edges(first) != edges(second)
    }

    fn plain(&self) -> String {
        format::print(self, "")
    }

    fn own_extension(&self) -> Option<&'static str> {
        self.first_number().is_none().then_some(format::EDGES)
    }

    fn listed(&self, title: &str) -> String {
        format::print_listed(self, title)
    }

    fn draw(&self, answer: Option<&str>) -> String {
        let walk = answer.and_then(|answer| verify::replay(self, answer).ok());
        draw::draw(self, &walk.unwrap_or_default())
    }

    fn film(&self, answer: &str) -> Option<Film> {
        let mut walk = Vec::new();
        let _ = verify::follow(self, answer, |vertex| walk.push(vertex));
        draw::film(self, &walk)
    }
}
