//! `verify`, on honest, forged and damaged logs.

use sunstone_core::mine::{Event, Mine, goods};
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

#[test]
fn a_planted_event_fails_at_its_tick() {
    let shell = Shell::after_first_dig();
    let honest = Archive::open(shell.path("dig")).unwrap();
    let replay = honest.replay::<Mine>().unwrap();
    let mut forged = Recording::new(honest.seed(), &replay.genesis_state().editions()[0]).unwrap();
    let mut planted = None;
    for mut entry in replay.steps().map(Result::unwrap) {
        for (event, seq) in entry.step.events.iter_mut().zip(entry.seq + 1..) {
            if let (Event::Goods(goods::Event::ItemsGained { count, .. }), None) = (event, planted)
            {
                planted = Some((entry.step.tick.0, seq, std::mem::replace(count, 19)));
            }
        }
        forged.push(&entry.step).unwrap();
    }
    forged
        .finish(honest.through())
        .unwrap()
        .export(shell.path("forged.sunlog"))
        .unwrap();
    let (tick, seq, count) = planted.unwrap();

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
