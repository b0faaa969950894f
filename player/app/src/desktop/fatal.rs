//! Shows a fatal error to someone who started the game by a click, and has no terminal.

use rfd::{MessageDialog, MessageLevel};

/// A Windows program without a console borrows that of the shell that started it. Returns whether its messages still go nowhere.
#[cfg(windows)]
pub fn lacks_console() -> bool {
    use std::os::windows::io::AsRawHandle;

    _ = winsafe::AttachConsole(winsafe::PidParent::Parent);
    std::io::stderr().as_raw_handle().is_null()
}

#[cfg(not(windows))]
pub fn lacks_console() -> bool {
    false
}

pub fn show(title: &str, message: &str) {
    MessageDialog::new()
        .set_level(MessageLevel::Error)
        .set_title(title)
        .set_description(message)
        .show();
}
