//! What a dungeon does when it is left alone: it gains culture, and with that land, the weather,
//! raids, new sites and, for the Dermin, a way into the mine.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Hundredths, Misfit, State, Tick};

use super::glade::{Dungeon, Fate};
use super::{raid, site, spawning};
use crate::systems::live::Live;
use crate::systems::{Mine, Play, flags};
use crate::values::context::{Context, Lair};
use crate::values::geometry::TilePos;
use crate::values::place::Depth;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sway {
    /// The context that controls the weather, or `None` for fair weather.
    pub weather: Option<Context>,
    /// The dungeon whose Dermin will be in the mine when the expedition is over.
    pub invader: Option<Lair>,
    /// No invasion gathers before this.
    pub calm_until: Tick,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    CultureGained {
        dungeon: Lair,
        culture: u32,
        next_ticks: u32,
    },
    WeatherChanged {
        to: Option<Context>,
    },
    InvasionGathered {
        dungeon: Lair,
    },
    /// The invaders entered the mine, or disbanded because their dungeon fell.
    InvadersLeft {
        calm_ticks: u32,
    },
}

/// How far a dungeon's claim reaches, in tiles.
pub fn claim_radius(dungeon: &Dungeon) -> Hundredths {
    Hundredths(700 + 25 * u64::from(dungeon.culture.min(20)))
}

/// Whether a tile of the Wilds is within a living dungeon's claim, where no camp can be made.
pub(super) fn is_taken(live: &Live, at: TilePos) -> bool {
    let mut glades = live.wilds.glades.iter();
    glades.any(|glade| {
        glade
            .thriving()
            .is_some_and(|it| glade.cairn.is_within(claim_radius(&it), at))
    })
}

/// Returns the living dungeons that have enough culture to affect the weather.
pub fn holders(state: &State<Mine>) -> impl Iterator<Item = Dungeon> {
    let least = state.tuning().wilds.sway.sway_culture.get();
    let living = state
        .live()
        .wilds
        .glades
        .iter()
        .filter_map(|it| it.thriving());
    living.filter(move |it| it.culture >= least)
}

pub(crate) fn grow(game: &mut Play<'_>, glade: u8) {
    let Some(dungeon) = game.state().live().wilds.glade(glade).thriving() else {
        return;
    };
    let (tuning, lair, culture) = (
        game.state().tuning().clone(),
        dungeon.lair,
        dungeon.culture.saturating_add(1),
    );
    let sway = &tuning.wilds.sway;
    game.emit(Event::CultureGained {
        dungeon: lair,
        culture,
        next_ticks: sway.culture_seconds.ticks(),
    });
    turn_weather(game);
    if culture.is_multiple_of(sway.raid_culture.get()) {
        raid::announce(game, lair, culture);
    }
    if culture.is_multiple_of(sway.seed_culture.get()) {
        site::seed(game, lair.context, Some(lair));
    }
    if culture.is_multiple_of(sway.invasion_culture.get()) && lair.context == Context::Nest {
        gather(game, lair);
    }
    spawning::in_the_wilds(game);
}

/// Sets the weather to that of the dungeon with the most culture. The older one wins a tie.
fn turn_weather(game: &mut Play<'_>) {
    let strongest =
        holders(game.state()).max_by_key(|it| (it.culture, std::cmp::Reverse(it.lair.number)));
    let to = strongest.map(|it| it.lair.context);
    if to != game.state().live().wilds.sway.weather {
        game.emit(Event::WeatherChanged { to });
    }
}

/// A floor that has been reached, is past the first hazard, is no milestone and never had a hazard.
fn floor_to_invade(state: &State<Mine>, by: Lair) -> Option<Depth> {
    let flags = state.flags();
    let first = state.tuning().hazards.first_depth.below()?.get();
    let span = flags.deepest.checked_sub(first)?;
    let key = [by.number.into(), flags.clearances.len() as u64];
    let start = first + state.seed().dice("invasion", &key).below(span + 1);
    let floors = (start..=flags.deepest)
        .chain(first..start)
        .filter_map(Depth::new);
    let mut untouched =
        floors.filter(|it| !flags.clearances.contains(it) && !flags.hazards.contains_key(it));
    untouched.find(|it| !it.is_milestone())
}

fn gather(game: &mut Play<'_>, dungeon: Lair) {
    let (state, sway) = (game.state(), game.state().live().wilds.sway);
    let is_quiet = sway.invader.is_none() && state.flags().invasion.is_none();
    if is_quiet && game.now() >= sway.calm_until && floor_to_invade(state, dungeon).is_some() {
        game.emit(Event::InvasionGathered { dungeon });
        invade(game);
    }
}

/// Starts a pending invasion, unless the miner is on an expedition.
pub(crate) fn invade(game: &mut Play<'_>) {
    let live = game.state().live();
    let Some(dungeon) = live
        .wilds
        .sway
        .invader
        .filter(|_| live.expedition.is_none())
    else {
        return;
    };
    let calm_ticks = game
        .state()
        .tuning()
        .wilds
        .sway
        .invasion_calm_seconds
        .ticks();
    game.emit(Event::InvadersLeft { calm_ticks });
    if let Some(depth) = floor_to_invade(game.state(), dungeon) {
        game.emit(flags::Event::FloorInvaded { depth, dungeon });
    }
}

/// Undoes all that a dungeon was doing, now that its monster has fallen.
pub(super) fn end(game: &mut Play<'_>, dungeon: Lair) {
    if game.state().live().wilds.sway.invader == Some(dungeon) {
        game.emit(Event::InvadersLeft { calm_ticks: 0 });
    }
    if let Some(invasion) = game
        .state()
        .flags()
        .invasion
        .filter(|it| it.dungeon == dungeon)
    {
        game.emit(flags::Event::InvasionLifted {
            depth: invasion.depth,
        });
    }
    raid::call_off(game, dungeon);
    turn_weather(game);
}

pub(crate) fn apply(live: &mut Live, tick: Tick, event: &Event) -> Result<(), Misfit> {
    let sway = &mut live.wilds.sway;
    match *event {
        Event::CultureGained {
            dungeon,
            culture,
            next_ticks,
        } => {
            let dungeon = live.wilds.dungeon_mut(dungeon)?;
            Misfit::unless(dungeon.is_thriving(), "that dungeon has fallen")?;
            dungeon.culture = culture;
            dungeon.fate = Fate::Thriving {
                next_culture: tick.after(next_ticks),
            };
        }
        Event::WeatherChanged { to } => sway.weather = to,
        Event::InvasionGathered { dungeon } => {
            Misfit::unless(
                sway.invader.replace(dungeon).is_none(),
                "an invasion has gathered already",
            )?;
        }
        Event::InvadersLeft { calm_ticks } => {
            Misfit::unless(sway.invader.take().is_some(), "no invasion has gathered")?;
            sway.calm_until = tick.after(calm_ticks);
        }
    }
    Ok(())
}
