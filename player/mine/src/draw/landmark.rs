//! What one floor has and the next does not: its landmark, its page of the story, and what a cleared hazard has left.

use sunstone_canvas::noise::speck;
use sunstone_canvas::{Canvas, Colour, Rect, Style};
use sunstone_engine::{Hundredths, View};
use sunstone_mine::Mine;
use sunstone_mine::content::floor::Tile;
use sunstone_mine::systems::journal::{Discovery, story};
use sunstone_mine::systems::town::parties;

use super::art::sprite;
use super::lighting::Lamp;
use super::things::PlacedSprite;
use super::{Stage, TILE};

pub fn standing(stage: &Stage<'_>, view: View<'_, Mine>) -> Vec<PlacedSprite> {
    let (mut all, Some(depth)) = (Vec::new(), stage.place.depth()) else {
        return Vec::new();
    };
    let has = |what| view.state.flags().journal.has(what);
    if let Some((at, landmark)) = stage
        .terrain
        .floor
        .landmark
        .filter(|it| stage.camera.sees(it.0, 7))
    {
        let mut placed = PlacedSprite::new(
            &format!("landmark_{landmark}"),
            stage.foot(at),
            Style::default(),
        );
        let ((x, y), it) = (placed.foot, placed.sprite);
        let behind = Rect::new(
            x - it.width * 2 / 5,
            y - it.height + 8,
            it.width * 4 / 5,
            it.height - TILE - 8,
        );
        let live = view.state.live();
        if live.place == stage.place
            && behind.contains(stage.camera.show(live.body.position(view.now)))
        {
            placed.style.sheer = 0.4;
        }
        // It sorts by the back of its footprint's last row, so that a miner beside it is in front.
        placed.depth -= TILE / 2;
        all.push(placed);
    }
    if let Some(at) = story::note_at(view.state, &stage.terrain, stage.place) {
        let name = if has(Discovery::Note(depth)) {
            "note_stand_used"
        } else {
            "note_stand"
        };
        let (x, y) = stage.foot(at);
        all.push(PlacedSprite::new(name, (x, y - 4), Style::default()).shadowed());
    }
    if let Some((at, party)) = parties::strongbox(view.state, &stage.terrain, stage.place) {
        let name = if has(Discovery::Strongbox(depth)) {
            "strongbox_used"
        } else {
            "strongbox"
        };
        let (x, y) = stage.foot(at);
        all.push(PlacedSprite::new(name, (x - 2, y - 3), Style::default()).shadowed());
        all.push(PlacedSprite::new(
            &format!("banner_{}", party.row().hazard),
            (x - 2, y - 20),
            Style::default(),
        ));
    }
    all
}

/// Lights the whole height of a landmark, which its beacon alone would not.
pub fn lamp(stage: &Stage<'_>) -> Option<Lamp> {
    let (at, landmark) = stage.terrain.floor.landmark?;
    let tiles = sprite(&format!("landmark_{landmark}")).height / TILE;
    let radius = Hundredths::whole(2 + u64::from(tiles.unsigned_abs()));
    Some(Lamp::new(
        at.offset(0, -tiles / 2),
        radius,
        Colour::CREAM,
        1.0,
    ))
}

/// Scatters a cleared hazard's traces over the floor, for good.
pub fn draw_marks(stage: &Stage<'_>, canvas: &mut Canvas) {
    let Some(party) = stage
        .journal
        .zip(stage.place.depth())
        .and_then(|(journal, depth)| journal.party_on(depth))
    else {
        return;
    };
    let floor = &stage.terrain.floor;
    for at in stage.camera.tiles(1).filter(|at| {
        speck(at.x, at.y, 62) < 0.09 && floor.tile(*at) == Tile::Floor && *at != floor.exit
    }) {
        // The first two are the hazard's own, and are commoner than what the party dropped.
        let variant = (speck(at.x, at.y, 63).powi(2) * 4.0) as i32;
        let style = Style::default().mirrored_if(speck(at.x, at.y, 64) > 0.5);
        sprite(&format!("mark_{}_{variant}", party.row().hazard)).stand(
            canvas,
            stage.foot(at),
            style,
        );
    }
}
