//! Trains the network that steers the beam search on sliding tiles, from nothing but its own play.
//!
//! ```sh
//! RUSTFLAGS="-C target-cpu=native" cargo run --release --example train_tiles -- 6 20000 6x6.weights
//! ```
//!
//! The arguments are the board's side, the steps of training and the file to write. The solver's
//! files, in `src/puzzles/tiles/solver/short/weights`, had 4,000 steps for 5×5, 60,000 for 6×6 and
//! 10,000 for 7×7.
//!
//! The method is fitted value iteration. Many games go on at once. In each, a short and narrow beam
//! search looks ahead, its depth plus its best estimate becomes the label of the state that it
//! began in, and the game moves on to the state with that estimate.

mod games;
mod model;
#[allow(dead_code, reason = "the solver uses the rest")]
#[path = "../../src/puzzles/tiles/solver/short/network.rs"]
mod network;
#[path = "../../src/puzzles/tiles/solver/short/pairs.rs"]
mod pairs;

use anyhow::{Result, bail, ensure};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use games::{Games, Sample};
use model::Model;
use network::Network;

/// The samples that one step of training learns from, and the new ones that are made for it.
const BATCH: usize = 1024;
const NEW_SAMPLES: usize = 96;
/// A batch is drawn from so many of the latest samples.
const KEPT_SAMPLES: usize = 1 << 14;
/// The games get the latest weights once in so many steps.
const REFRESH_STEPS: usize = 8;
/// Adam's step size at the start. It falls evenly to zero.
const RATE: f32 = 0.003;
const REPORT_STEPS: usize = 1000;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [side, steps, file] = &arguments[..] else {
        bail!("usage: train_tiles SIDE STEPS FILE");
    };
    let (side, steps): (usize, usize) = (side.parse()?, steps.parse()?);
    ensure!((3..=pairs::MAX_SIDE).contains(&side), "the side is 3 to 7");
    let random = &mut ChaCha8Rng::seed_from_u64(0);
    let (mut model, mut games) = (Model::new(side, random), Games::new(side, random));
    let mut network = Network::new(side, &model.weights(), true);
    let mut samples: Vec<Sample> = Vec::new();
    let mut squared_error = 0.0;
    for step in 0..steps {
        if step % REFRESH_STEPS == 0 {
            network = Network::new(side, &model.weights(), true);
            games.harden(step as f64 / steps as f64);
        }
        for number in step * NEW_SAMPLES..(step + 1) * NEW_SAMPLES {
            let sample = games.play(&network, random);
            match samples.get_mut(number % KEPT_SAMPLES) {
                Some(oldest) => *oldest = sample,
                None => samples.push(sample),
            }
        }
        for _ in 0..BATCH {
            let mut sample = samples[random.random_range(0..samples.len())];
            if random.random() {
                sample = sample.reflected(side);
            }
            squared_error += model.learn(&sample);
        }
        model.update(RATE * (1.0 - step as f32 / steps as f32));
        if (step + 1) % REPORT_STEPS == 0 {
            let error = (std::mem::take(&mut squared_error) / (REPORT_STEPS * BATCH) as f32).sqrt();
            let won = 100.0 * games.take_share_won();
            eprintln!(
                "step {}: error {error:.3}, {won:.0}% of games won",
                step + 1
            );
        }
    }
    Ok(std::fs::write(file, model.weights())?)
}
