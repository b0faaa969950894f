//! The menus of the Wilds: a glade, an altar, a fall, and the well in town.

use crate::draw::wilds::look_of;
use sunstone_engine::{Tick, View};
use sunstone_mine::Mine;
use sunstone_mine::systems::input::Input;
use sunstone_mine::systems::miner::goods::Cost;
use sunstone_mine::systems::wilds::device::Plea;
use sunstone_mine::systems::wilds::glade::{self, Glade, Occupant};
use sunstone_mine::systems::wilds::{WildsInput, claim, danger, health, offering, rot, site};
use sunstone_mine::values::context::{Context, Meteor, Spoil};
use sunstone_mine::values::item::Item;

use super::{Menu, Row};
use crate::draw::wilds::words;
use crate::draw::{hud, item_name, label};

pub(super) fn row(label: impl Into<String>, input: WildsInput, cost: Cost) -> Row {
    Row {
        cost,
        ..Row::new(label, Input::Wilds(input))
    }
}

fn until(view: View<'_, Mine>, due: Tick) -> String {
    match due.since(view.now).div_ceil(60 * Tick::PER_SECOND) {
        ..=1 => "a minute".to_owned(),
        minutes @ ..120 => format!("{minutes} minutes"),
        minutes => format!("{} hours", minutes / 60),
    }
}

fn state_of(view: View<'_, Mine>, glade: &Glade) -> String {
    match (glade.occupant, glade.rot()) {
        (Occupant::Site(site), _) if site.summons.is_some() => {
            "A dungeon is being summoned here. Nothing can stop it now: get clear!".to_owned()
        }
        (Occupant::Site(site), _) => {
            let striking = look_of(site.context).striking;
            format!(
                "It will summon a dungeon in {} of play. Strike it with your pickaxe to {striking}.",
                until(view, site.ripens)
            )
        }
        (Occupant::Dungeon(dungeon), Some(rot)) => {
            let standing = match glade.is_claimed() {
                true => "Your claim keeps it standing.".to_owned(),
                false => format!("It will be a ruin in {}.", until(view, rot.crumbles)),
            };
            match glade.is_kept() {
                true => format!(
                    "{standing} {} returns in {}, unless you make a sacrifice.",
                    words::monster(dungeon.lair.context),
                    until(view, rot.returns)
                ),
                false => format!(
                    "{standing} Keep it, and its seams grow back, but its monster will want sacrifices."
                ),
            }
        }
        (Occupant::Dungeon(dungeon), None) => {
            format!("{} holds this glade.", words::monster(dungeon.lair.context))
        }
        _ => "Nothing has taken root here yet. A claim would keep it that way.".to_owned(),
    }
}

pub fn glade(view: View<'_, Mine>) -> Menu {
    let Ok((_, glade)) = glade::in_reach(view) else {
        return Menu::default();
    };
    let (tuning, votives) = (
        &view.state.tuning().wilds,
        view.state.live().backpack.count(Item::VOTIVE),
    );
    let mut rows = Vec::new();
    if glade
        .site()
        .is_some_and(|it| it.context == Context::Camp && it.summons.is_none())
    {
        rows.push(row(
            "Support the camp",
            WildsInput::SupportCamp,
            site::support_cost(&tuning.sites),
        ));
    }
    if let Some(rot) = glade.rot() {
        let all = Input::Wilds(WildsInput::Sacrifice(votives.clamp(1, u8::MAX.into()) as u8));
        rows.extend([
            row("Go in", WildsInput::Pass, Cost::default()),
            Row {
                note: format!("sound for {}", until(view, rot.crumbles.max(view.now))),
                ..row(
                    "Maintain it",
                    WildsInput::Maintain,
                    rot::maintenance_cost(&tuning.keeping),
                )
            },
            Row {
                bulk: Some(("Offer all", all)),
                ..row(
                    "Make a sacrifice",
                    WildsInput::Sacrifice(1),
                    Cost::of(Item::VOTIVE, 1, 0),
                )
            },
        ]);
    }
    match glade.claim {
        Some(claim) => rows.push(Row {
            note: claim.lapses.map_or("lapsed".to_owned(), |due| {
                format!("{} left", until(view, due))
            }),
            ..row(
                "Pay the claim's upkeep",
                WildsInput::PayUpkeep,
                claim::upkeep_cost(&tuning.keeping),
            )
        }),
        None if glade.site().is_none() => rows.push(Row {
            note: format!("upkeep {} coins", tuning.keeping.upkeep_coins.get()),
            ..row(
                "Stake a claim",
                WildsInput::Stake,
                Cost::of(Item::STAKE, 1, 0),
            )
        }),
        None => {}
    }
    rows.extend(
        glade
            .rot()
            .map(|_| row("Demolish it", WildsInput::Demolish, Cost::default())),
    );
    Menu {
        title: words::glade(view),
        blurb: state_of(view, &glade),
        is_short: true,
        rows,
        ..Menu::default()
    }
}

