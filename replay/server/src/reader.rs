//! One account's saves in the bucket, for code that reads a remote. Its calls block.

use anyhow::{Result, bail};
use sunstone_sync::id::Id;
use sunstone_sync::keys::Key;
use sunstone_sync::{Entry, Objects};
use tokio::runtime::Handle;

use crate::service::Service;
use crate::verify::listing::stored_key;

pub struct Reader {
    pub service: &'static Service,
    pub runtime: Handle,
    pub account: Id,
}

impl Reader {
    /// Call it within the runtime.
    pub fn new(service: &'static Service, account: Id) -> Self {
        Self {
            service,
            runtime: Handle::current(),
            account,
        }
    }
}

impl Objects for Reader {
    fn get(&self, key: &Key) -> Result<Option<Vec<u8>>> {
        Ok(self
            .runtime
            .block_on(self.service.bucket.get(&stored_key(self.account, key)))?
            .map(Vec::from))
    }

    fn list(&self, _: Option<Id>) -> Result<Vec<Entry>> {
        bail!("this only reads")
    }

    fn put(&self, _: &Key, _: &[u8]) -> Result<()> {
        bail!("this only reads")
    }

    fn remove(&self, _: &[Key]) -> Result<()> {
        bail!("this only reads")
    }

    fn parallelism(&self) -> usize {
        1
    }
}
