//! What one address or account may ask of the server. Each copy of the server counts by itself.

use std::collections::HashMap;
use std::hash::Hash;
use std::net::IpAddr;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use clap::value_parser;
use sunstone_sync::id::Id;
use tokio::sync::Semaphore;

use crate::refusal::{Answer, Refusal};

const MINUTE: Duration = Duration::from_secs(60);
const HOUR: Duration = Duration::from_secs(3600);
/// Many players can be behind one address, so it may make the requests of this many accounts.
const ACCOUNTS_AN_ADDRESS: u32 = 10;
/// All addresses together may guess at join codes as much as this many, so that a crowd of them gains little.
const GUESSING_ADDRESSES: u32 = 1_000;
const LARGE_BODIES_BYTES: usize = 96 << 20;

#[derive(clap::Args)]
pub struct LimitOptions {
    /// What one account may store
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = value_parser!(u32).range(1..))]
    pub account_megabytes: u32,
    /// From one account. An address may make ten times as many
    #[arg(long, value_name = "N", default_value_t = 6_000, value_parser = value_parser!(u32).range(1..))]
    requests_a_minute: u32,
    /// From one address
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = value_parser!(u32).range(1..))]
    accounts_an_hour: u32,
    /// Wrong codes from one address
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..))]
    guesses_an_hour: u32,
    /// How long a join code lasts
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = value_parser!(u32).range(1..=86_400))]
    pub join_code_seconds: u32,
    /// Take a client's address from the end of X-Forwarded-For, which a reverse proxy sets
    #[arg(long)]
    pub behind_proxy: bool,
}

/// Lets each key have `count` at once, and as many again in each `period`.
pub struct Rate<K> {
    period: Duration,
    cost: Duration,
    refusal: (&'static str, &'static str),
    /// When each key will have all of its allowance again, and the count of keys at which those that have are forgotten.
    full_at: Mutex<(HashMap<K, Instant>, usize)>,
}

impl<K: Hash + Eq> Rate<K> {
    fn new(count: u32, period: Duration, refusal: (&'static str, &'static str)) -> Self {
        Self {
            period,
            cost: period / count,
            refusal,
            full_at: Mutex::default(),
        }
    }

    pub fn take(&self, key: K) -> Answer<()> {
        let (now, (full_at, most)) = (
            Instant::now(),
            &mut *self.full_at.lock().unwrap_or_else(PoisonError::into_inner),
        );
        if full_at.len() > *most {
            full_at.retain(|_, it| *it > now);
            *most = 2 * full_at.len() + 1_000;
        }
        let time = full_at.entry(key).or_insert(now);
        let later = now.max(*time) + self.cost;
        if later > now + self.period {
            return Err(Refusal::too_many(
                self.refusal.0,
                self.refusal.1,
                later - (now + self.period),
            ));
        }
        *time = later;
        Ok(())
    }

    pub fn give_back(&self, key: &K) {
        if let Some(time) = self
            .full_at
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .0
            .get_mut(key)
        {
            *time = time.checked_sub(self.cost).unwrap_or(*time);
        }
    }
}

pub struct Limits {
    pub options: LimitOptions,
    pub by_address: Rate<IpAddr>,
    pub by_account: Rate<Id>,
    pub new_accounts: Rate<IpAddr>,
    pub guesses: Rate<IpAddr>,
    pub all_join_guesses: Rate<()>,
    /// A permit for each byte of the large bodies that are in memory.
    pub large_bodies: Semaphore,
}

impl Limits {
    pub fn new(options: LimitOptions) -> Self {
        let (requests, guesses) = (
            ("too_many_requests", "requests"),
            ("too_many_guesses", "wrong codes"),
        );
        Self {
            by_address: Rate::new(
                options
                    .requests_a_minute
                    .saturating_mul(ACCOUNTS_AN_ADDRESS),
                MINUTE,
                requests,
            ),
            by_account: Rate::new(options.requests_a_minute, MINUTE, requests),
            new_accounts: Rate::new(
                options.accounts_an_hour,
                HOUR,
                ("too_many_accounts", "new accounts from this address"),
            ),
            guesses: Rate::new(options.guesses_an_hour, HOUR, guesses),
            all_join_guesses: Rate::new(
                options.guesses_an_hour.saturating_mul(GUESSING_ADDRESSES),
                HOUR,
                guesses,
            ),
            large_bodies: Semaphore::new(LARGE_BODIES_BYTES),
            options,
        }
    }

    pub fn account_bytes(&self) -> u64 {
        u64::from(self.options.account_megabytes) * 1_000_000
    }
}
