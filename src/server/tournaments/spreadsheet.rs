//! The standings as a CSV file, in which a spreadsheet takes every name for text.

use csv::{QuoteStyle, Terminator, WriterBuilder};

use super::standings::Standings;

/// Without it, Excel reads the file in a legacy encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";
const COLUMNS: [&str; 6] = ["rank", "name", "points", "wins", "draws", "losses"];
const MONTHS: &str = "january february march april may june july august september october november december";

pub fn to_csv(standings: &Standings) -> Vec<u8> {
    let mut file = WriterBuilder::new()
        .quote_style(QuoteStyle::NonNumeric)
        .terminator(Terminator::CRLF)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    file.write_record(COLUMNS).expect("memory takes any write");
    for (row, _) in &standings.rows {
        let name = as_text(row.name.as_str());
        let record =
            (row.has_played().then_some(row.rank), name, row.points, row.wins, row.draws, row.losses);
        file.serialize(record).expect("memory takes any write");
    }
    file.into_inner().expect("memory takes any write")
}

/// Puts an apostrophe before whatever would be read as a formula or a value. Where the comma is the
/// decimal mark, a spreadsheet starts a new cell at a semicolon, so the same is done after each.
fn as_text(name: &str) -> String {
    let guard = |cell: &str| if is_plain_text(cell.trim()) { cell.to_owned() } else { format!("'{cell}") };
    name.split(';').map(guard).collect::<Vec<_>>().join(";")
}

fn is_plain_text(cell: &str) -> bool {
    let cell = cell.to_lowercase();
    let word = cell.split(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default();
    let is_month = word.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(word));
    let is_date = is_month && cell.contains(|letter: char| letter.is_ascii_digit());
    cell.is_empty() || !(word.is_empty() || is_date || cell == "true" || cell == "false")
}
