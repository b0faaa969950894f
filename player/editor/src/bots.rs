//! Bots that play a tuning in the background, and report as they go.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::Sender;
use std::time::Duration;

use sunstone_app::client::job::Job;
use sunstone_engine::Seed;
use sunstone_mine::bots::pace::{self, Figure, Pacer, Run, Spread};
use sunstone_mine::content::tuning::Tuning;
use sunstone_mine::systems::balance::DESIGNED_DEPTH;

/// How many seeds can be chosen to be played.
const SEED_COUNTS: [usize; 3] = [3, 8, 20];
const PAUSE_CHECK: Duration = Duration::from_millis(50);

/// The games of one tuning. Dropping it stops them.
pub struct Trial {
    pub tuning: Tuning,
    /// One for each seed, from 1.
    pub runs: Vec<Run>,
    pub spreads: BTreeMap<Figure, Spread>,
    workers: Vec<Job<(usize, Run)>>,
    is_paused: Arc<AtomicBool>,
}

impl Trial {
    fn start(tuning: &Tuning, seeds: usize) -> Self {
        // Two tunings are played at once, and a core is left for the window where there is one to spare.
        let count =
            (std::thread::available_parallelism().map_or(0, |it| it.get() - 1) / 2).clamp(1, seeds);
        let is_paused = Arc::new(AtomicBool::new(false));
        let start = |first| {
            let (tuning, is_paused) = (tuning.clone(), Arc::clone(&is_paused));
            Job::start(move |to| play((first..seeds).step_by(count), &tuning, &is_paused, to))
        };
        let workers = (0..count).map(start).collect();
        Self {
            tuning: tuning.clone(),
            runs: vec![Run::default(); seeds],
            spreads: BTreeMap::new(),
            workers,
            is_paused,
        }
    }

    pub fn is_over(&self) -> bool {
        self.runs.iter().all(Run::is_over)
    }

    /// The deepest floor that every game which is still going has reached.
    pub fn depth(&self) -> u32 {
        self.runs
            .iter()
            .filter(|it| !it.is_over())
            .map(|it| it.deepest)
            .min()
            .unwrap_or(DESIGNED_DEPTH)
    }

    fn poll(&mut self, is_paused: bool) -> bool {
        self.is_paused.store(is_paused, Relaxed);
        let mut has_changed = false;
        for (index, run) in self
            .workers
            .iter_mut()
            .flat_map(|it| std::iter::from_fn(|| it.next_result()))
        {
            has_changed |= self.runs[index] != run;
            self.runs[index] = run;
        }
        if has_changed {
            self.spreads = pace::spreads(&self.runs);
        }
        has_changed
    }
}

/// A paused worker must go on to its next report, which is where it learns that it is not wanted.
impl Drop for Trial {
    fn drop(&mut self) {
        self.is_paused.store(false, Relaxed);
    }
}

/// Always plays the game that is furthest behind, so that the figures come in from the top down.
fn play(
    indices: impl Iterator<Item = usize>,
    tuning: &Tuning,
    is_paused: &AtomicBool,
    to: &Sender<(usize, Run)>,
) {
    let mut pacers: Vec<_> = indices
        .map(|it| {
            (
                it,
                Pacer::new(Seed(it as u64 + 1), tuning.clone(), DESIGNED_DEPTH),
            )
        })
        .collect();
    while let Some((index, pacer)) = pacers
        .iter_mut()
        .filter(|it| !it.1.run.is_over())
        .min_by_key(|it| it.1.run.deepest)
    {
        while is_paused.load(Relaxed) {
            std::thread::sleep(PAUSE_CHECK);
        }
        pacer.play_on();
        if to.send((*index, pacer.run.clone())).is_err() {
            return;
        }
    }
}

#[derive(Default)]
pub struct Bots {
    trials: Vec<Trial>,
    /// An index of [`SEED_COUNTS`].
    choice: usize,
}

impl Bots {
    pub fn seeds(&self) -> usize {
        SEED_COUNTS[self.choice]
    }

    /// Starts again with the next number of seeds.
    pub fn turn_seeds(&mut self) {
        self.choice = (self.choice + 1) % SEED_COUNTS.len();
        self.trials.clear();
    }

    pub fn of(&self, tuning: &Tuning) -> Option<&Trial> {
        self.trials.iter().find(|it| it.tuning == *tuning)
    }

    /// Has just these tunings played, and returns whether there is news. While paused, nothing is started or dropped.
    pub fn poll(&mut self, wanted: &[&Tuning], is_paused: bool) -> bool {
        let mut has_changed = false;
        if !is_paused {
            self.trials.retain(|it| wanted.contains(&&it.tuning));
            for tuning in wanted {
                if self.of(tuning).is_none() {
                    self.trials.push(Trial::start(tuning, self.seeds()));
                    has_changed = true;
                }
            }
        }
        self.trials.iter_mut().fold(has_changed, |has_changed, it| {
            it.poll(is_paused) | has_changed
        })
    }
}
