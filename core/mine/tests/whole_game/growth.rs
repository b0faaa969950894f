//! What must hold of every row of content and every generator, however many are added.

use sunstone_engine::{Edition, Game, Seed, Simulation, State, Tick};
use sunstone_mine::Mine;
use sunstone_mine::generator::Generator;
use sunstone_mine::systems::floor::terrain::generator_at;
use sunstone_mine::values::context::{Context, Lair};
use sunstone_mine::values::place::{Depth, Place};

#[test]
fn every_generator_makes_every_place_of_its_rules_with_its_own_tuning() {
    for generator in Generator::ALL {
        let tuning = generator.tuning("").unwrap();
        assert!(Mine::is_default_tuning(&tuning));
        let rules = (generator.rules..=Mine::RULES)
            .rfind(|&it| Generator::under(it).version == generator.version)
            .unwrap();
        let dungeons =
            Context::under(rules).map(|context| Place::Dungeon(Lair { context, number: 1 }));
        let floors = [1, 10, 45, 200].map(|it| Place::Floor(Depth::new(it).unwrap()));
        for place in dungeons.chain(floors).chain([Place::Wilds]) {
            let floor = (generator.generate)(Seed(1), place, &tuning);
            assert!(
                floor.is_some_and(|it| it.is_open(it.entry)),
                "generator {} at {place}",
                generator.version
            );
        }
    }
}

#[test]
fn a_game_pins_the_generator_of_its_rules_and_keeps_it_after_an_upgrade() {
    for rules in 1..=Mine::RULES {
        let (generator, first) = (Generator::under(rules), Place::Floor(Depth::FIRST));
        let start = State::<Mine>::new(Seed(1), Edition::new(rules, generator.tuning("").unwrap()));
        let mut game = Simulation::new(start, Tick(0));
        while game.advance(Tick(0)).unwrap().is_some() {}
        let upgrade =
            sunstone_engine::Cause::Upgrade(Edition::new(Mine::RULES, Default::default()));
        game.run(upgrade).unwrap();

        let view = game.view();
        assert_eq!(
            view.state.masks().get(&first).unwrap().origin.generator,
            generator.version
        );
        assert_eq!(Mine::check_pristine(view, &first), Ok(()));
        let deep = Place::Floor(Depth::new(11).unwrap());
        assert_eq!(
            [first, deep].map(|it| generator_at(view.state, it).version),
            [generator.version, Generator::newest().version]
        );
    }
}

#[test]
fn rows_are_in_the_order_in_which_they_were_added() {
    assert!(Context::ROWS.is_sorted_by_key(|it| (it.schema, it.rules)));
    assert!(sunstone_mine::values::ore::Ore::ROWS.is_sorted_by_key(|it| it.schema));
    assert!(Generator::ALL.is_sorted_by(|a, b| a.version + 1 == b.version && a.rules < b.rules));
}
