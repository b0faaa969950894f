//! Bundles check themselves.

use sunstone_core::Digest;
use sunstone_store::{Archive, Error};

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
