//! The power is cut after every call that changes the disk: every acknowledged record survives.

use super::stories::{self, Story};

fn cut_everywhere(story: &Story) {
    let disk = story.disk(1);
    let ways = if super::is_thorough() { 40 } else { 4 };
    disk.drive().cuts_a_call = ways;
    (story.tell)(&disk).unwrap();
    disk.drive().cut_power("the end", ways);
    let cuts = std::mem::take(&mut disk.drive().cuts);
    assert_eq!(cuts.last().unwrap().acknowledged, story.end);
    cuts.iter().for_each(|cut| story.check_cut(cut));
    println!("{}: {} different cuts in all", story.name, cuts.len());
}

#[test]
fn while_creating_committing_sealing_and_backing_up() {
    cut_everywhere(&stories::playing());
}

#[test]
fn while_healing_the_journal() {
    cut_everywhere(&stories::healing_the_journal());
}

#[test]
fn while_rebuilding_sled() {
    cut_everywhere(&stories::healing_sled());
}

#[test]
fn while_migrating() {
    cut_everywhere(&stories::migrating());
}

#[test]
fn while_importing() {
    cut_everywhere(&stories::importing());
}
