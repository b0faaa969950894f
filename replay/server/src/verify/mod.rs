//! Replays what has been pushed, on from the last verified state, and stores a verdict beside each head.
//!
//! All that is to be done can be read from the bucket, so the queue may be lost.

mod job;
pub mod listing;
mod queue;

use std::time::Duration;

use anyhow::Result;
use sunstone_sync::id::Id;
use tokio::runtime::Handle;

use self::job::Verifier;
use self::listing::Listing;
pub use self::queue::Queue;
use crate::service::Service;
use crate::worker::{self, Budget};
use crate::{accounts, findings};

#[derive(clap::Args)]
pub struct VerifyOptions {
    /// How many saves are replayed at once, each in a process of its own. With 0, another server must do it [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(..=1_024))]
    verifiers: Option<u16>,
    #[command(flatten)]
    pub budget: Budget,
    /// How often the whole bucket is searched for saves with no verdict, from the start on. 0 is never
    #[arg(long, value_name = "N", default_value_t = 24)]
    sweep_hours: u16,
}

pub fn start(service: &'static Service, options: &VerifyOptions) {
    let count = options.verifiers.map_or_else(
        || std::thread::available_parallelism().map_or(1, usize::from),
        usize::from,
    );
    let workers: &'static _ = Box::leak(Box::new(worker::Pool::new(count, options.budget)));
    // Most of a job is waiting for the bucket, so there are more threads than processes.
    for _ in 0..4 * count {
        let verifier = Verifier {
            service,
            workers,
            runtime: Handle::current(),
        };
        std::thread::spawn(move || verifier.run());
    }
    if count == 0 {
        service.queue.close();
    }
    let hours = u64::from(options.sweep_hours);
    tokio::spawn(async move {
        for hour in 0.. {
            if hours > 0 && hour % hours == 0 {
                _ = sweep(service).await.inspect_err(|error| {
                    tracing::error!(error = format!("{error:#}"), "a sweep failed")
                });
            }
            tokio::time::sleep(Duration::from_secs(3600)).await;
            service.forget_old_counts();
        }
    });
}

/// Queues every save that lacks a verdict and every report that is not examined, and finishes any deletion of an account that was cut off.
async fn sweep(service: &Service) -> Result<()> {
    let bucket = &service.bucket;
    for account in accounts::being_deleted(bucket).await? {
        accounts::finish_deleting(bucket, account).await?;
    }
    for account in bucket
        .folders("accounts")
        .await?
        .iter()
        .filter_map(|it| it.parse::<Id>().ok())
    {
        Listing::of(&bucket.list(&accounts::folder(account)).await?)
            .queue_unverified(service, account);
        service.queue.wait_for_room().await;
    }
    findings::sweep(service).await
}
