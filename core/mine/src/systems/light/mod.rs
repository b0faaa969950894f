//! Light: the sunstones and torches that give it, what it reaches, and the map that it reveals.

pub mod charging;
pub mod crystal;
pub mod sight;
pub mod sunstone;
pub mod survey;
pub mod torch;
