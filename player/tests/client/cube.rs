//! The Mini-World, through the client.

use sunstone_app::KeyCode::*;
use sunstone_cube as cube;
use sunstone_cube::Cube;
use sunstone_cube::body::Pose;
use sunstone_cube::geometry::Square;
use sunstone_cube::setup::Setup;
use sunstone_cube::world::World;
use sunstone_cube_client::play::UP_ROLLS;

use super::*;

impl Player {
    fn rolling_at(x: i16, y: i16, z: i16) -> Self {
        let setup = Setup {
            at: Some(Square { x, y }.at(z)),
            ..Setup::default()
        };
        let state = setup.arrange(Seed(1), Default::default()).unwrap();
        Self::with(Session::from_state(state, Tick(0)).unwrap())
    }

    fn in_a_new_mini_world() -> Self {
        let mut player = Self::at_title();
        player
            .point_at("New Mini-World")
            .wait(200)
            .look("cube-title");
        player
            .click("New Mini-World")
            .look("cube-new")
            .click("Start rolling");
        player
            .wait(60)
            .look("cube-assembling")
            .wait(50)
            .look("cube-start");
        player
    }

    fn cube(&self) -> &cube::Live {
        self.session::<Cube>().view().state.live()
    }

    fn square(&self) -> (i16, i16) {
        (self.cube().standing.at.x, self.cube().standing.at.y)
    }

    fn press_for(&mut self, key: KeyCode, ticks: u32) -> &mut Self {
        self.hold(key)
            .wait(ticks)
            .client
            .release(Button::Key(key))
            .unwrap();
        self
    }

    /// One square for each key, as a careful player would.
    fn roll(&mut self, keys: &[KeyCode]) -> &mut Self {
        keys.iter()
            .for_each(|&key| _ = self.press_for(key, 6).play_for(30));
        self
    }

    fn heard(&mut self) -> Vec<&'static str> {
        self.client.take_cues().iter().map(|it| it.name).collect()
    }

    /// Leaves out the people who call from afar.
    fn heard_of_the_cube(&mut self) -> Vec<&'static str> {
        self.heard()
            .into_iter()
            .filter(|it| !it.starts_with("voice"))
            .collect()
    }
}

#[test]
fn the_opening_is_played_by_keys_and_the_save_resumes_and_verifies() {
    let mut player = Player::in_a_new_mini_world();
    player
        .tap(&[KeyE])
        .wait(45)
        .look("cube-symbols")
        .wait(25)
        .look("cube-talk");
    assert!(player.heard().contains(&"voice_flute"));
    player
        .tap(&[KeyE; 4])
        .tap(&[KeyS])
        .wait(70)
        .look("cube-choices");
    player.tap(&[KeyW, KeyE, KeyE]);
    assert!(matches!(player.cube().pose, Pose::Resting { .. }));

    player
        .roll(&[KeyD, KeyD, KeyD, KeyD, KeyD, KeyW])
        .look("cube-carrying");
    assert_eq!((player.square(), player.cube().carried()), ((40, 32), 1));
    player.roll(&[KeyS, KeyS, KeyS, KeyS, KeyS, KeyS]);
    for _ in 0..3 {
        if player.cube().deposit(World::newest()).is_none() {
            // Round a square of four, which turns the cube about its diagonal.
            player.roll(&[KeyD, KeyW, KeyA, KeyS]);
        }
    }
    player
        .look("cube-at-pillar")
        .tap(&[Space])
        .wait(50)
        .look("cube-deposited");
    assert_eq!(player.cube().deposited(), 1);

    let before = player.cube().clone();
    let mut player = player.restart();
    player
        .click("Saves")
        .settle()
        .look("cube-saves")
        .tap(&[Escape])
        .click("Continue");
    assert_eq!(*player.cube(), before);
    assert_eq!(
        player.log().replay::<Cube>().unwrap().verify().unwrap(),
        None
    );
}

#[test]
fn a_setting_chooses_the_diagonal_that_up_means() {
    let mut player = Player::rolling_at(33, 40, 10);
    assert_eq!(player.roll(&[KeyW]).square(), (33, 39));
    assert_eq!(player.roll(&[KeyD]).square(), (34, 39));
    player
        .tap(&[Escape])
        .click("Settings")
        .click("In the Mini-World, up rolls")
        .look("cube-settings");
    player.tap(&[Escape, Escape]);
    assert_eq!(player.roll(&[KeyW]).square(), (33, 39));
    assert_eq!(player.roll(&[KeyD]).square(), (33, 38));
    assert_eq!(
        UP_ROLLS.values[player.restart().client.settings.chosen(&UP_ROLLS)].0,
        "left"
    );
}

#[test]
fn the_briefest_tap_rolls_even_during_a_roll_but_never_carries_the_cube_over_a_drop() {
    let mut player = Player::rolling_at(33, 40, 10);
    player.press_for(KeyW, 6).tap(&[KeyD]).wait(60);
    assert_eq!(player.square(), (34, 39));

    assert_eq!(player.tap(&[KeyA]).wait(60).square(), (33, 39));

    let mut player = Player::rolling_at(45, 33, 15);
    player
        .press_for(KeyD, 6)
        .tap(&[KeyW])
        .wait(60)
        .tap(&[KeyW])
        .wait(60);
    assert_eq!((player.square(), player.cube().deaths), ((46, 33), 0));
}

