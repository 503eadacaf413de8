//! How the search goes on where a 2-factor steers it: it mends one subtour after another.

use rand::seq::SliceRandom;

use super::Search;
use crate::hamilton::literal::{Clause, Literal};
use crate::search::Limit;

/// How many edges of a cut are tried for a short repair, and how many vertices each try may search.
const PROBES: usize = 8;
const PROBE_REACH: usize = 200;

impl Search<'_> {
    /// Merges or forbids a subtour of the factor; `false` if it has none.
    pub(super) fn break_subtour(&mut self) -> Result<bool, Limit> {
        let (Some(factor), Some(subtours)) = (&mut self.factor, &mut self.subtours) else {
            return Ok(false);
        };
        if !subtours.find(factor) {
            return Ok(false);
        }
        if self.techniques.merge
            && let Some(square) = subtours.square(factor, &self.trail)
        {
            square.into_iter().for_each(|edge| factor.flip(edge));
        } else {
            let cut = subtours.cut(&self.trail);
            self.enforce(cut)?;
        }
        Ok(true)
    }

    /// Makes a literal of `clause` true, which the candidate breaks, or learns why none can be.
    pub(super) fn enforce(&mut self, mut clause: Clause) -> Result<(), Limit> {
        tiny_sort::stable::sort_by_key(&mut clause, |literal| !self.trail.is_free(literal.edge()));
        match clause.partition_point(|literal| self.trail.is_free(literal.edge())) {
            0 => self.resolve(clause),
            1 => self.clauses.assert(&mut clause, &mut self.trail).map(drop),
            free => {
                let choice = self.choose(&mut clause[..free]);
                self.trail.decide(choice);
                Ok(())
            }
        }
    }

    /// Prefers an edge of recent conflicts, for a short proof, and one with a short repair, which
    /// makes few new subtours.
    fn choose(&mut self, choices: &mut [Literal]) -> Literal {
        choices.shuffle(&mut self.random);
        tiny_sort::stable::sort_by_key(choices, |literal| {
            let activity = self.activities.of(literal.edge()).to_bits();
            (self.graph.meets_hub(literal.edge()), !activity)
        });
        let factor = self.factor.as_mut().filter(|_| self.techniques.probe);
        let easy = factor.and_then(|factor| {
            choices.iter().take(PROBES).find(|literal| {
                literal.used() && factor.admits(literal.edge(), PROBE_REACH, &self.trail)
            })
        });
        *easy.unwrap_or(&choices[0])
    }
}
