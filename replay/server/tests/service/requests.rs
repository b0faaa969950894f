//! Fuzzes every route of a real server with mangled requests, and the client with mangled objects. A mangled object gets right
//! checksums and a right name again, so that it reaches the readers behind those.

use sunstone_engine::{Dice, Digest, Seed};
use sunstone_store::{Archive, transfer};
use sunstone_sync::id::Id;
use sunstone_sync::keys::{Key, Name, SegmentName, TipName};
use sunstone_sync::push::Header;

use crate::device::{Device, LARGE};
use crate::servers::{Server, client, exchange, request};

fn mangle(bytes: &mut Vec<u8>, dice: &mut Dice) {
    for _ in 0..=dice.below(3) {
        // Most of what is parsed lies near the start.
        let reach = [bytes.len(), bytes.len().min(200)][dice.below(2) as usize];
        let at = dice.below(reach.max(1) as u32) as usize;
        match dice.below(6) {
            _ if bytes.is_empty() => bytes.push(b'{'),
            0 => bytes.insert(at, b"\xff\0%/.\"\\9"[dice.below(8) as usize]),
            1 => _ = bytes.remove(at),
            2 => _ = bytes.splice(at..=at, [0xff; 9].into_iter().chain([1])),
            3 => bytes[at] = dice.below(3) as u8,
            _ => bytes[at] ^= 1 << dice.below(8),
        }
    }
}

/// Mangles the body of one of the frames, and wraps it again.
fn mangle_a_frame(bytes: &[u8], dice: &mut Dice) -> Vec<u8> {
    let (mut frames, mut rest) = (Vec::new(), bytes);
    while let Some(&[.., a, b, c, d]) = rest.first_chunk::<9>() {
        let (frame, after) = rest.split_at(25 + u32::from_le_bytes([a, b, c, d]) as usize);
        frames.push(frame.to_vec());
        rest = after;
    }
    let index = dice.below(frames.len() as u32) as usize;
    let mut body = frames[index][9..frames[index].len() - 16].to_vec();
    mangle(&mut body, dice);
    let checked = [
        &frames[index][..5],
        &(body.len() as u32).to_le_bytes(),
        &body,
    ]
    .concat();
    frames[index] = [&checked, &Digest::of(&[&checked]).as_bytes()[..16]].concat();
    frames.concat()
}

fn renamed(name: Name, bytes: &[u8]) -> Name {
    let of_tip = |(it, _): (Header, _)| TipName {
        records: it.tip.mark.records,
        device: Id(it.device),
        id: Id::of_bytes(bytes),
        link: Id(it.link),
        kind: it.kind,
    };
    match name {
        Name::Tip(_) => transfer::take_header(bytes)
            .map(of_tip)
            .map_or(name, Name::Tip),
        Name::Segment(_) => {
            transfer::read_block(bytes).map_or(name, |it| Name::Segment(SegmentName::of(&it)))
        }
    }
}

