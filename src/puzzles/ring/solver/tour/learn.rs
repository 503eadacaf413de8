//! Turns a conflict into a clause that prevents it, by resolving back to the first unique
//! implication point (Marques-Silva and Sakallah's GRASP, 1999), and remembers which edges have been
//! in conflicts lately (the VSIDS of Moskewicz and others' Chaff, 2001).

use super::clauses::Clauses;
use super::graph::Edge;
use super::trail::{Clause, Literal, Reason, Trail};

/// How much more a conflict weighs than the one before: higher keeps the search more local.
const RECENCY: f32 = 1.05;
/// Activities are scaled down by this before they can overflow.
const ACTIVITY_CEILING: f32 = 1e30;

pub(super) struct Learner {
    seen: Vec<bool>,
    activities: Vec<f32>,
    weight: f32,
    /// The edges that took part in the last conflict.
    pub(super) involved: Vec<Edge>,
}

impl Learner {
    pub(super) fn new(edges: usize) -> Self {
        Self {
            seen: vec![false; edges],
            activities: vec![0.0; edges],
            weight: 1.0,
            involved: Vec::new(),
        }
    }

    pub(super) fn activity(&self, edge: Edge) -> f32 {
        self.activities[edge as usize]
    }

    /// The clause learnt from `conflict`, which has a literal of the current level. Only its first
    /// literal is of that level.
    pub(super) fn learn(&mut self, conflict: Clause, trail: &Trail, clauses: &Clauses) -> Clause {
        debug_assert!((conflict.iter()).all(|&literal| trail.truth(literal) == Some(false)));
        let (mut causes, mut earlier, mut unresolved) = (conflict, Vec::new(), 0);
        self.involved.clear();
        let mut assigned = trail.literals.iter().rev();
        let pivot = loop {
            for &cause in &causes {
                let (edge, level) = (cause.edge() as usize, trail.level_of(cause));
                if level > 0 && !std::mem::replace(&mut self.seen[edge], true) {
                    self.activities[edge] += self.weight;
                    self.involved.push(cause.edge());
                    if level == trail.level() {
                        unresolved += 1;
                    } else {
                        earlier.push(cause);
                    }
                }
            }
            let &latest = assigned
                .find(|literal| self.seen[literal.edge() as usize])
                .expect("a conflict has a cause on its own level");
            self.seen[latest.edge() as usize] = false;
            unresolved -= 1;
            if unresolved == 0 {
                break latest;
            }
            explain(latest, trail, clauses, &mut causes);
        };
        let mut learnt = vec![!pivot];
        for &literal in &earlier {
            let is_covered =
                |&cause: &Literal| self.seen[cause.edge() as usize] || trail.level_of(cause) == 0;
            if !(explain(!literal, trail, clauses, &mut causes) && causes.iter().all(is_covered)) {
                learnt.push(literal);
            }
        }
        for literal in earlier {
            self.seen[literal.edge() as usize] = false;
        }
        self.age();
        learnt
    }

    fn age(&mut self) {
        self.weight *= RECENCY;
        if self.weight > ACTIVITY_CEILING {
            self.weight /= ACTIVITY_CEILING;
            for activity in &mut self.activities {
                *activity /= ACTIVITY_CEILING;
            }
        }
    }
}

/// Sets `causes` to the false literals that forced `literal`; `false` if it was a decision.
fn explain(literal: Literal, trail: &Trail, clauses: &Clauses, causes: &mut Clause) -> bool {
    causes.clear();
    match trail.reason(literal) {
        Reason::Decision => return false,
        Reason::Full(pair) => causes.extend(pair.map(|edge| Literal::new(edge, false))),
        Reason::Starved(vertex) => causes.extend(trail.denials(vertex, false)),
        Reason::Clause(id) => {
            causes.extend(clauses.literals(id).iter().filter(|&&l| l != literal));
        }
        Reason::Listed(first, end) => causes.extend(&trail.causes[first as usize..end as usize]),
    }
    true
}
