//! `tuning`: checks a tuning file of the mine, and shows what follows from it by depth.

use crate::floor::parse_depths;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use sunstone_mine::content::tuning::Tuning;
use sunstone_mine::generator;
use sunstone_mine::systems::balance;
use sunstone_mine::systems::town::guild;
use sunstone_mine::values::place::Depth;
use sunstone_plugin::describe::inline;
use sunstone_tool::games::read_tuning;
use sunstone_tool::output::{self, Output, Verdict};

const DEPTHS: [u32; 14] = [1, 10, 16, 31, 40, 60, 79, 100, 120, 142, 170, 200, 220, 250];

const MOST_DEPTHS: usize = 1_000;

#[derive(clap::Args)]
#[command(
    after_help = "Example: sunstone-replay tuning --defaults > mine.toml; sunstone-replay tuning mine.toml --png curves.png"
)]
pub struct Args {
    /// A tuning file [default: the built-in one]
    file: Option<PathBuf>,
    /// Plot the resource curves, the time to mine and the fees
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Show these floors, in place of a sample
    #[arg(long, value_name = "A..B", value_parser = parse_depths)]
    depths: Option<RangeInclusive<u32>>,
    /// Print the built-in tuning file, which explains every key
    #[arg(long, conflicts_with_all = ["file", "png", "json", "depths"])]
    defaults: bool,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    if args.defaults {
        out.line(Tuning::DEFAULT_TEXT.trim_end())?;
        return Ok(Verdict::Ok);
    }
    let tuning =
        read_tuning(args.file.as_deref(), |text| Ok(text.parse::<Tuning>()?))?.unwrap_or_default();
    let depths =
        (args.depths.clone()).map_or(DEPTHS.to_vec(), |it| it.take(MOST_DEPTHS + 1).collect());
    ensure!(
        depths.len() <= MOST_DEPTHS,
        "--depths takes at most {MOST_DEPTHS} floors"
    );
    if let Some(png) = &args.png {
        output::write_png(png, &sunstone_mine_client::draw::charts(&tuning))?;
    }
    let rows: Vec<_> = depths
        .into_iter()
        .filter_map(Depth::new)
        .map(|depth| row(depth, &tuning))
        .collect();
    let finding = balance::uncarriable_elevator(&tuning).map(|it| it.problem);
    let warnings: Vec<_> = balance::warnings(&tuning)
        .into_iter()
        .map(|it| it.problem)
        .collect();
    out.result(
        &json!({ "ok": finding.is_none(), "finding": finding, "warnings": warnings, "depths": rows }),
        || {
            let columns = [
                "depth",
                "tier",
                "seconds_to_mine",
                "node_value",
                "wall_hp",
                "fee",
                "commonest",
            ];
            let line = |[a, b, c, d, e, f, g]: [String; 7]| {
                format!("{a:>5} {b:>5} {c:>16} {d:>11} {e:>8} {f:>9}  {g}")
            };
            let table = rows
                .iter()
                .map(|row| line(columns.map(|column| cell(row, column))));
            let heading = [
                finding.clone().unwrap_or("The tuning is sound.".to_owned()),
                line(columns.map(|name| name.replace('_', " "))),
            ];
            heading
                .into_iter()
                .chain(table)
                .chain(warnings.iter().map(|it| format!("Warning: {it}")))
                .collect::<Vec<_>>()
                .join("\n")
        },
    )?;
    Ok(Verdict::ok_if(finding.is_none()))
}

fn cell(row: &Value, column: &str) -> String {
    let Some(ores) = row[column].as_array() else {
        return inline(&row[column]);
    };
    let with_share = |ore| {
        format!(
            "{ore} {:.0}%",
            row["shares"][ore].as_f64().unwrap_or_default()
        )
    };
    Vec::from_iter(ores.iter().filter_map(Value::as_str).map(with_share)).join(", ")
}

fn row(depth: Depth, tuning: &Tuning) -> Value {
    let tier = balance::matched_tier(depth, tuning);
    let mut ores = generator::ore_weights(depth, tuning);
    ores.sort_by_key(|&(_, weight)| std::cmp::Reverse(weight));
    ores.retain(|&(_, weight)| weight > 0);
    let total: f64 = ores.iter().map(|it| it.1 as f64).sum();
    let share = |weight: f64| json!((weight * 1000.0 / total).round() / 10.0);
    let shares = Value::from_iter(ores.iter().map(|it| (it.0.name(), share(it.1 as f64))));
    json!({
        "shares": shares,
        "depth": depth,
        "tier": tier,
        "seconds_to_mine": balance::seconds_to_mine(tier, depth, tuning),
        "node_value": balance::node_value(depth, tuning).round(),
        "wall_hp": generator::wall_strength(depth, tuning).0,
        "fee": (depth >= tuning.hazards.first_depth).then(|| guild::fee(depth, &tuning.hazards)),
        "commonest": ores.iter().take(3).map(|(ore, _)| ore).collect::<Vec<_>>(),
    })
}
