//! What the title screen and the list of saves show of the mine.

use anyhow::Result;
use sunstone::mine::{draw_scene, hud, place_name};
use sunstone_core::mine::bot::Progress;
use sunstone_core::mine::place::Place;
use sunstone_core::mine::{Event, Mine, travel};
use sunstone_core::{State, Tick};
use sunstone_store::{Replay, Session};

use super::Mining;
use crate::client::games::{DrawScene, Hosted, Moment};
use crate::client::play::Play;

impl Hosted for Mine {
    type Performer = Progress;
    /// While the light is still good.
    const SHOW_SECONDS: u32 = 150;
    const DRAW_SCENE: DrawScene<Self> = draw_scene;

    fn play(session: Session<Self>) -> Box<dyn Play> {
        Box::new(Mining::new(session))
    }

    fn card(state: &State<Self>) -> [String; 2] {
        let (place, deepest) = (state.live().place, state.flags().deepest);
        let name = place_name(place);
        let whereabouts = match place {
            Place::Base => format!("In town, {name}"),
            Place::Floor(depth) => format!("On {depth}, {name}"),
            Place::Wilds => "In the Wilds".to_owned(),
            Place::Dungeon(_) => format!("In the {name}"),
        };
        [
            format!("{whereabouts}. Deepest L{deepest}"),
            format!("{} coins", hud::coins(state.live().coins)),
        ]
    }

    /// The start of each expedition.
    fn moments(replay: &Replay<'_, Self>) -> Result<Vec<Moment>> {
        let mut state = replay.genesis_state().clone();
        // Each one's start, the coins then, and its first and deepest floors.
        let mut expeditions: Vec<(Tick, u64, u32, u32)> = Vec::new();
        for entry in replay.steps() {
            let step = entry?.step;
            state.fold(&step)?;
            let depth = state.live().place.depth().map_or(0, |it| it.get());
            if step
                .events
                .contains(&Event::Travel(travel::Event::ExpeditionBegan))
            {
                expeditions.push((step.tick, state.live().coins, depth, depth));
            } else if let Some(latest) = expeditions.last_mut() {
                latest.3 = latest.3.max(depth);
            }
        }
        let moment = |((tick, coins, first, deepest), number)| Moment {
            tick,
            label: format!("Expedition {number}"),
            detail: format!("L{first} to L{deepest}, with {} coins", hud::coins(coins)),
        };
        Ok(expeditions.into_iter().zip(1..).map(moment).collect())
    }
}
