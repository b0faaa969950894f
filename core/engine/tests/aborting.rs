//! A build with `panic = "abort"` shows only what reaches the panic hook. It is a test program of
//! its own, since the hook is the whole process's.

use std::sync::mpsc;

use sunstone_engine::{
    Cause, Edition, Emitter, Game, Masks, Misfit, Seed, Simulation, State, Tick,
};

#[derive(Debug, Clone, PartialEq)]
struct Stubborn;

impl Game for Stubborn {
    const NAME: &'static str = "stubborn";
    type Tuning = ();
    type Input = ();
    type Refusal = ();
    type Timer = ();
    type Event = u8;
    type Live = ();
    type Flags = ();
    type Place = ();
    type Mask = ();
    type Cache = ();

    fn start((): &()) {}

    fn on_input(game: &mut Emitter<'_, Self>, (): &()) -> Result<(), ()> {
        game.emit(7);
        Ok(())
    }

    fn apply((): &mut (), _: &mut Masks<Self>, _: Tick, _: &u8) -> Result<(), Misfit> {
        Err(Misfit::new("nothing fits"))
    }
}

#[test]
fn an_event_that_apply_rejects_reaches_the_hook_with_the_line_of_the_rule() {
    let (sender, shown) = mpsc::channel();
    std::panic::set_hook(Box::new(move |panic| _ = sender.send(panic.to_string())));
    let mut game = Simulation::<Stubborn>::new(State::new(Seed(0), Edition::new(1, ())), Tick(0));
    let outcome = game.run(Cause::Input(()));
    drop(std::panic::take_hook());
    let shown = shown.try_recv().unwrap();
    assert!(outcome.is_err() && shown.contains("aborting.rs"), "{shown}");
    assert!(
        shown.contains("the rules emitted 7, but nothing fits"),
        "{shown}"
    );
}
