//! Moving items between the backpack and the workshop's storage.

use sunstone_engine::View;
use sunstone_mine::Mine;
use sunstone_mine::systems::input::Input;
use sunstone_mine::systems::miner::backpack::{self, Load};

use super::Row;

/// A row for each item that could go into the container in reach.
pub fn deposits(view: View<'_, Mine>) -> Vec<Row> {
    let row = |(item, count): (_, u32)| {
        let bulk = Some(("Store all", Input::Deposit { item, count }));
        Row {
            note: count.to_string(),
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
        let bulk = Some(("Take all", Input::Withdraw { item, count }));
        Row {
            note: held.to_string(),
            bulk,
            ..Row::item(item, Input::Withdraw { item, count: 1 })
        }
    };
    contents.iter().map(row).collect()
}
