//! From a key press to the viewer, in the real window.

use sunstone_engine::{Cause, Tick};
use sunstone_mine::Mine;
use sunstone_store::{Archive, Session};

use super::desktop::{Desktop, Game, eventually};
use super::playing::once;
use super::{easy_seed, replay};

const REPORT: &str = "data/exports/sunstone-report-1.sunlog";

/// Waits until the viewer is at a tick of which `is_so`, and gives that with its count of records.
fn watched(game: &mut Game, is_so: impl Fn(u64, u64) -> bool) -> (u64, u64) {
    eventually("the viewer is there", || {
        let trace = Some(game.so_far()).filter(|it| it.has("watch"))?;
        Some((trace.number("watch", 0), trace.number("watch", 1))).filter(|it| is_so(it.0, it.1))
    })
}

#[test]
#[ignore = "needs Xvfb"]
fn f8_then_the_viewer_seeks_steps_back_and_takes_control() {
    let desktop = Desktop::start();
    let mut game = desktop.launch(
        &format!("--data-dir data --save save --seed {}", easy_seed().0),
        false,
    );
    desktop.keys("keydown d sleep 1 keydown space");
    once(&desktop.path("save"), "there is ore", |state| {
        !state.live().backpack.is_empty()
    });
    desktop.keys("keyup d keyup space key F8");
    game.wait_for("report");
    desktop.keys("type Stuck");
    desktop.keys("key Return");
    game.wait_for("dialog");
    let end = game.kill().number("tick", 0);
    let (before, log) = (
        std::fs::read(desktop.path(REPORT)).unwrap(),
        Archive::open(desktop.path(REPORT)).unwrap(),
    );
    assert!(replay(&desktop, &format!("info {REPORT}")).contains("note        Stuck"));
    assert_eq!(log.through(), Tick(end));

    // The same inputs with no window give the same head.
    let mut headless = Session::<Mine>::in_memory(log.seed(), Default::default()).unwrap();
    for step in log
        .replay::<Mine>()
        .unwrap()
        .steps()
        .map(|it| it.unwrap().step)
    {
        if let Cause::Input(input) = step.cause {
            headless
                .advance_to(step.tick)
                .and_then(|_| headless.send(input))
                .unwrap();
        }
    }
    headless.advance_to(log.through()).unwrap();
    assert_eq!(headless.end(), log.end());

    let mut game = desktop.launch(&format!("watch {REPORT} --data-dir qa"), false);
    watched(&mut game, |tick, _| tick == end);
    desktop.click(&mut game, ("viewer", "Timeline"), 1);
    let (middle, _) = watched(&mut game, |tick, _| tick.abs_diff(end / 2) <= 2);
    desktop.keys("key Left Left Left");
    let here = watched(&mut game, |tick, _| tick == middle - 3);
    desktop.keys("key shift+Left shift+Left");
    let (tick, _) = watched(&mut game, |_, records| records < here.1);
    desktop.keys("key Right Right");
    let (tick, _) = watched(&mut game, |now, _| now > tick);
    assert!(!desktop.path("qa").exists());

    desktop.click(&mut game, ("viewer", "Take control"), 1);
    game.wait_for("dialog");
    let taken = game.so_far().number("resume", 1);
    assert!(taken == game.so_far().number("watch", 0) && taken >= tick);
    assert_eq!(
        game.so_far().last("resume")[2],
        log.until(Tick(taken)).unwrap().end().head.to_string()
    );
    desktop.click(&mut game, ("dialog", "OK"), 1);
    desktop.keys("key g");
    once(&desktop.path("qa/saves/1"), "a marker is placed", |state| {
        state.live().marker_ready > Tick(0)
    });
    game.kill();
    assert!(replay(&desktop, "verify qa").contains("ok"));
    assert!(std::fs::read(desktop.path(REPORT)).unwrap() == before);
}
