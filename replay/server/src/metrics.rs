//! What `/metrics` reports. No label holds anything that a client chose.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

pub struct Metrics {
    registry: Registry,
    pub requests: Family<[(&'static str, String); 3], Counter>,
    pub refusals: Family<[(&'static str, &'static str); 1], Counter>,
    pub request_seconds: Histogram,
    pub stored_bytes: Counter,
    pub verdicts: Family<[(&'static str, &'static str); 1], Counter>,
    pub verdict_delay_seconds: Histogram,
    pub saves_to_verify: Gauge,
}

impl Metrics {
    pub fn new() -> Self {
        let mut it = Self {
            registry: Registry::with_prefix("sunstone"),
            requests: Family::default(),
            refusals: Family::default(),
            request_seconds: Histogram::new(exponential_buckets(0.001, 4.0, 8)),
            stored_bytes: Counter::default(),
            verdicts: Family::default(),
            verdict_delay_seconds: Histogram::new([0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 60.0, 300.0]),
            saves_to_verify: Gauge::default(),
        };
        let registry = &mut it.registry;
        registry.register(
            "requests",
            "Requests that were answered",
            it.requests.clone(),
        );
        registry.register(
            "refusals",
            "Requests that were refused",
            it.refusals.clone(),
        );
        registry.register(
            "request_seconds",
            "The time to answer",
            it.request_seconds.clone(),
        );
        registry.register(
            "stored_bytes",
            "Bytes of saves and reports that were taken",
            it.stored_bytes.clone(),
        );
        registry.register("verdicts", "Verdicts that were stored", it.verdicts.clone());
        registry.register(
            "verdict_delay_seconds",
            "The time from a push to its verdict",
            it.verdict_delay_seconds.clone(),
        );
        registry.register(
            "saves_to_verify",
            "Saves and reports that are waiting to be replayed, or being replayed",
            it.saves_to_verify.clone(),
        );
        it
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        // Writing to a string cannot fail.
        _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}
