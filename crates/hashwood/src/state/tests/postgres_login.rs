//! Passwords and TLS, against a real server on loopback.

use std::fs::Permissions;
use std::io::Write;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use hashwood_testkit::{Postgres, peer};

use super::*;

/// Logs in with `variables`, written `NAME=value …`, where `~` is the machine's folder. It must
/// succeed, or else fail with the words in `refusal`.
#[track_caller]
fn log_in(machine: &Machine, url: &str, variables: &str, refusal: &str) {
    let env = |name: &str| {
        let mut pairs = variables.split(' ').filter_map(|pair| pair.split_once('='));
        let value = pairs.find(|(key, _)| *key == name)?.1;
        Some(
            value
                .replace('~', machine.0.path().to_str().unwrap())
                .into(),
        )
    };
    match machine
        .adopt(Store::postgres_with(url, &env).unwrap())
        .prepare()
    {
        Ok(()) => assert_eq!(refusal, "", "{url} with {variables} got in"),
        Err(error) => {
            let shown = format!("{error} {error:?}");
            let expected = !refusal.is_empty() && shown.contains(refusal);
            assert!(
                expected && !shown.contains("hunter"),
                "{url} with {variables}: {shown}"
            );
        }
    }
}

#[test]
fn passwords_come_from_the_variable_or_the_file() {
    let Some(mut server) = Postgres::new() else {
        return;
    };
    let machine = Machine::new();
    let role = |name| format!("CREATE ROLE {name} SUPERUSER LOGIN PASSWORD 'hunter:2';");
    let md5 = "SET password_encryption = md5;";
    server.sql(
        "postgres",
        &[role("scram"), role("clear"), md5.into(), role("old")].concat(),
    );
    let rules = "host all scram 127.0.0.1/32 scram-sha-256
                 host all clear 127.0.0.1/32 password
                 host all old 127.0.0.1/32 md5\n";
    server.write("pg_hba.conf", rules);
    let port = server.listen_on_loopback();
    server.crash_and_restart();

    let lines = "# a note\r\n*:1:*:*:wrong\r\n127.0.0.1:*:postgres:*:hunter\\:2\r\n*:*:*:*:wrong";
    for (name, mode) in [(".pgpass", 0o600), ("open", 0o644)] {
        machine.write(name, lines);
        fs::set_permissions(machine.path(name), Permissions::from_mode(mode)).unwrap();
    }
    for user in ["scram", "clear", "old"] {
        let url = format!("postgres://{user}@127.0.0.1:{port}/postgres");
        for (variables, refusal) in [
            ("PGPASSWORD=hunter:2", ""),
            ("HOME=~", ""),
            (
                "HOME=~ PGPASSWORD=hunter3",
                "password authentication failed",
            ),
            ("", "set PGPASSWORD"),
            ("PGPASSFILE=~/open", "0600"),
            ("HOME=~ PGSSLMODE=require", "offers no TLS"),
            ("HOME=~ PGCHANNELBINDING=require", "channel_binding"),
        ] {
            log_in(&machine, &url, variables, refusal);
        }
    }
}

