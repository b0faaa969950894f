//! `desktop-entry`: puts the game in a freedesktop.org desktop's menu, and makes it open `.sunlog` files.

use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use directories::BaseDirs;

use crate::App;
use crate::replace_file::replace_file;

const MIME_TYPE: &str = "application/x-sunlog";

/// Escapes text for a value in a desktop entry.
fn value(text: &str) -> String {
    text.replace('\\', r"\\")
        .replace('\n', r"\n")
        .replace('\r', r"\r")
        .replace('\t', r"\t")
}

/// Quotes a path as one argument of `Exec`.
fn argument(path: &Path) -> Result<String> {
    let text = path
        .to_str()
        .with_context(|| format!("a desktop entry is UTF-8, and {path:?} is not"))?;
    let escaped = ['\\', '"', '`', '$']
        .iter()
        .fold(text.to_owned(), |text, it| {
            text.replace(*it, &format!("\\{it}"))
        });
    Ok(value(&format!("\"{}\"", escaped.replace('%', "%%"))))
}

fn entry(app: &App, data_dir: Option<&Path>) -> Result<String> {
    let mut command = argument(&std::env::current_exe()?)?;
    if let Some(folder) = data_dir {
        command += &format!(" --data-dir {}", argument(&std::path::absolute(folder)?)?);
    }
    let (name, title, about) = (
        value(app.name),
        value(app.title),
        value(app.games[0].info.motto),
    );
    Ok(format!(
        "[Desktop Entry]\nType=Application\nName={title}\nComment={about}\nIcon={name}\n\
         Exec={command} --error-dialog %f\nTerminal=false\nCategories=Game;\n\
         MimeType={MIME_TYPE};\nStartupWMClass={name}\n"
    ))
}

/// A bundle is known by its name, or by its first bytes if that has been changed.
fn mime_package() -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{MIME_TYPE}">
    <comment>Saved game and replay</comment>
    <glob pattern="*.sunlog"/>
    <magic><match type="string" offset="0" value="SUNM"/></magic>
  </mime-type>
</mime-info>
"#
    )
}

/// Writes or removes the entry, the file type and the icon, for this user. Returns what to print.
pub fn install(app: &App, data_dir: Option<&Path>, removes: bool) -> Result<String> {
    ensure!(
        !cfg!(any(windows, target_os = "macos")),
        "desktop entries are for Linux and the BSDs; here, choose this program under a .sunlog file's Open With"
    );
    let folders = BaseDirs::new().context("there is no home folder")?;
    let (share, name, mut report) = (folders.data_dir(), app.name, String::new());
    let files = [
        (
            format!("applications/{name}.desktop"),
            entry(app, data_dir)?.into_bytes(),
        ),
        (
            format!("mime/packages/{name}.xml"),
            mime_package().into_bytes(),
        ),
        (
            format!("icons/hicolor/256x256/apps/{name}.png"),
            app.draw_icon(16).to_png()?,
        ),
    ];
    for (path, bytes) in files.map(|(path, bytes)| (share.join(path), bytes)) {
        let (verb, outcome) = match removes {
            true => ("Removed", std::fs::remove_file(&path)),
            false => ("Wrote", replace_file(&path, bytes)),
        };
        if !(removes
            && outcome
                .as_ref()
                .is_err_and(|it| it.kind() == ErrorKind::NotFound))
        {
            outcome.with_context(|| format!("could not change {path:?}"))?;
            report += &format!("{verb} {path:?}\n");
        }
    }
    if report.is_empty() {
        return Ok("There was no desktop entry.\n".to_owned());
    }
    for (tool, folder) in [
        ("update-mime-database", "mime"),
        ("update-desktop-database", "applications"),
    ] {
        let ran = Command::new(tool)
            .arg(share.join(folder))
            .stderr(Stdio::null())
            .status();
        if !ran.is_ok_and(|it| it.success()) {
            app.note(format_args!(
                "{tool} is missing or failed, so the desktop may not know what opens .sunlog files"
            ));
        }
    }
    Ok(report)
}
