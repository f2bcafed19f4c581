//! Keys and signatures as people have them.

use crate::sandbox::{FAST, Sandbox, utf16};

/// `text` as editors, mail programs and Windows leave it.
fn as_saved(text: &str) -> [Vec<u8>; 6] {
    let crlf = text.replace('\n', "\r\n");
    [
        format!("\u{feff}{text}").into(),
        text.trim_end().into(),
        format!("\n    {}", text.replace('\n', " \n    ")).into(),
        utf16(&crlf, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
        crlf.into(),
    ]
}

#[test]
fn text_keys_load_however_they_were_saved() {
    let s = Sandbox::with_signature();
    for (key, line) in [("k", "sign m --key"), ("k.pub", "verify m --pub")] {
        let pem = s.text(key);
        let hex = s.ok(&format!("hashwood key convert {key} --format hex --out -"));
        for text in [&pem, &format!("Our key:\n{pem}Regards\n"), hex.text()] {
            for saved in as_saved(text) {
                s.write("saved", saved);
                s.ok(&format!("hashwood {line} saved --alg {FAST}"));
            }
        }
    }
}

#[test]
fn signatures_may_be_hex_or_base64() {
    let s = Sandbox::with_signature();
    let hex = hex::encode(s.read("m.sig"));
    for text in [&hex, &hex.to_uppercase(), s.ok("base64 < m.sig").text()] {
        for saved in as_saved(text) {
            s.write("saved", saved);
            s.ok("hashwood verify --pub k.pub --sig saved m");
            s.exits(1, "hashwood verify --pub k.pub --sig saved k.pub");
        }
    }
    s.write("longer", hex + "00");
    s.exits(1, "hashwood verify --pub k.pub --sig longer m");
}

#[test]
fn a_private_key_does_for_a_public_one() {
    let s = Sandbox::with_signature();
    s.ok("hashwood verify --pub k m");
    s.exits(1, "hashwood verify --pub k --sig m.sig k.pub");
}

#[test]
fn the_wrong_file_is_called_what_it_is() {
    let s = Sandbox::with_signature();
    s.ok("touch empty; hashwood key public k --format hex --out hex");
    for (line, reason) in [
        ("sign --key k.pub m", "k.pub: this is a public key"),
        ("verify --pub m.sig m", "m.sig: this is a signature"),
        ("sign --key empty m", "empty: the file is empty"),
        ("sign --key m k", "m: this is text"),
        ("verify --pub k.pub --sig k m", "k: this is a private key"),
        ("verify --pub hex m", "--alg"),
        ("verify --pub k.pub --alg SLH-DSA-SHAKE-128f m", FAST),
        ("key passwd k.pub --remove", "this is a public key"),
    ] {
        s.refuses(&format!("hashwood {line}"), reason);
    }
}
