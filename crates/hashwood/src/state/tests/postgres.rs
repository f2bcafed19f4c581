//! Counting in a real server.

use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::unix::net::{UnixListener, UnixStream};

use hashwood_testkit::Postgres;

use super::simulated_disk::Fault;
use super::*;
use crate::state::Binding;

/// With none of the test runner's `PG…` variables.
fn connect(machine: &Machine, url: &str) -> Store {
    machine.adopt(Store::postgres_with(url, &|_| None).unwrap())
}

fn set_up() -> Option<(Postgres, Machine, Store, CountedKey)> {
    let (server, machine) = (Postgres::new()?, Machine::new());
    let store = connect(&machine, &server.url("postgres"));
    let key = store.create(key(1)).unwrap();
    Some((server, machine, store, key))
}

#[track_caller]
fn fails_with<T: std::fmt::Debug>(result: Result<T>, words: &str) {
    let error = refused!(result, Error::Database { .. });
    assert!(
        !error.forbids_signing() && error.to_string().contains(words),
        "{error}"
    );
}

#[test]
fn machines_race_to_make_the_tables_and_then_for_leaves() {
    let Some(server) = Postgres::new() else {
        return;
    };
    let machines = [(); 6].map(|()| Machine::new());
    let stores = machines
        .each_ref()
        .map(|m| connect(m, &server.url("postgres")));
    let keys = thread::scope(|scope| {
        let seeded = stores.each_ref().map(|store| (store, key(1)));
        let threads = seeded.map(|(store, key)| scope.spawn(move || store.create(key).unwrap()));
        threads.map(|thread| thread.join().unwrap())
    });
    assert!(keys.iter().all(|key| key.binding() == keys[0].binding()));
    assert_eq!(race(&stores, &keys[0]), Vec::from_iter(0..32));
    assert_eq!(stores[0].status(&keys[0]).unwrap().remaining(), 0);

    let huge = stores[0]
        .create(key(2).with_share(0..1 << 63, Binding::File))
        .unwrap();
    assert_eq!(take(&stores[0], &huge, 1 << 63).unwrap(), 0..1 << 63);
    refused!(take(&stores[1], &huge, 1), Error::Spent);
}

#[test]
fn a_few_time_key_spends_its_budget_in_a_database() {
    let Some((_server, machine, store, _)) = set_up() else {
        return;
    };
    let algorithm = "PRUNE-HORST:T=64,K=4,C=2,q=5".parse().unwrap();
    let key = store.create(CountedKey::generate(algorithm).unwrap());
    let key = key.unwrap();
    let share = store.split(&key, 2, &machine.store("k")).unwrap();
    assert_eq!(share.leaves(), 0..2);
    let mut signer = crate::CountedSigner::new(key, store);
    assert_eq!((0..5).filter(|_| signer.sign(b"m").is_ok()).count(), 3);
    refused!(take(signer.store(), signer.key(), 1), Error::Spent);
}

#[test]
fn a_key_has_one_store_and_a_split_crosses_them() {
    let Some((server, machine, store, key)) = set_up() else {
        return;
    };
    server.sql("postgres", "CREATE DATABASE second");
    let (second, file) = (connect(&machine, &server.url("second")), machine.store("k"));
    refused!(take(&second, &key, 1), Error::Missing { .. });

    let in_file = store.split(&key, 20, &file).unwrap();
    let in_second = file.split(&in_file, 10, &second).unwrap();
    let back = second.split(&in_second, 5, &store).unwrap();
    for (store, key) in [(&second, &key), (&file, &key), (&store, &in_file)] {
        refused!(take(store, key, 1), Error::WrongStore { .. });
        refused!(store.skip(key, 20), Error::WrongStore { .. });
    }
    for (store, key, leaves) in [
        (&store, key, 20..32),
        (&file, in_file, 10..20),
        (&second, in_second, 5..10),
        (&store, back, 0..5),
    ] {
        assert_eq!(
            race(std::slice::from_ref(store), &key),
            Vec::from_iter(leaves)
        );
    }
}

#[test]
fn a_restored_edited_or_lost_database_is_refused_until_a_skip() {
    let Some((server, machine, store, key)) = set_up() else {
        return;
    };
    let sql = |sql| server.sql("postgres", sql);
    take(&store, &key, 3).unwrap();
    server.sql("template1", "CREATE DATABASE backup TEMPLATE postgres");
    take(&store, &key, 4).unwrap();
    let restored = connect(&machine, &server.url("backup"));
    refused!(
        take(&restored, &key, 1),
        Error::RolledBack {
            next: 3,
            floor: 7,
            ..
        }
    );
    refused!(restored.skip(&key, 6), Error::SkipRange { .. });

    // A new runner has no mark, and still cannot be led back.
    let fresh = store.clone().with_marks(machine.path("fresh"));
    for edit in ["next_leaf = 0", "next_leaf = -1", "tag = ''"] {
        server.sql("postgres", &format!("UPDATE hashwood.counts SET {edit}"));
        refused!(take(&fresh, &key, 1), Error::Damaged { .. });
        store.skip(&key, 7).unwrap();
    }
    for loss in [
        "DELETE FROM hashwood.counts",
        "DROP SCHEMA hashwood CASCADE",
    ] {
        sql(loss);
        refused!(take(&store, &key, 1), Error::Missing { floor: 7, .. });
        refused!(store.skip(&key, 7), Error::Missing { .. });
        store.replace_lost(&key, 7).unwrap();
    }
    assert_eq!(take(&fresh, &key, 1).unwrap(), 7..8);
    sql("UPDATE hashwood.store SET version = 2");
    refused!(store.skip(&key, 9), Error::Version { version: 2, .. });
}

