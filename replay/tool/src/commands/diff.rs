//! `diff`: where two histories diverge, and how their states differ.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use sunstone_engine::Tick;
use sunstone_plugin::describe::counted;
use sunstone_plugin::erased::AnyState;
use sunstone_qa::differences::{self, Difference};
use sunstone_qa::records::{describe_line, with_tick_and_seq};
use sunstone_store::{Archive, Mark};

use crate::games;
use crate::output::{Output, Verdict};

const SIDES: [&str; 2] = ["a", "b"];
const FIELDS_SHOWN: usize = 40;

#[derive(clap::Args)]
#[command(after_help = "The exit status is 1 if they differ.

Example: sunstone-replay diff my-save from-laptop.sunlog")]
pub struct Args {
    /// A save folder or a .sunlog bundle
    #[arg(value_parser = crate::commands::save_argument())]
    a: PathBuf,
    /// Another
    #[arg(value_parser = crate::commands::save_argument())]
    b: PathBuf,
    /// Compare both as they were at this time [default: each at its end]
    #[arg(long, value_name = "TIME")]
    at: Option<Tick>,
    /// List every field that differs, and not only the first 40
    #[arg(long)]
    all: bool,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let open = |save| {
        let whole = super::open(save)?;
        Ok::<_, anyhow::Error>(match args.at {
            Some(tick) => whole.until(tick)?,
            None => whole,
        })
    };
    let logs = [open(&args.a)?, open(&args.b)?];
    let names = logs.each_ref().map(Archive::game);
    ensure!(
        names[0] == names[1],
        "these are saves of different games, {names:?}"
    );
    compare(&logs, args, out)
}

/// The first record that the two do not share, on each side that has one.
fn parting(logs: &[Archive; 2], shared: Mark) -> Result<[Value; 2]> {
    let next = |log: &Archive| {
        let Some(entry) = games::replay(log)?.steps_after(shared).next().transpose()? else {
            return Ok(Vec::new());
        };
        let records = entry.step.records().zip(entry.seq..);
        records
            .map(|(record, seq)| Ok(with_tick_and_seq(entry.step.tick(), seq, record.json()?)))
            .collect::<Result<Vec<_>>>()
    };
    let steps = [next(&logs[0])?, next(&logs[1])?];
    let same = steps[0]
        .iter()
        .zip(&steps[1])
        .take_while(|(a, b)| a == b)
        .count();
    // Two upgrades with different tunings have the same JSON, so show the first record.
    let same = if steps[0] == steps[1] { 0 } else { same };
    Ok(steps.map(|records| records.into_iter().nth(same).unwrap_or_default()))
}

fn whole_json(state: &dyn AnyState) -> Result<Value> {
    let mut json = state.json()?;
    json["tuning"] = state.tuning().json()?;
    Ok(json)
}

fn compare(logs: &[Archive; 2], args: &Args, out: &mut Output) -> Result<Verdict> {
    let [a, b] = logs;
    let shared = a.last_shared(b)?;
    let next = match shared.records {
        0 => [Value::Null, Value::Null],
        _ => parting(logs, shared)?,
    };
    let end_state = |log: &Archive| whole_json(&*games::replay(log)?.state_at(log.through())?);
    let fields = differences::between(&end_state(a)?, &end_state(b)?);
    let relation = match (shared.records, next.each_ref().map(Value::is_null)) {
        (0, _) => "unrelated",
        (_, [true, true]) if a.through() == b.through() => "same",
        (_, [true, true]) if a.through() > b.through() => "a_continues_b",
        (_, [false, true]) if shared == b.end() => "a_continues_b",
        (_, [true, _]) if shared == a.end() => "b_continues_a",
        _ => "parted",
    };
    let is_same = relation == "same" && fields.is_empty();
    let first = |field: &str| next.iter().filter_map(|it| it[field].as_u64()).min();
    let end = |log: &Archive| json!({ "ticks": log.through(), "records": log.end().records, "head": log.end().head });
    let result = json!({
        "same": is_same, "relation": relation, "tick": first("tick"), "seq": first("seq"),
        "shared": { "records": shared.records, "tick": shared.tick, "head": shared.head },
        "next": { "a": next[0], "b": next[1] }, "a": end(a), "b": end(b),
        "fields": fields.iter().map(|it| it.json(SIDES)).collect::<Value>(),
    });
    out.result(&result, || {
        let name = |(side, (path, log)): (&str, (&PathBuf, &Archive))| {
            format!(
                "{side}: {path:?}, {} through {}\n",
                counted(log.end().records, "record"),
                log.through()
            )
        };
        let names: String = ["A", "B"]
            .into_iter()
            .zip([&args.a, &args.b].into_iter().zip(logs))
            .map(name)
            .collect();
        names + &describe_history(relation, shared, &next) + &describe_state(&fields, args)
    })?;
    Ok(Verdict::ok_if(is_same))
}

fn describe_history(relation: &str, shared: Mark, next: &[Value; 2]) -> String {
    let until = format!(
        "the first {}, up to {} (tick {})",
        counted(shared.records, "record"),
        shared.tick,
        shared.tick.0
    );
    let mut words = match relation {
        "same" => return "They have the same history.".to_owned(),
        "unrelated" => return "They share no history.".to_owned(),
        "a_continues_b" => format!("A continues B. They share {until}."),
        "b_continues_a" => format!("B continues A. They share {until}."),
        _ => format!("They share {until}, and then part:"),
    };
    for (side, record) in ["A", "B"]
        .into_iter()
        .zip(next)
        .filter(|it| !it.1.is_null())
    {
        words += &format!("\n  {side}: {}", describe_line(record));
    }
    if next.iter().all(|it| it["data"].is_object()) && next[0]["kind"] == next[1]["kind"] {
        let fields = differences::between(&next[0]["data"], &next[1]["data"]);
        words.extend(
            (!fields.is_empty()).then(|| differences::table(&fields, ["A", "B"], FIELDS_SHOWN)),
        );
    }
    words
}

fn describe_state(fields: &[Difference], args: &Args) -> String {
    let when = args
        .at
        .map_or("At their ends".to_owned(), |tick| format!("At {tick}"));
    if fields.is_empty() {
        return format!("\n{when}, their states are the same.");
    }
    let most = if args.all { usize::MAX } else { FIELDS_SHOWN };
    let table = differences::table(fields, ["A", "B"], most);
    format!(
        "\n{when}, their states differ in {}:{table}",
        counted(fields.len() as u64, "field")
    )
}
