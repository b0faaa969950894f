//! Holds a game's stored types to the listing that was recorded for its schema.

use std::path::Path;

use sunstone_engine::Game;
use sunstone_store::schema_listing;

/// A listing that is there is never written again, so the only way to pass is a new schema version.
pub fn guard<G: Game>() {
    let name = format!("../fixtures/schemas/{}-{}.txt", G::NAME, G::SCHEMA);
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
    let listing = schema_listing::<G>().unwrap();
    let Ok(recorded) = std::fs::read_to_string(&path) else {
        std::fs::write(&path, listing).unwrap();
        panic!("{path:?} is new: look it over, commit it, and run the tests again");
    };
    let change = recorded
        .lines()
        .zip(listing.lines())
        .find(|(was, is)| was != is);
    assert!(
        recorded == listing,
        "a stored type has changed ({change:?}): raise SCHEMA, and add an upcaster"
    );
}
