//! Lays out stats answers.
