//! The progress bot from a new game, with no help. Its runs are what the tuning is balanced by:
//! `--nocapture` prints them.

use std::collections::{BTreeMap, BTreeSet};

use sunstone_engine::{Bot, Cause, Edition, Game, Seed, Simulation, State, Step, Tick};
use sunstone_mine::bots::Progress;
use sunstone_mine::systems::travel::hazard::Hazard;
use sunstone_mine::systems::{Event, Mine, flags};

const HOUR: u64 = 3600 * Tick::PER_SECOND as u64;

#[derive(Default)]
struct Campaign {
    /// When each kind of event first happened.
    firsts: BTreeMap<String, Tick>,
    reached: BTreeMap<u32, Tick>,
    hazards: BTreeSet<Hazard>,
    inputs: u64,
}

impl Campaign {
    /// Plays until `depth` is reached, and gives the state then.
    fn play(&mut self, seed: u64, depth: u32, most_hours: u64) -> (State<Mine>, Tick) {
        let start = State::<Mine>::new(Seed(seed), Edition::new(Mine::RULES, Default::default()));
        let (mut game, mut bot) = (Simulation::new(start, Tick(0)), Progress::default());
        let mut next_turn = Tick(0);
        while game.view().state.flags().deepest < depth {
            while let Some(step) = game.advance(next_turn).unwrap() {
                self.note(&step);
            }
            let turn = bot.turn(game.view());
            if let Some(input) = turn.input {
                let step = game.run(Cause::Input(input)).unwrap();
                assert_eq!(
                    step.refusal,
                    None,
                    "seed {seed}, {input:?} at {next_turn}: {:?}",
                    game.view().state.live()
                );
                self.inputs += 1;
                self.note(&step);
            }
            assert_eq!(
                Mine::check_invariants(game.view()),
                Ok(()),
                "seed {seed} at {next_turn}"
            );
            next_turn = next_turn.after(turn.wait_ticks);
            let state = game.view().state;
            assert!(
                next_turn.0 < most_hours * HOUR,
                "seed {seed} is stuck: {:?} {:?}",
                state.flags(),
                state.live()
            );
        }
        (game.view().state.clone(), next_turn)
    }

    fn note(&mut self, step: &Step<Mine>) {
        for event in &step.events {
            match *event {
                Event::Movement(_) | Event::Survey(_) => continue,
                Event::Progress(flags::Event::DepthReached { depth }) => {
                    _ = self.reached.insert(depth.get(), step.tick)
                }
                Event::Progress(flags::Event::HazardCleared { hazard, .. }) => {
                    _ = self.hazards.insert(hazard)
                }
                _ => {}
            }
            let kind = format!("{event:?}")
                .split(['(', ' ', ')'])
                .nth(1)
                .unwrap()
                .to_owned();
            self.firsts.entry(kind).or_insert(step.tick);
        }
    }
}

const SYSTEMS: [&str; 18] = [
    "WallDug",
    "CacheOpened",
    "TorchPlaced",
    "MarkerPlaced",
    "ScanCompleted",
    "PlankLaid",
    "LamppostLit",
    "DumbwaiterSent",
    "SunstoneAcquired",
    "ChannelCompleted",
    "PickaxeRepaired",
    "CoinsGained",
    "OrderFilled",
    "Upgraded",
    "BlueprintLearned",
    "PickaxeForged",
    "ElevatorRepaired",
    "NodesRegrown",
];

fn goes_all_the_way(seed: u64) {
    let mut run = Campaign::default();
    let (state, end) = run.play(seed, 201, 60);
    let elevator = run.firsts["ElevatorRepaired"];
    let unused: Vec<_> = SYSTEMS
        .iter()
        .filter(|kind| run.firsts.get(**kind).is_none_or(|t| t.0 > 2 * HOUR))
        .collect();
    let inputs_per_100_seconds = run.inputs * 6000 / end.0;
    println!(
        "seed {seed}: first elevator {elevator}, L31 {}, L100 {}, L201 {end}; {} hazards; \
         {inputs_per_100_seconds} inputs in 100 s; not used in two hours: {unused:?}",
        run.reached[&31],
        run.reached[&100],
        state.flags().clearances.len(),
    );

    // The elevator on L200 is not needed to reach L201.
    assert!(state.flags().elevators.len() >= 19);
    assert_eq!((state.live().pickaxe.tier.get(), run.hazards.len()), (5, 3));
    assert!((HOUR / 3..HOUR * 3 / 4).contains(&elevator.0));
    assert!((HOUR * 9 / 4..HOUR * 15 / 4).contains(&run.reached[&31].0));
    assert!(end.0 >= 20 * HOUR && unused.len() <= 3);
    assert!((250..=350).contains(&inputs_per_100_seconds));
}

#[test]
fn seed_1_passes_l200() {
    goes_all_the_way(1);
}

#[test]
#[ignore = "a soak test"]
fn soak_seed_2_passes_l200() {
    goes_all_the_way(2);
}

#[test]
#[ignore = "a soak test"]
fn soak_seed_3_passes_l200() {
    goes_all_the_way(3);
}
