//! `floor` and `catalog`: floors of the mine, from a seed, with or without a save's deltas.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde_json::{Value, json};
use sunstone_engine::{Edition, Game, Seed, State, Tick, View};
use sunstone_mine::content::feature::Feature;
use sunstone_mine::generator::Generator;
use sunstone_mine::systems::floor::mask::Mask;
use sunstone_mine::systems::floor::terrain::{Terrain, generator_at};
use sunstone_mine::systems::light::survey;
use sunstone_mine::systems::wilds::rot;
use sunstone_mine::systems::{Event, Mine, travel};
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::values::place::{Depth, Place};
use sunstone_plugin::describe::{describe_record, inline, kind_and_data};
use sunstone_plugin::erased::AnyReplay;
use sunstone_tool::games::read_tuning;
use sunstone_tool::output::{self, Output, Verdict};

use crate::typed;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  sunstone-replay floor my-save --depth 3 --at 0:05:00 --png l3.png
  sunstone-replay floor --seed 7 --depth 45
  sunstone-replay floor my-save --place nest-1")]
pub struct Args {
    /// A save folder or a .sunlog bundle
    #[arg(required_unless_present = "seed", value_parser = sunstone_tool::commands::save_argument())]
    save: Option<PathBuf>,
    /// In place of a save: a number, 0x hex, or any text
    #[arg(long, conflicts_with_all = ["save", "at"], allow_negative_numbers = true, value_parser = Seed::from_typed)]
    seed: Option<Seed>,
    /// A depth such as 3 or L3, base, wilds, or a dungeon such as nest-1
    #[arg(long, visible_alias = "depth")]
    place: Place,
    /// A time, such as 1:30, 90s or a tick number [default: the end]
    #[arg(long, value_name = "TIME")]
    at: Option<Tick>,
    /// Leave the deltas out
    #[arg(long)]
    pristine: bool,
    /// Draw the floor, at 16 pixels a tile, in place of printing its map
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// With --seed: generate with these balance numbers. A save has its own
    #[arg(long, value_name = "FILE", conflicts_with = "save")]
    tuning: Option<PathBuf>,
    /// With --seed: the version of the generator [default: the newest]. A save has its own
    #[arg(long, value_name = "N", conflicts_with = "save")]
    generator: Option<u32>,
}

#[derive(clap::Args)]
#[command(after_help = "Example: sunstone-replay catalog --seed 1 --seeds 3 --depths 1..20")]
pub struct CatalogArgs {
    /// The first seed: a number, 0x hex, or any text
    #[arg(long, allow_negative_numbers = true, value_parser = Seed::from_typed)]
    seed: Seed,
    /// How many seeds, counting up from that one
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
    /// From depth A to depth B, which is included
    #[arg(long, value_name = "A..B", value_parser = parse_depths)]
    depths: RangeInclusive<u32>,
    /// Generate with these balance numbers
    #[arg(long, value_name = "FILE")]
    tuning: Option<PathBuf>,
    /// The version of the generator [default: the newest]
    #[arg(long, value_name = "N")]
    generator: Option<u32>,
}

pub fn parse_depths(text: &str) -> Result<RangeInclusive<u32>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let (first, last): (Depth, Depth) = (first.parse()?, last.trim_start_matches('=').parse()?);
    if first > last {
        return Err("the shallower depth comes first".to_owned());
    }
    Ok(first.get()..=last.get())
}

