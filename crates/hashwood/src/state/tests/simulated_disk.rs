//! Real files, with one step that fails and a record of what a power cut could undo.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::state::disk::{Disk, RealDisk};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// The step does nothing, as on a full disk.
    Full,
    /// The step reports an error after half a write, or after all of anything else.
    Partway,
    /// The process dies before the step, and cleans nothing up.
    Killed,
}

#[derive(Default)]
pub struct SimulatedDisk(Mutex<Model>);

#[derive(Default)]
struct Model {
    fault: Option<(usize, Fault)>,
    steps: usize,
    struck: bool,
    /// The files made here, by inode, and their synced contents. Open, so no inode is reused.
    made: BTreeMap<u64, (File, Vec<u8>)>,
    /// What each name has been since its folder was last synced, oldest first.
    unsynced: BTreeMap<PathBuf, Vec<Version>>,
    /// What was there when the process was killed.
    litter: Vec<(PathBuf, Vec<u8>)>,
}

enum Version {
    Absent,
    Earlier(Vec<u8>),
    Made(u64),
}

impl SimulatedDisk {
    pub fn failing(step: usize, fault: Fault) -> Arc<Self> {
        let fault = Some((step, fault));
        Arc::new(Self(Mutex::new(Model {
            fault,
            ..Model::default()
        })))
    }

    /// Ends the fault, and says whether it struck.
    pub fn mend(&self) -> bool {
        let mut model = self.0.lock().unwrap();
        for (path, bytes) in model.litter.drain(..) {
            fs::write(path, bytes).unwrap();
        }
        model.fault = None;
        model.struck
    }

    /// Leaves outcome number `choice` of a power cut, and says how many there are. Each name may
    /// have any version since its folder was synced, and a file has only what was synced.
    pub fn cut_power(&self, mut choice: usize) -> usize {
        let model = std::mem::take(&mut *self.0.lock().unwrap());
        for (path, versions) in &model.unsynced {
            let _ = fs::remove_file(path);
            match &versions[choice % versions.len()] {
                Version::Absent => {}
                Version::Earlier(bytes) => fs::write(path, bytes).unwrap(),
                Version::Made(inode) => fs::write(path, &model.made[inode].1).unwrap(),
            }
            choice /= versions.len();
        }
        for (file, synced) in model.made.values() {
            file.set_len(synced.len() as u64).unwrap();
        }
        model.unsynced.values().map(Vec::len).product()
    }

    /// Runs `action`, telling it whether it is to be cut short.
    fn step<T>(&self, action: impl FnOnce(&mut Model, bool) -> io::Result<T>) -> io::Result<T> {
        let model = &mut *self.0.lock().unwrap();
        model.steps += 1;
        match model.fault.filter(|(step, _)| step + 1 == model.steps) {
            None => return action(model, false),
            Some((_, Fault::Full)) => {}
            Some((_, Fault::Partway)) => drop(action(model, true)?),
            Some((_, Fault::Killed)) => {
                let paths = model.unsynced.keys();
                let found = paths.filter_map(|path| Some((path.clone(), fs::read(path).ok()?)));
                model.litter = found.collect();
            }
        }
        model.struck = true;
        Err(ErrorKind::StorageFull.into())
    }
}

impl Model {
    fn versions(&mut self, path: &Path) -> &mut Vec<Version> {
        let now = match fs::metadata(path) {
            Ok(found) if self.made.contains_key(&found.ino()) => Version::Made(found.ino()),
            Ok(_) => Version::Earlier(fs::read(path).unwrap()),
            Err(_) => Version::Absent,
        };
        self.unsynced.entry(path.into()).or_insert(vec![now])
    }
}

impl Disk for SimulatedDisk {
    fn create(&self, path: &Path) -> io::Result<File> {
        self.step(|model, _| {
            model.versions(path);
            let file = RealDisk.create(path)?;
            let inode = file.metadata()?.ino();
            model.versions(path).push(Version::Made(inode));
            let kept = File::options().write(true).open(path)?;
            model.made.insert(inode, (kept, Vec::new()));
            Ok(file)
        })
    }

    fn write(&self, file: &File, bytes: &[u8]) -> io::Result<()> {
        self.step(|_, short| RealDisk.write(file, &bytes[..bytes.len() >> usize::from(short)]))
    }

    fn sync(&self, file: &File) -> io::Result<()> {
        self.step(|model, _| {
            let found = file.metadata()?;
            let synced = &mut model.made.get_mut(&found.ino()).unwrap().1;
            synced.resize(found.len() as usize, 0);
            file.read_exact_at(synced, 0)
        })
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.step(|model, _| {
            let inode = fs::metadata(from)?.ino();
            model.versions(to).push(Version::Made(inode));
            RealDisk.rename(from, to)
        })
    }

    fn sync_folder(&self, folder: &Path) -> io::Result<()> {
        self.step(|model, _| {
            model
                .unsynced
                .retain(|path, _| path.parent() != Some(folder));
            Ok(())
        })
    }
}
