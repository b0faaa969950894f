//! The game goes on while the disk does not answer.

use std::sync::mpsc;
use std::time::Duration;

use super::faulty_disk::FaultyDisk;
use super::saves::{self, Orchard, RIPEN_TICKS, SEED};
use crate::Session;

#[test]
fn nothing_but_a_flush_waits_for_a_disk_that_has_stalled() {
    let disk = FaultyDisk::holding(&saves::Files::new(), 0);
    let mut session = Session::<Orchard>::create(disk.save(), SEED, RIPEN_TICKS).unwrap();
    session.flush().unwrap();
    let (before, stall, (done, played)) = (session.end(), disk.drive(), mpsc::channel());
    let game = std::thread::spawn(move || {
        for plot in (0..200).map(|it| it % 4) {
            session.send(plot).unwrap();
            session.advance_to(session.now().after(60u32)).unwrap();
        }
        session.bookmark("Here").unwrap();
        done.send(session.status().acknowledged).unwrap();
        session
    });
    // The limit only turns a hang into a failure.
    let acknowledged = played.recv_timeout(Duration::from_secs(120));
    drop(stall);
    assert_eq!(acknowledged, Ok(before));
    let mut session = game.join().unwrap();
    session.flush().unwrap();
    assert!(session.status().acknowledged == session.end() && session.end() != before);
}
