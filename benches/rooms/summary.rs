//! A median, with its range.

use crate::load::percentile;

pub struct Summary {
    pub median: f64,
    least: f64,
    most: f64,
}

impl Summary {
    pub fn of(values: impl Iterator<Item = f64>) -> Self {
        let mut values: Vec<_> = values.collect();
        values.sort_by(f64::total_cmp);
        let [least, median, most] = [0, 50, 100].map(|percent| percentile(&values, percent));
        Self { median, least, most }
    }
}

impl std::fmt::Display for Summary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { median, least, most } = *self;
        let places = usize::from(median < 100.0) + usize::from(median < 3.0);
        if most == 0.0 { Ok(()) } else { write!(f, "{median:.places$} ({least:.places$}–{most:.places$})") }
    }
}
