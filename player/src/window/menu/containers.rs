//! The backpack, and moving items between it and a dumbwaiter or the storage.

use sunstone_core::View;
use sunstone_core::mine::Mine;
use sunstone_core::mine::backpack::{self, Load};
use sunstone_core::mine::input::Input;
use sunstone_core::mine::item::Weight;

use super::{Menu, Row};

pub fn backpack(view: View<'_, Mine>) -> Menu {
    let load = Load::of(view.state);
    let shares = Weight::ALL.iter().map(|&weight| {
        let (used, free) = load.share(weight);
        format!("{weight} {used}/{free}")
    });
    let rows = view.state.live().backpack.iter().map(|(item, count)| Row {
        note: load
            .weight(item)
            .map_or(count.to_string(), |weight| format!("{weight}  {count:>3}")),
        bulk: Some(("drops all", Input::Drop { item, count })),
        ..Row::item(item, Input::Drop { item, count: 1 })
    });
    Menu {
        title: format!("Backpack: {} of {} slots", load.slots_used(), load.slots),
        blurb: format!(
            "Slots of ore before you slow down: {}. Choose an item to drop it.",
            shares.collect::<Vec<_>>().join(", ")
        ),
        rows: rows.collect(),
        ..Menu::default()
    }
}

/// A row for each item that could go into the container in reach.
pub fn deposits(view: View<'_, Mine>) -> Vec<Row> {
    let room = Load::of_dumbwaiter(view.state);
    let row = |(item, held): (_, u32)| {
        let count = room
            .as_ref()
            .map_or(held, |load| held.min(load.room_for(item).max(1)));
        let bulk = Some(("moves all", Input::Deposit { item, count }));
        Row {
            note: held.to_string(),
            bulk,
            ..Row::item(item, Input::Deposit { item, count: 1 })
        }
    };
    view.state.live().backpack.iter().map(row).collect()
}

/// A row for each item that could come out of it.
pub fn withdrawals(view: View<'_, Mine>) -> Vec<Row> {
    let Ok((_, contents)) = backpack::container_in_reach(view) else {
        return Vec::new();
    };
    let row = |(item, held): (_, u32)| {
        let count = held.min(Load::of(view.state).room_for(item).max(1));
        let bulk = Some(("takes all", Input::Withdraw { item, count }));
        Row {
            note: held.to_string(),
            bulk,
            ..Row::item(item, Input::Withdraw { item, count: 1 })
        }
    };
    contents.iter().map(row).collect()
}

pub fn dumbwaiter(view: View<'_, Mine>, tab: usize) -> Menu {
    let (used, slots) =
        Load::of_dumbwaiter(view.state).map_or((0, 0), |load| (load.slots_used(), load.slots));
    let inside = backpack::container_in_reach(view)
        .map(|(_, pile)| ("In the dumbwaiter", pile.clone()))
        .ok();
    // Sending has a tab of its own, so that a list which shrinks never leaves the cursor on it.
    let (rows, beside) = match tab {
        0 => (deposits(view), inside),
        1 => (
            withdrawals(view),
            Some(("In your backpack", view.state.live().backpack.clone())),
        ),
        _ => (
            vec![Row::new("Send it to the workshop", Input::SendDumbwaiter)],
            inside,
        ),
    };
    Menu {
        title: format!("Dumbwaiter: {used} of {slots} slots"),
        blurb: "It makes one trip. Until you send it, what you load stays on this floor."
            .to_owned(),
        tabs: &["Load", "Unload", "Send"],
        beside,
        rows,
    }
}
