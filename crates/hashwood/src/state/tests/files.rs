//! Damage, links and odd folders.

use std::fs::Permissions;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

use hmac::{Hmac, KeyInit, Mac};

use super::*;
use crate::state::mark::{default_folder, folder_from};

/// Every flipped bit, every shorter length but zero, and one byte more.
fn mutations(good: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let flipped = (0..good.len() * 8).map(|bit| {
        let mut bytes = good.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        bytes
    });
    let cut = (1..good.len()).map(|len| good[..len].to_vec());
    flipped.chain(cut).chain([[good, b"\n"].concat()])
}

#[test]
fn the_files_are_as_documented() {
    let (machine, _, key) = Machine::with_key(3);
    let numbers = [0u64, 32, 3].map(u64::to_be_bytes).concat();
    let body = [&key.verifying_key().fingerprint()[..], &numbers].concat();
    for (name, header, role) in [
        ("k.state", b"hashwood state\0\x01", "file 1"),
        (&mark_of(&key), b"hashwood marks\0\x01", "mark 1"),
    ] {
        let mac = Hmac::<sha2::Sha256>::new_from_slice(&*key.derive_key("state")).unwrap();
        let tag = mac
            .chain_update(&body)
            .chain_update(role)
            .finalize()
            .into_bytes();
        assert_eq!(machine.read(name), [header, &body[..], &tag].concat());
    }
}

#[test]
fn any_damage_to_a_state_forbids_signing() {
    let (machine, store, key) = Machine::with_key(3);
    let good = machine.read("k.state");
    let mark_as_state = [&good[..16], &machine.read(&mark_of(&key))[16..]].concat();
    // With no mark, the state's own checks are all there is.
    fs::remove_file(machine.path(&mark_of(&key))).unwrap();
    for bad in mutations(&good).chain([vec![], mark_as_state]) {
        machine.write("k.state", &bad);
        assert!(take(&store, &key, 1).unwrap_err().forbids_signing());
        assert_eq!(machine.read("k.state"), bad);
    }
    store.skip(&key, 3).unwrap();
    assert_eq!(take(&store, &key, 1).unwrap(), 3..4);
}

#[test]
fn damage_is_named_with_its_file_and_stops_no_other_key() {
    let (machine, store, key) = Machine::with_key(3);
    let (good, path) = (machine.read("k.state"), machine.path("k.state"));
    for (bad, why) in [
        (&good[1..], "its header is wrong"),
        (&good[..40], "it is cut short"),
        (&[], "it is empty"),
    ] {
        machine.write("k.state", bad);
        let message = store.status(&key).unwrap_err().to_string();
        let words = format!("{} is damaged: {why}", path.display());
        assert!(message.contains(&words), "{message}");
    }
    assert_eq!(format!("{store:?}"), format!("Store({})", path.display()));
    assert_eq!(next(&store, &store.create(super::key(2)).unwrap()), 0);
}

#[test]
fn a_state_holds_fifty_thousand_counts() {
    let (machine, store, key) = Machine::with_key(3);
    let good = machine.read("k.state");
    let fill = |others: usize| {
        let others = vec![0; 88 * others];
        machine.write("k.state", [&good[..], &others].concat());
    };
    fill(49_998);
    let last = store.create(super::key(2)).unwrap();
    assert_eq!(take(&store, &last, 1).unwrap(), 0..1);
    let error = refused!(store.create(super::key(3)), Error::Io { .. });
    assert!(error.to_string().contains("the limit"), "{error}");
    assert_eq!((next(&store, &key), next(&store, &last)), (3, 1));
    fill(50_000);
    refused!(store.status(&key), Error::Damaged { .. });
}

/// The simulated disk has syncs of its own, so this is all that shows the real ones to be made.
#[test]
#[cfg(target_os = "linux")]
fn what_cannot_be_synced_is_an_error() {
    use crate::state::disk::{Disk, RealDisk};
    let null = fs::File::open("/dev/null").unwrap();
    for synced in [RealDisk.sync(&null), RealDisk.sync_folder("/proc".as_ref())] {
        assert_eq!(synced.unwrap_err().kind(), std::io::ErrorKind::InvalidInput);
    }
}

