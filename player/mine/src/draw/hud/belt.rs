//! The row of buttons along the bottom: each tool with its key, and what it has left.

use sunstone_canvas::{Canvas, Colour, Font, Rect, Style};
use sunstone_engine::{State, Tick, View};
use sunstone_mine::Mine;
use sunstone_mine::systems::light::sunstone::{self, Spot};
use sunstone_mine::systems::miner::backpack::Load;
use sunstone_mine::systems::town;
use sunstone_mine::values::item::{Item, Weight};

use crate::draw::art::{label, sprite};
use crate::draw::{Stage, glowing};

/// Each button's action, its usual key and its icon.
const BUTTONS: [(&str, &str, &str); 10] = [
    ("torch", "T", "item_torch"),
    ("marker", "G", "marker"),
    ("crystal", "C", "crystal"),
    ("swap_sunstone", "F", "sunstone"),
    ("kit", "Q", "kit"),
    ("journal", "J", "journal"),
    ("backpack", "Tab", "backpack"),
    ("map", "M", "map"),
    ("return", "R", "home"),
    ("pause", "Esc", "menu"),
];
const SIZE: i32 = 22;
const GAP: i32 = 8;
const TOP: i32 = Canvas::HEIGHT - SIZE - 5;

/// Returns each button, and where it is. A classic game has no kit and no journal.
fn laid_out(state: &State<Mine>) -> impl Iterator<Item = ([&'static str; 3], Rect)> + use<> {
    let half = 4 + i32::from(town::has_grown(state));
    let left = (Canvas::WIDTH - 2 * half * (SIZE + 2) - GAP + 2) / 2;
    let area = move |index| {
        Rect::new(
            left + index * (SIZE + 2) + index / half * GAP,
            TOP,
            SIZE,
            SIZE,
        )
    };
    // No sunstone is needed outside the gate, so the jump has its place.
    let can_jump = half > 4 && state.live().place.is_outside();
    let shown = BUTTONS
        .into_iter()
        .map(move |it| {
            if can_jump && it.0 == "swap_sunstone" {
                ("jump", "Shift", "jump_icon")
            } else {
                it
            }
        })
        .filter(move |it| half > 4 || !["kit", "journal"].contains(&it.0));
    shown
        .zip(0..)
        .map(move |(button, index)| (button.into(), area(index)))
}

/// The action of each button, and where it is.
pub fn buttons(state: &State<Mine>) -> impl Iterator<Item = (&'static str, Rect)> + use<> {
    laid_out(state).map(|([action, ..], area)| (action, area))
}

/// What a button shows in its corner, and whether it can be used.
fn reading(action: &str, view: View<'_, Mine>) -> (String, bool) {
    let (live, load) = (view.state.live(), Load::of(view.state));
    let is_below = live.place.depth().is_some();
    let count = |count: usize| (count.to_string(), count > 0 && is_below);
    let wait = |ready: Tick| match ready.since(view.now) {
        0 => (String::new(), is_below),
        ticks => (ticks.div_ceil(Tick::PER_SECOND).to_string(), false),
    };
    match action {
        "torch" if live.place.is_outside() => (String::new(), true),
        "torch" => count(live.backpack.count(Item::TORCH) as usize),
        "marker" => wait(live.marker_ready),
        "crystal" if live.crystal.at.is_some() => ("OUT".to_owned(), true),
        "crystal" => wait(live.crystal.ready),
        "swap_sunstone" => {
            let reserves = sunstone::by_charge(view, |spot| spot == Spot::Pouch);
            count(reserves.iter().filter(|(charge, _)| *charge > 0).count())
        }
        "backpack" => (format!("{}/{}", load.slots_used(), load.slots), true),
        "return" => (String::new(), is_below || live.place.is_outside()),
        _ => (String::new(), true),
    }
}

pub(super) fn draw(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    for ([action, key, icon], area) in laid_out(view.state) {
        let (corner, is_ready) = reading(action, view);
        let style = Style {
            wash: (Colour::hex(0x24_1a_28), if is_ready { 0.0 } else { 0.6 }),
            ..Style::tinted(glowing::CRYSTAL)
        };
        let icon = if action == "torch" && stage.place.is_outside() {
            "camp_icon"
        } else {
            icon
        };
        canvas.panel(area);
        sprite(icon).centre(canvas, area.middle(), style);
        let x = area.right() - 1 - Font::Tiny.width(&corner);
        canvas.text_outlined(x, area.bottom() - 6, &corner, Font::Tiny, Colour::CREAM);
        let key: String = stage
            .display
            .key(action, key)
            .trim_start_matches("Left ")
            .to_uppercase()
            .chars()
            .take(5)
            .collect();
        let (font, rise) = if key.is_ascii() {
            (Font::Tiny, 2)
        } else {
            (Font::Body, 7)
        };
        canvas.text_outlined(area.x + 2, area.y - rise, &key, font, Colour::GOLD);
    }
    if let Some((words, colour)) = weight_warning(&Load::of(view.state))
        .filter(|_| sunstone_mine::systems::miner::movement::is_weighed(view.state))
    {
        let x = (Canvas::WIDTH - Font::Body.width(&words)) / 2 + 7;
        sprite("weight").centre(canvas, (x - 9, TOP - 12), Style::tinted(colour));
        canvas.text_outlined(x, TOP - 17, &words, Font::Body, colour);
    }
}

/// Returns a warning for a weight class that is at or past its limit.
pub fn weight_warning(load: &Load<'_>) -> Option<(String, Colour)> {
    let shares = Weight::ALL
        .iter()
        .map(|&weight| (weight, load.share(weight)));
    match shares.max_by_key(|(_, (used, free))| used.cast_signed() - free.cast_signed())? {
        (weight, (used, free)) if used > free => Some((
            format!("Too much {weight} ore: you walk slower"),
            Colour::AMBER,
        )),
        (weight, (used, free)) if used > 0 && used + 1 >= free => {
            let class = label(weight.name());
            Some((
                format!("{class} ore: {used} of {free} slots before you slow down"),
                Colour::CREAM,
            ))
        }
        _ => None,
    }
}
