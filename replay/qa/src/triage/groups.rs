//! Puts examined reports together: by fault, or else by place.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Examined, Finding, Outcome};

/// A report in an inbox.
#[derive(Clone)]
pub struct Listed {
    /// It names the report's page, so it has only letters, digits and `-`.
    pub id: String,
    pub name: String,
    /// Seconds since 1970, on a server.
    pub received_at: Option<u64>,
    pub examined: Examined,
}

pub struct Group<'a> {
    /// That of its shortest report.
    pub finding: &'a Finding,
    pub game: &'a str,
    pub reports: Vec<&'a Listed>,
}

/// Counts each text that is not empty, the commonest first.
fn tally<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<(&'a str, usize)> {
    let mut counts = BTreeMap::new();
    texts
        .filter(|it| !it.is_empty())
        .for_each(|it| *counts.entry(it).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|it| Reverse(it.1));
    counts
}

impl<'a> Group<'a> {
    fn examined(&self) -> impl Iterator<Item = &'a Examined> {
        self.reports.iter().map(|it| &it.examined)
    }

    pub fn builds(&self) -> Vec<(&'a str, usize)> {
        tally(self.examined().map(|it| it.build.as_str()))
    }

    pub fn places(&self) -> Vec<(&'a str, usize)> {
        tally(self.examined().filter_map(|it| it.place.as_deref()))
    }

    pub fn notes(&self) -> Vec<(&'a str, usize)> {
        tally(self.examined().map(|it| it.note.as_str()))
    }

    /// The reports to reproduce it from: the shortest, one of middle length and the longest.
    pub fn candidates(&self) -> Vec<&'a Listed> {
        let mut reports = self.reports.clone();
        reports.sort_by_key(|it| (it.examined.records, &it.id));
        let mut chosen = vec![0, reports.len() / 2, reports.len() - 1];
        chosen.dedup();
        chosen.into_iter().map(|it| reports[it]).collect()
    }
}

#[derive(Default)]
pub struct Inbox<'a> {
    /// The commonest first, as are the places.
    pub groups: Vec<Group<'a>>,
    /// Reports that show no fault, by game and place.
    pub places: Vec<((&'a str, &'a str), Vec<&'a Listed>)>,
    /// How many saves show none, and are not reports.
    pub healthy: usize,
    /// Those that are damaged or were not examined, each with why.
    pub unread: Vec<(&'a Listed, &'a str)>,
}

impl<'a> Inbox<'a> {
    pub fn of(reports: impl IntoIterator<Item = &'a Listed>) -> Self {
        let (mut inbox, mut faults, mut places) = (
            Self::default(),
            BTreeMap::<_, Vec<_>>::new(),
            BTreeMap::<_, Vec<_>>::new(),
        );
        for report in reports {
            let it = &report.examined;
            match &it.outcome {
                Outcome::Fault(finding) => {
                    faults.entry(&finding.signature).or_default().push(report)
                }
                Outcome::Healthy if it.is_a_report => places
                    .entry((it.game.as_str(), it.place.as_deref().unwrap_or("anywhere")))
                    .or_default()
                    .push(report),
                Outcome::Healthy => inbox.healthy += 1,
                Outcome::Damaged(why) | Outcome::Unexamined(why) => {
                    inbox.unread.push((report, why))
                }
            }
        }
        inbox
            .groups
            .extend(faults.into_values().filter_map(|reports: Vec<&Listed>| {
                let shortest = &reports
                    .iter()
                    .min_by_key(|it| (it.examined.records, &it.id))?
                    .examined;
                Some(Group {
                    finding: shortest.finding()?,
                    game: &shortest.game,
                    reports,
                })
            }));
        inbox.groups.sort_by_key(|it| Reverse(it.reports.len()));
        inbox.places.extend(places);
        // By length first, so that L9 comes before L10.
        inbox
            .places
            .sort_by_key(|((game, place), reports)| (Reverse(reports.len()), *game, place.len()));
        inbox
    }
}
