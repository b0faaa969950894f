//! The curve that is being edited, over the biomes and the pickaxe tiers, with its points as text and what is wrong.

use sunstone_app::ui::Ui;
use sunstone_app::ui::text_field::TextField;
use sunstone_canvas::{Canvas, Colour, Font, Rect};
use sunstone_engine::Hundredths;
use sunstone_mine::content::tuning::Tuning;
use sunstone_mine::content::tuning::bounded::AnyCurve;
use sunstone_mine::systems::balance;
use sunstone_mine::values::place::{Depth, Place};
use sunstone_mine_client::draw::{Biome, place_name};

use super::plot::{PAPER, draw_line};
use super::{CURVE, FIELD, Plot, WAS, position_of};
use crate::{BalanceEditor, catalog, points};

pub fn run(editor: &mut BalanceEditor, ui: &mut Ui<'_>) {
    let span = editor.span;
    for (depth, value) in editor.points().into_iter().filter(|it| span.contains(it.0)) {
        let (x, y) = position_of(editor, depth, value);
        ui.focus
            .targets
            .push((format!("Point {depth}"), Rect::new(x - 2, y - 2, 5, 5)));
    }
    // While it is only shown, the field's text follows the curve. A click then makes it the one that is typed in.
    let was_typing = editor.typing.is_some();
    let mut field = editor.typing.take().unwrap_or_else(|| {
        TextField::at_start(
            &points::to_text(&editor.points()),
            crate::editor::LONGEST_TYPED,
        )
    });
    ui.show_field("L5 0, L10 60, L40 0", &mut field, FIELD, was_typing);
    let is_clicked = ui.click_field("Points", &mut field, FIELD);
    editor.typing = (was_typing || is_clicked).then_some(field);
}

pub fn draw(editor: &BalanceEditor, ui: &mut Ui<'_>) {
    let (tuning, plot, key) = (editor.tuning(), editor.plot(), &editor.key);
    let (curves, span) = (tuning.curves(), plot.span);
    let Some(index) = curves.iter().position(|it| it.0 == *key) else {
        return;
    };
    let (curve, colour, was) = (
        curves[index].1,
        catalog::colour(key, index),
        editor.document.was.curve(key),
    );
    let near = ui
        .pointer
        .and_then(|it| editor.point_near(it))
        .map(|it| it.0);
    let canvas = &mut *ui.canvas;
    let name = catalog::name(key);
    canvas.text(
        CURVE.x,
        33,
        &name,
        Font::Heading,
        colour.mix(Colour::CREAM, 0.3),
    );
    canvas.text(
        CURVE.x + Font::Heading.width(&name) + 10,
        33,
        catalog::meaning(key).unwrap_or_default(),
        Font::Body,
        Colour::CREAM,
    );
    canvas.text_right(CURVE.right(), 33, key, Font::Body, Colour::MUTED);
    draw_behind(plot, tuning, canvas);
    draw_flaws(editor, plot, canvas);
    plot.draw_scale(4, |it| Hundredths(it.round() as u64).to_string(), canvas);
    plot.draw_depths(canvas);

    let trace = |curve: &dyn AnyCurve| {
        plot.trace(span.depths().map(|it| (it.get(), curve.at(it).0 as f32)))
    };
    let line = trace(curve);
    line.iter()
        .for_each(|&(x, y)| canvas.wash(Rect::new(x, y, 1, CURVE.bottom() - y), colour, 0.16));
    was.into_iter()
        .for_each(|it| draw_line(&trace(it), WAS, true, canvas));
    draw_line(&line, colour, false, canvas);
    let depth = editor.depth();
    plot.draw_cursor(depth, canvas);
    for (depth, value) in curve.points().into_iter().filter(|it| span.contains(it.0)) {
        let (x, y) = position_of(editor, depth, value);
        let is_chosen = editor.point == Some(depth);
        let handle =
            Rect::new(x - 2, y - 2, 5, 5).inset(-i32::from(is_chosen || near == Some(depth)));
        canvas.fill(handle.inset(-1), Colour::NIGHT);
        canvas.fill(
            handle,
            if is_chosen {
                Colour::GOLD
            } else {
                Colour::CREAM
            },
        );
    }
    let before = was
        .map(|it| it.at(depth))
        .filter(|it| *it != curve.at(depth));
    let words = format!(
        "{depth}: {}{}",
        curve.at(depth),
        before.map(|it| format!(", was {it}")).unwrap_or_default()
    );
    draw_reading(
        &words,
        (plot.x(depth.get()), plot.y(curve.at(depth).0 as f32)),
        CURVE,
        canvas,
    );
}

