//! Gifts from support. Items go to the workshop's storage, which has room for any number.

use sunstone_engine::{Gift, Misfit};

use super::miner::goods::{Event, Holder, Source};
use super::wilds::{health, passage, peril};
use super::{Play, travel};
use crate::values::item::Item;
use crate::values::place::Place;

/// The most of one thing that a grant may give, so that no count overflows later.
const MOST: u32 = 100_000_000;

pub(super) fn take(game: &mut Play<'_>, gift: &Gift) -> Result<(), Misfit> {
    for (name, &count) in &gift.items {
        let count = u32::try_from(count)
            .ok()
            .filter(|it| (1..=MOST).contains(it));
        give(
            game,
            name,
            count.ok_or_else(|| Misfit::new(format!("it can give from 1 to {MOST} {name}")))?,
        )?;
    }
    if gift.brings_home {
        bring_home(game);
    }
    peril::predict_next(game);
    Ok(())
}

fn give(game: &mut Play<'_>, name: &str, count: u32) -> Result<(), Misfit> {
    let source = Source::Grant;
    if name == "coins" {
        game.emit(Event::CoinsGained {
            coins: count.into(),
            source,
        });
        return Ok(());
    }
    let item: Item = name.parse().map_err(Misfit::new)?;
    game.state().live().storage.clone().add(item, count)?;
    game.emit(Event::ItemsGained {
        item,
        count,
        source,
        into: Holder::Storage,
    });
    Ok(())
}

/// As the return channel does, but at once, whatever the miner is doing, and with no fee for one who has fallen.
fn bring_home(game: &mut Play<'_>) {
    if game.state().live().has_fallen() {
        game.emit(health::Event::MinerRescued);
    }
    if let Place::Floor(_) = game.state().live().place {
        passage::break_off(game);
        travel::end_expedition(game);
    } else {
        passage::go_home(game);
    }
}
