//! Someone else acts between two steps of an operation.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::Duration;

use super::*;
use crate::state::disk::{Access, Disk, Locked, RealDisk};

/// Calls its function with each file that is about to be made, and each folder that has changed.
struct Meddled<F>(F);

impl<F: Fn(&Path) + Send + Sync> Disk for Meddled<F> {
    fn create(&self, path: &Path) -> io::Result<File> {
        self.0(path);
        RealDisk.create(path)
    }

    fn sync_folder(&self, folder: &Path) -> io::Result<()> {
        self.0(folder);
        RealDisk.sync_folder(folder)
    }
}

pub fn meddled(store: &Store, rival: impl Fn(&Path) + Send + Sync + 'static) -> Store {
    let mut store = store.clone();
    store.disk = Arc::new(Meddled(rival));
    store
}

#[test]
fn a_count_that_appears_while_one_is_being_made_is_obeyed() {
    let (machine, store, key) = Machine::with_key(9);
    let (state, rivals) = (machine.path("k.state"), machine.read("k.state"));
    fs::remove_file(&state).unwrap();
    fs::remove_dir_all(machine.path("marks")).unwrap();
    let store = meddled(&store, move |path| {
        if path == state {
            fs::write(path, &rivals).unwrap();
        }
    });
    refused!(
        store.replace_lost(&key, 5),
        Error::SkipRange { floor: 9, .. }
    );
}

#[test]
fn a_marks_folder_may_appear_while_it_is_being_made() {
    let machine = Machine::new();
    let marks = machine.path("state/marks");
    let store = machine.store("k").with_marks(&marks);
    let store = meddled(&store, move |_| fs::create_dir_all(&marks).unwrap());
    store.prepare().unwrap();
}

#[test]
fn one_who_waited_for_a_file_that_was_given_up_starts_its_own() {
    let machine = Machine::new();
    let path = machine.path("k.state");
    let open = || Locked::open(&RealDisk, &path, Access::Create);
    let first = open().unwrap();
    thread::scope(|scope| {
        let second = scope.spawn(|| open().unwrap().unwrap().read(1).unwrap());
        // Time to reach the lock. It is right either way.
        thread::sleep(Duration::from_millis(100));
        drop(first);
        assert_eq!(second.join().unwrap(), None);
    });
}
