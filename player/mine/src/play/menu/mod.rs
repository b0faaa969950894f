//! Menus: lists of inputs to choose from. Each is built afresh from the state, and the rules say
//! which rows can be used.

mod containers;
mod describe;
mod draw;
mod grids;
mod journal;
mod museum;
mod note;
mod people;
mod section;
mod settlers;
pub mod shop;
mod travel;
mod wilds;
mod workshop;

use sunstone_engine::View;
use sunstone_mine::Mine;
use sunstone_mine::content::building::Building;
use sunstone_mine::content::prop::Prop;
use sunstone_mine::systems::input::{Departure, Input};
use sunstone_mine::systems::journal::Entry;
use sunstone_mine::systems::miner::goods::Cost;
use sunstone_mine::systems::town::requests;
use sunstone_mine::systems::travel::hazard::Hazard;
use sunstone_mine::values::item::Item;
use sunstone_mine::values::place::Depth;

pub use self::grids::Stack;
use sunstone_app::ui::Ui;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Page {
    Backpack,
    Dumbwaiter,
    Shop,
    Workshop,
    Guild(Hazard),
    /// The mine entrance, or an elevator.
    Layout,
    Notice,
    Glade,
    Altar,
    Settler,
    Fallen,
    Well,
    /// The tinker, or the keeper or the sign of a building.
    Person(Prop),
    /// The journal, opened at its tools.
    Kit,
    Journal,
    Note(Depth),
    /// Leaving would lose what is in the dumbwaiter on this floor.
    Warning(Departure, Depth),
}

impl Page {
    pub fn first_tab(self) -> usize {
        if self == Self::Kit {
            journal::TOOLS_TAB
        } else {
            0
        }
    }

    pub fn of(prop: Prop) -> Self {
        match prop {
            Prop::Shop => Self::Shop,
            Prop::Workshop => Self::Workshop,
            Prop::Dumbwaiter => Self::Dumbwaiter,
            _ if prop == Prop::Tinker || Building::kept_by(prop).is_some() => Self::Person(prop),
            _ => Hazard::ALL
                .iter()
                .find(|hazard| hazard.contact() == prop)
                .map_or(Self::Layout, |&h| Self::Guild(h)),
        }
    }
}

/// What the player did in a menu.
pub enum Choice {
    Send(Input),
    PlayBack(Entry),
    Close,
}

#[derive(Default)]
pub struct Menu {
    pub title: String,
    pub blurb: String,
    pub tabs: &'static [&'static str],
    pub rows: Vec<Row>,
    /// The NPC who is speaking.
    pub keeper: Option<Prop>,
    /// Whether it has only a few rows, and so is drawn small to leave the world in view.
    pub is_short: bool,
    /// Whether what is in storage counts as held, wherever the miner is.
    pub counts_storage: bool,
}

#[derive(Default)]
pub struct Row {
    pub icon: Option<Item>,
    /// The name of its picture, if that is no item's.
    pub sprite: Option<String>,
    /// What is said of it, in place of the words for its item or its input.
    pub about: Option<String>,
    /// The entry that choosing it plays back.
    pub entry: Option<Entry>,
    pub label: String,
    pub note: String,
    pub cost: Cost,
    /// What the "use" key sends. A row with `None` is only information.
    pub input: Option<Input>,
    /// What the "swing" key sends, and a few words for it.
    pub bulk: Option<(&'static str, Input)>,
}

impl Row {
    fn new(label: impl Into<String>, input: Input) -> Self {
        Self {
            input: Some(input),
            ..Self::remark(label)
        }
    }

    fn remark(label: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            ..Self::default()
        }
    }

    fn told(self, sprite: impl Into<String>, about: impl Into<String>) -> Self {
        Self {
            sprite: Some(sprite.into()),
            about: Some(about.into()),
            ..self
        }
    }

    fn item(item: Item, input: Input) -> Self {
        Self {
            icon: Some(item),
            ..Self::new(crate::draw::item_name(item), input)
        }
    }
}

impl Page {
    /// Its rows, unless it is a grid or a page of the story.
    pub fn menu(self, view: View<'_, Mine>, tab: usize) -> Option<Menu> {
        Some(match self {
            Self::Backpack | Self::Dumbwaiter | Self::Note(_) => return None,
            Self::Person(Prop::Curator)
                if tab == 0 && requests::is_present(view.state, Prop::Curator) =>
            {
                return None;
            }
            Self::Person(person) => people::menu(view, person),
            Self::Kit | Self::Journal => journal::menu(view, tab),
            Self::Shop => shop::menu(view, tab),
            Self::Workshop => workshop::menu(view, tab),
            Self::Guild(hazard) => travel::guild(view, hazard),
            Self::Layout => travel::layout(view),
            Self::Notice => travel::notice(view),
            Self::Glade => wilds::glade(view),
            Self::Altar => wilds::altar(view),
            Self::Settler => settlers::menu(view),
            Self::Fallen => wilds::fallen(view),
            Self::Well => wilds::well(view),
            Self::Warning(departure, depth) => travel::warning(departure, depth),
        })
    }

    /// `dragged` is the stack that the mouse is dragging.
    pub fn run(
        self,
        view: View<'_, Mine>,
        dragged: &mut Option<Stack>,
        ui: &mut Ui<'_>,
    ) -> Option<Choice> {
        match (self.menu(view, ui.focus.tab), self) {
            (Some(menu), _) => draw::run(&menu, view, ui),
            (None, Self::Backpack) => grids::backpack(view, ui),
            (None, Self::Note(depth)) => note::run(view, depth, ui),
            (None, Self::Person(_)) => museum::run(view, ui),
            (None, _) => grids::dumbwaiter(view, dragged, ui),
        }
    }
}
