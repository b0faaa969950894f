//! The guard on stored types.

use std::marker::PhantomData;

use serde::{Deserialize, Serialize};
use sunstone_engine::{Data, Emitter, Game, Masks, Misfit, Tick};
use sunstone_store::schema_listing;

use crate::schema_guard::guard;

#[test]
fn no_stored_type_has_changed_without_a_new_schema_version() {
    guard::<crate::orchard::Orchard>();
    guard::<crate::upgrade::Orchard>();
}

#[derive(Debug, Clone, PartialEq)]
struct With<E>(PhantomData<E>);

impl<E: Data> Game for With<E> {
    const NAME: &'static str = "with";
    type Tuning = ();
    type Input = ();
    type Refusal = ();
    type Timer = ();
    type Event = Vec<(std::num::NonZeroU8, Option<E>)>;
    type Live = ();
    type Flags = ();
    type Place = ();
    type Mask = ();
    type Cache = ();

    fn start((): &()) {}

    fn on_input(_: &mut Emitter<'_, Self>, (): &()) -> Result<(), ()> {
        Ok(())
    }

    fn apply((): &mut (), _: &mut Masks<Self>, _: Tick, _: &Self::Event) -> Result<(), Misfit> {
        Ok(())
    }
}

macro_rules! listing {
    ($(#[$attribute:meta])* { $($variants:tt)* }) => {{
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
        $(#[$attribute])*
        enum Event { $($variants)* }
        schema_listing::<With<Event>>()
    }};
}

#[test]
fn every_sort_of_edit_changes_the_listing() {
    let original = listing!({ Dug { x: u8, y: u8 }, Many(Vec<Event>) }).unwrap();
    assert_eq!(
        original,
        listing!({ Dug { x: u8, y: u8 }, Many(Vec<Event>) }).unwrap()
    );
    for edited in [
        listing!({ Rested, Dug { x: u8, y: u8 }, Many(Vec<Event>) }),
        listing!({ Dug { x: u8, y: u8 }, Many(Vec<Event>), Rested }),
        listing!({ Many(Vec<Event>), Dug { x: u8, y: u8 } }),
        listing!({ Dug { y: u8, x: u8 }, Many(Vec<Event>) }),
        listing!({ Dug { x: u8, y: u16 }, Many(Vec<Event>) }),
        listing!({ Dug { x: u8, y: u8, z: u8 }, Many(Vec<Event>) }),
        listing!({ Dug { x: u8, y: Option<u8> }, Many(Vec<Event>) }),
        listing!({ Dug { x: u8, y: u8 }, Many(Vec<u8>) }),
    ] {
        assert_ne!(edited.unwrap(), original);
    }
    assert!(
        listing!(
            #[serde(untagged)]
            {
                Dug(u8)
            }
        )
        .is_err()
    );
}
