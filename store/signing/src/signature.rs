//! Checks a signature, and says whose key made it.

use anyhow::{Context, Result, anyhow, ensure};
use ssh_key::public::KeyData;
use ssh_key::{HashAlg, PublicKey, SshSig};

/// What is signed. Each has a namespace of its own, so that a key can be trusted for one and not the other.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// A manifest, or a migration's receipts.
    Attestation,
    Grant,
}

impl Purpose {
    pub fn namespace(self) -> &'static str {
        match self {
            Self::Attestation => "sunstone",
            Self::Grant => "sunstone-grant",
        }
    }
}

/// A public key that has made a good signature.
pub struct Signer {
    pub(crate) key: KeyData,
    pub(crate) purpose: Purpose,
}

impl Signer {
    /// `armoured` is the text of a `.sig` file. Fails unless it is a signature of just these bytes.
    pub fn of(message: &[u8], armoured: &str, purpose: Purpose) -> Result<Self> {
        let lines = Vec::from_iter(armoured.lines().map(str::trim).filter(|it| !it.is_empty()));
        let signature = SshSig::from_pem(lines.join("\n"))
            .ok()
            .context("its signature is damaged, or is not an SSH signature")?;
        ensure!(
            signature.namespace() == purpose.namespace(),
            "its signature is not in the namespace {:?}",
            purpose.namespace()
        );
        let key = signature.public_key().clone();
        PublicKey::from(key.clone())
            .verify(purpose.namespace(), message, &signature)
            .map_err(|_| anyhow!("it does not match its signature, so it has been altered"))?;
        Ok(Self { key, purpose })
    }

    /// As `ssh-keygen -l` prints it.
    pub fn fingerprint(&self) -> String {
        self.key.fingerprint(HashAlg::Sha256).to_string()
    }
}
