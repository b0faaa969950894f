//! A curve's points as text.

use sunstone_engine::Hundredths;
use sunstone_mine::content::tuning::bounded::Points;
use sunstone_mine::values::place::Depth;

/// As they are shown for typing.
pub fn to_text(points: &Points) -> String {
    Vec::from_iter(
        points
            .iter()
            .map(|(depth, value)| format!("{depth} {value}")),
    )
    .join(", ")
}

pub fn to_toml(points: &Points) -> String {
    let pairs = points
        .iter()
        .map(|(depth, value)| format!("[{}, {value}]", depth.get()));
    format!("[{}]", Vec::from_iter(pairs).join(", "))
}

/// Reads depths and values in turn, in any order of depth. It takes what [`to_text`] and [`to_toml`] write.
pub fn parse(text: &str) -> Result<Points, String> {
    let words: Vec<_> = text
        .split(|it: char| it.is_whitespace() || "[](),;:=%".contains(it))
        .filter(|it| !it.is_empty())
        .collect();
    let point = |pair: &[&str]| match pair {
        [depth, value] => Ok((depth.parse::<Depth>()?, value.parse::<Hundredths>()?)),
        _ => Err("each point is a depth and a value, as in L5 60".to_owned()),
    };
    let mut points: Points = words.chunks(2).map(point).collect::<Result<_, _>>()?;
    points.sort();
    match points.windows(2).find(|it| it[0].0 == it[1].0) {
        Some(twice) => Err(format!("{} has two values", twice[0].0)),
        None => Ok(points),
    }
}

/// Returns the points with one more, in place of any at that depth.
pub fn with(points: &Points, point: (Depth, Hundredths)) -> Points {
    let mut points: Points = points
        .iter()
        .copied()
        .filter(|it| it.0 != point.0)
        .chain([point])
        .collect();
    points.sort();
    points
}

pub fn without(points: &Points, depth: Depth) -> Points {
    points.iter().copied().filter(|it| it.0 != depth).collect()
}
