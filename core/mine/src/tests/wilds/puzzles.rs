//! The four mechanisms, and the riddle.

use super::*;

const GATE: TilePos = at(15, 15);

fn with(parts: &[(TilePos, Feature)]) -> Scene {
    inside(
        Context::Nest,
        DANGERS,
        hall(&[parts, &[(GATE, Feature::Gate)]].concat()),
    )
}

impl Scene {
    fn work(&mut self, at: TilePos) -> &mut Self {
        self.face(at).wilds_input(WildsInput::Handle)
    }

    fn is_solved(&self) -> bool {
        self.terrain().is_open(GATE)
    }
}

#[test]
fn a_gland_swaps_its_membranes_until_the_gate_opens_and_leaving_puts_them_back() {
    let (switch, plate) = (at(5, 5), at(5, 9));
    let membrane = |starts_open| Feature::Membrane {
        gate: GATE,
        switch,
        set: 0,
        starts_open,
    };
    let gland = Feature::Gland {
        gate: GATE,
        switch,
        set: 0,
    };
    let mut scene = with(&[
        (switch, gland),
        (at(12, 9), gland),
        (at(9, 3), membrane(true)),
        (at(10, 3), membrane(false)),
        (plate, Feature::Plate { gate: GATE }),
    ]);
    let open = |scene: &Scene| [9, 10].map(|x| scene.terrain().is_open(at(x, 3)));
    assert_eq!(
        scene.put_at(at(5, 7)).attempt(WildsInput::Handle),
        Err(Refusal::OutOfReach)
    );
    assert_eq!(
        [
            open(scene.work(switch)),
            open(scene.work(at(12, 9))),
            open(scene.work(switch))
        ],
        [[false, true], [true, false], [false, true]]
    );
    assert_eq!(open(scene.leave().enter(GLADE)), [true, false]);
    assert_eq!(open(scene.stand(plate, Direction::North)), [true, true]);
    assert_eq!(
        scene.face(switch).attempt(WildsInput::Handle),
        Err(Refusal::OutOfReach)
    );
}

#[test]
fn the_beam_must_pass_every_crystal_at_once() {
    let (mirror, crystal) = (
        |starts_rising| Feature::Mirror {
            gate: GATE,
            starts_rising,
        },
        Feature::StarCrystal { gate: GATE },
    );
    let lens = Feature::Lens {
        gate: GATE,
        shines: Direction::North,
    };
    let mut scene = with(&[
        (at(5, 10), lens),
        (at(5, 5), mirror(false)),
        (at(7, 5), crystal),
        (at(10, 5), mirror(true)),
        (at(10, 9), crystal),
    ]);
    assert!(!scene.work(at(5, 5)).is_solved());
    assert!(scene.work(at(10, 5)).is_solved());
}

#[test]
fn stoking_a_fire_flips_its_neighbours_and_the_pattern_must_be_exact() {
    let bowls = [(4, true), (7, false), (10, true)].map(|(x, is_wanted)| {
        (
            at(x, 5),
            Feature::FireBowl {
                gate: GATE,
                is_wanted,
            },
        )
    });
    let mut scene = with(&bowls);
    let burning = |scene: &Scene| bowls.map(|it| scene.terrain().is_used(it.0));
    assert_eq!(
        (burning(scene.work(at(4, 5))), scene.is_solved()),
        ([true, true, false], false)
    );
    assert_eq!(
        (burning(scene.work(at(10, 5))), scene.is_solved()),
        ([true, false, true], true)
    );
}

#[test]
fn beds_bloom_in_one_walk_and_wilt_at_a_step_back_a_step_off_or_a_jump() {
    let beds = [5, 6, 7, 8].map(|x| (at(x, 5), Feature::Seedbed { gate: GATE }));
    let bloomed = |scene: &Scene| {
        beds.iter()
            .filter(|it| scene.terrain().is_used(it.0))
            .count()
    };
    let mut scene = with(&beds);
    assert_eq!(bloomed(scene.put_at(at(4, 5)).walk(Direction::East, 43)), 3);
    assert_eq!(bloomed(scene.fork().walk(Direction::West, 14)), 1);
    assert_eq!(bloomed(scene.fork().walk(Direction::South, 14)), 0);
    assert_eq!(bloomed(scene.fork().wilds_input(WildsInput::Jump)), 0);
    assert_eq!(scene.fork().leave().live().venture.attempt.bed, None);
    assert!(scene.walk(Direction::East, 60).is_solved() && bloomed(&scene) == 4);
}

#[test]
fn the_levers_are_judged_only_when_all_four_are_down_and_a_wrong_order_hurts() {
    let levers = [2, 0, 3, 1].map(|turn| {
        (
            at(4 + 3 * i32::from(turn), 8),
            Feature::RiddleLever {
                gate: GATE,
                sigil: 3 - turn,
                turn,
            },
        )
    });
    let mut scene = with(&levers);
    let down = |scene: &Scene| {
        levers
            .iter()
            .filter(|it| scene.terrain().is_used(it.0))
            .count()
    };
    assert_eq!(
        [7, 4, 10, 13].map(|x| down(scene.work(at(x, 8)))),
        [1, 2, 3, 0]
    );
    assert_eq!((scene.health(), scene.is_solved()), (88, false));
    assert_eq!(
        [4, 7, 10, 13].map(|x| scene.work(at(x, 8)).is_solved()),
        [false, false, false, true]
    );
}
