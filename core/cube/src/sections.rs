//! A section's mask ties a save to the map that it was played on.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Digest, Masks, Misfit, State};

use crate::geometry::Section;
use crate::world::World;
use crate::{Cube, Play};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mask {
    pub pristine: Digest,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    SectionFound { section: Section, pristine: Digest },
}

pub fn apply(
    masks: &mut Masks<Cube>,
    &Event::SectionFound { section, pristine }: &Event,
) -> Result<(), Misfit> {
    Misfit::unless(
        masks.get(&section).is_none(),
        "that section was found before",
    )?;
    masks.insert(section, Mask { pristine });
    Ok(())
}

pub fn enter(game: &mut Play<'_>) {
    let section = game.state().live().section();
    if game.state().masks().get(&section).is_none() {
        game.emit(Event::SectionFound {
            section,
            pristine: World::of(game.state()).hash(section),
        });
    }
}

pub fn check_pristine(state: &State<Cube>, section: Section) -> Result<(), Misfit> {
    match state.masks().get(&section) {
        Some(mask)
            if (state.editions().iter())
                .all(|it| World::numbered(it.tuning.map.get()).hash(section) != mask.pristine) =>
        {
            Err(Misfit::new(format!(
                "the map of {section:?} is not the one that this was played on"
            )))
        }
        _ => Ok(()),
    }
}
