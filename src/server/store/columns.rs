//! Our types that a column or a row can be read into, on either database.

use sqlx::error::BoxDynError;
use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{Database, Decode, FromRow, Row, Type};

use crate::server::clock::Timestamp;
use crate::server::domain::{Account, AccountId, Mail, SignUp};
use crate::server::input::{Code, Email, Name};
use crate::server::token::Hash;

macro_rules! stored_as {
    ($stored:ty: $($ours:ty),*) => {$(
        impl<D: Database> Type<D> for $ours where $stored: Type<D> {
            fn type_info() -> D::TypeInfo {
                <$stored>::type_info()
            }

            fn compatible(column: &D::TypeInfo) -> bool {
                <$stored>::compatible(column)
            }
        }

        impl<'r, D: Database> Decode<'r, D> for $ours where $stored: Decode<'r, D> {
            fn decode(value: D::ValueRef<'r>) -> Result<Self, BoxDynError> {
                Ok(<$stored>::decode(value)?.try_into()?)
            }
        }
    )*};
}

stored_as!(i64: Timestamp);
stored_as!(String: AccountId, Code, Email, Hash, Name);

/// What `#[derive(FromRow)]` gives, for types outside the store, which do not name sqlx.
macro_rules! from_row {
    ($name:ident $fields:tt) => {
        from_row!(PgRow: $name $fields);
        from_row!(SqliteRow: $name $fields);
    };
    ($row:ty: $name:ident { $($field:ident),* }) => {
        impl FromRow<'_, $row> for $name {
            fn from_row(row: &$row) -> sqlx::Result<Self> {
                Ok(Self { $($field: row.try_get(stringify!($field))?),* })
            }
        }
    };
}

from_row!(Account { id, email, name, password_hash, disabled, created_at });
from_row!(SignUp { id, email, name, password_hash, created_at });
from_row!(Mail { id, email, subject, body, expires_at });
