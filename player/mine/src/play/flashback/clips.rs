//! Short stretches of the save's own log, read on another thread and then played a tick at a time.

use std::collections::{BTreeMap, VecDeque};
use std::sync::mpsc::{Receiver, Sender, channel};

use sunstone_app::Play;
use sunstone_engine::{Step, Tick};
use sunstone_mine::systems::flags;
use sunstone_mine::systems::journal::{Discovery, Entry};
use sunstone_mine::values::place::Place;
use sunstone_mine::values::region::Region;
use sunstone_mine::{Event, Mine};
use sunstone_store::{Archive, Error, Moment, RECENT_TICKS, Replay};

const SECOND: u64 = Tick::PER_SECOND as u64;

pub struct Clip {
    pub moment: Moment<Mine>,
    steps: VecDeque<Step<Mine>>,
    pub start: Tick,
    pub end: Tick,
}

impl Clip {
    /// It has as much of those seconds around `tick` as the log does.
    fn read(
        log: &Archive,
        replay: &Replay<'_, Mine>,
        tick: Tick,
        [before, after]: [u64; 2],
    ) -> Result<Self, Error> {
        let start = Tick(tick.0.saturating_sub(before * SECOND)).max(log.origin().tick.min(tick));
        let end = Tick(tick.0.saturating_add(after * SECOND)).min(log.through());
        let mut steps = VecDeque::new();
        for entry in replay.resume_by(start).1 {
            match entry?.step {
                step if step.tick > end => break,
                step if step.tick > start => steps.push_back(step),
                _ => {}
            }
        }
        Ok(Self {
            moment: replay.moment(start)?,
            steps,
            start,
            end,
        })
    }

    /// Returns false at its end.
    pub fn advance(&mut self) -> bool {
        let Moment {
            tick,
            state,
            recent,
            ..
        } = &mut self.moment;
        if *tick >= self.end {
            return false;
        }
        *tick = tick.after(1u32);
        for step in self
            .steps
            .drain(..self.steps.partition_point(|it| it.tick <= *tick))
        {
            if state.fold(&step).is_err() {
                self.end = *tick;
            }
            recent.extend(step.events.into_iter().map(|it| (step.tick, it)));
        }
        recent.retain(|it| tick.since(it.0) < RECENT_TICKS);
        true
    }
}

/// Each clip as it is ready, or why it could not be read.
pub type Clips = Receiver<Result<Clip, Error>>;

fn read_later(
    play: &Play<'_, Mine>,
    read: impl FnOnce(&Archive, &Sender<Result<Clip, Error>>) -> Result<(), Error> + Send + 'static,
) -> Clips {
    let ((sender, clips), open) = (channel(), play.session.archive_later());
    std::thread::spawn(move || {
        if let Err(error) = open().and_then(|log| read(&log, &sender)) {
            _ = sender.send(Err(error));
        }
    });
    clips
}

pub fn around(play: &Play<'_, Mine>, tick: Tick) -> Clips {
    read_later(play, move |log, sender| {
        _ = sender.send(Clip::read(log, &log.replay()?, tick, [4, 4]));
        Ok(())
    })
}

/// The first swing, and then each milestone: coming upon its landmark, or in a save from before those, arriving there.
pub fn of_the_descent(play: &Play<'_, Mine>) -> Clips {
    read_later(play, |log, sender| {
        let (replay, mut moments) = (log.replay::<Mine>()?, BTreeMap::new());
        for entry in replay.steps() {
            let step = entry?.step;
            for event in &step.events {
                match *event {
                    Event::Pickaxe(_) => _ = moments.entry(0).or_insert((step.tick, [1, 3])),
                    Event::Progress(flags::Event::MilestoneReached { depth }) => {
                        _ = moments.insert(depth.get(), (step.tick, [0, 3]))
                    }
                    Event::Progress(flags::Event::Discovered(Entry {
                        what: Discovery::Landmark(_),
                        place: Place::Floor(depth),
                        ..
                    })) if depth.is_milestone() => {
                        moments.insert(depth.get(), (step.tick, [1, 2]));
                    }
                    _ => {}
                }
            }
        }
        for (_, &(tick, seconds)) in moments.range(..=Region::FINALE) {
            if sender
                .send(Clip::read(log, &replay, tick, seconds))
                .is_err()
            {
                break;
            }
        }
        Ok(())
    })
}
