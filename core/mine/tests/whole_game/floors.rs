//! What holds of any floor, checked from its rows of text with code that the generator does not
//! share.

use std::collections::BTreeSet;
use std::sync::Arc;

use sunstone_engine::Seed;
use sunstone_mine::content::floor::{Floor, Role};
use sunstone_mine::content::prop::Prop;
use sunstone_mine::content::scenery::{Beacon, Dressing};
use sunstone_mine::content::tuning::Tuning;
use sunstone_mine::generator;
use sunstone_mine::systems::floor::terrain::Terrain;
use sunstone_mine::systems::light::survey;
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::values::place::{Depth, Place};

type Cell = (usize, usize);

fn generate(seed: Seed, depth: Depth, tuning: &Tuning) -> Floor {
    generator::generate(seed, Place::Floor(depth), tuning)
}

fn cell(at: TilePos) -> Cell {
    (at.x as usize, at.y as usize)
}

fn sides((x, y): Cell) -> [Cell; 4] {
    [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
}

pub struct Map {
    pub terrain: Terrain<'static>,
    /// The rows, with `o` wherever something blocks the ground.
    rows: Vec<Vec<u8>>,
}

impl Map {
    fn new(floor: Floor) -> Self {
        let terrain = Terrain {
            floor: Arc::new(floor),
            mask: None,
        };
        let mut rows: Vec<_> = terrain.rows().into_iter().map(String::into_bytes).collect();
        for at in terrain.blocked() {
            assert_eq!(
                std::mem::replace(&mut rows[at.y as usize][at.x as usize], b'o'),
                b'.'
            );
        }
        Self { terrain, rows }
    }

    fn is(&self, (x, y): Cell, symbols: &[u8]) -> bool {
        symbols.contains(&self.rows[y][x])
    }

    pub fn all(&self, symbols: &[u8]) -> Vec<Cell> {
        let cells = (0..self.rows.len()).flat_map(|y| (0..self.rows[y].len()).map(move |x| (x, y)));
        cells.filter(|&at| self.is(at, symbols)).collect()
    }

    /// Steps from the entry to each cell, over `symbols`.
    fn steps(&self, symbols: &[u8]) -> Vec<Vec<Option<usize>>> {
        let mut steps = vec![vec![None; self.rows[0].len()]; self.rows.len()];
        let mut queue = std::collections::VecDeque::from([(cell(self.terrain.floor.entry), 0)]);
        while let Some(((x, y), count)) = queue.pop_front() {
            if self.is((x, y), symbols) && steps[y][x].is_none() {
                steps[y][x] = Some(count);
                queue.extend(sides((x, y)).map(|next| (next, count + 1)));
            }
        }
        steps
    }

    /// The chasm tiles, in groups that touch.
    fn chasms(&self) -> Vec<Vec<Cell>> {
        let mut groups: Vec<Vec<Cell>> = Vec::new();
        for at in self.all(b":") {
            let touches = |other: &Cell| at.0.abs_diff(other.0) <= 1 && at.1.abs_diff(other.1) <= 1;
            let (joined, apart): (Vec<_>, _) = groups
                .into_iter()
                .partition(|group| group.iter().any(touches));
            groups = apart;
            groups.push([joined.concat(), vec![at]].concat());
        }
        groups
    }

    /// Gives the length of the way from entry to exit.
    pub fn check(&self) -> Result<usize, &'static str> {
        let require = |holds: bool, problem| if holds { Ok(()) } else { Err(problem) };
        let (floor, height) = (&self.terrain.floor, self.rows.len());
        let (entry, exit) = (cell(floor.entry), cell(floor.exit));
        require(
            entry.1 < height / 3 && exit.1 > height * 2 / 3,
            "the entry is north and the exit south",
        )?;
        let mut around = floor.entry.square(1).chain(floor.exit.square(1));
        require(
            around.all(|at| self.is(cell(at), b".")),
            "3x3 is clear around both",
        )?;

        for at in self.all(b"#.~o:^") {
            let inside = at.0 > 0 && at.1 > 0 && at.0 + 1 < self.rows[0].len() && at.1 + 1 < height;
            require(
                inside && !sides(at).iter().any(|&side| self.is(side, b" ")),
                "bedrock is all round",
            )?;
        }
        let with_planks = self.steps(b".~:");
        let is_reached = |at: Cell| with_planks[at.1][at.0].is_some() && self.is(at, b".~");
        require(
            self.all(b".~").into_iter().all(is_reached),
            "no ground is an orphan",
        )?;
        let is_beside_ground = |at: Cell| sides(at).into_iter().any(is_reached);
        require(
            self.all(b"o").into_iter().all(is_beside_ground),
            "every node can be got at",
        )?;
        let is_pocket = |&at: &TilePos| self.is(cell(at), b"#") && is_beside_ground(cell(at));
        require(
            floor.pockets.len() <= 5 && floor.pockets.iter().all(is_pocket),
            "pockets are few, and in reach",
        )?;
        let chasms = self.chasms();
        let is_wide = |&(x, y): &Cell| (0..16).all(|i| self.is((x + i % 4, y + i / 4), b":"));
        require(
            chasms.len() <= 3 && !chasms.iter().flatten().any(is_wide),
            "chasms are few and narrow",
        )?;
        self.steps(b".~")[exit.1][exit.0]
            .ok_or("there is a way from the entry to the exit with no plank")
    }
}

