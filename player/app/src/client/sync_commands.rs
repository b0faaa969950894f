//! What the screens of sync ask for: choosing a remote, looking after the account, and sending reports.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sunstone_sync::{RemoteError, Server};

use super::Client;
use super::screens::sync::SyncCommand;
use super::screens::sync::forms::{JoinCode, LONGEST_TYPED, RecoveryCode};
use super::screens::{Command, Screen};
use super::task::Cancel;
use crate::desktop::FileChoice;
use crate::replace_file::replace_file;
use crate::sync::{Link, link};
use crate::ui::text_field::TextField;

const WAITING: &str = "Waiting for the server…";
/// It names the report of a crash that ended the program, until the next start offers to send that.
const CRASH_FILE: &str = "last-crash.txt";
pub(super) const REPORT_CONTENTS: &str = "It has this whole game, a screenshot, any note of yours, your display settings and the version. \
                                          Whoever runs the server can replay it, and sees which account it is from.";

impl Client {
    pub(super) fn run_sync_command(&mut self, command: SyncCommand) {
        let (data, name) = (self.library.data.clone(), self.app.name);
        match command {
            SyncCommand::Show => self.show(Screen::Sync),
            SyncCommand::ShowFolderForm => {
                self.show(Screen::SyncFolder(TextField::new("", LONGEST_TYPED)))
            }
            SyncCommand::ShowServerForm { is_joining } => {
                let server = self
                    .syncer
                    .link()
                    .map_or(self.app.server.to_owned(), Link::place);
                let texts = &[&server, ""][..1 + usize::from(is_joining)];
                self.show(Screen::SyncServer(
                    texts
                        .iter()
                        .map(|it| TextField::new(it, LONGEST_TYPED))
                        .collect(),
                ));
            }
            SyncCommand::PickFolder => self.pick_folder(),
            SyncCommand::UseFolder(typed) => {
                self.relink(move || Ok((Some(Link::choose_folder(&data, &typed, name)?), None)))
            }
            SyncCommand::UseServer { url, code } => self.relink(move || {
                Link::choose_server(&data, &url, code.as_deref())
                    .map(|(link, code)| (Some(link), code))
            }),
            SyncCommand::NoteCode => self.start_task(
                ("Saving", "Waiting for the disk…", Cancel::Never),
                move || link::set_code_noted(&data, true),
                |client, ()| {
                    client.syncer.is_code_noted = true;
                    client.back_to_sync();
                    Ok(())
                },
            ),
            SyncCommand::CopyCode(code) => self.copy_text(code, "The code"),
            SyncCommand::CheckNow => {
                (
                    self.syncer.wants_check,
                    self.syncer.has_run,
                    self.syncer.trouble,
                ) = (true, false, None);
                self.syncer.schedule.hurry();
            }
            SyncCommand::AddDevice => self.ask_server(Server::new_join_code, |client, it| {
                let server = client.syncer.link().map(Link::place).unwrap_or_default();
                client.show(Screen::JoinCode(JoinCode {
                    code: it.code,
                    server,
                    minutes: it.expires_in_seconds.unwrap_or(0).div_ceil(60),
                }));
            }),
            SyncCommand::ShowDevices => self.ask_server(Server::account, |client, it| {
                client.show(Screen::Devices(it))
            }),
            SyncCommand::AskToUnlink(device) => {
                let words = format!(
                    "{} will no longer reach this account. The saves that it has stay on \
                        it. If someone else may know your recovery code, make a new one too.",
                    device.name
                );
                self.ask(
                    "Unlink that device?",
                    &words,
                    [
                        ("Keep it", Command::Close),
                        ("Unlink it", SyncCommand::Unlink(device).into()),
                    ],
                );
            }
            SyncCommand::Unlink(device) => self.ask_server(
                move |it| it.unlink(device.id).and_then(|()| it.account()),
                |client, it| {
                    client.back_to_sync();
                    client.show(Screen::Devices(it));
                },
            ),
            SyncCommand::AskForNewCode => {
                let answers = [
                    ("Not now", Command::Close),
                    ("Make one", SyncCommand::NewCode.into()),
                ];
                self.ask(
                    "Make a new recovery code?",
                    "The old one then stops working. Your devices stay linked.",
                    answers,
                );
            }
            SyncCommand::NewCode => self.ask_server(
                move |server| {
                    server
                        .new_recovery_code()
                        .and_then(|it| link::set_code_noted(&data, false).map(|()| it))
                },
                |client, it| {
                    client.syncer.is_code_noted = false;
                    client.back_to_sync();
                    client.show_recovery_code(it.code);
                },
            ),
            SyncCommand::AskToTurnOff => {
                let (title, answer, rest) = match self.is_on_a_server() {
                    true => (
                        "Unlink this device?",
                        "Unlink it",
                        "The account stays too. To join it again you need its recovery code, or another of its devices.",
                    ),
                    false => (
                        "Turn sync off?",
                        "Turn it off",
                        "So do the copies in the folder.",
                    ),
                };
                self.ask(
                    title,
                    &format!("Your saves stay here. {rest}"),
                    [
                        ("Not now", Command::Close),
                        (answer, SyncCommand::TurnOff.into()),
                    ],
                );
            }
            SyncCommand::TurnOff => self.turn_off(),
            SyncCommand::AskToDeleteAccount => {
                let words = "The server forgets every save and report of yours, and all your devices \
                    are unlinked. This cannot be undone. The saves on each machine stay.";
                self.ask(
                    "Delete the account?",
                    words,
                    [
                        ("Keep it", Command::Close),
                        ("Delete it all", SyncCommand::DeleteAccount.into()),
                    ],
                );
            }
            SyncCommand::DeleteAccount => {
                let server = self.server();
                self.relink(move || {
                    server?
                        .delete_account()
                        .and_then(|()| Link::forget(&data))
                        .map(|()| (None, None))
                });
            }
            SyncCommand::OfferReport(path) => self.offer_report("Send the report?", path),
            SyncCommand::SendReport(path) => self.queue_report(path),
        }
    }

