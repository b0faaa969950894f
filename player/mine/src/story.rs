//! The words in `assets/story.txt`, by what they are about.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::LazyLock;

use sunstone_engine::State;
use sunstone_mine::Mine;
use sunstone_mine::content::kit::Charm;
use sunstone_mine::content::prop::Prop;
use sunstone_mine::systems::journal::Discovery;
use sunstone_mine::systems::journal::relics;
use sunstone_mine::systems::kit::charms;
use sunstone_mine::systems::town::parties::Party;
use sunstone_mine::values::region::Region;

#[derive(Clone, Default)]
pub struct Words {
    pub title: String,
    pub text: String,
}

impl Words {
    fn new(title: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            text: text.into(),
        }
    }
}

static LINES: LazyLock<BTreeMap<&str, Words>> = LazyLock::new(|| {
    let lines = include_str!("../assets/story.txt")
        .lines()
        .filter(|it| !it.starts_with(';'));
    let parse = |line: &'static str| match Vec::from_iter(line.split(" | "))[..] {
        [key, title, text] => Some((key, Words::new(title, text.replace("\\n", "\n")))),
        _ => None,
    };
    lines.filter_map(parse).collect()
});

/// They are empty for a key that the file lacks, such as a page that a forged save names.
pub fn words(kind: &str, key: impl Display) -> Words {
    LINES
        .get(&*format!("{kind} {key}"))
        .cloned()
        .unwrap_or_default()
}

/// A person's lines for a miner who has been so deep, by the floor that brought each.
pub fn speeches(person: Prop, deepest: u32) -> BTreeMap<u32, &'static Words> {
    let start = format!("person {person} ");
    let depth_of = |key: &str| key.strip_prefix(&start)?.parse::<u32>().ok();
    let lines = LINES
        .iter()
        .filter_map(|(key, words)| Some((depth_of(key).filter(|it| *it <= deepest)?, words)));
    lines.collect()
}

/// A person's name, and the latest of those lines.
pub fn speech(person: Prop, deepest: u32) -> Words {
    speeches(person, deepest)
        .pop_last()
        .map(|it| it.1.clone())
        .unwrap_or_default()
}

pub fn name(person: Prop) -> String {
    speech(person, 0).title
}

pub fn charm(state: &State<Mine>, charm: Charm) -> Words {
    let Words { title, text } = words("charm", charm);
    Words::new(
        title,
        text.replace('%', &format!("{}%", charms::strength_percent(state, charm))),
    )
}

/// Returns a party's name, its pitch, and the letter that it leaves.
pub fn party(party: Party) -> [String; 3] {
    let Words { title, text } = words("party", party);
    let (pitch, letter) = text.split_once('\n').unwrap_or_default();
    [title, pitch.to_owned(), letter.to_owned()]
}

pub fn region_name(region: Region) -> &'static str {
    [
        "Shafts",
        "Caverns",
        "Rivers",
        "Magma",
        "Bone Fields",
        "Crystal Wood",
        "Pale Roots",
        "City",
        "Dawn",
    ][region as usize]
}

/// What the museum gives for a set, besides coins.
pub fn set_reward(region: Region) -> String {
    relics::charm_for(region).map_or("another slot for a charm".to_owned(), |it| {
        format!("the charm {}", words("charm", it).title)
    })
}

/// What the journal says of an entry.
pub fn of(state: &State<Mine>, what: Discovery) -> Words {
    match what {
        Discovery::Region(region) => words("scene", region),
        Discovery::Beyond => words("scene", "beyond"),
        Discovery::Landmark(landmark) => words("landmark", landmark),
        Discovery::Special(special) => words("special", special),
        Discovery::Note(depth) => words("note", depth.get()),
        Discovery::Relic(relic) => words("relic", relic),
        Discovery::Tool(tool) => words("tool", tool),
        Discovery::Charm(it) => charm(state, it),
        Discovery::Building(building) => words("building", building),
        Discovery::Set(region) => Words::new(
            format!("A whole set: the {}", region_name(region)),
            format!(
                "Odile shuts the case, pays you, and finds you {}.",
                set_reward(region)
            ),
        ),
        Discovery::Request(request) => Words::new(
            format!("A favour for {}", name(request.row().person)),
            words("request", request).text,
        ),
        Discovery::Party(depth, hired) => Words::new(
            party(hired)[0].clone(),
            format!("They have cleared {depth}, and left a strongbox by its ladder."),
        ),
        Discovery::Strongbox(depth) => {
            let [title, _, letter] = state
                .flags()
                .journal
                .party_on(depth)
                .map(party)
                .unwrap_or_default();
            Words::new(format!("A letter: {title}"), letter)
        }
        Discovery::Elevator(depth) => {
            Words::new(format!("The elevator on {depth}"), "It runs again.")
        }
        Discovery::Pickaxe(tier) => Words::new(
            format!("The tier {} pickaxe", tier.get()),
            "Fresh from the forge.",
        ),
    }
}

