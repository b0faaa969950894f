//! The Wilds, by keys: the gate, the menus there, a fall, and the well.

use std::collections::BTreeSet;

use sunstone_app::KeyCode::*;
use sunstone_mine::systems::wilds::WildsInput;
use sunstone_mine::systems::wilds::creature::Act;
use sunstone_mine::systems::wilds::device::Plea;
use sunstone_mine::systems::wilds::settlement::{Settler, Stance};
use sunstone_mine::values::context::{Context, Meteor, Spoil};
use sunstone_mine::values::place::Place;

use super::*;

impl Player {
    /// The adventurous bot plays through the client until it is about to send such an input.
    /// Gives the sounds that were made.
    fn adventure_until(
        &mut self,
        is_wanted: impl std::ops::Fn(&Live, Option<Input>) -> bool,
    ) -> BTreeSet<&'static str> {
        let (mut bot, mut heard) = (Progress::adventurous(), BTreeSet::new());
        loop {
            let turn = bot.turn(self.session().view());
            if is_wanted(self.live(), turn.input) {
                return heard;
            }
            self.send_and_wait(turn.input, turn.wait_ticks);
            heard.extend(self.client.take_cues().into_iter().map(|cue| cue.name));
            assert!(self.now() < Tick(2 * 216_000), "the bot never did that");
        }
    }

    fn about_to_do(&mut self, wanted: WildsInput) -> &mut Self {
        self.adventure_until(|_, input| input == Some(Input::Wilds(wanted)));
        self.game().session.flush().unwrap();
        self.settle()
    }
}

#[test]
fn the_gate_leads_out_a_camp_is_made_and_the_return_channel_leads_home() {
    let mut player = Player::arranged("depth = 0\nat = [15, 17]", "");
    player
        .wait(1)
        .look("town-gate")
        .tap(&[KeyE])
        .play_for(60)
        .look("wilds-arrival");
    assert_eq!(player.live().place, Place::Wilds);
    player.tap(&[KeyM]).look("wilds-map").tap(&[KeyM]);
    player.tap(&[KeyT]).play_for(200).look("wilds-camp");
    assert_eq!(
        player.live().wilds.vigour.camp.map(|it| it.place),
        Some(Place::Wilds)
    );
    assert_eq!(player.tap(&[KeyR]).play_for(310).live().place, Place::Base);
}

#[test]
fn the_well_makes_a_new_miner_and_brings_back_the_old() {
    let mut player = Player::arranged("depth = 0\nat = [19, 3]\ncoins = 77", "");
    player
        .wait(1)
        .tap(&[KeyE])
        .look("well")
        .click("Wandering meteor");
    assert_eq!(
        (player.live().wilds.characters.meteor, player.live().coins),
        (Some(Meteor::Wandering), 50)
    );
    player
        .tap(&[KeyE])
        .look("well-again")
        .click("The first miner");
    assert_eq!((player.page(), player.live().coins), ("game", 77));
}

#[test]
fn the_workshop_makes_tokens_and_tempers() {
    let mut player = Player::arranged(
        "depth = 0\nat = [24, 8]\nbackpack = { plank = 3, chitin = 6 }",
        "",
    );
    player
        .wait(1)
        .tap(&[KeyE])
        .click("Wilds")
        .look("workshop-wilds")
        .click("Stake")
        .click("Harm taken -15%");
    assert_eq!(
        player
            .live()
            .backpack
            .iter()
            .map(|it| it.0.to_string())
            .collect::<Vec<_>>(),
        ["stake"]
    );
    assert_eq!(player.live().wilds.vigour.tempers[&Spoil::Chitin], 1);
}

#[test]
fn after_a_fall_a_stray_click_chooses_nothing_and_the_use_key_asks_what_to_do() {
    let mut player = Player::arranged("place = 'meteor-1'\ncoins = 40", "wilds.health.points = 1");
    player.adventure_until(|live, _| {
        live.wilds.creatures.present.iter().any(|it| it.is_awake()) || live.has_fallen()
    });
    for _ in 0..20 {
        player.play_for(60);
    }
    player.client.point(Some((210, 100))).unwrap();
    player
        .tap_button(Button::LeftMouse)
        .tap_button(Button::LeftMouse)
        .wait(1);
    assert!(player.look("lying").page() == "game" && player.live().has_fallen());
    player.tap(&[KeyE]).look("fallen").click("Call the guild");
    assert_eq!(
        (player.page(), player.live().place, player.live().coins),
        ("game", Place::Base, 0)
    );
}

