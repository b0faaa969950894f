//! Bundles check themselves.

use sunstone_engine::Digest;
use sunstone_store::{Archive, Error, Session};

use crate::orchard::Orchard;
use crate::saves::{self, LONG, bundle_bytes};

#[test]
fn a_folder_and_a_recording_of_the_same_play_have_the_same_segments() {
    let folder = saves::folder(LONG);
    let [exported, recorded] =
        [Archive::open(&folder).unwrap(), saves::in_memory(LONG)].map(|a| bundle_bytes(&a));
    let segments =
        |bytes: &[u8]| bytes[bytes.windows(4).position(|four| four == b"SUNB").unwrap()..].to_vec();
    assert!(segments(&exported) == segments(&recorded));
}

#[test]
fn every_changed_byte_and_every_cut_is_called_damage() {
    let whole = bundle_bytes(&saves::in_memory(100));
    let is_damage =
        |bytes: Vec<u8>| Archive::from_bundle(bytes).is_err_and(|error| error.is_damage());
    for index in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[index] ^= 1 << (index % 8);
        assert!(is_damage(flipped), "a flip in byte {index}");
        assert!(
            index == 0 || is_damage(whole[..index].to_vec()),
            "a cut at byte {index}"
        );
    }
    assert!(is_damage([&whole[..], b"!"].concat()));
}

#[test]
fn an_empty_or_foreign_file_is_not_a_save() {
    for bytes in [&b""[..], b"\x89PNG\r\n\x1a\n and so on"] {
        assert!(matches!(
            Archive::from_bundle(bytes.to_vec()),
            Err(Error::NotASave(_))
        ));
    }
}

#[test]
fn a_newer_format_is_called_newer_and_not_damaged() {
    let mut frame = b"SUNM\x02\0\0\0\0".to_vec();
    frame.extend_from_slice(&Digest::of(&[&frame]).as_bytes()[..16]);
    let error = Archive::from_bundle(frame).err().unwrap();
    assert!(
        matches!(
            error,
            Error::Version {
                what: "format",
                found: 2,
                supported: 1
            }
        ),
        "{error}"
    );
}

#[test]
fn a_session_goes_on_from_a_bundle_in_memory_as_if_it_had_never_stopped() {
    let bundle = Archive::from_bundle(bundle_bytes(&saves::in_memory(100))).unwrap();
    let mut resumed = Session::<Orchard>::from_archive(&bundle).unwrap();
    let mut unbroken =
        Session::<Orchard>::in_memory(saves::SEED, **resumed.view().state.tuning()).unwrap();
    saves::play(&mut unbroken, 100);
    for game in [&mut resumed, &mut unbroken] {
        saves::play(game, LONG);
    }
    let [resumed, unbroken] = [resumed, unbroken].map(|it| it.into_archive().unwrap());
    assert!(
        resumed.end().records > bundle.end().records
            && bundle_bytes(&resumed) == bundle_bytes(&unbroken)
    );

    let upgraded = Session::<crate::upgrade::Orchard>::from_archive(&bundle)
        .unwrap()
        .into_archive()
        .unwrap();
    assert_eq!(
        (
            upgraded.end().schema,
            upgraded
                .replay::<crate::upgrade::Orchard>()
                .unwrap()
                .verify()
                .unwrap()
        ),
        (2, None)
    );
    assert!(matches!(
        Session::<Orchard>::from_archive(&upgraded),
        Err(Error::Version { .. })
    ));
}
