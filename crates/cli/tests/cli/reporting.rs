//! JSON, help, odd names, and output that can't be written.

use std::io;

use crate::sandbox::{FAST, Run, Sandbox};

#[test]
fn json_is_one_object_whatever_happens() {
    let s = Sandbox::with_signature();
    s.write("other", "other");
    for (code, line) in [
        (0, "keygen --alg SLH-DSA-SHA2-128f --out new"),
        (2, "keygen --out k"),
        (2, "keygen --out -"),
        (0, "sign --key k m"),
        (0, "sign --key k --quiet --prehash sha224 other"),
        (2, "sign --key k --out - m"),
        (2, "sign --key k --out /dev/fd/1 m"),
        (2, "sign --key k.pub m"),
        (0, "verify --pub k.pub m"),
        (1, "verify --pub k.pub other"),
        (0, "inspect k"),
        (2, "inspect m"),
        (0, "algs"),
        (0, "key public k"),
        (2, "key public k --format der"),
        (0, "key convert k --out new"),
        (0, "key passwd k --remove"),
        (0, "completions zsh"),
        (2, ""),
        (2, "key"),
        (2, "sing"),
        (2, "sign --key k"),
        (2, "bench --alg rsa"),
        (2, "bench --threads 99999"),
    ] {
        for line in [
            format!("hashwood --json {line}"),
            format!("hashwood {line} --json"),
        ] {
            s.ok("rm -f new new.pub");
            let report = s.exits(code, &line).json();
            assert_eq!(report["ok"], code == 0, "{line}");
            assert_eq!(report["exit_code"], code, "{line}");
            assert_eq!(report["error"].is_string(), code != 0, "{line}");
        }
    }
}

#[test]
fn quiet_leaves_only_errors_and_results() {
    let s = Sandbox::with_key();
    for line in ["keygen --out new", "sign --key k m", "verify --pub k.pub m"] {
        let run = s.ok(&format!("hashwood --quiet {line}"));
        assert_eq!((run.text(), &*run.stderr), ("", ""));
    }
    let run = s.exits(1, "hashwood verify -q --pub new.pub --sig m.sig m");
    assert_eq!(run.says("error: ").text(), "");
    assert_eq!(s.ok("hashwood -q key public k").stdout, s.read("k.pub"));
}

#[test]
fn a_name_cannot_forge_a_line() {
    let s = Sandbox::with_key();
    s.write("a\nOK      b\r\x1b[2K\u{9b}\u{202e}.x", "");
    s.write("-\nOK      b.y", "");
    let escaped = r"a\nOK      b\r\u{1b}[2K\u{9b}\u{202e}.x";
    let run = s.exits(2, "hashwood verify --pub k.pub *.x").says(escaped);
    assert_eq!(run.text(), format!("FAILED  {escaped}\n"));
    assert_eq!(run.stderr.lines().count(), 1);
    for line in ["verify --pub k.pub -*.y", "algs *.x"] {
        let run = s.exits(2, &format!("hashwood {line}"));
        assert!(!run.stderr.contains("\nOK") && !run.stderr.contains('\x1b'));
    }
}

#[test]
fn names_need_not_be_ascii() {
    let s = Sandbox::with_key();
    s.ok("cp m 'Über 文件'; hashwood sign --key k 'Über 文件'");
    let run = s.ok("hashwood verify --pub k.pub 'Über 文件'");
    assert_eq!(run.text(), "OK      Über 文件\n");
}

#[cfg(target_os = "linux")]
#[test]
fn names_need_not_be_utf8() {
    let s = Sandbox::empty();
    let run = |line: &str| s.ok(&format!(r"n=$(printf 'caf\351'); {line}"));
    run(&format!("hashwood keygen --alg {FAST} --out $n.key"));
    run("echo > $n; hashwood sign --key $n.key --context $n $n; test -f $n.sig");
    let report = run("hashwood verify --pub $n.key.pub --context $n --json $n").json();
    assert_eq!(report["files"][0]["file"], r"caf\xe9");
}

