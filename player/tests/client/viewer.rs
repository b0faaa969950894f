//! The replay viewer.

use std::path::{Path, PathBuf};

use sunstone::Draw;
use sunstone_app::KeyCode::*;
use sunstone_engine::{Record, View};
use sunstone_mine::Event;
use sunstone_mine::systems::miner::pickaxe;
use sunstone_store::{Archive, Cursor};

use super::*;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../fixtures")
        .join(name)
}

fn recording() -> Archive {
    Archive::open(fixture("recordings/progress.sunlog")).unwrap()
}

/// The place after each event of the recording.
pub fn events() -> Vec<(Cursor, Event)> {
    let mut found = Vec::new();
    for entry in recording()
        .replay::<Mine>()
        .unwrap()
        .steps()
        .map(Result::unwrap)
    {
        for (record, records) in entry.step.records().zip(entry.seq + 1..) {
            if let Record::Event(event) = record {
                found.push((
                    Cursor {
                        tick: entry.step.tick,
                        records,
                    },
                    event,
                ));
            }
        }
    }
    found
}

impl Player {
    pub fn watching(tick: u64) -> Self {
        let (mut player, path) = (Self::at_title(), fixture("recordings/progress.sunlog"));
        player
            .client
            .watch(Slot::at(&path), recording(), Some(Tick(tick)))
            .unwrap();
        player.settle();
        player
    }

    pub fn cursor(&self) -> Cursor {
        self.client.viewer().unwrap().cursor().unwrap()
    }

    pub fn tick_shown(&self) -> u64 {
        self.cursor().tick.0
    }

    fn click_at(&mut self, pixel: (i32, i32)) -> &mut Self {
        self.client.point(Some(pixel)).unwrap();
        self.tap_button(Button::LeftMouse).settle()
    }
}

#[test]
fn however_a_tick_is_come_to_it_shows_the_frame_that_the_player_saw() {
    let (log, mut player) = (recording(), Player::watching(50_000));
    player.tap(&[KeyH]);
    let moves: [(&[KeyCode], u32); 6] = [
        (&[ArrowLeft], 0),
        (&[KeyB], 200),
        (&[ArrowUp, ArrowUp, ArrowUp, ArrowUp], 300),
        (&[End], 0),
        (&[PageUp, PageUp], 0),
        (&[Home, ArrowRight], 0),
    ];
    for (keys, ticks) in moves {
        let tick = player.tap(keys).wait(ticks).cursor().tick;
        let moment = log.replay::<Mine>().unwrap().moment(tick).unwrap();
        let (mut canvas, cache) = (Canvas::default(), Default::default());
        let (view, display) = (
            View::new(&moment.state, &cache, tick),
            player.client.display(),
        );
        Mine::draw(
            view,
            &moment.recent,
            &display,
            &mut Default::default(),
            &mut canvas,
        );
        assert!(player.picture() == canvas, "{keys:?}");
    }
}

#[test]
fn it_plays_both_ways_at_each_speed_and_stops_at_either_end() {
    let mut player = Player::watching(1_000);
    assert_eq!(player.wait(10).tick_shown(), 1_000);
    assert_eq!(
        player.click("Play").wait(60).look("viewer").tick_shown(),
        1_060
    );
    assert_eq!(
        player.click("Faster").tap(&[ArrowUp]).wait(10).tick_shown(),
        1_100
    );
    assert_eq!(player.click("Pause").wait(10).tick_shown(), 1_100);
    assert_eq!(
        player
            .tap(&[ArrowDown; 9])
            .click("Play backwards")
            .wait(80)
            .tick_shown(),
        1_090
    );
    assert_eq!(player.tap(&[ArrowUp; 12]).wait(9).tick_shown(), 0);
    assert!(!player.client.is_running());
    assert_eq!(
        player.tap(&[Space]).wait(1_000).cursor().tick,
        recording().through()
    );
    assert_eq!(player.tap(&[Space]).wait(1).tick_shown(), 256);
    player.client.set_focus(false).unwrap();
    assert_eq!(player.wait(5).tick_shown(), 256);
}

#[test]
fn it_steps_through_every_event_and_back_across_the_ends_of_segments() {
    let (events, mut player) = (events(), Player::watching(0));
    player
        .tap(&[KeyL, ArrowDown, ArrowRight])
        .click("Use this filter");
    player.tap(&[KeyH, End]).set_shifted(true);
    let last = events
        .iter()
        .rposition(|it| it.0 < player.cursor())
        .unwrap();
    // A segment has fewer events than this.
    let walked = &events[last - 6_000..=last];
    for (cursor, _) in walked.iter().rev() {
        assert_eq!(player.tap(&[ArrowLeft]).cursor(), *cursor);
    }
    for (cursor, _) in &walked[1..] {
        assert_eq!(player.tap(&[ArrowRight]).cursor(), *cursor);
    }
}

#[test]
fn the_timeline_seeks_by_a_click_and_a_drag_and_zooms() {
    let (mut player, end) = (Player::watching(0), recording().through().0);
    assert!(player.click("Timeline").tick_shown().abs_diff(end / 2) < end / 400);
    player.client.press(Button::LeftMouse, "", false).unwrap();
    player.client.point(Some((900, 100))).unwrap();
    assert_eq!(player.tick_shown(), end);
    player.client.release(Button::LeftMouse).unwrap();
    player.client.point(Some((100, 243))).unwrap();
    assert_eq!(player.tick_shown(), end);

    let middle = player.click("Timeline").tick_shown();
    player.client.scroll(-3).unwrap();
    assert!(
        player
            .click_at((473, 243))
            .look("viewer-zoomed")
            .tick_shown()
            .abs_diff(middle + end / 16)
            < 3
    );
}

