//! The journal's part of the HUD: what is needed against what is held, the streak, the tools, and the haul after a trip.

use sunstone_canvas::{Canvas, Colour, Font, Rect, Style};
use sunstone_engine::{State, Tick, View};
use sunstone_mine::Mine;
use sunstone_mine::content::kit::Tool;
use sunstone_mine::systems::journal::needs::{self, Need};
use sunstone_mine::systems::journal::trip::{self, Haul};
use sunstone_mine::systems::kit;
use sunstone_mine::systems::miner::goods::Cost;
use sunstone_mine::systems::town::parties::Party;
use sunstone_mine::systems::town::shop;
use sunstone_mine::values::item::Item;

use super::coins;
use crate::draw::art::{self, label, sprite};
use crate::story;

const HAUL_TICKS: u32 = 9 * Tick::PER_SECOND;
const ROW: i32 = 12;

pub fn need_name(state: &State<Mine>, need: Need) -> String {
    match need {
        Need::Contract(index) => {
            let hazard = state.flags().open_hazard();
            let party = hazard
                .and_then(|(depth, hazard)| Some((depth, Party::offered(depth, hazard, index)?)));
            party.map_or(String::new(), |(depth, party)| {
                format!("Open {depth}: {}", story::party(party)[0])
            })
        }
        Need::Elevator(depth) => format!("The elevator on {depth}"),
        Need::Pickaxe(tier) => format!("The tier {} pickaxe", tier.get()),
        Need::Request(request) => format!(
            "{}: {}",
            story::name(request.row().person),
            request.name().replace('_', " ")
        ),
        Need::Order(ore) => format!("An order for {ore}"),
        Need::Tool(tool) => story::words("tool", tool).title,
        Need::Building(building) => story::words("building", building).title,
        Need::Charm(charm) => story::words("charm", charm).title,
        Need::Upgrade(upgrade) => format!(
            "{}, level {}",
            label(upgrade.name()),
            state.live().upgrades.level(upgrade) + 1
        ),
    }
}

/// Lists a cost under the goal. The backpack and the storage both count as held.
pub(super) fn draw_need(
    state: &State<Mine>,
    title: Option<String>,
    cost: &Cost,
    canvas: &mut Canvas,
) {
    let items = cost
        .items
        .iter()
        .map(|(item, count)| (Some(item), needs::owned(state, item).into(), count.into()));
    let rows = items.chain((cost.coins > 0).then_some((None, state.live().coins, cost.coins)));
    let line = |(item, held, needed): (Option<Item>, u64, u64)| {
        let name = item.map_or(String::new(), |it| format!(" {}", art::item_name(it)));
        match held >= needed {
            true => (item, format!("✓ {}{name}", coins(needed)), Colour::GREEN),
            false => (
                item,
                format!("{}/{}{name}", coins(held), coins(needed)),
                Colour::CREAM.mix(Colour::MUTED, 0.4),
            ),
        }
    };
    let (lines, mut y) = (Vec::from_iter(rows.map(line)), 55);
    let width = lines
        .iter()
        .map(|it| &it.1)
        .chain(&title)
        .map(|it| Font::Body.width(it))
        .max()
        .unwrap_or(0);
    canvas.wash(
        Rect::new(
            4,
            y - 1,
            width + 22,
            (lines.len() + title.iter().len()) as i32 * ROW + 2,
        ),
        Colour::NIGHT,
        0.35,
    );
    if let Some(title) = title {
        art::draw_icon(canvas, (12, y + 5), "pin");
        canvas.text_outlined(21, y, &title, Font::Body, Colour::GOLD);
        y += ROW;
    }
    for (item, words, colour) in lines {
        match item {
            Some(item) => art::draw_item(canvas, (12, y + 5), item),
            None => art::draw_icon(canvas, (12, y + 5), "coin"),
        }
        canvas.text_outlined(21, y, &words, Font::Body, colour);
        y += ROW;
    }
}

