//! `clip` and `report`, and a note that is not to be trusted.

use base64::Engine;
use sunstone_engine::Seed;
use sunstone_mine::Mine;
use sunstone_plugin::report::{self, Report};
use sunstone_store::{Archive, Session};

use crate::shell::{Shell, fixture};

const SLY: &str =
    "<script>alert(1)</script><img src=x onerror=alert(2)>\"&\u{1b}[2J\u{9b}31m\u{202e}end";

#[test]
fn a_clip_shows_each_frame_in_its_time() {
    let shell = Shell::after_first_dig();
    assert_eq!(
        shell.json("clip dig --from 100 --to 290 --gif dig.gif")["frames"],
        65
    );
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames = options
        .read_info(std::fs::File::open(shell.path("dig.gif")).unwrap())
        .unwrap();
    let (mut screen, mut count) = (vec![0; 480 * 270 * 4], 0);
    for (frame, tick) in frames
        .into_iter()
        .map(Result::unwrap)
        .zip((100..).step_by(3))
    {
        let drawn = screen.chunks_mut(4).zip(frame.buffer.chunks(4));
        drawn
            .filter(|it| it.1[3] > 0)
            .for_each(|(under, over)| under.copy_from_slice(over));
        count += 1;
        if [100, 160, 277, 283].contains(&tick) {
            let error = |tick: u32| {
                shell.ok(&format!("frame dig --at {tick} --png frame.png"));
                let pairs = shell.png("frame.png").1.into_iter().zip(&screen);
                pairs.map(|(a, b)| u64::from(a.abs_diff(*b))).sum::<u64>()
            };
            assert!(
                frame.delay == 5
                    && error(tick) < 3 * 480 * 270 * 3
                    && error(tick) < error(tick - 9),
                "{tick}"
            );
        }
    }
    assert_eq!(count, 65);
    shell.fails("clip dig --from 9 --to 5 --gif x.gif", 2, "--from is later");
    shell.fails("clip dig --to 9999 --gif x.gif", 2, "past the end");
    shell.fails("clip dig --to 5 --gif dig.toml", 2, "is not a GIF");
}

fn pictures(page: &str) -> Vec<Vec<u8>> {
    let encoded = page.split("src=\"data:image/png;base64,").skip(1);
    let decode = |rest: &str| {
        base64::engine::general_purpose::STANDARD.decode(rest.split('"').next().unwrap())
    };
    encoded.map(|rest| decode(rest).unwrap()).collect()
}

#[test]
fn a_page_has_the_note_the_verdict_and_the_players_own_pixels_and_needs_nothing_else() {
    let shell = Shell::new();
    std::fs::copy(fixture("reports/crystal.sunlog"), shell.path("r.sunlog")).unwrap();
    assert_eq!(shell.json("report r.sunlog --html r.html")["ok"], true);
    let (page, log) = (
        shell.read("r.html"),
        Archive::open(shell.path("r.sunlog")).unwrap(),
    );
    for part in [
        "landed right on my glow marker",
        "It replays exactly",
        "milestone_reached",
        "crystal_placed at=",
        "L10 before",
        "linux x86_64",
    ] {
        assert!(page.contains(part), "{part}");
    }
    let pictures = pictures(&page);
    assert_eq!((pictures.len(), page.matches("src=").count()), (9, 9));
    assert!(
        pictures[0] == log.attachment(report::SCREENSHOT).unwrap() && pictures[7] != pictures[8]
    );
    shell.ok("frame r.sunlog --png frame.png");
    assert!(pictures[6] == std::fs::read(shell.path("frame.png")).unwrap());
    assert!(!page.contains("href=") && !page.contains("<script") && !page.contains("url("));

    assert_eq!(
        shell.json("report r.sunlog --rules latest --html r.html")["ok"],
        false
    );
    assert!(shell.read("r.html").contains("blamed\"><td>12843"));
    shell.write("index.html", "<!DOCTYPE html><p>mine");
    shell.fails("report r.sunlog --html index.html", 2, "left alone");
}

#[test]
fn a_damaged_report_still_makes_a_page_of_what_is_left() {
    let shell = Shell::new();
    let bytes = std::fs::read(fixture("reports/crystal.sunlog")).unwrap();
    std::fs::write(shell.path("cut.sunlog"), &bytes[..bytes.len() - 9]).unwrap();
    assert_eq!(
        shell.json("report cut.sunlog --html cut.html")["verdict"],
        "The file is damaged"
    );
    assert!(shell.read("cut.html").contains("glow marker"));
}

#[test]
fn markup_and_escapes_in_a_report_stay_text_in_the_page_and_the_terminal() {
    let (shell, sly) = (Shell::new(), SLY.to_owned());
    let mut game = Session::<Mine>::in_memory(Seed(1), Default::default()).unwrap();
    game.bookmark(SLY).unwrap();
    let mut log = game.into_archive().unwrap();
    let mut details = Report {
        note: sly.clone(),
        panic: Some(sly.clone()),
        build: sly.clone(),
        platform: sly.clone(),
        ..Report::default()
    };
    (details.page, details.display.backend) = (sly.clone(), sly);
    log.attach(report::DETAILS, serde_json::to_vec(&details).unwrap());
    log.attach(report::SCREENSHOT, SLY.into());
    log.export(shell.path("sly.sunlog")).unwrap();

    shell.ok("report sly.sunlog --html sly.html");
    let page = shell.read("sly.html");
    assert!(
        page.contains("&lt;script&gt;alert(1)")
            && !page.contains("<script")
            && !page.contains("<img src=x")
    );
    assert_eq!(shell.json("info sly.sunlog")["report"]["note"], SLY);
    let (words, json) = (
        shell.ok("info sly.sunlog").stdout,
        shell.ok("info sly.sunlog --json").stdout,
    );
    assert!(!page.contains('\u{202e}') && !words.contains('\u{202e}'));
    for text in [page, words, json] {
        assert!(text.contains("[2J") && !text.contains(|it: char| it.is_control() && it != '\n'));
    }
}