/// Returns the edition that a new game had when this generator was the newest.
fn edition(generator: Option<u32>, tuning: Option<&Path>) -> Result<Edition<Mine>> {
    let Some(version) = generator else {
        let tuning = read_tuning(tuning, |text| Ok(text.parse()?))?;
        return Ok(Edition::new(Mine::RULES, tuning.unwrap_or_default()));
    };
    let generator = Generator::numbered(version)?;
    let rules =
        (generator.rules..=Mine::RULES).rfind(|&it| Generator::under(it).version == version);
    let tuning = read_tuning(tuning, |text| Ok(generator.tuning(text)?))?;
    Ok(Edition::new(
        rules.unwrap_or(generator.rules),
        tuning.map_or_else(|| generator.tuning(""), Ok)?,
    ))
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let (state, now) = match (&args.save, args.seed) {
        (Some(save), _) => {
            let archive = sunstone_tool::commands::open(save)?;
            let (replay, tick) = (
                typed::mine()?.replay(&archive)?,
                args.at.unwrap_or(archive.through()),
            );
            let state = typed::state_at(&*replay, tick)?;
            if !args.pristine && state.masks().get(&args.place).is_none() {
                explain_absence(&*replay, args.place, tick)?;
            }
            (state, tick)
        }
        (None, Some(seed)) => (
            State::new(seed, edition(args.generator, args.tuning.as_deref())?),
            Tick(0),
        ),
        (None, None) => bail!("give a save or --seed"),
    };
    let cache = Default::default();
    let view = View::new(&state, &cache, now);
    let mut terrain = Terrain::at(view, args.place);
    let drifted = Mine::check_pristine(view, &args.place).err();
    drifted.iter().for_each(output::note);
    terrain.mask = terrain.mask.filter(|_| !args.pristine);

    let floor = describe(&state, args.place, &terrain);
    out.result(&floor, || {
        let map = if args.png.is_some() {
            Vec::new()
        } else {
            marked_rows(&terrain)
        };
        let deltas = floor["deltas"]
            .as_array()
            .into_iter()
            .flatten()
            .map(describe_delta);
        [summary(&floor)]
            .into_iter()
            .chain(map)
            .chain(deltas)
            .collect::<Vec<_>>()
            .join("\n")
    })?;
    if let Some(png) = &args.png {
        output::write_png(
            png,
            &sunstone_mine_client::draw::picture(view, terrain, args.place),
        )?;
    }
    Ok(Verdict::ok_if(drifted.is_none()))
}

/// Prints why a place has no deltas at `tick`, and for a purged one, how to see those it had.
fn explain_absence(replay: &dyn AnyReplay<'_>, place: Place, tick: Tick) -> Result<()> {
    if place == Place::Base {
        return Ok(());
    }
    let is_purge = |event: &Event| match *event {
        Event::Travel(travel::Event::FloorPurged { depth, .. }) => place == Place::Floor(depth),
        Event::Rot(rot::Event::DungeonCrumbled { dungeon, .. }) => place == Place::Dungeon(dungeon),
        _ => false,
    };
    let mut purged_at = None;
    for step in typed::steps(replay) {
        match step? {
            step if step.tick > tick => break,
            step if step.events.iter().any(is_purge) => purged_at = Some(step.tick),
            _ => {}
        }
    }
    output::note(match purged_at {
        Some(when) => format!(
            "{place} was purged at {when}; add --at {} to see it as it was",
            when.0.saturating_sub(1)
        ),
        None => format!("{place} has not been visited by then, so it has no deltas"),
    });
    Ok(())
}

pub fn catalog(args: &CatalogArgs, out: &mut Output) -> Result<Verdict> {
    let edition = edition(args.generator, args.tuning.as_deref())?;
    let depths = u64::from(args.depths.end() - args.depths.start()) + 1;
    let bar = output::progress("generating", args.seeds.saturating_mul(depths));
    for seed in (0..args.seeds).map(|index| Seed(args.seed.0.wrapping_add(index))) {
        let (state, cache) = (State::new(seed, edition.clone()), Default::default());
        for place in args.depths.clone().filter_map(Depth::new).map(Place::Floor) {
            let floor = describe(
                &state,
                place,
                &Terrain::at(View::new(&state, &cache, Tick(0)), place),
            );
            out.result(&floor, || summary(&floor))?;
            bar.inc(1);
        }
    }
    Ok(Verdict::Ok)
}

