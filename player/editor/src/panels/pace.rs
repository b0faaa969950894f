//! What the bots have found: the time to each elevator, tier and the last floor, and coins an hour, with their spread.

use sunstone_app::ui::Ui;
use sunstone_canvas::{Canvas, Colour, Font, Rect};
use sunstone_engine::Tick;
use sunstone_mine::bots::pace::{Figure, HOUR, STRETCH, Spread};
use sunstone_mine::systems::balance::DESIGNED_DEPTH;

use super::plot::{PAPER, Span, draw_line};
use super::{Plot, SIDE, WAS, button, with_commas};
use crate::BalanceEditor;
use crate::bots::Trial;
use crate::dragging::round_up;

const TIMES: Rect = Rect::new(146, 418, 278, 78);
const COINS: Rect = Rect::new(466, 418, 278, 78);

/// The games of the tuning as it was, if that differs, and as it is.
type Trials<'a> = [Option<&'a Trial>; 2];

const SEEDS: Rect = Rect::new(TIMES.x, 385, 96, 16);

pub fn run(editor: &mut BalanceEditor, ui: &mut Ui<'_>) {
    if button(
        ui,
        (&format!("Bots on {} seeds", editor.bots.seeds()), ""),
        SEEDS,
        true,
    ) {
        editor.bots.turn_seeds();
    }
}

pub fn draw(editor: &BalanceEditor, canvas: &mut Canvas) {
    let (was, now) = (&editor.document.was, editor.tuning());
    let trials = [
        editor.bots.of(was).filter(|_| was != now),
        editor.bots.of(now),
    ];
    let (words, colour) = status(editor, trials);
    let x = SEEDS.right() + 8;
    canvas.text(
        x,
        SEEDS.y + 2,
        &Font::Body.fit(&words, COINS.right() - x),
        Font::Body,
        colour,
    );

    let depth = editor.depth().get();
    let elevator = (depth.next_multiple_of(STRETCH)).min(DESIGNED_DEPTH - STRETCH);
    let hours = |ticks: f32| format!("{} h", ticks / HOUR as f32);
    let time_depth = |figure| match figure {
        Figure::Elevator(depth) => Some(depth),
        Figure::Goal => Some(DESIGNED_DEPTH),
        _ => None,
    };
    draw_chart(
        (TIMES, HOUR, "Time to each elevator"),
        trials,
        time_depth,
        hours,
        canvas,
    )
    .draw_cursor(editor.depth(), canvas);
    draw_reading(
        TIMES,
        &format!("L{elevator}"),
        trials,
        Figure::Elevator(elevator),
        canvas,
    );

    let end = (depth + 1).next_multiple_of(STRETCH).min(DESIGNED_DEPTH);
    let coins_depth = |figure| {
        if let Figure::CoinsAnHour(end) = figure {
            Some(end - STRETCH / 2)
        } else {
            None
        }
    };
    let thousands = |coins: f32| {
        if coins >= 1e6 {
            format!("{}M", coins / 1e6)
        } else {
            format!("{}k", coins / 1e3)
        }
    };
    draw_chart(
        (COINS, 1_000, "Coins an hour"),
        trials,
        coins_depth,
        thousands,
        canvas,
    )
    .draw_cursor(editor.depth(), canvas);
    draw_reading(
        COINS,
        &format!("L{}-{}", (end - STRETCH).max(1), end - 1),
        trials,
        Figure::CoinsAnHour(end),
        canvas,
    );
    draw_table(trials, canvas);
}

fn status(editor: &BalanceEditor, [was, now]: Trials<'_>) -> (String, Colour) {
    let stopped = now.and_then(|it| {
        it.runs
            .iter()
            .zip(1..)
            .find_map(|(run, seed)| Some((seed, run.deepest, run.trouble.as_ref()?)))
    });
    let behind = [was, now]
        .into_iter()
        .flatten()
        .filter(|it| !it.is_over())
        .map(Trial::depth)
        .min();
    match (stopped, behind) {
        _ if editor.is_refused() => (
            "They wait until what is red is mended.".to_owned(),
            Colour::AMBER,
        ),
        _ if now.is_none() => (
            "They start when you stop editing.".to_owned(),
            Colour::MUTED,
        ),
        (Some((seed, depth, why)), _) => (
            format!("Seed {seed} stopped at L{depth}: {why}."),
            Colour::RED,
        ),
        (None, Some(depth)) => (
            format!("Playing, and down to L{} so far…", depth.max(1)),
            Colour::MUTED,
        ),
        (None, None) => (
            "A line is the median, its band the spread, and dashes how it was. A change with ? may be chance.".to_owned(),
            Colour::MUTED,
        ),
    }
}

