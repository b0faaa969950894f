//! `find`, `events --when`, `blame` and `diff`.

use serde_json::{Value, json};

use crate::shell::Shell;

#[test]
fn find_gives_the_first_record_after_which_the_state_is_so() {
    let shell = Shell::after_first_dig();
    let gains = shell.lines("events dig --kind items_gained");
    let found = shell.json("find dig --when '.live.backpack.iron >= 2'");
    assert_eq!(
        (&found["seq"], &found["tick"]),
        (&gains[1]["seq"], &gains[1]["tick"])
    );
    assert_eq!(found["values"], json!({ "live.backpack.iron": 2 }));

    let dug = &shell.lines("events dig --kind wall_dug")[0];
    for condition in [
        ".masks[].dug | length > 0",
        r#".kind == "wall_dug" and .place == "L1" and .data.at == [57,12]"#,
        r#"[..|objects|.dug?|arrays|.[]] != []"#,
    ] {
        assert_eq!(
            shell.json(&format!("find dig --when '{condition}'"))["seq"],
            dug["seq"],
            "{condition}"
        );
    }
    let already = shell.json("find dig --when .live.backpack.iron --from 500");
    assert_eq!(
        (&already["tick"], &already["record"]),
        (&500.into(), &"start".into())
    );
    let to = gains[0]["tick"].as_u64().unwrap() - 1;
    assert_eq!(
        shell.finding(&format!("find dig --when .live.backpack.iron --to {to}"))["tick"],
        Value::Null
    );
}

