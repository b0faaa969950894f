//! `audit --against`: matches each save with an entry of a manifest. The chain decides, and a name only says whom to blame.
//!
//! A save **holds** an entry if its log has had that head, and starts from the same state. Each entry needs a save of its own.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sunstone_engine::Digest;

use crate::commands::batch::Report;
use crate::commands::manifest::{Entry, Manifest};
use crate::commands::parallel::Done;
use crate::output::{self, Output, Verdict};
use crate::sources::{Save, Share};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Unchanged,
    Continued,
    New,
    Rewritten,
    Missing,
}

const NAMES: [&str; 5] = ["unchanged", "continued", "new", "rewritten", "missing"];

/// A save as the audit found it.
#[derive(Serialize, Deserialize)]
pub struct Found {
    pub entry: Entry,
    /// Whether it starts at a genesis, from the state that the game starts with.
    pub has_plain_start: bool,
}

/// What one save has to do with the manifest. Entries are given by their positions.
pub struct Held {
    found: Option<Entry>,
    /// The entry of its own name.
    own: Option<usize>,
    /// The entries that it holds, the longest first.
    entries: Vec<usize>,
    is_in_a_store: bool,
}

pub struct Index<'a> {
    manifest: &'a Manifest,
    /// The positions of the entries, in the order of their keys and of their heads.
    by_key: Vec<usize>,
    by_head: Vec<usize>,
    share: Option<Share>,
}

impl<'a> Index<'a> {
    pub fn of(manifest: &'a Manifest, share: Option<Share>) -> Result<Self> {
        if let Some(made) = manifest.header.share {
            ensure!(
                share == Some(made),
                "the manifest is of the share {made}, so give --share {made}"
            );
        }
        let (entries, all) = (&manifest.entries, || {
            Vec::from_iter(0..manifest.entries.len())
        });
        let (mut by_key, mut by_head) = (all(), all());
        by_key.sort_by_key(|&it| &entries[it].key);
        by_head.sort_by_key(|&it| entries[it].head);
        Ok(Self {
            manifest,
            by_key,
            by_head,
            share,
        })
    }

    fn entry(&self, position: usize) -> &'a Entry {
        &self.manifest.entries[position]
    }

    fn with_head(&self, head: Digest) -> impl Iterator<Item = usize> {
        let first = self
            .by_head
            .partition_point(|&it| self.entry(it).head < head);
        self.by_head[first..]
            .iter()
            .copied()
            .take_while(move |&it| self.entry(it).head == head)
    }

    /// Two folders that were attested together can each have a save of one key, and then the whole name decides.
    fn named_as(&self, save: &Save) -> Option<usize> {
        let first = self
            .by_key
            .partition_point(|&it| self.entry(it).key < save.key);
        let same = Vec::from_iter(
            self.by_key[first..]
                .iter()
                .copied()
                .take_while(|&it| self.entry(it).key == save.key),
        );
        same.iter()
            .copied()
            .find(|&it| same.len() == 1 || *self.entry(it).save == *save.name.to_string_lossy())
    }

    /// It reads the log again only if that does not end where its own entry does.
    pub fn look_up(&self, save: &Save, found: Option<Found>) -> Held {
        let (own, mut entries) = (self.named_as(save), Vec::new());
        if let Some(Found {
            entry,
            has_plain_start,
        }) = &found
        {
            entries.extend(self.with_head(entry.head));
            if let Some(log) = own
                .is_none_or(|it| !entries.contains(&it))
                .then(|| save.open().ok())
                .flatten()
            {
                // Damage is in the audit's report, and what lies past it is not held.
                _ = log.for_each_mark(|mark| {
                    entries.extend(
                        self.with_head(mark.head)
                            .filter(|_| mark.records < entry.records),
                    )
                });
            }
            entries.retain(|&it| *has_plain_start || self.entry(it).start == entry.start);
            entries.sort_by_key(|&it| Reverse((self.entry(it).records, self.entry(it).ticks)));
        }
        Held {
            found: found.map(|it| it.entry),
            own,
            entries,
            is_in_a_store: save.is_in_a_store(),
        }
    }
}

pub struct Comparison<'a> {
    index: &'a Index<'a>,
    is_matched: Vec<bool>,
    /// The saves that cannot be judged until all have been seen.
    waiting: Vec<(Done<Report>, Held)>,
    counts: [u64; 5],
}

impl<'a> Comparison<'a> {
    pub fn new(index: &'a Index<'a>) -> Self {
        Self {
            index,
            is_matched: vec![false; index.manifest.entries.len()],
            waiting: Vec::new(),
            counts: [0; 5],
        }
    }

    fn judge(
        &mut self,
        mut done: Done<Report>,
        outcome: Outcome,
        position: Option<usize>,
    ) -> Done<Report> {
        self.counts[outcome as usize] += 1;
        let (name, entry) = (
            NAMES[outcome as usize],
            position.map(|it| self.index.entry(it)),
        );
        let Ok(report) = &mut done.outcome else {
            return done;
        };
        report.json["against"] = name.into();
        report.json["attested"] = json!(entry.map(|it| json!({ "save": it.save, "records": it.records, "ticks": it.ticks, "head": it.head })));
        let was = entry
            .filter(|it| *it.save != *done.name.to_string_lossy())
            .map(|it| format!(" as {:?}", it.save))
            .unwrap_or_default();
        let reach = entry
            .map(|it| format!("{} records through {}", it.records, it.ticks))
            .unwrap_or_default();
        let words = match outcome {
            Outcome::Unchanged => format!("unchanged since it was attested{was}"),
            Outcome::Continued => format!("continued from the {reach} that were attested{was}"),
            Outcome::New => "new since the manifest".to_owned(),
            Outcome::Rewritten => {
                format!("REWRITTEN: it does not have the {reach} that were attested{was}")
            }
            Outcome::Missing => format!("MISSING: no save has the {reach} that were attested"),
        };
        if outcome >= Outcome::Rewritten {
            (report.verdict, report.json["ok"]) =
                (report.verdict.max(Verdict::Finding), false.into());
            report.words = [
                words,
                report.words.replacen("ok: ", "its bytes are whole: ", 1),
            ]
            .join("\n  ")
            .trim_end()
            .to_owned();
        } else {
            report.words += &format!("\n  {words}");
        }
        done
    }