pub fn altar(view: View<'_, Mine>) -> Menu {
    let mut menu = Menu {
        title: "The altar".to_owned(),
        is_short: true,
        blurb: "It is cold. Its monster has fallen.".to_owned(),
        ..Menu::default()
    };
    let (live, combat) = (view.state.live(), &view.state.tuning().wilds.combat);
    if let Some(dungeon) = live.dungeon().filter(|it| it.is_thriving()) {
        let (name, held) = (
            words::monster(dungeon.lair.context),
            u32::from(dungeon.delve.offerings) + live.backpack.count(Item::VOTIVE),
        );
        menu.blurb = format!(
            "{name} listens here. Offerings are in this dungeon's urns, and a votive from the workshop does as well. You have {held}."
        );
        let offer = |label, plea, note| Row {
            note,
            ..row(label, WildsInput::Offer(plea), Cost::default())
        };
        menu.rows = vec![
            offer(
                "Appease it",
                Plea::Appease,
                format!(
                    "{} of {}",
                    dungeon.delve.appeasements,
                    combat.appeasements.get()
                ),
            ),
            offer(
                "Oppose it",
                Plea::Oppose,
                format!("-{}% of its strength", combat.opposition_percent.get()),
            ),
        ];
        if let Some(dangers) = danger::tuning(view.state) {
            let (favour, most) = (offering::favour(view.state), offering::MOST_FAVOURS);
            menu.rows.extend([
                offer(
                    "Ask for a ward",
                    Plea::Ward,
                    format!(
                        "-{}% harm, {} of {most}",
                        dangers.ward_percent.get(),
                        favour.wards
                    ),
                ),
                offer(
                    "Dare it",
                    Plea::Dare,
                    format!(
                        "+{}% harm and bounty, {} of {most}",
                        dangers.dare_percent.get(),
                        favour.dares
                    ),
                ),
            ]);
            menu.rows[0].about = Some("With enough of these it leaves in peace. That pays half the bounty, and it keeps its trophy.".to_owned());
            for (row, _) in menu
                .rows
                .iter_mut()
                .zip(Plea::ALL)
                .filter(|it| !offering::is_accepted(view.state, &dungeon, *it.1))
            {
                row.note = match dungeon.lair.context {
                    Context::Camp => "only for his camp's friends",
                    _ => "it will not accept this",
                }
                .to_owned();
            }
        }
    }
    menu
}

pub fn fallen(view: View<'_, Mine>) -> Menu {
    let mut rows = vec![
        Row {
            note: "half health".to_owned(),
            ..row("Wake at your camp", WildsInput::WakeAtCamp, Cost::default())
        },
        Row {
            note: "full health".to_owned(),
            ..row(
                "Call the guild",
                WildsInput::CallRescue,
                health::rescue_cost(view.state),
            )
        },
    ];
    if health::resurrection_point(view.state.live()).is_none() {
        rows.reverse();
    }
    let blurb =
        "You keep your backpack, open doors stay open, and a monster keeps its wounds.".to_owned();
    Menu {
        title: "You have fallen".to_owned(),
        is_short: true,
        blurb,
        rows,
        ..Menu::default()
    }
}

fn name(number: u8, meteor: Option<Meteor>) -> String {
    meteor.map_or("The first miner".to_owned(), |it| {
        format!("Miner {}, {it}", u32::from(number) + 1)
    })
}