/// The tuning with which new floors are generator 1's.
fn classic() -> Tuning {
    generator::Generator::ALL[0].tuning("").unwrap()
}

pub fn map(seed: u64, depth: u32, tuning: &Tuning) -> Map {
    Map::new(generate(Seed(seed), Depth::new(depth).unwrap(), tuning))
}

fn check_five_thousand(first_seed: u64, tuning: &Tuning) {
    let mut with_chasms = 0;
    for seed in first_seed..first_seed + 250 {
        let mut dice = Seed(seed).dice("depths", &[]);
        let far = [u32::MAX, 1 + dice.below(u32::MAX)];
        for depth in (0..18)
            .map(|band| 1 + band * 12 + dice.below(12))
            .chain(far)
        {
            let map = map(seed, depth, tuning);
            let way = map
                .check()
                .unwrap_or_else(|rule| panic!("seed {seed}, L{depth}: not so that {rule}"));
            let lit = survey::beacon_lit(&map.terrain) * 1000 / map.all(b".~o").len();
            let is_long = way >= 50 || depth % 10 == 0;
            assert!(
                is_long && (50..=200).contains(&lit),
                "seed {seed}, L{depth}: {way} steps, {lit}‰ lit"
            );
            let has_chasm = !map.all(b":").is_empty();
            assert!(depth > 5 || !has_chasm, "seed {seed}, L{depth} has a chasm");
            with_chasms += u32::from(has_chasm);
        }
    }
    assert!(
        (500..2000).contains(&with_chasms),
        "{with_chasms} of 5,000 have chasms"
    );
}

#[test]
fn five_thousand_floors_are_sound() {
    check_five_thousand(0, &Tuning::default());
}

#[test]
#[ignore = "a soak test"]
fn soak_five_thousand_more_floors_are_sound() {
    check_five_thousand(u64::MAX - 250, &Tuning::default());
}

#[test]
#[ignore = "a soak test"]
fn soak_five_thousand_classic_floors_are_sound() {
    check_five_thousand(0, &classic());
}

#[test]
fn floors_are_sound_at_the_limits_of_the_tuning() {
    let sizes = [(40, 50), (40, 250), (250, 50), (250, 250)];
    for (index, (width, height)) in sizes.into_iter().enumerate() {
        for (rooms, radius, strength, nodes) in [
            (2, 3, 0, 0),
            (100, 3, 100, 20),
            (100, 12, 100, 20),
            (5, 12, 0, 3),
        ] {
            let strengths = [
                "room_variety",
                "hall_percent",
                "template_percent",
                "raggedness",
                "winding",
                "loop_percent",
                "water",
            ];
            let text = format!(
                "[floors]\nwidth = [[1, {width}]]\nheight = [[1, {height}]]\nrooms = [[1, {rooms}]]\n\
                 room_radius = [[1, {radius}]]\nnodes_per_100_tiles = [[1, {nodes}]]\n{}",
                strengths
                    .map(|key| format!("{key} = [[1, {strength}]]\n"))
                    .concat()
            );
            for depth in [1, 7, 33, 165] {
                assert_eq!(
                    map(index as u64, depth, &text.parse().unwrap())
                        .check()
                        .err(),
                    None,
                    "L{depth}\n{text}"
                );
            }
        }
    }
}

#[test]
fn floors_have_all_four_roles_loops_templates_and_water() {
    let maps: Vec<_> = (1..=100)
        .map(|seed| map(seed, 1 + seed as u32 % 9, &Tuning::default()))
        .collect();
    let rooms = |map: &Map| map.terrain.floor.rooms.clone();
    for map in &maps {
        let mut roles: BTreeSet<_> = rooms(map).iter().map(|room| room.role).collect();
        assert_eq!(
            roles.remove(&Role::Handcrafted),
            map.terrain.floor.landmark.is_some()
        );
        assert_eq!(
            Vec::from_iter(roles),
            [Role::Entry, Role::Exit, Role::Hall, Role::Pocket]
        );
    }
    let templates: BTreeSet<_> = maps
        .iter()
        .flat_map(rooms)
        .filter(|room| room.role != Role::Handcrafted)
        .filter_map(|room| room.template)
        .collect();
    assert!(templates.len() == 9, "{templates:?}");
    assert!(maps.iter().filter(|map| !map.all(b"~").is_empty()).count() > 70);

    // A loop surrounds a mass of wall that is not joined to the outer wall.
    let has_loop = |map: &&Map| {
        let floor = &map.terrain.floor;
        let outer = floor
            .tiles
            .reach(TilePos::new(0, 0), |at| floor.tile(at).is_opaque());
        floor
            .tiles
            .positions()
            .filter(|&at| floor.tile(at).is_opaque() && !outer.reaches(at))
            .count()
            > 40
    };
    assert!(maps.iter().filter(has_loop).count() >= 95);
}

