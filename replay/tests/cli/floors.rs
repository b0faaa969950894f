//! `floor` and `catalog`.

use serde_json::{Value, json};

use crate::shell::{Shell, fixture};

fn symbol(floor: &Value, at: &Value) -> char {
    let [x, y] = [0, 1].map(|axis| at[axis].as_u64().unwrap() as usize);
    floor["rows"][y].as_str().unwrap().as_bytes()[x].into()
}

#[test]
fn a_floor_shows_its_dug_wall_and_the_pristine_one_is_the_seeds() {
    let shell = Shell::after_first_dig();
    let wall = shell.lines("events dig --kind wall_dug")[0]["data"]["at"].clone();
    let played = shell.json("floor dig --depth 1 --png played.png");
    let pristine = shell.json("floor dig --depth 1 --pristine --png pristine.png");

    assert_eq!(
        (symbol(&played, &wall), symbol(&pristine, &wall)),
        ('.', '#')
    );
    assert!(
        played["deltas"]
            .as_array()
            .unwrap()
            .contains(&json!({ "kind": "wall_dug", "at": wall }))
    );
    assert_eq!(
        played["blocked"].as_array().unwrap().len() + 1,
        pristine["blocked"].as_array().unwrap().len()
    );
    assert!(played["hash"] != pristine["hash"] && played["pristine_hash"] == pristine["hash"]);
    assert_eq!(pristine["deltas"], json!([]));
    assert_eq!(
        pristine,
        shell.json(&format!(
            "floor --seed {} --place L1 --generator 1",
            played["seed"].as_str().unwrap()
        ))
    );

    let [x, y] = [0, 1].map(|axis| wall[axis].as_u64().unwrap() as usize * 16 + 8);
    let pixel = |name| {
        let (width, pixels) = shell.png(name);
        pixels[(y * width + x) * 4..][..3].to_vec()
    };
    assert_ne!(pixel("played.png"), pixel("pristine.png"));
}

#[test]
fn a_purged_floor_is_rebuilt_as_it_was() {
    let shell = Shell::new();
    shell.ok("bot --out save --minutes 25");
    let purges = shell.lines("events save --kind floor_purged --depth 2");
    let tick = purges[0]["tick"].as_u64().unwrap();
    let mined = shell.lines(&format!(
        "events save --kind node_mined --depth 2 --to {tick}"
    ));

    let before = shell.json(&format!("floor save --depth 2 --at {}", tick - 1));
    let deltas = before["deltas"].as_array().unwrap();
    assert!(!mined.is_empty());
    assert_eq!(
        deltas
            .iter()
            .filter(|delta| delta["kind"] == "node_mined")
            .count(),
        mined.len()
    );

    let after = shell.ok(&format!("floor save --depth 2 --at {tick} --json"));
    assert_eq!(after.json_lines()[0]["hash"], before["pristine_hash"]);
    assert!(
        after.stderr.contains(&format!("--at {}", tick - 1)),
        "{after:?}"
    );
}

/// If this fails, the generator's output has changed, and saves with those floors no longer verify.
#[test]
fn the_catalog_matches_its_golden_copy() {
    let shell = Shell::new();
    let ranges = [
        "1..12",
        "29..32",
        "60..61",
        "100..101",
        "4294967295..4294967295",
    ];
    let catalog = ranges.map(|depths| {
        shell
            .ok(&format!(
                "catalog --seed 1 --seeds 2 --depths {depths} --generator 1"
            ))
            .stdout
    });
    assert_eq!(
        catalog.concat(),
        std::fs::read_to_string(fixture("catalog.txt"))
            .unwrap()
            .replace('\r', "")
    );
}

#[test]
fn a_catalog_line_is_a_floor() {
    let shell = Shell::new();
    let lines = shell.lines("catalog --seed 18446744073709551615 --seeds 2 --depths 9..10");
    assert_eq!(
        (lines.len(), &lines[3]),
        (4, &shell.json("floor --seed 0 --depth 10"))
    );
    for field in [
        "depth",
        "width",
        "height",
        "hash",
        "entry",
        "exit",
        "rows",
        "blocked",
        "pockets",
        "beacon_lit",
    ] {
        assert!(!lines[0][field].is_null(), "{field}");
    }
}

#[test]
fn a_generator_can_be_named_and_one_that_this_build_lacks_is_refused() {
    let shell = Shell::after_first_dig();
    let played = shell.json("floor dig --depth 1 --pristine");
    assert_eq!(played["generator"], 1);
    assert_eq!(
        shell.json("floor --seed 200 --depth 1 --generator 1"),
        played
    );
    assert_eq!(
        shell.json("catalog --seed 200 --depths 1 --generator 1"),
        played
    );
    shell.write(
        "first.toml",
        &format!("generator = 1\n{}", shell.read("dig.toml")),
    );
    shell.ok("run first.toml --out first");
    shell.ok("diff dig first");

    shell.write("later.toml", "seed = 1\ngenerator = 99\n[[step]]\nwait = 1");
    for arguments in [
        "floor --seed 1 --depth 1 --generator 99",
        "catalog --seed 1 --depths 1 --generator 99",
        "run later.toml",
    ] {
        shell.fails(arguments, 2, "there is no generator 99");
    }
    shell.fails(
        "floor dig --depth 1 --generator 1",
        2,
        "cannot be used with",
    );
}
