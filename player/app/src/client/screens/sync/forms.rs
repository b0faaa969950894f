//! The screens of sync that take or show text: a folder, a server, and the two kinds of code.

use sunstone_canvas::{Canvas, Colour, Font, Rect};

use super::SyncCommand;
use crate::client::screens::Command;
use crate::ui::Ui;
use crate::ui::text_field::TextField;

pub const LONGEST_TYPED: usize = 1_000;

fn bottom_row(room: Rect) -> Rect {
    Rect::new(room.x, room.bottom() - 22, room.width, 21)
}

pub fn folder(path: &mut TextField, ui: &mut Ui<'_>) -> Option<Command> {
    let room = ui.board(Rect::centred(360, 164), "Use a folder");
    let is_typed = ui.field(
        ("Folder", "Its whole path"),
        path,
        Rect::new(room.x, room.y + 14, room.width, 19),
        0,
    );
    let words = "Your saves are copied there, and any that it has come here. Whoever can read the \
        folder can watch your games, and see this machine's name.";
    ui.canvas
        .paragraph(room.x, room.y + 39, room.width, words, Colour::MUTED);
    match ui.buttons(
        &["Choose a folder…", "Keep copies there"],
        bottom_row(room),
        1,
    ) {
        Some("Choose a folder…") => Some(SyncCommand::PickFolder.into()),
        pressed if pressed.is_some() || is_typed => {
            Some(SyncCommand::UseFolder(path.text().to_owned()).into())
        }
        _ => ui.form_footer(room).then_some(Command::Close),
    }
}

/// The fields are the address, and for joining the code.
pub fn server(fields: &mut [TextField], ui: &mut Ui<'_>) -> Option<Command> {
    let (title, button) = if fields.len() > 1 {
        ("Join or restore", "Join the account")
    } else {
        ("New account", "Make the account")
    };
    let room = ui.board(Rect::centred(360, 138 + 38 * fields.len() as i32), title);
    let labels = [
        ("Server", "Such as saves.example.org"),
        ("Code", "From Add a device, or your recovery code"),
    ];
    let mut is_typed = false;
    for ((field, label), line) in fields.iter_mut().zip(labels).zip(0..) {
        is_typed |= ui.field(
            label,
            field,
            Rect::new(room.x, room.y + 14 + 38 * line, room.width, 19),
            line,
        );
    }
    let words = "Your saves are sent, with every move, their names and bookmarks, when you played, and this \
                 machine's name. Whoever runs the server can replay them. No name or email is \
                 asked for, and you can delete it all.";
    ui.canvas.paragraph(
        room.x,
        room.y + 1 + 38 * fields.len() as i32,
        room.width,
        words,
        Colour::CREAM,
    );
    if !ui.button(button, bottom_row(room), 2) && !is_typed {
        return ui.form_footer(room).then_some(Command::Close);
    }
    if let Some(empty) = fields.iter().position(|it| it.text().trim().is_empty()) {
        ui.focus.index = empty;
        return None;
    }
    Some(
        SyncCommand::UseServer {
            url: fields[0].text().to_owned(),
            code: fields.get(1).map(|it| it.text().to_owned()),
        }
        .into(),
    )
}

/// Twice as large as other text, and three groups to a line, since one misread letter loses an account.
fn draw_code(code: &str, area: Rect, ui: &mut Ui<'_>) {
    ui.canvas.well(area);
    let groups: Vec<_> = code.split('-').take(6).collect();
    let mut small = Canvas::sized(area.width / 2 - 2, area.height / 2 - 2);
    let ((width, height), top) = (
        small.size(),
        (small.size().1 - Font::LINE * groups.len().div_ceil(3) as i32) / 2,
    );
    small.dim(Colour::NIGHT, 1.0);
    for (line, row) in groups.chunks(3).zip(0..) {
        small.text_centred(
            width / 2,
            top + row * Font::LINE,
            &line.join(" - "),
            Font::Body,
            Colour::GOLD,
        );
    }
    for (x, y) in (0..2 * height).flat_map(|y| (0..2 * width).map(move |x| (x, y))) {
        ui.canvas.paste(
            (area.x + 2 + x, area.y + 2 + y),
            &small,
            Rect::new(x / 2, y / 2, 1, 1),
        );
    }
}

pub struct RecoveryCode {
    pub code: String,
    server: String,
    pub typed: TextField,
    is_wrong: bool,
}

impl RecoveryCode {
    pub fn new(code: String, server: String) -> Self {
        Self {
            code,
            server,
            typed: TextField::new("", 40),
            is_wrong: false,
        }
    }

    pub fn run(&mut self, ui: &mut Ui<'_>) -> Option<Command> {
        let room = ui.board(Rect::centred(360, 230), "Your recovery code");
        let words = "If this disk dies, only this code gets your saves back. Write it down with the \
            server's address, away from this machine. It is shown only now, and whoever has it \
            has your account.";
        ui.canvas
            .paragraph(room.x, room.y, room.width, words, Colour::CREAM);
        draw_code(
            &self.code,
            Rect::new(room.x + 28, room.y + 42, room.width - 56, 56),
            ui,
        );
        ui.canvas.text_centred(
            room.middle().0,
            room.y + 101,
            &Font::Body.fit(&self.server, room.width),
            Font::Body,
            Colour::GOLD,
        );
        let field = Rect::new(room.x, room.y + 131, 110, 19);
        let is_typed = ui.field(
            ("Type its last four, to show that you have it", ""),
            &mut self.typed,
            field,
            0,
        );
        if self.is_wrong {
            ui.canvas.text(
                field.right() + 8,
                field.y + 4,
                "Those are not its last four.",
                Font::Body,
                Colour::AMBER,
            );
        }
        let pressed = ui.buttons(&["I have written it down", "Copy it"], bottom_row(room), 1);
        if pressed == Some("Copy it") {
            return Some(SyncCommand::CopyCode(self.code.clone()).into());
        }
        if pressed.is_none() && !is_typed {
            return ui.form_footer(room).then_some(Command::Close);
        }
        let typed = self
            .typed
            .text()
            .trim()
            .to_uppercase()
            .replace('O', "0")
            .replace(['I', 'L'], "1")
            .replace('U', "V");
        self.is_wrong = typed.len() < 4 || !self.code.ends_with(&typed);
        (!self.is_wrong).then(|| SyncCommand::NoteCode.into())
    }
}

pub struct JoinCode {
    pub code: String,
    pub server: String,
    pub minutes: u64,
}

impl JoinCode {
    pub fn run(&self, ui: &mut Ui<'_>) -> Option<Command> {
        let room = ui.board(Rect::centred(360, 190), "Add a device");
        let words = "On the other machine, go to Settings, Sync, and Join or restore with a code. Give it this server and code.";
        ui.canvas
            .paragraph(room.x, room.y, room.width, words, Colour::CREAM);
        ui.canvas.text_centred(
            room.middle().0,
            room.y + 32,
            &Font::Body.fit(&self.server, room.width),
            Font::Body,
            Colour::GOLD,
        );
        draw_code(
            &self.code,
            Rect::new(room.x + 90, room.y + 48, room.width - 180, 34),
            ui,
        );
        ui.canvas.text_centred(
            room.middle().0,
            room.y + 88,
            &format!("It works once, within {} minutes.", self.minutes),
            Font::Body,
            Colour::MUTED,
        );
        match ui.buttons(&["Done", "Copy it"], bottom_row(room), 0) {
            Some("Copy it") => Some(SyncCommand::CopyCode(self.code.clone()).into()),
            pressed => (pressed.is_some() | ui.footer(room, &[])).then_some(Command::Close),
        }
    }
}
