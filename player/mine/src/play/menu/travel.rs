//! The travel menus: the mine's layout, elevators, and the guild's contracts.

use sunstone_engine::View;
use sunstone_mine::Mine;
use sunstone_mine::content::building::Building;
use sunstone_mine::systems::input::{Departure, Input};
use sunstone_mine::systems::journal::Discovery;
use sunstone_mine::systems::light::sunstone::{self, Spot};
use sunstone_mine::systems::town::guild;
use sunstone_mine::systems::travel::elevator;
use sunstone_mine::systems::travel::hazard::Hazard;
use sunstone_mine::values::place::{Depth, Place};

use sunstone_mine::systems::town::parties::{Party, Reward};

use super::{Menu, Row, people};
use crate::draw::place_name;
use crate::story;

/// Returns a hazard's text: the contact's title, and a description of the hazard.
fn lore(hazard: Hazard) -> (&'static str, &'static str) {
    match hazard {
        Hazard::Gas => ("The alchemist", "full of toxic gas"),
        Hazard::Flood => ("The Aarinaq envoy", "flooded"),
        Hazard::Dermin => ("The captain", "overrun by Dermin"),
    }
}

fn party_row(view: View<'_, Mine>, (depth, hazard): (Depth, Hazard), index: u8) -> Option<Row> {
    let (party, tuning) = (Party::offered(depth, hazard, index)?, view.state.tuning());
    let [name, pitch, _] = story::party(party);
    let finds = match party.row().leaves {
        _ if tuning.is_classic() => "",
        Reward::Ore => "finds ore",
        Reward::Parts => "finds parts",
        Reward::Relic => "finds relics",
        Reward::Coins => "finds coins",
    };
    Some(Row {
        cost: guild::offer(view.state, depth, hazard, index)?,
        about: Some(pitch),
        note: finds.to_owned(),
        ..Row::new(name, Input::Hire(index))
    })
}

pub fn guild(view: View<'_, Mine>, speciality: Hazard) -> Menu {
    let (contact, trouble) = lore(speciality);
    let mut menu = Menu {
        title: contact.to_owned(),
        keeper: Some(speciality.contact()),
        ..Menu::default()
    };
    match view.state.flags().open_hazard() {
        Some((depth, hazard)) if hazard == speciality => {
            menu.blurb = format!(
                "{depth} is {trouble}. Any of these parties will clear it for good. The workshop makes their gear."
            );
            menu.rows = (0..3)
                .filter_map(|it| party_row(view, (depth, hazard), it))
                .collect();
        }
        Some((depth, other)) => {
            let (colleague, trouble) = lore(other);
            menu.blurb =
                format!("{depth} is {trouble}, which is not my line. {colleague} can help you.");
        }
        None => {
            menu.blurb = format!("The way down is clear. Come back if you find a floor {trouble}.")
        }
    }
    menu.rows
        .extend(people::requests(view.state, speciality.contact()));
    menu
}

pub fn notice(view: View<'_, Mine>) -> Menu {
    let blurb = view.state.flags().open_hazard().map(|(depth, hazard)| {
        let (contact, trouble) = lore(hazard);
        format!("{depth} is {trouble}, and closed until it is cleared. {contact}, at the guild in town, hires out parties for such work.")
    });
    Menu {
        title: "By order of the guild".to_owned(),
        blurb: blurb.unwrap_or_default(),
        ..Menu::default()
    }
}

pub fn warning(departure: Departure, depth: Depth) -> Menu {
    Menu {
        title: "Items will be lost".to_owned(),
        blurb: format!(
            "The dumbwaiter on {depth} is loaded and has not been sent. If you leave now, all that is in it is gone."
        ),
        rows: vec![
            Row::remark("Stay"),
            Row::new("Leave anyway", Input::Anyway(departure)),
        ],
        ..Menu::default()
    }
}

pub fn layout(view: View<'_, Mine>) -> Menu {
    let (here, flags, tuning) = (
        view.state.live().place,
        view.state.flags(),
        view.state.tuning(),
    );
    if let Some(depth) = here
        .depth()
        .filter(|depth| !flags.elevators.contains(depth))
    {
        return Menu {
            title: "Ruined elevator".to_owned(),
            blurb: "Repaired, it would run to the town and to every other that works. \
                    Carry the parts here: the workshop makes what is metal, and the shop has components."
                .to_owned(),
            rows: vec![Row {
                cost: elevator::requirement(depth, tuning),
                ..Row::new("Repair it", Input::RepairElevator)
            }],
            ..Menu::default()
        };
    }

    let stop = |place: Place| {
        let label = place.depth().map_or("The town".to_owned(), |depth| {
            let seen = flags.journal.0.iter().find(|it| {
                it.place == place
                    && depth.is_milestone()
                    && matches!(it.what, Discovery::Landmark(_))
            });
            format!(
                "{depth}  {}",
                seen.map_or(place_name(place).to_owned(), |it| story::of(
                    view.state, it.what
                )
                .title)
            )
        });
        let row = Row::new(label, Input::Travel(place));
        match place
            .depth()
            .filter(|depth| depth.is_milestone() && !flags.elevators.contains(depth))
        {
            Some(ruined) => Row {
                note: "ruined".to_owned(),
                cost: elevator::requirement(ruined, tuning),
                ..row
            },
            None => row,
        }
    };
    let top = if here == Place::Base {
        Place::Floor(Depth::FIRST)
    } else {
        Place::Base
    };
    // The first is the likeliest: from below the town, and from the town the deepest that works.
    let mut stops = Vec::from_iter(
        flags
            .milestones
            .iter()
            .rev()
            .map(|&depth| Place::Floor(depth))
            .chain([top]),
    );
    stops.sort_by_key(|it| {
        it.depth()
            .map(|it| it.is_milestone() && !flags.elevators.contains(&it))
    });
    let mut blurb = format!("You have been down to L{}.", flags.deepest);
    if flags.elevators.is_empty() {
        blurb += " Each trip starts on L1 with a blank map, until you repair the elevator on L10.";
    }
    if let Some((depth, hazard)) = flags.open_hazard() {
        blurb += &format!(" {depth} is {}.", lore(hazard).1);
    }
    let light: u32 = sunstone::by_charge(view, |spot| spot != Spot::Charger)
        .iter()
        .map(|&(charge, _)| charge)
        .sum();
    if light < sunstone::capacity_ticks(&tuning.sunstone) / 2 {
        blurb += " You have little light with you: rest at the workshop first.";
    }
    let has_freight = here != Place::Base && flags.journal.is_built(Building::Depot);
    let freight = has_freight.then(|| Row::new("Send your ore home", Input::SendFreight));
    Menu {
        title: "The mine".to_owned(),
        blurb,
        rows: freight
            .into_iter()
            .chain(stops.into_iter().filter(|&place| place != here).map(stop))
            .collect(),
        ..Menu::default()
    }
}
