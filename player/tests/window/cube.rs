//! The Mini-World's opening, in the real window.

use sunstone_cube::body::Pose;
use sunstone_cube::{Cube, Live};
use sunstone_store::Archive;

use super::desktop::{Desktop, eventually};
use super::replay;

fn once(desktop: &Desktop, what: &str, is_so: impl Fn(&Live) -> bool) -> Live {
    eventually(what, || {
        let log = Archive::open(desktop.path("data/saves/1")).ok()?;
        let state = log
            .replay::<Cube>()
            .unwrap()
            .state_at(log.through())
            .unwrap();
        Some(state.live().clone()).filter(&is_so)
    })
}

fn is_resting(live: &Live) -> bool {
    matches!(live.pose, Pose::Resting { .. })
}

#[test]
#[ignore = "needs Xvfb"]
fn from_the_title_to_a_talk_a_fall_and_a_respawn() {
    let desktop = Desktop::start();
    let mut game = desktop.launch("--data-dir data", false);
    desktop.click(&mut game, ("title", "New Mini-World"), 1);
    desktop.click(&mut game, ("new_game", "Start rolling"), 1);
    once(&desktop, "the cube is whole", is_resting);
    desktop.keys("key e");
    once(&desktop, "the Keeper talks", |it| {
        matches!(it.pose, Pose::Talking(_))
    });
    desktop.keys("key e key e key e key e key e key e");
    once(&desktop, "the talk is over", is_resting);

    // East is the walkway, and the gap in it.
    desktop.keys("keydown d");
    once(&desktop, "the cube has fallen", |it| it.deaths > 0);
    desktop.keys("keyup d");
    let live = once(&desktop, "it is back", |it| {
        it.held.is_none() && is_resting(it)
    });
    assert_eq!(live.checkpoint.at, Live::default().standing.at);
    game.kill();

    assert!(replay(&desktop, "verify data").contains("ok"));
    assert!(replay(&desktop, "events data/saves/1 --kind section_found").contains("S8"));
    let mut game = desktop.launch("--data-dir data --save data/saves/1", false);
    game.wait_for("game");
    assert!(game.kill().number("resume", 1) > 0);
}
