//! Moving AI's `.scen` and `.map` files.

mod locate;
mod map;
mod scen;

pub(super) use map::load as load_map;
#[cfg(any(test, feature = "bench-hooks"))]
pub(super) use scen::read;
pub(super) use scen::{VERSION_LINE, line, read_entries};