#[test]
fn events_takes_a_condition_over_the_record_and_the_state() {
    let shell = Shell::after_first_dig();
    let struck = shell.lines("events dig --kind node_struck");
    assert_eq!(
        shell.lines("events dig --when '.data.hp_left == 0 and .masks.L1.mined == []'"),
        struck[struck.len() - 1..]
    );
    assert_eq!(
        shell.lines(r#"events dig --inputs --when '.data == "east"'"#)[0]["kind"],
        "walk"
    );
}

#[test]
fn a_mistake_in_a_condition_is_named_and_is_never_an_answer() {
    let shell = Shell::after_first_dig();
    for (condition, words) in [
        (".live.coins >", "expected term at its end"),
        (".kind == wall_dug", "unknown filter, wall_dug"),
        (".coins < 5", "should start .live.coins"),
        (".live.coinz < 5", "there is no coinz"),
        (".kinds", "there is no kinds"),
        ("any(.flags.elevator[]; true)", "there is no elevator"),
        (".live.coins | keys", "fails on every record"),
        ("halt", "fails on every record"),
    ] {
        for command in ["find dig", "events dig", "shrink dig --out x"] {
            shell.fails(&format!("{command} --when '{condition}'"), 2, words);
        }
    }
}

#[test]
fn blame_accounts_for_every_coin_with_its_input() {
    let shell = Shell::with_a_save();
    let (changes, coins) = (
        shell.lines("blame save coins"),
        &shell.json("state save")["live"]["coins"],
    );
    let events = shell.lines("events save --kind coins_gained,coins_spent");
    assert!(
        changes.len() > 10
            && changes
                .iter()
                .map(|it| &it["seq"])
                .eq(events.iter().map(|it| &it["seq"]))
    );
    assert!(
        changes
            .windows(2)
            .all(|pair| pair[0]["after"] == pair[1]["before"])
    );
    assert_eq!(
        (&changes[0]["before"], &changes[changes.len() - 1]["after"]),
        (&0.into(), coins)
    );
    assert_eq!(
        changes[0]["input"]["seq"].as_u64(),
        shell.lines("events save --inputs --kind sell,fill_order")[0]["seq"].as_u64()
    );
    assert_eq!(
        shell.lines("blame save .live.coins --last 2"),
        changes[changes.len() - 2..]
    );
    shell.fails(
        "blame save coins",
        0,
        &format!("live.coins is {coins} at 0:30:00"),
    );
    shell.fails("blame save coins", 0, "coins_gained after sell");
    shell.fails("blame save coinz", 2, "live has place,");
    shell.fails("blame save flags.deep", 2, "it has deepest");
}

#[test]
fn blame_names_the_swing_that_dug_a_tile() {
    let shell = Shell::after_first_dig();
    let changes = shell.lines("blame dig --depth 1 --tile 57,12");
    let (dug, swings) = (
        &changes[changes.len() - 1],
        shell.lines("events dig --inputs --kind swing"),
    );
    assert_eq!(
        (&dug["kind"], &dug["timer"]),
        (&"wall_dug".into(), &"swing_lands".into())
    );
    assert_eq!(dug["input"]["seq"], swings[swings.len() - 1]["seq"]);
    assert_eq!(
        changes
            .iter()
            .filter(|it| it["kind"] == "wall_struck")
            .count(),
        3
    );
    assert_eq!(
        shell.lines("blame dig masks.L1.dug[0]")[0]["seq"],
        dug["seq"]
    );
    shell.fails("blame dig --tile 30,60", 0, "Nothing has changed it");
    shell.fails(
        "blame dig --tile 200,12",
        2,
        "there is no tile 200,12 on L1",
    );
    shell.fails("blame dig --tile 57", 2, "such as 57,12");
}

#[test]
fn diff_shows_where_two_saves_part_and_what_then_differs() {
    let shell = Shell::after_first_dig();
    shell.write(
        "other.toml",
        &shell.read("dig.toml").replace("repeat = 3", "repeat = 2"),
    );
    shell.run("run other.toml --out other");
    let (report, swings) = (
        shell.finding("diff dig other"),
        shell.lines("events dig --inputs --kind swing"),
    );
    assert_eq!(
        (&report["relation"], &report["seq"]),
        (&"parted".into(), &swings[7]["seq"])
    );
    assert_eq!(
        (&report["next"]["a"]["kind"], &report["next"]["b"]["kind"]),
        (&"swing".into(), &"stop".into())
    );
    let dug = json!({ "path": "masks.L1.dug", "a": [[57, 12]], "b": [], "partial": true });
    assert!(report["fields"].as_array().unwrap().contains(&dug));
    shell.fails("diff dig other", 1, "also [[57,12]]");
    assert_eq!(shell.json("diff dig other --at 300")["same"], true);

    shell.ok("fork dig --at 300 --out early.sunlog");
    shell.ok("export dig --from 500 --out late.sunlog");
    assert_eq!(
        shell.finding("diff dig early.sunlog")["relation"],
        "a_continues_b"
    );
    assert_eq!(
        shell.finding("diff early.sunlog dig")["relation"],
        "b_continues_a"
    );
    assert_eq!(shell.json("diff late.sunlog dig")["relation"], "same");

    shell.write("fast.toml", "miner.tiles_per_second = 5");
    shell.ok("bot --out fast.sunlog --seed 200 --minutes 0 --tuning fast.toml");
    shell.fails("diff dig fast.sunlog --at 0", 1, "share no history");
    shell.fails(
        "diff dig fast.sunlog --at 0",
        1,
        "tuning.miner.tiles_per_second",
    );
}

#[test]
fn a_condition_that_is_given_only_what_it_reads_holds_where_it_does_on_the_whole() {
    let shell = Shell::with_a_save();
    for condition in [
        ".live.coins > 100",
        ".live.backpack | has(\"bronze\")",
        ".data.count > 1 and .record == \"event\"",
        ".data | .source.node[0] > 3",
        ".data[]? == \"iron\"",
        ".masks[.place].dug | length > 0",
        "any(.masks[]; .mined | length > 3)",
        "[.live.sunstones[] | select(.spot.hand) | .charge_ticks] | add < 20000",
        ".live.sunstones[0].since > 0",
        ".live.body.leg.from[0:1] < [25000]",
        "if .flags.deepest > 2 then .live.swing else .live.task end | .target",
        ".live.coins as $coins | .live.ledger.coins.gained - $coins > 10",
        "\"\\(.place)-\\(.kind)\" | test(\"L.-swing$\")",
        "(.live.pickaxe, .live.upgrades) | .primary < 200 and .tier",
        ".live.backpack | map(. > 9) | any",
        ".kind | IN(\"sell\", \"buy\")",
    ] {
        let list = |prefix| {
            shell
                .ok(&format!(
                    "events save --inputs --from 0:04:20 --to 0:05:40 --when '{prefix}{condition}'"
                ))
                .stdout
        };
        // Nothing inside a `def` is followed, so that is given every part that it names.
        let (pruned, whole) = (list(""), list("def whole: .; "));
        assert!(pruned == whole && !whole.is_empty(), "{condition}");
    }
}

#[test]
fn jq_functions_that_jaq_lacks_are_there() {
    let shell = Shell::after_first_dig();
    for condition in [
        "(2 | IN(1, 2)) and (3 | IN(1, 2) | not) and IN(1, 2; 2, 3) and (IN(1; 2, 3) | not)",
        r#"([{id: 1}, {id: 2}] | INDEX(.id)) == {"1": {id: 1}, "2": {id: 2}}"#,
        r#"({a: 5} as $index | ["a"] | JOIN($index; .)) == [["a", 5]]"#,
        r#"[{a: [1, {b: null}]} | leaf_paths] == [["a", 0], ["a", 1, "b"]]"#,
    ] {
        assert_eq!(
            shell.json(&format!("find dig --when '{condition}'"))["record"],
            "start"
        );
    }
}

#[test]
fn an_item_is_followed_through_every_holder_from_any_time() {
    let shell = Shell::with_a_save();
    let total = |holders: &serde_json::Value| {
        holders
            .as_object()
            .unwrap()
            .values()
            .map(|it| it.as_u64().unwrap())
            .sum::<u64>()
    };
    let changes = shell.lines("blame save --item iron");
    assert!(
        changes
            .windows(2)
            .all(|it| it[0]["after"] == it[1]["before"])
    );
    let last = &changes[changes.len() - 1]["after"];
    assert_eq!(
        (&last["backpack"], &last["storage"]),
        (&64.into(), &9.into())
    );
    assert_eq!(total(last), 508 - 435);
    let moves = Vec::from_iter(changes.iter().filter(|it| it["kind"] == "items_moved"));
    assert!(
        !moves.is_empty()
            && moves
                .iter()
                .all(|it| total(&it["before"]) == total(&it["after"]))
    );

    let from = changes[changes.len() / 2]["tick"].as_u64();
    let later = Vec::from_iter(
        changes
            .iter()
            .filter(|it| it["tick"].as_u64() >= from)
            .cloned(),
    );
    assert_eq!(
        shell.lines(&format!("blame save --item Iron --from {}", from.unwrap())),
        later
    );
    shell.fails("blame save --item iorn", 2, "the nearest is iron");
    shell.fails(
        "blame save coins --from 0:10:00 --at 0:05:00",
        2,
        "--from is later",
    );
}
