//! The progress bot from a new game, with no help. Its runs are what the tuning is balanced by:
//! `--nocapture` prints them.

use std::collections::{BTreeMap, BTreeSet};

use sunstone_engine::{Bot, Cause, Edition, Game, Seed, Simulation, State, Step, Tick};
use sunstone_mine::bots::Progress;
use sunstone_mine::content::kit::Tool;
use sunstone_mine::systems::journal::Discovery::{self, Building, Landmark, Region, Relic};
use sunstone_mine::systems::journal::Entry;
use sunstone_mine::systems::journal::needs::{self, Need};
use sunstone_mine::systems::miner::goods::{self, Sink};
use sunstone_mine::systems::travel::hazard::Hazard;
use sunstone_mine::systems::{Event, Mine, flags, kit};
use sunstone_mine::values::place::Depth;

const HOUR: u64 = 3600 * Tick::PER_SECOND as u64;

#[derive(Default)]
struct Campaign {
    /// When each kind of event first happened.
    firsts: BTreeMap<String, Tick>,
    reached: BTreeMap<u32, Tick>,
    hazards: BTreeSet<Hazard>,
    inputs: u64,
    tools_used: BTreeSet<Tool>,
    spent: u64,
    spent_on_contracts: u64,
    /// The hour of play and the deepest floor, at each relic, landmark, tool, building and scene.
    new_things: Vec<(u64, u32)>,
    /// What the town had for sale when twenty hours had been played.
    for_sale: Option<Vec<Need>>,
}

impl Campaign {
    /// Plays until `depth` is reached and twenty hours have been played, and gives the state then.
    fn play(&mut self, seed: u64, depth: u32, most_hours: u64) -> (State<Mine>, Tick) {
        let start = State::<Mine>::new(Seed(seed), Edition::new(Mine::RULES, Default::default()));
        let (mut game, mut bot) = (Simulation::new(start, Tick(0)), Progress::default());
        let mut next_turn = Tick(0);
        while game.view().state.flags().deepest < depth || self.for_sale.is_none() {
            while let Some(step) = game.advance(next_turn).unwrap() {
                self.note(&step, game.view().state);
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
                self.note(&step, game.view().state);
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

    fn note(&mut self, step: &Step<Mine>, state: &State<Mine>) {
        let hour = step.tick.0.saturating_sub(Mine::skipped_ticks(state)) / HOUR;
        if hour == 20 {
            self.for_sale
                .get_or_insert_with(|| needs::all(state).into_iter().map(|it| it.0).collect());
        }
        for event in &step.events {
            match *event {
                Event::Movement(_) | Event::Survey(_) => continue,
                Event::Progress(flags::Event::DepthReached { depth }) => {
                    _ = self.reached.insert(depth.get(), step.tick)
                }
                Event::Progress(flags::Event::HazardCleared { hazard, .. }) => {
                    _ = self.hazards.insert(hazard)
                }
                Event::Progress(flags::Event::Discovered(Entry {
                    what: Relic(_) | Landmark(_) | Discovery::Tool(_) | Building(_) | Region(_),
                    ..
                })) => self.new_things.push((hour, state.flags().deepest)),
                Event::Kit(kit::Event::ToolUsed { tool, .. }) => _ = self.tools_used.insert(tool),
                Event::Goods(goods::Event::CoinsSpent { coins, sink }) => {
                    self.spent += coins;
                    self.spent_on_contracts += if sink == Sink::Contract { coins } else { 0 };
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
    let (state, stop) = run.play(seed, 201, 60);
    let end = run.reached[&201];
    let elevator = run.firsts["ElevatorRepaired"];
    let unused: Vec<_> = SYSTEMS
        .iter()
        .filter(|kind| run.firsts.get(**kind).is_none_or(|t| t.0 > 2 * HOUR))
        .collect();
    let inputs_per_100_seconds = run.inputs * 6000 / stop.0;
    println!(
        "seed {seed}: first elevator {elevator}, L31 {}, L100 {}, L201 {end}; {} hazards; \
         {inputs_per_100_seconds} inputs in 100 s; not used in two hours: {unused:?}",
        run.reached[&31],
        run.reached[&100],
        state.flags().clearances.len(),
    );

    let played = Tick(end.0 - Mine::skipped_ticks(&state));
    let by_hour = Vec::from_iter(
        (0..played.0 / HOUR).map(|hour| run.new_things.iter().filter(|it| it.0 == hour).count()),
    );
    let past_l100 = run.new_things.iter().filter(|it| it.1 > 100).count();
    let contract_percent = 100 * run.spent_on_contracts / run.spent;
    println!(
        "  {played} played; new things by hour {by_hour:?}, {past_l100} past L100; contracts {contract_percent} %; for sale at hour 20: {:?}",
        run.for_sale
    );
    assert!(!by_hour.contains(&0) && past_l100 >= 25 && contract_percent <= 25);
    assert_eq!(Vec::from_iter(run.tools_used), Tool::ALL);
    assert!(
        state
            .flags()
            .journal
            .has(Discovery::Note(Depth::new(200).unwrap()))
    );
    assert!(
        run.for_sale
            .unwrap()
            .iter()
            .any(|it| matches!(it, Need::Charm(_) | Need::Building(_)))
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