    fn settle(&mut self, done: Done<Report>, held: &Held, position: usize) -> Done<Report> {
        self.is_matched[position] = true;
        let entry = self.index.entry(position);
        let is_the_same = held
            .found
            .as_ref()
            .is_some_and(|it| it.head == entry.head && it.ticks <= entry.ticks);
        self.judge(
            done,
            if is_the_same {
                Outcome::Unchanged
            } else {
                Outcome::Continued
            },
            Some(position),
        )
    }

    /// Returns the report if it can be printed now.
    pub fn add(&mut self, mut done: Done<Report>, held: Held) -> Option<Done<Report>> {
        if let Some(report) = done
            .outcome
            .as_mut()
            .ok()
            .filter(|it| it.verdict == Verdict::CouldNotRun)
        {
            // It is there, and nothing more is known.
            held.own
                .into_iter()
                .for_each(|it| self.is_matched[it] = true);
            report.json["against"] = ().into();
            return Some(done);
        }
        match held
            .own
            .filter(|it| held.entries.contains(it) && !self.is_matched[*it])
        {
            Some(own) => Some(self.settle(done, &held, own)),
            None => {
                self.waiting.push((done, held));
                None
            }
        }
    }

    /// Returns the reports that were held back, and then one for each entry that no save has.
    pub fn finish(&mut self) -> Vec<Done<Report>> {
        let (mut waiting, mut judged, mut unmatched) =
            (std::mem::take(&mut self.waiting), Vec::new(), Vec::new());
        // One that holds few entries chooses first, so that a longer game of the same seed does not take its only one.
        waiting.sort_by_key(|it| it.1.entries.len());
        for (done, held) in waiting {
            match held
                .entries
                .iter()
                .copied()
                .find(|&it| !self.is_matched[it])
            {
                Some(position) => judged.push(self.settle(done, &held, position)),
                None => unmatched.push((done, held)),
            }
        }
        unmatched.sort_by_key(|it| it.1.own.is_none());
        let mut lost = BTreeMap::<_, Vec<_>>::new();
        for position in (0..self.is_matched.len())
            .filter(|&it| !self.is_matched[it] && self.is_in_the_share(it))
        {
            let entry = self.index.entry(position);
            lost.entry((entry.game.as_str(), entry.seed.as_str()))
                .or_default()
                .push(position);
        }
        for (done, held) in unmatched {
            let blamed = self.blamed(&held, &lost);
            blamed.into_iter().for_each(|it| self.is_matched[it] = true);
            judged.push(self.judge(
                done,
                if blamed.is_some() {
                    Outcome::Rewritten
                } else {
                    Outcome::New
                },
                blamed,
            ));
        }
        judged.sort_by(|a, b| a.name.cmp(&b.name));
        for position in Vec::from_iter(
            (0..self.is_matched.len())
                .filter(|&it| !self.is_matched[it] && self.is_in_the_share(it)),
        ) {
            let report = Report {
                verdict: Verdict::Finding,
                json: json!({ "ok": false, "findings": [] }),
                words: String::new(),
            };
            let done = Done {
                name: self.index.entry(position).save.clone().into(),
                is_a_log: true,
                outcome: Ok(report),
                seconds: 0.0,
            };
            judged.push(self.judge(done, Outcome::Missing, Some(position)));
        }
        judged
    }

    fn is_in_the_share(&self, position: usize) -> bool {
        self.index
            .share
            .is_none_or(|it| it.has_key(&self.index.entry(position).key))
    }

    /// Returns the entry that a save with no match has taken the place of: that of its name, or else a lost one of its seed.
    fn blamed(&self, held: &Held, lost: &BTreeMap<(&str, &str), Vec<usize>>) -> Option<usize> {
        let game = held
            .found
            .as_ref()
            .map(|it| (it.game.as_str(), it.seed.as_str()));
        // A copy of the old game elsewhere does not excuse it. But a store names whichever branch is the longest as the save.
        let is_replaced = |&own: &usize| {
            let entry = self.index.entry(own);
            !held.entries.contains(&own)
                && (!self.is_matched[own]
                    || (!held.is_in_a_store && game == Some((&entry.game, &entry.seed))))
        };
        let of_its_seed = || {
            lost.get(&game?)?
                .iter()
                .copied()
                .find(|&it| !self.is_matched[it] && held.entries.is_empty() && !held.is_in_a_store)
        };
        held.own.filter(is_replaced).or_else(of_its_seed)
    }

    pub fn print_summary(&self, out: &mut Output) -> Result<()> {
        let Manifest { header, signed, .. } = self.index.manifest;
        let about = format!("manifest of {} is signed by {signed}", header.made_at);
        if out.is_json() {
            output::note(format_args!("the {about}"));
        }
        let counts = Vec::from_iter(
            self.counts
                .iter()
                .zip(NAMES)
                .map(|(count, name)| format!("{count} {name}")),
        );
        out.narrate(format_args!(
            "Against the manifest: {}\nThe {about}.",
            counts.join(", ")
        ))
    }
}
