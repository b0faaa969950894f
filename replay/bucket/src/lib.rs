//! Where a server keeps everything: a folder or an S3 bucket, of which only "create if absent" is asked.

#![allow(
    missing_docs,
    reason = "this crate is for the server and the tool, and is not a public API"
)]

use std::env;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use bytes::Bytes;
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt, stream};
use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey};
use object_store::local::LocalFileSystem;
use object_store::path::Path;
use object_store::prefix::PrefixStore;
use object_store::{
    ClientConfigKey, Error, ObjectMeta, ObjectStore, ObjectStoreExt, PutMode, RetryConfig,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sunstone_sync::Address;
use sunstone_sync::keys::{LAYOUT, LAYOUT_KEY};

pub struct Bucket(Arc<dyn ObjectStore>);

/// An object in a listing.
pub struct Stored {
    pub key: String,
    pub size: u64,
    pub milliseconds: u64,
    /// It changes with the object's bytes, if the bucket gives one.
    pub tag: Option<String>,
}

impl From<ObjectMeta> for Stored {
    fn from(it: ObjectMeta) -> Self {
        Self {
            key: it.location.into(),
            size: it.size,
            milliseconds: it.last_modified.timestamp_millis().unsigned_abs(),
            tag: it.e_tag,
        }
    }
}

fn s3(bucket: &str, takes_instance_role: bool) -> Result<impl ObjectStore> {
    let has = |name| env::var(name).is_ok_and(|it| !it.is_empty());
    // With none of these, object_store would ask the cloud's metadata address.
    let has_credentials = (has("AWS_ACCESS_KEY_ID") && has("AWS_SECRET_ACCESS_KEY"))
        || (has("AWS_WEB_IDENTITY_TOKEN_FILE") && has("AWS_ROLE_ARN"));
    ensure!(
        has_credentials || takes_instance_role,
        "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or give --instance-role"
    );
    ensure!(!bucket.is_empty(), "it names no bucket");
    // It fails only if the program has chosen its own.
    #[allow(
        deprecated,
        reason = "the other provider is post-quantum, but is a large C library to build"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
    // A player is better told soon to try later.
    let retry = RetryConfig {
        max_retries: 2,
        retry_timeout: Duration::from_secs(10),
        ..RetryConfig::default()
    };
    let mut builder = AmazonS3Builder::from_env()
        .with_bucket_name(bucket)
        .with_retry(retry);
    let endpoint = [AmazonS3ConfigKey::S3Endpoint, AmazonS3ConfigKey::Endpoint]
        .iter()
        .find_map(|it| builder.get_config_value(it));
    if let Some(endpoint) = endpoint {
        let address = Address::parse(&endpoint, true)
            .ok()
            .filter(|_| endpoint.contains("://"));
        let is_loopback = address
            .context("the endpoint is not a URL, such as https://s3.example.org")?
            .is_loopback;
        ensure!(
            is_loopback || !endpoint.starts_with("http:") || has("AWS_ALLOW_HTTP"),
            "the endpoint is plain http; set AWS_ALLOW_HTTP=true if that is meant"
        );
        if is_loopback {
            builder = builder.with_config(
                AmazonS3ConfigKey::Client(ClientConfigKey::AllowHttp),
                "true",
            );
        }
    }
    Ok(builder.build()?)
}

impl Bucket {
    /// Takes what follows `s3://`. It makes no request yet.
    pub fn in_s3(bucket_and_prefix: &str, takes_instance_role: bool) -> Result<Self> {
        let (bucket, prefix) = bucket_and_prefix
            .split_once('/')
            .unwrap_or((bucket_and_prefix, ""));
        Ok(Self(Arc::new(PrefixStore::new(
            s3(bucket, takes_instance_role)?,
            Path::parse(prefix)?,
        ))))
    }

    /// Also returns whether no server has used it before.
    pub async fn open(data: &str, takes_instance_role: bool) -> Result<(Self, bool)> {
        let bucket = Self(match data.split_once("://") {
            Some(("s3", rest)) => Self::in_s3(rest, takes_instance_role)?.0,
            Some(_) => bail!("it is neither a folder nor s3://BUCKET/PREFIX"),
            None => {
                std::fs::create_dir_all(data)?;
                Arc::new(
                    LocalFileSystem::new_with_prefix(data)?
                        .with_fsync(true)
                        .with_automatic_cleanup(true),
                )
            }
        });
        // Each cause of object_store's error says all of it again.
        let is_new = bucket
            .create(LAYOUT_KEY, LAYOUT.into())
            .await
            .map_err(|it| anyhow::anyhow!("{it}"))?;
        ensure!(
            bucket.get(LAYOUT_KEY).await?.is_some_and(|it| it == LAYOUT),
            "a newer server has laid it out; use that one"
        );
        ensure!(
            !bucket.create(LAYOUT_KEY, LAYOUT.into()).await?,
            "it overwrites an object that is only to be created if absent"
        );
        Ok((bucket, is_new))
    }

    /// Fails if the bucket cannot be read.
    pub async fn probe(&self) -> Result<()> {
        self.get(LAYOUT_KEY)
            .await?
            .map(drop)
            .context("the bucket has been emptied, or is not mounted")
    }

    pub async fn get(&self, key: &str) -> Result<Option<Bytes>> {
        match self.0.get(&Path::from(key)).await {
            Err(Error::NotFound { .. }) => Ok(None),
            other => Ok(Some(other?.bytes().await?)),
        }
    }

    pub async fn get_json<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        self.get(key)
            .await?
            .map(|it| serde_json::from_slice(&it))
            .transpose()
            .context("an object in the bucket is damaged")
    }

    /// Returns once it is durable, and says whether it is new.
    pub async fn create(&self, key: &str, bytes: Bytes) -> Result<bool> {
        let path = Path::from(key);
        let put = || {
            self.0
                .put_opts(&path, bytes.clone().into(), PutMode::Create.into())
        };
        // A folder that has just been emptied may be removed under the first try.
        let outcome = match put().await {
            Err(Error::Generic {
                store: "LocalFileSystem",
                ..
            }) => put().await,
            other => other,
        };
        match outcome {
            // S3 says this too while another write of that key is under way, and that one may yet fail.
            Err(Error::AlreadyExists { .. }) => Ok(self.0.head(&path).await.map(|_| false)?),
            other => Ok(other.map(|_| true)?),
        }
    }

    pub async fn create_json(&self, key: &str, value: &impl Serialize) -> Result<bool> {
        self.create(key, serde_json::to_vec(value)?.into()).await
    }

    pub async fn list(&self, folder: &str) -> Result<Vec<Stored>> {
        Ok(self
            .0
            .list(Some(&Path::from(folder)))
            .map_ok(Stored::from)
            .try_collect()
            .await?)
    }

    /// Lists a folder of an S3 bucket in the order of its keys, a page at a time, from just after a key.
    pub fn list_after(&self, folder: &str, key: &str) -> BoxStream<'static, Result<Stored>> {
        let objects = self
            .0
            .list_with_offset(Some(&Path::from(folder)), &Path::from(key));
        objects.map_ok(Stored::from).err_into().boxed()
    }

    /// The folders and the objects that are in no folder.
    pub async fn top(&self) -> Result<(Vec<String>, Vec<Stored>)> {
        let found = self.0.list_with_delimiter(None).await?;
        Ok((
            found
                .common_prefixes
                .into_iter()
                .map(String::from)
                .collect(),
            found.objects.into_iter().map(Stored::from).collect(),
        ))
    }

    /// The names of the folders in a folder.
    pub async fn folders(&self, folder: &str) -> Result<Vec<String>> {
        let found = self
            .0
            .list_with_delimiter(Some(&Path::from(folder)))
            .await?
            .common_prefixes;
        Ok(found
            .iter()
            .filter_map(Path::filename)
            .map(str::to_owned)
            .collect())
    }

    pub async fn remove(&self, keys: impl IntoIterator<Item = String>) -> Result<()> {
        let paths: Vec<_> = keys.into_iter().map(|it| Ok(Path::from(it))).collect();
        let mut removals = self.0.delete_stream(stream::iter(paths).boxed());
        while let Some(outcome) = removals.next().await {
            match outcome {
                Err(Error::NotFound { .. }) => {}
                other => _ = other?,
            }
        }
        Ok(())
    }

    pub async fn remove_folder(&self, folder: &str) -> Result<()> {
        self.remove(self.list(folder).await?.into_iter().map(|it| it.key))
            .await
    }
}
