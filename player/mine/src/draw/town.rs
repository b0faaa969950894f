//! Lantern Hollow: its buildings, people and trees, laid out by `assets/town.txt` and `town_east.txt`.

use std::sync::LazyLock;

use sunstone_canvas::noise::{speck, wave};
use sunstone_canvas::{Canvas, Colour, Style};
use sunstone_mine::content::building::Building;
use sunstone_mine::content::prop::Prop;
use sunstone_mine::systems::journal::Discovery;
use sunstone_mine::values::geometry::TilePos;

use super::art::sprite;
use super::things::PlacedSprite;
use super::{Stage, TILE};

const PUFFS: u32 = 6;

/// The words after `kind` on each line of the layout that starts with it, and that counts in this town.
fn lines<'a>(
    stage: &'a Stage<'a>,
    kind: &'static str,
) -> impl Iterator<Item = &'static [&'static str]> + use<'a> {
    static LINES: LazyLock<[Vec<Vec<&str>>; 2]> = LazyLock::new(|| {
        let files = [
            include_str!("../../assets/town.txt"),
            include_str!("../../assets/town_east.txt"),
        ];
        files.map(|it| {
            it.lines()
                .map(|line| line.split_whitespace().collect())
                .collect()
        })
    });
    let (has_grown, built) = (
        stage.journal.is_some(),
        Vec::from_iter(
            Building::ALL
                .iter()
                .filter(|it| is_built(stage, **it))
                .map(|it| it.name()),
        ),
    );
    let counts = move |words: &'static Vec<&'static str>| match words[..] {
        ["classic", ref rest @ ..] => (!has_grown).then_some(rest),
        ["with", name, ref rest @ ..] => built.contains(&name).then_some(rest),
        ["without", name, ref rest @ ..] => (!built.contains(&name)).then_some(rest),
        ref all => Some(all),
    };
    let files = LINES[..1 + usize::from(has_grown)].iter().flatten();
    files
        .filter_map(counts)
        .filter_map(move |words| words.strip_prefix(&[kind]))
}

fn is_built(stage: &Stage<'_>, building: Building) -> bool {
    stage.journal.is_some_and(|it| it.is_built(building))
}

fn number(word: &str) -> i32 {
    word.parse().expect("the embedded layout is valid")
}

fn spot(stage: &Stage<'_>, words: &[&str]) -> (i32, i32) {
    (
        number(words[0]) - stage.camera.left,
        number(words[1]) - stage.camera.top,
    )
}

/// The sprite of whoever stands at this prop, if somebody does.
pub fn keeper(prop: Prop) -> Option<&'static str> {
    Some(match prop {
        Prop::Shop => "shopkeeper",
        Prop::Workshop => "smith",
        Prop::Alchemist => "alchemist",
        Prop::Aarinaq => "envoy",
        Prop::Adventurer => "captain",
        _ if prop == Prop::Tinker || Building::kept_by(prop).is_some() => prop.name(),
        _ => return None,
    })
}

pub fn draw_flat(stage: &Stage<'_>, canvas: &mut Canvas) {
    for words in lines(stage, "flat") {
        sprite(words[0]).stand(canvas, spot(stage, &words[1..]), Style::default());
    }
}

pub fn standing(stage: &Stage<'_>) -> Vec<PlacedSprite> {
    let fixed =
        |words: &[&str]| PlacedSprite::new(words[0], spot(stage, &words[1..]), Style::default());
    let mut all: Vec<_> = lines(stage, "stand").map(fixed).collect();
    for (at, prop) in stage.terrain.props() {
        let frame = (stage.cycle(100, speck(at.x, at.y, 51)).1 * 2.0) as i32;
        let ((x, y), name) = (stage.foot(at), keeper(prop));
        let person =
            |name| PlacedSprite::new(&format!("{name}_{frame}"), (x, y - 2), Style::default());
        match Building::kept_by(prop).filter(|&it| !is_built(stage, it)) {
            Some(_) => all.push(PlacedSprite::new("plot_sign", (x, y - 2), Style::default())),
            None => all.extend(name.map(person)),
        }
    }
    all.extend(lines(stage, "stroll").map(|words| stroller(stage, words)));
    all.extend(stage.camera.tiles(4).filter_map(|at| forest(stage, at)));
    all
}

