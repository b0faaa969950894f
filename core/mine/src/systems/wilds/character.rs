//! Multiple characters in one world. Each arrives on a meteor, and has their own backpack, coins and pickaxe.
//! Everything else is shared.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sunstone_engine::{Hundredths, Misfit, State, View};

use super::health::Health;
use super::sway;
use crate::systems::input::{Refusal, require};
use crate::systems::live::Live;
use crate::systems::miner::goods::{self, Source};
use crate::systems::miner::tools::{Pickaxe, Upgrades};
use crate::systems::miner::{backpack, reach};
use crate::systems::{Mine, Play, flags, town};
use crate::values::context::Meteor;
use crate::values::item::{Pile, Tier};
use crate::values::place::Place;

pub const MOST_CHARACTERS: usize = 8;

impl Meteor {
    pub fn is_on_offer(self, state: &State<Mine>) -> bool {
        self.context()
            .is_none_or(|context| sway::holders(state).any(|it| it.lair.context == context))
    }
}

/// A character who is not being played.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Character {
    pub meteor: Option<Meteor>,
    pub backpack: Pile,
    pub coins: u64,
    pub pickaxe: Pickaxe,
    pub upgrades: Upgrades,
    pub vigour: Health,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Characters {
    /// The number of the active character, and their meteor. The first character is 0, and has no meteor.
    pub playing: u8,
    pub meteor: Option<Meteor>,
    pub waiting: BTreeMap<u8, Character>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    CharacterLanded {
        number: u8,
        meteor: Meteor,
        durability: Hundredths,
    },
    CharacterChanged {
        number: u8,
    },
}

/// Refuses unless the town's well is in reach, where characters are created and switched.
pub fn well_in_reach(view: View<'_, Mine>) -> Result<(), Refusal> {
    require(
        view.state.live().place == Place::Base && super::is_open(view.state),
        Refusal::OutOfReach,
    )?;
    reach::nearest(view, [town::WELL]).map(drop)
}

pub(super) fn begin(game: &mut Play<'_>, meteor: Meteor) -> Result<(), Refusal> {
    well_in_reach(game.view())?;
    let (count, tuning) = (
        game.state().live().wilds.characters.waiting.len() + 1,
        game.state().tuning().clone(),
    );
    require(count < MOST_CHARACTERS, Refusal::NoRoom)?;
    require(meteor.is_on_offer(game.state()), Refusal::NoSuchOffer)?;
    let (number, durability) = (count as u8, Pickaxe::first(&tuning).durability);
    game.emit(Event::CharacterLanded {
        number,
        meteor,
        durability,
    });
    game.emit(Event::CharacterChanged { number });
    if let Some(gift) = tuning
        .wilds
        .gifts
        .get(&meteor)
        .filter(|_| !game.state().flags().gifts.contains(&meteor))
    {
        game.emit(flags::Event::GiftGiven { meteor });
        game.emit(goods::Event::CoinsGained {
            coins: gift.coins.get().into(),
            source: Source::Gift,
        });
        backpack::gain(game, gift.item, gift.count.get(), Source::Gift);
    }
    Ok(())
}

pub(super) fn play_as(game: &mut Play<'_>, number: u8) -> Result<(), Refusal> {
    well_in_reach(game.view())?;
    require(
        game.state()
            .live()
            .wilds
            .characters
            .waiting
            .contains_key(&number),
        Refusal::NoSuchOffer,
    )?;
    game.emit(Event::CharacterChanged { number });
    Ok(())
}

pub(crate) fn apply(live: &mut Live, event: &Event) -> Result<(), Misfit> {
    use std::mem::{replace, swap};
    let characters = &mut live.wilds.characters;
    match *event {
        Event::CharacterLanded {
            number,
            meteor,
            durability,
        } => {
            let newcomer = Character {
                meteor: Some(meteor),
                backpack: Pile::default(),
                coins: 0,
                pickaxe: Pickaxe::new(Tier::FIRST, durability),
                upgrades: Upgrades::default(),
                vigour: Health::default(),
            };
            let is_new = number != characters.playing
                && characters.waiting.insert(number, newcomer).is_none();
            Misfit::unless(is_new, "there is such a character already")
        }
        Event::CharacterChanged { number } => {
            let other = characters.waiting.remove(&number);
            let mut other = other.ok_or_else(|| Misfit::new("no such character is waiting"))?;
            swap(&mut other.meteor, &mut characters.meteor);
            swap(&mut other.backpack, &mut live.backpack);
            swap(&mut other.coins, &mut live.coins);
            swap(&mut other.pickaxe, &mut live.pickaxe);
            swap(&mut other.upgrades, &mut live.upgrades);
            swap(&mut other.vigour, &mut live.wilds.vigour);
            characters
                .waiting
                .insert(replace(&mut characters.playing, number), other);
            Ok(())
        }
    }
}
