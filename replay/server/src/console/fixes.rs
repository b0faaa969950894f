//! Staff's marks that a fault is fixed in a build, and whether a report has reopened it.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use sunstone_bucket::Bucket;
use sunstone_qa::pages::Status;
use sunstone_sync::id::Id;

#[derive(Clone, Serialize, Deserialize)]
pub struct Mark {
    /// Without one, it takes back the mark before it.
    pub build: Option<String>,
    pub by: String,
    /// By the bucket's clock, as the reports' times are.
    #[serde(skip)]
    pub milliseconds: u64,
}

/// The marks that have been read, by key. Each is a new object, numbered after the last of its group.
#[derive(Default)]
pub struct Marks(Mutex<HashMap<String, Mark>>);

impl Marks {
    pub async fn add(bucket: &Bucket, signature: &str, mark: &Mark) -> Result<()> {
        let number = bucket.list(&format!("marks/{signature}")).await?.len();
        bucket
            .create_json(
                &format!("marks/{signature}/{number:06}-{}.json", Id::random()?),
                mark,
            )
            .await
            .map(drop)
    }

    /// Returns the last mark of each signature.
    pub async fn latest(&self, bucket: &Bucket) -> Result<BTreeMap<String, Mark>> {
        let (mut stored, mut marks) = (bucket.list("marks").await?, BTreeMap::new());
        stored.sort_by(|a, b| b.key.cmp(&a.key));
        for object in stored {
            let Some(signature) = object
                .key
                .split('/')
                .nth(1)
                .filter(|it| !marks.contains_key(*it))
            else {
                continue;
            };
            let all = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
            let known = all().get(&object.key).cloned();
            let mark = if known.is_some() {
                known
            } else {
                bucket.get_json(&object.key).await?
            };
            if let Some(mark) = mark.map(|it| Mark {
                milliseconds: object.milliseconds,
                ..it
            }) {
                marks.insert(signature.to_owned(), mark.clone());
                all().insert(object.key, mark);
            }
        }
        Ok(marks)
    }
}

/// The numbers of a build's version, such as `1.4.0` in `my-game v1.4.0 (a1b2c3d)`, and whether more is joined to them.
fn version(build: &str) -> Option<(Vec<u64>, bool)> {
    build.split_whitespace().find_map(|word| {
        let (numbers, rest) = word
            .trim_start_matches('v')
            .split_once(['-', '+'])
            .map_or((word.trim_start_matches('v'), false), |it| (it.0, true));
        let mut numbers: Vec<u64> = numbers
            .split('.')
            .map(|it| it.parse().ok())
            .collect::<Option<_>>()?;
        while numbers.pop_if(|it| *it == 0).is_some() {}
        Some((numbers, rest))
    })
}

/// `first_seen` has when each build sent its first report. It orders two builds whose versions do not.
fn has_the_fix(
    build: &str,
    (fixed, marked_at): (&str, u64),
    first_seen: &BTreeMap<&str, u64>,
) -> bool {
    match (version(build), version(fixed)) {
        _ if build.is_empty() => false,
        _ if build == fixed => true,
        (Some((ours, _)), Some((theirs, _))) if ours != theirs => ours > theirs,
        (Some((_, false)), Some((_, false))) if !fixed.contains(' ') => true,
        _ => first_seen.get(build).is_some_and(|&it| {
            it > first_seen
                .get(fixed)
                .map_or(marked_at, |&it| it.min(marked_at))
        }),
    }
}

/// `builds` are those that have sent the fault.
pub fn status(
    mark: Option<&Mark>,
    builds: &[(&str, usize)],
    first_seen: &BTreeMap<&str, u64>,
) -> Status {
    let Some(Mark {
        build: Some(build),
        by,
        milliseconds,
    }) = mark.cloned()
    else {
        return Status::Open;
    };
    match builds
        .iter()
        .find(|it| has_the_fix(it.0, (&build, milliseconds), first_seen))
    {
        Some((sent_by, _)) => Status::Reopened {
            build,
            sent_by: (*sent_by).to_owned(),
        },
        None => Status::Fixed { build, by },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn builds_are_ordered_by_version_and_then_by_when_they_were_first_seen() {
        let first_seen = BTreeMap::from([
            ("1.2.0 (aaa)", 10),
            ("1.2.0 (bbb)", 20),
            ("1.2.0 (ccc)", 30),
            ("1.2.0-rc1", 5),
            ("nightly", 200),
        ]);
        for (build, fixed, expected) in [
            ("1.10.0", "1.9.0", true),
            ("1.9.0 (zzz)", "1.10", false),
            ("game v1.2.0 (aaa)", "1.2", true),
            ("1.2.0-rc1", "1.2.0", false),
            ("1.2.0 (aaa)", "1.2.0 (bbb)", false),
            ("1.2.0 (bbb)", "1.2.0 (bbb)", true),
            ("1.2.0 (ccc)", "1.2.0 (bbb)", true),
            ("1.2.0 (ccc)", "1.2.0 (ddd)", false),
            ("nightly", "1.2.0 (ddd)", true),
            ("", "1.0", false),
        ] {
            assert_eq!(
                has_the_fix(build, (fixed, 100), &first_seen),
                expected,
                "{build} after {fixed}"
            );
        }
    }
}
