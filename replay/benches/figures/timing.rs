//! Clocks, percentiles, and lines of the report.

use std::fmt::Display;
use std::time::Instant;

use anyhow::Result;

/// Returns the result of `work`, and the seconds that it took.
pub fn timed<T, E: Into<anyhow::Error>>(work: impl FnOnce() -> Result<T, E>) -> Result<(T, f64)> {
    let start = Instant::now();
    let outcome = std::hint::black_box(work()).map_err(Into::into)?;
    Ok((outcome, start.elapsed().as_secs_f64()))
}

/// Seconds, in ascending order.
pub struct Times(Vec<f64>);

impl Times {
    pub fn new(mut seconds: Vec<f64>) -> Self {
        seconds.sort_by(f64::total_cmp);
        Self(seconds)
    }

    /// Times `runs` calls of `work`. Dropping its result is not timed.
    pub fn of<T>(runs: usize, mut work: impl FnMut(usize) -> Result<T>) -> Result<Self> {
        (0..runs)
            .map(|run| Ok(timed(|| work(run))?.1))
            .collect::<Result<_>>()
            .map(Self::new)
    }

    pub fn percentile(&self, percent: usize) -> f64 {
        self.0[(self.0.len() * percent).div_ceil(100).max(1) - 1]
    }

    pub fn median(&self) -> f64 {
        self.percentile(50)
    }
}

impl Display for Times {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [median, p99, most] = [50, 99, 100].map(|it| self.percentile(it) * 1e3);
        write!(
            f,
            "median {median:.2} ms, p99 {p99:.2} ms, most {most:.2} ms"
        )
    }
}

pub fn report(what: impl Display, figure: impl Display) {
    println!("  {:<58} {figure}", what.to_string());
}
