//! The prompt for the "use" key, and the progress bar over a workbench in use.

use sunstone_canvas::panels::tag_area;
use sunstone_canvas::{Canvas, Colour, Display, Rect};
use sunstone_engine::{Tick, View};
use sunstone_mine::content::prop::{Prop, Purpose};
use sunstone_mine::systems::input::Input;
use sunstone_mine::systems::miner::prompt::{Offer, prompt};
use sunstone_mine::systems::miner::task::Chore;
use sunstone_mine::systems::miner::{reach, tools};
use sunstone_mine::values::item::Supply;
use sunstone_mine::{Event, Mine};

use sunstone_mine::systems::floor::terrain::special_below;
use sunstone_mine::systems::town::requests;
use sunstone_mine::systems::wilds::{jump, settlement};

use super::art::item_name;
use super::{Stage, announcements, hud, wilds};
use crate::story;

pub(super) fn draw(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    if let Some(task) = view.state.live().task {
        if let (Chore::Repairing, Ok(bench)) = (task.chore, reach::prop(view, &[Prop::Workbench])) {
            let (x, y) = stage.camera.show(bench.centre());
            canvas.bar(
                Rect::new(x - 18, y - 18, 36, 6),
                hud::share(task.began, task.ends, view.now),
                Colour::GREEN,
            );
        }
        return;
    }
    if let Some(((x, y), key, words)) = tag(stage, view) {
        canvas.tag(x, y, key, &words, Colour::CREAM);
    }
}

/// Where the prompt is on the screen, if it offers something, so that it can be clicked.
pub fn area(view: View<'_, Mine>, recent: &[(Tick, Event)], display: &Display) -> Option<Rect> {
    let stage = Stage::here(view, recent, display);
    let ((x, y), key, words) = tag(&stage, view)?;
    Some(tag_area(x, y, Some(key?), &words))
}

fn tag<'a>(
    stage: &Stage<'a>,
    view: View<'_, Mine>,
) -> Option<((i32, i32), Option<&'a str>, String)> {
    if view.state.live().has_fallen() {
        return Some((
            (Canvas::WIDTH / 2, 174),
            Some(stage.display.key("use", "E")),
            "Get up".to_owned(),
        ));
    }
    let prompt = prompt(view)?;
    let (key, words) = match words(stage, view, prompt.offer) {
        Ok(words) => (Some(stage.display.key("use", "E")), words),
        Err(remark) => (None, remark.to_owned()),
    };
    // Put it above both the target and the miner, or below the miner while the ribbon is showing.
    let (x, y) = stage.camera.show(prompt.at.centre());
    let (_, miner) = stage.camera.show(view.state.live().body.position(view.now));
    let top = if announcements::has_ribbon(stage) {
        miner + 14
    } else {
        y.min(miner) - 38
    };
    Some(((x, top), key, words))
}

/// What the key would do, or a remark if it would do nothing.
fn words(stage: &Stage<'_>, view: View<'_, Mine>, offer: Offer) -> Result<String, &'static str> {
    let depth = stage.place.depth();
    let needs = |supply: Supply, remark| {
        if view.state.live().backpack.count(supply) > 0 {
            Ok(())
        } else {
            Err(remark)
        }
    };
    let lay_a_plank = match jump::is_allowed(view) {
        true => "Lay a plank, or jump",
        false => "Lay a plank",
    };
    let plain = match offer {
        Offer::Glade => return Ok(wilds::words::glade(view)),
        Offer::Altar
            if view
                .state
                .live()
                .dungeon()
                .is_some_and(|it| it.is_thriving()) =>
        {
            "Make an offering"
        }
        Offer::Altar => return Err("The altar is cold"),
        Offer::Settler => {
            return settlement::in_reach(view)
                .map(|it| format!("Talk to the {}", it.1))
                .or(Err("Nobody is here"));
        }
        Offer::Well => "The star well: characters",
        Offer::Act(Input::Wilds(input)) => return wilds::words::prompt(view, input),
        Offer::Act(Input::LayPlank)
            if view
                .state
                .live()
                .dungeon()
                .is_some_and(|it| it.delve.planks > 0) =>
        {
            lay_a_plank
        }
        Offer::Notice => "Read the guild's notice",
        Offer::Act(Input::Descend) => {
            let below = depth
                .and_then(|depth| depth.below())
                .ok_or("The very bottom")?;
            let special = special_below(view.state)
                .map(|it| format!(": {}!", story::words("special", it).title.to_lowercase()));
            return Ok(format!("Down to {below}{}", special.unwrap_or_default()));
        }
        Offer::Act(Input::Ascend) => match depth.and_then(|depth| depth.above()) {
            Some(above) => return Ok(format!("Up to {above}")),
            None => "Up to the town",
        },
        Offer::Act(Input::Repair) => {
            let (ore, count) = tools::repair_cost(view.state)
                .items
                .iter()
                .next()
                .ok_or("Your pickaxe is sound")?;
            return Ok(format!("Repair for {count} {}", item_name(ore)));
        }
        Offer::Act(Input::LayPlank) if jump::is_allowed(view) => {
            needs(Supply::Plank, "A jump clears one tile").map(|()| lay_a_plank)?
        }
        Offer::Act(Input::LayPlank) => {
            needs(Supply::Plank, "A plank would bridge this").map(|()| lay_a_plank)?
        }
        Offer::Act(Input::LightLamppost) => {
            needs(Supply::Fuel, "It needs fuel").map(|()| "Light it with fuel")?
        }
        Offer::Act(Input::PlaceInBeam) => "Charge a sunstone",
        Offer::Act(Input::TakeFromBeam) => "Take the sunstone",
        Offer::Act(Input::Search) => "Search",
        Offer::Act(Input::OpenStrongbox) => "Open the strongbox",
        Offer::Note => "Read the page",
        Offer::Visit(prop) if !requests::is_present(view.state, prop) => "Read the sign",
        Offer::Act(_) => "Pick up",
        Offer::Entrance => "Enter the mine",
        Offer::Visit(Prop::Elevator) if stage.has_working_elevator => "Ride the elevator",
        Offer::Visit(prop) => match prop.purpose() {
            Purpose::Visit(words) => words,
            _ => "Use",
        },
    };
    Ok(plain.to_owned())
}
