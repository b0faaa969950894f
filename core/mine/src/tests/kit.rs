//! Each tool.

use super::scene::{Scene, node};
use crate::content::floor::{Floor, Tile};
use crate::content::kit::Tool;
use crate::content::prop::Prop;
use crate::systems::input::{Input, Refusal};
use crate::systems::journal::Discovery;
use crate::systems::kit;
use crate::values::geometry::{Direction, TilePos};
use crate::values::ore::Ore;

/// The miner starts at 3,2, with eleven tiles of rock to the east.
const GALLERY: &str = "\
XXXXXXXXXXXXXXXXXXXX
X#.<.###########...X
X#..############...X
X#...###########...X
X#................>X
X##################X
XXXXXXXXXXXXXXXXXXXX";

fn with(tool: Tool, furnish: impl FnOnce(&mut Floor)) -> Scene {
    let mut mine = Scene::drawn_with(GALLERY, "", furnish);
    mine.own(Discovery::Tool(tool));
    mine
}

fn at(x: i32, y: i32) -> TilePos {
    TilePos::new(x, y)
}

#[test]
fn the_tinker_sells_each_tool_once_and_only_from_its_depth() {
    let mut mine = Scene::generated(1);
    assert_eq!(
        mine.send(Input::UseTool(Tool::Rod)),
        Err(Refusal::NotCarried)
    );
    mine.travel_to(3).go_home().give_coins(2_000);
    assert_eq!(
        mine.send(Input::BuyTool(Tool::Rod)),
        Err(Refusal::OutOfReach)
    );
    mine.go_to(Prop::Tinker).does(Input::BuyTool(Tool::Rod));
    assert_eq!(mine.live().coins, 1_880);
    for tool in [Tool::Rod, Tool::Charge] {
        assert_eq!(mine.send(Input::BuyTool(tool)), Err(Refusal::NoSuchOffer));
    }
    assert_eq!(
        mine.send(Input::UseTool(Tool::Rod)),
        Err(Refusal::NotUnderground)
    );
}

#[test]
fn a_charge_breaks_ore_and_rock_around_it_after_its_fuse_and_wears_nothing() {
    let mut mine = with(Tool::Charge, |floor| {
        floor
            .nodes
            .extend([at(3, 3), at(3, 4), at(8, 4)].map(|it| (it, node(Ore::Iron, 40, 1, 7))));
        floor.veins.insert(at(5, 2), (Ore::Gold, 3));
    });
    mine.swing().swing();
    let pickaxe = mine.live().pickaxe.clone();
    mine.does(Input::UseTool(Tool::Charge))
        .wait(89)
        .quit_and_resume();
    assert_eq!(mine.carried(Ore::Iron), 2);
    mine.wait(1);
    assert_eq!([mine.carried(Ore::Iron), mine.carried(Ore::Gold)], [14, 3]);
    assert_eq!(
        [at(5, 2), at(6, 2), at(3, 0)].map(|it| mine.terrain().tile(it)),
        [Tile::Floor, Tile::Wall, Tile::Bedrock]
    );
    assert!(mine.terrain().node(at(8, 4)).is_some() && mine.live().pickaxe == pickaxe);

    mine.put_at(at(7, 4)).wait(45 * 60 - 91);
    assert_eq!(
        mine.send(Input::UseTool(Tool::Charge)),
        Err(Refusal::CoolingDown)
    );
    mine.wait(1).does(Input::UseTool(Tool::Charge));
}

#[test]
fn a_charge_that_is_left_behind_goes_off_as_the_miner_leaves() {
    let mut mine = with(Tool::Charge, |floor| {
        _ = floor.nodes.insert(at(3, 3), node(Ore::Iron, 40, 1, 7))
    });
    mine.does(Input::UseTool(Tool::Charge))
        .does(Input::Ascend)
        .wait(200);
    assert_eq!(
        (mine.carried(Ore::Iron), mine.live().kit.is_fuse_lit),
        (7, false)
    );
}

