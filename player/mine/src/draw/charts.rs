//! Plots of a tuning by depth: where the ores are, how long a node takes, and the guild's fees.

use sunstone_canvas::{Canvas, Colour, Font, Rect};
use sunstone_mine::content::tuning::Tuning;
use sunstone_mine::systems::balance;
use sunstone_mine::systems::town::guild;
use sunstone_mine::values::item::Tier;
use sunstone_mine::values::ore::Ore;
use sunstone_mine::values::place::Depth;

use super::art::{self, label};

const DEEPEST: i32 = 240;
const PIXELS_PER_FLOOR: i32 = 3;
const GRID: Colour = Colour::hex(0x32_29_3a);
const TIERS: [u32; 5] = [0xc9_80_5a, 0x74_d0_8c, 0x4a_98_f0, 0xc8_90_ff, 0xf0_58_78];

pub fn charts(tuning: &Tuning) -> Canvas {
    let mut canvas = Canvas::sized(900, 760);

    let mut ores = Chart::new(
        &mut canvas,
        30,
        250,
        "Ores: weight against the others",
        ["0", "25", "50", "75", "100"],
    );
    for &ore in Ore::ALL {
        let weight = |depth| {
            Some(tuning.ore(ore).curve.at(depth).0 as f32 / 10_000.0).filter(|&share| share > 0.0)
        };
        ores.line(&label(ore.name()), art::ore_colour(ore), weight);
    }

    let mut times = Chart::new(
        &mut canvas,
        334,
        170,
        "Time to mine the average node",
        ["0 s", "5 s", "10 s", "15 s", "20 s"],
    );
    let share = |tier, depth| Some(balance::seconds_to_mine(tier, depth, tuning).0 as f32 / 2000.0);
    for (tier, colour) in Tier::ALL.into_iter().zip(TIERS) {
        times.line(
            &format!("Tier {}", tier.get()),
            Colour::hex(colour),
            |depth| share(tier, depth),
        );
    }
    times.line("Matched", Colour::CREAM, |depth| {
        share(balance::matched_tier(depth, tuning), depth)
    });

    let mut fees = Chart::new(
        &mut canvas,
        558,
        170,
        "Contract fee in coins, on a log scale",
        ["1k", "10k", "100k", "1M", "10M"],
    );
    fees.line("Usual party", Colour::GOLD, |depth| {
        (depth >= tuning.hazards.first_depth)
            .then(|| ((guild::fee(depth, &tuning.hazards) as f32).log10() - 3.0) / 4.0)
    });
    canvas
}

struct Chart<'a> {
    canvas: &'a mut Canvas,
    area: Rect,
    lines: i32,
}

impl<'a> Chart<'a> {
    /// Draws the chart's frame, with the axis labels in `scale` from the bottom up.
    fn new(canvas: &'a mut Canvas, top: i32, height: i32, title: &str, scale: [&str; 5]) -> Self {
        let area = Rect::new(50, top, DEEPEST * PIXELS_PER_FLOOR, height);
        canvas.text(area.x, top - 23, title, Font::Heading, Colour::GOLD);
        for (words, quarter) in scale.into_iter().zip(0..) {
            let y = top + height - height * quarter / 4;
            canvas.fill(Rect::new(area.x, y, area.width, 1), GRID);
            canvas.text_right(area.x - 5, y - 4, words, Font::Body, Colour::MUTED);
        }
        for depth in (20..=DEEPEST).step_by(20) {
            let x = area.x + depth * PIXELS_PER_FLOOR;
            canvas.fill(Rect::new(x, top, 1, height), GRID);
            canvas.text_centred(
                x,
                top + height + 4,
                &format!("L{depth}"),
                Font::Body,
                Colour::MUTED,
            );
        }
        Self {
            canvas,
            area,
            lines: 0,
        }
    }

    /// `share` is from 0 at the bottom to 1 at the top. What is off the scale is left out.
    fn line(&mut self, name: &str, colour: Colour, share: impl Fn(Depth) -> Option<f32>) {
        let area = self.area;
        let height = |depth: i32| {
            let share = share(Depth::new(depth.unsigned_abs())?)
                .filter(|share| (0.0..=1.0).contains(share))?;
            Some(area.y + area.height - (share * area.height as f32) as i32)
        };
        for depth in 1..DEEPEST {
            let Some((from, to)) = height(depth).zip(height(depth + 1)) else {
                continue;
            };
            let at = |step| from + (to - from) * step / PIXELS_PER_FLOOR;
            for step in 0..PIXELS_PER_FLOOR {
                let (x, a, b) = (
                    area.x + depth * PIXELS_PER_FLOOR + step,
                    at(step),
                    at(step + 1),
                );
                self.canvas
                    .fill(Rect::new(x, a.min(b), 1, (a - b).abs() + 2), colour);
            }
        }
        let (x, y) = (area.x + area.width + 16, area.y + self.lines * 12);
        self.canvas.fill(Rect::new(x, y + 3, 12, 3), colour);
        self.canvas.text(x + 17, y, name, Font::Body, Colour::CREAM);
        self.lines += 1;
    }
}
