//! The people of the town's east end, the signs on their plots, and anyone's requests.

use sunstone_engine::{State, View};
use sunstone_mine::Mine;
use sunstone_mine::content::building::Building;
use sunstone_mine::content::kit::{Charm, Tool};
use sunstone_mine::content::prop::Prop;
use sunstone_mine::systems::input::Input;
use sunstone_mine::systems::kit::{self, charms};
use sunstone_mine::systems::town::{buildings, requests};

use super::{Menu, Row, museum};
use crate::draw::{hud, label};
use crate::story::{self, Words};

pub fn requests(state: &State<Mine>, person: Prop) -> impl Iterator<Item = Row> {
    requests::asked_by(state, person).map(|(request, cost)| {
        let pay = format!(
            "pays {}",
            hud::coins(requests::coins_for(request, state.tuning()))
        );
        let note = if request.row().charm.is_some() {
            format!("{pay} and a charm")
        } else {
            pay
        };
        Row {
            note,
            cost,
            ..Row::new(label(request.name()), Input::FillRequest(request))
        }
        .told("request", story::words("request", request).title)
    })
}

fn sign(state: &State<Mine>, building: Building) -> Menu {
    let Words { title, text } = story::words("building", building);
    let from = state
        .tuning()
        .discovery
        .as_ref()
        .and_then(|it| it.buildings.get(&building))
        .map(|it| it.from_depth);
    let (name, cost) = (
        story::name(building.row().keeper),
        buildings::cost(state, building),
    );
    let blurb = match (&cost, from) {
        (None, Some(depth)) => {
            format!("{text} {name} will come once the mine has reached {depth}.")
        }
        _ => format!("{name} is ready to move in, if someone pays for the building."),
    };
    let row = cost.map(|cost| {
        Row {
            cost,
            ..Row::new("Build it", Input::Build(building))
        }
        .told("hammer", text)
    });
    Menu {
        title: format!("A plot: {title}"),
        blurb,
        rows: row.into_iter().collect(),
        is_short: true,
        ..Menu::default()
    }
}

/// A ware that is not for sale yet is listed too, with the floor that brings it.
fn wares(state: &State<Mine>, person: Prop) -> Vec<Row> {
    let Some(tuning) = &state.tuning().discovery else {
        return Vec::new();
    };
    let row = |Words { title, text }, sprite: String, (from, cost), input| match cost {
        Some(cost) => Row {
            cost,
            ..Row::new(title, input)
        }
        .told(sprite, text),
        None => Row {
            note: format!("from {from}"),
            ..Row::new(title, input)
        }
        .told(sprite, text),
    };
    let tool = |tool: Tool, from| {
        row(
            story::words("tool", tool),
            format!("tool_{tool}"),
            (from, kit::cost(state, tool)),
            Input::BuyTool(tool),
        )
    };
    let charm = |charm: Charm, from| {
        row(
            story::charm(state, charm),
            format!("charm_{charm}"),
            (from, charms::cost(state, charm)),
            Input::BuyCharm(charm),
        )
    };
    match person {
        Prop::Tinker => tuning
            .tools
            .iter()
            .filter(|it| !kit::owns(state, *it.0))
            .map(|it| tool(*it.0, it.1.from_depth))
            .collect(),
        Prop::Jeweller => tuning
            .charm_prices
            .iter()
            .filter(|it| !charms::owns(state, *it.0))
            .map(|it| charm(*it.0, it.1.from_depth))
            .collect(),
        _ => Vec::new(),
    }
}

/// All that someone has had to say, the newest first.
fn talk(state: &State<Mine>, person: Prop) -> impl Iterator<Item = Row> {
    let row = |(depth, words): (u32, &Words)| {
        let label = match depth {
            0 => format!("Talk to {}", words.title),
            _ => format!("Talk about L{depth}"),
        };
        Row::remark(label).told("request", words.text.clone())
    };
    story::speeches(person, state.flags().deepest)
        .into_iter()
        .rev()
        .map(row)
}

pub fn menu(view: View<'_, Mine>, person: Prop) -> Menu {
    let (state, building) = (view.state, Building::kept_by(person));
    if let Some(building) = building.filter(|_| !requests::is_present(state, person)) {
        return sign(state, building);
    }
    let (speech, place) = (
        story::speech(person, state.flags().deepest),
        building.map(|it| story::words("building", it)),
    );
    Menu {
        title: place
            .as_ref()
            .map_or(format!("{} the tinker", speech.title), |it| {
                it.title.clone()
            }),
        blurb: place.map_or(speech.text, |it| it.text),
        tabs: if person == Prop::Curator {
            &museum::TABS
        } else {
            &[]
        },
        rows: requests(state, person)
            .chain(wares(state, person))
            .chain(talk(state, person))
            .collect(),
        keeper: Some(person),
        ..Menu::default()
    }
}
