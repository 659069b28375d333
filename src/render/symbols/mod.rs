//! Lays out symbols answers.
