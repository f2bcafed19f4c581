//! Prompts, progress and binary output on a pseudo-terminal.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use rustix::pty::{self, OpenptFlags};
use rustix::termios::{LocalModes, tcgetattr};

use crate::sandbox::{FAST, Sandbox};

struct Terminal {
    master: File,
    child: Child,
    screen: Vec<u8>,
}

impl Terminal {
    fn run(s: &Sandbox, line: &str) -> Self {
        let master = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC);
        let master = File::from(master.unwrap());
        pty::unlockpt(&master).unwrap();
        let name = pty::ptsname(&master, Vec::new()).unwrap();
        let slave = || {
            let name = OsStr::from_bytes(name.as_bytes());
            Stdio::from(File::options().read(true).write(true).open(name).unwrap())
        };
        let mut command = s.command("setsid");
        command.args([
            "--ctty",
            "--wait",
            "timeout",
            "--foreground",
            "120",
            "sh",
            "-c",
            line,
        ]);
        command
            .env("TERM", "xterm")
            .stdin(slave())
            .stdout(slave())
            .stderr(slave());
        let (child, screen) = (command.spawn().unwrap(), Vec::new());
        Self {
            master,
            child,
            screen,
        }
    }

    fn answer(mut self, prompt: &str, answer: &str) -> Self {
        let seen = self.screen.len();
        while !self.screen[seen..].ends_with(prompt.as_bytes()) {
            let mut byte = [0];
            let read = self.master.read_exact(&mut byte);
            assert!(
                read.is_ok(),
                "no {prompt:?} in {:?}",
                self.screen.escape_ascii().to_string()
            );
            self.screen.extend(byte);
        }
        // The echo goes off just after the prompt. If it stays on, the screen will show it.
        let echoes = |_: &u32| {
            tcgetattr(&self.master)
                .unwrap()
                .local_modes
                .contains(LocalModes::ECHO)
        };
        (0..1000)
            .take_while(echoes)
            .for_each(|_| sleep(Duration::from_millis(10)));
        writeln!(self.master, "{answer}").unwrap();
        self
    }

    /// All that was shown, which must be text.
    #[track_caller]
    fn exits(mut self, code: i32) -> String {
        // Linux ends a pseudo-terminal with an error.
        let _ = self.master.read_to_end(&mut self.screen);
        let screen = String::from_utf8(self.screen).unwrap();
        assert_eq!(self.child.wait().unwrap().code(), Some(code), "{screen}");
        screen
    }
}

#[test]
fn a_new_passphrase_is_asked_twice_and_never_shown() {
    let s = Sandbox::empty();
    let keygen = || {
        Terminal::run(
            &s,
            &format!("hashwood keygen --alg {FAST} --encrypt --out k"),
        )
    };
    let twice = |again| {
        keygen()
            .answer("New passphrase: ", "sésame")
            .answer("again: ", again)
    };
    assert!(twice("sesame").exits(2).contains("differ"));
    assert!(
        keygen()
            .answer("New passphrase: ", "")
            .exits(2)
            .contains("empty")
    );
    assert!(s.contents().is_empty());
    assert!(!twice("sésame").exits(0).contains("sésame"));

    // The prompt takes nothing from a message on standard input.
    let sign = || Terminal::run(&s, "echo a release | hashwood sign --key k --out m.sig -");
    assert!(
        sign()
            .answer("for k: ", "wrong")
            .exits(2)
            .contains("wrong passphrase")
    );
    assert!(
        !sign()
            .answer("for k: ", "sésame")
            .exits(0)
            .contains("sésame")
    );
    s.ok("echo a release > m; hashwood verify --pub k.pub m");
    s.ok("echo sésame | hashwood key public k --passphrase-file -");
}

#[test]
fn a_terminal_gets_no_binary_data_and_no_private_key() {
    let s = Sandbox::with_key();
    for line in [
        "sign --key k --out - m",
        "sign --key k --out /dev/tty m",
        "sign --key k - < m",
        "key public k --format der",
        "key convert k --out -",
        "keygen --out -",
    ] {
        let screen = Terminal::run(&s, &format!("hashwood {line}")).exits(2);
        assert!(
            screen.contains("not for a terminal") && !screen.contains("BEGIN"),
            "{line}"
        );
    }
    assert!(
        Terminal::run(&s, "hashwood key public k")
            .exits(0)
            .contains("BEGIN PUBLIC KEY")
    );
}

#[test]
fn a_long_keygen_shows_the_time_left() {
    let s = Sandbox::empty();
    let keygen = "hashwood keygen --threads 1 --alg LMS-SHA256-H25-W1 --out k";
    let screen = Terminal::run(&s, &format!("timeout --foreground 3 {keygen}")).exits(124);
    assert!(screen.contains("left  making the key"), "{screen}");
}

#[test]
fn slow_work_shows_progress_on_a_terminal_only() {
    let s = Sandbox::with_key();
    let half = "head -c 2000000 /dev/zero";
    let line = format!("({half}; sleep 1.1; {half}) | hashwood sign --key k --out m.sig -");
    assert!(Terminal::run(&s, &line).exits(0).contains("MiB read"));
    assert_eq!(Terminal::run(&s, &format!("{line} --quiet")).exits(0), "");
    assert_eq!(s.ok(&line).stderr, "");
}
