//! Finding files, identities and expected answers.
