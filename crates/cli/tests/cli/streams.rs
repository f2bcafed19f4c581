//! Pipes, devices, and files that are empty, huge or changing.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use hashwood_testkit::Rng;

use crate::sandbox::{FAST, Run, Sandbox};

#[test]
fn a_message_signs_alike_from_a_file_a_pipe_and_a_fifo() {
    let s = Sandbox::with_key();
    s.ok("mkfifo fifo");
    let sign = "hashwood sign --key k --deterministic --out -";
    for len in [0, 1, 65_536, 1 << 20, (1 << 20) + 1, 3 << 20] {
        let message = Rng::new(2).bytes(len);
        s.write("m", &message);
        s.write("headed", [b"header\n", &message[..]].concat());
        let expected = s.ok(&format!("{sign} m")).stdout;
        for line in [
            format!("{sign} - < m"),
            format!("cat m | {sign} -"),
            format!("cat m | {sign} /dev/stdin"),
            format!("cat m > fifo & {sign} fifo"),
            format!("{{ read -r header; {sign} -; }} < headed"),
        ] {
            assert!(s.ok(&line).stdout == expected, "{len} bytes: {line}");
        }
        s.write("m.sig", expected);
        s.ok("hashwood verify --pub k.pub m");
        s.ok("cat m | hashwood verify --pub k.pub --sig m.sig -");
        s.exits(1, "cat m m.sig | hashwood verify --pub k.pub --sig m.sig -");
    }
}

#[test]
fn keys_and_signatures_pass_through_pipes() {
    let s = Sandbox::with_key();
    s.ok("hashwood sign --key k - < m | hashwood verify --pub k.pub --sig - m");
    s.ok("cat k | hashwood sign --key - m");
    s.ok("hashwood key public - < k | hashwood verify --pub - m");
    s.ok(&format!(
        "hashwood keygen --alg {FAST} --out - | hashwood key public -"
    ));
}

#[test]
fn a_failure_puts_nothing_where_the_signature_would_go() {
    let s = Sandbox::with_key();
    for rest in ["--out - gone", "--out /dev/fd/1 .", "gone - < ."] {
        let run = s.exits(2, &format!("hashwood sign --key k {rest}"));
        assert_eq!(run.says("FAILED").text(), "");
    }
}

#[test]
fn one_pipe_is_never_two_inputs() {
    let s = Sandbox::with_signature();
    for line in [
        "hashwood sign --key - - < k",
        "cat k | hashwood sign --key /dev/stdin --out x -",
        "cat m.sig | hashwood verify --pub k.pub --sig - -",
        "cat k | hashwood key public --passphrase-file - -",
    ] {
        s.refuses(line, "named twice");
    }
}

#[test]
fn a_stream_has_no_signature_beside_it() {
    let s = Sandbox::with_signature();
    s.ok("ln -s /dev/stdin stdin; ln -s /dev/null null");
    s.refuses("hashwood sign --key k stdin < m", "--out");
    s.refuses("hashwood sign --key k null", "--out");
    s.refuses("hashwood verify --pub k.pub - < m", "--sig");
}

#[test]
fn directories_are_refused() {
    let s = Sandbox::with_signature();
    for line in [
        "sign --key k .",
        "sign --key . m",
        "sign --key k --out . m",
        "verify --pub k.pub --sig m.sig .",
        "verify --pub k.pub --sig . m",
        "inspect .",
    ] {
        s.refuses(&format!("hashwood {line}"), "s a directory");
    }
}

#[test]
fn small_files_have_a_limit() {
    let s = Sandbox::with_signature();
    s.write("p", "secret");
    s.ok("hashwood key passwd k --new-passphrase-file p --out locked");
    let mut padded = s.read("k.pub");
    padded.resize(1 << 20, b'\n');
    s.write("full", &padded);
    s.ok("hashwood verify --pub full m");
    padded.push(b'\n');
    s.write("over", &padded);
    for file in ["over", "/dev/zero"] {
        for line in [
            "sign m --key",
            "sign m --key locked --passphrase-file",
            "verify m --pub",
            "verify m --pub k.pub --sig",
            "inspect",
            "key public",
            "key passwd k --new-passphrase-file",
            "keygen --out new --seed-file",
        ] {
            s.refuses(&format!("hashwood {line} {file}"), "over 1 MiB");
        }
    }
    s.refuses("hashwood sign --key k --out x /dev/zero", "may never end");
}

#[test]
fn a_pipe_that_cannot_be_spooled_says_what_to_do() {
    let s = Sandbox::with_key();
    let line = "head -c 9000000 /dev/zero | TMPDIR=gone hashwood sign --key k --out x -";
    s.refuses(line, "set TMPDIR");
    s.ok(&format!("{line} --prehash sha256"));
}

#[test]
fn a_file_that_changes_while_it_is_signed_is_refused() {
    let s = Sandbox::with_key();
    let file = File::create(s.path("m")).unwrap();
    file.set_len(16 << 20).unwrap();
    for mode in ["", "--prehash sha256"] {
        let line = format!("hashwood sign --key k --out - {mode} m");
        let done = AtomicBool::new(false);
        let refusal = thread::scope(|scope| {
            scope.spawn(|| {
                for count in (0u64..).take_while(|_| !done.load(Ordering::Relaxed)) {
                    file.write_all_at(&count.to_le_bytes(), 0).unwrap();
                }
            });
            // On a busy machine the writer may sleep through a whole run.
            let mut runs =
                (0..50).filter_map(|_| s.command("sh").args(["-c", &line]).output().ok());
            let refusal = runs.find(|run| !run.status.success());
            done.store(true, Ordering::Relaxed);
            refusal
        });
        let refusal = Run::new(refusal.expect("no change was noticed"), 2, &line);
        assert!(refusal.says("changed while").stdout.is_empty());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_misstates_its_size_is_read_whole() {
    let s = Sandbox::with_key();
    s.ok("hashwood sign --key k --out m.sig /proc/version");
    s.ok("cat /proc/version > m; hashwood verify --pub k.pub m");
}

#[cfg(target_os = "linux")]
#[test]
fn messages_larger_than_the_memory_allowed_are_streamed() {
    let s = Sandbox::with_key();
    let limited = |code, line: &str| s.exits(code, &format!("ulimit -d 32000; {line} --threads 1"));
    let file = File::create(s.path("m")).unwrap();
    file.set_len(64 << 20).unwrap();
    for sign in ["hashwood sign m", "cat m | hashwood sign --out m.sig -"] {
        limited(0, &format!("{sign} --key k"));
        limited(0, "hashwood verify --pub k.pub m");
    }

    file.write_all_at(b"a", 1 << 31).unwrap();
    limited(0, "hashwood sign --key k --prehash sha256 m");
    limited(0, "hashwood verify --pub k.pub --prehash sha256 m");
    file.write_all_at(b"b", 1 << 31).unwrap();
    limited(1, "hashwood verify --pub k.pub --prehash sha256 m");
}
