//! Making floors, and drawing frames.

use std::ops::ControlFlow;
use std::path::Path;

use anyhow::Result;
use sunstone::{Canvas, Display, Draw};
use sunstone_core::cube::Cube;
use sunstone_core::mine::place::Depth;
use sunstone_core::mine::{Mine, generator};
use sunstone_core::{Seed, Tick, View};
use sunstone_store::{Archive, Reel};

use crate::timing::{Times, report, timed};
use crate::workloads::Workloads;

/// How many ticks of a game are sampled, and how many are then drawn in turn round the busiest.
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
            depths[run % 200],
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
    let mut reel = Reel::<G>::new(Archive::open(bundle)?, |_, _| ControlFlow::Continue(()))?;
    let (end, display) = (reel.end().tick.0, Display::default());
    let (cache, mut drawing, mut canvas) =
        (Default::default(), Default::default(), Canvas::default());
    let mut draw = |tick: u64, is_afresh: bool| {
        let cursor = reel.at(Tick(tick))?;
        let moment = reel.moment(cursor)?;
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
    // The least of three, so that neither filling a cache nor a hiccup makes a frame the busiest.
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
