//! The library's side of the `war-chess` family.
