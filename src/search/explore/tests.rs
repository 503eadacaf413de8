use std::collections::HashSet;

use super::{Method, Space, Walk};
use crate::search::{Budget, Limit};

/// The numbers below `size`, with steps that add modulo it. A state is `words` copies of one.
struct Circle {
    size: u64,
    steps: Vec<u64>,
    words: usize,
}

impl Space for Circle {
    fn start(&self) -> Vec<u64> {
        vec![0; self.words]
    }

    fn expand(&self, state: &[u64], successors: &mut Vec<u64>) -> Result<(), Limit> {
        for step in &self.steps {
            successors.extend(std::iter::repeat_n(
                (state[0] + step) % self.size,
                self.words,
            ));
        }
        Ok(())
    }

    fn is_reversible(&self) -> bool {
        (self.steps.iter()).all(|step| self.steps.contains(&(self.size - step)))
    }

    fn always_changes_layer(&self) -> bool {
        self.size.is_multiple_of(2) && self.steps.iter().all(|step| step % 2 == 1)
    }

    fn numbers(&self) -> Option<u64> {
        (self.words == 1).then_some(self.size)
    }
}

impl Circle {
    /// The sizes of the layers and the last layer, by a plain search.
    fn layers(&self) -> (Vec<u64>, Vec<u64>) {
        let (mut seen, mut layer, mut sizes) = (HashSet::from([0]), vec![0], Vec::new());
        loop {
            sizes.push(layer.len() as u64);
            let around = |&at: &u64| self.steps.iter().map(move |step| (at + step) % self.size);
            let next = Vec::from_iter(layer.iter().flat_map(around).filter(|&it| seen.insert(it)));
            if next.is_empty() {
                layer.sort_unstable();
                return (sizes, layer);
            }
            layer = next;
        }
    }
}

/// Circles with and without ways back, whose layers are wide enough to be split and shared. On the
/// last, every step goes between an odd and an even number.
fn circles() -> [Circle; 5] {
    let (prime, even) = (10_007, 10_008);
    let kinds = [
        (1, false, prime),
        (1, true, prime),
        (6, false, prime),
        (6, true, prime),
        (1, true, even),
    ];
    kinds.map(|(words, is_reversible, size)| {
        let mut steps = vec![1, 17, if size == even { 291 } else { 290 }, 1931, 4003, 777];
        if is_reversible {
            steps.extend(steps.clone().iter().map(|step| size - step));
        }
        Circle { size, steps, words }
    })
}

fn finish(walk: &mut Walk) -> Result<(), Limit> {
    while !walk.is_complete() {
        walk.advance()?;
    }
    Ok(())
}

fn result(walk: &Walk) -> (Vec<u64>, Vec<u64>) {
    let mut farthest = Vec::new();
    let listed = walk.each_farthest(|state| {
        farthest.push(state[0]);
        Ok::<_, Limit>(())
    });
    listed.unwrap();
    (walk.sizes().to_vec(), farthest)
}

fn saved(walk: &Walk) -> Vec<u8> {
    let mut file = Vec::new();
    walk.save(&mut file).unwrap();
    file
}

#[test]
fn a_walk_that_a_limit_cuts_goes_on_from_its_file_to_the_layers_of_a_plain_search() {
    let mut widest = 0;
    for circle in circles() {
        let expected = circle.layers();
        widest = widest.max(expected.0.iter().max().unwrap() * circle.words as u64);
        for (method, threads) in [
            (Method::Hashed, 1),
            (Method::Hashed, 3),
            (Method::Numbered, 2),
        ] {
            let budget = Budget::default().with_threads(threads);
            let budget = budget.with_node_limit(circle.size * threads as u64 / 4);
            let Some(Ok(mut walk)) = Walk::by(method, &circle, &budget) else {
                continue;
            };
            assert_eq!(finish(&mut walk), Err(Limit::Nodes));
            assert!(expected.0.starts_with(walk.sizes()) && walk.sizes().len() > 3);

            let budget = Budget::default().with_threads(4 - threads);
            let mut walk = Walk::load(&circle, &budget, &mut &saved(&walk)[..]).unwrap();
            finish(&mut walk).unwrap();
            let walk = Walk::load(&circle, &budget, &mut &saved(&walk)[..]).unwrap();
            assert!(walk.is_complete());
            assert_eq!(result(&walk), expected);
        }
    }
    assert!(widest > 1 << 13, "no layer made the shards split: {widest}");
}

#[test]
fn only_the_last_layers_are_kept_where_moves_can_be_undone() {
    let size = 20_000;
    let [there_and_back, one_way] =
        [[1, 100, size - 1, size - 100], [1, 100, 2, 200]].map(|steps| {
            let (steps, budget) = (steps.into(), Budget::default().with_memory_limit(100_000));
            let circle = Circle {
                size,
                steps,
                words: 2,
            };
            let mut walk = Walk::new(&circle, &budget).unwrap();
            finish(&mut walk).map(|()| walk.sizes().iter().sum::<u64>())
        });
    assert_eq!((there_and_back, one_way), (Ok(size), Err(Limit::Memory)));
}
