//! The journal: what is needed, the story so far, the ores, the haul, and the kit.

use sunstone_engine::{State, Tick, View};
use sunstone_mine::Mine;
use sunstone_mine::content::kit::{Charm, Tool};
use sunstone_mine::systems::input::Input;
use sunstone_mine::systems::journal::needs::{self, Need};
use sunstone_mine::systems::journal::trip;
use sunstone_mine::systems::kit::{self, charms};
use sunstone_mine::systems::miner::goods::Cost;
use sunstone_mine::values::item::Item;
use sunstone_mine::values::ore::Ore;
use sunstone_mine::values::place::Depth;

use super::{Menu, Row, describe};
use crate::draw::hud::{self, journal};
use crate::draw::{item_name, place_title};
use crate::story::{self, Words};

const TABS: [&str; 6] = ["Needs", "Story", "Ores", "Haul", "Tools", "Charms"];
pub const TOOLS_TAB: usize = 4;

pub fn menu(view: View<'_, Mine>, tab: usize) -> Menu {
    let state = view.state;
    let (blurb, rows) = match TABS.get(tab).copied().unwrap_or_default() {
        "Needs" => (
            "Pin one, to keep it on the screen. Your backpack and your storage both count."
                .to_owned(),
            needs::all(state)
                .into_iter()
                .map(|it| need(state, it))
                .collect(),
        ),
        "Story" => (
            "The newest first. Choose one to watch the moment again.".to_owned(),
            entries(state),
        ),
        "Ores" => (
            "Every ore that you have had, and where it lies.".to_owned(),
            Ore::ALL.iter().filter_map(|&it| ore(view, it)).collect(),
        ),
        "Haul" => haul(view),
        "Tools" => (
            "The tinker in town sells them. On a keyboard, the digits use them too.".to_owned(),
            tools(view),
        ),
        _ => {
            let (worn, slots) = (state.live().kit.worn.len(), charms::slots(state));
            (
                format!(
                    "{worn} of {slots} slots are in use. Charms come from requests, monsters, the museum and the jeweller, and are changed in town."
                ),
                owned_charms(state),
            )
        }
    };
    Menu {
        title: "Journal".to_owned(),
        blurb,
        tabs: &TABS,
        rows,
        counts_storage: true,
        ..Menu::default()
    }
}

fn need(state: &State<Mine>, (need, cost): (Need, Cost)) -> Row {
    let is_pinned = state.live().guide.pinned == Some(need);
    let all = needs::with_materials(state, cost.items.clone());
    let short = all
        .iter()
        .map(|(item, count)| (item, count.saturating_sub(needs::owned(state, item))));
    let to_mine = Vec::from_iter(short.filter_map(|(item, count)| match item {
        Item::Ore(ore) if count > 0 => Some(format!(
            "{count} {ore}, best on {}",
            richest(state, ore, state.flags().deepest)?
        )),
        _ => None,
    }));
    let has_all = cost.coins <= state.live().coins
        && cost
            .items
            .iter()
            .all(|(item, count)| count <= needs::owned(state, item));
    let about = match (has_all, &to_mine[..]) {
        (true, _) => "You have all that it takes.".to_owned(),
        (false, []) => {
            "No more ore is needed. The workshop makes what is metal, and the shop sells the rest."
                .to_owned()
        }
        (false, ores) => format!(
            "Still to mine: {}. The workshop makes what is metal.",
            ores.join("; ")
        ),
    };
    let sprite = match need {
        _ if is_pinned => "pin".to_owned(),
        Need::Contract(_) => "goal".to_owned(),
        Need::Elevator(_) | Need::Building(_) => "hammer".to_owned(),
        Need::Pickaxe(_) | Need::Upgrade(_) => "pickaxe".to_owned(),
        Need::Request(_) => "request".to_owned(),
        Need::Order(ore) => format!("item_{ore}"),
        Need::Tool(tool) => format!("tool_{tool}"),
        Need::Charm(charm) => format!("charm_{charm}"),
    };
    let input = if is_pinned {
        Input::Unpin
    } else {
        Input::Pin(need)
    };
    let icon = if let (Need::Order(ore), false) = (need, is_pinned) {
        Some(ore.into())
    } else {
        None
    };
    Row {
        cost,
        icon,
        note: if has_all { "✓" } else { "" }.to_owned(),
        ..Row::new(journal::need_name(state, need), input)
    }
    .told(sprite, about)
}

