//! The tool, with the mine wrapped so that its rules have the bugs that `SUNSTONE_PLANT` names, with commas between. The
//! tests of the QA commands record with this and check with the real tool, and the other way round.

mod blind;
mod held_out;
mod rare;
mod unseen;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use sunstone_canvas::{Canvas, Frame, Renderer};
use sunstone_engine::{
    Bot, Edition, Emitter, Game, Gift, Masks, Misfit, State, Stored, Tick, Turn, View,
};
use sunstone_mine::bots::{Chaos, Progress};
use sunstone_mine::content::tuning::Tuning;
use sunstone_mine::generator::Generator;
use sunstone_mine::systems::floor::finds;
use sunstone_mine::systems::floor::fixtures::Event::MarkerPlaced;
use sunstone_mine::systems::input::{Input, Refusal};
use sunstone_mine::systems::live::Live;
use sunstone_mine::systems::miner::goods::Event::{CoinsGained, ItemsGained};
use sunstone_mine::systems::miner::goods::Source;
use sunstone_mine::systems::miner::movement::Event::Moved;
use sunstone_mine::systems::miner::movement::Velocity;
use sunstone_mine::systems::miner::pickaxe::Event::WallStruck;
use sunstone_mine::systems::setup::Setup;
use sunstone_mine::values::ore::Ore;
use sunstone_mine::values::place::Place;
use sunstone_mine::{Event, Mine, Timer};
use sunstone_mine_client::MineRenderer;
use sunstone_tool::{Plugin, Tool};

/// Each bug triggers only at this depth or deeper, so that a recording is long before it shows. `SUNSTONE_PLANT_DEPTH` sets it.
static FIRST_DEPTH: LazyLock<u32> =
    LazyLock::new(|| std::env::var("SUNSTONE_PLANT_DEPTH").map_or(19, |it| it.parse().unwrap()));

fn has(bug: &str) -> bool {
    static BUGS: LazyLock<String> =
        LazyLock::new(|| std::env::var("SUNSTONE_PLANT").unwrap_or_default());
    BUGS.split(',').any(|it| it == bug)
}

fn strikes(bug: &str, live: &Live) -> bool {
    has(bug)
        && live
            .place
            .depth()
            .is_some_and(|it| it.get() >= *FIRST_DEPTH)
}

#[derive(Debug, Clone, PartialEq)]
struct Planted;

fn rebuilt(state: &State<Planted>, editions: Vec<Edition<Mine>>, live: Live) -> State<Mine> {
    let masks = state
        .masks()
        .iter()
        .map(|(place, mask)| (*place, mask.clone()));
    State::from_parts(
        state.seed(),
        editions,
        live,
        state.flags().clone(),
        masks.collect(),
    )
    .unwrap()
}

/// Converts the state to the one that the mine's rules run on.
fn unwrapped(state: &State<Planted>) -> State<Mine> {
    /// A tuning that gives floors more veins from L19 down.
    static DRIFTED: LazyLock<Arc<Tuning>> = LazyLock::new(|| {
        let text = "[walls]\nvein_percent = [[1, 1], [14, 2], [18, 2.02], [19, 9]]";
        Arc::new(text.parse().unwrap())
    });
    let mine: State<Mine> = state.recast();
    let is_near = state.live().place.depth().is_some_and(|it| it.get() >= 18);
    if !has("changed_generator") || !is_near {
        return mine;
    }
    let mut editions = mine.editions().to_vec();
    editions[0].tuning = Arc::clone(&DRIFTED);
    rebuilt(state, editions, state.live().clone())
}

fn look<T>(view: View<'_, Planted>, see: impl FnOnce(View<'_, Mine>) -> T) -> T {
    see(View::new(&unwrapped(view.state), view.cache, view.now))
}

