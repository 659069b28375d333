//! Whatever bytes an artifact holds, reading it ends in a refusal or in values, never in a panic.

use std::io::Cursor;
use std::sync::{Arc, LazyLock};

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::file::{Artifact, ArtifactWriter, Item, Packed};
use super::import::check;
use crate::facts::damage::{edited, edits};
use crate::facts::{Extractor, Facts};
use crate::index::entry::IndexEntry;
use crate::index::segment::{self, Compression, Segment};
use crate::index::terms::{Field, Term};
use crate::source::Content;

static SEGMENT: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let entry = |number: usize| {
        let text = match number {
            3 => "\0\0\0\u{1}".to_owned(),
            _ => format!(
                "class Cart{number}:\n    '''Items.'''\n    def total(self): pay({number})\n"
            ),
        };
        let (path, extractor) = ("a.py".into(), Extractor::for_path("a.py".into()));
        IndexEntry::of_content(
            path,
            &Content::from_bytes(path, text.into(), Default::default()),
            |_, text| extractor.extract(text),
        )
    };
    segment::from_entries(&(0..11).map(entry).collect::<Vec<_>>())
});

fn artifact_of(segment: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = ArtifactWriter::new(&mut bytes).unwrap();
    writer.push(&Packed::segment(segment)).unwrap();
    writer.push(&Packed::derived(b"ranks", b"1 2 3").unwrap()).unwrap();
    writer.finish().unwrap();
    bytes
}

fn everything(segment: &Segment) -> Vec<(usize, u32)> {
    let has_summary = |entry: &u32| segment.rows().unwrap().summary(*entry).is_some();
    (0..segment.entries()).filter(has_summary).map(|entry| (0, entry)).collect()
}

#[test]
fn segments_split_and_merged_in_any_order_give_the_same_canonical_bytes() {
    let open = |bytes| Segment::of_bytes(Arc::new(bytes)).unwrap();
    let whole = open(SEGMENT.clone());
    let part = |odd| {
        let picks: Vec<_> =
            everything(&whole).into_iter().filter(|pick| pick.1 % 2 == odd).rev().collect();
        open(segment::rewrite(&[&whole], &picks, Compression::Quick).unwrap())
    };
    let parts = [&part(0), &part(1)];
    let find =
        |key| (0..2).find_map(|place| Some((place, parts[place].keys().unwrap().find(key)?)));
    let picks: Vec<_> = whole.keys().unwrap().iter().map(|key| find(key).unwrap()).collect();
    assert_eq!(
        segment::rewrite(&parts, &picks, Compression::Canonical),
        segment::rewrite(&[&whole], &everything(&whole), Compression::Canonical)
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_change_to_the_file_is_refused(place: Index, mask in 1..=255u8, change in 0..3) {
        let mut bytes = artifact_of(&SEGMENT);
        let place = place.index(bytes.len());
        match change {
            0 => bytes[place] ^= mask,
            1 => bytes.truncate(place),
            _ => bytes.insert(place + 1, mask),
        }
        prop_assert!(Artifact::open(Cursor::new(bytes)).is_err());
    }

    #[test]
    fn a_lie_under_a_true_checksum_is_refused_or_fully_usable(edits in edits(), layer in 0..4) {
        let bytes = match layer {
            0 => {
                let file = artifact_of(&SEGMENT);
                let body = edited(&file[..file.len() - 32], file.len(), &edits);
                [&body[..], blake3::hash(&body).as_bytes()].concat()
            }
            // The segment's tables lie at its start.
            1 => artifact_of(&edited(&SEGMENT, 700, &edits)),
            _ => artifact_of(&edited(&SEGMENT, SEGMENT.len(), &edits)),
        };
        if let Ok(artifact) = Artifact::open(Cursor::new(bytes)) && check(&artifact, drop).is_ok() {
            for number in 0..artifact.items() {
                if let Item::Segment(_, segment) = artifact.item(number).unwrap() {
                    use_fully(&segment);
                }
            }
        }
    }
}

fn use_fully(segment: &Segment) {
    for (key, entry) in segment.keys().unwrap().iter().zip(0..) {
        assert!(segment.keys().unwrap().find(key).is_some());
        Facts::decode(&segment.facts(entry).unwrap());
    }
    for term in [Term::BINARY, Term::trigram(*b"pay"), Term::hashed(Field::Name, b"total")] {
        assert!(segment.bitmap(term).unwrap().iter().all(|entry| entry < segment.entries()));
    }
    let again = segment::rewrite(&[segment], &everything(segment), Compression::Quick).unwrap();
    assert_eq!(Segment::of_bytes(Arc::new(again)).unwrap().check(), Ok(()));
}
