//! All that a release depends on to read its own logs: upcasters, the first start, and released
//! generators with their maps. Nothing here may change what it gives.
//!
//! So it calls nothing that is free to change: no system, no default, and no table's rows or lists.
//! It may use `values`, the `Floor` that it fills, and the fields of a stored tuning.

pub mod generator_1;
pub mod generator_2;
pub mod start;
pub mod upcast;
