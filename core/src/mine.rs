//! The mine, at the paths and under the names that have been released.

pub use sunstone_mine::bots as bot;
pub use sunstone_mine::content::tuning;
pub use sunstone_mine::systems::floor::{finds, fixtures};
pub use sunstone_mine::systems::light::crystal;
pub use sunstone_mine::systems::miner::{backpack, goods, movement, pickaxe, task, tools};
pub use sunstone_mine::systems::travel::{channel, hazard};
pub use sunstone_mine::systems::{flags, input, light, live, town, travel};
pub use sunstone_mine::values::{geometry, place};
pub use sunstone_mine::{Event, Mine, Timer};

pub mod floor {
    pub use sunstone_mine::content::scenery::{Beacon, Dressing};
    pub use sunstone_mine::generator::cache;
    pub use sunstone_mine::systems::floor::mask;
    pub use sunstone_mine::values::tile_set;
}

pub mod item {
    pub use sunstone_mine::values::item::*;
    pub use sunstone_mine::values::ore::Ore;
}

pub mod wilds {
    pub use sunstone_mine::systems::wilds::WildsInput as Deed;
    pub use sunstone_mine::systems::wilds::*;
    pub use sunstone_mine::values::context as lair;

    pub mod character {
        pub use sunstone_mine::systems::wilds::character::*;
        pub use sunstone_mine::values::context::Meteor;
    }

    pub mod health {
        pub use sunstone_mine::systems::wilds::health::Health as Vigour;
        pub use sunstone_mine::systems::wilds::health::*;
    }
}