/// The sprite that stands for an entry.
pub fn icon(what: Discovery) -> String {
    match what {
        Discovery::Relic(relic) => format!("relic_{relic}"),
        Discovery::Tool(tool) => format!("tool_{tool}"),
        Discovery::Charm(charm) => format!("charm_{charm}"),
        Discovery::Region(_) | Discovery::Beyond => "sunstone".to_owned(),
        Discovery::Landmark(_) | Discovery::Special(_) | Discovery::Set(_) => {
            "landmark_icon".to_owned()
        }
        Discovery::Note(_) | Discovery::Strongbox(_) => "page".to_owned(),
        Discovery::Building(_) | Discovery::Elevator(_) => "hammer".to_owned(),
        Discovery::Request(_) => "request".to_owned(),
        Discovery::Party(..) => "goal".to_owned(),
        Discovery::Pickaxe(_) => "pickaxe".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use sunstone_canvas::{Canvas, Font};
    use sunstone_engine::{Edition, Game, Seed};
    use sunstone_mine::content::building::Building;
    use sunstone_mine::content::kit::Tool;
    use sunstone_mine::content::landmark::{Landmark, Special};
    use sunstone_mine::content::relic::Relic;
    use sunstone_mine::content::request::Request;
    use sunstone_mine::values::place::Depth;

    use super::*;
    use crate::draw::{draw_icon, keeper};

    #[test]
    fn every_discovery_has_its_own_words_in_the_font_and_a_picture() {
        let state = State::<Mine>::new(Seed(1), Edition::new(Mine::RULES, Default::default()));
        let mut all = vec![Discovery::Beyond];
        all.extend(Region::ALL.iter().map(|&it| Discovery::Region(it)));
        all.extend(Landmark::ALL.iter().map(|&it| Discovery::Landmark(it)));
        all.extend(Special::ALL.iter().map(|&it| Discovery::Special(it)));
        all.extend(Relic::ALL.iter().map(|&it| Discovery::Relic(it)));
        all.extend(Tool::ALL.iter().map(|&it| Discovery::Tool(it)));
        all.extend(Charm::ALL.iter().map(|&it| Discovery::Charm(it)));
        all.extend(Building::ALL.iter().map(|&it| Discovery::Building(it)));
        all.extend(Request::ALL.iter().map(|&it| Discovery::Request(it)));
        all.extend(
            (1..=20)
                .filter_map(|it| Depth::new(it * 10))
                .map(Discovery::Note),
        );
        let mut texts = Vec::from_iter(Party::ALL.iter().flat_map(|&it| party(it)));
        for what in all {
            let Words { title, text } = of(&state, what);
            assert!(!title.is_empty(), "{what:?}");
            texts.push(text);
            draw_icon(&mut Canvas::sized(24, 24), (12, 12), &icon(what));
        }
        for text in &texts {
            assert!(
                !text.is_empty() && Font::Body.can_show(&text.replace('\n', " ")),
                "{text:?}"
            );
            assert_eq!(texts.iter().filter(|it| *it == text).count(), 1, "{text}");
        }
    }

    #[test]
    fn everyone_in_town_has_a_name_and_says_something_else_by_the_finale() {
        for &person in Prop::ALL.iter().filter(|it| keeper(**it).is_some()) {
            assert!(!name(person).is_empty(), "{person}");
            assert_ne!(speech(person, 1).text, speech(person, 200).text, "{person}");
        }
    }
}
