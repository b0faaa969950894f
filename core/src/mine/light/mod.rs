//! Light: the sunstone that gives it, what it reaches, and the map that it reveals.

pub mod sight;
pub mod sunstone;
pub mod survey;
