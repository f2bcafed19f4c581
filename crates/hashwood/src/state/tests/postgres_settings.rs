//! URLs and variables. Nothing here connects.

use super::*;

fn parse(url: &str, env: &[(&str, &str)]) -> Result<Store> {
    let env = |name: &str| Some(env.iter().find(|(key, _)| *key == name)?.1.into());
    Store::postgres_with(url, &env)
}

#[test]
fn the_url_comes_before_the_variables() {
    let env = [
        ("PGHOST", "h"),
        ("PGPORT", "7"),
        ("PGUSER", "u"),
        ("PGPASSWORD", "hunter2"),
    ];
    for (url, meaning) in [
        ("postgres://", "postgres://u@h:7/u"),
        ("postgresql://me@db:1/keys", "postgres://me@db:1/keys"),
        ("postgres://[::1]:2/a%20b", "postgres://u@[::1]:2/a b"),
        ("postgres://%2Frun%2Fpg/d", "postgres://u@:7/d?host=/run/pg"),
        (
            "postgres://db/d?host=/s&user=a%40b",
            "postgres://a@b@:7/d?host=/s",
        ),
    ] {
        assert_eq!(
            format!("{:?}", parse(url, &env).unwrap()),
            format!("Store({meaning})")
        );
    }
}

#[test]
fn a_password_in_a_url_is_refused_and_not_repeated() {
    for url in [
        "postgres://u:hunter2@h/d",
        "postgres://u:1/hunter2@h/d",
        "postgres://u:1?hunter2@h/d",
        "postgres://u:hunter2@x@h/d",
        "postgres://u@h/d?password=hunter2",
        "postgres://u@h/d?sslmode=require&Pass%77ord=hunter2",
        "postgres://u@h/d?sslpassword=hunter2",
    ] {
        let error = refused!(parse(url, &[]), Error::Settings { .. });
        let shown = format!("{error} {error:?}");
        assert!(
            shown.contains("PGPASSWORD") && !shown.contains("hunter2"),
            "{shown}"
        );
    }
}

#[test]
fn what_cannot_be_honoured_is_refused() {
    for (url, words) in [
        ("host=h password=hunter2", "postgres://"),
        ("postgres://h/d", "PGUSER"),
        ("postgres://u:hunter2/d", "port"),
        ("postgres://u@h:65536", "port"),
        ("postgres://u@a:1,b:2/d", "several hosts"),
        ("postgres://u@[::1/d", "IPv6"),
        ("postgres://u@h/d%00", "control"),
        ("postgres://u@h?hunter2", "lacks its ="),
        ("postgres://u@h?ssl_mode=hunter2", "none of"),
        ("postgres://u@h?sslmode=verify_full", "sslmode"),
        (
            "postgres://u@h?sslmode=require&sslrootcert=system",
            "verify-full",
        ),
        ("postgres://u@h?sslcert=c", "sslkey"),
        ("postgres://u@h?connect_timeout=soon", "seconds"),
    ] {
        let env = [("USER", if words == "PGUSER" { "" } else { "me" })];
        let shown = refused!(parse(url, &env), Error::Settings { .. }).to_string();
        assert!(
            shown.contains(words) && !shown.contains("hunter2"),
            "{shown}"
        );
    }
    for variable in [
        ("PGSERVICE", "s"),
        ("PGSSLCRL", "f"),
        ("PGGSSENCMODE", "require"),
    ] {
        let error = refused!(parse("postgres://u@h", &[variable]), Error::Settings { .. });
        assert!(error.to_string().contains(variable.0));
    }
}
