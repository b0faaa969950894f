//! What the title screen, the pause screen and the list of saves say of the mine.

use anyhow::Result;
use sunstone_app::games::Moment;
use sunstone_app::{GameInfo, Summary};
use sunstone_engine::{State, Tick};
use sunstone_mine::systems::travel;
use sunstone_mine::values::place::{Depth, Place};
use sunstone_mine::{Event, Mine};
use sunstone_store::Replay;

use super::{actions, cues};
use crate::draw::{hud, place_name};

pub fn describe(info: &mut GameInfo) {
    info.gift_note = Some("Items wait at the workshop, under Take.");
    info.motto = "A cozy, endless mine";
    info.steering = "Walk";
    info.usual_save_name = "My mine";
    info.new_game = [
        "Any word or number. The same seed always makes the same mine.",
        "Start digging",
    ];
    // End the title screen's demo before the bot's light runs low.
    info.show_seconds = 150;
    info.title_scene = cues::scene(Place::Floor(Depth::FIRST));
    info.has_hints = true;
    info.sounds = include_str!("../../assets/sounds.txt");
}

pub fn summarise(state: &State<Mine>, summary: &mut Summary) {
    let place = state.live().place;
    let name = place_name(place);
    summary.place = place
        .depth()
        .map_or(name.to_owned(), |depth| format!("{depth}, {name}"));
    summary.progress = format!("down to L{}", state.flags().deepest);
    summary.card = Some(card(state));
    summary.retreat = (place != Place::Base).then_some("Return to town");
    for (action, words) in &mut summary.keys {
        *words = actions::words_for(*action, place);
    }
}

fn card(state: &State<Mine>) -> [String; 2] {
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

/// Returns a moment for the start of each expedition.
pub fn moments(replay: &Replay<'_, Mine>) -> Result<Vec<Moment>> {
    let mut state = replay.genesis_state().clone();
    // Each expedition's start tick, the coins then, and its first and deepest floors.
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
