//! Tests of equivalence.
