//! Slow work leaves the window alive, and can be cancelled.

use std::fs::File;

use sunstone_app::KeyCode::*;

use super::*;

impl Player {
    /// Presses a key, and goes on drawing until the work that it starts has a screen.
    fn press_and_see_work(&mut self, key: KeyCode) -> &mut Self {
        self.client.press(Button::Key(key), "", false).unwrap();
        while self.page() != "working" {
            assert!(self.client.is_working());
            self.client.poll().unwrap();
            self.picture();
        }
        self
    }
}

/// A save that cannot be opened until the file is dropped, as if a tool were reading it.
fn with_a_held_save() -> (Player, File) {
    let mut player = Player::at_title();
    let lock = File::open(
        player
            .new_game("Held", "1")
            .home
            .path()
            .join("saves/1/lock"),
    )
    .unwrap();
    lock.lock_shared().unwrap();
    (player, lock)
}

#[test]
fn a_slow_opening_shows_itself_and_can_be_cancelled_or_waited_for() {
    let (mut player, lock) = with_a_held_save();
    player
        .press_and_see_work(Enter)
        .look("working")
        .tap(&[Escape]);
    assert_eq!((player.page(), player.remark()), ("title", "Cancelled"));
    player.press_and_see_work(Enter);
    lock.unlock().unwrap();
    assert_eq!(
        (player.finish_work().page(), player.now()),
        ("game", Tick(60))
    );
}

#[test]
fn closing_the_window_cancels_the_work_and_quits() {
    let (mut player, _lock) = with_a_held_save();
    player
        .press_and_see_work(Enter)
        .client
        .ask_to_quit()
        .unwrap();
    assert!(player.finish_work().client.wants_to_quit);
}

#[test]
fn what_is_pressed_during_quick_work_counts_after_it_and_in_order() {
    let (mut player, desktop) = Player::with_desktop();
    let mut clipboard = desktop.clipboard.lock().unwrap();
    player.click("New game").client.set_modifiers(Modifiers {
        command: true,
        ..Modifiers::default()
    });
    player.client.press(Button::Key(KeyV), "v", false).unwrap();
    player.set_shifted(false).type_in(" two");
    clipboard.push_str("one");
    drop(clipboard);
    // Only a poll makes work count as slow, so this is time for the paste to end.
    std::thread::sleep(Duration::from_millis(500));
    assert_eq!(player.finish_work().typed(), "one two");
}
