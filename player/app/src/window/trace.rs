//! `--trace`: lines on standard output that let a script follow the game, its menus and its saving.

use std::io::Write;

use sunstone_canvas::Rect;
use sunstone_engine::Tick;
use sunstone_store::Cursor;

use crate::client::Client;

#[derive(Default)]
pub struct Trace {
    /// The tick and what is acknowledged, while a game is open.
    game: Option<(Tick, (u64, Tick))>,
    /// How many games have been opened.
    games_opened: u32,
    watched: Option<Cursor>,
    page: (&'static str, Vec<(String, Rect)>),
}

/// Prints a line and ignores errors, so that a closed pipe does not stop the game.
pub fn say(line: std::fmt::Arguments<'_>) {
    _ = writeln!(std::io::stdout(), "{line}");
}

impl Trace {
    pub fn update(&mut self, client: &Client) {
        if std::mem::replace(&mut self.games_opened, client.games_opened) != client.games_opened {
            self.game = None;
        }
        self.game = client.play.as_ref().map(|play| {
            let session = &play.session;
            let (end, now, status) = (session.end(), session.now(), session.status());
            let (tick, acknowledged) = self.game.unwrap_or_else(|| {
                say(format_args!(
                    "resume {} {} {}",
                    end.records, now.0, end.head
                ));
                (now, (0, Tick(0)))
            });
            if tick != now {
                say(format_args!("tick {}", now.0));
            }
            let (records, through) = (status.acknowledged.records, status.through);
            if acknowledged != (records, through) {
                say(format_args!("ack {records} {}", through.0));
            }
            (now, (records, through))
        });
        let watched = client.viewer().and_then(|it| it.cursor());
        if let Some(cursor) = watched.filter(|it| Some(*it) != self.watched) {
            say(format_args!("watch {} {}", cursor.tick.0, cursor.records));
        }
        self.watched = watched;
        let (name, targets) = client.page();
        if (name, targets) != (self.page.0, &self.page.1) {
            self.page = (name, targets.to_vec());
            for (label, area) in targets {
                let (x, y) = area.middle();
                say(format_args!("target {x} {y} {}", label.escape_debug()));
            }
            say(format_args!("page {name}"));
        }
    }
}
