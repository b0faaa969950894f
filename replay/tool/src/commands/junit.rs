//! `--junit`: the results of a command, in the XML that CI systems show as tests.

use std::path::{Path, PathBuf};

use anyhow::Result;
use maud::{PreEscaped, html};
use sunstone_plugin::describe::escape_controls;

use crate::games;
use crate::output::{JUNIT, Verdict};

#[derive(clap::Args)]
pub struct Flag {
    /// Also write the results here as JUnit XML, for CI
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

pub struct Junit<'a> {
    path: &'a Path,
    command: &'static str,
}

pub struct Case {
    pub name: String,
    /// It is `None` for one that was passed over.
    pub verdict: Option<Verdict>,
    pub words: String,
    pub seconds: f64,
}

impl Flag {
    /// Fails before the work if the file cannot be replaced.
    pub fn open(&self, command: &'static str) -> Result<Option<Junit<'_>>> {
        let Some(path) = &self.junit else {
            return Ok(None);
        };
        JUNIT.check(path)?;
        Ok(Some(Junit { path, command }))
    }
}

/// XML cannot hold these characters even as entities.
fn xml_text(text: &str) -> String {
    escape_controls(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

impl Junit<'_> {
    pub fn write(&self, cases: &[Case]) -> Result<()> {
        let count = |verdict| cases.iter().filter(|it| it.verdict == verdict).count();
        let suite = format!("{}.{}", games::program().name, self.command);
        let time = |seconds: f64| format!("{seconds:.3}");
        let xml = html! {
            (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
            testsuites {
                testsuite name=(suite) tests=(cases.len()) failures=(count(Some(Verdict::Finding))) errors=(count(Some(Verdict::CouldNotRun)))
                    skipped=(count(None)) time=(time(cases.iter().map(|it| it.seconds).sum())) {
                    @for case in cases {
                        @let words = xml_text(&case.words);
                        @let message = words.lines().next().unwrap_or_default();
                        "\n"
                        testcase classname=(suite) name=(xml_text(&case.name)) time=(time(case.seconds)) {
                            @match case.verdict {
                                Some(Verdict::Ok) => {},
                                Some(Verdict::Finding) => failure message=(message) { (words) },
                                Some(Verdict::CouldNotRun) => error message=(message) { (words) },
                                None => skipped message=(message) {},
                            }
                        }
                    }
                }
            }
            "\n"
        };
        JUNIT.write(self.path, xml.into_string().as_bytes())
    }
}
