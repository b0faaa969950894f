//! A whole game on the store: plant trees, wait, and pick apples. It gets saving, resuming,
//! seeking, verifying, healing, backups, audits and repairs from the trait alone.
//!
//! `cargo run -p sunstone-store --example orchard`

use serde::{Deserialize, Serialize};
use sunstone_engine::{Emitter, Game, Masks, Misfit, Seed, State, Tick};
use sunstone_store::{Error, Inspection, Session};

/// A row of plots. A planted plot has a mask: the tick at which its tree will be ripe.
#[derive(Debug, Clone, PartialEq)]
pub struct Orchard;

/// What happens in it. Each event carries its outcome, so applying it rolls no dice.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Event {
    Planted { plot: u8, ripe_at: Tick },
    Picked { plot: u8, apples: u32 },
    RecordSet { apples: u32 },
}

impl Game for Orchard {
    const NAME: &'static str = "orchard";
    type Tuning = u32; // Ticks until a tree is ripe.
    type Input = u8; // The plot to plant.
    type Refusal = String;
    type Timer = u8; // The plot that is ripe.
    type Event = Event;
    type Live = (u64, u64); // Harvests so far, and apples in all.
    type Flags = u32; // The best harvest.
    type Place = u8;
    type Mask = Tick;
    type Cache = ();

    fn start(_: &u32) -> (u64, u64) {
        (0, 0)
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
        state
            .masks()
            .iter()
            .map(|(&plot, &ripe_at)| (ripe_at, plot))
            .min()
    }

    fn on_timer(game: &mut Emitter<'_, Self>, &plot: &u8) {
        let (harvests, _) = *game.state().live();
        let apples = 1 + game
            .state()
            .seed()
            .dice("apples", &[plot.into(), harvests])
            .below(20);
        game.emit(Event::Picked { plot, apples });
        if apples > *game.state().flags() {
            game.emit(Event::RecordSet { apples });
        }
    }

    fn apply(
        live: &mut (u64, u64),
        trees: &mut Masks<Self>,
        _: Tick,
        event: &Event,
    ) -> Result<(), Misfit> {
        match *event {
            Event::Planted { plot, ripe_at } => trees.insert(plot, ripe_at),
            Event::Picked { plot, apples } => {
                Misfit::unless(trees.remove(&plot), "there is no tree on that plot")?;
                *live = (live.0 + 1, live.1.saturating_add(apples.into()));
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
}

/// Plays two sessions in a save folder, then seeks through it and verifies it.
pub fn main() -> Result<(), Error> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    for session in 1..=2 {
        let mut game = Session::<Orchard>::open_or_create(&folder, Seed(7), 300)?;
        for second in 0..60 {
            game.send(second % 7)?;
            game.advance_to(game.now().after(Tick::PER_SECOND))?;
        }
        println!(
            "after session {session}: {} apples",
            game.view().state.live().1
        );
        game.close()?;
    }

    let save = sunstone_store::Archive::open(&folder)?;
    let replay = save.replay::<Orchard>()?;
    let early = replay.state_at(Tick(900))?;
    println!(
        "at {}: {} apples, best harvest {}",
        Tick(900),
        early.live().1,
        early.flags()
    );
    println!(
        "{} records, first difference: {:?}",
        save.end().records,
        replay.verify()?
    );
    let audit = Inspection::open(&folder)?.audit::<Orchard>(|_| {})?;
    println!("an audit finds: {:?}", audit.findings);
    Ok(())
}
