//! No output replaces a key or an input, and a failed run leaves the old output whole.

use std::fs;
use std::os::unix::fs::FileTypeExt;

use crate::sandbox::{FAST, FAST_SIGNATURE_LEN, Sandbox};

#[test]
fn no_name_of_an_input_is_written_to() {
    let s = Sandbox::with_key();
    s.ok("mkdir d; ln m hard; ln -s m soft; ln -s . here; echo secret > p");
    for out in [
        "m",
        "./m",
        "d/../m",
        "here/m",
        "\"$PWD/m\"",
        "hard",
        "soft",
        "k",
        "p",
    ] {
        let line = format!("hashwood sign --key k --passphrase-file p --out {out} m");
        s.refuses(&line, "would destroy the input");
    }
    for rest in ["--out m - < m", "--out - m >> m", "--out /dev/fd/3 m 3>> k"] {
        s.refuses(
            &format!("hashwood sign --key k {rest}"),
            "would destroy the input",
        );
    }
    for line in [
        "key public k --out k",
        "key convert k --format der --out ./k",
        "key passwd k --new-passphrase-file p --out p",
        "keygen --force --passphrase-file p --out p",
    ] {
        s.refuses(&format!("hashwood {line}"), "would destroy the input");
    }
}

#[test]
fn an_input_that_only_has_the_name_of_a_signature_is_kept() {
    let s = Sandbox::with_signature();
    let zip = [b"PK\x03\x04", &s.read("m.sig")[4..]].concat();
    let other_set = s.read("m.sig")[..7856].to_vec();
    let text = "notes, \n".repeat(FAST_SIGNATURE_LEN / 8).into_bytes();
    for old in [zip, other_set, text, vec![0; FAST_SIGNATURE_LEN], vec![]] {
        s.write("m.sig", &old);
        for files in ["m m.sig", "m.sig m"] {
            s.exits(2, &format!("hashwood sign --key k {files}"))
                .says("would destroy it; move it away, or sign m alone with --out");
            assert!(s.read("m.sig") == old);
            s.ok("hashwood verify --pub k.pub m.sig");
        }
    }
}

#[test]
fn a_signature_that_is_an_input_by_another_name_is_kept() {
    let s = Sandbox::with_signature();
    let old = s.read("m.sig");
    s.exits(2, "ln -s m.sig link; hashwood sign --key k m m.sig link")
        .says("would destroy");
    assert!(s.read("m.sig") == old);
}

#[test]
fn out_replaces_only_what_could_be_an_old_output() {
    let s = Sandbox::with_key();
    let pe = [&b"MZ"[..], &[0; 58], b"\x40\0\0\0PE\0\0\x64\x86"].concat();
    let commands = [
        "sign --key k m",
        "key public k",
        "key convert k",
        "key passwd k --remove",
    ];
    let refused = |out: &str, reason| {
        for command in commands {
            s.refuses(&format!("hashwood {command} --out {out}"), reason);
        }
    };
    for (bytes, reason) in [
        (&b"PK\x03\x04..."[..], "zip archive"),
        (b"\x1f\x8b\x08...", "gzip"),
        (b"\xfd7zXZ\0...", "xz"),
        (b"\x28\xb5\x2f\xfd...", "zstd"),
        (b"\x7fELF...", "ELF"),
        (&pe, "Windows program"),
        (b"%PDF-1.7", "PDF"),
        (&vec![0; (256 << 10) + 1], "over 256 KiB"),
    ] {
        s.write("old", bytes);
        refused("old", reason);
        s.ok("mv old old.sig; hashwood sign --key k m --out old.sig");
    }
    s.ok("echo notes, > notes; chmod 444 notes old.sig");
    refused("notes", "is write-protected");
    refused("old.sig", "remove this file first");
    for bytes in [&b"MZ is no program"[..], &vec![0; 256 << 10]] {
        for command in commands {
            s.write("small", bytes);
            s.ok(&format!("hashwood {command} --out small"));
            assert!(s.read("small") != bytes);
        }
    }
}

#[test]
fn no_key_in_any_format_is_replaced() {
    let s = Sandbox::with_key();
    s.write("p", "secret");
    s.ok(&format!(
        "hashwood keygen --alg {FAST} --out o; ln -s o link"
    ));
    s.ok("hashwood key passwd o --new-passphrase-file p --out locked");
    s.write(
        "rsa",
        "-----BEGIN RSA PRIVATE KEY-----\nAAAA\n-----END RSA PRIVATE KEY-----\n",
    );
    let mut keys = ["o", "o.pub", "link", "locked", "rsa"]
        .map(String::from)
        .to_vec();
    for key in ["o", "o.pub"] {
        for format in ["der", "raw", "hex"] {
            s.ok(&format!(
                "hashwood key convert {key} --format {format} --out {key}.{format}"
            ));
            keys.push(format!("{key}.{format}"));
        }
    }
    for key in keys {
        for command in [
            "sign --key k m",
            "key public k",
            "key convert k",
            "key passwd k --remove",
        ] {
            s.refuses(&format!("hashwood {command} --out {key}"), "never replaced");
        }
    }
    s.ok("cp o m.sig");
    s.refuses("hashwood sign --key k m", "never replaced");
}

#[test]
fn a_link_in_the_place_of_a_signature_is_not_written_through() {
    let s = Sandbox::with_key();
    s.ok("echo notes > notes; ln -s notes m.sig; hashwood sign --key k m");
    assert_eq!(s.text("notes"), "notes\n");
    s.ok("hashwood verify --pub k.pub m");
}

