//! `audit` and `repair`, and what every command does to the saves that it reads.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;

use crate::shell::{Shell, files, lay_out};

const FIRST: &str = "save/journal/000000000001.segment";

#[test]
fn a_finding_has_a_kind_a_place_and_a_remedy_and_a_repair_cures_it() {
    let shell = Shell::with_a_save();
    assert_eq!(shell.json("audit save")["findings"], json!([]));
    shell.flip(FIRST, 500);
    let damaged = files(&shell.path("save"));
    let ran = shell.run("audit save --json");
    let finding = &ran.json_lines()[0]["findings"][0];
    assert_eq!(
        (ran.status, &finding["kind"], &finding["remedy"]),
        (1, &json!("journal"), &json!("play"))
    );
    assert_eq!(
        (&finding["file"], &finding["records"][0]),
        (&json!(FIRST[5..]), &json!(1))
    );
    shell.fails("audit save", 1, finding["time"][1].as_str().unwrap());

    let (repaired, info) = (
        shell.json("repair save --out new"),
        shell.json("info log.sunlog"),
    );
    assert_eq!(
        (&repaired["kept"], &repaired["lost"]),
        (&info["records"], &json!(0))
    );
    assert_eq!(repaired["ranges"]["healed"], json!([finding["records"]]));
    assert_eq!(shell.json("audit new")["head"], info["head"]);
    shell.fails("repair save --out new", 2, "already exists");
    shell.fails("repair save --out save/new", 2, "within the save");
    assert!(files(&shell.path("save")) == damaged);
}

#[test]
fn a_repair_that_loses_records_says_which_and_is_a_finding() {
    let shell = Shell::with_a_save();
    let records = shell.json("info save")["records"].as_u64().unwrap();
    shell.flip("save/journal/tail", 200);
    std::fs::remove_dir_all(shell.path("save/sled")).unwrap();
    shell.fails("bot --out save", 1, "only the first");
    let ran = shell.run("repair save --out new.sunlog --json");
    let report = &ran.json_lines()[0];
    let (kept, lost) = (
        report["kept"].as_u64().unwrap(),
        report["lost"].as_u64().unwrap(),
    );
    assert!(ran.status == 1 && lost > 0 && kept + lost == records);
    assert_eq!(report["ranges"]["lost"], json!([[kept, records - 1]]));
    assert_eq!(shell.json("verify new.sunlog")["records"], kept);
    shell.fails("repair save --out again", 1, "to 0:30:00 is LOST");
}

#[test]
fn one_bad_save_in_a_folder_of_them_never_stops_the_rest() {
    let shell = Shell::after_first_dig();
    let save = files(&shell.path("dig"));
    for index in 0..30 {
        lay_out(
            &shell.path(&format!("all/{}/{index:02}", index / 10)),
            &save,
        );
    }
    shell.ok("export dig --out all/whole.sunlog");
    shell.write("all/notes.txt", "no save");
    assert_eq!(shell.lines("audit all all/0").len(), 31);

    shell.flip("all/1/13/head", 20);
    assert_eq!(shell.run("audit all").status, 1);
    shell.write("all/0/empty.sunlog", "");
    let ran = shell.run("audit all --json");
    let lines = ran.json_lines();
    let bad = lines.iter().filter(|line| line["ok"] == false);
    let bad: Vec<_> = bad
        .map(|line| line["save"].as_str().unwrap().replace('\\', "/"))
        .collect();
    assert_eq!((ran.status, lines.len()), (2, 32));
    assert_eq!(bad, ["all/0/empty.sunlog", "all/1/13"]);
    shell.fails(
        "audit all",
        2,
        "32 saves: 30 ok, 1 with findings, 1 could not be done",
    );
}

#[test]
fn empty_cut_foreign_and_newer_files_each_have_their_own_message() {
    let shell = Shell::with_a_save();
    let whole = std::fs::read(shell.path("log.sunlog")).unwrap();
    let mut newer = b"SUNM\x02\0\0\0\0".to_vec();
    newer.extend_from_slice(&sunstone_engine::Digest::of(&[&newer]).as_bytes()[..16]);
    for (bytes, status, words) in [
        (&[][..], 2, "the file is empty"),
        (b"%PDF-1.7 and so on", 2, "not a .sunlog bundle"),
        (&whole[..whole.len() / 2], 1, "cut short"),
        (&newer, 2, "a newer build"),
    ] {
        std::fs::write(shell.path("x.sunlog"), bytes).unwrap();
        for command in [
            "info",
            "audit",
            "verify",
            "migrate",
            "import --out y",
            "fork --out y",
        ] {
            shell.fails(&format!("{command} x.sunlog"), status, words);
        }
    }
    assert!(!shell.path("y").exists());
    shell.fails("audit nowhere", 2, "there is no save at");
    #[cfg(unix)]
    shell.fails("tuning /dev/zero", 2, "limited to");
}

fn read_in_every_way(shell: &Shell) {
    let outputs = shell.path("out");
    _ = std::fs::remove_dir_all(&outputs);
    std::fs::create_dir(outputs).unwrap();
    for command in [
        "info",
        "events --to 0:01:00",
        "state",
        "flags",
        "floor --depth 1",
        "frame --png out/frame.png",
        "verify",
        "migrate --dry-run",
        "export --out out/exported.sunlog",
        "fork --at 0:20:00 --out out/forked",
        "repair --out out/repaired",
        "import --out out/imported",
        "export --from 0:20:00 --out out/trimmed.sunlog",
        "find --when .flags.deepest>1",
        "blame --tile 20,12 --at 0:01:00",
        "diff log.sunlog --at 0:01:00",
        "shrink --when .flags.deepest>1 --out out/shrunk",
        "clip --to 30 --gif out/clip.gif",
    ] {
        shell.ok(&format!("{command} save"));
    }
}

#[test]
fn no_reading_command_changes_a_byte_even_of_a_damaged_save() {
    let shell = Shell::with_a_save();
    for damage in [None, Some(FIRST)] {
        damage.iter().for_each(|file| shell.flip(file, 500));
        let before = files(&shell.path("save"));
        read_in_every_way(&shell);
        assert_eq!(shell.run("audit save").status, i32::from(damage.is_some()));
        assert!(files(&shell.path("save")) == before);
    }
}

#[test]
fn every_reading_command_works_on_a_save_that_is_being_played() {
    let shell = Shell::with_a_save();
    let mut bot = shell.command("bot --out save --minutes 60000 --acks");
    let mut bot = bot.stdout(Stdio::piped()).spawn().unwrap();
    let mut acks = BufReader::new(bot.stdout.take().unwrap()).lines();
    acks.next();
    let reading = std::panic::catch_unwind(|| {
        read_in_every_way(&shell);
        shell.fails("audit save", 0, "sled was not checked");
        shell.fails("bot --out save", 2, "in use");
        shell.fails("import log.sunlog --out save", 2, "in use");
    });
    bot.kill().unwrap();
    bot.wait().unwrap();
    reading.unwrap();
    assert_eq!(shell.json("audit save")["in_use"], false);
}