#[test]
fn a_closed_pipe_changes_no_verdict() {
    let s = Sandbox::with_signature();
    for (code, line) in [
        (0, "algs"),
        (0, "--help"),
        (0, "completions bash"),
        (0, "verify --pub k.pub m"),
        (1, "verify --pub k.pub --sig m.sig --json k"),
        (2, "sign --key k --out - m"),
        (2, "key public k"),
    ] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let mut command = s.command("sh");
        // Any child of another test may hold the pipe's other end for a moment.
        let script = format!("(while echo; do :; done) || :; hashwood {line}");
        command
            .args(["-c", &script])
            .stderr(writer.try_clone().unwrap());
        Run::new(command.stdout(writer).output().unwrap(), code, line);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let s = Sandbox::with_signature();
    for line in [
        "algs",
        "algs --json",
        "completions bash",
        "key public k",
        "sign --key k -",
    ] {
        s.refuses(&format!("hashwood {line} > /dev/full"), "No space left");
    }
    s.exits(
        1,
        "hashwood verify -q --pub k.pub --sig m.sig k 2> /dev/full",
    );
}

#[test]
fn every_command_has_examples_and_completions() {
    let s = Sandbox::empty();
    let scripts = ["bash", "zsh", "fish"].map(|sh| s.ok(&format!("hashwood completions {sh}")));
    let mut pending = vec![String::from("hashwood")];
    let mut seen = 0;
    while let Some(command) = pending.pop() {
        let help = s.ok(&format!("{command} --help"));
        assert!(
            help.text().contains(&format!("Examples:\n  {command}")),
            "{command}"
        );
        let list = help
            .text()
            .lines()
            .skip_while(|line| *line != "Commands:")
            .skip(1);
        let names = list.map_while(|line| line.split_whitespace().next());
        for name in names.filter(|name| *name != "help") {
            assert!(scripts.iter().all(|script| script.text().contains(name)));
            pending.push(format!("{command} {name}"));
            seen += 1;
        }
    }
    assert!(seen >= 11);
}

#[test]
fn a_mistyped_algorithm_gets_a_suggestion() {
    Sandbox::empty().refuses(
        "hashwood keygen --alg slh-dsa-shaek-256f --out k",
        "SLH-DSA-SHAKE-256f",
    );
}

#[test]
fn algs_gives_the_sizes_of_fips_205() {
    let s = Sandbox::empty();
    let report = s.ok("hashwood algs --json").json();
    let table = s.ok("hashwood algs");
    for (set, category, public, signature) in [
        ("128s", 1, 32, 7856),
        ("128f", 1, 32, 17088),
        ("192s", 3, 48, 16224),
        ("192f", 3, 48, 35664),
        ("256s", 5, 64, 29792),
        ("256f", 5, 64, 49856),
    ] {
        for name in ["SHA2", "SHAKE"].map(|family| format!("SLH-DSA-{family}-{set}")) {
            let mut rows = report["algorithms"].as_array().unwrap().iter();
            let row = rows.find(|row| row["algorithm"] == name).unwrap();
            let found =
                ["security_category", "public_key_bytes", "signature_bytes"].map(|k| &row[k]);
            assert_eq!(found, [category, public, signature]);
            assert_eq!(row["standing"], "standard");
            let line = table.text().lines().find(|line| line.starts_with(&name));
            assert!(line.unwrap().contains(&signature.to_string()));
        }
    }
}

#[test]
fn bench_reports_its_times_engine_and_threads() {
    let s = Sandbox::empty();
    for (flags, threads) in [("", 1), ("--threads 2", 2)] {
        let line = format!("HASHWOOD_ENGINE=portable hashwood bench --alg {FAST} --json {flags}");
        let report = s.ok(&line).json();
        assert_eq!(report["engine"], "portable");
        assert_eq!(report["threads"], threads);
        assert!(report["signatures"].as_u64().unwrap() >= 2);
        for name in ["keygen_us", "sign_us", "checked_sign_us", "verify_us"] {
            assert!(
                (1.0..1e9).contains(&report[name].as_f64().unwrap()),
                "{name}"
            );
        }
    }
}
