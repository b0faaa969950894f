//! What the weights come to: each one's share of the whole, stacked, with the chosen one at the bottom.

use sunstone_canvas::{Canvas, Colour, Font, Rect};
use sunstone_mine::content::tuning::Tuning;
use sunstone_mine::values::place::Depth;

use super::curve::draw_reading;
use super::plot::{PAPER, Span, draw_line};
use super::{Plot, SHARES, WAS};
use crate::{BalanceEditor, catalog};

struct Layer {
    key: String,
    colour: Colour,
    /// From 0 to 1, for each floor from the first.
    shares: Vec<f32>,
}

/// The generator rounds each weight to a whole number, so this does too.
fn layers(tuning: &Tuning, family: &str) -> Vec<Layer> {
    let curves = tuning
        .curves()
        .into_iter()
        .enumerate()
        .filter(|it| it.1.0.starts_with(family));
    let mut layers: Vec<_> = curves
        .map(|(index, (key, curve))| Layer {
            colour: catalog::colour(&key, index),
            key,
            shares: Span::ALL
                .depths()
                .map(|it| curve.at(it).round() as f32)
                .collect(),
        })
        .collect();
    for floor in 0..Span::ALL.depths().count() {
        let total = layers
            .iter()
            .map(|it| it.shares[floor])
            .sum::<f32>()
            .max(1.0);
        layers.iter_mut().for_each(|it| it.shares[floor] /= total);
    }
    layers
}

fn percent(layer: &Layer, depth: Depth) -> String {
    format!("{:.0}%", layer.shares[depth.get() as usize - 1] * 100.0)
}

pub fn draw(editor: &BalanceEditor, canvas: &mut Canvas) {
    let ((family, title), plot, depth) = (
        catalog::family(&editor.key),
        Plot {
            area: SHARES,
            top: 1.0,
            span: editor.span,
        },
        editor.depth(),
    );
    let mut layers_now = layers(editor.tuning(), family);
    layers_now.sort_by_key(|it| it.key != editor.key);
    canvas.text(SHARES.x, SHARES.y - 15, title, Font::Body, Colour::GOLD);
    canvas.fill(SHARES, PAPER);
    for depth in plot.span.depths() {
        let floor = depth.get() as usize - 1;
        let (columns, mut below) = (plot.columns(depth.get(), depth.get()), 0.0);
        for layer in layers_now.iter().filter(|it| it.shares[floor] > 0.0) {
            let (bottom, top) = (plot.y(below) + 1, plot.y(below + layer.shares[floor]));
            let colour = if layer.key == editor.key {
                layer.colour
            } else {
                PAPER.mix(layer.colour, 0.42)
            };
            canvas.fill(
                Rect {
                    y: top,
                    height: bottom - top - i32::from(below > 0.0),
                    ..columns
                },
                colour,
            );
            below += layer.shares[floor];
        }
    }
    plot.draw_scale(2, |it| format!("{:.0}%", it * 100.0), canvas);
    plot.draw_cursor(depth, canvas);
    let was = layers(&editor.document.was, family)
        .into_iter()
        .find(|it| it.key == editor.key);
    if let Some((now, was)) = layers_now.first().zip(was) {
        if now.shares != was.shares {
            draw_line(
                &plot.trace(
                    plot.span
                        .depths()
                        .map(|it| (it.get(), was.shares[it.get() as usize - 1])),
                ),
                WAS.mix(Colour::CREAM, 0.5),
                true,
                canvas,
            );
        }
        let before = Some(percent(&was, depth)).filter(|it| *it != percent(now, depth));
        let words = format!(
            "{} {}{}",
            catalog::name(&now.key),
            percent(now, depth),
            before.map(|it| format!(", was {it}")).unwrap_or_default()
        );
        draw_reading(&words, (plot.x(depth.get()), SHARES.y), SHARES, canvas);
    }

    let floor = depth.get() as usize - 1;
    layers_now.retain(|it| it.shares[floor] > 0.0);
    layers_now.sort_by(|a, b| b.shares[floor].total_cmp(&a.shares[floor]));
    let commonest: Vec<_> = layers_now
        .iter()
        .take(5)
        .map(|it| format!("{} {}", catalog::name(&it.key), percent(it, depth)))
        .collect();
    let words = Font::Body.fit(
        &format!("{depth}: {}", commonest.join(" · ")),
        SHARES.width - Font::Body.width(title) - 12,
    );
    canvas.text_right(
        SHARES.right(),
        SHARES.y - 15,
        &words,
        Font::Body,
        Colour::CREAM,
    );
}