/// The scale's top is a round number of `unit`.
fn draw_chart(
    (area, unit, title): (Rect, u64, &str),
    trials: Trials<'_>,
    depth_of: impl Fn(Figure) -> Option<u32>,
    label: impl Fn(f32) -> String,
    canvas: &mut Canvas,
) -> Plot {
    let series = trials.map(|trial| {
        let spreads = trial.into_iter().flat_map(|it| &it.spreads);
        Vec::from_iter(spreads.filter_map(|(&figure, &spread)| Some((depth_of(figure)?, spread))))
    });
    let highest = series
        .iter()
        .flatten()
        .map(|it| it.1.most)
        .max()
        .unwrap_or(0);
    let plot = Plot {
        area,
        top: (round_up(highest.div_ceil(unit).max(2)) * unit) as f32,
        span: Span::ALL,
    };
    canvas.text(area.x, area.y - 15, title, Font::Body, Colour::CREAM);
    canvas.fill(area, PAPER);
    plot.draw_scale(2, label, canvas);
    plot.draw_depths(canvas);
    for (series, (colour, is_dashed)) in series.iter().zip([(WAS, true), (Colour::GOLD, false)]) {
        let trace = |value: fn(&Spread) -> u64| {
            plot.trace(series.iter().map(|it| (it.0, value(&it.1) as f32)))
        };
        for ((x, top), (_, bottom)) in trace(|it| it.most).into_iter().zip(trace(|it| it.least)) {
            canvas.wash(Rect::new(x, top, 1, bottom - top + 1), colour, 0.3);
        }
        draw_line(&trace(|it| it.median), colour, is_dashed, canvas);
    }
    plot
}

fn amount(figure: Figure, value: u64) -> String {
    let minutes = (value + 30 * u64::from(Tick::PER_SECOND)) / (HOUR / 60);
    match figure {
        Figure::CoinsAnHour(_) => with_commas(value),
        _ => format!("{}h{:02}", minutes / 60, minutes % 60),
    }
}

/// Returns a figure's median, or a mark for one that is not known yet or never came.
fn median(trial: Option<&Trial>, figure: Figure) -> String {
    let absent = if trial.is_some_and(Trial::is_over) {
        "never"
    } else {
        "…"
    };
    trial
        .and_then(|it| it.spreads.get(&figure))
        .map_or(absent.to_owned(), |it| amount(figure, it.median))
}

/// Returns the median as it is now, marked if it has changed by no more than the seeds differ.
fn median_now([was, now]: Trials<'_>, figure: Figure) -> String {
    let [before, after] = [was, now].map(|it| it?.spreads.get(&figure));
    let is_doubtful = before
        .zip(after)
        .is_some_and(|(a, b)| a != b && a.overlaps(b));
    median(now, figure) + if is_doubtful { "?" } else { "" }
}

fn spread(trial: Option<&Trial>, figure: Figure) -> Option<String> {
    let (it, seeds) = (trial?.spreads.get(&figure)?, trial?.runs.len());
    Some(if it.seeds < seeds {
        format!("{} of {seeds} seeds", it.seeds)
    } else {
        format!(
            "{} to {}",
            amount(figure, it.least),
            amount(figure, it.most)
        )
    })
}

fn draw_reading(
    chart: Rect,
    place: &str,
    [was, now]: Trials<'_>,
    figure: Figure,
    canvas: &mut Canvas,
) {
    let before = was
        .map(|_| format!(", was {}", median(was, figure)))
        .unwrap_or_default();
    canvas.text_right(
        chart.right(),
        chart.y - 15,
        &format!("{place}: {}{before}", median_now([was, now], figure)),
        Font::Body,
        Colour::GOLD,
    );
    canvas.text_right(
        chart.right() - 4,
        chart.bottom() - 14,
        &spread(now, figure)
            .map(|it| format!("Spread {it}"))
            .unwrap_or_default(),
        Font::Body,
        Colour::MUTED,
    );
}

fn draw_table([was, now]: Trials<'_>, canvas: &mut Canvas) {
    let rows = [(format!("L{STRETCH} lift"), Figure::Elevator(STRETCH))]
        .into_iter()
        .chain((2..=5).map(|tier| (format!("Tier {tier}"), Figure::Tier(tier))))
        .chain([(format!("L{DESIGNED_DEPTH}"), Figure::Goal)]);
    let colours = [Colour::CREAM, WAS, Colour::GOLD, Colour::MUTED];
    let mut write = |y: i32, [name, before, after, range]: [&str; 4]| {
        canvas.text(SIDE.0, y, name, Font::Body, colours[0]);
        for ((words, right), colour) in [(before, 78), (after, 118), (range, SIDE.1)]
            .into_iter()
            .zip(&colours[1..])
        {
            canvas.text_right(SIDE.0 + right, y, words, Font::Body, *colour);
        }
    };
    write(
        403,
        [
            "Time to",
            if was.is_some() { "was" } else { "" },
            "now",
            "spread",
        ],
    );
    for ((name, figure), row) in rows.zip(0..) {
        let before = was.map(|_| median(was, figure)).unwrap_or_default();
        write(
            419 + row * 15,
            [
                &name,
                &before,
                &median_now([was, now], figure),
                &spread(now, figure).unwrap_or_default(),
            ],
        );
    }
}
