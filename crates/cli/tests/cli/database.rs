//! The commands with a key that is counted in PostgreSQL.

use hashwood_testkit::Postgres;

use crate::sandbox::{LMS, Sandbox};

#[test]
fn copies_of_a_key_share_its_count() {
    let Some(server) = Postgres::new() else {
        return;
    };
    let (s, state) = (
        Sandbox::empty(),
        format!("--state '{}'", server.url("postgres")),
    );
    let made = s.ok(&format!(
        "echo > m; hashwood keygen --json --alg {LMS} {state} --out k"
    ));
    assert_eq!(made.json()["store"], "postgres");
    s.ok("test ! -e k.state; hashwood key passwd k --remove --out copy");
    assert_eq!(
        ["k", "copy", "- < k"].map(|key| s.sign_leaf(&format!("{key} {state}"))),
        [0, 1, 2]
    );
    assert_eq!(
        (s.remaining(&format!("k {state}")), s.remaining("k")),
        (Some(29), None)
    );

    server.sql("postgres", "CREATE DATABASE other");
    let other = format!("--state '{}'", server.url("other"));
    for line in [
        "sign --key k m",
        "key skip k --to 9",
        "key skip k --to 9 --state k.state",
    ] {
        s.refuses(&format!("hashwood {line}"), "keeps its count in PostgreSQL");
    }
    s.exits(
        2,
        &format!("hashwood keygen --alg {LMS} {other} --out o; hashwood key skip k --to 9 {other}"),
    );
    s.ok(&format!("hashwood key skip k --to 32 {state}"));
    s.refuses_with(3, &format!("hashwood sign --key copy {state} m"), "spent");
}

#[test]
fn leaves_move_into_the_database_and_out_again() {
    let Some(server) = Postgres::new() else {
        return;
    };
    let (s, url) = (Sandbox::with_key_of(LMS), server.url("postgres"));
    s.ok(&format!(
        "hashwood key split k --count 8 --out fleet --new-state '{url}'"
    ));
    let fleet = format!("fleet --state '{url}'");
    s.ok(&format!(
        "hashwood key split {fleet} --count 2 --out laptop"
    ));
    assert_eq!(
        ["laptop", &fleet, "k"].map(|key| s.sign_leaf(key)),
        [0, 2, 8]
    );
}
