//! SSH signatures, in the format of `ssh-keygen -Y sign`: making them, checking them, and the list of keys that are trusted.

#![allow(
    missing_docs,
    reason = "this crate is for the three programs, and is not a public API"
)]

pub mod grants;
#[cfg(feature = "sign")]
mod key;
mod signature;
mod trusted;

#[cfg(feature = "sign")]
pub use self::key::SigningKey;
pub use self::signature::{Purpose, Signer};
pub use self::trusted::Trusted;
