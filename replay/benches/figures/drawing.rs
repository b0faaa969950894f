//! Making floors, and drawing frames.

use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Context, Result};
use sunstone::{Canvas, Display, Draw};
use sunstone_cube::{Cube, flags};
use sunstone_engine::{Seed, Tick, View};
use sunstone_mine::generator;
use sunstone_mine::systems::travel;
use sunstone_mine::values::place::{Depth, Place};
use sunstone_mine::{Event, Mine};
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
    arrivals(&workloads.bundle(10))?;
    busiest::<Cube>(&workloads.cube())?;
    ending(&workloads.cube())
}

/// Times each frame of the ten seconds after the win, in which the camera pulls back over the whole world.
fn ending(bundle: &Path) -> Result<()> {
    let log = Archive::open(bundle)?;
    let replay = log.replay::<Cube>()?;
    let won = (replay.steps().filter_map(Result::ok))
        .find(|it| {
            it.step
                .events
                .iter()
                .any(|it| matches!(it, sunstone_cube::Event::Progress(flags::Event::Won { .. })))
        })
        .context("the bot did not win")?;
    let (mut drawing, mut canvas, display) =
        (Default::default(), Canvas::default(), Display::default());
    let (cache, mut times) = (Default::default(), Vec::new());
    for age in 0..FRAMES {
        let moment = replay.moment(Tick(won.step.tick.0 + age))?;
        let view = View::new(&moment.state, &cache, moment.tick);
        let work = || {
            Cube::draw(view, &moment.recent, &display, &mut drawing, &mut canvas);
            anyhow::Ok(())
        };
        times.push(timed(work)?.1);
    }
    // In play the first would find its ground already painted.
    report("cube: the ending", Times::new(times.split_off(1)));
    Ok(())
}

/// Times each frame of the second after the miner comes to a new floor. The first includes making the floor.
fn arrivals(bundle: &Path) -> Result<()> {
    let log = Archive::open(bundle)?;
    let replay = log.replay::<Mine>()?;
    let is_arrival = |it: &Event| matches!(it, Event::Travel(travel::Event::FloorEntered { .. }));
    let (mut drawing, mut canvas, display) =
        (Default::default(), Canvas::default(), Display::default());
    let (mut firsts, mut others) = (Vec::new(), Vec::new());
    let steps = replay
        .steps()
        .filter_map(|it| it.ok().map(|entry| entry.step));
    for step in steps
        .filter(|it| it.events.iter().any(is_arrival))
        .step_by(3)
        .take(40)
    {
        let cache = Default::default();
        for age in 0..Tick::PER_SECOND {
            let moment = replay.moment(step.tick.after(age))?;
            let view = View::new(&moment.state, &cache, moment.tick);
            let work = || {
                Mine::draw(view, &moment.recent, &display, &mut drawing, &mut canvas);
                anyhow::Ok(())
            };
            if age == 0 { &mut firsts } else { &mut others }.push(timed(work)?.1);
        }
    }
    report("mine: the first frame on a new floor", Times::new(firsts));
    report("mine: the rest of that second", Times::new(others));
    Ok(())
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
