//! A store in an S3 bucket, behind calls that block.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, anyhow};
use futures_util::{StreamExt, TryStreamExt, stream};
use sunstone_bucket::{Bucket, Stored};
use sunstone_sync::id::Id;
use tokio::runtime::{Builder, Runtime};

use super::Share;
use super::store::{Listing, Object, TAKES_INSTANCE_ROLE};

const READS_AT_ONCE: usize = 8;

pub struct S3 {
    bucket: Bucket,
    runtime: Runtime,
}

/// Each cause of object_store's error says all of it again.
fn once(error: anyhow::Error) -> anyhow::Error {
    anyhow!("{error}")
}

fn object(it: Stored) -> Object {
    Object {
        stamp: Id::of_value(&(it.milliseconds, it.tag)).0,
        key: it.key,
        size: it.size,
    }
}

impl S3 {
    pub fn open(bucket_and_prefix: &str) -> Result<Self> {
        Ok(Self {
            bucket: Bucket::in_s3(bucket_and_prefix, TAKES_INSTANCE_ROLE.load(Relaxed))?,
            runtime: Builder::new_multi_thread()
                .worker_threads(2)
                .enable_all()
                .build()?,
        })
    }

    pub fn get_all(&self, keys: &[&str]) -> Result<Vec<Option<Vec<u8>>>> {
        let reads = stream::iter(keys)
            .map(|key| self.bucket.get(key))
            .buffered(READS_AT_ONCE);
        self.runtime
            .block_on(reads.map_ok(|it| it.map(Vec::from)).try_collect())
            .map_err(once)
    }

    pub fn top(&self) -> Result<(Vec<String>, Vec<Object>)> {
        let (folders, objects) = self.runtime.block_on(self.bucket.top()).map_err(once)?;
        Ok((folders, objects.into_iter().map(object).collect()))
    }

    pub fn list(&self, folder: &str, share: Option<Share>) -> Listing {
        let (first, end) = share.map(Share::names).unwrap_or_default();
        let (mut objects, runtime) = (
            self.bucket
                .list_after(folder, &format!("{folder}/{}", first.unwrap_or_default())),
            self.runtime.handle().clone(),
        );
        let end = end.map(|it| format!("{folder}/{it}"));
        let all = std::iter::from_fn(move || runtime.block_on(objects.next()))
            .map(|it| it.map(object).map_err(once));
        Box::new(all.take_while(move |it| {
            it.as_ref()
                .ok()
                .zip(end.as_ref())
                .is_none_or(|(it, end)| it.key < *end)
        }))
    }
}
