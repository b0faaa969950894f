//! The figures of sync and the server, for `docs/performance.md`. Name some of `sent`, `idle`, `restore`, `pushes` and `crowd` to
//! run only those. `SUNSTONE_DATA` is the server's `--data`, and without it that is a new folder.

mod load;
mod one_player;
mod rig;

use anyhow::Result;

use self::rig::Rig;

type Part = (&'static str, fn(&Rig) -> Result<()>);

fn main() -> Result<()> {
    let parts: [Part; 5] = [
        ("sent", one_player::sent),
        ("idle", one_player::idle),
        ("restore", one_player::restore),
        ("pushes", load::pushes),
        ("crowd", load::crowd),
    ];
    let wanted: Vec<_> = std::env::args()
        .skip(1)
        .filter(|it| !it.starts_with('-'))
        .collect();
    let rig = Rig::new()?;
    parts
        .iter()
        .filter(|it| wanted.is_empty() || wanted.iter().any(|name| name == it.0))
        .try_for_each(|it| it.1(&rig))
}
