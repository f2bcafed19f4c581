//! Counts of leaves and tries, as people write them.

const FORMS: &str = "write a whole number such as 1024, 1,024 or 2^10";

/// Takes `1024`, `2^10`, and digits in threes with `,` or `_` between.
pub fn parse(text: &str) -> Result<u64, String> {
    let text = text.trim();
    let (digits, is_power) = match text.strip_prefix("2^") {
        Some(exponent) => (exponent, true),
        None => (text, false),
    };
    // In some countries 1,5 is one and a half.
    let groups: Vec<_> = digits.split([',', '_']).collect();
    let grouped = |(at, group): (usize, &&str)| match at {
        0 => !group.is_empty() && (groups.len() == 1 || group.len() <= 3),
        _ => group.len() == 3,
    };
    let digits = groups.concat();
    if !groups.iter().enumerate().all(grouped) || !digits.bytes().all(|c| c.is_ascii_digit()) {
        return Err(FORMS.into());
    }
    let number = match is_power {
        true => digits
            .parse()
            .ok()
            .and_then(|power| 2u64.checked_pow(power)),
        false => digits.parse().ok(),
    };
    number.ok_or_else(|| "it is 2^64 or more".into())
}

/// The same, without 0.
pub fn positive(text: &str) -> Result<u64, String> {
    match parse(text)? {
        0 => Err("the least is 1".into()),
        count => Ok(count),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_read_or_refused() {
        for text in ["1024", " 1,024 ", "1_024", "2^10", "01024"] {
            assert_eq!(parse(text), Ok(1024), "{text}");
        }
        assert_eq!((parse("0"), parse("2^63")), (Ok(0), Ok(1 << 63)));
        for text in [
            "", "2^", "1,5", "1.024", "1024,000", ",024", "-1", "+1", "3^2", "2^64",
        ] {
            assert!(parse(text).is_err(), "{text}");
        }
        assert!(parse("18446744073709551616").is_err() && positive("0").is_err());
    }
}