#[test]
fn an_altar_and_a_fallen_dungeons_door_are_worked_from_their_menus() {
    let mut player = Player::arranged(
        "place = 'growth-2'\nbackpack = { stake = 1, votive = 2 }",
        "",
    );
    player
        .about_to_do(WildsInput::Offer(Plea::Appease))
        .tap(&[KeyM])
        .look("dungeon-map")
        .tap(&[KeyM]);
    player
        .tap(&[KeyE])
        .look("altar")
        .click("Appease it")
        .tap(&[Escape]);
    assert_eq!(player.live().dungeon().unwrap().delve.appeasements, 1);

    player.adventure_until(|live, _| live.place == Place::Wilds);
    player.game().session.flush().unwrap();
    player
        .settle()
        .tap(&[KeyE])
        .look("fallen-dungeon")
        .click("Stake a claim");
    let glade = |player: &Player| {
        *player
            .live()
            .wilds
            .glades
            .iter()
            .find(|it| it.rot().is_some())
            .unwrap()
    };
    let before = glade(&player).rot().unwrap().returns;
    player
        .tap(&[KeyE])
        .click("Make a sacrifice")
        .look("kept-dungeon");
    assert!(glade(&player).is_kept() && glade(&player).rot().unwrap().returns > before);

    player.click("Demolish it").look("demolish").tap(&[Enter]);
    assert!(player.page() == "game" && glade(&player).is_kept());
    player
        .tap(&[KeyE])
        .click("Demolish it")
        .click("Demolish it");
    assert!(
        player.page() == "game"
            && player
                .live()
                .wilds
                .glades
                .iter()
                .all(|it| it.rot().is_none())
    );
}

#[test]
fn every_sound_of_the_wilds_has_a_recipe() {
    let heard = Player::arranged("place = 'camp-1'", "")
        .adventure_until(|live, _| live.wilds.dungeons_summoned > 1 && live.place == Place::Base);
    assert!(heard.iter().all(|name| sound::is_known(name)), "{heard:?}");
    for name in [
        "cry_camp",
        "wind_up",
        "slam",
        "hit_creature",
        "portcullis",
        "latch",
        "offering",
        "upheaval",
    ] {
        assert!(heard.contains(name), "{name} is not among {heard:?}");
    }
}

#[test]
fn every_dungeon_is_drawn_and_heard_from_its_mechanism_to_its_monsters_last_phase() {
    for &context in Context::ALL {
        let mut player = Player::arranged(
            &format!(
                "place = '{context}-1'\ndepth = 40\npickaxe = 2\nbackpack = {{ gold_sword = 1, gold_armour = 1 }}"
            ),
            "",
        );
        let is_doing = |live: &Live, is_it: fn(&Act) -> bool| {
            live.wilds
                .creatures
                .monster()
                .is_some_and(|it| is_it(&it.act))
        };
        let mut heard = player.adventure_until(|live, _| live.venture.lands.is_some());
        player.wait(14).look(&format!("{context}-jump"));
        type Moment = (&'static str, fn(&Act) -> bool);
        let fight: [Moment; 4] = [
            ("attack", |it| !it.marked().is_empty()),
            ("open", |it| *it == Act::Open),
            ("roar", |it| *it == Act::Roaring),
            ("low", Act::is_low),
        ];
        for (name, is_it) in fight {
            heard.extend(player.adventure_until(|live, _| is_doing(live, is_it)));
            player.wait(24).look(&format!("{context}-{name}"));
        }
        heard.extend(
            player.adventure_until(|live, _| live.dungeon().is_some_and(|it| !it.is_thriving())),
        );
        player
            .wait(60)
            .look(&format!("{context}-beaten"))
            .tap(&[KeyM])
            .look(&format!("{context}-map"));
        assert!(
            heard.iter().all(|name| sound::is_known(name)) && heard.contains("portcullis"),
            "{heard:?}"
        );
    }
}

#[test]
fn shift_jumps_and_so_does_the_sunstones_key_which_a_gamepad_has() {
    let mut player = Player::arranged("place = 'wilds'", "");
    for key in [ShiftLeft, KeyF] {
        assert!(
            player
                .wait(40)
                .tap(&[key])
                .wait(2)
                .live()
                .venture
                .lands
                .is_some()
        );
    }
}

#[test]
fn a_camps_people_are_talked_to_and_its_captain_supported_and_then_opposed() {
    let glades = Player::arranged("place = 'wilds'", "")
        .live()
        .wilds
        .glades
        .clone();
    let beside = |at: sunstone_mine::values::geometry::TilePos| {
        Player::arranged(
            &format!("place = 'wilds'\ncoins = 60\nat = [{}, {}]", at.x, at.y + 1),
            "",
        )
    };
    for glade in &glades {
        if let Some(site) = glade.site() {
            beside(glade.cairn.offset(3, 2))
                .play_for(900)
                .look(&format!("site-{}", site.context));
        }
    }
    let camp = glades
        .iter()
        .find(|it| it.site().is_some_and(|it| it.context == Context::Camp))
        .unwrap();
    assert_eq!(
        beside(Settler::Deserter.tile(camp))
            .wait(1)
            .tap(&[KeyE])
            .look("deserter")
            .page(),
        "menu"
    );
    let mut player = beside(Settler::Captain.tile(camp));
    let stance = |player: &Player| player.live().venture.stances.values().copied().next();
    assert_eq!(
        stance(
            player
                .wait(1)
                .tap(&[KeyE])
                .look("captain")
                .click("Support the camp")
        ),
        Some(Stance::Supported)
    );
    assert_eq!(
        stance(
            player
                .click("Oppose the camp")
                .wait(60)
                .look("camp-opposed")
        ),
        Some(Stance::Opposed)
    );
    assert_eq!(player.page(), "game");
}