#[test]
fn keygen_replaces_neither_half_without_force() {
    let s = Sandbox::with_key();
    s.ok("touch a b.pub; ln -s nowhere c");
    for key in ["k", "a", "b", "c"] {
        s.refuses(
            &format!("hashwood keygen --alg {FAST} --out {key}"),
            "--force",
        );
    }
    let old = s.read("k");
    s.ok(&format!(
        "chmod 644 k; hashwood keygen --alg {FAST} --out k --force"
    ));
    assert!(s.read("k") != old);
    assert_eq!(s.mode("k"), 0o600);
    assert_eq!(s.ok("hashwood key public k").stdout, s.read("k.pub"));
    assert_eq!(s.contents().len(), 6, "a temporary file is left");
}

#[test]
fn keygen_never_leaves_half_a_pair() {
    let s = Sandbox::with_key();
    s.ok("mkdir a.pub; rm k.pub; mkdir k.pub");
    let keygen = format!("hashwood keygen --alg {FAST}");
    s.refuses(
        &format!("{keygen} --force --out a"),
        "a.pub: is a directory",
    );
    s.refuses(
        &format!("{keygen} --force --out k"),
        "k.pub: is a directory",
    );
    s.refuses(&format!("{keygen} --out new/"), "directory");
    // With .pub, this name is too long for the file system.
    s.refuses(
        &format!("{keygen} --out {}", "n".repeat(254)),
        ".pub: can't write",
    );
}

#[test]
fn keygen_undoes_the_public_half_if_the_private_one_fails_late() {
    let s = Sandbox::with_key();
    // keygen opens the FIFO after its checks, so the writer acts between those and the renames.
    let late = |flags: &str, change: &str| {
        let writer = format!("{{ {change}; head -c 48 /dev/zero; }} > seed &");
        s.exits(
            2,
            &format!("{writer} hashwood keygen --alg {FAST} --seed-file seed {flags}"),
        );
    };
    s.ok("mkfifo seed");
    late("--out new", "echo theirs > new");
    assert_eq!(s.text("new"), "theirs\n");
    assert!(!s.path("new.pub").exists());

    let old = s.read("k.pub");
    late("--out k --force", "rm k; mkdir k");
    assert_eq!(s.read("k.pub"), old);
    assert_eq!(s.contents().len(), 5, "a temporary file is left");
}

#[test]
fn private_keys_are_private_under_any_umask() {
    let s = Sandbox::empty();
    s.ok(&format!("umask 0; hashwood keygen --alg {FAST} --out k"));
    s.ok("umask 0; hashwood key convert k --format hex --out hex");
    s.ok("umask 0; hashwood key convert k --out - > redirected");
    assert_eq!(
        ["k", "hex", "redirected"].map(|key| s.mode(key)),
        [0o600; 3]
    );
    s.ok("umask 022; hashwood sign --key k k.pub; hashwood key public k --out public");
    assert_eq!(["k.pub.sig", "public"].map(|file| s.mode(file)), [0o644; 2]);
}

#[test]
fn a_write_that_fails_leaves_the_old_files_whole() {
    let s = Sandbox::with_signature();
    s.write("p", "secret");
    for (blocks, line) in [
        (1, "sign --key k m"),
        (0, "keygen --alg SLH-DSA-SHA2-128f --force --out k"),
        (0, "key passwd k --new-passphrase-file p"),
    ] {
        s.refuses(
            &format!("trap '' XFSZ; ulimit -f {blocks}; hashwood {line}"),
            "can't write",
        );
    }
}

#[test]
fn a_private_key_with_a_flipped_bit_writes_nothing() {
    let s = Sandbox::with_signature();
    let good = s.ok("hashwood key convert k --format der --out -").stdout;
    // The key ends in SK.seed, SK.prf, PK.seed and PK.root. Any SK.prf is as good as another.
    for from_end in [64, 32, 16] {
        let mut damaged = good.clone();
        damaged[good.len() - from_end] ^= 1;
        s.write("bad", damaged);
        for line in [
            "sign --key bad m",
            "sign --key bad --out new m",
            "inspect bad",
            "key public bad --out new",
            "key convert bad --out new",
            "key passwd bad --remove",
        ] {
            s.refuses(&format!("hashwood {line}"), "restore it from a backup");
        }
    }
}

#[test]
fn streams_are_written_to_and_not_renamed_over() {
    let s = Sandbox::with_key();
    // The devices are reached through links, so that a fault here would replace only those.
    s.ok("mkfifo fifo; ln -s /dev/null null; ln -s /dev/stdout stdout");
    s.ok("cat fifo > m.sig & hashwood sign --key k --out fifo m; wait");
    s.ok("hashwood verify --pub k.pub m");
    s.ok("hashwood sign --key k --json --out null m > null");
    let piped = s.ok("hashwood sign --key k --out stdout m");
    assert_eq!(piped.stdout.len(), FAST_SIGNATURE_LEN);
    s.ok("hashwood sign --key k --out stdout m > a; hashwood verify --pub k.pub --sig a m");
    s.ok("hashwood sign --key k --out /dev/fd/3 m 3> b; hashwood verify --pub k.pub --sig b m");
    s.ok(&format!("hashwood keygen --alg {FAST} --out null"));

    let kind = |name| fs::symlink_metadata(s.path(name)).unwrap().file_type();
    assert!(kind("fifo").is_fifo() && kind("null").is_symlink() && kind("stdout").is_symlink());
    assert!(!s.path("null.pub").exists());
}