#[test]
fn the_drill_bores_eight_tiles_and_stops_at_open_ground_or_bedrock() {
    let mut mine = with(Tool::Drill, |_| {});
    assert_eq!(
        mine.send(Input::UseTool(Tool::Drill)),
        Err(Refusal::NothingToWorkOn)
    );
    let dug = |mine: &mut Scene, from, way| {
        let before = mine.mask(1).unwrap().dug.len();
        mine.wait(1_200)
            .put_at(from)
            .walk(way, 1)
            .does(Input::UseTool(Tool::Drill));
        mine.mask(1).unwrap().dug.len() - before
    };
    let bores = [
        (at(3, 2), Direction::East),
        (at(11, 2), Direction::East),
        (at(2, 2), Direction::West),
    ];
    assert_eq!(
        bores.map(|(from, way)| dug(&mut mine, from, way)),
        [8, 4, 1]
    );
}

#[test]
fn the_fork_shatters_the_same_ore_within_twelve_tiles() {
    let mut mine = with(Tool::Fork, |floor| {
        let ores = [
            (3, 3, Ore::Iron),
            (14, 4, Ore::Iron),
            (16, 4, Ore::Iron),
            (2, 3, Ore::Bronze),
        ];
        floor
            .nodes
            .extend(ores.map(|(x, y, ore)| (at(x, y), node(ore, 400, 1, 7))));
    });
    mine.does(Input::UseTool(Tool::Fork));
    assert_eq!(
        (
            mine.carried(Ore::Iron),
            Vec::from_iter(mine.terrain().nodes().map(|it| it.0))
        ),
        (14, vec![at(2, 3), at(16, 4)])
    );
    assert_eq!(
        mine.wait(3_600).send(Input::UseTool(Tool::Fork)),
        Err(Refusal::NothingToWorkOn)
    );
}

#[test]
fn the_lantern_marks_veins_as_the_miner_walks_for_as_long_as_it_burns() {
    let mut mine = with(Tool::Lantern, |floor| {
        floor
            .veins
            .extend([6, 11, 15].map(|x| (at(x, 2), (Ore::Gold, 1))))
    });
    let marked = |mine: &Scene| Vec::from_iter(mine.mask(1).unwrap().scanned.iter().map(|it| it.x));
    assert_eq!(marked(mine.does(Input::UseTool(Tool::Lantern))), [6]);
    assert_eq!(
        marked(mine.put_at(at(3, 4)).walk(Direction::East, 50)),
        [6, 11]
    );
    assert_eq!(
        marked(mine.wait(90 * 60).walk(Direction::East, 100)),
        [6, 11]
    );
}

#[test]
fn the_rod_prefers_a_chest_and_passes_over_what_has_been_opened() {
    let mut mine = with(Tool::Rod, |floor| {
        floor
            .props
            .extend([(at(2, 4), Prop::Cart), (at(4, 4), Prop::RelicChest)])
    });
    for (found, stand) in [(at(4, 4), at(4, 3)), (at(2, 4), at(2, 3))] {
        mine.put_at(at(3, 2)).does(Input::UseTool(Tool::Rod));
        assert_eq!(
            kit::at_work(mine.live(), Tool::Rod, mine.now()).unwrap().at,
            found
        );
        mine.put_at(stand).does(Input::Search).wait(1_800);
    }
    assert_eq!(
        mine.send(Input::UseTool(Tool::Rod)),
        Err(Refusal::NothingToWorkOn)
    );
}

#[test]
fn the_moths_put_the_way_to_the_shaft_on_the_map_and_no_more() {
    let mut mine = with(Tool::Moths, |_| {});
    assert!(!mine.is_explored(14, 4));
    mine.does(Input::UseTool(Tool::Moths));
    assert!((4..=18).all(|x| mine.is_explored(x, 4)) && !mine.is_explored(17, 1));
}