#[test]
fn any_roll_can_be_balanced_or_pulled_back_and_a_tap_is_no_test_of_an_illusion() {
    let mut player = Player::rolling_at(33, 40, 10);
    player
        .hold(ShiftLeft)
        .hold(KeyW)
        .wait(200)
        .look("cube-balancing");
    assert!(matches!(
        player.cube().pose,
        Pose::Leaning { .. } | Pose::Righting { .. }
    ));
    player.client.release(Button::Key(KeyW)).unwrap();
    assert_eq!(player.wait(30).square(), (33, 40));
    player.client.release(Button::Key(ShiftLeft)).unwrap();
    assert_eq!(
        player.tap(&[KeyW]).wait(3).tap(&[KeyS]).wait(40).square(),
        (33, 40)
    );
    // The second roll of a held key has not tipped yet.
    assert_eq!(player.press_for(KeyW, 20).wait(40).square(), (33, 39));

    let mut player = Player::rolling_at(17, 13, 35);
    player.wait(5).look("cube-illusion").tap(&[KeyW]).wait(100);
    assert!(player.cube().deaths == 1 && !player.heard().contains(&"cube_teeter"));
}

#[test]
fn people_call_to_a_stranger_cheer_a_success_and_groan_at_a_death() {
    let shouted = |player: &Player| {
        let session = player.session::<Cube>();
        Vec::from_iter(
            sunstone_cube_client::draw::shouts(session.view(), session.recent())
                .iter()
                .map(|it| it.words),
        )
    };
    let mut player = Player::rolling_at(39, 37, 10);
    assert_eq!(
        shouted(player.wait(30).look("cube-calling")),
        ["Over here!"]
    );
    assert!(player.heard().contains(&"voice_flute"));
    let mut player = Player::rolling_at(40, 33, 10);
    assert!(shouted(player.wait(30)).is_empty());
    assert_eq!(
        shouted(player.tap(&[KeyW]).wait(30).look("cube-cheering")),
        ["Wonderful!"]
    );
    let mut player = Player::rolling_at(45, 33, 15);
    assert_eq!(
        shouted(player.press_for(KeyW, 30).wait(20).look("cube-groaning")),
        ["Oh dear."]
    );
}

#[test]
fn a_roll_a_wall_and_a_drop_each_have_their_own_sound() {
    let mut player = Player::rolling_at(33, 38, 10);
    assert_eq!(player.roll(&[KeyD]).heard_of_the_cube(), ["cube_roll"]);
    assert_eq!(player.roll(&[KeyD]).heard_of_the_cube(), ["cube_bump"]);
    let mut player = Player::rolling_at(45, 33, 15);
    assert_eq!(
        player
            .press_for(KeyW, 14)
            .look("cube-teetering")
            .wait(40)
            .heard_of_the_cube(),
        ["cube_teeter"]
    );
    assert_eq!(player.cube().deaths, 0);
}

#[test]
fn the_pause_screen_returns_to_the_checkpoint_which_is_a_death() {
    let mut player = Player::rolling_at(33, 40, 10);
    player.tap(&[KeyR, KeyM, Tab, KeyT]);
    assert_eq!((player.page(), player.cube().deaths), ("game", 0));
    player
        .tap(&[Escape])
        .look("cube-pause")
        .click("Return to checkpoint");
    player.wait(14).look("cube-shattering").wait(150);
    assert_eq!((player.square(), player.cube().deaths), ((35, 33), 1));
}

#[test]
fn a_report_opens_in_the_viewer_which_shows_a_squares_story_and_hands_over() {
    let mut player = Player::in_a_new_mini_world();
    player
        .roll(&[KeyD, KeyD, KeyD, KeyD, KeyD, KeyW, KeyW])
        .play_for(60);
    let end = player.now();
    player
        .tap(&[F8])
        .type_in("The cube is gone")
        .tap(&[Enter])
        .click("Watch it")
        .settle();
    assert_eq!(player.client.viewer().unwrap().cursor().unwrap().tick, end);
    // The square that the cube lay on is one south of the player.
    player
        .tap(&[KeyM, KeyF])
        .client
        .point(Some((216, 154)))
        .unwrap();
    let labels = player.tap_button(Button::LeftMouse).labels();
    player.look("cube-viewer");
    assert!(
        labels.iter().any(|it| it.contains("cube_picked_up")),
        "{labels:?}"
    );
    player.tap(&[Escape, Home, KeyT]).click("OK").wait(100);
    assert_eq!((player.square(), player.cube().carried()), ((35, 33), 0));
    assert_eq!(player.client.library.slots().len(), 2);
}

#[test]
fn going_back_in_time_offers_each_new_checkpoint() {
    let mut player = Player::at_title();
    let bundle =
        std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/recordings/cube.sunlog");
    player.drop_file(bundle);
    player
        .click("Import")
        .click("OK")
        .click("cube")
        .click("Go back in time")
        .settle()
        .look("cube-history");
    let latest = player
        .labels()
        .into_iter()
        .find(|it| it.starts_with("Checkpoint"))
        .unwrap();
    player.click(&latest).click("OK");
    assert_eq!(player.cube().standing, player.cube().checkpoint);
    assert!(player.cube().deposited() < 24);
}

#[test]
fn the_surveyor_shows_the_map_of_the_illusion() {
    let mut player = Player::rolling_at(16, 20, 20);
    let first = player.tap(&[KeyE]).wait(80).picture();
    let second = player.tap(&[KeyE]).wait(80).look("cube-map-hint").picture();
    assert!(
        matches!(player.cube().pose, Pose::Talking(talk) if talk.parts(World::newest()).unwrap().1.shows_map)
    );
    let white = |it: &Canvas| {
        it.rgba()
            .chunks(4)
            .filter(|pixel| *pixel == [255; 4])
            .count()
    };
    assert!(white(&second) > white(&first) + 500);
}