#[test]
fn a_commit_outlasts_a_crash_and_an_unfit_server_is_refused() {
    let Some((mut server, _machine, store, key)) = set_up() else {
        return;
    };
    take(&store, &key, 3).unwrap();
    server.crash_and_restart();
    assert_eq!(next(&store, &key), 3);

    server.sql("postgres", "ALTER TABLE hashwood.counts SET UNLOGGED");
    fails_with(take(&store, &key, 1), "unlogged");
    server.sql("postgres", "ALTER TABLE hashwood.counts SET LOGGED");
    server.configure("fsync = off");
    server.crash_and_restart();
    fails_with(take(&store, &key, 1), "fsync");
    server.configure("fsync = on");
    server.write("standby.signal", "");
    server.crash_and_restart();
    fails_with(store.status(&key), "standby");
}

#[test]
fn a_commit_that_no_standby_confirmed_gives_no_leaf() {
    let Some((mut server, _machine, store, key)) = set_up() else {
        return;
    };
    server.configure("synchronous_standby_names = 'absent'");
    server.crash_and_restart();
    thread::scope(|scope| {
        let signer = scope.spawn(|| take(&store, &key, 1));
        let cancel = "SELECT pg_cancel_backend(pid) FROM pg_stat_activity \
                      WHERE wait_event = 'SyncRep'";
        while !signer.is_finished() {
            server.sql("postgres", cancel);
        }
        fails_with(signer.join().unwrap(), "may not be durable");
    });
}

#[test]
fn a_count_that_changed_behind_the_lock_gives_no_leaf() {
    let Some((server, _machine, store, key)) = set_up() else {
        return;
    };
    assert!(store.to_string().starts_with("postgres://"), "{store}");
    // The mark is staged after the count is read, and before it is written.
    let store = rivals::meddled(&store, move |_| {
        server.sql("postgres", "UPDATE hashwood.counts SET tag = sha256(tag)");
    });
    fails_with(take(&store, &key, 1), "changed while it was locked");
}

#[test]
fn the_documented_rights_are_enough() {
    let Some((server, machine, _, key)) = set_up() else {
        return;
    };
    server.sql(
        "postgres",
        "CREATE ROLE signer LOGIN;
         GRANT USAGE ON SCHEMA hashwood TO signer;
         GRANT SELECT ON hashwood.store TO signer;
         GRANT SELECT, INSERT, UPDATE ON hashwood.counts TO signer",
    );
    let signer = connect(&machine, &(server.url("postgres") + "&user=signer"));
    assert_eq!(take(&signer, &key, 1).unwrap(), 0..1);
    signer.create(super::key(2)).unwrap();
}

/// Passes one connection on, and cuts it after request number `last`, before the answer.
fn relay(listener: &UnixListener, server: &Postgres, last: usize) -> io::Result<()> {
    let (mut client, _) = listener.accept()?;
    let mut server = UnixStream::connect(server.socket_folder().join(".s.PGSQL.5432"))?;
    let (mut answers, mut to_client) = (server.try_clone()?, client.try_clone()?);
    let back = thread::spawn(move || io::copy(&mut answers, &mut to_client));
    let mut request = [0; 4096];
    for number in 0..=last {
        let len = client.read(&mut request)?;
        if number == last {
            let _ = client.shutdown(Shutdown::Both);
        }
        let _ = server.write_all(&request[..len]);
    }
    let _ = server.shutdown(Shutdown::Write);
    let _ = back.join();
    Ok(())
}

#[test]
fn a_failure_at_any_request_or_any_write_of_the_mark_repeats_no_leaf() {
    let Some((server, machine, store, key)) = set_up() else {
        return;
    };
    let listener = UnixListener::bind(machine.path(".s.PGSQL.5432")).unwrap();
    let url = format!(
        "{}&host={}",
        server.url("postgres"),
        machine.0.path().display()
    );
    let relayed = connect(&machine, &url);
    let mut counts = Vec::new();
    for last in 0.. {
        let taken = thread::scope(|scope| {
            scope.spawn(|| relay(&listener, &server, last).unwrap());
            take(&relayed, &key, 1)
        });
        counts.push(take(&store, &key, 0).unwrap().start);
        match taken {
            Ok(leaves) => {
                assert_eq!(leaves, 1..2);
                break;
            }
            Err(error) => assert!(!error.forbids_signing(), "{error}"),
        }
    }
    // Only the lost answer to COMMIT wasted a leaf.
    assert!(counts.ends_with(&[0, 0, 1, 2]), "{counts:?}");

    for (step, wasted) in [0, 0, 0, 1, 1].into_iter().enumerate() {
        let (before, disk) = (
            next(&store, &key),
            SimulatedDisk::failing(step, Fault::Full),
        );
        refused!(take(&on(&disk, &store), &key, 1), Error::MarkIo { .. });
        disk.cut_power(0);
        assert_eq!(next(&store, &key), before + wasted);
    }
}
