//! A game of map 1 goes on, on today's map.

use sunstone_engine::Edition;

use super::*;
use crate::bot::Progress;
use crate::items::Whereabouts;
use crate::tuning::Tuning;

fn on_the_first_map(setup: &Setup) -> Option<Scene> {
    let state = setup.arrange(Seed(1), Tuning::for_map(1, "").unwrap());
    Some(Scene::of(state.ok()?, Tick(0)))
}

impl Scene {
    fn upgrade(&mut self) -> &mut Self {
        let edition = Edition::new(Cube::RULES, Cube::upgrade_tuning(self.state().tuning()));
        self.game.run(Cause::Upgrade(edition)).unwrap();
        Cube::check_invariants(self.game.view()).unwrap();
        self
    }
}

#[test]
fn wherever_the_player_and_a_dropped_cube_were_both_can_be_got_to_on_the_new_map() {
    let (old, new, mut moved) = (World::numbered(1), World::newest(), 0);
    for &at in old
        .reachable()
        .iter()
        .filter(|it| old.material(**it).is_some())
    {
        let mut scene = on_the_first_map(&Setup {
            at: Some(at),
            carried: 1,
            ..Setup::default()
        })
        .unwrap();
        let is_dropped = scene.live().offer(old) == Ok(crate::Offer::Drop(0))
            && scene.send(Input::Act).is_none();
        let live = scene.upgrade().live();
        assert!(new.reachable().contains(&live.standing.at), "{at:?}");
        assert!(
            !is_dropped
                || matches!(live.cubes[0], Whereabouts::Lying(at) if new.reachable().contains(&at)),
            "{at:?}"
        );
        assert!((1..24).all(|cube| live.cubes[cube] == Whereabouts::Lying(new.homes[cube])));
        moved += usize::from(live.standing.at != at);
    }
    assert!((10..60).contains(&moved), "{moved}");
}

#[test]
fn a_game_that_is_upgraded_part_way_is_won() {
    for seconds in [100, 300, 500] {
        let mut scene = on_the_first_map(&Setup::default()).unwrap();
        scene.hand_to(&mut Progress::default(), seconds).upgrade();
        assert_eq!(**scene.state().tuning(), Tuning::default());
        assert_eq!(
            scene
                .hand_to(&mut Progress::default(), 3600)
                .live()
                .deposited(),
            24
        );
    }
}
