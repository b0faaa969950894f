//! One turn at one save: finds a head with no verdict, replays the next stretch of it, and stores how that went.

use std::cmp::Reverse;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use anyhow::{Result, anyhow};
use sunstone_store::Mark;
use sunstone_store::transfer::{self, Block, Tip};
use sunstone_sync::api::{Finding, Verdict};
use sunstone_sync::keys::{TipKind, TipName};
use sunstone_sync::push::Flaw;
use sunstone_sync::replica::{Fetched, Gap, Replica};
use tokio::runtime::Handle;

use super::listing::{Listing, SaveListing, StoredVerdict, VerdictName, blank};
use super::queue::Task;
use crate::reader::Reader;
use crate::service::Service;
use crate::worker::Pool;
use crate::worker::saves::Replayed;
use crate::{accounts, findings};

/// A longer log goes to the back of the queue after this many segments, which is about two hours of the mine.
const SEGMENTS_A_TURN: usize = 8;
/// How many earlier verdicts are tried for a state to go on from.
const MOST_CHECKPOINTS: usize = 4;
/// How many heads that cannot be read are passed over in a turn.
const MOST_HEADS: usize = 20;
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(2);

pub struct Verifier {
    pub service: &'static Service,
    pub workers: &'static Pool,
    pub runtime: Handle,
}

impl Verifier {
    pub fn run(&self) {
        loop {
            let task = self.service.queue.take();
            let (account, save) = (task.account, task.save);
            let outcome = catch_unwind(AssertUnwindSafe(|| self.take_turn(&task)))
                .map_err(|_| anyhow!("it panicked"));
            match outcome {
                Ok(Ok(false)) => {}
                Ok(Ok(true)) => self.service.queue.add_again(task),
                Ok(Err(error)) => {
                    tracing::error!(%account, %save, error = format!("{error:#}"), "a save will be replayed later");
                    std::thread::sleep(PAUSE_AFTER_FAILURE);
                    self.service.queue.add_again(task);
                }
                Err(error) => tracing::error!(%account, %save, %error, "a save was not replayed"),
            }
            self.service.queue.finish(account);
        }
    }

    fn list(&self, task: &Task, folder: &str) -> Result<SaveListing> {
        let folder = format!(
            "{}/saves/{}/{folder}",
            accounts::folder(task.account),
            task.save
        );
        Ok(
            Listing::of(&self.runtime.block_on(self.service.bucket.list(&folder))?)
                .0
                .remove(&task.save)
                .unwrap_or_default(),
        )
    }

    /// Returns whether there is more to do.
    fn take_turn(&self, task: &Task) -> Result<bool> {
        if task.is_a_report {
            return findings::make(
                self.service,
                (self.workers, &self.runtime),
                task.account,
                task.save,
            )
            .map(|()| false);
        }
        let (service, reader, mut listing) = (
            self.service,
            Reader {
                service: self.service,
                runtime: self.runtime.clone(),
                account: task.account,
            },
            self.list(task, "tips")?,
        );
        let heads = listing.heads();
        let replica = Replica::new(&reader, task.save, listing.names.iter().copied());
        let mut job = Job {
            verifier: self,
            task,
            replica,
            has_segments: false,
        };
        let waiting: Vec<_> = heads
            .iter()
            .filter(|it| listing.verdict(it, service.build).is_none())
            .collect();
        let mut has_more = false;
        for head in waiting.iter().take(MOST_HEADS) {
            // One that has not all arrived is left until the next push.
            if let Some((name, stored)) = job.replay(head, &listing.verdicts)? {
                self.runtime
                    .block_on(service.bucket.create(&name.key, stored.encode()?))?;
                name.progress
                    .is_none()
                    .then(|| self.announce(task, &stored.verdict));
                has_more = name.progress.is_some() || waiting.len() > 1;
                listing.verdicts.push(name);
                break;
            }
        }
        let is_needed = |it: &VerdictName| match listing.verdict(&it.tip, service.build) {
            // Another build's is left to its own server, in case both are running.
            Some(_) if heads.contains(&it.tip) => it.progress.is_none(),
            _ if it.progress.is_some() => {
                has_more
                    && listing
                        .verdicts
                        .iter()
                        .all(|other| other.tip != it.tip || other.progress <= it.progress)
            }
            _ => has_more || heads.contains(&it.tip),
        };
        let unneeded: Vec<_> = listing
            .verdicts
            .iter()
            .filter(|it| !is_needed(it))
            .map(|it| it.key.clone())
            .collect();
        if !unneeded.is_empty() {
            self.runtime.block_on(service.bucket.remove(unneeded))?;
        }
        Ok(has_more)
    }

    fn announce(&self, task: &Task, verdict: &Verdict) {
        let (metrics, name) = (&self.service.metrics, verdict.verdict.name());
        metrics.verdicts.get_or_create(&[("verdict", name)]).inc();
        metrics
            .verdict_delay_seconds
            .observe(task.since.elapsed().as_secs_f64());
        if verdict.verdict != Finding::Verified {
            let tick = verdict.tick.map(|it| it.0);
            tracing::warn!(account = %task.account, save = %task.save, verdict = name, tick, "a save is not verified");
        }
    }
}

struct Job<'a> {
    verifier: &'a Verifier,
    task: &'a Task,
    replica: Replica<'a>,
    /// Most pushes go on from the last, and need no listing of segments.
    has_segments: bool,
}

