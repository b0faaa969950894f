//! The journal, the kit, the townspeople, and what is played back from the log.

use sunstone_app::KeyCode::{
    Digit1, Digit2, Digit6, Enter, Escape, KeyA, KeyD, KeyE, KeyJ, KeyQ, KeyR, KeyS,
};
use sunstone_mine::content::building::Building;
use sunstone_mine::content::kit::{Charm, Tool};
use sunstone_mine::content::prop::Prop;
use sunstone_mine::systems::floor::terrain::Terrain;
use sunstone_mine::systems::journal::Discovery;
use sunstone_mine::systems::journal::needs::Need;
use sunstone_mine::values::place::Depth;
use sunstone_mine_client::play::flashback::Flashback;

use super::*;

impl Player {
    /// The bot plays on until it is about to send such an input.
    fn play_on_until(&mut self, wanted: impl Fn(&Input) -> bool) -> &mut Self {
        let mut session = self.take_session();
        play_until(&mut session, wanted);
        self.begin(session);
        self
    }

    fn has(&self, what: Discovery) -> bool {
        self.session::<Mine>()
            .view()
            .state
            .flags()
            .journal
            .has(what)
    }

    fn remembered_tick(&mut self) -> Option<Tick> {
        self.mining(|it, _| it.flashback.as_ref().and_then(Flashback::tick))
    }

