//! The names, colours and weather of each context. Its dungeons' colours are in `assets/colours.txt`.

use sunstone_mine::values::context::Context;

use super::weather::{Particles, Weather};

pub struct ContextLook {
    pub site: &'static str,
    /// What striking its site does, as in "Strike it to ...".
    pub striking: &'static str,
    pub monster: &'static str,
    /// The sound that its creatures make.
    pub cry: &'static str,
    /// The colour of the land that it has taken, as `0xrrggbb`.
    pub stain: u32,
    pub weather: Weather,
}

pub fn look_of(context: Context) -> ContextLook {
    match context {
        Context::Nest => ContextLook {
            site: "Dermin nest",
            striking: "drive the Dermin off",
            monster: "The Broodmother",
            cry: "cry_nest",
            stain: 0x4c_2c_66,
            weather: Weather {
                name: "Violet murk",
                effect: "You see less, and so do they",
                daylight: 0xbc_a4_d8,
                particles: Particles::Murk,
            },
        },
        Context::Meteor => ContextLook {
            site: "Fallen meteor",
            striking: "mine it away",
            monster: "The Throned Star",
            cry: "cry_meteor",
            stain: 0x28_38_70,
            weather: Weather {
                name: "Starfall",
                effect: "Mind the red tiles, and gather the shards",
                daylight: 0x94_a0_dc,
                particles: Particles::Stars,
            },
        },
        Context::Growth => ContextLook {
            site: "Overgrowth",
            striking: "harvest it for planks",
            monster: "Old Thorn",
            cry: "cry_growth",
            stain: 0x1c_54_30,
            weather: Weather {
                name: "Endless rain",
                effect: "Mud slows you, off the trails",
                daylight: 0xa8_c4_c8,
                particles: Particles::Rain,
            },
        },
        Context::Camp => ContextLook {
            site: "War camp",
            striking: "oppose it",
            monster: "The Ash Warlord",
            cry: "cry_camp",
            stain: 0x5c_34_28,
            weather: Weather {
                name: "Ashfall",
                effect: "Blows hurt more, and bounties pay more",
                daylight: 0xe0_b0_98,
                particles: Particles::Ash,
            },
        },
    }
}
