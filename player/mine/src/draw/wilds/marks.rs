//! What the map shows of the Wilds and of a dungeon.

use sunstone_canvas::{Canvas, Colour, Rect};
use sunstone_engine::View;
use sunstone_mine::Mine;
use sunstone_mine::content::feature::Feature;
use sunstone_mine::systems::floor::terrain::Terrain;
use sunstone_mine::systems::wilds::glade::{Glade, Occupant};
use sunstone_mine::systems::wilds::health;
use sunstone_mine::values::context::Context;
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::values::place::Place;

use super::{accent, land, words};
use crate::draw::map::Landmark;

pub fn landmarks(view: View<'_, Mine>, terrain: &Terrain<'_>) -> Vec<Landmark> {
    let (live, entry) = (view.state.live(), vec![terrain.floor.entry]);
    let camp = health::resurrection_point(live).filter(|it| it.place == live.place);
    let mut marks = match live.place {
        Place::Wilds => in_the_open(view, entry),
        _ => inside(terrain, entry),
    };
    marks.push((
        "Your camp",
        "+",
        Colour::AMBER,
        Vec::from_iter(camp.map(|it| it.fire)),
    ));
    marks
}

fn in_the_open(view: View<'_, Mine>, gate: Vec<TilePos>) -> Vec<Landmark> {
    let wilds = &view.state.live().wilds;
    let glades = |is_wanted: &dyn Fn(&Glade) -> bool| {
        wilds
            .glades
            .iter()
            .filter(|it| is_wanted(it))
            .map(|it| it.cairn)
            .collect()
    };
    let mut marks = vec![("Town gate", "↑", Colour::GREEN, gate)];
    for &context in Context::ALL {
        marks.push((
            words::site(context),
            "*",
            accent(context),
            glades(&|it| it.site().is_some_and(|it| it.context == context)),
        ));
        marks.push((
            words::dungeon(context),
            "D",
            accent(context),
            glades(&|it| it.thriving().is_some_and(|it| it.lair.context == context)),
        ));
    }
    let claims = wilds
        .glades
        .iter()
        .filter(|it| it.claim.is_some())
        .map(Glade::stake);
    marks.extend([
        (
            "Fallen dungeon",
            "D",
            Colour::MUTED,
            glades(&|it| it.rot().is_some()),
        ),
        (
            "Ruin",
            "×",
            Colour::MUTED,
            glades(&|it| it.occupant == Occupant::Ruin),
        ),
        (
            "Free glade",
            "o",
            Colour::CREAM,
            glades(&|it| it.occupant == Occupant::Nothing),
        ),
        ("Your claim", "C", land::CLAIM, claims.collect()),
        (
            "Raid",
            "!",
            Colour::RED,
            Vec::from_iter(wilds.raid.map(|it| wilds.glade(it.glade).stake())),
        ),
    ]);
    marks
}

fn inside(terrain: &Terrain<'_>, stairs: Vec<TilePos>) -> Vec<Landmark> {
    let known = |is_wanted: fn(Feature) -> bool| {
        let is_known = |at| {
            terrain.mask.is_some_and(|mask| mask.explored.contains(at)) && !terrain.is_used(at)
        };
        terrain
            .features()
            .filter(|it| is_wanted(it.1) && is_known(it.0))
            .map(|it| it.0)
            .collect()
    };
    vec![
        ("Stairs out", "↑", Colour::GREEN, stairs),
        (
            "Locked door",
            "D",
            Colour::GOLD,
            known(|it| it == Feature::Door),
        ),
        (
            "Key",
            "K",
            Colour::GOLD,
            known(|it| matches!(it, Feature::Key { .. })),
        ),
        (
            "Shut gate",
            "G",
            Colour::CREAM,
            known(|it| it == Feature::Gate),
        ),
        (
            "Tablet",
            "?",
            Colour::CREAM,
            known(|it| {
                matches!(
                    it,
                    Feature::Tablet { .. }
                        | Feature::RiddleTablet { .. }
                        | Feature::FireTablet { .. }
                )
            }),
        ),
        (
            "Offering",
            "o",
            Colour::AMBER,
            known(|it| it == Feature::Urn),
        ),
        (
            "Altar",
            "A",
            Colour::AMBER,
            known(|it| it == Feature::Altar),
        ),
        (
            "Hearth",
            "H",
            Colour::AMBER,
            known(|it| it == Feature::Hearth),
        ),
        (
            "The monster's lair",
            "!",
            Colour::RED,
            known(|it| it == Feature::Throne),
        ),
    ]
}

/// The land that each site and dungeon has taken. `cell` is where a tile is on the map.
pub fn draw_influence(view: View<'_, Mine>, cell: impl Fn(TilePos) -> Rect, canvas: &mut Canvas) {
    let live = view.state.live();
    for glade in live
        .wilds
        .glades
        .iter()
        .filter(|_| live.place == Place::Wilds)
    {
        if let Some((context, radius)) = land::influence(view, glade) {
            let (middle, radius) = (
                cell(glade.cairn).middle(),
                radius * cell(glade.cairn).width as f32,
            );
            canvas.disc(middle, radius, accent(context), 0.35);
            canvas.ring(middle, radius, 1.0, accent(context), 0.9);
        }
    }
}
