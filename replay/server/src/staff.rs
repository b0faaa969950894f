//! The tokens of staff, and the command that manages them.

use std::io::Write;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use sunstone_bucket::Bucket;
use sunstone_plugin::describe::escape_controls;

use crate::secrets;

const PREFIX: &str = "staff.";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a new token. It is stored only as a hash, so it cannot be shown again
    Add {
        /// Who it is for. The log shows this with each of their requests
        name: String,
    },
    /// Print the name of each token
    List,
    /// End every token of that name
    Remove { name: String },
}

#[derive(Serialize, Deserialize)]
struct Member {
    name: String,
}

fn key(token: &str) -> String {
    format!("staff/{}", secrets::hash(token))
}

/// Returns the name of the one whose token this is.
pub async fn authenticate(bucket: &Bucket, token: &str) -> Result<Option<String>> {
    if !token.starts_with(PREFIX) {
        return Ok(None);
    }
    Ok(bucket
        .get_json::<Member>(&key(token))
        .await?
        .map(|it| it.name))
}

async fn members(bucket: &Bucket) -> Result<Vec<(String, String)>> {
    let mut members = Vec::new();
    for object in bucket.list("staff").await? {
        members.extend(
            bucket
                .get_json::<Member>(&object.key)
                .await?
                .map(|it| (it.name, object.key)),
        );
    }
    members.sort();
    Ok(members)
}

pub async fn run(command: &Command, bucket: &Bucket) -> Result<()> {
    let lines = match command {
        Command::Add { name } => {
            ensure!(!name.trim().is_empty(), "the name is empty");
            let token = format!("{PREFIX}{}", secrets::random(secrets::LONG)?);
            bucket
                .create_json(&key(&token), &Member { name: name.clone() })
                .await?;
            vec![token]
        }
        Command::List => members(bucket)
            .await?
            .iter()
            .map(|it| escape_controls(&it.0))
            .collect(),
        Command::Remove { name } => {
            let keys: Vec<_> = members(bucket)
                .await?
                .into_iter()
                .filter(|it| it.0 == *name)
                .map(|it| it.1)
                .collect();
            ensure!(!keys.is_empty(), "no token has the name {name:?}");
            bucket.remove(keys).await?;
            Vec::new()
        }
    };
    Ok(lines
        .iter()
        .try_for_each(|it| writeln!(std::io::stdout(), "{it}"))?)
}
