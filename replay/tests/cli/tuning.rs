//! `tuning`.

use crate::shell::Shell;

#[test]
fn the_printed_defaults_read_back_as_the_defaults_even_from_windows() {
    let shell = Shell::new();
    let text = shell.ok("tuning --defaults").stdout;
    shell.write(
        "mine.toml",
        &format!("\u{feff}{}", text.replace('\n', "\r\n")),
    );
    assert_eq!(shell.json("tuning mine.toml"), shell.json("tuning"));
}

#[test]
fn a_change_shows_in_the_figures_and_in_the_plot() {
    let shell = Shell::new();
    shell.write("dear.toml", "hazards.fee = 77000");
    let changed = shell.json("tuning dear.toml --png dear.png");
    let at_first_hazard = changed["depths"]
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["depth"] == 31)
        .unwrap();
    assert_eq!(at_first_hazard["fee"], 77_000);
    shell.ok("tuning --png usual.png");
    assert!(shell.png("dear.png") != shell.png("usual.png"));
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let shell = Shell::new();
    shell.write("bad.toml", "[torch]\nseconds = 300\nradius = 900");
    shell.fails(
        "tuning bad.toml",
        2,
        "line 3: 900 is out of range: it must be from 1 to 20",
    );
}

#[test]
fn an_elevator_that_cannot_be_repaired_is_a_finding() {
    let shell = Shell::new();
    shell.write(
        "greedy.toml",
        "milestones.elevator_ore = [[10, 40], [20, 9999]]",
    );
    shell.fails("tuning greedy.toml", 1, "the elevator on L20");
}
