//! The family against plain exhaustive search, on seeded random boards.

mod formats;
mod lines;
mod solvers;

use std::ops::ControlFlow;
use std::sync::Arc;

use rand::Rng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::Link;
use super::board::{Board, EMPTY};
use crate::family::{Entry, Family, Instance, Rules, Source};

/// The entries of a file; an error that ends it is the last.
fn entries(mut source: Source) -> Vec<Entry> {
    let mut entries = Vec::new();
    let end = Link.read(&mut source, &Rules::default(), &mut |entry| {
        entries.push(entry);
        ControlFlow::Continue(())
    });
    entries.extend(
        end.err()
            .map(|error| Entry::new(String::new(), Err::<Board, _>(error))),
    );
    entries
}

fn read(name: &str, text: &str) -> Vec<Result<Arc<dyn Instance>, String>> {
    let instance = |entry: Entry| entry.instance.map_err(|error| error.to_string());
    entries(Source::from_text(name, text))
        .into_iter()
        .map(instance)
        .collect()
}

fn only(name: &str, text: &str) -> Arc<dyn Instance> {
    let [instance] = <[_; 1]>::try_from(read(name, text)).ok().unwrap();
    instance.unwrap()
}

/// `pairs` pairs of random kinds, scattered, under random rules.
fn scatter(
    random: &mut ChaCha8Rng,
    (height, width): (usize, usize),
    pairs: usize,
    kinds: u32,
) -> Board {
    let mut tiles: Vec<u32> = (0..pairs)
        .flat_map(|_| [random.random_range(1..=kinds); 2])
        .collect();
    tiles.resize(height * width, EMPTY);
    tiles.shuffle(random);
    Board {
        width,
        kinds: tiles,
        names: Vec::new(),
        border: random.random(),
        gravity: random.random(),
    }
}
