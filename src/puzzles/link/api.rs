//! The library's side of the `link` family.
