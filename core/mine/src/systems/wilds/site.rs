//! Sites: they grow with play time, can be pushed back, and at their threshold summon a dungeon.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Hundredths, Masks, Misfit, Tick};

use super::glade::{self, Delve, Dungeon, Fate, Glade, Occupant};
use super::health::{self, Harm};
use super::settlement::{self, Settler, Stance};
use super::{danger, jump, meteor, passage, spawning, weather};
use crate::content::tuning::SiteTuning;
use crate::systems::floor::terrain::Terrain;
use crate::systems::input::{Refusal, require};
use crate::systems::live::Live;
use crate::systems::miner::goods::{self, Cost, Sink, Source};
use crate::systems::miner::{backpack, movement};
use crate::systems::{Mine, Play, Timer};
use crate::values::context::{Context, Lair};
use crate::values::geometry::TilePos;
use crate::values::item::{Item, Supply};
use crate::values::ore::Ore;
use crate::values::place::Place;

/// A site's radius when it has just begun, and at its threshold.
const RADII: (Hundredths, Hundredths) = (Hundredths(150), Hundredths(700));
/// The growth of the first four sites at the first visit, so that one soon summons a dungeon.
const FIRST_PERCENTS: [u32; 4] = [92, 60, 35, 15];
const NEW_PERCENT: u32 = 15;
const YOUNG_SPOILS: u32 = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Site {
    pub context: Context,
    /// When it reaches its threshold. Its size follows from this, so nothing is logged as it grows.
    pub ripens: Tick,
    /// When the dungeon appears, set once the site has reached its threshold. It cannot be pushed back after that.
    pub summons: Option<Tick>,
}

impl Site {
    /// How far it has grown, from 0 to 1.
    pub fn growth(&self, now: Tick, tuning: &SiteTuning) -> Hundredths {
        let left = Hundredths::ONE.scaled(
            self.ripens.since(now).into(),
            tuning.growth_seconds.ticks().into(),
        );
        Hundredths::ONE.minus(left)
    }

    /// In tiles.
    pub fn radius(&self, now: Tick, tuning: &SiteTuning) -> Hundredths {
        RADII
            .0
            .plus(RADII.1.minus(RADII.0).times(self.growth(now, tuning)))
    }

