//! Finds one report's fault. What the log itself shows is looked for first, since every build sees that alike.

use std::ops::ControlFlow::{Break, Continue};

use anyhow::Result;
use sunstone_engine::{Digest, Tick};
use sunstone_plugin::describe::{describe_record, record_json};
use sunstone_plugin::erased::{AnyGame, AnyReplay, Games, Sort};
use sunstone_plugin::report::{self, Report};
use sunstone_store::{Archive, Error, Reason, Rules};

use super::{Examined, Finding, Kind, Outcome, difference, gist};
use crate::differences::cut;
use crate::records::fold_records;

/// A player's texts are cut to these lengths.
const LONGEST_NOTE: usize = 2_000;
const LONGEST_PROBLEM: usize = 500;
const LONGEST_NAME: usize = 80;

type Found = Option<(Tick, Finding)>;

struct Examiner<'a> {
    game: &'static AnyGame,
    log: &'a Archive,
    replay: Box<dyn AnyReplay<'a> + 'a>,
}

pub fn examine(games: &Games, log: &Archive) -> Examined {
    let attached = Report::read(log.attachment(report::DETAILS));
    let (is_a_report, report) = (attached.is_some(), attached.unwrap_or_default());
    let mut examined = Examined {
        outcome: Outcome::Healthy,
        game: cut(log.game().to_owned(), LONGEST_NAME),
        seed: log.seed().to_string(),
        rules: log.end().rules,
        records: log.end().records,
        start: log.origin().tick,
        end: log.through(),
        tick: log.through(),
        place: None,
        is_a_report,
        note: cut(report.note.trim().to_owned(), LONGEST_NOTE),
        build: cut(report.build, LONGEST_NAME),
        platform: cut(report.platform, LONGEST_NAME),
        has_screenshot: log.attachment(report::SCREENSHOT).is_some(),
    };
    let look = || {
        let game = games.named(log.game())?;
        let examiner = Examiner {
            game,
            log,
            replay: game.replay(log)?,
        };
        log.check_chain()?;
        let found = examiner.first_fault(report.panic.as_deref())?;
        let tick = found.as_ref().map_or(log.through(), |it| {
            it.0.clamp(log.origin().tick, log.through())
        });
        // An event that does not fit keeps the state at a divergence from being folded.
        let place = examiner
            .replay
            .state_at(tick)
            .ok()
            .and_then(|it| it.place(None));
        Ok((found, tick, place.map(|it| it.text())))
    };
    match crate::panics::guard(look) {
        Ok((found, tick, place)) => {
            (examined.tick, examined.place) = (tick, place);
            examined.outcome = found.map_or(Outcome::Healthy, |it| Outcome::Fault(it.1));
        }
        Err(error) => examined.outcome = Outcome::of_error(&error),
    }
    examined
}

impl Examiner<'_> {
    fn finding(&self, kind: Kind, same_in_every_case: &str, problem: &str) -> Finding {
        let hash = Digest::of_value(&(self.game.name(), same_in_every_case));
        Finding {
            signature: format!("{}-{hash:.12}", kind.name()),
            kind,
            problem: cut(problem.to_owned(), LONGEST_PROBLEM),
            details: Vec::new(),
            seq: None,
        }
    }

    fn first_fault(&self, other_panic: Option<&str>) -> Result<Found> {
        let is_old = self.replay.genesis_state().rules() < self.game.rules();
        let checks: [&dyn Fn() -> Result<Found>; 4] = [
            &|| self.recorded_panic(other_panic),
            &|| self.broken_invariant(),
            &|| self.divergence(Rules::Recorded),
            &|| {
                if is_old {
                    self.divergence(Rules::Latest)
                } else {
                    Ok(None)
                }
            },
        ];
        checks
            .iter()
            .find_map(|check| check().transpose())
            .transpose()
    }

    /// A message such as "attempt to add with overflow" says little, so what set it off counts too. Its place in the source
    /// does not: a report has none, and it moves from build to build.
    fn panic(&self, problem: &str, cause: Option<serde_json::Value>) -> Finding {
        let kind = cause
            .as_ref()
            .map_or("", |it| it["kind"].as_str().unwrap_or_default());
        let detail = cause
            .as_ref()
            .map_or("It was outside the rules.".to_owned(), |it| {
                format!("set off by {}", describe_record(it))
            });
        Finding {
            details: vec![cut(detail, LONGEST_PROBLEM)],
            ..self.finding(
                Kind::Panic,
                &format!("{kind}: {}", gist(self.game, problem)),
                problem,
            )
        }
    }

    fn recorded_panic(&self, other_panic: Option<&str>) -> Result<Found> {
        let Some(crash) = self.log.crash() else {
            return Ok(other_panic.map(|it| (self.log.through(), self.panic(it, None))));
        };
        let cause = match self.game.crash_input(crash)? {
            Some(input) => Some(record_json(Sort::Input, input.json()?)),
            None => self
                .replay
                .state_at(self.log.through())?
                .next_timer()?
                .map(|it| record_json(Sort::Timer, it.1)),
        };
        Ok(Some((crash.tick, self.panic(&crash.problem, cause))))
    }

    fn broken_invariant(&self) -> Result<Found> {
        let mut state = self.replay.genesis_state().clone_box();
        let cache = self.game.simulation(&*state);
        for entry in self.replay.steps() {
            let entry = entry?;
            let found = fold_records(&mut *state, (entry.seq, &*entry.step), |seen| {
                let Some(record) = seen.record.filter(|_| seen.is(Sort::Event)) else {
                    return Ok(Continue(()));
                };
                let Err(misfit) = seen.state.check_invariants(cache.cache(), seen.tick) else {
                    return Ok(Continue(()));
                };
                let (problem, after) = (
                    misfit.to_string(),
                    format!("after {}", describe_record(&record.json()?)),
                );
                let finding = self.finding(Kind::Invariant, &gist(self.game, &problem), &problem);
                Ok(Break((
                    seen.tick,
                    Finding {
                        details: vec![cut(after, LONGEST_PROBLEM)],
                        seq: Some(seen.seq),
                        ..finding
                    },
                )))
            });
            match found {
                Ok(None) => {}
                // Its bytes are whole, so an event that does not fit is a divergence, which is looked for next.
                Err(error) if matches!(error.downcast_ref(), Some(Error::Damaged { .. })) => break,
                other => return other,
            }
        }
        Ok(None)
    }

    fn divergence(&self, rules: Rules) -> Result<Found> {
        let Some(divergence) = self.replay.verify(1, rules, &|_| {})? else {
            return Ok(None);
        };
        let finding = match &divergence.reason {
            Reason::DamagedBytes(problem) => {
                return Err(Error::Damaged {
                    record: divergence.seq,
                    problem: problem.clone(),
                }
                .into());
            }
            Reason::Fault(fault) => {
                // A timer that is due before the recorded step is not among the records.
                let timer = || {
                    self.replay
                        .state_at(fault.tick)
                        .ok()?
                        .next_timer()
                        .ok()?
                        .map(|it| record_json(Sort::Timer, it.1))
                };
                self.panic(&fault.problem, divergence.recorded.clone().or_else(timer))
            }
            _ => {
                let parting = difference::describe(self.game, &divergence)?;
                let kind = if rules == Rules::Latest {
                    Kind::RulesChanged
                } else {
                    Kind::Divergence
                };
                Finding {
                    details: parting.details,
                    ..self.finding(kind, &parting.problem, &parting.problem)
                }
            }
        };
        Ok(Some((
            divergence.tick,
            Finding {
                seq: Some(divergence.seq),
                ..finding
            },
        )))
    }
}
