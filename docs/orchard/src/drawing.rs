//! A frame, from nothing but the state, the tick and the recent events.

use std::sync::LazyLock;

use sunstone_canvas::{Canvas, Colour, Font, Frame, Rect, Renderer, Sheet, Style};

use crate::rules::{BASKET_APPLES, Event, LAST_PLOT, Orchard, Tree};

const GROUND: i32 = 150;
const LEAVES: Colour = Colour::hex(0x3c_8c_48);
const EARTH: Colour = Colour::hex(0x70_4c_30);

static SPRITES: LazyLock<Sheet> = LazyLock::new(|| Sheet::parse(&[include_str!("sprites.txt")]));

fn column(place: u8) -> i32 {
    60 + 60 * i32::from(place)
}

#[derive(Default)]
pub struct OrchardRenderer;

impl Renderer for OrchardRenderer {
    type Game = Orchard;

    fn draw(&mut self, frame: &Frame<'_, Orchard>, canvas: &mut Canvas) {
        let state = frame.view.state;
        canvas.fill(
            Rect::new(0, 0, Canvas::WIDTH, Canvas::HEIGHT),
            Colour::hex(0x88_c0_e8),
        );
        canvas.fill(
            Rect::new(0, GROUND - 20, Canvas::WIDTH, Canvas::HEIGHT),
            Colour::hex(0x78_b0_58),
        );
        SPRITES
            .get("stall")
            .stand(canvas, (column(0), GROUND), Style::default());
        for plot in 1..=LAST_PLOT {
            canvas.ellipse((column(plot), GROUND), (16, 4), EARTH, 1.0);
        }
        for (&plot, tree) in state.masks().iter() {
            draw_tree(frame, column(plot), tree, canvas);
        }
        SPRITES.get("farmer").stand(
            canvas,
            (column(state.live().at) - 14, GROUND + 16),
            Style::default(),
        );
        for (tick, event) in frame.recent {
            let age = frame.view.now.since(*tick) as i32;
            if let (Event::Sold { apples }, ..60) = (event, age) {
                canvas.caption(
                    column(0),
                    GROUND - 36 - age / 3,
                    &format!("+{apples}"),
                    Font::Heading,
                    Colour::GOLD,
                );
            }
        }
        let stock = format!(
            "{} of {BASKET_APPLES} apples, {} coins",
            state.live().basket,
            state.flags().coins
        );
        canvas.text_outlined(8, 8, &stock, Font::Body, Colour::CREAM);
        let help = format!(
            "{} to plant, pick or sell",
            frame.display.key("work", "Space")
        );
        canvas.caption(Canvas::WIDTH / 2, 240, &help, Font::Body, Colour::CREAM);
    }
}

fn draw_tree(frame: &Frame<'_, Orchard>, x: i32, tree: &Tree, canvas: &mut Canvas) {
    let ripening_ticks = frame.view.state.tuning().ripening_ticks.max(1);
    let (left_ticks, apples) = match *tree {
        Tree::Growing { ripe_at } => (ripe_at.since(frame.view.now), 0),
        Tree::Ripe { apples } => (0, apples as usize),
    };
    let size = 20 - (16.0 * left_ticks as f32 / ripening_ticks as f32) as i32;
    let crown = GROUND - 2 * size;
    canvas.fill(
        Rect::new(x - 1 - size / 8, crown, 2 + size / 4, 2 * size),
        EARTH.shade(1.2),
    );
    canvas.ellipse((x, crown), (size, size), LEAVES.shade(0.8), 1.0);
    canvas.ellipse((x - 2, crown - 2), (size - 3, size - 3), LEAVES, 1.0);
    for (right, down) in [(-9, -5), (8, 2), (1, -11), (-5, 8), (0, -1)]
        .into_iter()
        .take(apples)
    {
        canvas.ellipse((x + right, crown + down), (3, 3), Colour::RED, 1.0);
    }
}
