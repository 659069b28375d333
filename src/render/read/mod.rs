//! Lays out read answers.
