//! Lists, as a table for a person or as lines of JSON for a program.

use std::io::{self, BufWriter, Write};

use clap::Args;
use serde::Serialize;
use serde_json::Value;
use unicode_segmentation::UnicodeSegmentation;

use super::CliResult;
use crate::server::input::{Name, Search};

#[derive(Args)]
pub struct Listing {
    /// Show only those with this in a name. Case, spaces and look-alike letters make no difference
    #[arg(value_parser = part_of_a_name)]
    name: Option<Name>,
    /// Print a line of JSON for each
    #[arg(long)]
    json: bool,
}

fn part_of_a_name(text: &str) -> Result<Name, &'static str> {
    Name::parse_title(text).ok().flatten().ok_or("give part of a name, on one line")
}

impl Listing {
    pub fn search(&self) -> Search {
        Search::new(self.name.as_ref())
    }

    /// `columns` are the fields that the table shows, in order.
    pub fn print(&self, columns: &[&str], rows: &[impl Serialize]) -> CliResult {
        let mut out = BufWriter::new(io::stdout().lock());
        if self.json {
            for row in rows {
                writeln!(out, "{}", serde_json::to_string(row)?)?;
            }
            return Ok(out.flush()?);
        }

        let mut lines =
            vec![Vec::from_iter(columns.iter().map(|column| column.trim_end_matches("_at").to_uppercase()))];
        for row in rows {
            let row = serde_json::to_value(row)?;
            lines.push(columns.iter().map(|&column| cell(column, &row[column])).collect());
        }
        let width = |text: &str| text.graphemes(true).count();
        let widest = |column: usize| lines.iter().map(|line| width(&line[column])).max().unwrap_or(0);
        let widths: Vec<_> = (0..columns.len()).map(widest).collect();
        for line in &lines {
            let cells = line
                .iter()
                .zip(&widths)
                .map(|(text, room)| text.clone() + &" ".repeat(room + 2 - width(text)));
            writeln!(out, "{}", cells.collect::<String>().trim_end())?;
        }
        Ok(out.flush()?)
    }
}

fn cell(column: &str, value: &Value) -> String {
    match value {
        Value::Null => "-".to_owned(),
        Value::String(time) if column.ends_with("_at") => {
            time.split('T').next().unwrap_or_default().to_owned()
        }
        Value::String(text) => text.clone(),
        Value::Array(items) => Vec::from_iter(items.iter().map(|item| cell(column, item))).join(", "),
        other => other.to_string(),
    }
}
