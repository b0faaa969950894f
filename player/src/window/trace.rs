//! `--trace`: lines on standard output that let a script follow the game and its saving.

use std::io::Write;

use sunstone_core::Tick;
use sunstone_core::mine::Mine;
use sunstone_store::Session;

pub struct Trace {
    tick: Tick,
    acknowledged: (u64, Tick),
}

/// A script that has stopped listening is no reason to stop the game.
fn say(line: std::fmt::Arguments<'_>) {
    _ = writeln!(std::io::stdout(), "{line}");
}

impl Trace {
    pub fn begin(session: &Session<Mine>) -> Self {
        let (end, tick) = (session.end(), session.now());
        say(format_args!(
            "resume {} {} {}",
            end.records, tick.0, end.head
        ));
        Self {
            tick,
            acknowledged: (0, Tick(0)),
        }
    }

    pub fn screen(&self, name: &str) {
        say(format_args!("screen {name}"));
    }

    pub fn update(&mut self, session: &Session<Mine>) {
        if std::mem::replace(&mut self.tick, session.now()) != self.tick {
            say(format_args!("tick {}", self.tick.0));
        }
        let status = session.status();
        let (records, through) = (status.acknowledged.records, status.through);
        if std::mem::replace(&mut self.acknowledged, (records, through)) != self.acknowledged {
            say(format_args!("ack {records} {}", through.0));
        }
    }
}
