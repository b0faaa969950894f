//! SSH keys for the tests, so that they need no `ssh-keygen`.

use std::path::Path;

use ssh_key::private::Ed25519Keypair;
use ssh_key::{LineEnding, PrivateKey};
use sunstone_engine::Digest;

/// Writes the key that goes with a name, as `NAME` and `NAME.pub`.
pub fn write_key(folder: &Path, name: &str) {
    let mut key = PrivateKey::from(Ed25519Keypair::from_seed(
        Digest::of(&[name.as_bytes()]).as_bytes(),
    ));
    key.set_comment(name);
    std::fs::write(folder.join(name), key.to_openssh(LineEnding::LF).unwrap()).unwrap();
    std::fs::write(
        folder.join(format!("{name}.pub")),
        key.public_key().to_openssh().unwrap() + "\n",
    )
    .unwrap();
}