/// Writes a value beside its place on a chart, and within the chart.
pub fn draw_reading(words: &str, (x, y): (i32, i32), chart: Rect, canvas: &mut Canvas) {
    let width = Font::Body.width(words) + 8;
    let left = if x + 10 + width <= chart.right() {
        x + 10
    } else {
        x - 10 - width
    };
    let area = Rect::new(
        left,
        (y - 20).clamp(chart.y + 1, chart.bottom() - 15),
        width,
        14,
    );
    canvas.wash(area, Colour::NIGHT, 0.8);
    canvas.text(area.x + 4, area.y + 1, words, Font::Body, Colour::CREAM);
}

/// Draws the biomes and the tiers as strips over the chart, and carries both down behind the curve.
fn draw_behind(plot: Plot, tuning: &Tuning, canvas: &mut Canvas) {
    let all: Vec<Depth> = plot.span.depths().collect();
    let columns = |run: &[Depth]| plot.columns(run[0].get(), run[run.len() - 1].get());
    for &depth in &all {
        let (area, biome) = (columns(&[depth]), Biome::of(Place::Floor(depth)));
        let colour = biome.ground.mix(biome.glow, 0.2);
        canvas.fill(area, PAPER.mix(colour, 0.13));
        canvas.fill(
            Rect {
                y: CURVE.y - 26,
                height: 12,
                ..area
            },
            colour.shade(0.55),
        );
    }
    let mut label = |area: Rect, y: i32, long: &str, short: &str, colour| {
        let words = if Font::Body.width(long) + 4 <= area.width {
            long
        } else {
            short
        };
        canvas.text_centred(
            area.middle().0,
            y,
            &Font::Body.fit(words, area.width),
            Font::Body,
            colour,
        );
    };
    let biome = |depth: &Depth| place_name(Place::Floor(*depth));
    for run in all.chunk_by(|a, b| biome(a) == biome(b)) {
        let name = biome(&run[0]);
        label(
            columns(run),
            CURVE.y - 26,
            name,
            name.rsplit(' ').next().unwrap_or(name),
            Colour::CREAM,
        );
    }
    let tier = |depth: &Depth| balance::matched_tier(*depth, tuning);
    let bands: Vec<_> = all
        .chunk_by(|a, b| tier(a) == tier(b))
        .map(|run| (columns(run), tier(&run[0])))
        .collect();
    for &(area, tier) in &bands {
        let name = format!("Tier {}", tier.get());
        label(
            area,
            CURVE.y - 13,
            &format!("{name}, {}", tuning.pickaxe.tiers[tier.index()].ore),
            &name,
            Colour::MUTED,
        );
    }
    for (area, _) in bands {
        canvas.wash(
            Rect::new(area.x, CURVE.y - 13, 1, CURVE.height + 13),
            Colour::GOLD,
            0.3,
        );
    }
}

/// Shades the depths at which this curve is at odds with something, and lists the flaws, this curve's first. Trouble with
/// what was typed, or with the file, takes their place.
fn draw_flaws(editor: &BalanceEditor, plot: Plot, canvas: &mut Canvas) {
    let mut flaws: Vec<_> = (editor.flaws.iter())
        .map(|(flaw, is_refused)| {
            let depths = flaw
                .place
                .as_ref()
                .filter(|it| editor.key.starts_with(&it.0))
                .map(|it| &it.1);
            (depths, *is_refused, &flaw.problem)
        })
        .collect();
    flaws.sort_by_key(|it| (it.0.is_none(), !it.1));
    let top = FIELD.bottom() + 3;
    if let Some(trouble) = editor.trouble() {
        let lines = Font::Body.wrap(trouble, CURVE.width);
        canvas.paragraph(
            CURVE.x,
            top,
            CURVE.width,
            &lines[..lines.len().min(2)].join("\n"),
            Colour::RED,
        );
        return;
    }
    if flaws.is_empty() {
        canvas.text(
            CURVE.x,
            top,
            "✓ Nothing contradicts anything else.",
            Font::Body,
            Colour::GREEN.shade(0.85),
        );
    }
    for (row, &(depths, is_refused, problem)) in flaws.iter().enumerate() {
        let colour = if is_refused {
            Colour::RED
        } else {
            Colour::AMBER
        };
        if let Some(area) = depths.map(|it| plot.columns(*it.start(), *it.end())) {
            canvas.wash(area, colour, 0.16);
            canvas.fill(Rect { height: 2, ..area }, colour);
        }
        let more = Some(flaws.len().saturating_sub(2))
            .filter(|&it| it > 0 && row == 1)
            .map(|it| format!("  And {it} more."));
        let words = if is_refused {
            format!("The game refuses this: {problem}.")
        } else {
            problem.clone()
        } + &more.unwrap_or_default();
        if row < 2 {
            canvas.text(
                CURVE.x,
                top + row as i32 * Font::LINE,
                &Font::Body.fit(&words, CURVE.width),
                Font::Body,
                colour,
            );
        }
    }
}
