//! The command line, run as its users run it.

mod floors;
mod playing;
mod reading;
mod scenarios;
mod shell;
mod tuning;
mod verifying;
