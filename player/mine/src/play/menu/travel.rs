//! The travel menus: the mine's layout, elevators, and the guild's contracts.

use sunstone_engine::View;
use sunstone_mine::Mine;
use sunstone_mine::systems::input::{Departure, Input};
use sunstone_mine::systems::light::sunstone::{self, Spot};
use sunstone_mine::systems::town::guild;
use sunstone_mine::systems::travel::elevator;
use sunstone_mine::systems::travel::hazard::Hazard;
use sunstone_mine::values::place::{Depth, Place};

use super::{Menu, Row};
use crate::draw::place_name;

/// Returns a hazard's text: the contact's name, a description of the hazard, and the names of the three parties.
fn lore(hazard: Hazard) -> (&'static str, &'static str, [&'static str; 3]) {
    match hazard {
        Hazard::Gas => (
            "The alchemist",
            "full of toxic gas",
            ["The Retort Company", "Apprentices", "Master distillers"],
        ),
        Hazard::Flood => (
            "The Aarinaq envoy",
            "flooded",
            ["The Deep Waders", "A bucket line", "Tide callers"],
        ),
        Hazard::Dermin => (
            "The captain",
            "overrun by Dermin",
            ["The Lantern Guard", "Raw recruits", "Old hands"],
        ),
    }
}

pub fn guild(view: View<'_, Mine>, speciality: Hazard) -> Menu {
    let (contact, trouble, parties) = lore(speciality);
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
            let row = |(name, party): (&str, u8)| {
                let cost = guild::contract(depth, hazard, party, view.state.tuning())?;
                Some(Row {
                    cost,
                    ..Row::new(name, Input::Hire(party))
                })
            };
            menu.rows = parties.into_iter().zip(0..).filter_map(row).collect();
        }
        Some((depth, other)) => {
            let (colleague, trouble, _) = lore(other);
            menu.blurb =
                format!("{depth} is {trouble}, which is not my line. {colleague} can help you.");
        }
        None => {
            menu.blurb = format!("The way down is clear. Come back if you find a floor {trouble}.")
        }
    }
    menu
}

pub fn notice(view: View<'_, Mine>) -> Menu {
    let blurb = view.state.flags().open_hazard().map(|(depth, hazard)| {
        let (contact, trouble, _) = lore(hazard);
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
                    Carry the parts here: the workshop smelts ingots, and the shop has components."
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
            format!("{depth}  {}", place_name(place))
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
    let stops = [top]
        .into_iter()
        .chain(flags.milestones.iter().map(|&depth| Place::Floor(depth)));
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
    Menu {
        title: "The mine".to_owned(),
        blurb,
        rows: stops.filter(|&place| place != here).map(stop).collect(),
        ..Menu::default()
    }
}
