//! The screens of sync: where saves are copied to, and the account.

pub mod apart;
pub mod forms;

use sunstone_canvas::{Canvas, Colour, Font, Rect};
use sunstone_sync::api::{Account, Device};
use sunstone_sync::codes::support_code;

use super::Command;
use super::card::ago;
use crate::controls::Action;
use crate::sync::{Link, Syncer};
use crate::ui::Ui;

const WHY_SYNC: &str = "Keep a copy of every save somewhere else. Then you can play on from any \
    of your machines, and a dead disk costs half a minute.\n\
    A folder can be on a second disk or a NAS, or be one that Dropbox or Syncthing carries. \
    Nothing leaves this machine until you choose.";

/// What a screen asks of sync.
#[derive(Clone)]
pub enum SyncCommand {
    Show,
    ShowFolderForm,
    ShowServerForm { is_joining: bool },
    PickFolder,
    UseFolder(String),
    UseServer { url: String, code: Option<String> },
    NoteCode,
    CopyCode(String),
    CheckNow,
    AddDevice,
    ShowDevices,
    AskToUnlink(Device),
    Unlink(Device),
    AskForNewCode,
    NewCode,
    AskToTurnOff,
    TurnOff,
    AskToDeleteAccount,
    DeleteAccount,
    OfferReport(std::path::PathBuf),
    SendReport(std::path::PathBuf),
}

impl From<SyncCommand> for Command {
    fn from(command: SyncCommand) -> Self {
        Self::Sync(command)
    }
}

/// One line on how sync stands.
pub fn headline(syncer: &Syncer) -> (&'static str, Colour) {
    match (syncer.link(), &syncer.trouble) {
        (None, None) => ("Your saves are only on this disk", Colour::MUTED),
        (_, Some(trouble)) if trouble.is_offline => ("Offline. Sync will catch up", Colour::AMBER),
        (_, Some(_)) => ("Sync has a problem", Colour::AMBER),
        _ if syncer.is_fetching() => ("Fetching play from another device…", Colour::CREAM),
        _ if !syncer.has_run => ("Syncing…", Colour::CREAM),
        _ if syncer.waiting.is_some() => ("A save has not all arrived", Colour::AMBER),
        _ if !syncer.is_code_noted => ("You have no recovery code yet", Colour::AMBER),
        _ => ("✓ Your saves are safe elsewhere", Colour::GREEN),
    }
}

pub fn draw_warning(syncer: &Syncer, canvas: &mut Canvas) {
    let (words, colour) = headline(syncer);
    canvas.text_outlined(5, Canvas::HEIGHT - 14, words, Font::Body, colour);
}

pub fn draw_headline(syncer: &Syncer, canvas: &mut Canvas) {
    let (words, colour) = headline(syncer);
    let is_to_be_seen_to = colour == Colour::MUTED
        || (colour == Colour::AMBER && syncer.trouble.as_ref().is_none_or(|it| !it.is_offline));
    let words = format!(
        "{words}{}",
        if is_to_be_seen_to {
            ". See Settings, Sync"
        } else {
            ""
        }
    );
    canvas.text_outlined(
        Canvas::WIDTH - 5 - Font::Body.width(&words),
        Canvas::HEIGHT - 14,
        &words,
        Font::Body,
        colour,
    );
}

