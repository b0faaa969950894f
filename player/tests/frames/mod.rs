//! A frame follows from the state, the tick, the recent events and the display settings, and from
//! nothing that was drawn before it.

use std::path::{Path, PathBuf};

use sunstone::{Canvas, Display, Draw};
use sunstone_cube as cube;
use sunstone_cube::Cube;
use sunstone_engine::{Bot, Seed, Tick, View};
use sunstone_mine::bots::{Chaos, Progress};
use sunstone_mine::systems::miner::pickaxe;
use sunstone_mine::{Event, Mine};
use sunstone_store::{Archive, Session};

use crate::rehearsal::Rehearsal;

fn frame<G: Draw>(log: &Archive, tick: Tick, display: &Display) -> Canvas {
    let moment = log.replay::<G>().unwrap().moment(tick).unwrap();
    let (floors, mut canvas) = (Default::default(), Canvas::default());
    let view = View::new(&moment.state, &floors, tick);
    G::draw(
        view,
        &moment.recent,
        display,
        &mut Default::default(),
        &mut canvas,
    );
    canvas
}

fn take_turn<G: Draw>(
    session: &mut Session<G>,
    bot: &mut impl Bot<G>,
    drawn: impl FnOnce(&Session<G>),
) {
    let turn = bot.turn(session.view());
    turn.input.map(|input| session.send(input).unwrap());
    drawn(session);
    session
        .advance_to(session.now().after(turn.wait_ticks.max(1)))
        .unwrap();
}

fn check_replay_against_live<G: Draw>(mut bot: impl Bot<G>) {
    let mut session = Session::<G>::in_memory(Seed(5), Default::default()).unwrap();
    let (mut cache, mut canvas) = (Default::default(), Canvas::default());
    let (display, mut seen) = (Display::default(), Vec::new());
    for turns in 0..2500 {
        take_turn(&mut session, &mut bot, |session| {
            if turns % 10 == 0 {
                G::draw(
                    session.view(),
                    session.recent(),
                    &display,
                    &mut cache,
                    &mut canvas,
                );
                seen.extend((turns % 100 == 0).then(|| (session.now(), canvas.clone())));
            }
        });
    }
    let log = session.into_archive().unwrap();
    for (tick, live) in &seen {
        assert!(frame::<G>(&log, *tick, &display) == *live, "{tick:?}");
    }
    assert!(seen.windows(2).all(|pair| pair[0].1 != pair[1].1));
}

#[test]
fn a_replay_draws_the_pixels_that_were_drawn_live() {
    check_replay_against_live::<Mine>(Chaos::default());
    check_replay_against_live::<Cube>(cube::bot::Chaos::default());
    check_replay_against_live::<Cube>(cube::bot::Progress::default());
}

/// Every sprite that a floor, a prop or an event calls for is there.
#[test]
fn the_whole_descent_draws() {
    let (mut rehearsal, mut canvas, mut drawn) = (Rehearsal::new(3), Canvas::default(), 0);
    while drawn < 112 {
        let has_settled_deeper = |it: &Rehearsal| {
            let View { state, now, .. } = it.view();
            state.flags().deepest > drawn && now.since(state.live().arrived) > 600
        };
        let view = rehearsal.play_until(has_settled_deeper).view();
        drawn = view.state.flags().deepest;
        Mine::draw(
            rehearsal.view(),
            &rehearsal.recent,
            &Display::default(),
            &mut Default::default(),
            &mut canvas,
        );
        assert!(canvas.rgba().chunks(4).all(|pixel| pixel[3] == 255));
    }
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../fixtures")
        .join(name)
}

fn check_golden_frames<G: Draw>(recording: &str) {
    let log = Archive::open(fixture(&format!("recordings/{recording}.sunlog"))).unwrap();
    let folder = std::fs::read_dir(fixture(&format!("frames/{recording}")));
    let paths: Vec<_> = folder.unwrap().map(|it| it.unwrap().path()).collect();
    assert!(paths.len() >= 3);
    for path in paths {
        let tick = Tick(path.file_stem().unwrap().to_str().unwrap().parse().unwrap());
        let file = std::io::Cursor::new(std::fs::read(&path).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut golden = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut golden).unwrap();
        assert!(
            frame::<G>(&log, tick, &Display::default()).rgba() == golden,
            "{path:?}"
        );
    }
}

#[test]
fn the_golden_frames_are_drawn_as_they_were() {
    check_golden_frames::<Mine>("progress");
    check_golden_frames::<Mine>("wilds");
    check_golden_frames::<Mine>("dungeons");
    check_golden_frames::<Cube>("cube");
}

#[test]
fn reduced_shake_and_flicker_each_calm_a_blow() {
    let log = Archive::open(fixture("recordings/progress.sunlog")).unwrap();
    let mut steps = log
        .replay::<Mine>()
        .unwrap()
        .steps()
        .map(|entry| entry.unwrap().step);
    let is_mined =
        |event: &Event| matches!(event, Event::Pickaxe(pickaxe::Event::NodeMined { .. }));
    let tick = steps
        .find(|step| step.events.iter().any(is_mined))
        .unwrap()
        .tick;
    let [usual, mut still, mut even] = [(); 3].map(|()| Display::default());
    (still.reduced_shake, even.reduced_flicker) = (true, true);
    let brightness = |display| {
        frame::<Mine>(&log, tick, display)
            .rgba()
            .iter()
            .map(|&it| u64::from(it))
            .sum::<u64>()
    };
    assert!(frame::<Mine>(&log, tick, &still) != frame::<Mine>(&log, tick, &usual));
    assert!(brightness(&even) < brightness(&usual));
}

#[test]
fn on_arriving_by_a_shaft_the_prompt_is_clear_of_the_floors_name() {
    let (mut session, mut bot) = (
        Session::<Mine>::in_memory(Seed(2), Default::default()).unwrap(),
        Progress::default(),
    );
    let mut arrivals = 0;
    while arrivals < 3 {
        let place = session.view().state.live().place;
        take_turn(&mut session, &mut bot, |session| {
            let (view, ribbon) = (session.view(), 57..=91);
            if view.state.live().place.depth() > place.depth() && place.depth().is_some() {
                let prompt = sunstone_mine_client::draw::prompts::area(
                    view,
                    session.recent(),
                    &Display::default(),
                )
                .unwrap();
                assert!(
                    !ribbon.contains(&prompt.y) && !ribbon.contains(&prompt.bottom()),
                    "{prompt:?}"
                );
                arrivals += 1;
            }
        });
    }
}
