//! Lays out trace answers.
