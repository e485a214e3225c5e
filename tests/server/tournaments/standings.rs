use crate::support::*;

#[tokio::test]
async fn equal_points_are_ranked_by_the_opponents_points_and_then_share_a_rank() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let mut players = cup.guests(["Ann", "Bob", "Cat", "Dan", "Eve", "Fay"]).await;
    cup.order("start").await;
    for (x, moves) in [(0, X_WINS), (2, X_WINS), (4, NO_LINES)] {
        cup.table(&players[x], &players[x + 1]).await.play(moves).await;
    }
    let state = cup.settled().await;
    assert_eq!(column(&state, "name"), json!(["Ann", "Cat", "Eve", "Fay", "Bob", "Dan"]));
    assert_eq!(column(&state, "rank"), json!([1, 1, 3, 3, 5, 5]));

    for resting in [0, 1, 2, 4] {
        players[resting].pause(true).await;
    }
    site.pass(RESULT_TIME, &mut players).await;
    cup.table(&players[3], &players[5]).await.play(X_WINS).await;

    // Dan has met Cat and Fay, Cat has met Dan, and Ann only Bob.
    let state = cup.settled().await;
    assert_eq!(column(&state, "name"), json!(["Dan", "Cat", "Ann", "Fay", "Eve", "Bob"]));
    assert_eq!(column(&state, "points"), json!([3, 3, 3, 1, 1, 0]));
    assert_eq!(column(&state, "rank"), json!([1, 2, 3, 4, 5, 6]));
    let details = &state["players"][0]["details"];
    assert_eq!((&details["opponents_points"], &details["form"]), (&json!(4), &json!(["loss", "win"])));
}

#[tokio::test]
async fn the_csv_has_every_name_as_text_with_its_accents() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let [zoe, formula] = cup.guests(["Zoë", "=1+1"]).await;
    let others = [
        ("<b>", "'<b>"),
        ("ليلى", "ليلى"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("+1", "'+1"),
        ("-2", "'-2"),
        ("007", "'007"),
        ("May 5", "'May 5"),
        ("May", "May"),
        ("TRUE", "'TRUE"),
        ("a;=1+1", "a;'=1+1"),
        ("Jo \"J\", Jr", "Jo \"\"J\"\", Jr"),
    ];
    for (name, _) in others {
        cup.add(name).await;
    }
    cup.order("start").await;
    cup.table(&zoe, &formula).await.play(X_WINS).await;
    let names: Vec<_> = ["Zoë", "=1+1"].into_iter().chain(others.map(|(name, _)| name)).collect();
    assert_eq!(column(&cup.settled().await, "name"), json!(names));

    let request = cup.organiser.request(&format!("GET /api/v1{}", cup.path("/standings.csv")));
    let file = cup.organiser.send(request).await.unwrap();

    assert_eq!(file.headers()["content-type"], "text/csv; charset=utf-8");
    assert_says(file.headers()["content-disposition"].to_str().unwrap(), "attachment");
    let leaders = "\u{feff}\"rank\",\"name\",\"points\",\"wins\",\"draws\",\"losses\",\"opponents_points\"\r\n\
                   1,\"Zoë\",3,1,0,0,0\r\n2,\"'=1+1\",0,0,0,1,3\r\n";
    let rest = others.map(|(_, cell)| format!("3,\"{cell}\",0,0,0,0,0\r\n")).concat();
    assert_eq!(str::from_utf8(&file.bytes().await.unwrap()).unwrap(), format!("{leaders}{rest}"));
}
