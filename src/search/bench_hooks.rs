//! What benches/ measures.