/// Returns what the screen says when all is well, and its rows of buttons.
fn contents(syncer: &Syncer) -> (String, Vec<Vec<(&'static str, SyncCommand)>>) {
    use SyncCommand::*;
    match syncer.link() {
        None => (
            WHY_SYNC.to_owned(),
            vec![
                vec![("Use a folder", ShowFolderForm)],
                vec![
                    (
                        "New account on a server",
                        ShowServerForm { is_joining: false },
                    ),
                    (
                        "Join or restore with a code",
                        ShowServerForm { is_joining: true },
                    ),
                ],
            ],
        ),
        Some(Link::Folder(_)) => (
            "Choose the same folder on your other machines. Play is copied every half \
             minute, and fetched at the title screen."
                .to_owned(),
            vec![
                vec![("Sync and check now", CheckNow)],
                vec![("Turn sync off", AskToTurnOff)],
            ],
        ),
        Some(Link::Server(_)) if syncer.trouble.as_ref().is_some_and(|it| it.is_unlinked) => (
            String::new(),
            vec![
                vec![(
                    "Join again with a code",
                    ShowServerForm { is_joining: true },
                )],
                vec![("Turn sync off", TurnOff)],
            ],
        ),
        Some(Link::Server(_)) => (
            match syncer.is_code_noted {
                true => "Play is sent every half minute, and fetched at the title screen.",
                false => {
                    "Without a recovery code, a dead disk loses the account. \
                          Make a new one, and write it down."
                }
            }
            .to_owned(),
            vec![
                vec![
                    ("Sync and check now", CheckNow),
                    ("New recovery code", AskForNewCode),
                ],
                vec![("Add a device", AddDevice), ("Your devices", ShowDevices)],
                vec![
                    ("Unlink this device", AskToTurnOff),
                    ("Delete the account", AskToDeleteAccount),
                ],
            ],
        ),
    }
}

pub fn run(syncer: &Syncer, ui: &mut Ui<'_>) -> Option<Command> {
    let (about, rows) = contents(syncer);
    let cause = syncer
        .trouble
        .as_ref()
        .map(|it| &it.words)
        .or(syncer.waiting.as_ref());
    let (about, ink) = cause.map_or((about, Colour::CREAM), |it| {
        (format!("The cause: {it}."), Colour::AMBER)
    });
    let mut lines = Font::Body.wrap(&about, 336);
    lines.truncate(7);
    // It keeps its size when a short trouble comes or goes, so that no button moves under the pointer.
    let words_height = if matches!(syncer.link(), Some(Link::Server(_))) {
        46
    } else {
        36
    } + Font::LINE * lines.len().max(3) as i32;
    let room = ui.board(
        Rect::centred(360, 54 + words_height + 24 * rows.len() as i32),
        "Sync",
    );
    let (words, colour) = headline(syncer);
    ui.canvas.text(room.x, room.y, words, Font::Body, colour);
    let place = syncer
        .link()
        .map(|it| Font::Body.fit(&it.place(), room.width));
    place.iter().for_each(|it| {
        ui.canvas
            .text(room.x, room.y + 15, it, Font::Body, Colour::GOLD)
    });
    if let Some(Link::Server(credentials)) = syncer.link()
        && let Ok(account) = credentials.account()
    {
        ui.canvas.text_right(
            room.right(),
            room.y + words_height - 12,
            &format!("Support code: {}", support_code(account)),
            Font::Body,
            Colour::MUTED,
        );
    }
    ui.canvas.paragraph(
        room.x,
        room.y + if place.is_some() { 30 } else { 18 },
        room.width,
        &lines.join("\n"),
        ink,
    );
    let top = room.y + words_height;
    let mut chosen = None;
    for (row, line) in rows.into_iter().zip(0..) {
        let labels: Vec<_> = row.iter().map(|it| it.0).collect();
        let pressed = ui.buttons(
            &labels,
            Rect::new(room.x, top + 24 * line + 2, room.width, 21),
            line,
        );
        chosen = chosen.or(row
            .into_iter()
            .find(|it| Some(it.0) == pressed)
            .map(|it| it.1.into()));
    }
    chosen.or(ui
        .footer(room, &[(Action::USE, "Choose")])
        .then_some(Command::Close))
}

pub fn devices(account: &Account, ui: &mut Ui<'_>) -> Option<Command> {
    let room = ui.board(Rect::centred(360, 210), "Your devices");
    let used = format!(
        "The account holds {:.1} of {} MB.",
        account.used_bytes as f64 / 1e6,
        account.limit_bytes / 1_000_000
    );
    ui.canvas
        .text(room.x, room.y, &used, Font::Body, Colour::CREAM);
    let name = |it: &Device| {
        format!(
            "{}{}",
            if it.name.is_empty() {
                "A device"
            } else {
                &it.name
            },
            if it.id == account.device {
                " (this one)"
            } else {
                ""
            }
        )
    };
    let (labels, mut chosen): (Vec<_>, _) = (account.devices.iter().map(name).collect(), None);
    let list = Rect::new(room.x, room.y + 18, room.width, room.height - 20);
    ui.canvas.well(list);
    ui.list(
        list.inset(2),
        &labels,
        17,
        |canvas, index, area, response| {
            let device = &account.devices[index];
            canvas.row(area, response.has_focus);
            canvas.text(
                area.x + 12,
                area.y + 2,
                &Font::Body.fit(&labels[index], area.width - 140),
                Font::Body,
                Colour::CREAM,
            );
            canvas.text_right(
                area.right() - 6,
                area.y + 2,
                &format!("linked {}", ago(device.linked_at)),
                Font::Body,
                Colour::MUTED,
            );
            if response.is_chosen {
                chosen = Some(
                    if device.id == account.device {
                        SyncCommand::AskToTurnOff
                    } else {
                        SyncCommand::AskToUnlink(device.clone())
                    }
                    .into(),
                );
            }
        },
    );
    chosen.or(ui
        .footer(room, &[(Action::USE, "Unlink")])
        .then_some(Command::Close))
}
