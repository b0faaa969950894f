//! Keeps copies of saves on a remote: a folder, or a Sunstone server. The save on the disk is the truth. Only new steps are
//! sent, and two copies that were played apart are both kept.
//!
//! ```no_run
//! # fn sync<MyGame: sunstone_engine::Game>() -> anyhow::Result<()> {
//! use sunstone_sync::{Plugin, Remote, Saves};
//!
//! let saves = Saves::new("saves").game(Plugin::<MyGame>::new());
//! let remote = Remote::new_folder("/mnt/nas/my-game", "saves")?;
//! for save in saves.sync(&remote)?.saves {
//!     println!("{:?}: {:?}", save.folder, save.outcome);
//! }
//! // Every half minute while one is being played:
//! saves.push(&remote, "saves/1".as_ref())?;
//! # Ok(())
//! # }
//! ```

mod credentials;
mod identity;
mod local;
mod pass;
mod record;
mod remote;
mod report;
mod saves;

#[doc(hidden)]
pub mod api;
#[doc(hidden)]
pub mod codes;
#[doc(hidden)]
pub mod id;
#[doc(hidden)]
pub mod keys;
#[doc(hidden)]
pub mod push;
#[doc(hidden)]
pub mod replica;

pub use sunstone_plugin::Plugin;

pub use self::credentials::Credentials;
pub use self::remote::{Remote, RemoteError};
pub use self::report::{Outcome, Report, Synced};
pub use self::saves::Saves;
#[doc(hidden)]
pub use self::{
    local::{move_to_trash, seconds_now},
    remote::server::{Address, Server},
    remote::{Entry, Objects},
    report::{Elsewhere, RemoteDamage, Status},
};
