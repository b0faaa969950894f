//! The museum's cases: a row for each region, with a silhouette for each relic that is still below.

use sunstone_app::Action;
use sunstone_app::ui::Ui;
use sunstone_canvas::{Canvas, Colour, Font, Rect, Style};
use sunstone_engine::{State, View};
use sunstone_mine::Mine;
use sunstone_mine::content::relic::Relic;
use sunstone_mine::systems::input::Input;
use sunstone_mine::systems::journal::{Discovery, relics};
use sunstone_mine::values::region::Region;

use super::Choice;
use crate::draw::{hud, sprite};
use crate::story;

pub const TABS: [&str; 2] = ["Relics", "Odile"];
const CASE: i32 = 23;

fn is_found(state: &State<Mine>, relic: Relic) -> bool {
    state.flags().journal.has(Discovery::Relic(relic))
}

fn draw_relic(state: &State<Mine>, relic: Relic, at: (i32, i32), canvas: &mut Canvas) {
    let wash = (
        Colour::hex(0x3c_30_44),
        f32::from(u8::from(!is_found(state, relic))),
    );
    sprite(&format!("relic_{relic}")).centre(
        canvas,
        at,
        Style {
            wash,
            ..Style::default()
        },
    );
}

pub fn run(view: View<'_, Mine>, ui: &mut Ui<'_>) -> Option<Choice> {
    let (state, area) = (view.state, Rect::centred(456, 262));
    let found = Relic::ALL.iter().filter(|it| is_found(state, **it)).count();
    let room = ui.board(
        area,
        &format!("The museum: {found} of {}", Relic::ALL.len()),
    );
    ui.tabs(&TABS, (room.right(), area.y + 8), false);
    let (mut chosen, mut choice) = (None, None);
    for (&region, line) in Region::ALL.iter().zip(0..) {
        let (y, claim) = (room.y + line * CASE, Input::ClaimSet(region));
        let can_claim = view.would_refuse(&claim).is_none();
        let (mark, colour) = match state.flags().journal.has(Discovery::Set(region)) {
            true => (" ✓", Colour::GREEN),
            false if can_claim => (" !", Colour::GOLD),
            false => ("", Colour::MUTED),
        };
        ui.canvas.text(
            room.x,
            y + 6,
            &format!("{}{mark}", story::region_name(region)),
            Font::Body,
            colour,
        );
        for (relic, column) in Relic::set(region).zip(0..) {
            let case = Rect::new(room.x + 78 + column * CASE, y, CASE - 1, CASE - 1);
            let response = ui.spot(relic.name(), case, line);
            ui.canvas.well(case);
            draw_relic(state, relic, case.middle(), ui.canvas);
            if response.has_focus {
                ui.canvas.outline(case, Colour::GOLD);
                chosen = Some((relic, can_claim));
            }
            choice = choice.or((response.is_chosen && can_claim).then_some(Choice::Send(claim)));
        }
    }
    let side = Rect::new(room.x + 250, room.y, room.width - 250, room.height);
    chosen
        .into_iter()
        .for_each(|it| draw_details(state, it.0, side, ui.canvas));
    let keys = Vec::from_iter(
        chosen
            .filter(|it| it.1)
            .map(|_| (Action::USE, "Take the set's reward")),
    );
    choice.or(ui.footer(room, &keys).then_some(Choice::Close))
}

fn draw_details(state: &State<Mine>, relic: Relic, side: Rect, canvas: &mut Canvas) {
    let (stand, region) = (Rect { height: 72, ..side }, relic.region());
    canvas.well(stand);
    let mut small = Canvas::sized(22, 22);
    small.fill(Rect::new(0, 0, 22, 22), Colour::hex(0x1c_14_22));
    draw_relic(state, relic, (11, 11), &mut small);
    for (pixel, index) in small.rgba().chunks(4).zip(0..) {
        let dot = Rect::new(
            stand.middle().0 - 33 + index % 22 * 3,
            stand.y + 3 + index / 22 * 3,
            3,
            3,
        );
        canvas.fill(dot, Colour([pixel[0], pixel[1], pixel[2]]));
    }
    let words = story::words("relic", relic);
    let (title, text) = match is_found(state, relic) {
        true => (words.title, words.text),
        false => (
            "Still below".to_owned(),
            format!(
                "Look in chests, carts and cracked walls, from L{} to L{}.",
                relic.row().from,
                region.floors().end()
            ),
        ),
    };
    let y = canvas.paragraph(side.x, stand.bottom() + 6, side.width, &title, Colour::GOLD) + 2;
    canvas.paragraph(side.x, y, side.width, &text, Colour::CREAM);
    let gives = if state.flags().journal.has(Discovery::Set(region)) {
        "gave"
    } else {
        "gives"
    };
    let reward = format!(
        "This set {gives} {} coins, and {}.",
        hud::coins(relics::coins_for(state, region)),
        story::set_reward(region)
    );
    canvas.paragraph(
        side.x,
        side.bottom() - 36,
        side.width,
        &reward,
        Colour::MUTED,
    );
}
