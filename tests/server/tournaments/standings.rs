use crate::support::*;

#[tokio::test]
async fn equal_points_are_ranked_by_fewer_losses_and_then_share_a_rank_and_those_with_no_games_come_last() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    cup.add("Absent").await;
    let mut players = cup.guests(["Cleo", "Dev", "Ben", "Ada"]).await;
    players[2].pause(true).await;
    players[3].pause(true).await;
    cup.order("start").await;

    // Cleo beats Dev, Ben beats Cleo, and Ada beats Ben.
    for (winner, loser) in [(0, 1), (2, 0), (3, 2)] {
        for (number, player) in players.iter_mut().enumerate() {
            player.pause(number != winner && number != loser).await;
        }
        site.pass(RESULT_TIME, &mut players).await;
        let room_in = |state: &Value| row_of(state, &players[loser].id)["details"]["room"].clone();
        let state = cup.until("a pairing", |state| room_in(state).is_string()).await;
        let room = Room(room_in(&state).as_str().unwrap().into());
        players[loser].visitor.order(&room, "resign").await.unwrap();
        cup.settled().await;
    }

    let state = cup.state().await;
    assert_eq!(column(&state, "name"), json!(["Ada", "Cleo", "Ben", "Dev", "Absent"]));
    assert_eq!(column(&state, "points"), json!([3, 3, 3, 0, 0]));
    assert_eq!(column(&state, "rank"), json!([1, 2, 2, 4, 5]));
    assert_eq!(state["players"][1]["details"]["form"], json!(["win", "loss"]));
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
    let leaders = "\u{feff}\"rank\",\"name\",\"points\",\"wins\",\"draws\",\"losses\"\r\n\
                   1,\"Zoë\",3,1,0,0\r\n2,\"'=1+1\",0,0,0,1\r\n";
    let rest = others.map(|(_, cell)| format!("\"\",\"{cell}\",0,0,0,0\r\n")).concat();
    assert_eq!(str::from_utf8(&file.bytes().await.unwrap()).unwrap(), format!("{leaders}{rest}"));
}