#[test]
fn each_sslmode_checks_what_it_promises() {
    let (Some(openssl), Some(mut server)) = (peer("HASHWOOD_OPENSSL"), Postgres::new()) else {
        return;
    };
    let machine = Machine::new();
    machine.write("req.cnf", "[req]\ndistinguished_name = name\n[name]\n");
    let certify = |name: &str, rest: &str| {
        let words = format!(
            "req -config req.cnf -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 \
             -keyout {name}.key -out {name}.crt {rest}"
        );
        let mut command = Command::new(&openssl);
        let made = command
            .args(words.split(' '))
            .current_dir(&machine.0)
            .output();
        assert!(made.as_ref().unwrap().status.success(), "{made:?}");
    };
    let (root, issued) = (
        "-addext basicConstraints=CA:true",
        "-CA ca.crt -CAkey ca.key",
    );
    let named = |address| format!("-subj /CN=127.0.0.1 -addext subjectAltName=IP:{address}");
    let past = "-not_before 20200101000000Z -not_after 20200102000000Z";
    certify("ca", &format!("-subj /CN=ca {root}"));
    certify("stranger", &format!("-subj /CN=ca {root}"));
    certify("client", &format!("-subj /CN=holder {issued}"));
    certify("good", &format!("{} {issued} -sha384", named("127.0.0.1")));
    certify("misnamed", &format!("{} {issued}", named("127.0.0.2")));
    certify(
        "expired",
        &format!("{} {issued} {past}", named("127.0.0.1")),
    );
    certify("own", &format!("-subj /CN=127.0.0.1 {root}"));
    certify("own-expired", &format!("-subj /CN=127.0.0.1 {root} {past}"));

    let role = |name| format!("CREATE ROLE {name} SUPERUSER LOGIN PASSWORD 'hunter2';");
    server.sql(
        "postgres",
        &["secure", "plain", "holder"].map(role).concat(),
    );
    let rules = "hostssl all secure 127.0.0.1/32 scram-sha-256
                 hostnossl all plain 127.0.0.1/32 scram-sha-256
                 hostssl all holder 127.0.0.1/32 cert\n";
    server.write("pg_hba.conf", rules);
    server.write("ca.crt", machine.read("ca.crt"));
    server.configure("ssl = on\nssl_ca_file = 'ca.crt'");
    let port = server.listen_on_loopback();

    let mut serving = "";
    let with_key = "require PGSSLCERT=~/client.crt PGSSLKEY=~/client.key";
    for (certificate, user, mode, roots, refusal) in [
        ("good", "secure", "disable", "", "no encryption"),
        ("good", "secure", "allow", "", ""),
        ("good", "secure", "", "", ""),
        ("good", "plain", "prefer", "", ""),
        ("good", "plain", "require", "", "SSL encryption"),
        ("good", "secure", "require PGCHANNELBINDING=require", "", ""),
        ("good", "secure", "require PGCHANNELBINDING=disable", "", ""),
        ("good", "secure", "require", "stranger", "TLS failed"),
        (
            "good",
            "secure",
            "require",
            "absent",
            "cannot use sslrootcert",
        ),
        ("good", "secure", "verify-ca", "", "needs a root"),
        ("good", "secure", "verify-full", "ca", ""),
        ("good", "secure", "verify-full", "stranger", "TLS failed"),
        (
            "good",
            "secure",
            "verify-full PGSSLROOTCERT=system",
            "",
            "TLS failed",
        ),
        ("good", "holder", with_key, "ca", ""),
        ("good", "holder", "require", "ca", "client certificate"),
        ("misnamed", "secure", "verify-ca", "ca", ""),
        (
            "misnamed",
            "secure",
            "verify-full",
            "ca",
            "not valid for name",
        ),
        ("expired", "secure", "require", "", ""),
        ("expired", "secure", "verify-ca", "ca", "expired"),
        (
            "own",
            "secure",
            "verify-full PGCHANNELBINDING=require",
            "own",
            "",
        ),
        ("own", "secure", "verify-ca", "ca", "TLS failed"),
        (
            "own-expired",
            "secure",
            "verify-ca",
            "own-expired",
            "Expired",
        ),
    ] {
        if std::mem::replace(&mut serving, certificate) != certificate {
            server.write("server.crt", machine.read(&format!("{certificate}.crt")));
            server.write("server.key", machine.read(&format!("{certificate}.key")));
            server.crash_and_restart();
        }
        let mut variables = format!("PGPASSWORD=hunter2 PGSSLMODE={mode}");
        if !roots.is_empty() {
            variables += &format!(" PGSSLROOTCERT=~/{roots}.crt");
        }
        let url = format!("postgres://{user}@127.0.0.1:{port}/postgres");
        log_in(&machine, &url, &variables, refusal);
    }

    server.configure("ssl_max_protocol_version = 'TLSv1.2'");
    server.crash_and_restart();
    let url = format!("postgres://secure@127.0.0.1:{port}/postgres?sslmode=require");
    log_in(&machine, &url, "PGPASSWORD=hunter2", "");
    log_in(
        &machine,
        &url,
        "PGSSLMINPROTOCOLVERSION=TLSv1.3",
        "TLS failed",
    );
}

#[test]
fn a_server_that_is_absent_silent_or_something_else_is_an_error() {
    let machine = Machine::new();
    log_in(&machine, "postgres://u@/d", "PGHOST=~", "cannot connect");
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("postgres://u@{}/d", listener.local_addr().unwrap());
    for mode in ["PGSSLMODE=disable", "PGSSLMODE=require"] {
        thread::scope(|scope| {
            scope.spawn(|| {
                let (mut client, _) = listener.accept().unwrap();
                client
                    .write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n")
                    .unwrap();
                let _ = std::io::copy(&mut client, &mut std::io::sink());
            });
            log_in(&machine, &url, mode, "not PostgreSQL's");
        });
    }
    log_in(
        &machine,
        &url,
        "PGCONNECT_TIMEOUT=1",
        "did not answer in time",
    );
}
