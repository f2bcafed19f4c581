//! Encrypted keys, passphrase files and `key passwd`.

use crate::sandbox::{FAST, Sandbox, utf16};

/// With `k` encrypted by the passphrase in `p`.
fn locked(passphrase: impl AsRef<[u8]>) -> Sandbox {
    let s = Sandbox::empty();
    s.write("p", passphrase);
    s.write("m", "a release");
    s.ok(&format!(
        "hashwood keygen --alg {FAST} --passphrase-file p --out k"
    ));
    assert!(
        s.text("k")
            .starts_with("-----BEGIN ENCRYPTED PRIVATE KEY-----")
    );
    s
}

#[test]
fn the_passphrase_is_the_first_line_however_it_was_saved() {
    let s = locked(utf16("pä ss\r\n", u16::to_le_bytes));
    for saved in [
        "pä ss".into(),
        "pä ss\nmore\n".into(),
        "pä ss\r\n".into(),
        " pä ss \t\n".into(),
        "\u{feff}pä ss\r".into(),
        utf16("pä ss\nmore", u16::to_be_bytes),
    ] {
        s.write("p", saved);
        s.ok("hashwood sign --key k --passphrase-file p m");
    }
    s.ok("echo 'pä ss' | hashwood sign --key k --passphrase-file - m");
    s.ok("hashwood verify --pub k.pub m");
    for wrong in ["pä  ss\n", "\npä ss", "pa ss", ""] {
        s.write("p", wrong);
        s.refuses(
            "hashwood sign --key k --passphrase-file p m",
            "k: wrong passphrase",
        );
    }
}

#[test]
fn space_around_a_new_passphrase_counts_and_gets_a_warning() {
    let s = Sandbox::with_key();
    s.ok("echo 'secret ' > p; hashwood key passwd k --new-passphrase-file p")
        .says("the space around");
    s.ok("hashwood key public k --passphrase-file p");
    s.refuses(
        "echo secret | hashwood key public k --passphrase-file -",
        "wrong passphrase",
    );
}

#[test]
fn a_new_passphrase_must_be_text() {
    let s = Sandbox::empty();
    for (saved, reason) in [
        (&b""[..], "is empty"),
        (b"\r\nsecret", "is empty"),
        (b"\x9c\x03\n\x88\xf1\x55", "not text"),
        (b"s\0e\0c\0", "not text"),
        (b"\xff\xfe\0\0s\0\0\0", "not text"),
    ] {
        s.write("p", saved);
        s.refuses("hashwood keygen --passphrase-file p --out k", reason);
    }
}

#[test]
fn without_a_terminal_nothing_is_asked() {
    let s = locked("secret");
    s.refuses("hashwood sign --key k m", "no terminal");
    s.refuses("hashwood keygen --encrypt --out new", "--passphrase-file");
    s.refuses(
        "hashwood key passwd k --passphrase-file p",
        "--new-passphrase-file",
    );
    let report = s.ok("hashwood inspect k --json").json();
    assert!(report["encrypted"] == true && report["algorithm"].is_null());
    let report = s.ok("hashwood inspect k --json --passphrase-file p").json();
    assert!(report["encrypted"] == true && report["algorithm"] == FAST);
}

#[test]
fn passwd_changes_and_removes_the_passphrase_through_a_link() {
    let s = locked("old");
    s.ok("echo new > q; ln -s k link; ln k hard");
    s.refuses(
        "hashwood key passwd k --passphrase-file q --remove",
        "wrong passphrase",
    );
    s.ok("hashwood key passwd link --passphrase-file p --new-passphrase-file q")
        .says("hard links");
    assert!(s.path("link").is_symlink());
    s.refuses(
        "hashwood key public k --passphrase-file p",
        "wrong passphrase",
    );
    s.ok("hashwood key passwd k --passphrase-file q --remove");
    assert_eq!(s.ok("hashwood key public k").stdout, s.read("k.pub"));
    assert_eq!(s.mode("k"), 0o600);
}

#[test]
fn passwd_does_not_rewrite_what_it_would_spoil() {
    let s = Sandbox::with_key();
    s.ok("echo secret > p; cat k k.pub > both; hashwood key convert k --format hex --out hex");
    s.write("both16", utf16(&s.text("both"), u16::to_le_bytes));
    for key in ["both", "both16", "hex", "- < k"] {
        let line = format!("hashwood key passwd --alg {FAST} --new-passphrase-file p {key}");
        s.refuses(&line, "--out");
        s.ok(&format!("{line} --out - | grep 'BEGIN ENCRYPTED'"));
    }
}

#[test]
fn convert_keeps_the_encryption_unless_told() {
    let s = locked("secret");
    let convert = "hashwood key convert k --passphrase-file p";
    s.ok(&format!("{convert} --format der --out der"));
    s.refuses("hashwood sign --key der m", "is encrypted");
    s.ok("hashwood sign --key der --passphrase-file p m");
    s.refuses(&format!("{convert} --format raw --out raw"), "--decrypt");
    s.ok(&format!("{convert} --format raw --out raw --decrypt"));
    assert_eq!(s.read("raw").len(), 64);
}

#[test]
fn keys_are_slow_to_guess_at_but_cannot_demand_endless_work() {
    let s = locked("secret");
    let line = "hashwood key convert k --passphrase-file p --format der --out -";
    let mut der = s.ok(line).stdout;
    // RFC 8018, A.2: id-PBKDF2, then SEQUENCE { salt OCTET STRING, iterationCount INTEGER, ... }.
    let oid = b"\x2a\x86\x48\x86\xf7\x0d\x01\x05\x0c";
    let salt = der.windows(oid.len()).position(|at| at == oid).unwrap() + oid.len() + 2;
    let count = salt + 2 + usize::from(der[salt + 1]);
    assert_eq!([der[salt], der[count], der[count + 1]], [4, 2, 3]);
    let rounds = u32::from_be_bytes([0, der[count + 2], der[count + 3], der[count + 4]]);
    assert!(rounds >= 600_000);

    // One byte moves from the salt to the count.
    der[salt + 1] -= 1;
    der[count - 1..count + 5].copy_from_slice(&[2, 4, 0x7f, 0xff, 0xff, 0xff]);
    s.write("costly", der);
    s.refuses("hashwood sign --key costly --passphrase-file p m", "limit");
}