#[test]
fn any_damage_to_a_mark_stops_everything_until_it_is_removed() {
    let (machine, store, key) = Machine::with_key(3);
    let mark = mark_of(&key);
    for bad in mutations(&machine.read(&mark)) {
        machine.write(&mark, bad);
        assert!(take(&store, &key, 1).unwrap_err().forbids_signing());
    }
    refused!(store.status(&key), Error::DamagedMark { .. });
    refused!(store.skip(&key, 9), Error::DamagedMark { .. });
    refused!(store.create(super::key(1)), Error::DamagedMark { .. });
    fs::remove_file(machine.path(&mark)).unwrap();
    assert_eq!(take(&store, &key, 1).unwrap(), 3..4);
}

#[test]
fn a_newer_format_is_never_overwritten() {
    let (machine, store, key) = Machine::with_key(3);
    machine.write("k.state", b"hashwood state\0\x02");
    refused!(store.skip(&key, 9), Error::Version { version: 2, .. });
    refused!(store.create(super::key(2)), Error::Version { .. });
    assert_eq!(machine.read("k.state"), b"hashwood state\0\x02");
}

#[test]
fn an_unusable_marks_folder_spends_nothing() {
    let (machine, store, key) = Machine::with_key(3);
    let blocked = store.clone().with_marks(machine.path("k.state/marks"));
    assert!(!refused!(take(&blocked, &key, 1), Error::MarkIo { .. }).forbids_signing());
    refused!(blocked.prepare(), Error::MarkIo { .. });
    // A folder in the way stops even root, which no mode does.
    let staged = mark_of(&key).replace('/', "/.") + ".hashwood-new";
    fs::create_dir(machine.path(&staged)).unwrap();
    refused!(take(&store, &key, 1), Error::MarkIo { .. });
    assert_eq!(next(&store, &key), 3);
}

#[test]
fn preparing_leaves_no_file() {
    let machine = Machine::new();
    machine.store("k").prepare().unwrap();
    assert_eq!(machine.list(""), ["marks"]);
    assert!(machine.list("marks").is_empty());
}