/// Returns the sprite of a townsperson who walks one way, rests, walks back, and rests.
fn stroller(stage: &Stage<'_>, words: &[&str]) -> PlacedSprite {
    let [from, to, y] = [1, 2, 3].map(|index| number(words[index]));
    let walking = (to - from).abs().max(1) * 4;
    let leg = walking + 150 + y % 7 * 20;
    let clock = (stage.turns(2 * leg as u64) * 2.0 * leg as f32) as i32;
    let (is_back, along) = (clock >= leg, (clock % leg).min(walking));
    let (from, to) = if is_back { (to, from) } else { (from, to) };
    let frame = if along < walking { along / 9 % 4 } else { 0 };
    let foot = (
        from + (to - from) * along / walking - stage.camera.left,
        y - stage.camera.top,
    );
    let style = Style::default().mirrored_if(to < from);
    PlacedSprite::new(&format!("{}_{frame}", words[0]), foot, style)
}

/// Bushes at the edge of the clearing, and trees wherever their crowns would hide nobody.
pub fn forest(stage: &Stage<'_>, at: TilePos) -> Option<PlacedSprite> {
    let is_lane = |at: TilePos| {
        stage.gate.is_some_and(|gate| {
            at.y >= gate.y && (at.x - gate.x).abs() <= if at.y <= gate.y + 3 { 2 } else { 1 }
        })
    };
    let is_forest = |east, south| {
        stage.terrain.is_opaque(at.offset(east, south)) && !is_lane(at.offset(east, south))
    };
    let roll = |salt| speck(at.x, at.y, salt);
    let has_room =
        (-2..=0).all(|south| is_forest(0, south)) && is_forest(-1, -1) && is_forest(1, -1);
    let is_edge = at
        .sides()
        .iter()
        .any(|&side| !stage.terrain.is_opaque(side));
    let name = if has_room && at.y.rem_euclid(2) == 0 && (at.x + at.y / 2).rem_euclid(2) == 0 {
        format!("tree_{}", (roll(52) * 4.0) as i32)
    } else if is_forest(0, 0) && (is_edge || !has_room) && roll(53) < 0.85 {
        format!("bush_{}", (roll(52) * 2.0) as i32)
    } else {
        return None;
    };
    let (x, y) = stage.foot(at);
    let foot = (
        x - 3 + (roll(54) * 7.0) as i32,
        y - (roll(55) * TILE as f32 / 3.0) as i32,
    );
    let style = Style {
        wash: (Colour::hex(0x18_30_38), roll(56) * 0.3),
        ..Style::default()
    };
    Some(PlacedSprite::new(&name, foot, style))
}

/// Each lamp's place on the map and its radius, in pixels, and its colour.
pub fn lamps<'a>(
    stage: &'a Stage<'a>,
) -> impl Iterator<Item = ((i32, i32), i32, Colour)> + use<'a> {
    lines(stage, "lamp").map(|words| {
        let colour = Colour::parse(words[3]).expect("the embedded layout is valid");
        (
            (number(words[0]), number(words[1])),
            number(words[2]),
            colour,
        )
    })
}

/// After the finale, the apple trees flower and shed petals.
fn draw_blossom(stage: &Stage<'_>, canvas: &mut Canvas) {
    let trees = lines(stage, "stand").filter(|it| it[0] == "tree_apple");
    for (x, y) in trees.map(|words| spot(stage, &words[1..])) {
        for flower in 0..90 {
            let roll = |salt| speck(flower, salt, 57);
            let colour = Colour::hex(0xff_a8_c8).mix(Colour::CREAM, roll(0));
            let (turn, reach) = (roll(1), 17.0 * roll(2).sqrt());
            let fallen = if flower < 12 {
                stage.cycle(420, roll(3)).1
            } else {
                0.0
            };
            let east = reach * wave(turn) + fallen * (24.0 + 4.0 * wave(fallen * 3.0));
            let south = reach * 0.85 * wave(turn + 0.25) - 29.0 + fallen * 44.0;
            canvas.ellipse(
                (x + east as i32, y + south as i32),
                (1, 1),
                colour,
                1.0 - fallen * fallen,
            );
        }
    }
}

pub fn draw_air(stage: &Stage<'_>, canvas: &mut Canvas) {
    if stage.journal.is_some_and(|it| it.has(Discovery::finale())) {
        draw_blossom(stage, canvas);
    }
    for (x, y) in lines(stage, "smoke").map(|words| spot(stage, words)) {
        for puff in 0..PUFFS {
            let (_, time) = stage.cycle(240, puff as f32 / PUFFS as f32);
            let sway = time * 12.0 + wave(time + puff as f32 * 0.3) * 2.0;
            let (size, rise) = (1 + (time * 5.0) as i32, (time * 34.0) as i32);
            let opacity = 0.4 * (1.0 - time);
            canvas.ellipse(
                (x + sway as i32, y - rise),
                (size, size),
                Colour::CREAM,
                opacity,
            );
        }
    }
}