/// Runs one of the mine's rules, and emits its events with the bug in them.
fn run<T>(
    game: &mut Emitter<'_, Planted>,
    input: Option<&Input>,
    rule: impl Fn(&mut Emitter<'_, Mine>) -> Result<(), T>,
) -> Result<(), T> {
    let (outcome, mut events) = look(game.view(), |view| view.dry_run(&rule));
    if has("rare") && outcome.is_ok() {
        look(game.view(), |view| rare::strike(view, input, &events));
    }
    if has("held_out") && outcome.is_ok() {
        look(game.view(), |view| held_out::strike(view, input, &events));
    }
    if has("unseen") && outcome.is_ok() {
        look(game.view(), |view| unseen::strike(view, input, &events));
    }
    if has("blind") && outcome.is_ok() {
        look(game.view(), |view| blind::strike(view, input, &events));
    }
    let opens_a_cache = |it: &Event| matches!(it, Event::Finds(finds::Event::CacheOpened { .. }));
    if strikes("wrong_stream", game.state().live()) && events.iter().any(opens_a_cache) {
        let mut live = game.state().live().clone();
        live.finds.opened += 1;
        let state = rebuilt(
            game.state(),
            unwrapped(game.state()).editions().to_vec(),
            live,
        );
        events = View::new(&state, game.view().cache, game.now())
            .dry_run(&rule)
            .1;
    }
    if has("paid_for_picking_up") && input == Some(&Input::PickUp) {
        events.push(
            CoinsGained {
                coins: 1,
                source: Source::Shop,
            }
            .into(),
        );
    }
    for mut event in events {
        corrupt(&mut event, game.state().live());
        game.emit(event);
    }
    outcome
}

fn corrupt(event: &mut Event, live: &Live) {
    match event {
        Event::Goods(ItemsGained {
            item,
            source: Source::Node(_),
            ..
        }) if strikes("wrong_drop", live) => {
            *item = Ore::Starmetal.into();
        }
        Event::Pickaxe(WallStruck { at, .. }) => {
            assert!(
                !strikes("panic_with_data", live),
                "no crack for {at:?} on {} with {:?}",
                live.place,
                live.backpack.iter().last()
            )
        }
        Event::Fixtures(MarkerPlaced { .. }) => {
            assert!(!strikes("panic_on_input", live), "a planted bug")
        }
        Event::Movement(Moved {
            velocity,
            ticks,
            heading: Some(way),
            ..
        }) if strikes("ghost_wall", live) => {
            (*velocity, *ticks) = (Velocity::toward(*way, 16), 60);
        }
        _ => {}
    }
}

impl Game for Planted {
    const NAME: &'static str = Mine::NAME;
    const SCHEMA: u32 = Mine::SCHEMA;
    const RULES: u32 = Mine::RULES;

    type Tuning = Tuning;
    type Input = Input;
    type Refusal = Refusal;
    type Timer = Timer;
    type Event = Event;
    type Live = Live;
    type Flags = <Mine as Game>::Flags;
    type Place = Place;
    type Mask = <Mine as Game>::Mask;
    type Cache = <Mine as Game>::Cache;

    fn start(tuning: &Tuning) -> Live {
        Mine::start(tuning)
    }

    fn legacy_start(tuning: &Tuning) -> Live {
        Mine::legacy_start(tuning)
    }

    fn upcast(old: &mut Stored) -> Result<(), Misfit> {
        Mine::upcast(old)
    }

    fn on_input(game: &mut Emitter<'_, Self>, input: &Input) -> Result<(), Refusal> {
        run(game, Some(input), |game| Mine::on_input(game, input))
    }

    fn next_timer(state: &State<Self>) -> Option<(Tick, Timer)> {
        Mine::next_timer(&state.recast())
    }

    fn on_timer(game: &mut Emitter<'_, Self>, timer: &Timer) {
        assert!(
            *timer != Timer::SwingEnds || !strikes("panic_on_timer", game.state().live()),
            "a planted bug"
        );
        _ = run(game, None, |game| {
            Mine::on_timer(game, timer);
            Ok::<_, ()>(())
        });
    }

    fn on_grant(game: &mut Emitter<'_, Self>, gift: &Gift) -> Result<(), Misfit> {
        run(game, None, |game| Mine::on_grant(game, gift))
    }

    fn apply(
        live: &mut Live,
        masks: &mut Masks<Self>,
        tick: Tick,
        event: &Event,
    ) -> Result<(), Misfit> {
        masks.lend(|masks| Mine::apply(live, masks, tick, event))?;
        match *event {
            Event::Goods(ItemsGained { item, count, .. }) if strikes("duplicated_item", live) => {
                live.backpack.add(item, count)
            }
            _ => Ok(()),
        }
    }

    fn is_progression(event: &Event) -> bool {
        Mine::is_progression(event)
    }

    fn progress(flags: &mut Self::Flags, event: &Event) -> Result<(), Misfit> {
        Mine::progress(flags, event)
    }

    fn place(live: &Live, event: Option<&Event>) -> Option<Place> {
        Mine::place(live, event)
    }

    fn check_invariants(view: View<'_, Self>) -> Result<(), Misfit> {
        look(view, Mine::check_invariants)
    }

    fn check_pristine(view: View<'_, Self>, place: &Place) -> Result<(), Misfit> {
        look(view, |view| Mine::check_pristine(view, place))
    }

    fn upgrade_tuning(old: &Tuning) -> Tuning {
        Mine::upgrade_tuning(old)
    }

    fn holdings(state: &State<Self>) -> BTreeMap<String, u64> {
        Mine::holdings(&state.recast())
    }
}

#[derive(Default)]
struct WrappedBot<B>(B);

impl<B: Bot<Mine>> Bot<Planted> for WrappedBot<B> {
    fn turn(&mut self, view: View<'_, Planted>) -> Turn<Planted> {
        let Turn { input, wait_ticks } = look(view, |view| self.0.turn(view));
        Turn { input, wait_ticks }
    }
}

#[derive(Default)]
struct WrappedRenderer(MineRenderer);

impl Renderer for WrappedRenderer {
    type Game = Planted;

    const MOVEMENT_KINDS: &'static [&'static str] = MineRenderer::MOVEMENT_KINDS;

    fn draw(&mut self, frame: &Frame<'_, Planted>, canvas: &mut Canvas) {
        look(frame.view, |view| {
            self.0
                .draw(&Frame::new(view, frame.recent, frame.display), canvas)
        });
    }

    fn sets_timer(input: &Input, timer: &Timer) -> bool {
        MineRenderer::sets_timer(input, timer)
    }
}

fn main() -> std::process::ExitCode {
    let game = Plugin::new()
        .renderer::<WrappedRenderer>()
        .bot(
            "progress",
            "Plays to get somewhere",
            WrappedBot::<Progress>::default,
        )
        .bot(
            "chaos",
            "Sends every kind of input",
            WrappedBot::<Chaos>::default,
        )
        .bot("wilds", "Goes to the Wilds often", || {
            WrappedBot(Progress::adventurous())
        })
        .setup(|setup: &Setup, seed, tuning| Ok(setup.arrange(seed, tuning)?.recast()))
        .generators(|version, text| Ok(Generator::numbered(version)?.tuning(text)?));
    Tool::new("sunstone-replay").game(game).run()
}
