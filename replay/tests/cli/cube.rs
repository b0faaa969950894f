//! Every command that is not about the mine's floors or tuning, on the Mini-World.

use std::path::Path;

use serde_json::json;

use crate::shell::{Shell, files, fixture};

/// With the winning game as `win.sunlog`.
fn shell() -> Shell {
    let shell = Shell::new();
    std::fs::copy(fixture("recordings/cube.sunlog"), shell.path("win.sunlog")).unwrap();
    shell
}

#[test]
fn the_recorded_win_verifies_and_is_what_the_bot_still_plays() {
    let shell = shell();
    assert_eq!(shell.json("verify win.sunlog")["ok"], true);
    assert_eq!(shell.json("flags win.sunlog")["lamps_lit"], 24);
    assert_eq!(
        shell.lines("events win.sunlog --kind cube_picked_up").len(),
        24
    );
    // It was recorded on the first map, under older versions, so the heads differ but no record after the genesis does.
    shell.write(
        "first.toml",
        include_str!("../../../core/cube/src/frozen/tuning_1.toml"),
    );
    shell.ok("bot --game cube --tuning first.toml --out again.sunlog --minutes 14");
    assert_eq!(shell.json("info win.sunlog")["game"], "cube");
    assert!(
        shell.lines("events win.sunlog --inputs") == shell.lines("events again.sunlog --inputs")
    );
}

#[test]
fn an_auditor_can_move_branch_damage_repair_and_migrate_its_saves() {
    let shell = shell();
    shell.ok("fork win.sunlog --at 0:03:00 --out save");
    assert_eq!(
        shell.finding("diff win.sunlog save")["relation"],
        "a_continues_b"
    );
    let before = files(&shell.path("save"));
    shell.fails(
        "bot --game mine --out save",
        2,
        "a save of \"cube\", not of \"mine\"",
    );
    shell.fails(
        "floor save --depth 1",
        2,
        "a save of \"cube\", not of \"mine\"",
    );
    assert!(files(&shell.path("save")) == before);

    let head = shell.json("bot --out save --style chaos --minutes 5")["head"].clone();
    assert_eq!(shell.json("audit save")["findings"], json!([]));
    assert_eq!(shell.json("migrate save")["up_to_date"], true);
    shell.ok("export save --out all.sunlog");
    shell.ok("export save --from 0:06:00 --out late.sunlog");
    assert_eq!(shell.json("import late.sunlog --out late")["head"], head);
    assert_eq!(shell.lines("verify late all.sunlog").len(), 2);

    shell.flip("save/head", 20);
    assert_eq!(shell.finding("audit save")["ok"], false);
    assert_eq!(shell.json("repair save --out mended")["head"], head);
}

#[test]
fn qa_can_ask_it_questions_shrink_it_and_draw_it() {
    let shell = shell();
    let found = shell.json("find win.sunlog --when '.live.standing.works.is_bridge_swung'");
    assert_eq!(
        (&found["kind"], &found["place"]),
        (&json!("bridge_swung"), &json!("S9"))
    );
    assert_eq!(
        shell
            .lines("blame win.sunlog flags.lamps_lit --last 30")
            .len(),
        24
    );
    let story = shell.lines("blame win.sunlog --tile 40,32");
    assert_eq!(
        (story.len(), &story[0]["kind"]),
        (1, &json!("cube_picked_up"))
    );
    assert_eq!(
        shell.json("state win.sunlog --at 0")["live"]["standing"]["at"],
        json!({ "x": 35, "y": 33, "z": 25 })
    );

    let shrunk = shell.json("shrink win.sunlog --when '.kind == \"key_used\"' --out key");
    assert!(shrunk["count"].as_u64().unwrap() <= 2, "{shrunk}");
    shell.fails("run key.toml", 1, "key_used");

    shell.write(
        "inside.toml",
        "game = 'cube'\nseed = 1\nsetup.at = { x = 30, y = 4, z = 15 }",
    );
    shell.ok("run inside.toml --out inside.sunlog");
    shell.ok("frame inside.sunlog --png hidden.png");
    shell.ok("frame inside.sunlog --png seen.png --fog-off");
    assert!(shell.png("hidden.png") != shell.png("seen.png"));
    assert_eq!(
        shell.json("clip win.sunlog --from 100 --to 160 --gif roll.gif")["frames"],
        21
    );
    assert_eq!(shell.json("report win.sunlog --html win.html")["ok"], true);
    assert!(shell.read("win.html").contains("lamp_lit"));
}

#[test]
fn the_store_has_no_line_about_it() {
    let store = Path::new(env!("CARGO_MANIFEST_DIR")).join("../store");
    for (name, bytes) in ["src", "tests", "examples"]
        .into_iter()
        .flat_map(|it| files(&store.join(it)))
    {
        assert!(
            !String::from_utf8(bytes)
                .unwrap()
                .to_lowercase()
                .contains("cube"),
            "{name:?}"
        );
    }
}
