//! The rules of the mine, played through inputs on small drawn floors.

mod backpack;
mod buildings;
mod channel;
mod chaos;
mod charms;
mod crystal;
mod elevators;
mod farming;
mod forged;
mod grants;
mod hazards;
mod interruptions;
mod journal;
mod kit;
mod light;
mod movement;
mod persistence;
mod pickaxe;
mod props;
mod scene;
mod sunstones;
mod tools;
mod torches;
mod town;
mod wilds;