    fn wait_for_a_clip(&mut self) -> Tick {
        loop {
            assert!(self.mining(|it, _| it.flashback.is_some()));
            if let Some(tick) = self.wait(1).remembered_tick() {
                return tick;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

#[test]
fn a_need_is_pinned_and_an_entry_plays_back_its_moment_while_the_game_stands_still() {
    let mut player = Player::about_to(|it| matches!(it, Input::RepairElevator));
    player
        .tap(&[KeyJ])
        .look("journal-needs")
        .tap(&[Enter, KeyJ])
        .wait(2)
        .look("pinned");
    assert_eq!(
        player.live().guide.pinned,
        Some(Need::Elevator(Depth::new(10).unwrap()))
    );

    player
        .tap(&[KeyJ, KeyD, KeyD])
        .look("journal-ores")
        .tap(&[KeyD])
        .look("journal-haul");
    assert!(player.click("Ores").labels().contains(&"Iron".to_owned()));
    let (now, entries) = (
        player.now(),
        player
            .session::<Mine>()
            .view()
            .state
            .flags()
            .journal
            .0
            .clone(),
    );
    let moment = entries[entries.len() - 2].tick;
    player
        .tap(&[KeyA, KeyS])
        .look("journal-story")
        .tap(&[Enter]);
    let start = player.wait_for_a_clip();
    assert!(start < moment && moment.since(start) <= 600);
    assert_eq!(
        player
            .wait(moment.since(start))
            .look("flashback")
            .remembered_tick(),
        Some(moment)
    );
    assert_eq!(
        (player.tap(&[Escape]).menu(), player.now()),
        (Page::Journal, now)
    );
    assert_eq!(
        player.tap(&[Enter]).wait_for_a_clip(),
        start,
        "the same entry has the focus"
    );
}

#[test]
fn a_tool_is_used_by_its_digit_and_from_the_kit_and_a_charm_is_changed_in_town() {
    let kit = "tools = ['rod', 'charge', 'lantern', 'drill', 'fork', 'moths']\ncharms = ['hare_foot', 'owl_eye', 'whetstone']";
    let mut player = Player::arranged(&format!("depth = 145\n{kit}"), "");
    player.wait(400).tap(&[Digit6]).wait(90).look("moths");
    player
        .tap(&[KeyQ])
        .look("kit")
        .click("Seam lantern")
        .wait(60)
        .look("lantern");
    player
        .tap(&[Digit1])
        .wait(30)
        .look("rod")
        .tap(&[Digit2])
        .wait(40)
        .look("charge")
        .wait(55)
        .look("blast");
    let used = Vec::from_iter(player.inputs().into_iter().map(|it| it.1));
    assert_eq!(
        used,
        [Tool::Moths, Tool::Lantern, Tool::Rod, Tool::Charge].map(Input::UseTool)
    );

    let mut player = Player::arranged(&format!("depth = 0\n{kit}"), "");
    player
        .tap(&[KeyQ, KeyD])
        .look("charms")
        .click("Owl's eye")
        .click("Whetstone");
    assert_eq!(
        Vec::from_iter(player.live().kit.worn.iter().copied()),
        [Charm::HareFoot, Charm::Whetstone]
    );
}

#[test]
fn the_tinker_sells_a_tool_a_plot_is_built_on_and_the_museum_shows_its_gaps() {
    let mut player = Player::about_to(|it| matches!(it, Input::BuyTool(_)));
    assert_eq!(
        player.tap(&[KeyE]).look("tinker").menu(),
        Page::Person(Prop::Tinker)
    );
    assert!(
        player
            .click("Dowsing rod")
            .wait(60)
            .look("new-tool")
            .has(Discovery::Tool(Tool::Rod))
    );

    player
        .play_on_until(|it| matches!(it, Input::Build(_)))
        .look("plot")
        .tap(&[KeyE])
        .look("plot-sign");
    assert!(
        player
            .click("Build it")
            .wait(120)
            .look("built")
            .has(Discovery::Building(Building::Museum))
    );
    assert_eq!(
        player.wait(900).tap(&[KeyE]).look("museum").menu(),
        Page::Person(Prop::Curator)
    );
    assert!(player.labels().len() > 40);
    player.click("Odile").look("curator");
}

#[test]
fn a_floor_that_was_crossed_has_an_echo_from_its_ladder_to_its_shaft_unless_echoes_are_hidden() {
    let mut player = Player::in_a_new_game();
    let mut bot = Progress::default();
    while player.live().expeditions < 2 || player.live().place.depth().is_none() {
        let turn = bot.turn(player.session().view());
        player.send_and_wait(turn.input, turn.wait_ticks);
    }
    while player.wait(1).mining(|it, _| it.echoes.is_reading()) {
        std::thread::sleep(Duration::from_millis(1));
    }
    let way = |player: &mut Player| {
        player.mining(|it, play| it.echoes.way(play.view().state).map(<[_]>::to_vec))
    };
    let (found, floor) = (
        way(&mut player).unwrap(),
        Terrain::here(player.session().view()).floor,
    );
    assert!(
        found[0].distance_squared(floor.entry) <= 9
            && found[found.len() - 1].distance_squared(floor.exit) <= 16
    );
    assert!(
        found
            .windows(2)
            .all(|it| it[0].distance_squared(it[1]) <= 2)
    );
    player.wait(200).look("echo").tap(&[KeyQ]).click("Echoes");
    assert_eq!(way(&mut player), None);
}

#[test]
fn the_last_page_leads_to_the_finale_which_replays_the_descent_and_then_the_game_goes_on() {
    let mut player = Player::arranged("depth = 200\npickaxe = 5", "");
    player
        .play_on_until(|it| *it == Input::Read)
        .look("sleeper")
        .tap(&[KeyE])
        .look("note");
    let now = player.now();
    player
        .tap(&[Enter])
        .wait(90)
        .look("finale")
        .tap(&[Enter])
        .wait(90)
        .tap(&[Enter]);
    assert!(player.wait_for_a_clip() < now);
    player.wait(40).look("finale-descent");
    while player.tap(&[Enter]).wait(5).remembered_tick().is_some() {}
    player.wait(90).tap(&[Enter]).wait(500).look("credits");
    assert!(player.tap(&[Enter]).wait(10).client.screens.is_empty() && player.now() > now);
    player.tap(&[KeyR]).wait(400);
    let goal = sunstone_mine_client::draw::goal::goal(player.session().view());
    assert_eq!(goal.words, "See the apple tree behind the workshop");
    player.hold(KeyD).wait(150).look("blossom");
}
