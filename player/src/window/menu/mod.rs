//! Menus: lists of inputs to choose from. Each is built afresh from the state, and the rules say
//! which rows can be used.

mod containers;
mod draw;
mod shop;
mod travel;
mod workshop;

use sunstone_core::View;
use sunstone_core::mine::Mine;
use sunstone_core::mine::floor::Prop;
use sunstone_core::mine::goods::Cost;
use sunstone_core::mine::hazard::Hazard;
use sunstone_core::mine::input::{Departure, Input};
use sunstone_core::mine::item::{Item, Pile};
use sunstone_core::mine::place::Depth;

pub use self::draw::draw;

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
    /// Leaving would lose what is in the dumbwaiter on this floor.
    Warning(Departure, Depth),
}

impl Page {
    pub fn of(prop: Prop) -> Self {
        match prop {
            Prop::Shop => Self::Shop,
            Prop::Workshop => Self::Workshop,
            Prop::Dumbwaiter => Self::Dumbwaiter,
            _ => Hazard::ALL
                .iter()
                .find(|hazard| hazard.contact() == prop)
                .map_or(Self::Layout, |&h| Self::Guild(h)),
        }
    }
}

/// Where in a menu the player is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cursor {
    pub page: Page,
    pub tab: usize,
    pub row: usize,
}

#[derive(Default)]
pub struct Menu {
    pub title: String,
    pub blurb: String,
    pub tabs: &'static [&'static str],
    pub rows: Vec<Row>,
    /// Another pile to show beside the rows, under its name.
    pub beside: Option<(&'static str, Pile)>,
}

#[derive(Default)]
pub struct Row {
    pub icon: Option<Item>,
    pub label: String,
    pub note: String,
    pub cost: Cost,
    /// What the "use" key sends. A row with none only informs.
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

    fn item(item: Item, input: Input) -> Self {
        Self {
            icon: Some(item),
            ..Self::new(sunstone::mine::item_name(item), input)
        }
    }
}

impl Cursor {
    pub fn at_top(page: Page) -> Self {
        Self {
            page,
            tab: 0,
            row: 0,
        }
    }

    pub fn menu(self, view: View<'_, Mine>) -> Menu {
        match self.page {
            Page::Backpack => containers::backpack(view),
            Page::Dumbwaiter => containers::dumbwaiter(view, self.tab),
            Page::Shop => shop::menu(view, self.tab),
            Page::Workshop => workshop::menu(view, self.tab),
            Page::Guild(hazard) => travel::guild(view, hazard),
            Page::Layout => travel::layout(view),
            Page::Notice => travel::notice(view),
            Page::Warning(departure, depth) => travel::warning(departure, depth),
        }
    }

    /// Moves by tabs and rows, round the ends. With no move, it stays on a list that has shrunk.
    #[must_use]
    pub fn moved(self, view: View<'_, Mine>, (tabs, rows): (i32, i32)) -> Self {
        let wrap = |at: usize, by: i32, count: usize| {
            (at as i32 + by).rem_euclid(count.max(1) as i32) as usize
        };
        let menu = self.menu(view);
        let tab = wrap(self.tab, tabs, menu.tabs.len());
        let row = self.row.min(menu.rows.len().saturating_sub(1));
        Self {
            tab,
            row: if tab == self.tab {
                wrap(row, rows, menu.rows.len())
            } else {
                0
            },
            ..self
        }
    }
}
