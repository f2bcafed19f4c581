//! A progress bar on a terminal, for work that turns out to take over a second.

use std::io::{self, IsTerminal, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use hashwood::Options;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::console::Console;
use crate::text;

const DELAY: Duration = Duration::from_secs(1);

/// Dropping this takes the bar off the screen, so drop it before saying anything.
pub struct Progress(Option<Arc<Shared>>);

struct Shared {
    label: String,
    started: Instant,
    bar: Mutex<Option<(Stage, ProgressBar)>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Reading { again: bool },
    Work,
}

impl Progress {
    pub fn start(label: &str, console: &Console) -> Self {
        let wanted = !console.is_quiet() && io::stderr().is_terminal();
        Self(wanted.then(|| {
            Arc::new(Shared {
                label: text::printable(label),
                started: Instant::now(),
                bar: Mutex::new(None),
            })
        }))
    }

    pub fn set(&self, done: u64, total: u64) {
        if let Some(shared) = &self.0 {
            shared.update(Stage::Work, done, Some(total));
        }
    }

    /// `options`, reporting their tree work here.
    pub fn watch_trees(&self, options: &Options) -> Options {
        let Some(shared) = self.0.as_ref().map(Arc::downgrade) else {
            return options.clone();
        };
        options.clone().progress(move |done, total| {
            if let Some(shared) = shared.upgrade() {
                shared.update(Stage::Work, done, Some(total));
            }
        })
    }

    /// `inner`, reporting here how much of its `len` bytes has been read.
    pub fn watch_reader<R>(&self, inner: R, len: Option<u64>) -> Watched<'_, R> {
        Watched {
            inner,
            progress: self,
            len,
            position: 0,
            again: false,
        }
    }
}

impl Shared {
    fn update(&self, stage: Stage, done: u64, total: Option<u64>) {
        if self.started.elapsed() < DELAY {
            return;
        }
        let mut slot = self.bar.lock().unwrap_or_else(PoisonError::into_inner);
        slot.take_if(|(shown, _)| *shown != stage);
        let (_, bar) = slot.get_or_insert_with(|| (stage, self.new_bar(stage, done, total)));
        if let Some(total) = total {
            bar.set_length(total);
        }
        bar.set_position(done);
    }

    fn new_bar(&self, stage: Stage, done: u64, total: Option<u64>) -> ProgressBar {
        let template = match (stage, total) {
            (Stage::Work, _) => "[{bar:20}] {percent}%, {eta} left  {wide_msg}",
            (_, Some(_)) => "[{bar:20}] {bytes} of {total_bytes}, {eta} left  {wide_msg}",
            (_, None) => "{bytes} read  {wide_msg}",
        };
        let style = ProgressStyle::with_template(template)
            .unwrap_or_else(|_| ProgressStyle::default_bar())
            .progress_chars("=> ");
        let message = match stage {
            Stage::Reading { again: true } => format!("second pass: {}", self.label),
            _ => self.label.clone(),
        };
        let bar = total
            .map_or_else(ProgressBar::no_length, ProgressBar::new)
            .with_style(style)
            .with_message(message)
            .with_position(done)
            .with_finish(ProgressFinish::AndClear);
        bar.reset_eta();
        bar
    }
}

pub struct Watched<'a, R> {
    inner: R,
    progress: &'a Progress,
    len: Option<u64>,
    position: u64,
    again: bool,
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        self.position += count as u64;
        if let Some(shared) = &self.progress.0 {
            let stage = Stage::Reading { again: self.again };
            shared.update(stage, self.position, self.len);
        }
        Ok(count)
    }
}

impl<R: Seek> Seek for Watched<'_, R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = self.inner.seek(to)?;
        self.again |= position < self.position;
        self.position = position;
        Ok(position)
    }
}