#[test]
fn preparing_names_what_is_in_the_way() {
    let machine = Machine::new();
    machine.write("file", "");
    fs::create_dir(machine.path(".k.state.hashwood-new")).unwrap();
    let unmarked = machine.store("other").with_marks(machine.path("file"));
    for (store, words) in [
        (unmarked, "cannot make the folder"),
        (machine.store("k"), "write a new count in"),
    ] {
        let message = store.prepare().unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn marks_follow_the_xdg_rules() {
    assert!(default_folder().unwrap().ends_with("hashwood/marks"));
    let folder = |xdg: Option<&str>, home: Option<&str>| {
        folder_from(xdg.map(Into::into), home.map(Into::into))
    };
    assert_eq!(
        folder(Some("/s"), Some("/h")),
        Some("/s/hashwood/marks".into())
    );
    for xdg in [None, Some(""), Some("relative")] {
        assert_eq!(
            folder(xdg, Some("/h")),
            Some("/h/.local/state/hashwood/marks".into())
        );
        assert_eq!(folder(xdg, None), None);
    }
}

#[test]
fn symbolic_links_share_one_count() {
    let (machine, store, key) = Machine::with_key(0);
    machine.write("k", "the key");
    fs::create_dir(machine.path("sub")).unwrap();
    symlink("../k", machine.path("sub/link")).unwrap();
    symlink("sub/link", machine.path("twice")).unwrap();
    symlink("../k.state", machine.path("sub/copy.state")).unwrap();
    // A stale state beside a link must not start a second count.
    machine.write("twice.state", machine.read("k.state"));
    for (leaf, name) in (0..).zip(["sub/link", "twice", "sub/copy"]) {
        let unmarked = machine
            .store(name)
            .with_marks(machine.path(&leaf.to_string()));
        assert_eq!(take(&unmarked, &key, 1).unwrap(), leaf..leaf + 1);
    }
    assert_eq!(next(&store, &key), 3);
    assert!(machine.path("sub/copy.state").is_symlink());
}

#[test]
fn a_key_in_a_read_only_folder_is_counted_beside_a_link_or_anywhere() {
    let (machine, _, key) = Machine::with_key(3);
    fs::create_dir(machine.path("secrets")).unwrap();
    machine.write("secrets/k", "the key");
    symlink("secrets/k", machine.path("k")).unwrap();
    assert_eq!(take(&machine.store("k"), &key, 1).unwrap(), 3..4);
    let named = machine.adopt(Store::file(machine.path("k.state")));
    assert_eq!(take(&named, &key, 1).unwrap(), 4..5);
    assert_eq!(machine.list("secrets"), ["k"]);
}

#[test]
fn a_new_key_that_replaces_a_link_is_counted_beside_it() {
    let (machine, _, _) = Machine::with_key(3);
    let before = machine.read("k.state");
    symlink("k", machine.path("link")).unwrap();
    let new = machine.store("link").create(key(2)).unwrap();
    fs::remove_file(machine.path("link")).unwrap();
    assert_eq!(next(&machine.store("link"), &new), 0);
    assert_eq!(machine.read("k.state"), before);
}

#[test]
fn a_hard_link_to_a_state_does_not_keep_an_old_count() {
    let (machine, store, key) = Machine::with_key(3);
    fs::hard_link(machine.path("k.state"), machine.path("link.state")).unwrap();
    assert_eq!(take(&store, &key, 1).unwrap(), 3..4);
    let other_user = machine.store("link").with_marks(machine.path("other"));
    refused!(take(&other_user, &key, 1), Error::Damaged { .. });
    assert_eq!(next(&store, &key), 4);
}

#[test]
fn what_is_not_a_state_is_never_replaced() {
    let (machine, _, key) = Machine::with_key(3);
    machine.write("precious", "kept");
    symlink("precious", machine.path("soft.state")).unwrap();
    fs::hard_link(machine.path("precious"), machine.path("hard.state")).unwrap();
    machine.write("plain.state", "kept");
    for name in ["soft", "hard", "plain"] {
        refused!(machine.store(name).prepare(), Error::Io { .. });
        refused!(machine.store(name).replace_lost(&key, 3), Error::Io { .. });
        refused!(machine.store(name).create(super::key(2)), Error::Io { .. });
    }
    assert_eq!(machine.read("plain.state"), b"kept");
    assert_eq!(machine.read("precious"), b"kept");
}

#[test]
fn a_leftover_is_neither_read_nor_followed() {
    let (machine, store, key) = Machine::with_key(3);
    machine.write("precious", "kept");
    symlink("precious", machine.path(".k.state.hashwood-new")).unwrap();
    assert_eq!(take(&store, &key, 1).unwrap(), 3..4);
    assert_eq!(machine.read("precious"), b"kept");
    assert_eq!(machine.list(""), ["k.state", "marks", "precious"]);
}

#[test]
fn what_is_not_a_file_is_refused_at_once() {
    let (machine, _, key) = Machine::with_key(3);
    fs::create_dir(machine.path("folder.state")).unwrap();
    symlink("loop.state", machine.path("loop.state")).unwrap();
    let mut mkfifo = std::process::Command::new("mkfifo");
    assert!(
        mkfifo
            .arg(machine.path("fifo.state"))
            .status()
            .unwrap()
            .success()
    );
    for name in ["folder", "loop", "fifo"] {
        refused!(machine.store(name).status(&key), Error::Io { .. });
        refused!(machine.store(name).skip(&key, 9), Error::Io { .. });
    }
}

#[test]
fn a_state_starts_private_and_keeps_its_owner_and_mode() {
    let (machine, store, key) = Machine::with_key(3);
    let path = machine.path("k.state");
    let access = || fs::metadata(&path).map(|m| (m.mode() & 0o777, m.uid(), m.gid()));
    assert_eq!(access().unwrap().0, 0o600);
    fs::set_permissions(&path, Permissions::from_mode(0o660)).unwrap();
    // Only root can give it away; for anyone else this tests the mode.
    let _ = chown(&path, Some(1234), Some(5678));
    let before = access().unwrap();
    take(&store, &key, 1).unwrap();
    assert_eq!(access().unwrap(), before);
}
