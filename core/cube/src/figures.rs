//! The Mini-World's own tables in `stats`.

use sunstone_engine::{Figure, Figures, Step, View};

use crate::{Cube, Event, checkpoint, flags};

const LAMPS: Figure = Figure::time_to("lamps", "Time to each lamp", "lamp");
const DEATHS: Figure = Figure::hourly(
    "deaths",
    "Deaths an hour, by section",
    ["section", "deaths"],
);
const CAUSES: Figure = Figure::total("causes", "What players die of", ["cause", "deaths"]);

pub(crate) fn measure(view: View<'_, Cube>, step: &Step<Cube>, figures: &mut Figures) {
    let section = view.state.live().section();
    // Few steps can change the section, and naming it takes longer than most steps do.
    if step
        .events
        .iter()
        .any(|it| matches!(it, Event::Body(_) | Event::Checkpoint(_)))
    {
        figures.enter(DEATHS, Some(section));
    }
    for event in &step.events {
        match event {
            Event::Progress(flags::Event::LampLit { lit }) => {
                figures.reach(LAMPS, format_args!("lamp {lit}"))
            }
            Event::Checkpoint(checkpoint::Event::Died { death, .. }) => {
                figures.add(DEATHS, section, 1);
                figures.add(
                    CAUSES,
                    ["fell", "drowned", "caught", "gave_up"][*death as usize],
                    1,
                );
            }
            _ => {}
        }
    }
}
