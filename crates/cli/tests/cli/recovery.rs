//! Backups, copies, links and damage, and the ways on from them: `key skip` and `key split`.

use crate::sandbox::{LMS, Sandbox};

fn flip(s: &Sandbox, name: &str, at: impl FnOnce(usize) -> usize) {
    let mut bytes = s.read(name);
    let at = at(bytes.len());
    bytes[at] ^= 1;
    s.write(name, bytes);
}

#[test]
fn a_restored_backup_is_refused_until_it_is_skipped() {
    let s = Sandbox::with_key_of(LMS);
    s.ok("mkdir backup; cp k k.* backup");
    assert_eq!((s.sign_leaf("k"), s.sign_leaf("k")), (0, 1));
    s.ok("cp backup/* .");
    for reason in ["rolled back", "hashwood key skip", "must be 2 or more"] {
        s.refuses_with(3, "hashwood sign --key k m", reason);
    }
    let report = s.ok("hashwood inspect --json k").says("rolled back").json();
    assert!(report["remaining"].is_null() && report["state_error"].is_string());
    s.refuses_with(3, "hashwood key split k --count 1 --out new", "rolled back");
    s.refuses("hashwood key skip k --to 1", "only goes forward");
    s.refuses("hashwood key skip k --to 33", "only goes forward");
    assert_eq!(
        s.ok("hashwood key skip k --to 10 --json").json()["remaining"],
        22
    );
    assert_eq!(s.sign_leaf("k"), 10);
    s.ok("hashwood key skip k --to 2^5").says("spent");
    s.exits(3, "hashwood sign --key k m");
}

#[test]
fn copies_and_links_never_repeat_a_leaf() {
    let s = Sandbox::with_key_of(LMS);
    s.ok("mkdir d; ln -s ../k d/soft; cp k bare; ln k hard; cp k copy; cp k.state copy.state");
    s.ok("ln k both; ln k.state both.state");
    assert_eq!(
        (s.sign_leaf("k"), s.sign_leaf("d/soft"), s.sign_leaf("k")),
        (0, 1, 2)
    );
    assert_eq!(s.ok("ls d").text(), "soft\n");
    for (key, reason) in [
        ("bare", "missing"),
        ("hard", "missing"),
        ("copy", "copy"),
        ("both", "link"),
    ] {
        s.refuses_with(3, &format!("hashwood sign --key {key} m"), reason);
    }
    s.ok("mv k d/moved; mv k.state d/moved.state");
    assert_eq!(s.sign_leaf("d/moved"), 3);
    s.ok("rm d/moved.cache; ln -s d/moved link; mv d/moved.state link.state");
    assert_eq!(s.sign_leaf("link"), 4);
    s.ok("test -f link.cache; test ! -e d/moved.cache");
}

#[test]
fn a_missing_mark_is_made_again() {
    let s = Sandbox::with_key_of(LMS);
    s.ok("cp k.state old; rm -r $XDG_STATE_HOME/hashwood");
    assert_eq!(s.sign_leaf("k"), 0);
    s.exits(3, "cp old k.state; hashwood sign --key k m");
}

#[test]
fn a_lost_or_damaged_state_is_never_rebuilt() {
    let s = Sandbox::with_key_of(LMS);
    s.ok(&format!("hashwood keygen --alg {LMS} --out other"));
    assert_eq!(s.sign_leaf("k"), 0);
    let harms = [
        "rm k.state",
        ": > k.state",
        "truncate -s -1 k.state",
        "cp other.state k.state",
        "",
    ];
    for (next, harm) in (1..).zip(harms) {
        match harm {
            "" => flip(&s, "k.state", |len| len - 33),
            _ => drop(s.ok(harm)),
        }
        s.refuses_with(3, "hashwood sign --key k m", "do not restore a backup");
        assert_eq!(s.remaining("k"), None);
        let missing = harm.starts_with("rm") || harm.starts_with("cp");
        let skip = format!(
            "hashwood key skip k {} --to",
            if missing { "--lost" } else { "" }
        );
        if missing {
            s.refuses_with(3, &format!("hashwood key skip k --to {next}"), "--lost");
        }
        s.exits(2, &format!("{skip} {}", next - 1));
        s.ok(&format!("{skip} {next}"));
        assert_eq!(s.sign_leaf("k"), next);
    }
}

#[test]
fn a_mistyped_state_starts_no_second_count_and_replaces_nothing() {
    let s = Sandbox::with_key_of(LMS);
    assert_eq!(s.sign_leaf("k"), 0);
    s.ok("rm -r $XDG_STATE_HOME/hashwood; echo kept > terraform.state");
    s.refuses_with(
        3,
        "hashwood sign --key k --state kk.state m",
        "first look for it",
    );
    s.exits(3, "hashwood key skip k --to 0 --state kk.state");
    s.refuses(
        "hashwood key skip k --lost --to 0 --state kk.state",
        "not lost",
    );
    s.refuses(
        &format!("hashwood keygen --alg {LMS} --out t --state terraform.state"),
        "not a state file",
    );
    s.ok("test ! -e kk.state; grep -qx kept terraform.state");
}

