//! The real gilrs, libudev and evdev code, on a gamepad that umockdev makes up in user space. `.ci/gamepad` runs this.

use std::fs::File;
use std::io::Write;

use sunstone_mine::values::geometry::Direction;

use super::desktop::{Desktop, eventually};
use super::playing::once;

const DEVICE: &str = "P: /devices/virtual/input/input9/event9
N: input/event9
E: DEVNAME=/dev/input/event9
E: ID_INPUT_JOYSTICK=1
E: SUBSYSTEM=input
A: dev=13:73
";

// The codes of linux/input-event-codes.h that a wired Xbox 360 pad sends.
const KEY: u16 = 1;
const AXIS: u16 = 3;
const BUTTONS: [u16; 11] = [304, 305, 307, 308, 310, 311, 314, 315, 316, 317, 318];
const A: (u16, u16) = (KEY, 304);
const B: (u16, u16) = (KEY, 305);
const X: (u16, u16) = (KEY, 307);
const START: (u16, u16) = (KEY, 315);
const STICK_Y: (u16, u16) = (AXIS, 1);
const RIGHT_TRIGGER: (u16, u16) = (AXIS, 5);
const PAD_X: (u16, u16) = (AXIS, 16);
const PAD_Y: (u16, u16) = (AXIS, 17);
/// Each axis with its least and greatest value.
const AXES: [(u16, i32, i32); 8] = [
    (0, -32768, 32767),
    (1, -32768, 32767),
    (2, 0, 255),
    (3, -32768, 32767),
    (4, -32768, 32767),
    (5, 0, 255),
    (16, -1, 1),
    (17, -1, 1),
];

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|it| format!("{it:02X}")).collect()
}

/// What the pad answers when it is asked about itself.
fn ioctls() -> String {
    let bits = |codes: &[u16], length| {
        let mut bytes = vec![0u8; length];
        codes
            .iter()
            .for_each(|code| bytes[usize::from(code / 8)] |= 1 << (code % 8));
        format!("{length} {}", hex(&bytes))
    };
    let mut text = format!(
        "@DEV /dev/input/event9\nEVIOCGID 0 03005E048E021401\nEVIOCGBIT(1) {}\n",
        bits(&BUTTONS, 96)
    );
    text += &format!("EVIOCGBIT(3) {}\n", bits(&AXES.map(|it| it.0), 8));
    for (code, least, greatest) in AXES {
        text += &format!(
            "EVIOCGABS({code}) 0 {}\n",
            hex([0, least, greatest, 0, 0, 0]
                .map(i32::to_ne_bytes)
                .as_flattened())
        );
    }
    text
}

struct Pad(File);

impl Pad {
    fn set(&mut self, (kind, code): (u16, u16), value: i32) -> &mut Self {
        // An `input_event` with no time, and then the one that ends a report.
        let event = [
            &[0; 16][..],
            &kind.to_ne_bytes(),
            &code.to_ne_bytes(),
            &value.to_ne_bytes(),
            &[0; 24],
        ]
        .concat();
        self.0.write_all(&event).unwrap();
        self
    }

    fn tap(&mut self, control: (u16, u16), value: i32) -> &mut Self {
        self.set(control, value).set(control, 0)
    }
}

#[test]
#[ignore = "needs Xvfb and umockdev"]
fn a_gamepad_names_a_save_plays_and_quits() {
    let desktop = Desktop::start();
    std::fs::write(desktop.path("pad.umockdev"), DEVICE).unwrap();
    std::fs::write(desktop.path("pad.ioctl"), ioctls()).unwrap();
    desktop.output("mkfifo", "events");
    let mut pad = Pad(File::options()
        .read(true)
        .write(true)
        .open(desktop.path("events"))
        .unwrap());
    let mut command = desktop.command(
        "umockdev-run",
        "-d pad.umockdev -i /dev/input/event9=pad.ioctl -- sh -c",
    );
    command.arg(r#"ln -sf "$PWD/events" "$UMOCKDEV_DIR/dev/input/event9" && exec "$0" --data-dir data --seed 1 --trace"#).arg(super::GAME);
    let mut game = desktop.launch_by(command, false);
    // A pad counts only once the window has the focus, which a key that arrives shows.
    desktop.keys("key Return");
    game.wait_for("new_game");
    pad.tap(A, 1);
    game.wait_for("keyboard");
    pad.tap(PAD_Y, 1)
        .tap(A, 1)
        .tap(A, 1)
        .tap(X, 1)
        .tap(PAD_X, 1)
        .tap(STICK_Y, -30_000)
        .tap(A, 1)
        .tap(B, 1);
    pad.tap(PAD_Y, -1).tap(A, 1);
    game.wait_for("game");
    let save = desktop.path("data/saves/1");
    assert_eq!(
        std::fs::read_to_string(save.join("name.txt")).unwrap(),
        "Mb"
    );

    pad.set(STICK_Y, -30_000);
    once(&save, "the miner heads north", |state| {
        state.live().body.heading == Some(Direction::North)
    });
    pad.set(STICK_Y, 0).set(X, 1);
    once(&save, "the miner swings", |state| {
        state.live().swing.is_some()
    });
    pad.set(X, 0).tap(RIGHT_TRIGGER, 255);
    eventually("the trigger has asked for a spare sunstone", || {
        super::replay(&desktop, "events data/saves/1 --inputs")
            .contains("swap_sunstone")
            .then_some(())
    });
    pad.tap(START, 1).tap(PAD_Y, -1).tap(PAD_Y, -1).tap(A, 1);
    game.ends_well();
}
