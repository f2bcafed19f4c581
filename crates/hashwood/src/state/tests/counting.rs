//! What the counts and marks allow.

use super::*;
use crate::state::Binding;

#[test]
fn every_leaf_comes_once_and_a_spent_key_stays_spent() {
    let (_machine, store, key) = Machine::with_key(0);
    let mut reservation = store.reserve(&key, 2).unwrap();
    assert_eq!(store.status(&key).unwrap().remaining(), 30);
    assert_eq!(reservation.left(), 2);
    let taken = [(); 3].map(|()| reservation.take());
    assert_eq!((taken, reservation.left()), ([Some(0), Some(1), None], 0));

    for count in [31, u64::MAX] {
        refused!(
            take(&store, &key, count),
            Error::TooFew { remaining: 30, .. }
        );
    }
    assert_eq!(take(&store, &key, 30).unwrap(), 2..32);
    assert!(refused!(take(&store, &key, 1), Error::Spent).forbids_signing());
    refused!(store.skip(&key, 0), Error::SkipRange { .. });
    let key = store.create(super::key(1)).unwrap();
    assert_eq!(store.status(&key).unwrap().remaining(), 0);
}

#[test]
fn the_largest_range_does_not_overflow() {
    let machine = Machine::new();
    let store = machine.store("k");
    let key = store
        .create(key(1).with_share(0..u64::MAX, Binding::File))
        .unwrap();
    store.skip(&key, u64::MAX - 1).unwrap();
    refused!(take(&store, &key, 2), Error::TooFew { .. });
    assert_eq!(take(&store, &key, 1).unwrap().end, u64::MAX);
    refused!(take(&store, &key, 1), Error::Spent);
}

#[test]
fn a_restored_backup_is_refused_until_it_is_skipped_past_the_mark() {
    let (machine, store, key) = Machine::with_key(3);
    let backup = machine.read("k.state");
    take(&store, &key, 4).unwrap();
    machine.write("k.state", &backup);

    let error = refused!(take(&store, &key, 1), Error::RolledBack { next: 3, .. });
    assert!(error.forbids_signing());
    assert_eq!(error.lowest_safe_leaf(), Some(7));
    refused!(store.status(&key), Error::RolledBack { .. });
    refused!(
        store.split(&key, 1, &machine.store("s")),
        Error::RolledBack { .. }
    );
    for to in [0, 6, 33] {
        assert!(!refused!(store.skip(&key, to), Error::SkipRange { .. }).forbids_signing());
    }
    assert_eq!(machine.read("k.state"), backup);
    store.skip(&key, 7).unwrap();
    assert_eq!(take(&store, &key, 1).unwrap(), 7..8);
}

#[test]
fn a_missing_state_is_never_rebuilt_unasked() {
    let (machine, store, key) = Machine::with_key(3);
    fs::remove_file(machine.path("k.state")).unwrap();
    let error = refused!(take(&store, &key, 1), Error::Missing { floor: 3, .. });
    assert!(error.to_string().contains("k.state; first"), "{error}");
    refused!(store.replace_lost(&key, 2), Error::SkipRange { .. });
    assert_eq!(machine.list(""), ["marks"]);
    assert_eq!(store.replace_lost(&key, 10).unwrap().remaining(), 22);
}

#[test]
fn a_missing_mark_is_made_but_not_by_a_look() {
    let (machine, store, key) = Machine::with_key(3);
    let backup = machine.read("k.state");
    fs::remove_dir_all(machine.path("marks")).unwrap();
    assert_eq!(next(&store, &key), 3);
    assert_eq!(machine.list(""), ["k.state"]);
    refused!(store.skip(&key, 2), Error::SkipRange { .. });
    take(&store, &key, 1).unwrap();
    machine.write("k.state", backup);
    refused!(take(&store, &key, 1), Error::RolledBack { .. });
}

#[test]
fn the_state_of_another_key_or_share_is_no_state() {
    let (machine, store, key) = Machine::with_key(3);
    machine.store("other").create(super::key(2)).unwrap();
    store.split(&key, 4, &machine.store("share")).unwrap();
    for (name, words) in [("other", "another key"), ("share", "another share")] {
        let error = refused!(take(&machine.store(name), &key, 1), Error::Missing { .. });
        assert!(error.to_string().contains(words), "{error}");
    }
    let bound = key.with_share(0..32, Binding::Postgres([1; 16]));
    refused!(take(&store, &bound, 1), Error::WrongStore { .. });
    refused!(store.skip(&bound, 20), Error::WrongStore { .. });
}

#[test]
fn the_wrong_store_does_not_become_a_second_count() {
    let (_home, _, key) = Machine::with_key(3);
    let away = Machine::new();
    let loaded =
        CountedKey::from_parts(key.algorithm(), key.secret(), 0..32, Binding::File).unwrap();
    for key in [key, loaded] {
        refused!(away.store("typo").skip(&key, 0), Error::Missing { .. });
        refused!(away.store("typo").create(key), Error::NotNew);
    }
    assert!(!away.path("typo.state").exists());
}