fn describe(state: &State<Mine>, place: Place, terrain: &Terrain<'_>) -> Value {
    let floor = &terrain.floor;
    let pristine_hash = floor.hash();
    let nodes = terrain.nodes().map(|(at, node)| {
        json!({ "at": at, "ore": floor.yield_of(at, node), "hp": terrain.hp_left(at, node.hp), "abundance": node.abundance })
    });
    json!({
        "seed": state.seed(),
        "generator": generator_at(state, place).version,
        "place": place,
        "depth": place.depth(),
        "width": floor.tiles.width(),
        "height": floor.tiles.height(),
        "hash": terrain.mask.map_or(pristine_hash, Mask::floor_hash),
        "pristine_hash": pristine_hash,
        "entry": floor.entry,
        "exit": floor.exit,
        "rows": terrain.rows(),
        "blocked": terrain.blocked().collect::<Vec<_>>(),
        "pockets": terrain.pockets().collect::<Vec<_>>(),
        "beacon_lit": survey::beacon_lit(terrain),
        "rooms": floor.rooms,
        "nodes": nodes.collect::<Vec<_>>(),
        "props": terrain.props().map(|(at, kind)| json!({ "at": at, "kind": kind })).collect::<Vec<_>>(),
        "beacons": survey::beacons(terrain).map(|(at, kind)| json!({ "at": at, "kind": kind })).collect::<Vec<_>>(),
        "features": terrain.features().map(|(at, it)| feature_json(terrain, at, it)).collect::<Vec<_>>(),
        "deltas": terrain.mask.map(Mask::deltas).unwrap_or_default(),
    })
}

fn feature_json(terrain: &Terrain<'_>, at: TilePos, feature: Feature) -> Value {
    let (kind, data) = kind_and_data(json!(feature), "feature");
    json!({ "at": at, "kind": kind, "data": data, "used": terrain.is_used(at) })
}

fn feature_mark(terrain: &Terrain<'_>, at: TilePos, feature: Feature) -> Option<char> {
    match feature {
        Feature::Door | Feature::Gate => Some(if terrain.is_used(at) { '/' } else { '+' }),
        Feature::Membrane { .. } => Some(if terrain.is_open(at) { '/' } else { '+' }),
        _ if feature.lock().is_some() => Some('k'),
        Feature::Spikes { .. } | Feature::Snare | Feature::Belt(_) => Some('!'),
        _ => feature.blocks(at, |at| terrain.is_used(at)).then_some('&'),
    }
}

fn summary(floor: &Value) -> String {
    let field = |name: &str| inline(&floor[name]);
    let count = |name: &str| floor[name].as_array().map_or(0, Vec::len);
    format!(
        "seed {} {:<5} {}x{}  {:>2} rooms  {:>2} nodes  {} pockets  entry {:<8} exit {:<9} hash {:.16}",
        field("seed"),
        field("place"),
        field("width"),
        field("height"),
        count("rooms"),
        count("nodes"),
        count("pockets"),
        field("entry"),
        field("exit"),
        field("hash"),
    )
}

fn describe_delta(delta: &Value) -> String {
    let mut data = delta.clone();
    let kind = data
        .as_object_mut()
        .and_then(|fields| fields.shift_remove("kind"));
    describe_record(&json!({ "kind": kind, "data": data }))
}

/// The map for a person, with what is on the tiles marked, and a legend.
fn marked_rows(terrain: &Terrain<'_>) -> Vec<String> {
    let floor = &terrain.floor;
    let mut rows: Vec<Vec<char>> = terrain
        .rows()
        .iter()
        .map(|row| row.chars().collect())
        .collect();
    let marks = (terrain
        .mask
        .into_iter()
        .flat_map(|mask| &mask.dug)
        .map(|&at| (at, '_')))
    .chain(terrain.nodes().map(|(at, _)| (at, 'o')))
    .chain(terrain.pockets().map(|at| (at, '?')))
    .chain(terrain.props().map(|(at, _)| (at, '&')))
    .chain(
        terrain
            .features()
            .filter_map(|(at, it)| Some((at, feature_mark(terrain, at, it)?))),
    )
    .chain([(floor.entry, '<'), (floor.exit, '>')]);
    for (at, mark) in marks {
        if let Some(cell) = rows
            .get_mut(at.y as usize)
            .and_then(|row| row.get_mut(at.x as usize))
        {
            *cell = mark;
        }
    }
    let legend = "< entry  > exit  o node  & prop  ? pocket  _ dug  ~ water  : chasm  = plank  ^ magma  # wall  X bedrock";
    rows.iter()
        .map(|row| String::from_iter(row).trim_end().to_owned())
        .chain([legend.to_owned()])
        .chain(
            (!floor.features.is_empty())
                .then(|| "+ shut  / opened  k what opens one  ! trap or moving floor".to_owned()),
        )
        .collect()
}
