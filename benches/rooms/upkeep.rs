//! Whether a site gets slower or larger as it is used.

use std::time::Instant;

use futures_util::stream::{self, StreamExt};

use crate::contestant::{AT_ONCE, Noughts, store_games};
use crate::meter;
use crate::summary::Summary;
use crate::support::*;

pub async fn run() {
    for database in [Database::postgres().await, Database::sqlite()] {
        let noughts = Noughts::start(&database, 1).await;
        for (stored, more) in [(1_000, 1_000), (100_000, 99_000)] {
            store_games(&database, more, "(SELECT id FROM accounts)").await;
            let kind = if database.is_postgres() { "Postgres" } else { "SQLite" };
            println!("{kind}, {stored} games: a page of history in {} ms", history_page(&noughts.host).await);
        }
    }

    let database = Database::postgres().await;
    let noughts = Noughts::start(&database, 1).await;
    for wave in 1..=3 {
        let come_and_go = async |_| {
            let mut game = noughts.connect(Table::new(&noughts.host, 3).await).await;
            game.step().await;
            noughts.host.order(&game.table.unwrap().room, "close").await.unwrap();
        };
        stream::iter(0..20_000).for_each_concurrent(AT_ONCE, come_and_go).await;
        println!(
            "after {} rooms have come and gone: {:.1} MiB",
            wave * 20_000,
            meter::resident_kib(&noughts.ids()) / 1024.0
        );
    }
}

/// Times each page, from the newest to the oldest.
async fn history_page(host: &Visitor) -> Summary {
    let (mut times, mut next) = (Vec::new(), json!(""));
    while let Some(before) = next.as_str() {
        let start = Instant::now();
        next = host.get(&format!("/games?before={before}")).await.unwrap()["next"].take();
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    Summary::of(times.into_iter())
}
