//! The command line, run as its users run it.

mod auditing;
mod floors;
mod migrating;
mod moving;
mod playing;
mod reading;
mod scenarios;
mod shell;
mod tuning;
mod verifying;