impl Job<'_> {
    fn list_segments(&mut self) -> Result<()> {
        if !std::mem::replace(&mut self.has_segments, true) {
            self.verifier
                .list(self.task, "segments")?
                .names
                .into_iter()
                .for_each(|it| self.replica.add(it));
        }
        Ok(())
    }

    fn passes(&mut self, head: &TipName, mark: &Mark) -> Result<bool> {
        if self.replica.passes(head, mark)?.is_none() {
            self.list_segments()?;
        }
        Ok(self.replica.passes(head, mark)? == Some(true))
    }

    /// Returns the furthest verdict that the head's history goes through, if it is a state to go on from or holds for good.
    fn earlier(&mut self, head: &TipName, names: &[VerdictName]) -> Result<Option<StoredVerdict>> {
        let (service, reach) = (self.verifier.service, |it: &VerdictName| {
            it.progress.unwrap_or(it.tip.records)
        });
        let mut names: Vec<_> = names
            .iter()
            .filter(|it| reach(it) <= head.records)
            .collect();
        names.sort_by_key(|it| (Reverse(reach(it)), it.tip.device != head.device));
        for name in names.into_iter().take(MOST_CHECKPOINTS) {
            let Some(stored) = self
                .verifier
                .runtime
                .block_on(StoredVerdict::read(&service.bucket, name))?
            else {
                continue;
            };
            let is_of_use = match stored.verdict.verdict {
                Finding::Pending | Finding::Verified => {
                    transfer::read_block(&stored.checkpoint).is_ok_and(|it| it.end == stored.end)
                }
                // A failure past the last step, such as a timer that is missing, may be made good by the next.
                _ => {
                    name.build == service.build
                        && stored.end.records > 0
                        && stored.verdict.seq.is_none_or(|it| it < stored.end.records)
                }
            };
            if is_of_use && self.passes(head, &stored.end)? {
                return Ok(Some(stored));
            }
        }
        Ok(None)
    }

    /// The next blocks after a mark of the head's history, and whether they reach its end.
    fn blocks_after(&mut self, head: &TipName, mark: &Mark) -> Fetched<(Vec<Block>, bool)> {
        let absent = || Gap {
            what: "a part of it".to_owned(),
            flaw: Flaw::Absent,
        };
        let chain = self.replica.chain(head);
        let later = &chain[chain.partition_point(|it| it.records <= mark.records)..];
        let pieces = match self.replica.pieces(later)? {
            Ok(pieces) => pieces,
            Err(gap) => return Ok(Err(gap)),
        };
        if pieces.first().map_or(head.records, |it| it.start.records) <= mark.records {
            return Ok(Ok((pieces, true)));
        }
        self.list_segments()?;
        let Some(mut names) = self
            .replica
            .segments_before(&chain[0])
            .filter(|_| chain[0].kind == TipKind::Full)
        else {
            return Ok(Err(absent()));
        };
        names.retain(|it| it.records > mark.records);
        let is_last = names.len() <= SEGMENTS_A_TURN;
        let segments = self
            .replica
            .segments(&names[..names.len().min(SEGMENTS_A_TURN)])?;
        Ok(segments.map(|it| (if is_last { [it, pieces].concat() } else { it }, is_last)))
    }

    /// Returns `None` if the head's history cannot be read.
    fn replay(
        &mut self,
        head: &TipName,
        verdicts: &[VerdictName],
    ) -> Result<Option<(VerdictName, StoredVerdict)>> {
        let (task, build) = (self.task, self.verifier.service.build);
        let name = |progress| VerdictName::new(task.account, task.save, *head, build, progress);
        let without_state = |verdict, end| {
            Some((
                name(None),
                StoredVerdict {
                    verdict,
                    end,
                    checkpoint: Vec::new(),
                },
            ))
        };
        let unreadable = |gap: Gap| {
            let verdict = Verdict {
                problem: Some(gap.to_string()),
                ..blank(task.save, head, Finding::Unsupported)
            };
            without_state(verdict, Mark::default()).filter(|_| gap.flaw == Flaw::TooNew)
        };
        let tip = match self.replica.push(head)? {
            Ok(push) => push.header.tip,
            Err(gap) => return Ok(unreadable(gap)),
        };
        let earlier = self.earlier(head, verdicts)?;
        if let Some(failed) = earlier
            .as_ref()
            .filter(|it| !matches!(it.verdict.verdict, Finding::Pending | Finding::Verified))
        {
            return Ok(without_state(
                Verdict {
                    tip: head.to_string(),
                    records: head.records,
                    ..failed.verdict.clone()
                },
                failed.end,
            ));
        }
        let start = earlier.as_ref().map_or(Mark::default(), |it| it.end);
        let (blocks, is_last) = match self.blocks_after(head, &start)? {
            Ok(found) => found,
            Err(gap) => return Ok(unreadable(gap)),
        };
        let end = match blocks.last().filter(|_| !is_last) {
            Some(last) => Tip::after(last.end),
            None => tip,
        };
        let checkpoint = earlier.as_ref().map(|it| it.checkpoint.as_slice());
        let Replayed {
            finding,
            tick,
            seq,
            problem,
            base,
            checkpoint,
        } = self.verifier.workers.replay(checkpoint, &blocks, end)?;
        let progress = (finding == Finding::Verified && !is_last).then_some(end.mark.records);
        let verdict = Verdict {
            tick,
            seq,
            problem,
            base: earlier.map_or(base, |it| it.verdict.base),
            ..blank(
                task.save,
                head,
                if progress.is_some() {
                    Finding::Pending
                } else {
                    finding
                },
            )
        };
        Ok(Some((
            name(progress),
            StoredVerdict {
                verdict,
                end: end.mark,
                checkpoint: checkpoint.0,
            },
        )))
    }
}
