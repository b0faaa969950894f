//! Hours of the progress bot's play, with no log, which would take most of the time.

use sunstone_engine::{Bot, Cause, Seed, Simulation, Tick, Turn, View};
use sunstone_mine::bots::Progress;
use sunstone_mine::{Event, Mine};
use sunstone_store::{RECENT_TICKS, Session};

pub struct Rehearsal {
    game: Simulation<Mine>,
    bot: Progress,
    /// What the bot is about to do.
    pub turn: Turn<Mine>,
    pub recent: Vec<(Tick, Event)>,
}

impl Rehearsal {
    pub fn new(seed: u64) -> Self {
        let session = Session::<Mine>::in_memory(Seed(seed), Default::default()).unwrap();
        let game = Simulation::new(session.view().state.clone(), session.now());
        let mut bot = Progress::default();
        Self {
            turn: bot.turn(game.view()),
            game,
            bot,
            recent: Vec::new(),
        }
    }

    pub fn view(&self) -> View<'_, Mine> {
        self.game.view()
    }

    /// Plays at least one turn, and on until `is_there` holds.
    pub fn play_until(&mut self, is_there: impl Fn(&Self) -> bool) -> &Self {
        loop {
            let until = self.view().now.after(self.turn.wait_ticks);
            assert!(until < Tick(20 * 216_000), "the bot never got there");
            let sent = (self.turn.input).map(|it| self.game.run(Cause::Input(it)).unwrap());
            let timers = std::iter::from_fn(|| self.game.advance(until).unwrap());
            for step in sent.into_iter().chain(timers) {
                self.recent
                    .extend(step.events.into_iter().map(|it| (step.tick, it)));
            }
            self.recent.retain(|it| until.since(it.0) < RECENT_TICKS);
            self.turn = self.bot.turn(self.game.view());
            if is_there(self) {
                return self;
            }
        }
    }
}