#[test]
fn a_mangled_request_is_answered_and_never_a_panic_or_a_failure_of_the_server() {
    let server = Server::with_a_folder(
        "--requests-a-minute 9000000 --accounts-an-hour 9000000 --guesses-an-hour 9000000",
    );
    let ((_, remote), device, staff) = (
        server.new_remote(),
        Device::new(),
        server.data.staff_token("Ada"),
    );
    device
        .play("home", &[LARGE; 5])
        .open("home")
        .bookmark("Here")
        .unwrap();
    device.sync(&remote);
    device.play("home", &[9]).sync(&remote);
    let mut report = Vec::new();
    Archive::open(device.path("home"))
        .unwrap()
        .write_bundle(&mut report)
        .unwrap();
    device.delete("home");
    device.sync(&remote);
    let mut objects: Vec<_> = remote
        .objects()
        .list(None)
        .unwrap()
        .iter()
        .map(|it| (it.key, remote.objects().get(&it.key).unwrap().unwrap()))
        .collect();
    objects.sort();

    let (mut dice, mut statuses) = (
        Seed(1).dice("requests", &[]),
        std::collections::BTreeMap::<_, usize>::new(),
    );
    for round in 0..if crate::is_in_full() { 1_000 } else { 8 } {
        let ((credentials, remote), key) = (server.new_remote(), objects[0].0);
        let (account, token) = (credentials.account().unwrap(), credentials.token.as_str());
        let mut send = |bytes: &[u8], is_whole: bool| {
            // A request whose length is mangled may be waited for, so that one hangs up.
            let status = exchange(&server.url, bytes, !is_whole).map_or(0, |it| it.status);
            assert!(
                status < 500 && (status > 0 || !is_whole),
                "{status} in round {round}: {}",
                String::from_utf8_lossy(bytes)
            );
            *statuses.entry(status).or_default() += 1;
        };
        for _ in 0..4 {
            let (save, victim) = (
                Id(dice.below(u32::MAX).into()),
                dice.below(objects.len() as u32) as usize,
            );
            // With its marker, the save would not be read at all.
            for (index, (key, bytes)) in objects
                .iter()
                .enumerate()
                .filter(|it| it.0 == victim || !it.1.0.to_string().ends_with("deleted"))
            {
                let bytes = if index == victim {
                    mangle_a_frame(bytes, &mut dice)
                } else {
                    bytes.clone()
                };
                send(
                    &request(
                        &format!(
                            "PUT /v1/{}",
                            Key {
                                save,
                                name: renamed(key.name, &bytes)
                            }
                        ),
                        token,
                        &bytes,
                    ),
                    true,
                );
            }
            send(
                &request(
                    "POST /v1/reports",
                    token,
                    &mangle_a_frame(&report, &mut dice),
                ),
                true,
            );
        }
        // Whatever the server took, a client can be given.
        let puller = Device::new();
        puller.saves.sync(&remote).unwrap();
        puller
            .folders()
            .iter()
            .for_each(|it| _ = crate::device::pages(it));
        assert!(
            puller.folders().len() <= 8
                && std::fs::read_dir(puller.home.path()).unwrap().count() <= 2
        );

        let honest = [
            (
                "POST /v1/accounts".to_owned(),
                r#"{"name": "A laptop"}"#.to_owned(),
            ),
            (
                "POST /v1/devices".to_owned(),
                r#"{"code": "ABCD-EFGH", "name": "é"}"#.to_owned(),
            ),
            (
                "POST /v1/removals".to_owned(),
                format!(r#"{{"keys": ["{key}"]}}"#),
            ),
            (format!("GET /v1/{key}"), String::new()),
            (
                format!("GET /v1/saves/{}\nx-forwarded-for: ::1", key.save),
                String::new(),
            ),
            (format!("DELETE /v1/devices/{account}"), String::new()),
            (
                format!("GET /v1/staff/reports/{account}/{account}"),
                String::new(),
            ),
            (
                format!("GET /v1/staff/accounts/{account}/verdicts"),
                String::new(),
            ),
        ];
        for (line, body) in honest.iter().cycle().take(40) {
            let (token, mut line, mut body) = (
                if line.contains("staff") {
                    &staff
                } else {
                    token
                },
                line.clone().into_bytes(),
                body.clone().into_bytes(),
            );
            let part = dice.below(3);
            [&mut body, &mut line]
                .into_iter()
                .nth(part as usize)
                .into_iter()
                .for_each(|it| mangle(it, &mut dice));
            let mut bytes = request(&String::from_utf8_lossy(&line), token, &body);
            (part == 2).then(|| mangle(&mut bytes, &mut dice));
            send(&bytes, part < 2);
        }
        client(&credentials).verdicts().unwrap();
    }
    println!(
        "{} requests in all, by their status: {statuses:?}",
        statuses.values().sum::<usize>()
    );
    assert!(
        [200, 400, 404, 422]
            .iter()
            .all(|it| statuses.contains_key(it)),
        "{statuses:?}"
    );
    let log = server.log();
    let errors: Vec<_> = log
        .lines()
        .filter(|it| it.contains("panicked") || it.contains("\"ERROR\""))
        .take(5)
        .collect();
    assert!(
        errors.is_empty() && server.ask("GET /health", "", b"").status == 200,
        "{errors:?}"
    );
}
