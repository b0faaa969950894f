//! The orchard's second release, which changes its stored types and its rules, and still opens and
//! verifies every save of the first.
//!
//! `cargo run -p sunstone-store --example orchard_upgrade`

#[path = "orchard.rs"]
#[allow(dead_code, reason = "its `main` is the other example's")]
pub mod first;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sunstone_engine::{Emitter, Game, Masks, Misfit, Part, Seed, State, Stored, Tick};
use sunstone_store::{Error, Session};

/// Now there is cider: a barrel for each large harvest, and one as a gift to old saves.
#[derive(Debug, Clone, PartialEq)]
pub struct Orchard;

/// `Pressed` is a new first variant, which renumbers the others, so old events need an upcast.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Event {
    Pressed,
    Planted { plot: u8, ripe_at: Tick },
    Picked { plot: u8, apples: u32 },
    RecordSet { apples: u32 },
}

/// The live state. In schema 1 it was the pair `(harvests, apples)`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Barn {
    barrels: u64,
    harvests: u64,
    apples: u64,
}

impl Game for Orchard {
    const NAME: &'static str = "orchard";
    const SCHEMA: u32 = 2;
    const RULES: u32 = 2;
    type Tuning = u32;
    type Input = u8;
    type Refusal = String;
    type Timer = u8;
    type Event = Event;
    type Live = Barn;
    type Flags = u32;
    type Place = u8;
    type Mask = Tick;
    type Cache = ();

    fn upcast(old: &mut Stored) -> Result<(), Misfit> {
        match (old.schema(), old.part()) {
            (1, Part::Event) => old.convert(|event| match event {
                first::Event::Planted { plot, ripe_at } => Event::Planted { plot, ripe_at },
                first::Event::Picked { plot, apples } => Event::Picked { plot, apples },
                first::Event::RecordSet { apples } => Event::RecordSet { apples },
            }),
            (1, Part::Live) => old.convert(|(harvests, apples)| Barn {
                barrels: 0,
                harvests,
                apples,
            }),
            _ => Ok(()),
        }
    }

    fn on_upgrade(game: &mut Emitter<'_, Self>) {
        if let [.., before, after] = game.state().editions()
            && (before.rules, after.rules) == (1, 2)
        {
            game.emit(Event::Pressed);
        }
    }

    fn start(_: &u32) -> Barn {
        Barn::default()
    }

    fn on_input(game: &mut Emitter<'_, Self>, &plot: &u8) -> Result<(), String> {
        if game.state().masks().get(&plot).is_some() {
            return Err(format!("plot {plot} has a tree on it"));
        }
        let ripe_at = game.now().after(**game.state().tuning());
        game.emit(Event::Planted { plot, ripe_at });
        Ok(())
    }

    fn next_timer(state: &State<Self>) -> Option<(Tick, u8)> {
        let trees = state.masks().iter();
        trees.map(|(&plot, &ripe_at)| (ripe_at, plot)).min()
    }

    fn on_timer(game: &mut Emitter<'_, Self>, &plot: &u8) {
        let key = [plot.into(), game.state().live().harvests];
        let apples = 1 + game.state().seed().dice("apples", &key).below(20);
        game.emit(Event::Picked { plot, apples });
        if apples > *game.state().flags() {
            game.emit(Event::RecordSet { apples });
        }
        // Steps that were played under rules 1 must still verify, so this branches on the version.
        if game.state().rules() >= 2 && apples >= 15 {
            game.emit(Event::Pressed);
        }
    }

    fn apply(
        barn: &mut Barn,
        trees: &mut Masks<Self>,
        _: Tick,
        event: &Event,
    ) -> Result<(), Misfit> {
        match *event {
            Event::Pressed => barn.barrels += 1,
            Event::Planted { plot, ripe_at } => trees.insert(plot, ripe_at),
            Event::Picked { plot, apples } => {
                Misfit::unless(trees.remove(&plot), "there is no tree on that plot")?;
                barn.harvests += 1;
                barn.apples = barn.apples.saturating_add(apples.into());
            }
            Event::RecordSet { .. } => {}
        }
        Ok(())
    }

    fn is_progression(event: &Event) -> bool {
        matches!(event, Event::RecordSet { .. })
    }

    fn progress(best: &mut u32, event: &Event) -> Result<(), Misfit> {
        if let Event::RecordSet { apples } = *event {
            *best = apples;
        }
        Ok(())
    }

    fn holdings(state: &State<Self>) -> BTreeMap<String, u64> {
        let barn = state.live();
        [
            ("apples".into(), barn.apples),
            ("barrels".into(), barn.barrels),
        ]
        .into()
    }
}

/// Plays a save with the first release, migrates it, plays on, and verifies across the upgrade.
pub fn main() -> Result<(), Error> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let mut old = Session::<first::Orchard>::create(&folder, Seed(7), 300)?;
    (0..5).try_for_each(|plot| old.send(plot).map(drop))?;
    old.advance_to(Tick(600))?;
    old.close()?;

    let receipt = sunstone_store::migrate::<Orchard>(&folder)?;
    println!(
        "schema {}: {:?}",
        receipt.from.schema,
        Orchard::holdings(&receipt.before)
    );
    println!(
        "schema {}: {:?}",
        receipt.to.schema,
        Orchard::holdings(&receipt.after)
    );

    let mut new = Session::<Orchard>::open(&folder)?;
    new.send(0)?;
    new.advance_to(Tick(1200))?;
    let difference = new.into_archive()?.replay::<Orchard>()?.verify()?;
    println!("first difference: {difference:?}");
    Ok(())
}
