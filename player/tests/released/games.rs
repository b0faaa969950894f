//! Both games, the types that their `Game` names, and their `Draw`.

use sunstone::{Canvas, Display, Draw};
use sunstone_core::cube::{self, Cube};
use sunstone_core::mine::{self, Mine};
use sunstone_core::{Game, Seed, Tick};
use sunstone_store::{Error, Session};

/// Plays one input for a second, draws the frame, and gives the events.
fn play<G: Draw>(input: G::Input) -> Result<Vec<G::Event>, Error> {
    let mut game = Session::<G>::in_memory(Seed(1), G::Tuning::default())?;
    let mut steps = game.advance_to(Tick(200))?;
    steps.extend(game.send(input)?);
    steps.extend(game.advance_to(Tick(260))?);
    let (mut canvas, mut cache) = (Canvas::default(), <G as Draw>::Cache::default());
    G::draw(
        game.view(),
        game.recent(),
        &Display::default(),
        &mut cache,
        &mut canvas,
    );
    assert!(canvas != Canvas::default());
    Ok(steps.into_iter().flat_map(|step| step.events).collect())
}

fn mine_name<G>() -> &'static str
where
    G: Game<
            Tuning = mine::tuning::Tuning,
            Input = mine::input::Input,
            Refusal = mine::input::Refusal,
            Timer = mine::Timer,
            Event = mine::Event,
            Live = mine::live::Live,
            Flags = mine::flags::Flags,
            Place = mine::place::Place,
            Mask = mine::floor::mask::Mask,
            Cache = mine::floor::cache::FloorCache,
        >,
{
    G::NAME
}

fn cube_name<G>() -> &'static str
where
    G: Game<
            Tuning = cube::tuning::Tuning,
            Input = cube::Input,
            Refusal = cube::Refusal,
            Timer = cube::Timer,
            Event = cube::Event,
            Live = cube::Live,
            Flags = cube::flags::Flags,
            Place = cube::geometry::Section,
            Mask = cube::sections::Mask,
        >,
{
    G::NAME
}

pub fn check() -> Result<(), Error> {
    use mine::input::Input;
    assert_eq!([mine_name::<Mine>(), cube_name::<Cube>()], ["mine", "cube"]);
    let _: <Mine as Draw>::Cache = sunstone::mine::Ground::default();
    let _: <Cube as Draw>::Cache = sunstone::cube::Scenery::default();
    let walked = play::<Mine>(Input::Walk(mine::geometry::Direction::South))?;
    assert!(matches!(
        walked[0],
        mine::Event::Movement(mine::movement::Event::Moved { .. })
    ));
    assert!(
        play::<Mine>(Input::Wilds(mine::wilds::Deed::Temper(
            mine::wilds::lair::Spoil::Ember
        )))?
        .is_empty()
    );
    let item = mine::item::Item::Ore(mine::item::Ore::Iron);
    assert!(play::<Mine>(Input::Drop { item, count: 1 })?.is_empty());

    let game = Session::<Mine>::in_memory(Seed(1), "miner.tiles_per_second = 5".parse().unwrap())?;
    let health: &mine::wilds::health::Vigour = &game.view().state.live().wilds.vigour;
    assert_eq!(health.fell, None);
    let rolled = play::<Cube>(cube::Input::Steer(cube::geometry::Way::East))?;
    assert!(rolled.iter().any(|it| matches!(it, cube::Event::Body(_))));
    let game = Session::<Cube>::in_memory(Seed(1), Default::default())?;
    let standing: cube::rolling::Standing = game.view().state.live().standing;
    assert_eq!(standing, game.view().state.live().checkpoint);
    Ok(())
}
