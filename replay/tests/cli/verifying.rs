//! `verify`, on honest, forged and damaged logs.

use sunstone_mine::systems::miner::goods;
use sunstone_mine::systems::{Event, Mine, travel};
use sunstone_store::{Archive, Recording};

use crate::shell::{Shell, fixture};

/// If this fails, the rules or a stored type have changed, and old recordings no longer verify.
#[test]
fn the_recorded_fixtures_verify() {
    for name in ["progress.sunlog", "chaos.sunlog"] {
        let shell = Shell::new();
        std::fs::copy(fixture(&format!("recordings/{name}")), shell.path(name)).unwrap();
        assert_eq!(shell.json(&format!("verify {name}"))["ok"], true);
        assert_eq!(
            shell.json(&format!("verify {name} --rules latest"))["ok"],
            true
        );
    }
}

/// Copies the save `dig` to `forged.sunlog`, with the first event that `change` answers for changed.
/// Gives that event's tick and number, and the answer.
fn forge<T>(shell: &Shell, change: impl Fn(&mut Event) -> Option<T>) -> (u64, u64, T) {
    let honest = Archive::open(shell.path("dig")).unwrap();
    let replay = honest.replay::<Mine>().unwrap();
    let mut forged = Recording::new(honest.seed(), &replay.genesis_state().editions()[0]).unwrap();
    let mut planted = None;
    for mut entry in replay.steps().map(Result::unwrap) {
        for (event, seq) in entry.step.events.iter_mut().zip(entry.seq + 1..) {
            planted = planted.or_else(|| Some((entry.step.tick.0, seq, change(event)?)));
        }
        forged.push(&entry.step).unwrap();
    }
    forged
        .finish(honest.through())
        .unwrap()
        .export(shell.path("forged.sunlog"))
        .unwrap();
    planted.unwrap()
}

#[test]
fn a_floor_that_the_generator_no_longer_gives_is_a_finding() {
    let shell = Shell::after_first_dig();
    forge(&shell, |event| match event {
        Event::Travel(travel::Event::FloorGenerated { origin, .. }) => {
            Some(std::mem::take(&mut origin.pristine_hash))
        }
        _ => None,
    });
    shell.fails(
        "floor forged.sunlog --depth 1",
        1,
        "the generator has drifted",
    );
    shell.fails("verify forged.sunlog", 1, "recorded: floor_generated");
    assert_eq!(
        shell.finding("verify forged.sunlog")["cause"],
        "drifted_generator"
    );
}

#[test]
fn a_planted_event_fails_at_its_tick() {
    let shell = Shell::after_first_dig();
    let (tick, seq, count) = forge(&shell, |event| match event {
        Event::Goods(goods::Event::ItemsGained { count, .. }) => Some(std::mem::replace(count, 19)),
        _ => None,
    });

    let ran = shell.run("verify forged.sunlog dig --json");
    let [bad, good] = &ran.json_lines()[..] else {
        panic!("{ran:?}")
    };
    assert_eq!(
        (ran.status, &bad["ok"], &good["ok"]),
        (1, &false.into(), &true.into())
    );
    assert_eq!(
        (&bad["tick"], &bad["seq"], &bad["cause"]),
        (&tick.into(), &seq.into(), &"rules".into())
    );
    assert_eq!(
        (
            &bad["recorded"]["data"]["count"],
            &bad["replayed"]["data"]["count"]
        ),
        (&19.into(), &count.into())
    );
    shell.fails("verify forged.sunlog", 1, &format!("FAILED at tick {tick}"));
}

#[test]
fn damage_is_called_damage_with_its_place() {
    let shell = Shell::after_first_dig();
    shell.ok("export dig --out dig.sunlog");
    let mut bytes = std::fs::read(shell.path("dig.sunlog")).unwrap();
    let index = bytes.len() - 40;
    bytes[index] ^= 4;
    std::fs::write(shell.path("dig.sunlog"), bytes).unwrap();
    shell.fails("verify dig.sunlog --json", 1, "\"cause\":\"damaged_bytes\"");
    shell.fails("info dig.sunlog", 1, "segment at byte");
}
