//! The miner: movement, the pickaxe and its repair, and the backpack.

pub mod backpack;
pub mod goods;
pub mod movement;
pub mod pickaxe;
pub mod prompt;
pub mod reach;
pub mod task;
pub mod tools;
