//! A frame follows from the state, the tick and the recent events, and from nothing that was drawn
//! before it.

use sunstone::{Canvas, Draw};
use sunstone_core::mine::Mine;
use sunstone_core::mine::bot::Chaos;
use sunstone_core::{Bot, Seed, Tick, View};
use sunstone_store::Session;

#[test]
fn a_replay_draws_the_pixels_that_were_drawn_live() {
    let mut session = Session::<Mine>::in_memory(Seed(5), Default::default()).unwrap();
    let (mut bot, mut cache, mut canvas) =
        (Chaos::default(), Default::default(), Canvas::default());
    let mut seen = Vec::new();
    for turns in 0..2500 {
        let turn = bot.turn(session.view());
        turn.input
            .into_iter()
            .for_each(|input| _ = session.send(input).unwrap());
        if turns % 10 == 0 {
            Mine::draw(session.view(), session.recent(), &mut cache, &mut canvas);
            seen.extend((turns % 100 == 0).then(|| (session.now(), canvas.clone())));
        }
        session
            .advance_to(session.now().after(turn.wait_ticks.max(1)))
            .unwrap();
    }

    let archive = session.into_archive().unwrap();
    let redraw = |tick: Tick| {
        let moment = archive.replay::<Mine>().unwrap().moment(tick).unwrap();
        let (floors, mut canvas) = (Default::default(), Canvas::default());
        Mine::draw(
            View::new(&moment.state, &floors, tick),
            &moment.recent,
            &mut Default::default(),
            &mut canvas,
        );
        canvas
    };
    for (tick, live) in &seen {
        assert!(redraw(*tick) == *live, "{tick:?}");
    }
    assert!(seen.windows(2).all(|pair| pair[0].1 != pair[1].1));
}
