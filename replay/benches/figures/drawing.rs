//! Making floors, and drawing frames.

use std::ops::ControlFlow;
use std::path::Path;

use anyhow::Result;
use sunstone::{Canvas, Display, Draw};
use sunstone_cube::Cube;
use sunstone_engine::{Seed, Tick, View};
use sunstone_mine::Mine;
use sunstone_mine::generator;
use sunstone_mine::values::place::{Depth, Place};
use sunstone_store::{Archive, SeekIndex};

use crate::timing::{Times, report, timed};
use crate::workloads::Workloads;

/// How many ticks are sampled to find the slowest frame, and how many frames are drawn around it.
const SAMPLES: u64 = 1500;
const FRAMES: u64 = 600;

pub fn generate(_: &Workloads) -> Result<()> {
    let tuning = Default::default();
    let depths: Vec<Depth> = (1..=200)
        .map(|it: u32| it.to_string().parse())
        .collect::<Result<_, String>>()
        .map_err(anyhow::Error::msg)?;
    let times = Times::of(2000, |run| {
        Ok(generator::generate(
            Seed(run as u64 / 200),
            Place::Floor(depths[run % 200]),
            &tuning,
        ))
    })?;
    report("L1 to L200 of ten seeds", times);
    Ok(())
}

pub fn frames(workloads: &Workloads) -> Result<()> {
    busiest::<Mine>(&workloads.bundle(10))?;
    busiest::<Cube>(&workloads.cube())
}

fn busiest<G: Draw>(bundle: &Path) -> Result<()> {
    let mut index = SeekIndex::<G>::new(Archive::open(bundle)?, |_, _| ControlFlow::Continue(()))?;
    let (end, display) = (index.end().tick.0, Display::default());
    let (cache, mut drawing, mut canvas) =
        (Default::default(), Default::default(), Canvas::default());
    let mut draw = |tick: u64, is_afresh: bool| {
        let cursor = index.at(Tick(tick))?;
        let moment = index.moment(cursor)?;
        if is_afresh {
            drawing = Default::default();
        }
        let view = View::new(&moment.state, &cache, moment.tick);
        let work = || {
            G::draw(view, &moment.recent, &display, &mut drawing, &mut canvas);
            anyhow::Ok(())
        };
        anyhow::Ok(timed(work)?.1)
    };
    // Take the fastest of three draws, so that a cold cache or noise does not pick the frame.
    let mut costs = Vec::new();
    for tick in (0..SAMPLES).map(|it| it * end / SAMPLES) {
        costs.push((
            draw(tick, false)?
                .min(draw(tick, false)?)
                .min(draw(tick, false)?),
            tick,
        ));
    }
    let (_, busiest) = costs
        .iter()
        .copied()
        .max_by(|one, other| one.0.total_cmp(&other.0))
        .unwrap_or_default();
    draw(busiest, false)?;
    let again = (0..FRAMES)
        .map(|_| draw(busiest, false))
        .collect::<Result<_>>()?;
    report(
        format!("{}: the busiest frame, at tick {busiest}", G::NAME),
        Times::new(again),
    );

    let start = busiest.saturating_sub(FRAMES / 2).min(end - FRAMES);
    let first = draw(start, true)?;
    let played = (start..start + FRAMES)
        .map(|tick| draw(tick, false))
        .collect::<Result<_>>()?;
    report(
        format!("{}: the ten seconds round it, new ground included", G::NAME),
        Times::new(played),
    );
    report(
        format!("{}: their first frame, with nothing cached", G::NAME),
        format!("{:.1} ms", first * 1e3),
    );
    Ok(())
}