#[test]
fn a_key_made_again_from_its_seed_goes_on_where_it_was() {
    let (machine, store, _) = Machine::with_key(3);
    let twin = machine.store("twin");
    assert_eq!(next(&twin, &twin.create(key(1)).unwrap()), 3);

    fs::remove_dir_all(machine.path("marks")).unwrap();
    assert_eq!(next(&store, &store.create(key(1)).unwrap()), 3);

    let mut state = machine.read("k.state");
    *state.last_mut().unwrap() ^= 1;
    machine.write("k.state", state);
    refused!(store.create(key(1)), Error::Damaged { .. });
}

#[test]
fn the_mark_of_a_share_holds_back_the_key_that_it_came_from() {
    let (home, store, key) = Machine::with_key(3);
    let backup = home.read("k.state");
    let share = store.split(&key, 10, &home.store("share")).unwrap();

    let away = Machine::new();
    away.write("share.state", home.read("share.state"));
    assert_eq!(take(&away.store("share"), &share, 1).unwrap(), 3..4);
    away.write("k.state", backup);
    refused!(
        take(&away.store("k"), &key, 1),
        Error::RolledBack { floor: 13, .. }
    );
    refused!(away.store("k").skip(&key, 12), Error::SkipRange { .. });
    let seeded = away.store("seeded");
    assert_eq!(next(&seeded, &seeded.create(super::key(1)).unwrap()), 13);
}

#[test]
fn the_mark_of_a_share_holds_back_a_share_that_starts_where_it_does() {
    let (home, store, key) = Machine::with_key(0);
    let parent = store.split(&key, 20, &home.store("parent")).unwrap();
    let away = Machine::new();
    away.write("parent.state", home.read("parent.state"));
    let split = home.store("parent").split(&parent, 5, &away.store("child"));
    assert_eq!(split.unwrap().leaves(), 0..5);
    refused!(
        take(&away.store("parent"), &parent, 1),
        Error::RolledBack { floor: 5, .. }
    );
}

#[test]
fn a_split_takes_no_more_than_is_left_and_never_a_whole_share() {
    let (machine, store, key) = Machine::with_key(3);
    let (a, b) = (machine.store("a"), machine.store("b"));
    refused!(store.split(&key, 30, &a), Error::SplitSize { most: 29, .. });
    let share = store.split(&key, 10, &a).unwrap();
    refused!(a.split(&share, 10, &b), Error::SplitSize { most: 9, .. });
}

#[test]
fn shares_of_shares_cover_the_key_exactly() {
    let (machine, store, key) = Machine::with_key(0);
    let stores = ["a", "b", "c"].map(|name| machine.store(name));
    for count in [0, 32, u64::MAX] {
        refused!(
            store.split(&key, count, &stores[0]),
            Error::SplitSize { most: 31, .. }
        );
    }
    let a = store.split(&key, 20, &stores[0]).unwrap();
    let b = stores[0].split(&a, 5, &stores[1]).unwrap();
    assert_eq!(take(&store, &key, 2).unwrap(), 20..22);
    let c = store.split(&key, 10, &stores[2]).unwrap();
    refused!(store.split(&key, 1, &stores[2]), Error::Spent);
    for (store, key, leaves) in [(2, c, 22..32), (0, a, 5..20), (1, b, 0..5)] {
        assert_eq!(race(&stores[store..=store], &key), Vec::from_iter(leaves));
    }
}

#[test]
fn a_split_to_nowhere_spends_nothing() {
    let (machine, store, key) = Machine::with_key(3);
    refused!(
        store.split(&key, 4, &machine.store("no/such")),
        Error::Io { .. }
    );
    let unmarked = machine.store("s").with_marks(machine.path("k.state/marks"));
    refused!(store.split(&key, 4, &unmarked), Error::MarkIo { .. });
    assert_eq!(next(&store, &key), 3);
    assert_eq!(machine.list(""), ["k.state", "marks"]);
}

#[test]
fn signers_with_marks_of_their_own_wait_at_the_state_file() {
    let (machine, store, _) = Machine::with_key(0);
    let key = store
        .create(key(2).with_share(0..200, Binding::File))
        .unwrap();
    let stores = ["a", "b", "c", "d"].map(|user| store.clone().with_marks(machine.path(user)));
    assert_eq!(race(&stores, &key), Vec::from_iter(0..200));
}

#[test]
fn copies_that_race_wait_at_the_mark() {
    for _ in 0..5 {
        let (machine, _, key) = Machine::with_key(0);
        let copies = ["a", "b", "c", "d"].map(|name| {
            machine.write(&format!("{name}.state"), machine.read("k.state"));
            machine.store(name)
        });
        assert_eq!(race(&copies, &key), Vec::from_iter(0..32));
    }
}

#[test]
fn a_look_during_signing_sees_no_rollback() {
    let (_machine, store, key) = Machine::with_key(0);
    thread::scope(|scope| {
        let signer = scope.spawn(|| race(std::slice::from_ref(&store), &key));
        let mut last = 0;
        while !signer.is_finished() {
            let now = next(&store, &key);
            assert!(now >= last);
            last = now;
        }
    });
}