#[test]
fn a_damaged_key_is_refused_and_a_damaged_cache_is_rebuilt() {
    let s = Sandbox::with_key_of("HSS-SHA256-H5-W4,H5-W4");
    let key = s.read("k");
    for at in (40..key.len() - 40).step_by(23) {
        flip(&s, "k", |_| at);
        s.refuses("hashwood sign --key k m", "damaged");
        s.write("k", &key);
    }
    s.ok("hashwood keygen --alg HSS-SHA256-H5-W4,H5-W4 --out other");
    let harms = [
        "rm k.cache",
        ": > k.cache",
        "truncate -s 100 k.cache",
        "cp other.cache k.cache",
    ];
    for (leaf, harm) in (0..).zip(harms) {
        s.ok(harm);
        assert_eq!(s.sign_leaf("k"), leaf);
    }
    for eighth in 0..8 {
        flip(&s, "k.cache", |len| len * eighth / 8);
        assert_eq!(s.sign_leaf("k"), 4 + eighth as u64);
    }
    s.write("k.cache", "junk");
    s.ok("hashwood sign --key k m").says("warning");
    assert_eq!(s.ok("hashwood sign --key k m").stderr, "");
    s.ok("rm k.cache; mkdir k.cache; hashwood sign --key k m")
        .says("warning");
}

#[test]
fn no_output_takes_the_place_of_a_state_or_cache() {
    let s = Sandbox::with_key_of(LMS);
    s.ok("hashwood keygen --alg SLH-DSA-SHA2-128f --out other; cp k.state m.sig; cp k.cache c");
    s.ok("rm k.cache; echo damaged > k.state");
    for out in [
        "k.state",
        "k.cache",
        "c",
        "m.sig",
        "$XDG_STATE_HOME/hashwood/marks/*",
    ] {
        for command in [
            "sign --key other m",
            "key public other",
            "key convert other",
        ] {
            s.refuses(&format!("hashwood {command} --out {out}"), "state or cache");
        }
    }
    s.refuses("hashwood sign --key other m", "state or cache");
    s.refuses("hashwood sign --key c --out x m", "the cache of a key");
}

#[test]
fn a_split_gives_each_leaf_to_one_key() {
    let s = Sandbox::with_key_of(LMS);
    assert_eq!(s.sign_leaf("k"), 0);
    let report = s
        .ok("hashwood key split k --count 4 --out new --json")
        .json();
    assert_eq!(
        ["first_leaf", "leaves", "remaining"].map(|key| &report[key]),
        [1, 4, 27]
    );
    assert_eq!((s.read("new.pub"), s.mode("new")), (s.read("k.pub"), 0o600));
    assert_eq!(s.read("new.cache"), s.read("k.cache"));
    assert_eq!((s.sign_leaf("k"), s.sign_leaf("new")), (5, 1));
    s.ok("hashwood key split new --count 2 --out third --new-state elsewhere.state");
    s.exits(3, "hashwood sign --key third m");
    let third = "third --state elsewhere.state";
    assert_eq!(
        [third, "new", third, "k"].map(|key| s.sign_leaf(key)),
        [2, 4, 3, 6]
    );
    for key in ["new", third] {
        s.exits(3, &format!("hashwood sign --key {key} m"))
            .says("spent");
    }
    s.exits(2, "hashwood key skip new --to 6");
}

#[test]
fn a_cold_backup_signs_on_another_machine() {
    let s = Sandbox::with_key_of(LMS);
    s.ok("mkdir safe; hashwood key split k --count 8 --out safe/k");
    assert_eq!(s.sign_leaf("k"), 8);
    s.ok("rm -r k k.state k.cache safe/k.cache $XDG_STATE_HOME/hashwood");
    assert_eq!(s.sign_leaf("safe/k"), 0);
}

#[test]
fn a_split_that_cannot_finish_spends_nothing() {
    let s = Sandbox::with_key_of(LMS);
    s.ok("echo > a; echo > b.pub; cp k.state c.state; ln -s nowhere d");
    for out in ["a", "b", "c", "d"] {
        s.refuses(
            &format!("hashwood key split k --count 1 --out {out}"),
            "already exists",
        );
    }
    for (line, reason) in [
        ("--count 1 --out k", "destroy"),
        ("--count 0 --out new", "the least is 1"),
        ("--count 33 --out new", "cannot split"),
        ("--count 1 --out -", "is not a file"),
        ("--count 1 --out nowhere/new", "can't write"),
        (
            "--count 1 --out new --new-state nowhere/new.state",
            "nowhere",
        ),
        (
            "--count 1 --out new --new-state postgres:///keys?host=$PWD",
            "error",
        ),
        ("--count 1 --out new --new-passphrase-file a", "empty"),
    ] {
        s.refuses(&format!("hashwood key split k {line}"), reason);
    }
}
