//! The real game in a real window, with real key presses. These need the packages that `.ci/run` installs,
//! so they are run with `cargo test --workspace -- --ignored --skip soak`.

mod cube;
mod desktop;
#[cfg(feature = "gamepad")]
mod gamepad;
mod opening;
mod playing;
mod reporting;
mod resizing;
mod shutdown;
mod syncing;
mod tuning;
mod typing;

use std::path::Path;
use std::process::Command;

use sunstone_engine::{Seed, State};
use sunstone_mine::Mine;
use sunstone_mine::content::floor::Tile;
use sunstone_mine::generator::generate;
use sunstone_mine::systems::floor::mask::Mask;
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::values::place::{Depth, Place};
use sunstone_store::Archive;

use self::desktop::{Desktop, eventually};

const GAME: &str = env!("CARGO_BIN_EXE_sunstone");
const TITLE: &str = "Sunstone";

/// A seed whose first floor has, due east of the start, open ground, one node, and then a wall.
fn easy_seed() -> (u64, TilePos, TilePos) {
    let suits = |seed| {
        let floor = generate(Seed(seed), Place::Floor(Depth::FIRST), &Default::default());
        let row = || (1..12).map(|east| floor.entry.offset(east, 1));
        let mut obstacles = row().filter(|&at| !floor.is_open(at));
        let (node, wall) = (obstacles.next()?, obstacles.next()?);
        (floor.nodes.contains_key(&node) && floor.tile(wall) == Tile::Wall)
            .then_some((seed, node, wall))
    };
    (0..).find_map(suits).unwrap()
}

fn saved(save: &Path) -> State<Mine> {
    let archive = Archive::open(save).unwrap();
    archive
        .replay()
        .unwrap()
        .state_at(archive.through())
        .unwrap()
}

fn first_floor(state: &State<Mine>) -> &Mask {
    state.masks().get(&Place::Floor(Depth::FIRST)).unwrap()
}

/// Holds a key until the save on disk shows its effect.
fn hold(desktop: &Desktop, key: &str, what: &str, is_done: impl Fn(&State<Mine>) -> bool) {
    desktop.keys(&format!("keydown {key}"));
    eventually(what, || {
        is_done(&saved(&desktop.path("save"))).then_some(())
    });
    desktop.keys(&format!("keyup {key}"));
}

fn has_stopped_west_of(at: TilePos) -> impl Fn(&State<Mine>) -> bool {
    move |state| {
        let leg = state.live().body.leg;
        !leg.is_moving() && leg.from.tile() == at.offset(-1, 0)
    }
}

/// Runs the replay tool, which `cargo test --workspace` builds beside the game.
fn replay(desktop: &Desktop, arguments: &str) -> String {
    let tool = Path::new(env!("CARGO_BIN_EXE_sunstone")).with_file_name("sunstone-replay");
    let output = desktop.command(tool, arguments).output().unwrap();
    assert!(output.status.success(), "{arguments}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn play_kill_and_resume(has_vulkan: bool) {
    let (desktop, (seed, node, wall)) = (Desktop::start(), easy_seed());
    let game = desktop.launch(&format!("--save save --seed {seed}"), has_vulkan);
    hold(
        &desktop,
        "d",
        "the miner is at the node",
        has_stopped_west_of(node),
    );
    // One tap at a time, so that no swing is left over for what is behind the node.
    while !first_floor(&saved(&desktop.path("save")))
        .mined
        .contains_key(&node)
    {
        let wear = saved(&desktop.path("save")).live().pickaxe.primary;
        desktop.keys("key space");
        eventually("the swing lands", || {
            (saved(&desktop.path("save")).live().pickaxe.primary < wear).then_some(())
        });
    }
    hold(
        &desktop,
        "Right",
        "the miner is at the wall",
        has_stopped_west_of(wall),
    );
    hold(&desktop, "space", "the wall is dug", |state| {
        first_floor(state).dug.contains(&wall)
    });

    let screen = desktop.screenshot(&game);
    let is_lamplit = |pixel: &&[u8]| pixel[2] > 140 && pixel[2] > pixel[0];
    assert!(
        screen.chunks(4).filter(is_lamplit).count() > 3000,
        "the window does not show the mine"
    );
    hold(&desktop, "w", "the miner has turned", |state| {
        state.live().body.heading.is_some()
    });
    // A commit has just been seen, so the worst moment to be killed is just short of the next.
    std::thread::sleep(std::time::Duration::from_millis(380));
    let killed = game.kill();
    assert_eq!(
        killed.last("screen"),
        [if has_vulkan { "pixels" } else { "softbuffer" }]
    );

    let on_disk = Archive::open(desktop.path("save")).unwrap();
    let mut game = desktop.launch("--save save", has_vulkan);
    desktop.keys("key Escape");
    desktop.click(&mut game, ("pause", "Quit"), 1);
    let resumed = game.ends_well();
    let (records, tick) = (resumed.number("resume", 0), resumed.number("resume", 1));
    assert_eq!(
        (records, tick),
        (on_disk.end().records, on_disk.through().0)
    );
    assert_eq!(resumed.last("resume")[2], on_disk.end().head.to_string());
    assert!(records >= killed.number("ack", 0) && tick >= killed.number("ack", 1));
    let lost_ticks = killed.number("tick", 0).saturating_sub(tick);
    println!("the kill cost {lost_ticks} ticks");
    assert!(lost_ticks <= 60);

    let state = saved(&desktop.path("save"));
    assert!(first_floor(&state).dug.contains(&wall) && !state.live().backpack.is_empty());
    let symbol = |flags: &str| {
        let map = replay(&desktop, &format!("floor save --depth 1 {flags}"));
        map.lines().nth(1 + wall.y as usize).unwrap().as_bytes()[wall.x as usize]
    };
    assert_eq!((symbol(""), symbol("--pristine")), (b'_', b'#'));
    replay(&desktop, "floor save --depth 1 --png dug.png");
    replay(&desktop, "floor save --depth 1 --pristine --png whole.png");
    assert_ne!(
        std::fs::read(desktop.path("dug.png")).unwrap(),
        std::fs::read(desktop.path("whole.png")).unwrap()
    );
    assert!(replay(&desktop, "verify save").contains("ok"));
}

#[test]
#[ignore = "needs Xvfb"]
fn a_killed_game_resumes_at_its_last_acknowledged_record() {
    play_kill_and_resume(true);
}

#[test]
#[ignore = "needs Xvfb"]
fn so_does_one_with_no_vulkan() {
    play_kill_and_resume(false);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_save_is_not_shared() {
    let desktop = Desktop::start();
    let _game = desktop.launch("--save save", false);
    let mut second = desktop.command(env!("CARGO_BIN_EXE_sunstone"), "--save save");
    let second = second.output().unwrap();
    assert_eq!(second.status.code(), Some(2));
    assert!(
        String::from_utf8_lossy(&second.stderr).contains("in use"),
        "{second:?}"
    );
}

#[test]
fn with_no_display_it_says_so_names_the_demo_and_makes_no_save() {
    let home = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_sunstone"));
    command.arg("--save").arg(home.path().join("save"));
    let output = command
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET")
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        message.contains("no display") && message.contains("sunstone-replay demo"),
        "{message}"
    );
    assert_eq!(
        (output.status.code(), home.path().join("save").exists()),
        (Some(2), false)
    );
}
