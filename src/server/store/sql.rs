//! A statement and its values, in a form that either database takes.

use std::borrow::Cow;
use std::time::Duration;

use serde::Serialize;

use super::Store;
use crate::server::clock::Timestamp;
use crate::server::domain::AccountId;
use crate::server::input::{Code, Email, Name};
use crate::server::token::Hash;

/// A statement, and the values of its `$1`, `$2` and so on.
macro_rules! sql {
    ($text:expr $(, $value:expr)* $(,)?) => {
        $crate::server::store::sql::Sql::new($text, vec![$($crate::server::store::sql::ToParam::to_param(&$value)),*])
    };
}

pub struct Sql<'a> {
    pub text: Cow<'static, str>,
    pub params: Vec<Param<'a>>,
    /// Whether the statement recurs, and so is worth keeping prepared.
    pub recurs: bool,
}

impl<'a> Sql<'a> {
    /// `text` must be made only of our own words. Anything else goes in `params`.
    pub fn new(text: impl Into<Cow<'static, str>>, params: Vec<Param<'a>>) -> Self {
        let text = text.into();
        // SQLite would take a missing value for NULL.
        debug_assert!(!text.contains(&format!("${}", params.len() + 1)), "too few values for {text}");
        Self { text, params, recurs: true }
    }

    /// Puts `items`, of which there must be some, in place of `{list}`.
    pub fn list(mut self, items: impl IntoIterator<Item = Param<'a>>) -> Self {
        let start = self.params.len();
        self.params.extend(items);
        // Repeating the last item up to a power of two keeps the prepared statements few.
        let last = *self.params.last().expect("the list has items");
        self.params.resize(start + (self.params.len() - start).next_power_of_two(), last);
        self.text = self.text.replace("{list}", &placeholders(start, self.params.len())).into();
        self
    }

    /// Puts `values`, in rows of `width`, in place of `{rows}`.
    pub fn rows(mut self, width: usize, values: impl IntoIterator<Item = Param<'a>>) -> Self {
        let start = self.params.len();
        self.params.extend(values);
        let starts = (start..self.params.len()).step_by(width);
        let rows: Vec<_> = starts.map(|at| format!("({})", placeholders(at, at + width))).collect();
        Self { text: self.text.replace("{rows}", &rows.join(",")).into(), recurs: false, ..self }
    }
}

fn placeholders(after: usize, last: usize) -> String {
    (after + 1..=last).map(|number| format!("${number}")).collect::<Vec<_>>().join(",")
}

pub fn json_array(rows: impl Iterator<Item = impl Serialize>) -> String {
    serde_json::to_string(&rows.collect::<Vec<_>>()).expect("plain values serialise")
}

#[derive(Clone, Copy)]
pub enum Param<'a> {
    Text(Option<&'a str>),
    Integer(i64),
    Boolean(bool),
}

pub trait ToParam {
    fn to_param(&self) -> Param<'_>;
}

macro_rules! to_param {
    ($($kind:ty: |$value:ident| $param:expr;)*) => {$(
        impl ToParam for $kind {
            fn to_param(&self) -> Param<'_> {
                let $value = self;
                $param
            }
        }
    )*};
}

to_param! {
    bool: |value| Param::Boolean(*value);
    i64: |value| Param::Integer(*value);
    Timestamp: |value| Param::Integer(value.0);
    Duration: |value| Param::Integer(value.as_millis() as i64);
    str: |value| Param::Text(Some(value));
    String: |value| Param::Text(Some(value));
    Option<String>: |value| Param::Text(value.as_deref());
    Option<&str>: |value| Param::Text(*value);
    Code: |value| Param::Text(Some(value.as_str()));
    Email: |value| Param::Text(Some(value.as_str()));
    Name: |value| Param::Text(Some(value.as_str()));
    Hash: |value| Param::Text(Some(value.as_str()));
    AccountId: |value| Param::Text(Some(value.as_str()));
}

impl<T: ToParam + ?Sized> ToParam for &T {
    fn to_param(&self) -> Param<'_> {
        T::to_param(self)
    }
}

/// What Postgres must be told, and SQLite must not. It has no row locks, and lets in one writer at a time.
impl Store {
    /// `select`, made to lock its rows in a `mode` such as `UPDATE`.
    pub(super) fn locking(&self, select: &str, mode: &str) -> String {
        if self.is_postgres() { format!("{select} FOR {mode}") } else { select.to_owned() }
    }

    /// Follows a key, to run `select` first and look up the rows that it finds.
    pub(super) fn among(&self, select: &str) -> String {
        // With `IN` or a join alone, Postgres may scan the outer table instead.
        if self.is_postgres() { format!("= ANY (ARRAY({select}))") } else { format!("IN ({select})") }
    }

    /// A statement that adds to `table` the rows in `$1`, a JSON array of objects. They are called `added`.
    pub(super) fn insert_from_json(&self, table: &str, columns: &str) -> String {
        let rows = if self.is_postgres() {
            format!("json_populate_recordset(NULL::{table}, $1::json)")
        } else {
            let fields: Vec<_> =
                columns.split(", ").map(|name| format!("value ->> '{name}' AS {name}")).collect();
            format!("(SELECT {} FROM json_each($1))", fields.join(", "))
        };
        format!("INSERT INTO {table} ({columns}) SELECT {columns} FROM {rows} AS added")
    }

    /// As [`Self::among`], but it locks the rows, and leaves out those that someone else has locked.
    pub(super) fn among_unlocked(&self, select: &str) -> String {
        self.among(&self.locking(select, "UPDATE SKIP LOCKED"))
    }
}
