//! The rules of the mine, played through inputs on small drawn floors.

mod backpack;
mod bots;
mod channel;
mod forged;
mod light;
mod movement;
mod persistence;
mod pickaxe;
mod scene;
