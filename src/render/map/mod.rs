//! Lays out map answers.