#[test]
fn the_marks_are_the_floors_and_the_progress() {
    let mut player = Player::watching(0);
    let stops: Vec<_> = (0..60)
        .map(|_| player.click("Next mark").cursor().tick)
        .collect();
    let is_marked = |event: &Event| {
        ["FloorEntered", "ReturnedToBase", "ElevatorRepaired"]
            .iter()
            .any(|it| format!("{event:?}").contains(it))
    };
    let marked: Vec<_> = events()
        .into_iter()
        .filter(|it| it.0.tick.0 > 0 && is_marked(&it.1))
        .collect();
    assert!(marked.len() > 20 && marked.iter().all(|it| stops.contains(&it.0.tick)));
}

#[test]
fn a_tile_has_its_history_and_a_line_of_it_goes_to_that_event() {
    let dug = |it: &(Cursor, Event)| match it.1 {
        Event::Pickaxe(pickaxe::Event::WallDug { at }) => Some((it.0, at)),
        _ => None,
    };
    let (when, tile) = events().iter().find_map(dug).unwrap();
    let (then, mut player) = (when.tick.after(30u32), Player::watching(when.tick.0 + 30));
    let (moment, cache) = (
        recording().replay::<Mine>().unwrap().moment(then).unwrap(),
        Default::default(),
    );
    let camera = sunstone_mine_client::draw::Camera::following(
        View::new(&moment.state, &cache, then),
        &moment.recent,
        &Default::default(),
    );

    let plain = player.picture();
    let unfogged = player.click("Fog and darkness").picture();
    let dark = |canvas: &Canvas| canvas.rgba().chunks(4).filter(|it| it[0] < 40).count();
    assert!(
        dark(&unfogged) + 10_000 < dark(&plain),
        "{} and {}",
        dark(&unfogged),
        dark(&plain)
    );
    let (x, y) = camera.corner(tile);
    let edge = |canvas: &Canvas| canvas.rgba()[(y * 480 + x + 8) as usize * 4..][..3].to_vec();
    assert_eq!(
        edge(&player.tap(&[KeyM]).picture()),
        sunstone_canvas::Colour::AMBER.0
    );

    let labels = player.click_at((x + 8, y + 8)).look("viewer-tile").labels();
    assert!(
        labels.iter().any(|it| it.ends_with("wall_struck")),
        "{labels:?}"
    );
    assert_eq!(
        player.click(&format!("{} wall_dug", when.tick)).cursor(),
        when
    );
    assert_eq!(player.tap(&[Escape]).page(), "viewer");
    assert_eq!(player.tap(&[Escape]).page(), "title");
}

#[test]
fn watching_a_save_changes_no_file_and_taking_control_forks_a_new_one() {
    let mut player = Player::at_title();
    player.start_game("Home", "1").hold(KeyS).wait(200).leave();
    let files = |player: &Player| {
        let (mut left, mut found) = (vec![player.home.path().to_owned()], Vec::new());
        while let Some(path) = left.pop() {
            match path.read_dir() {
                Ok(within) => left.extend(within.map(|it| it.unwrap().path())),
                Err(_) => found.push((std::fs::read(&path).unwrap(), path)),
            }
        }
        found.sort();
        found
    };
    let before = files(&player);
    player
        .click("Replays")
        .look("replays")
        .click("Home")
        .settle()
        .wait(90);
    player
        .tap(&[KeyF, KeyM])
        .click_at((200, 100))
        .tap(&[ArrowLeft]);
    assert!(files(&player) == before);

    player.click("Take control");
    assert!(player.told().contains("Home from 0:00:01"));
    assert_eq!(
        (player.click("OK").page(), player.now()),
        ("game", Tick(89))
    );
    let after = files(&player);
    assert!(before.iter().all(|it| after.contains(it)));
    assert_eq!(
        player
            .hold(KeyD)
            .wait(20)
            .log()
            .replay::<Mine>()
            .unwrap()
            .verify()
            .unwrap(),
        None
    );
}

#[test]
fn a_dropped_report_opens_at_its_moment_and_any_other_bundle_asks_first() {
    let (mut player, report) = (Player::at_title(), fixture("reports/crystal.sunlog"));
    player.drop_file(report.clone());
    assert_eq!(
        player.settle().look("viewer-report").cursor().tick,
        Archive::open(report).unwrap().through()
    );
    player.drop_file(fixture("recordings/chaos.sunlog"));
    assert_eq!(player.click("Watch").settle().wait(7).tick_shown(), 7);
    assert_eq!(
        (player.tap(&[Escape]).page(), player.names().len()),
        ("title", 0)
    );
}

#[test]
fn a_trimmed_log_is_watched_from_its_base_and_can_be_taken_over() {
    let mut player = Player::at_title();
    let path = player.home.path().join("end.sunlog");
    recording()
        .replay::<Mine>()
        .unwrap()
        .trim(Tick(100_000))
        .unwrap()
        .export(&path)
        .unwrap();
    player
        .client
        .watch(Slot::at(&path), Archive::open(&path).unwrap(), None)
        .unwrap();
    player.settle().set_shifted(true);
    assert_eq!(player.tap(&[ArrowLeft; 30]).tick_shown(), 100_000);
    // The recording is of schema 1, so the new save is migrated, and says so.
    let told = [(); 2].map(|()| {
        if player.page() == "viewer" {
            player.tap(&[KeyT]);
        }
        let words = player.settle().told().to_owned();
        player.click("OK");
        words
    });
    assert!(
        told.iter()
            .any(|it| it.contains("brought up to this version")),
        "{told:?}"
    );
    assert_eq!(player.wait(5).now(), Tick(100_005));
}
