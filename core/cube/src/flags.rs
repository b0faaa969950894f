//! The flags: progress that survives death.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Misfit, Tick};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Flags {
    /// One for each cube in a pillar.
    pub lamps_lit: u8,
    pub is_revealed: bool,
    pub won_at: Option<Tick>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    LampLit { lit: u8 },
    IllusionRevealed,
    Won { at: Tick },
}

pub fn apply(flags: &mut Flags, event: &Event) -> Result<(), Misfit> {
    match *event {
        Event::LampLit { lit } => {
            Misfit::unless(
                flags.lamps_lit.checked_add(1) == Some(lit),
                "lamps are lit one at a time",
            )?;
            flags.lamps_lit = lit;
        }
        Event::IllusionRevealed => flags.is_revealed = true,
        Event::Won { at } => flags.won_at = Some(at),
    }
    Ok(())
}
