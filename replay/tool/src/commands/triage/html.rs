//! `triage --html`: the console's pages, as files.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use sunstone_plugin::report::SCREENSHOT;
use sunstone_qa::pages::{self, ASSETS, GroupView, OPENING, ReportPage, Site};
use sunstone_qa::triage::{Inbox, Listed};
use sunstone_store::Archive;

use super::Paths;
use crate::commands::frame::{Camera, Look};
use crate::sources::Save;
use crate::{games, output};

const INDEX: &str = "index.html";
const FRAME: &str = "frame.png";

pub struct Folder(PathBuf);

fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let written = path
        .parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(path, bytes));
    written.with_context(|| format!("could not write {path:?}"))
}

fn site(root: &'static str) -> Site<'static> {
    Site {
        program: games::program().name,
        root,
        served: None,
    }
}

fn is_a_page(path: &Path) -> bool {
    fs::read(path).is_ok_and(|it| it.starts_with(OPENING.as_bytes()))
}

impl Folder {
    /// Fails unless it is absent or empty, or has the pages of an earlier run.
    pub fn claim(path: &Path) -> Result<Self> {
        let is_free = !path.exists() || path.read_dir().is_ok_and(|mut it| it.next().is_none());
        ensure!(
            is_free || is_a_page(&path.join(INDEX)),
            "{path:?} exists and is not a folder that `triage` made, so it is left alone; choose another name"
        );
        Ok(Self(path.to_owned()))
    }

    pub fn holds(&self, path: &Path) -> bool {
        self.0
            .canonicalize()
            .is_ok_and(|ours| path.canonicalize().is_ok_and(|it| it.starts_with(ours)))
    }

    pub fn index(&self) -> PathBuf {
        self.0.join(INDEX)
    }

    pub fn reproduction(&self, signature: &str, extension: &str) -> PathBuf {
        self.0
            .join("groups")
            .join(signature)
            .join(format!("{signature}.{extension}"))
    }

    pub fn write(
        &self,
        (reports, healthy): (&[Listed], usize),
        groups: &[GroupView<'_>],
        paths: &Paths,
    ) -> Result<()> {
        // The pages may be passed on, and a folder's name may be someone's.
        let named = |it: &Listed| Listed {
            name: paths[&it.id]
                .0
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            ..it.clone()
        };
        let reports = Vec::from_iter(reports.iter().map(named));
        let inbox = Inbox {
            healthy,
            ..Inbox::of(&reports)
        };
        let groups = Vec::from_iter(
            inbox
                .groups
                .iter()
                .zip(groups)
                .map(|(group, it)| GroupView {
                    group,
                    reproduction: it.reproduction,
                    status: None,
                }),
        );
        write(
            &self.index(),
            pages::inbox(&site(""), &inbox, &groups, 0).into_string(),
        )?;
        ASSETS
            .iter()
            .try_for_each(|(name, _, text)| write(&self.0.join(name), text))?;
        groups.iter().try_for_each(|it| self.write_group(it))?;
        let shown = &reports;
        let bar = output::progress("drawing", shown.len() as u64);
        shown
            .par_iter()
            .inspect(|_| bar.inc(1))
            .try_for_each(|it| self.write_report(it, &paths[&it.id].0))?;
        self.remove_others(
            "groups",
            groups
                .iter()
                .map(|it| it.group.finding.signature.as_str())
                .collect(),
        )?;
        self.remove_others("reports", shown.iter().map(|it| it.id.as_str()).collect())
    }

    fn write_group(&self, view: &GroupView<'_>) -> Result<()> {
        let file = |extension| self.reproduction(&view.group.finding.signature, extension);
        write(
            &file("").with_file_name(INDEX),
            pages::group(&site("../../"), view).into_string(),
        )?;
        view.reproduction
            .iter()
            .try_for_each(|it| write(&file("sunlog"), &it.bundle.0))?;
        match view.reproduction.and_then(|it| it.scenario.as_ref()) {
            Some(scenario) => write(&file("toml"), scenario),
            // An earlier one's base has just been replaced.
            None if file("toml").exists() => Ok(fs::remove_file(file("toml"))?),
            None => Ok(()),
        }
    }

    fn write_report(&self, report: &Listed, save: &Path) -> Result<()> {
        let (folder, mut page) = (
            self.0.join("reports").join(&report.id),
            ReportPage {
                report,
                has_frame: true,
                support_code: None,
                landmarks: None,
            },
        );
        let html = |page: &ReportPage<'_>| pages::report(&site("../../"), page).into_string();
        // The page is written last, so if it is as it would be, its pictures are there.
        if fs::read(folder.join(INDEX)).is_ok_and(|it| it == html(&page).as_bytes()) {
            return Ok(());
        }
        let log = Save::named(save).and_then(|it| it.open()).ok();
        log.iter()
            .filter_map(|it| it.attachment(SCREENSHOT))
            .try_for_each(|it| write(&folder.join(SCREENSHOT), it))?;
        // A game may have no renderer, or the fault may be in it.
        let draw = |log: &Archive| {
            Ok(Camera::new(log, &Look::default())?
                .shoot(&*games::replay(log)?.moment(report.examined.tick)?)
                .to_png()?)
        };
        let frame = log.and_then(|it| sunstone_qa::panics::guard(|| draw(&it)).ok());
        frame
            .iter()
            .try_for_each(|it| write(&folder.join(FRAME), it))?;
        page.has_frame = frame.is_some();
        write(&folder.join(INDEX), html(&page))
    }

    /// Removes the pages of what is no longer in the inbox. A file that someone else has put beside one stays.
    fn remove_others(&self, folder: &str, kept: BTreeSet<&str>) -> Result<()> {
        for entry in self.0.join(folder).read_dir().into_iter().flatten() {
            let (path, name) =
                entry.map(|it| (it.path(), it.file_name().to_string_lossy().into_owned()))?;
            if !kept.contains(name.as_str()) && is_a_page(&path.join(INDEX)) {
                for file in [
                    FRAME,
                    SCREENSHOT,
                    &format!("{name}.sunlog"),
                    &format!("{name}.toml"),
                    INDEX,
                ] {
                    _ = fs::remove_file(path.join(file));
                }
                _ = fs::remove_dir(path);
            }
        }
        Ok(())
    }
}
