//! Each operation is broken at each of its steps, in each way, and is followed by each outcome of
//! a power cut, or by none.

use super::simulated_disk::Fault;
use super::*;

/// Calls `trial` for every case. It runs one operation on the disk, calls the function it is given
/// to bring on the aftermath, and checks what is left. Returns how many steps the operation has.
fn for_every_failure(trial: impl Fn(&Arc<SimulatedDisk>, &mut dyn FnMut(bool))) -> usize {
    for step in 0.. {
        let mut struck = false;
        for fault in [Fault::Full, Fault::Partway, Fault::Killed] {
            let (mut case, mut cuts) = (0, 1);
            while case <= cuts {
                println!("step {step}, {fault:?}, outcome {case}");
                let disk = SimulatedDisk::failing(step, fault);
                trial(&disk, &mut |succeeded| {
                    struck = disk.mend();
                    assert_eq!(succeeded, !struck, "every failure is reported");
                    if case > 0 {
                        cuts = disk.cut_power(case - 1);
                    }
                });
                case += 1;
            }
        }
        if !struck {
            return step;
        }
    }
    unreachable!()
}

/// Real syncs would add nothing here but time.
fn quick(store: &Store) -> Store {
    on(&Arc::default(), store)
}

/// The key, with five leaves used.
fn set_up(seeded: &CountedKey) -> (Machine, Store) {
    // Thousands of cases, so in memory where there is such a folder.
    let machine = TempDir::new_in("/dev/shm").map_or_else(|_| Machine::new(), Machine);
    let store = quick(&machine.store("k"));
    let key = store.create(seeded.clone()).unwrap();
    store.skip(&key, 5).unwrap();
    (machine, store)
}

#[test]
fn a_broken_reserve_repeats_no_leaf_and_blocks_no_one() {
    let key = key(1);
    for has_mark in [true, false] {
        let steps = for_every_failure(|disk, aftermath| {
            let (machine, store) = set_up(&key);
            let backup = machine.read("k.state");
            if !has_mark {
                fs::remove_dir_all(machine.path("marks")).unwrap();
            }
            let taken = take(&on(disk, &store), &key, 3);
            aftermath(taken.is_ok());

            let now = next(&store, &key);
            assert!(now == 8 || now == 5 && taken.is_err(), "{now}");
            if taken.is_ok() {
                machine.write("old.state", backup);
                refused!(machine.store("old").status(&key), Error::RolledBack { .. });
            }
            assert_eq!(take(&store, &key, 1).unwrap(), now..now + 1);
            assert!(!machine.list("").iter().any(|name| name.starts_with('.')));
            assert_eq!(machine.list("marks").len(), 1);
        });
        // Create, write, sync, rename and sync the folder, for the count and for the mark.
        assert_eq!(steps, if has_mark { 10 } else { 12 });
    }
}

#[test]
fn a_signer_that_follows_a_killed_one_outlasts_a_power_cut() {
    let key = key(1);
    // It builds on a count that may never have been synced, even if it does not move it.
    for count in [0, 1] {
        for_every_failure(|disk, aftermath| {
            let (_machine, store) = set_up(&key);
            let first = take(&on(disk, &store), &key, 3);
            disk.mend();
            let second = take(&on(disk, &store), &key, count).unwrap();
            assert!(second.start >= first.as_ref().map_or(5, |first| first.end));
            aftermath(first.is_ok());
            assert_eq!(next(&store, &key), second.end);
        });
    }
}

#[test]
fn a_broken_skip_goes_all_the_way_or_nowhere() {
    let key = key(1);
    for state in ["sound", "missing", "damaged"] {
        let steps = for_every_failure(|disk, aftermath| {
            let (machine, store) = set_up(&key);
            match state {
                "missing" => fs::remove_file(machine.path("k.state")).unwrap(),
                "damaged" => machine.write("k.state", b"hashwood state\0\x01?"),
                _ => {}
            }
            let skipped = on(disk, &store).replace_lost(&key, 9).is_ok();
            aftermath(skipped);
            match store.status(&key).map(|status| status.next()) {
                Ok(9) => {}
                Ok(5) if !skipped && state == "sound" => {}
                Err(error) if !skipped && state != "sound" => {
                    assert_eq!(error.lowest_safe_leaf(), Some(5));
                }
                other => panic!("{other:?}"),
            }
            store.replace_lost(&key, 9).unwrap();
            assert_eq!(take(&store, &key, 1).unwrap(), 9..10);
        });
        assert!(steps >= 10);
    }
}

#[test]
fn a_broken_create_keeps_the_old_key_and_lowers_no_count() {
    let (old, new) = (key(1), key(2));
    for (name, made, start) in [
        ("k", &new, 0),
        ("n", &new, 0),
        ("k", &old, 5),
        ("n", &old, 5),
    ] {
        let steps = for_every_failure(|disk, aftermath| {
            let (machine, store) = set_up(&old);
            let target = quick(&machine.store(name));
            let created = on(disk, &target).create(made.clone()).is_ok();
            aftermath(created);
            assert_eq!(next(&store, &old), 5);
            if !created {
                target.create(made.clone()).unwrap();
            }
            assert_eq!(take(&target, made, 1).unwrap(), start..start + 1);
        });
        assert!(steps >= 10);
    }
}

#[test]
fn a_broken_split_leaves_no_leaf_in_both() {
    let key = key(1);
    let share = key.with_share(5..15, key.binding());
    let steps = for_every_failure(|disk, aftermath| {
        let (machine, store) = set_up(&key);
        fs::create_dir(machine.path("cold")).unwrap();
        let cold = quick(&machine.store("cold/k"));
        let split = on(disk, &store).split(&key, 10, &on(disk, &cold));
        aftermath(split.is_ok());

        // Even if the share's file were somehow written, and taken to a machine with no marks.
        let elsewhere = cold.clone().with_marks(machine.path("none"));
        let kept = next(&store, &key);
        match elsewhere.status(&share) {
            Ok(status) => assert_eq!((status.next(), kept), (5, 15)),
            Err(_) => assert!(split.is_err() && (kept == 5 || kept == 15)),
        }
        let again = store.split(&key, 10, &cold).unwrap();
        assert_eq!(take(&cold, &again, 10).unwrap(), kept..kept + 10);
        assert_eq!(next(&store, &key), kept + 10);
    });
    assert!(steps >= 20);
}