    pub(super) fn deadline(&self, glade: u8) -> (Tick, Timer) {
        match self.summons {
            None => (self.ripens, Timer::SiteRipens(glade)),
            Some(due) => (due, Timer::DungeonRises(glade)),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// `by` is the dungeon that seeded it, if any.
    SiteAppeared {
        glade: u8,
        context: Context,
        ripens: Tick,
        by: Option<Lair>,
    },
    NextSiteAwaited {
        ticks: u32,
    },
    SitePushedBack {
        glade: u8,
        ripens: Tick,
    },
    CampSupported {
        glade: u8,
        ripens: Tick,
    },
    SiteCleared {
        glade: u8,
        context: Context,
    },
    SummoningBegan {
        glade: u8,
        context: Context,
        ticks: u32,
    },
    DungeonSummoned {
        glade: u8,
        dungeon: Lair,
        culture_ticks: u32,
    },
}

/// Creates the first sites, of four contexts. The most grown is nearest the gate.
pub(super) fn plant_first(game: &mut Play<'_>) {
    let mut contexts: Vec<_> = Context::under(game.state().rules()).collect();
    let gate = Terrain::here(game.view()).floor.entry;
    let mut dice = game.state().seed().dice("site/first", &[]);
    let mut glades: Vec<_> = game.state().live().wilds.numbered().collect();
    glades.sort_by_key(|(_, glade)| glade.cairn.distance_squared(gate));
    dice.shuffle(&mut contexts);
    dice.shuffle(&mut glades[2..]);
    // The second nearest stays free, for a first claim.
    glades.remove(1);
    for (((glade, _), context), percent) in glades.into_iter().zip(contexts).zip(FIRST_PERCENTS) {
        plant(game, glade, context, percent, None);
    }
    await_next(game);
}

fn plant(game: &mut Play<'_>, glade: u8, context: Context, percent: u32, by: Option<Lair>) {
    let ticks = u64::from(game.state().tuning().wilds.sites.growth_seconds.ticks());
    let ripens = game.now().after(ticks * u64::from(100 - percent) / 100);
    game.emit(Event::SiteAppeared {
        glade,
        context,
        ripens,
        by,
    });
    if context == Context::Meteor {
        meteor::call(game, glade, ripens);
    }
}

/// Outside a classic game, a site's monster and tents come and go with it.
fn repopulate(game: &mut Play<'_>) {
    if danger::tuning(game.state()).is_some() {
        settlement::update(game);
        spawning::in_the_wilds(game);
    }
}

fn await_next(game: &mut Play<'_>) {
    let ticks = game.state().tuning().wilds.sites.new_site_seconds.ticks();
    game.emit(Event::NextSiteAwaited { ticks });
}

/// Begins a site in any empty glade that has no claim.
pub(super) fn seed(game: &mut Play<'_>, context: Context, by: Option<Lair>) {
    let wilds = &game.state().live().wilds;
    let free: Vec<_> = wilds
        .numbered()
        .filter(|(_, it)| it.is_empty() && !it.is_claimed())
        .collect();
    let mut dice = game
        .state()
        .seed()
        .dice("site/glade", &[wilds.sites_begun.into()]);
    if let Some(&(glade, _)) = dice.pick(&free) {
        plant(game, glade, context, NEW_PERCENT, by);
        repopulate(game);
    }
}

/// Starts a new site for a context that has neither a site nor a living dungeon.
pub(crate) fn replenish(game: &mut Play<'_>) {
    let wilds = &game.state().live().wilds;
    let context_of =
        |it: &Glade| (it.site().map(|it| it.context)).or(it.thriving().map(|it| it.lair.context));
    let is_missing = |context: &Context| {
        wilds
            .glades
            .iter()
            .all(|it| context_of(it) != Some(*context))
    };
    let missing: Vec<_> = Context::under(game.state().rules())
        .filter(is_missing)
        .collect();
    let mut dice = game
        .state()
        .seed()
        .dice("site/context", &[wilds.sites_begun.into()]);
    if let Some(&context) = dice.pick(&missing) {
        seed(game, context, None);
    }
    await_next(game);
}

pub(super) fn push_back(game: &mut Play<'_>, glade: u8, site: Site, strength: Hundredths) {
    let ticks = game
        .state()
        .tuning()
        .wilds
        .sites
        .push_seconds
        .get()
        .times(strength)
        .ticks();
    game.emit(Event::SitePushedBack {
        glade,
        ripens: site.ripens.after(ticks),
    });
}

/// Pushes a site back with a pickaxe hit. A meteor or a growth drops an item, and the others may bring out defenders.
pub(super) fn strike(game: &mut Play<'_>, number: u8, site: Site, strength: Hundredths) {
    let live = game.state().live();
    let (cairn, is_settled) = (
        live.wilds.glade(number).cairn,
        settlement::stance(live, number).is_some(),
    );
    push_back(game, number, site, strength);
    match site.context {
        Context::Meteor => backpack::gain(game, Ore::Iron.into(), 1, Source::Site(cairn)),
        Context::Growth => backpack::gain(game, Supply::Plank.into(), 1, Source::Site(cairn)),
        Context::Camp if is_settled => settlement::take_stance(game, number, Stance::Opposed),
        Context::Nest | Context::Camp => spawning::rouse_defender(game, number, site.context),
    }
    clear_if_undone(game, number);
}

pub(super) fn clear_if_undone(game: &mut Play<'_>, number: u8) {
    let (state, now) = (game.state(), game.now());
    let site = state.live().wilds.glade(number).site();
    if site
        .is_some_and(|it| it.ripens.since(now) >= state.tuning().wilds.sites.growth_seconds.ticks())
    {
        clear(game, number);
    }
}

pub(super) fn clear(game: &mut Play<'_>, glade: u8) {
    let state = game.state();
    let Some(Site { context, .. }) = state.live().wilds.glade(glade).site() else {
        return;
    };
    let percent = 100 + danger::extra_percent(state, 0) + weather::ash_bounty_percent(state);
    let coins = u64::from(state.tuning().wilds.sites.bounty.get()) * u64::from(percent) / 100;
    game.emit(Event::SiteCleared { glade, context });
    game.emit(goods::Event::CoinsGained {
        coins,
        source: Source::Bounty,
    });
    spawning::here(game);
}

/// Without its monster a site is gone at once. The monster leaves some of its context's spoil.
pub(super) fn beat_its_monster(game: &mut Play<'_>, glade: u8, at: TilePos) {
    if let Some(site) = game.state().live().wilds.glade(glade).site() {
        backpack::gain(
            game,
            Item::Spoil(site.context.row().spoil),
            YOUNG_SPOILS,
            Source::Site(at),
        );
        clear(game, glade);
    }
}

pub fn support_cost(tuning: &SiteTuning) -> Cost {
    Cost {
        coins: tuning.support_coins.get().into(),
        ..Cost::default()
    }
}

/// Pays coins to a camp, which speeds its growth and earns a votive.
pub(super) fn support(game: &mut Play<'_>) -> Result<(), Refusal> {
    let by_the_captain = settlement::beside(game.view(), Settler::Captain);
    let number = by_the_captain.or_else(|_| glade::in_reach(game.view()).map(|it| it.0))?;
    let (live, glade) = (game.state().live(), game.state().live().wilds.glade(number));
    require(
        settlement::stance(live, number) != Some(Stance::Opposed),
        Refusal::NoSuchOffer,
    )?;
    let site = glade
        .site()
        .filter(|it| it.context == Context::Camp && it.summons.is_none());
    let (site, tuning) = (
        site.ok_or(Refusal::NoSuchOffer)?,
        game.state().tuning().clone(),
    );
    require(site.ripens > game.now(), Refusal::NoSuchOffer)?;
    goods::pay(game, &support_cost(&tuning.wilds.sites), Sink::Support)?;
    let left = site
        .ripens
        .since(game.now())
        .saturating_sub(tuning.wilds.sites.support_seconds.ticks());
    game.emit(Event::CampSupported {
        glade: number,
        ripens: game.now().after(left),
    });
    backpack::gain(game, Item::VOTIVE, 1, Source::Site(glade.cairn));
    settlement::take_stance(game, number, Stance::Supported);
    Ok(())
}

pub(crate) fn ripen(game: &mut Play<'_>, glade: u8) {
    let Some(Site { context, .. }) = game.state().live().wilds.glade(glade).site() else {
        return;
    };
    let ticks = game.state().tuning().wilds.sites.summoning_seconds.ticks();
    game.emit(Event::SummoningBegan {
        glade,
        context,
        ticks,
    });
    repopulate(game);
}

pub(crate) fn summon(game: &mut Play<'_>, number: u8) {
    let (live, tuning) = (game.state().live(), game.state().tuning().clone());
    let glade = live.wilds.glade(number);
    let Some(Site { context, .. }) = glade.site() else {
        return;
    };
    let dungeon = Lair {
        context,
        number: live.wilds.dungeons_summoned.saturating_add(1),
    };
    let is_outside = live.place == Place::Wilds;
    if is_outside {
        jump::finish(game);
    }
    if is_outside && glade.encircles(game.state().live().body.position(game.now())) {
        passage::scatter(game, &glade, dungeon);
        health::wound(
            game,
            tuning.wilds.sites.summoning_damage.get(),
            Harm::Summoning,
        );
    }
    let culture_ticks = tuning.wilds.sway.culture_seconds.ticks();
    game.emit(Event::DungeonSummoned {
        glade: number,
        dungeon,
        culture_ticks,
    });
    if is_outside {
        spawning::clear_circle(game, &glade);
        spawning::here(game);
        movement::adjust(game);
    }
}

/// For scenarios: creates this dungeon at once, in place of the first site of its context.
pub(crate) fn conjure(game: &mut Play<'_>, dungeon: Lair) {
    let is_its =
        |(_, glade): &(u8, Glade)| glade.site().is_some_and(|it| it.context == dungeon.context);
    let (found, tuning) = (
        game.state().live().wilds.numbered().find(is_its),
        game.state().tuning().clone(),
    );
    if let Some((glade, _)) = found {
        game.emit(Event::DungeonSummoned {
            glade,
            dungeon,
            culture_ticks: tuning.wilds.sway.culture_seconds.ticks(),
        });
    }
}

pub(crate) fn apply(
    live: &mut Live,
    masks: &mut Masks<Mine>,
    tick: Tick,
    event: &Event,
) -> Result<(), Misfit> {
    let wilds = &mut live.wilds;
    let site = |glade: &Glade| {
        glade
            .site()
            .ok_or_else(|| Misfit::new("that glade has no site"))
    };
    match *event {
        Event::NextSiteAwaited { ticks } => wilds.next_site = Some(tick.after(ticks)),
        Event::SiteAppeared {
            glade,
            context,
            ripens,
            ..
        } => {
            wilds.sites_begun = wilds.sites_begun.wrapping_add(1);
            live.venture.stances.remove(&glade);
            let glade = wilds.glade_mut(glade)?;
            Misfit::unless(glade.is_empty(), "that glade is taken")?;
            glade.occupant = Occupant::Site(Site {
                context,
                ripens,
                summons: None,
            });
        }
        Event::SitePushedBack { glade, ripens } | Event::CampSupported { glade, ripens } => {
            let glade = wilds.glade_mut(glade)?;
            glade.occupant = Occupant::Site(Site {
                ripens,
                ..site(glade)?
            });
        }
        Event::SummoningBegan { glade, ticks, .. } => {
            let (glade, summons) = (wilds.glade_mut(glade)?, Some(tick.after(ticks)));
            glade.occupant = Occupant::Site(Site {
                summons,
                ..site(glade)?
            });
        }
        Event::SiteCleared { glade, .. } => {
            live.venture.meteors.remove(&glade);
            let glade = wilds.glade_mut(glade)?;
            site(glade)?;
            glade.occupant = Occupant::Nothing;
        }
        Event::DungeonSummoned {
            glade,
            dungeon,
            culture_ticks,
        } => {
            Misfit::unless(
                dungeon.number > wilds.dungeons_summoned,
                "that dungeon has been summoned before",
            )?;
            wilds.dungeons_summoned = dungeon.number;
            live.venture.meteors.remove(&glade);
            let glade = wilds.glade_mut(glade)?;
            site(glade)?;
            glade.occupant = Occupant::Dungeon(Dungeon {
                lair: dungeon,
                culture: 0,
                fate: Fate::Thriving {
                    next_culture: tick.after(culture_ticks),
                },
                delve: Delve::default(),
            });
            // Marking the cairn as used makes its foundation tiles solid.
            passage::mask(masks, Place::Wilds)?.used.insert(glade.cairn);
        }
    }
    Ok(())
}