fn entries(state: &State<Mine>) -> Vec<Row> {
    let rows = state.flags().journal.0.iter().rev().map(|&entry| {
        let Words { title, text } = story::of(state, entry.what);
        Row {
            entry: Some(entry),
            note: place_title(entry.place),
            ..Row::remark(title)
        }
        .told(story::icon(entry.what), text)
    });
    rows.collect()
}

/// The floor with the most of an ore, down to that one.
fn richest(state: &State<Mine>, ore: Ore, deepest: u32) -> Option<Depth> {
    let curve = &state.tuning().ore(ore).curve;
    let floors = (1..=deepest.clamp(1, 1_000)).rev().filter_map(Depth::new);
    floors.max_by_key(|&it| curve.at(it))
}

fn ore(view: View<'_, Mine>, ore: Ore) -> Option<Row> {
    let (state, facts) = (view.state, view.state.tuning().ore(ore));
    let gained = state.live().ledger.items.get(&ore.into())?.gained;
    let floors = || {
        (1..=facts.curve.end().get().min(1_000))
            .filter_map(Depth::new)
            .map(|it| (facts.curve.at(it), it))
    };
    let (richest, last) = (
        richest(state, ore, u32::MAX)?,
        floors().rfind(|it| it.0.round() > 0).map(|it| it.1),
    );
    let until = last
        .filter(|it| *it < facts.curve.end())
        .map_or("down".to_owned(), |it| format!("to {it}"));
    let range = facts.curve.start().map_or(String::new(), |first| {
        format!("\nIt lies from {first} {until}, and is richest on {richest}.")
    });
    let about = format!(
        "{}{range}\nIt needs a pickaxe of tier {}. You hold {}.",
        describe::item(view, ore.into()),
        facts.tier.get(),
        needs::owned(state, ore.into())
    );
    Some(Row {
        icon: Some(ore.into()),
        about: Some(about),
        note: format!("{gained} found"),
        ..Row::remark(item_name(ore.into()))
    })
}

fn haul(view: View<'_, Mine>) -> (String, Vec<Row>) {
    let (live, so_far) = (view.state.live(), trip::haul(view.state.live(), view.now));
    let which = if so_far.is_some() {
        "This trip so far"
    } else {
        "The last trip"
    };
    let Some(haul) = so_far.as_ref().or(live.trips.last.as_ref()) else {
        return (
            "What each trip brings up is counted here.".to_owned(),
            Vec::new(),
        );
    };
    let ((heaps, worth), time) = (
        journal::appraise(view.state, haul),
        Tick(haul.ended.since(haul.began).into()),
    );
    let row = |(item, count): (Item, u32)| Row {
        icon: Some(item),
        about: Some(describe::item(view, item)),
        note: count.to_string(),
        ..Row::remark(item_name(item))
    };
    (
        format!(
            "{which}: {} to {} in {time}, and ore worth {} coins.",
            haul.first,
            haul.deepest,
            hud::coins(worth)
        ),
        heaps.into_iter().map(row).collect(),
    )
}

fn tools(view: View<'_, Mine>) -> Vec<Row> {
    let live = view.state.live();
    let row = |&tool: &Tool| {
        let Words { title, text } = story::words("tool", tool);
        let note = match live
            .kit
            .ready(tool)
            .since(view.now)
            .div_ceil(Tick::PER_SECOND)
        {
            0 => format!("key {}", tool as u8 + 1),
            seconds => format!("ready in {seconds} s"),
        };
        Row {
            note,
            ..Row::new(title, Input::UseTool(tool))
        }
        .told(format!("tool_{tool}"), text)
    };
    let echoes = Row {
        note: if live.guide.hides_echoes {
            "hidden"
        } else {
            "shown"
        }
        .to_owned(),
        ..Row::new("Echoes", Input::ShowEchoes(live.guide.hides_echoes))
    };
    let echoes = echoes.told(
        "play",
        "On a floor that you have crossed before, a faint echo of that walk shows the way down.",
    );
    Tool::ALL
        .iter()
        .filter(|it| kit::owns(view.state, **it))
        .map(row)
        .chain([echoes])
        .collect()
}

fn owned_charms(state: &State<Mine>) -> Vec<Row> {
    let row = |&charm: &Charm| {
        let Words { title, text } = story::charm(state, charm);
        let (note, input) = match state.live().kit.worn.contains(&charm) {
            true => ("✓ worn", Input::TakeOff(charm)),
            false => ("", Input::Wear(charm)),
        };
        Row {
            note: note.to_owned(),
            ..Row::new(title, input)
        }
        .told(format!("charm_{charm}"), text)
    };
    Charm::ALL
        .iter()
        .filter(|it| charms::owns(state, **it))
        .map(row)
        .collect()
}
