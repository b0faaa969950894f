//! Talking to the people of a war camp.

use sunstone_engine::View;
use sunstone_mine::Mine;
use sunstone_mine::systems::miner::goods::Cost;
use sunstone_mine::systems::wilds::settlement::{self, Settler, Stance};
use sunstone_mine::systems::wilds::{WildsInput, site};

use super::Menu;
use super::wilds::row;

pub fn menu(view: View<'_, Mine>) -> Menu {
    let Ok((glade, settler, _)) = settlement::in_reach(view) else {
        return Menu::default();
    };
    let is_a_friend = settlement::stance(view.state.live(), glade) == Some(Stance::Supported);
    let (title, blurb) = match (settler, is_a_friend) {
        (Settler::Captain, false) => (
            "Captain Varrow",
            "We hold this ground for the Ash Warlord, until he comes. Pay toward his keep, or draw that pick, or move along.",
        ),
        (Settler::Captain, true) => (
            "Captain Varrow",
            "Your name is on the roll, miner. When the keep stands, he will hear your offerings.",
        ),
        (Settler::Cook, false) => (
            "Mother Gruel",
            "I feed whoever comes. It is ash and barley, and it will mend anything but bad manners.",
        ),
        (Settler::Cook, true) => (
            "Mother Gruel",
            "A friend of the camp gets the bowl from the bottom of the pot. That is where the barley is.",
        ),
        (Settler::Deserter, false) => (
            "A deserter",
            "He makes peace only with those who paid. The Star never does. Old Thorn cannot be cursed, and the Broodmother takes no dares.",
        ),
        (Settler::Deserter, true) => (
            "A deserter",
            "You paid them? Then listen. When he leaps, he stamps next. Run from the one, and jump the other.",
        ),
    };
    let rows = match settler {
        Settler::Captain => vec![
            row(
                "Support the camp",
                WildsInput::SupportCamp,
                site::support_cost(&view.state.tuning().wilds.sites),
            ),
            row("Oppose the camp", WildsInput::OpposeCamp, Cost::default()),
        ],
        Settler::Cook => vec![row("Share a meal", WildsInput::ShareMeal, Cost::default())],
        Settler::Deserter => Vec::new(),
    };
    Menu {
        title: title.to_owned(),
        blurb: blurb.to_owned(),
        is_short: true,
        rows,
        ..Menu::default()
    }
}
