use crate::support::*;

#[tokio::test]
async fn health_checks_of_an_idle_site_write_nothing_to_sqlite() {
    let site = Site::on(Database::sqlite(), &[]).await;
    let state = |ending| {
        let file = site.database.file().with_extension(ending).metadata().ok()?;
        Some((file.len(), file.modified().unwrap()))
    };
    let files = || ["db", "db-wal"].map(state);
    let writes_in = async |checks| {
        let before = files();
        for _ in 0..checks {
            site.clock.advance(10 * SECOND);
            site.visitor().text("/readyz").await.unwrap();
        }
        files() != before
    };
    assert!(writes_in(1).await);
    assert!(!writes_in(60).await);
    assert!(writes_in(31).await);
}

#[tokio::test]
async fn any_refused_write_has_the_next_health_check_try_one() {
    let site = Site::on(Database::sqlite(), &[]).await;
    let host = site.confirmed_host().await;
    let readiness = async || verdict(site.visitor().text("/readyz").await);
    assert_eq!(readiness().await, "ok");
    site.database.protect("probes", "id = 1").await;
    site.database
        .texts("CREATE TRIGGER refuse BEFORE INSERT ON rooms BEGIN SELECT RAISE(ABORT, 'full'); END")
        .await;

    assert_eq!(verdict(host.try_create(3, "host").await), "503 unavailable");

    assert_eq!([readiness().await, readiness().await], ["503 unavailable"; 2]);
    site.database.unprotect().await;
    assert_eq!(readiness().await, "ok");
}
