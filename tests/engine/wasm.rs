//! The `static/engine.wasm` that browsers get, under an interpreter.

use noughts::{Solver, engine_rpc};
use serde_json::{Value, json};
use wasmi::{Engine, Instance, Linker, Module, Store};

use crate::solved::solved_positions;

struct Shipped(Store<()>, Instance);

impl Shipped {
    fn load() -> Self {
        let engine = Engine::default();
        let module = Module::new(&engine, include_bytes!("../../static/engine.wasm")).unwrap();
        let mut store = Store::new(&engine, ());
        let instance = Linker::new(&engine).instantiate_and_start(&mut store, &module).unwrap();
        Self(store, instance)
    }

    fn ask(&mut self, request: &str) -> String {
        let Self(store, instance) = self;
        let push = instance.get_typed_func::<u32, ()>(&store, "push").unwrap();
        let run = instance.get_typed_func::<(), u32>(&store, "run").unwrap();
        let read = instance.get_typed_func::<u32, u32>(&store, "read").unwrap();
        request.bytes().for_each(|byte| push.call(&mut *store, byte.into()).unwrap());
        let length = run.call(&mut *store, ()).unwrap();
        String::from_utf8((0..length).map(|index| read.call(&mut *store, index).unwrap() as u8).collect())
            .unwrap()
    }

    fn json(&mut self, request: &str) -> Value {
        serde_json::from_str(&self.ask(request)).unwrap()
    }
}

#[test]
fn it_equals_a_separate_program_in_at_most_32_mib() {
    let mut shipped = Shipped::load();
    for solved in solved_positions() {
        let squares = solved.squares.split(' ').map(|entry| entry.split_once(':').unwrap());
        let answer = shipped.json(&format!("solve|{}", solved.game));
        assert_eq!(answer["squares"], squares.collect::<Value>(), "{}", solved.game);
        assert_eq!(answer["value"], solved.value);
    }
    assert!(shipped.1.get_memory(&shipped.0, "memory").unwrap().data_size(&shipped.0) <= 32 << 20);
}

#[test]
fn it_answers_as_the_native_engine_does() {
    let mut requests =
        ["daily|20812", "goals|5", "puzzle|4|0|9", "puzzle|5|3|1", "puzzle|3|9|1"].map(String::from).to_vec();
    for line in
        ["3o", "3x-a1-b2-c3-c1-a3-a2-b3", "4x-b2-a1", "5x-c3-b2-c2", "x.o/.x./... o-c3", "\"\\/é", "9x"]
    {
        requests.extend(["view", "solve", "review", "explain"].map(|verb| format!("{verb}|{line}")));
        let opponents = ["alden", "easy", "medium", "hard", "perfect"];
        requests.extend(opponents.map(|opponent| format!("choose|{line}|{opponent}|12345678901")));
    }

    let (mut shipped, mut solver) = (Shipped::load(), Solver::new());
    for request in requests {
        let native = engine_rpc::answer(&request, &mut solver);
        assert_eq!(shipped.json(&request), serde_json::from_str::<Value>(&native).unwrap(), "{request}");
    }
}

#[test]
fn it_describes_a_board_or_says_what_is_wrong() {
    let mut shipped = Shipped::load();
    let view = shipped.json("view|XX./OO./...-c1");
    assert_eq!((&view["status"], &view["line"]), (&json!("x_won"), &json!(["a1", "b1", "c1"])));
    let error = "move 2 cannot be played: the square is taken";
    let refusal = json!({"error": error, "code": "move_taken", "values": {"number": 2}});
    assert_eq!(shipped.json("view|3x-b2-b2"), refusal);
}