    pub(super) fn is_on_a_server(&self) -> bool {
        matches!(self.syncer.link(), Some(Link::Server(_)))
    }

    fn server(&self) -> Result<Server> {
        self.syncer.link().context("sync is off")?.server()
    }

    fn show_recovery_code(&mut self, code: String) {
        let server = self.syncer.link().map(Link::place).unwrap_or_default();
        self.show(Screen::RecoveryCode(RecoveryCode::new(code, server)));
    }

    fn back_to_sync(&mut self) {
        if let Some(index) = self
            .screens
            .iter()
            .position(|it| matches!(it.0, Screen::Sync))
        {
            self.screens.truncate(index + 1);
        }
    }

    fn ask_server<T: Send + 'static>(
        &mut self,
        ask: impl FnOnce(&Server) -> Result<T> + Send + 'static,
        then: fn(&mut Self, T),
    ) {
        let server = self.server();
        self.start_task(
            ("Sync", WAITING, Cancel::Forgets),
            move || ask(&server?),
            move |client, answer| {
                then(client, answer);
                Ok(())
            },
        );
    }

    /// `change` returns the new remote, and a new account's recovery code.
    fn relink(
        &mut self,
        change: impl FnOnce() -> Result<(Option<Link>, Option<String>)> + Send + 'static,
    ) {
        self.start_task(
            ("Sync", "One moment…", Cancel::Never),
            change,
            |client, (link, code)| {
                client.syncer.connect(&client.library, link)?;
                client.back_to_sync();
                client.screens.pop();
                client.show(Screen::Sync);
                code.into_iter()
                    .for_each(|it| client.show_recovery_code(it));
                Ok(())
            },
        );
    }

    /// It works offline too. The token is then only forgotten, and the account goes on listing the device.
    fn turn_off(&mut self) {
        let (data, link) = (self.library.data.clone(), self.syncer.link().cloned());
        self.relink(move || {
            if let Some(Link::Server(credentials)) = link {
                match Server::new(&credentials)?.unlink(credentials.device()?) {
                    Err(error) if !error.is::<RemoteError>() => return Err(error),
                    _ => {}
                }
            }
            Link::forget(&data).map(|()| (None, None))
        });
    }

    fn pick_folder(&mut self) {
        let desktop = self.desktop.clone();
        self.start_task(
            (
                "Choose a folder",
                super::files::IN_A_DIALOG,
                Cancel::Forgets,
            ),
            move || Ok(desktop.choose_folder()),
            |client, choice| {
                match (choice, client.screens.last_mut()) {
                    (FileChoice::Chosen(path), Some((Screen::SyncFolder(field), focus))) => {
                        (*field, focus.index) =
                            (TextField::new(&path.to_string_lossy(), LONGEST_TYPED), 2)
                    }
                    (FileChoice::NoDialog, _) => {
                        client.remark("This desktop has no file dialog, so type the path")
                    }
                    _ => {}
                }
                Ok(())
            },
        );
    }

    fn offer_report(&mut self, title: &str, path: PathBuf) {
        self.ask(
            title,
            REPORT_CONTENTS,
            [
                ("Not now", Command::Close),
                ("Send it", SyncCommand::SendReport(path).into()),
            ],
        );
    }

    fn queue_report(&mut self, path: PathBuf) {
        let waiting = link::outbox(&self.library.data).join(path.file_name().unwrap_or_default());
        let work = move || {
            Ok(replace_file(
                &waiting,
                fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?,
            )?)
        };
        self.start_task(
            ("Sending", "Waiting for the disk…", Cancel::Never),
            work,
            |client, ()| {
                client.screens.pop();
                client.syncer.schedule.hurry();
                client.remark("Your report goes as soon as the server can be reached");
                Ok(())
            },
        );
    }

    pub(super) fn remember_crash(&self, report: &Path) {
        if self.is_on_a_server() {
            // The program is ending, and has already said where the report is.
            _ = replace_file(
                &self.library.data.join(CRASH_FILE),
                report.display().to_string(),
            );
        }
    }

    pub(super) fn offer_last_crash(&mut self) {
        let file = self.library.data.join(CRASH_FILE);
        let report = fs::read_to_string(&file)
            .ok()
            .map(PathBuf::from)
            .filter(|_| fs::remove_file(&file).is_ok());
        if let Some(report) = report.filter(|it| it.is_file() && self.is_on_a_server()) {
            self.offer_report("The game crashed last time. Send the report?", report);
        }
    }
}