pub fn well(view: View<'_, Mine>) -> Menu {
    let (state, characters) = (view.state, &view.state.live().wilds.characters);
    let others = characters.waiting.iter().map(|(&number, it)| Row {
        note: format!(
            "tier {}, {} coins",
            it.pickaxe.tier.get(),
            hud::coins(it.coins)
        ),
        ..row(
            name(number, it.meteor),
            WildsInput::PlayAs(number),
            Cost::default(),
        )
    });
    let meteors = Meteor::ALL
        .iter()
        .filter(|it| it.is_on_offer(state))
        .map(|&meteor| {
            let gift = state
                .tuning()
                .wilds
                .gifts
                .get(&meteor)
                .filter(|_| !state.flags().gifts.contains(&meteor));
            Row {
                note: gift.map_or("gift given".to_owned(), |it| {
                    format!(
                        "{} coins, {} {}",
                        it.coins.get(),
                        it.count.get(),
                        item_name(it.item)
                    )
                }),
                ..row(
                    format!("{} meteor", label(meteor.name())),
                    WildsInput::NewCharacter(meteor),
                    Cost::default(),
                )
            }
        });
    let blurb = format!(
        "Wish on a meteor, and a new miner comes down with its gift. Other meteors are seen while a dungeon holds sway. Playing now: {}.",
        name(characters.playing, characters.meteor).to_lowercase()
    );
    Menu {
        title: "The star well".to_owned(),
        blurb,
        rows: others.chain(meteors).collect(),
        ..Menu::default()
    }
}

/// Returns the workshop's tempering row for each spoil.
pub fn tempers(view: View<'_, Mine>) -> impl Iterator<Item = Row> {
    let (state, tuning) = (view.state, &view.state.tuning().wilds.health);
    Spoil::ALL.iter().map(move |&spoil| {
        let gain = spoil.row().effect;
        let level = state.live().wilds.vigour.tempers.get(&spoil).unwrap_or(&0);
        Row {
            icon: Some(Item::Spoil(spoil)),
            note: format!("level {level} of {}", tuning.temper_spoils.len()),
            ..row(
                format!("{gain}{}%", tuning.temper_percent.get()),
                WildsInput::Temper(spoil),
                health::temper_cost(state, spoil).unwrap_or_default(),
            )
        }
    })
}

pub fn describe(input: WildsInput) -> &'static str {
    match input {
        WildsInput::Offer(Plea::Appease) => {
            "With enough of these it leaves in peace, which counts as its defeat."
        }
        WildsInput::Offer(Plea::Oppose) => "It is wounded before the fight begins.",
        WildsInput::Offer(Plea::Ward) => "Everything in this dungeon hurts you less.",
        WildsInput::Offer(Plea::Dare) => "Everything here hits harder, and beating it pays more.",
        WildsInput::OpposeCamp => "Three defenders come out. Beat them, and the camp breaks up.",
        WildsInput::ShareMeal => "It heals you, and costs nothing.",
        WildsInput::WakeAtCamp => "Where you last made camp.",
        WildsInput::CallRescue => "They carry you to town. They never ask for more than you have.",
        WildsInput::SupportCamp => "It grows faster, and gives you a votive.",
        WildsInput::Stake => {
            "Keeps sites out, and a fallen dungeon standing, for an upkeep. Dungeons raid claims."
        }
        WildsInput::PayUpkeep => "A claim does nothing once it has lapsed. You can pay ahead.",
        WildsInput::Maintain => "Puts off the ruin. Its own walls give stone.",
        WildsInput::Sacrifice(_) => {
            "Keeps the monster away for longer. You can pay ahead. The workshop makes votives."
        }
        WildsInput::Demolish => {
            "A ruin at once, and its stone is yours. Whatever you left inside is lost."
        }
        WildsInput::NewCharacter(_) => {
            "A new miner has their own backpack, coins and pickaxe, and shares all else. You can change back here."
        }
        WildsInput::PlayAs(_) => "Play as this miner.",
        WildsInput::Pass
        | WildsInput::Jump
        | WildsInput::Handle
        | WildsInput::MakeCamp
        | WildsInput::Temper(_) => "",
    }
}
