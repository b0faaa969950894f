//! Figures over many saves: what is taken from each, their sums, and the ways in which those are written out.

mod event_columns;
pub mod page;
pub mod parquet_folder;
mod parquet_table;
mod plot;
pub mod summary;
pub mod table;
pub mod totals;
