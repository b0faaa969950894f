//! The rules. They have one bug on purpose, for the tools to find.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Emitter, Game, Masks, Misfit, State, Tick};

/// The stall is at 0, and the plots are from 1 to this.
pub const LAST_PLOT: u8 = 6;
pub const BASKET_APPLES: u32 = 12;

#[derive(Debug, Clone, PartialEq)]
pub struct Orchard;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tuning {
    pub ripening_ticks: u32,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            ripening_ticks: 4 * Tick::PER_SECOND,
        }
    }
}

impl std::str::FromStr for Tuning {
    type Err = toml::de::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        toml::from_str(text)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    WalkLeft,
    WalkRight,
    /// Sells at the stall, and plants or picks at a plot.
    Work,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    TheFenceIsInTheWay,
    NothingToSell,
    NotRipeYet,
}

/// Each carries its outcome, so applying it rolls no dice.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Walked { to: u8 },
    Planted { plot: u8, ripe_at: Tick },
    Ripened { plot: u8, apples: u32 },
    Picked { plot: u8, apples: u32 },
    Sold { apples: u32 },
}

/// The mask of a plot that has been planted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tree {
    Growing { ripe_at: Tick },
    Ripe { apples: u32 },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Farmer {
    pub at: u8,
    pub basket: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Takings {
    pub coins: u64,
}

impl Game for Orchard {
    const NAME: &'static str = "orchard";
    type Tuning = Tuning;
    type Input = Input;
    type Refusal = Refusal;
    /// The plot whose tree ripens.
    type Timer = u8;
    type Event = Event;
    type Live = Farmer;
    type Flags = Takings;
    type Place = u8;
    type Mask = Tree;
    type Cache = ();

    fn start(_: &Tuning) -> Farmer {
        Farmer { at: 1, basket: 0 }
    }

    fn on_input(game: &mut Emitter<'_, Self>, input: &Input) -> Result<(), Refusal> {
        let Farmer { at, basket } = *game.state().live();
        let event = match (input, game.state().masks().get(&at)) {
            (Input::WalkLeft, _) if at > 0 => Event::Walked { to: at - 1 },
            (Input::WalkRight, _) if at < LAST_PLOT => Event::Walked { to: at + 1 },
            (Input::WalkLeft | Input::WalkRight, _) => return Err(Refusal::TheFenceIsInTheWay),
            (Input::Work, _) if at == 0 && basket == 0 => return Err(Refusal::NothingToSell),
            (Input::Work, _) if at == 0 => Event::Sold { apples: basket },
            (Input::Work, None) => {
                let ripe_at = game.now().after(game.state().tuning().ripening_ticks);
                Event::Planted { plot: at, ripe_at }
            }
            (Input::Work, Some(Tree::Growing { .. })) => return Err(Refusal::NotRipeYet),
            // The bug: this does not ask whether the basket has room.
            (Input::Work, Some(&Tree::Ripe { apples })) => Event::Picked { plot: at, apples },
        };
        game.emit(event);
        Ok(())
    }

    fn next_timer(state: &State<Self>) -> Option<(Tick, u8)> {
        let deadline = |(&plot, tree): (&u8, &Tree)| match *tree {
            Tree::Growing { ripe_at } => Some((ripe_at, plot)),
            Tree::Ripe { .. } => None,
        };
        state.masks().iter().filter_map(deadline).min()
    }

    fn on_timer(game: &mut Emitter<'_, Self>, &plot: &u8) {
        let mut dice = game
            .state()
            .seed()
            .dice("apples", &[plot.into(), game.now().0]);
        game.emit(Event::Ripened {
            plot,
            apples: 2 + dice.below(4),
        });
    }

    fn apply(
        farmer: &mut Farmer,
        trees: &mut Masks<Self>,
        _: Tick,
        event: &Event,
    ) -> Result<(), Misfit> {
        match *event {
            Event::Walked { to } => farmer.at = to,
            Event::Planted { plot, ripe_at } => trees.insert(plot, Tree::Growing { ripe_at }),
            Event::Ripened { plot, apples } => trees.insert(plot, Tree::Ripe { apples }),
            Event::Picked { plot, apples } => {
                Misfit::unless(trees.remove(&plot), "there is no tree on that plot")?;
                farmer.basket = farmer.basket.saturating_add(apples);
                Misfit::unless(farmer.basket <= BASKET_APPLES, "the basket overflows")?;
            }
            Event::Sold { .. } => farmer.basket = 0,
        }
        Ok(())
    }

    fn is_progression(event: &Event) -> bool {
        matches!(event, Event::Sold { .. })
    }

    fn progress(takings: &mut Takings, event: &Event) -> Result<(), Misfit> {
        if let Event::Sold { apples } = *event {
            takings.coins = takings.coins.saturating_add(apples.into());
        }
        Ok(())
    }
}
