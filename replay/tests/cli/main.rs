//! The command line, run as its users run it.

mod asking;
mod auditing;
mod condition_limits;
mod cube;
mod faults;
mod floors;
mod formats;
mod help;
mod history;
mod leaving_nothing;
mod migrating;
mod misspelt;
mod moving;
mod planted;
mod playing;
mod reading;
mod scenario_limits;
mod scenarios;
mod shell;
mod shrinking;
mod tickets;
mod tuning;
mod unchecked;
mod verifying;
mod walkthrough;
mod wilds;
