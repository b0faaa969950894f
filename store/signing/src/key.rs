//! A private SSH key, and signing with it.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, bail};
use rsa::pkcs1v15;
use rsa::signature::{SignatureEncoding, Signer};
use ssh_key::private::{KeypairData, RsaKeypair};
use ssh_key::sha2::Sha512;
use ssh_key::{Algorithm, HashAlg, LineEnding, PrivateKey, PublicKey, Signature, SshSig};
use sunstone_engine::read_text;

use crate::Purpose;

pub struct SigningKey(PrivateKey);

impl SigningKey {
    /// `passphrase` is asked only if the key has one.
    pub fn read(path: &Path, passphrase: impl FnOnce() -> Result<String>) -> Result<Self> {
        let read = || Self::parse(&File::open(path).and_then(read_text)?, passphrase);
        read().with_context(|| format!("the key {path:?}"))
    }

    pub fn parse(text: &str, passphrase: impl FnOnce() -> Result<String>) -> Result<Self> {
        let lines = Vec::from_iter(text.lines().map(str::trim).filter(|it| !it.is_empty()));
        let key = Self(match PrivateKey::from_openssh(lines.join("\n")) {
            Ok(key) if key.is_encrypted() => key
                .decrypt(passphrase()?)
                .ok()
                .context("that is not its passphrase")?,
            Ok(key) => key,
            Err(_) if PublicKey::from_openssh(text.trim()).is_ok() => {
                bail!("it is a public key; give the private one, whose name lacks .pub")
            }
            Err(_) => bail!(
                "it is not a private key in OpenSSH's format; `ssh-keygen -t ed25519` makes one, and `ssh-keygen -p` converts an old one"
            ),
        });
        // It is better to fail before the work whose result is to be signed.
        key.sign(&[], Purpose::Attestation).map(|_| key)
    }

    /// Often its owner's name or address.
    pub fn comment(&self) -> &str {
        self.0.comment()
    }

    pub fn fingerprint(&self) -> String {
        self.0.fingerprint(HashAlg::Sha256).to_string()
    }

    /// Returns the text of a `.sig` file.
    pub fn sign(&self, message: &[u8], purpose: Purpose) -> Result<String> {
        let (namespace, hash) = (purpose.namespace(), HashAlg::Sha512);
        let signed = SshSig::signed_data(namespace, hash, message)?;
        let signature = match self.0.key_data() {
            KeypairData::Rsa(pair) => sign_with_rsa(pair, &signed)?,
            _ => self.0.try_sign(&signed).ok().with_context(|| {
 let kind = self.0.algorithm();
 format!("it is of the type {kind}, and only Ed25519, RSA and ECDSA P-256 keys can sign here")
})?,
        };
        Ok(SshSig::new(
            self.0.public_key().key_data().clone(),
            namespace,
            hash,
            signature,
        )?
        .to_pem(LineEnding::LF)?)
    }
}

/// ssh-key 0.6 gives the `rsa` crate one prime twice, so it cannot sign with such a key itself.
fn sign_with_rsa(RsaKeypair { public, private }: &RsaKeypair, message: &[u8]) -> Result<Signature> {
    let number = rsa::BigUint::try_from;
    let key = rsa::RsaPrivateKey::from_components(
        number(&public.n)?,
        number(&public.e)?,
        number(&private.d)?,
        vec![number(&private.p)?, number(&private.q)?],
    )?;
    anyhow::ensure!(
        public.n.as_bytes().len() > 256,
        "an RSA key needs 2048 bits or more"
    );
    let bytes = pkcs1v15::SigningKey::<Sha512>::new(key)
        .try_sign(message)?
        .to_vec();
    Ok(Signature::new(
        Algorithm::Rsa {
            hash: Some(HashAlg::Sha512),
        },
        bytes,
    )?)
}
