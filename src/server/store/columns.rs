//! Our types that a column can be read into, on either database.

use sqlx::error::BoxDynError;
use sqlx::{Database, Decode, Type};

use super::AccountId;
use crate::server::clock::Timestamp;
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
