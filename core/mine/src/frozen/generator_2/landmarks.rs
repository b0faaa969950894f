//! The drawn places: a whole map for each milestone, and now and then one room of an ordinary floor.

use std::ops::RangeInclusive;

use sunstone_engine::Dice;

use super::{legend, roll};
use crate::content::floor::{Floor, Role, Room, Tile};
use crate::content::landmark::Landmark;
use crate::content::prop::Prop;
use crate::frozen::generator_1::drawing::Drawing;
use crate::frozen::generator_1::{Draft, MARGIN};
use crate::values::geometry::TilePos;
use crate::values::grid::Grid;
use crate::values::region::Region;

type Map = (Landmark, &'static str, Drawing);

/// From L10 down.
const MILESTONES: [Map; 20] = maps!["milestones":
    WindingHouse "winding_house",
    StoneOrgan "stone_organ",
    MotherCap "mother_cap",
    DrownedMill "drowned_mill",
    LastFerry "last_ferry",
    KettleFalls "kettle_falls",
    Chainworks "chainworks",
    GlassGarden "glass_garden",
    GreatBellows "great_bellows",
    RoundDoor "round_door",
    Leviathan "leviathan",
    GreatSpiral "great_spiral",
    Prism "prism",
    CrystalHarp "crystal_harp",
    Taproot "taproot",
    PaleOrchard "pale_orchard",
    StoneCarrier "stone_carrier",
    Orrery "orrery",
    MarensHouse "marens_house",
    Sleeper "sleeper"
];

const SET_PIECES: [(RangeInclusive<u32>, &[Map]); 10] = [
    (
        2..=10,
        &maps!["set_pieces": Canteen "canteen", CartWreck "cart_wreck"],
    ),
    (
        11..=30,
        &maps!["set_pieces": BatRoost "bat_roost", HermitHut "hermit_hut", PaintedStone "painted_stone"],
    ),
    (
        31..=60,
        &maps!["set_pieces": LockGate "lock_gate", HeronShrine "heron_shrine", GiantLily "giant_lily"],
    ),
    (
        61..=100,
        &maps!["set_pieces": HotSpring "hot_spring", DeadEngine "dead_engine", SalamanderNest "salamander_nest"],
    ),
    (101..=120, &maps!["set_pieces": EggClutch "egg_clutch"]),
    (121..=140, &maps!["set_pieces": SplitGeode "split_geode"]),
    (141..=160, &maps!["set_pieces": RootCradle "root_cradle"]),
    (
        161..=180,
        &maps!["set_pieces": SilentMarket "silent_market"],
    ),
    (181..=200, &maps!["set_pieces": Sundial "sundial"]),
    (
        101..=200,
        &maps!["set_pieces": HangingStone "hanging_stone", EndlessStair "endless_stair"],
    ),
];

pub fn lay_out_milestone(draft: &mut Draft<'_>, dice: &mut Dice) {
    let (landmark, name, drawing) =
        MILESTONES[Region::designed_floor(draft.depth) as usize / 10 - 1];
    let (width, height) = drawing.size();
    let (width, height) = (width + 2 * MARGIN, height + 2 * MARGIN);
    draft.floor = Floor {
        wall_hp: draft.floor.wall_hp,
        wall_hardness: draft.floor.wall_hardness,
        ..Floor::filled(width, height, Tile::Wall)
    };
    draft.kept = Grid::filled(width, height, false);
    legend::stamp(
        draft,
        (landmark, drawing),
        TilePos::new(MARGIN, MARGIN),
        dice,
    );

    let floor = &mut draft.floor;
    let hub = floor.find(Prop::Elevator).unwrap_or(floor.exit);
    for at in hub.square(2).chain(floor.note) {
        draft.kept.set(at, true);
    }
    for (role, centre) in [(Role::Entry, floor.entry), (Role::Exit, hub)] {
        floor.rooms.push(Room {
            role,
            centre,
            radius: 4,
            template: Some(name),
        });
    }
}

/// It takes the place of the fitting room that is nearest to the straight way down, so that few walk past it.
pub fn stamp_set_piece(draft: &mut Draft<'_>, dice: &mut Dice) {
    let designed = Region::designed_floor(draft.depth);
    let at_home = SET_PIECES.into_iter().filter(|it| it.0.contains(&designed));
    let maps = Vec::from_iter(at_home.flat_map(|it| it.1));
    let chosen = roll(draft, "floor/has set piece", |it| {
        it.set_piece_percent.get()
    });
    let Some(&&(landmark, name, drawing)) = chosen.and_then(|mut it| it.pick(&maps)) else {
        return;
    };
    let (floor, (width, height)) = (&draft.floor, drawing.size());
    let corner_of = |room: &Room| room.centre.offset(-width / 2, -height / 2);
    let fits = |room: &Room| {
        let corner = corner_of(room);
        room.role == Role::Pocket
            && draft.is_workable(corner)
            && draft.is_workable(corner.offset(width - 1, height - 1))
    };
    let detour = |room: &Room| {
        [floor.entry, floor.exit]
            .map(|it| room.centre.distance_squared(it).isqrt())
            .iter()
            .sum::<i32>()
    };
    let rooms = floor.rooms.iter().enumerate().filter(|it| fits(it.1));
    let Some((index, corner)) = rooms
        .min_by_key(|it| detour(it.1))
        .map(|it| (it.0, corner_of(it.1)))
    else {
        return;
    };
    legend::stamp(draft, (landmark, drawing), corner, dice);
    for (at, _) in drawing.cells() {
        draft.kept.set(corner.offset(at.x, at.y), true);
    }
    let room = &mut draft.floor.rooms[index];
    (room.role, room.template) = (Role::Handcrafted, Some(name));
}
