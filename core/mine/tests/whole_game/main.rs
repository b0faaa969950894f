//! The mine through its public modules: many floors, many dungeons, and a whole descent.

mod campaign;
mod dungeons;
mod floors;
mod growth;
mod layers;
mod places;
mod solver;
