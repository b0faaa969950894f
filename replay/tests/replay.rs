//! The tool's tests. They are one program, so that the store is compiled for each game only once.

mod agreement;
mod cli;
mod durability;
mod readers;
mod shell;
