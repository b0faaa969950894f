//! `fork` and `import`.

use serde_json::json;

use crate::shell::{Shell, files};

#[test]
fn a_fork_is_the_save_as_it_was_then() {
    let shell = Shell::with_a_save();
    for out in ["branch", "branch.sunlog"] {
        assert_eq!(
            shell.json(&format!("fork save --at 0:12:34 --out {out}"))["ticks"],
            45_240
        );
        assert_eq!(
            shell.json(&format!("state {out}")),
            shell.json("state save --at 0:12:34")
        );
        shell.fails(
            &format!("fork save --at 5 --out {out}"),
            2,
            "already exists",
        );
    }
    shell.ok("bot --out branch --minutes 1");
    shell.ok("verify branch");
    shell.fails("fork save --at 9:00:00 --out late", 2, "past the end");
}

#[test]
fn an_import_fast_forwards_and_keeps_both_when_two_machines_have_played_apart() {
    let shell = Shell::with_a_save();
    shell.ok("import log.sunlog --out laptop");
    shell.ok("bot --out laptop --minutes 2");
    let sent = shell.json("export laptop --out one.sunlog");
    assert_eq!(
        shell.json("import one.sunlog --out save")["outcome"],
        "fast_forwarded"
    );
    assert_eq!(
        shell.json("import log.sunlog --out save")["outcome"],
        "already_there"
    );
    assert_eq!(shell.json("audit save")["head"], sent["head"]);

    shell.ok("bot --out laptop --minutes 2");
    shell.ok("bot --out save --minutes 2 --style chaos");
    let (theirs, ours) = (
        shell.json("export laptop --out two.sunlog"),
        files(&shell.path("save")),
    );
    let ran = shell.run("import two.sunlog --out save --json");
    let report = &ran.json_lines()[0];
    assert_eq!((ran.status, &report["outcome"]), (1, &json!("kept_both")));
    let [here, there] = ["save", "laptop"].map(|it| shell.lines(&format!("events {it} --inputs")));
    let (a, b) = here.iter().zip(&there).find(|(a, b)| a != b).unwrap();
    assert_eq!(
        report["parted"]["seq"].as_u64(),
        a["seq"].as_u64().min(b["seq"].as_u64())
    );
    assert_eq!(
        shell.json(&format!("audit {}", report["save"].as_str().unwrap()))["head"],
        theirs["head"]
    );
    assert!(files(&shell.path("save")) == ours);
    shell.fails(
        "import two.sunlog --out save",
        1,
        "were played apart after 0:3",
    );
}
