//! Accounts, their devices and their codes, as the bucket holds them. An account is there for as long as it has either.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use sunstone_bucket::Bucket;
use sunstone_engine::Digest;
use sunstone_sync::id::Id;
use sunstone_sync::{api, seconds_now};

use crate::secrets;

pub const MOST_DEVICES: usize = 50;
const LONGEST_NAME: usize = 60;

pub fn folder(account: Id) -> String {
    format!("accounts/{account}")
}

/// Reports lie apart from saves, so that staff can list them all.
pub fn reports(account: Id) -> String {
    format!("reports/{account}")
}

pub fn report_key(account: Id, report: Id) -> String {
    format!("{}/{report}.sunlog", reports(account))
}

/// What triage has found of its reports.
pub fn findings(account: Id) -> String {
    format!("findings/{account}")
}

fn device_key(account: Id, device: Id) -> String {
    format!("{}/devices/{device}", folder(account))
}

fn codes(account: Id) -> String {
    format!("{}/codes", folder(account))
}

#[derive(Serialize, Deserialize)]
struct StoredDevice {
    name: String,
    linked_at: u64,
    token: Digest,
}

/// It lies under the code's hash in `codes/`. The code counts only while its account has an object of that name too.
#[derive(Serialize, Deserialize)]
struct StoredCode {
    account: Id,
    expires_at: Option<u64>,
}

fn code_name(code: &str) -> String {
    format!(
        "{}.{}",
        secrets::hash(code),
        if code.len() == secrets::SHORT {
            "join"
        } else {
            "recovery"
        }
    )
}

/// Returns the new device's token.
pub async fn add_device(bucket: &Bucket, account: Id, name: &str) -> Result<String> {
    let device = Id::random()?;
    let token = format!("{account}.{device}.{}", secrets::random(secrets::LONG)?);
    let name = name
        .chars()
        .filter(|it| !it.is_control())
        .take(LONGEST_NAME)
        .collect();
    bucket
        .create_json(
            &device_key(account, device),
            &StoredDevice {
                name,
                linked_at: seconds_now(),
                token: secrets::hash(&token),
            },
        )
        .await?;
    Ok(token)
}

/// Returns the account and the device whose token this is.
pub async fn authenticate(bucket: &Bucket, token: &str) -> Result<Option<(Id, Id)>> {
    let mut ids = token.split('.').map(|it| it.parse().ok());
    let Some((account, device)) = ids.next().flatten().zip(ids.next().flatten()) else {
        return Ok(None);
    };
    let stored: Option<StoredDevice> = bucket.get_json(&device_key(account, device)).await?;
    Ok(stored
        .filter(|it| it.token == secrets::hash(token))
        .map(|_| (account, device)))
}

pub async fn devices(bucket: &Bucket, account: Id) -> Result<Vec<api::Device>> {
    let mut devices = Vec::new();
    for object in bucket.list(&(folder(account) + "/devices")).await? {
        let id = object.key.rsplit('/').next().and_then(|it| it.parse().ok());
        let stored: Option<StoredDevice> = bucket.get_json(&object.key).await?;
        devices.extend(id.zip(stored).map(|(id, it)| api::Device {
            id,
            name: it.name,
            linked_at: it.linked_at,
        }));
    }
    devices.sort_by_key(|it| (it.linked_at, it.id));
    Ok(devices)
}

pub async fn remove_device(bucket: &Bucket, account: Id, device: Id) -> Result<()> {
    bucket.remove([device_key(account, device)]).await
}

/// Removes those of an account's codes whose names hold `part`, except one.
async fn remove_codes(bucket: &Bucket, account: Id, part: &str, kept: &str) -> Result<()> {
    let own = bucket.list(&codes(account)).await?;
    let names = || {
        own.iter()
            .filter_map(|it| it.key.rsplit('/').next())
            .filter(|it| it.contains(part) && *it != kept)
    };
    bucket
        .remove(Vec::from_iter(names().map(|it| format!("codes/{it}"))))
        .await?;
    bucket
        .remove(Vec::from_iter(
            names().map(|it| format!("{}/{it}", codes(account))),
        ))
        .await
}

/// A device that is unlinked may have made one.
pub async fn remove_join_code(bucket: &Bucket, account: Id) -> Result<()> {
    remove_codes(bucket, account, ".join", "").await
}

/// Makes a join code that lasts so many seconds, or else a recovery code. It takes the place of the last one of its kind.
pub async fn new_code(bucket: &Bucket, account: Id, seconds: Option<u64>) -> Result<String> {
    let code = secrets::random(if seconds.is_some() {
        secrets::SHORT
    } else {
        secrets::LONG
    })?;
    let (name, stored) = (
        code_name(&code),
        StoredCode {
            account,
            expires_at: seconds.map(|it| seconds_now() + it),
        },
    );
    anyhow::ensure!(
        bucket
            .create_json(&format!("codes/{name}"), &stored)
            .await?,
        "a new code was taken already"
    );
    bucket
        .create_json(&format!("{}/{name}", codes(account)), &())
        .await?;
    remove_codes(
        bucket,
        account,
        if seconds.is_some() {
            ".join"
        } else {
            ".recovery"
        },
        &name,
    )
    .await?;
    Ok(secrets::in_groups(&code))
}

/// Returns the account that a code opens. A join code does so only once.
pub async fn redeem(bucket: &Bucket, code: &str) -> Result<Option<Id>> {
    let name = code_name(code);
    let Some(StoredCode {
        account,
        expires_at,
    }) = bucket.get_json(&format!("codes/{name}")).await?
    else {
        return Ok(None);
    };
    let own = format!("{}/{name}", codes(account));
    let is_good = bucket.get(&own).await?.is_some()
        && match expires_at {
            Some(end) => seconds_now() < end && bucket.create_json(&(own + ".used"), &()).await?,
            None => true,
        };
    Ok(is_good.then_some(account))
}

fn deletion(account: Id) -> String {
    format!("deleting/{account}")
}

/// Removes all that an account holds. A note of that stays, since a push or a verdict may still be on its way.
pub async fn delete(bucket: &Bucket, account: Id) -> Result<()> {
    bucket.create_json(&deletion(account), &()).await?;
    remove_codes(bucket, account, "", "").await?;
    for folder in [
        folder(account) + "/devices",
        folder(account),
        reports(account),
        findings(account),
    ] {
        bucket.remove_folder(&folder).await?;
    }
    Ok(())
}

pub async fn being_deleted(bucket: &Bucket) -> Result<Vec<Id>> {
    Ok(bucket
        .list("deleting")
        .await?
        .iter()
        .filter_map(|it| it.key.rsplit('/').next()?.parse().ok())
        .collect())
}

pub async fn finish_deleting(bucket: &Bucket, account: Id) -> Result<()> {
    delete(bucket, account).await?;
    bucket.remove([deletion(account)]).await
}