/// Returns a haul's ores with the dearest heap first, and what all would sell for.
pub fn appraise(state: &State<Mine>, haul: &Haul) -> (Vec<(Item, u32)>, u64) {
    let worth = |&(item, count): &(Item, u32)| {
        shop::value(item, state.tuning()).unwrap_or(0) * u64::from(count)
    };
    let mut heaps = Vec::from_iter(haul.ore.iter());
    heaps.sort_by_key(|it| std::cmp::Reverse(worth(it)));
    let total = heaps.iter().map(worth).sum();
    (heaps, total)
}

pub(super) fn draw(view: View<'_, Mine>, canvas: &mut Canvas) {
    let (live, right) = (view.state.live(), Canvas::WIDTH - 4);
    let bonus = trip::bonus_percent(view.state);
    if bonus > 0 {
        let words = format!("Streak +{bonus}%");
        let x = right - 2 - Font::Body.width(&words);
        art::draw_icon(canvas, (x - 9, 46), "streak");
        canvas.text_outlined(x, 41, &words, Font::Body, Colour::GOLD);
    }
    if live.place.depth().is_some() {
        draw_tools(view, canvas);
    } else if let Some(haul) = live
        .trips
        .last
        .as_ref()
        .filter(|it| view.now.since(it.ended) < HAUL_TICKS && !it.ore.is_empty())
    {
        let (heaps, worth) = appraise(view.state, haul);
        let area = Rect::new(right - 118, 40, 118, 34 + heaps.len().min(6) as i32 * ROW);
        canvas.panel(area);
        canvas.text(
            area.x + 6,
            area.y + 4,
            &format!("Haul, {} to {}", haul.first, haul.deepest),
            Font::Body,
            Colour::GOLD,
        );
        for (&(item, count), row) in heaps.iter().zip(0..6) {
            let y = area.y + 17 + row * ROW;
            art::draw_item(canvas, (area.x + 11, y + 5), item);
            canvas.text(
                area.x + 21,
                y,
                &art::item_name(item),
                Font::Body,
                Colour::CREAM,
            );
            canvas.text_right(
                area.right() - 6,
                y,
                &count.to_string(),
                Font::Body,
                Colour::CREAM,
            );
        }
        canvas.text_right(
            area.right() - 6,
            area.bottom() - 15,
            &format!("worth {}", coins(worth)),
            Font::Body,
            Colour::GOLD,
        );
    }
}

/// Each tool that is owned, with its place on the screen: up the right edge, from the bottom.
pub fn tool_buttons(state: &State<Mine>) -> impl Iterator<Item = (Tool, Rect)> {
    let owned = Tool::ALL.iter().filter(|it| kit::owns(state, **it));
    owned.zip(0..).map(|(&tool, index)| {
        (
            tool,
            Rect::new(Canvas::WIDTH - 24, Canvas::HEIGHT - 41 - index * 22, 20, 20),
        )
    })
}

fn draw_tools(view: View<'_, Mine>, canvas: &mut Canvas) {
    for (tool, area) in tool_buttons(view.state) {
        let seconds = view
            .state
            .live()
            .kit
            .ready(tool)
            .since(view.now)
            .div_ceil(Tick::PER_SECOND);
        let style = Style {
            wash: (
                Colour::hex(0x24_1a_28),
                if seconds == 0 { 0.0 } else { 0.6 },
            ),
            ..Style::default()
        };
        canvas.panel(area);
        sprite(&format!("tool_{tool}")).centre(canvas, area.middle(), style);
        canvas.text_outlined(
            area.x - 2,
            area.y + 1,
            &(tool as u8 + 1).to_string(),
            Font::Tiny,
            Colour::GOLD,
        );
        if seconds > 0 {
            let wait = seconds.to_string();
            canvas.text_outlined(
                area.right() - 1 - Font::Tiny.width(&wait),
                area.bottom() - 6,
                &wait,
                Font::Tiny,
                Colour::CREAM,
            );
        }
    }
}
