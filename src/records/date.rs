//! Dates, in the form of each format. One that could mean two days, as `01/02/2024` can, stays as it is.

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// The year and, if they are there, the month and the day.
pub fn parts(date: &str) -> Option<Vec<u32>> {
    with_year_first(date).or_else(|| with_year_last(date))
}

/// Reads `15/03/2024`, `3/15/2024`, `01.03.2024`, `15 Mar 2024` and `March 15, 2024`.
fn with_year_last(date: &str) -> Option<Vec<u32>> {
    let words: Vec<&str> =
        date.split([' ', ',', '.', '-', '/']).filter(|it| !it.is_empty()).collect();
    let [first, second, year] = words[..] else { return None };
    let year = year.parse().ok().filter(|year| (1000..10_000).contains(year))?;
    let named_month = |word: &str| {
        let index = MONTHS.iter().position(|month| word.to_lowercase().starts_with(month))?;
        Some(index as u32 + 1)
    };
    let (month, day) = match (first.parse::<u32>(), second.parse::<u32>()) {
        (Ok(day), Err(_)) => (named_month(second)?, day),
        (Err(_), Ok(day)) => (named_month(first)?, day),
        // Where dates are written with dots, the day comes first.
        (Ok(day), Ok(month)) if day > 12 || day == month || date.contains('.') => (month, day),
        (Ok(month), Ok(day)) if day > 12 => (month, day),
        _ => return None,
    };
    ((1..=12).contains(&month) && (1..=31).contains(&day)).then(|| vec![year, month, day])
}

fn with_year_first(date: &str) -> Option<Vec<u32>> {
    let day = date.split([' ', '_', 'T', ',']).next()?;
    let (year, rest) = day.split_once(['.', '-', '/']).unwrap_or((day, ""));
    if year.len() != 4 {
        return None;
    }
    let year = year.parse().ok()?;
    let rest = rest.split(['.', '-', '/']).take(2).map_while(|part| part.parse().ok());
    Some([year].into_iter().chain(rest).collect())
}

/// Also of a date that ends with its year, and of GGS's seconds since 1970.
pub fn year(date: &str) -> Option<u32> {
    const YEAR_SECONDS: u64 = 31_556_952;
    if let Ok(seconds @ 100_000_000..10_000_000_000) = date.parse::<u64>() {
        return Some(1970 + (seconds / YEAR_SECONDS) as u32);
    }
    date.split(|c: char| !c.is_ascii_digit()).find(|digits| [4, 8].contains(&digits.len()))?[..4]
        .parse()
        .ok()
}

/// A spreadsheet may save a date as its number of days since the end of 1899.
pub fn from_spreadsheet(cell: &str) -> String {
    let days = cell.split('.').next().and_then(|days| days.parse::<u32>().ok());
    // These are the years from 1954 to 2099, in which every fourth is a leap year.
    let Some(days @ 20_000..73_000) = days else { return cell.to_owned() };
    // Day 1462 is the first of 1904.
    let mut days_left = days - 1462;
    let mut year = 1904;
    loop {
        let february = if year % 4 == 0 { 29 } else { 28 };
        for (month, length) in (1..).zip([31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]) {
            if days_left < length {
                return format!("{year}-{month:02}-{:02}", days_left + 1);
            }
            days_left -= length;
        }
        year += 1;
    }
}

/// A date that begins in this form already keeps what follows, such as its time.
fn joined(date: &str, separator: &str) -> String {
    let Some(parts) = parts(date) else { return date.to_owned() };
    let text = parts.iter().map(|part| format!("{part:02}")).collect::<Vec<_>>().join(separator);
    if parts.len() == 3 && date.starts_with(&text) { date.to_owned() } else { text }
}

pub fn for_sgf(date: &str) -> String {
    joined(date.split([' ', 'T']).next().filter(|day| parts(day).is_some()).unwrap_or(date), "-")
}

pub fn for_ggf(date: &str) -> String {
    joined(date, ".")
}

pub fn for_pgn(date: &str) -> String {
    let Some(parts) = parts(date) else { return date.to_owned() };
    let part = |index: usize| parts.get(index).map_or("??".into(), |part| format!("{part:02}"));
    [0, 1, 2].map(part).join(".")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_format_gets_its_own_form() {
        for (date, expected) in [
            ("2024", ["2024.??.??", "2024", "2024"]),
            ("2024.03.??", ["2024.03.??", "2024-03", "2024.03"]),
            ("2024-3-1", ["2024.03.01", "2024-03-01", "2024.03.01"]),
            ("2024-03-01 10:00 GMT", ["2024.03.01", "2024-03-01", "2024.03.01"]),
            ("2024.03.01_10:00:00.MST", ["2024.03.01", "2024-03-01", "2024.03.01_10:00:00.MST"]),
            ("01/03/2024", ["01/03/2024"; 3]),
        ] {
            assert_eq!([for_pgn(date), for_sgf(date), for_ggf(date)], expected);
        }
        for date in ["15/03/2024", "3/15/2024", "15.3.2024", "15 Mar 2024", "March 15, 2024"] {
            assert_eq!([for_pgn(date), for_sgf(date)], ["2024.03.15", "2024-03-15"], "{date}");
        }
    }

    #[test]
    fn a_spreadsheet_s_number_of_days_becomes_a_date() {
        assert_eq!(
            ["45352", "45351.5", "2024"].map(from_spreadsheet),
            ["2024-03-01", "2024-02-29", "2024"]
        );
    }

    #[test]
    fn a_year_is_found_wherever_it_stands() {
        for date in [
            "2024",
            "2024.03.01_10:00:00.MST",
            "1 March 2024",
            "01/03/2024",
            "20240301",
            "1709287200",
        ] {
            assert_eq!(year(date), Some(2024), "{date}");
        }
        assert_eq!(year("????.??.??"), None);
    }
}
