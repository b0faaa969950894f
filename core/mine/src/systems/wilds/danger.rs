//! How strong creatures are and what beating them pays, by depth, culture, offerings and the miner's gear. A classic game has
//! none of these dangers, and every figure here is then the tuning's own.

use sunstone_engine::{Hundredths, State};

use super::creature::Role;
use super::{offering, weather};
use crate::content::kit::Charm;
use crate::content::tuning::DangerTuning;
use crate::systems::{Mine, balance};
use crate::values::context::Context;
use crate::values::item::{Gear, Item};
use crate::values::place::Depth;

/// Past this depth, creatures grow no stronger.
const DEEPEST: u32 = 300;

pub fn tuning(state: &State<Mine>) -> Option<&DangerTuning> {
    Some(&state.tuning().discovery.as_ref()?.dangers)
}

/// Returns one of the dangers' figures, or 0 in a classic game.
pub(super) fn figure(state: &State<Mine>, of: impl Fn(&DangerTuning) -> u32) -> u32 {
    tuning(state).map_or(0, of)
}

/// The charm that a context's monster leaves when it is beaten.
pub fn trophy(context: Context) -> Charm {
    match context {
        Context::Nest => Charm::Mandible,
        Context::Meteor => Charm::StarIron,
        Context::Growth => Charm::LivingRoot,
        Context::Camp => Charm::WarBanner,
    }
}

/// The best piece of this gear in the backpack, with the tier of its metal.
pub fn best(state: &State<Mine>, gear: Gear) -> Option<(Item, u32)> {
    let pieces = state
        .live()
        .backpack
        .iter()
        .filter_map(|(item, _)| match item {
            Item::Gear(kind, metal) if kind == gear => {
                Some((item, state.tuning().ore(metal).tier.get()))
            }
            _ => None,
        });
    pieces
        .max_by_key(|it| it.1)
        .filter(|_| tuning(state).is_some())
}

/// What the best piece of this gear changes its figure by.
pub fn gear_percent(state: &State<Mine>, gear: Gear, tier: u32) -> u32 {
    tier * figure(state, |it| match gear {
        Gear::Sword => it.sword_percent.get(),
        Gear::Armour => it.armour_percent.get(),
        Gear::Trinket => it.trinket_percent.get(),
        _ => 0,
    })
}

pub(super) fn carried_percent(state: &State<Mine>, gear: Gear) -> u32 {
    best(state, gear).map_or(0, |(_, tier)| gear_percent(state, gear, tier))
}

fn culture_percent(state: &State<Mine>, culture: u32) -> u32 {
    figure(state, |it| {
        culture.min(it.most_culture.get()) * it.culture_percent.get()
    })
}

/// How much stronger than the tuning's own figures the creatures of a dungeon with this culture are.
pub fn extra_percent(state: &State<Mine>, culture: u32) -> u32 {
    let floors = state.flags().deepest.clamp(1, DEEPEST) - 1;
    figure(state, |it| floors * it.depth_percent.get()) + culture_percent(state, culture)
}

fn culture_of(state: &State<Mine>, role: Role) -> u32 {
    let (live, wilds) = (state.live(), &state.live().wilds);
    let dungeon = match role {
        Role::Guard | Role::Monster => live.dungeon(),
        Role::Roamer(glade) | Role::Wanderer(glade) => wilds.glade(glade).dungeon(),
        Role::Raider => wilds.raid.and_then(|it| wilds.find(it.from)).map(|it| it.1),
        Role::Young(_) | Role::Defender(_) | Role::Helper => None,
    };
    dungeon.map_or(0, |it| it.culture)
}

/// The hit points of an unhurt creature that appears now.
pub fn full_hp(state: &State<Mine>, role: Role) -> Hundredths {
    let (plain, extra) = (
        state.tuning().wilds.combat.of(role).hp.get(),
        extra_percent(state, culture_of(state, role)),
    );
    let hp = plain.scaled((100 + extra).into(), 100);
    match role {
        Role::Helper => plain,
        Role::Young(_) => hp.scaled(figure(state, |it| it.young_percent.get()).into(), 100),
        _ => hp,
    }
}

/// What a creature's attack takes, before armour.
pub(super) fn damage(state: &State<Mine>, role: Role) -> u32 {
    let plain = u64::from(state.tuning().wilds.combat.of(role).damage.get());
    let percent = 100
        + extra_percent(state, culture_of(state, role)) / 2
        + offering::dared_percent(state)
        + weather::ash_harm_percent(state);
    u32::try_from(plain * u64::from(percent) / 100)
        .unwrap_or(u32::MAX)
        .min(1_000_000)
}

/// What the guild pays for the monster of a dungeon with this culture, before any dare.
pub fn bounty(state: &State<Mine>, culture: u32) -> u64 {
    let depth = Depth::new(state.flags().deepest).unwrap_or(Depth::FIRST);
    let for_depth = tuning(state).map_or(0, |it| {
        balance::node_value(depth, state.tuning())
            .scaled(it.bounty_nodes.get().into(), 1)
            .round()
    });
    let plain = for_depth.saturating_add(state.tuning().wilds.combat.monster_bounty.get().into());
    Hundredths(plain)
        .scaled((100 + culture_percent(state, culture)).into(), 100)
        .0
}
