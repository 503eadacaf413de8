//! Makes a solution shorter.

mod shorten;

pub(super) use self::shorten::{pushes_along, shorten};
