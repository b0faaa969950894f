//! The commands on the QA pages give what they show.

use crate::shell::{Shell, fixture};

#[test]
fn the_qa_page_is_true() {
    let (shell, page) = (
        Shell::new(),
        [
            include_str!("../../../docs/qa.md"),
            include_str!("../../../docs/triage.md"),
        ]
        .concat()
        .replace('\r', ""),
    );
    crate::shell::lay_out(
        &shell.path("fixtures"),
        &crate::shell::files(&fixture("reports"))
            .into_iter()
            .map(|(name, bytes)| (std::path::Path::new("reports").join(name), bytes))
            .collect(),
    );
    let blocks = page
        .split("```console\n")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap());
    let commands: Vec<_> = blocks.flat_map(|block| block.split("$ ").skip(1)).collect();
    assert!(commands.len() > 8);
    for shown in commands {
        let (command, expected) = shown.split_once('\n').unwrap();
        let printed = match command.split_once(' ').unwrap() {
            ("sunstone-replay", arguments) => shell.run(arguments).stdout,
            ("cat", file) => shell.read(file),
            _ => panic!("{command}"),
        };
        // A line of three dots stands for any lines.
        let mut rest = printed.as_str();
        for part in expected.split("...\n").map(|it| it.trim_end_matches(' ')) {
            let (_, after) = rest
                .split_once(part)
                .unwrap_or_else(|| panic!("{command}\n{printed}"));
            rest = after;
        }
        assert!(
            rest.is_empty() || expected.ends_with("...\n"),
            "{command}\n{printed}"
        );
    }
}
