//! The exports of `static/engine.wasm`. Text crosses a byte at a time, so no pointer ever does.
//!
//! The caller gives each byte of a request to `push`, calls `run`, and takes the answer from `read`.

#![allow(unsafe_code, reason = "exporting a name is unsafe only if it clashes with another")]

use std::cell::RefCell;

use crate::Solver;

#[derive(Default)]
struct Engine {
    solver: Solver,
    request: Vec<u8>,
    answer: String,
}

thread_local! {
    static ENGINE: RefCell<Engine> = RefCell::default();
}

#[unsafe(no_mangle)]
extern "C" fn push(byte: u32) {
    ENGINE.with_borrow_mut(|engine| engine.request.push(byte as u8));
}

/// Gives the length of the answer.
#[unsafe(no_mangle)]
extern "C" fn run() -> usize {
    ENGINE.with_borrow_mut(|Engine { solver, request, answer }| {
        *answer = crate::engine_rpc::answer(&String::from_utf8_lossy(&std::mem::take(request)), solver);
        answer.len()
    })
}

#[unsafe(no_mangle)]
extern "C" fn read(index: usize) -> u32 {
    ENGINE.with_borrow(|engine| engine.answer.as_bytes().get(index).map_or(0, |&byte| byte.into()))
}
