use crate::support::*;

const EMAIL: &str = "host@example.org";

#[tokio::test]
async fn a_confirmation_link_lasts_a_day_and_its_sign_up_a_week() {
    let site = Site::start().await;
    let visitor = site.visitor();
    visitor.sign_up(EMAIL, "Host", PASSWORD).await.unwrap();
    let token = site.mail.take(EMAIL).await.token();

    site.clock.advance(DAY - MINUTE);
    assert_eq!(verdict(visitor.confirm(&token, "a wrong password").await), "401 bad_credentials");
    site.clock.advance(MINUTE);
    assert_eq!(verdict(visitor.confirm(&token, PASSWORD).await), "400 bad_token");

    site.clock.advance(6 * DAY - HOUR);
    assert_eq!(verdict(visitor.sign_in(EMAIL, PASSWORD).await), "403 unconfirmed");
    site.clock.advance(2 * HOUR);
    assert_eq!(verdict(visitor.sign_in(EMAIL, PASSWORD).await), "401 bad_credentials");
    eventually("the sign-up to go", async || !site.database.holds(EMAIL).await).await;
}

#[tokio::test]
async fn a_reset_link_lasts_an_hour() {
    let site = Site::start().await;
    let host = site.confirmed_host().await;
    for (wait, expected) in [(HOUR, "400 bad_token"), (HOUR - MINUTE, "ok")] {
        host.post("/accounts/forgot", json!({"email": EMAIL})).await.unwrap();
        let token = site.mail.take(EMAIL).await.token();
        site.database.outbox_empties().await;
        site.clock.advance(wait);
        assert_eq!(
            verdict(host.post("/accounts/reset", json!({"token": token, "password": PASSWORD})).await),
            expected
        );
    }
}

#[tokio::test]
async fn a_sign_in_lasts_thirty_days_from_its_last_use() {
    let site = Site::start().await;
    let host = site.confirmed_host().await;
    for (wait, expected) in [(29 * DAY, "ok"), (29 * DAY, "ok"), (30 * DAY + MINUTE, "401 signed_out")] {
        site.clock.advance(wait);
        assert_eq!(verdict(host.get("/me").await), expected);
    }
    eventually("the sign-in to go", async || site.database.count("sign_ins").await == 0).await;
}

#[tokio::test]
async fn a_room_in_which_both_have_moved_closes_after_thirty_idle_days_and_goes_a_month_later() {
    let site = Site::start().await;
    let idle = site.table(3).await;
    let (unbegun, game) = (Table::new(&idle.host, 3).await, idle.finish(X_WINS).await);
    unbegun.play("b2").await;
    let closed = async || site.database.count("rooms WHERE closed").await;
    let state = idle.state().await;
    assert_eq!(millis_of(&state["closes_at"]) - millis_of(&state["changed_at"]), 30 * 86_400_000);

    site.clock.advance(7 * DAY + HOUR);
    eventually("the room with one move to close", async || closed().await == 1).await;
    site.clock.advance(23 * DAY - 2 * HOUR);
    assert_eq!(idle.guest.look(&idle.room).await.unwrap()["room"]["status"], "finished");
    site.clock.advance(2 * HOUR);

    eventually("the other to close", async || closed().await == 2).await;
    site.clock.advance(29 * DAY);
    assert_eq!(verdict(idle.guest.look(&idle.room).await), "410 room_closed");
    site.clock.advance(DAY + HOUR);
    eventually("the room to go", async || verdict(idle.guest.look(&idle.room).await) == "404 room_not_found")
        .await;
    assert_eq!(verdict(site.visitor().get(&game).await), "ok");
}

#[tokio::test]
async fn a_room_that_is_being_watched_closes_on_time_without_the_sweep() {
    let site = Site::start().await;
    let table = site.table(3).await;
    let mut socket = table.guest_socket().await;
    site.database.texts(&format!("UPDATE seats SET check_at = {FAR_FUTURE}")).await;

    site.clock.advance(4 * DAY);
    table.play("b2").await;
    site.clock.advance(7 * DAY - MINUTE);
    assert_eq!(socket.ask(json!({"type": "ping"})).await, "ok");
    assert_eq!(table.state().await["status"], "playing");
    site.clock.advance(MINUTE);

    assert_eq!(socket.close_code().await, 4410);
    assert_eq!(site.database.count("rooms WHERE closed").await, 1);
}

#[tokio::test]
async fn the_sweep_works_in_batches_and_a_part_that_fails_skips_no_other() {
    let site = Site::start().await;
    let (table, database) = (site.table(3).await, &site.database);
    database.add_perishables(2_500, "Host", 1).await;
    database.add_rooms(2_500, "Host", 'B', true, 1).await;
    database.add_rooms(2_500, "Host", 'C', false, 1).await;
    // The last sign-up to be reached cannot be deleted.
    database.add_rows(1, "sign_ups", "'last', 'x@example.org', 'x@example.org', 'X', 'hash', 2").await;
    database.protect("sign_ups", "id = 'last'").await;

    site.clock.advance(5 * MINUTE);

    for rows in [
        "confirm_links WHERE expires_at = 1",
        "reset_links",
        "sign_ins WHERE used_at = 1",
        "tallies WHERE expires_at = 1",
        "outbox",
        "rooms WHERE changed_at = 1",
    ] {
        eventually(&format!("no {rows}"), async || database.count(rows).await == 0).await;
    }
    assert!((1..=1_000).contains(&database.count("sign_ups").await));
    assert_eq!([database.count("rooms WHERE closed").await, database.count("seats").await], [2_500, 2_501]);
    assert_eq!(table.play("b2").await["status"], "playing");
}
