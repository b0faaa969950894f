//! Bugs on purpose, for the QA tools to be tried on. Only a build with the feature `planted-bugs`,
//! which only tests ask for, can have one.

use super::place::Place;

named_enum! {
    /// Each lies in wait from [`FIRST_DEPTH`] down, so that a recording is long before it shows.
    Bug {
        WrongDrop = "wrong_drop",
        DuplicatedItem = "duplicated_item",
        WrongStream = "wrong_stream",
        ChangedGenerator = "changed_generator",
        PanicOnInput = "panic_on_input",
        PanicOnTimer = "panic_on_timer",
        GhostWall = "ghost_wall",
    }
}

pub const FIRST_DEPTH: u32 = 19;

#[cfg(feature = "planted-bugs")]
thread_local! {
    /// The bug that this thread's rules have.
    pub static PLANTED: std::cell::Cell<Option<Bug>> = {
        let name = std::env::var("SUNSTONE_PLANT").unwrap_or_default();
        Bug::ALL.iter().copied().find(|bug| bug.name() == name).into()
    };
}

impl Bug {
    pub(super) fn strikes_at(self, place: Place) -> bool {
        #[cfg(feature = "planted-bugs")]
        let planted = PLANTED.get();
        #[cfg(not(feature = "planted-bugs"))]
        let planted = None;
        planted == Some(self) && place.depth().is_some_and(|it| it.get() >= FIRST_DEPTH)
    }
}