#[test]
fn a_floor_depends_on_its_seed_and_depth_and_on_nothing_else() {
    let hash = |seed, depth| map(seed, depth, &Tuning::default()).terrain.floor.hash();
    assert_eq!(hash(1, 2), hash(1, 2));
    assert_eq!(
        BTreeSet::from([hash(1, 2), hash(2, 1), hash(1, 1), hash(2, 2)]).len(),
        4
    );
}

#[test]
fn each_classic_biome_has_two_drawn_milestones_with_an_elevator_and_a_workbench() {
    let mut layouts = BTreeSet::new();
    for depth in [10, 30, 60, 100, 110] {
        let mut in_biome = BTreeSet::new();
        for seed in 0..12 {
            let map = map(seed, depth, &classic());
            let floor = &map.terrain.floor;
            assert_eq!(map.check().err(), None, "{:?}", floor.rooms[0].template);
            assert!(floor.is_open(floor.find(Prop::Elevator).unwrap().offset(0, 1)));
            assert!(floor.find(Prop::Workbench).is_some() && floor.nodes.len() >= 10);
            in_biome.extend(floor.rooms[0].template);
        }
        assert_eq!(in_biome.len(), 2);
        layouts.extend(in_biome);
    }
    assert_eq!(layouts.len(), 10);
}

/// How many of something thirty floors of one depth have.
fn census(depth: u32, count: impl Fn(&Map) -> usize) -> usize {
    (0..30)
        .map(|seed| count(&map(seed, depth, &Tuning::default())))
        .sum()
}

#[test]
fn each_biome_has_its_own_shape_and_content_and_blends_into_the_next() {
    let hearts = [4, 21, 45, 81, 151];
    let dressed = |kind| {
        move |map: &Map| {
            map.terrain
                .floor
                .dressing
                .values()
                .filter(|&&found| found == kind)
                .count()
        }
    };
    let own = [
        Dressing::Timber,
        Dressing::Stalagmites,
        Dressing::Reeds,
        Dressing::Cinders,
        Dressing::Bones,
    ];
    for (home, kind) in hearts.into_iter().zip(own) {
        assert_eq!(
            hearts
                .into_iter()
                .max_by_key(|&depth| census(depth, dressed(kind))),
            Some(home),
            "{kind}"
        );
    }
    let is_damp_growth = |map: &Map, at: TilePos| at.square(2).any(|near| map.is(cell(near), b"~"));
    let mushrooms = |map: &Map| {
        let all = map
            .terrain
            .floor
            .beacons
            .iter()
            .filter(|(_, kind)| kind.is_mushroom());
        all.map(|(&at, _)| is_damp_growth(map, at))
            .collect::<Vec<_>>()
    };
    let damp = census(45, |map| {
        mushrooms(map)
            .into_iter()
            .filter(|&is_damp| is_damp)
            .count()
    });
    assert!(
        damp * 2 > census(45, |map| mushrooms(map).len()),
        "most mushrooms by the rivers are near water"
    );
    let tiles =
        |symbols: &'static [u8]| hearts.map(|depth| census(depth, |map| map.all(symbols).len()));
    let (ground, water, magma) = (tiles(b".~o"), tiles(b"~"), tiles(b"^"));
    // The rivers add their beds to the rooms.
    assert!(
        [ground[0], ground[1], ground[3], ground[2], ground[4]].is_sorted(),
        "{ground:?}"
    );
    assert!(
        water
            .iter()
            .all(|&other| other * 3 < water[2] || other == water[2]),
        "{water:?}"
    );
    assert_eq!(
        magma.map(|count| count > 0),
        [false, false, false, true, false]
    );
    assert!(census(61, dressed(Dressing::Reeds)) > 0 && census(61, dressed(Dressing::Cinders)) > 0);
}

#[test]
fn every_beacon_and_every_prop_of_the_mine_turns_up() {
    let floors: Vec<_> = (1..200)
        .map(|depth| map(1, depth, &Tuning::default()).terrain.floor)
        .collect();
    let beacons: BTreeSet<_> = floors
        .iter()
        .flat_map(|floor| floor.beacons.values().copied())
        .collect();
    assert_eq!(Vec::from_iter(beacons), Beacon::ALL);
    let props: BTreeSet<_> = floors
        .iter()
        .flat_map(|floor| floor.props.values().copied())
        .collect();
    assert_eq!(
        Vec::from_iter(props),
        [&Prop::ALL[..=Prop::Elevator as usize], &[Prop::Plinth]].concat()
    );
    // The cap on pockets does not gather them in the north.
    let in_south = floors.iter().flat_map(|floor| {
        floor
            .pockets
            .iter()
            .map(|at| at.y * 2 > floor.tiles.height())
    });
    assert!((400..600).contains(&in_south.filter(|&is_south| is_south).count()));
}
