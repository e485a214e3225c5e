//! CPU time and memory, from `/proc`.

use std::fs::read_to_string;
use std::process::{Command, Stdio};

pub const SERVER_CORE: &str = "0";
pub const GENERATOR_CORE: &str = "1";
const MICROSECONDS_A_TICK: f64 = 10_000.0;

/// Moves this thread, and whatever it starts from now on.
pub fn move_to(cores: &str) {
    let arguments = ["-pc", cores, &std::process::id().to_string()];
    assert!(Command::new("taskset").args(arguments).stdout(Stdio::null()).status().unwrap().success());
}

/// User and system time in microseconds, with that of the children that have ended.
pub fn cpu(processes: &[u32]) -> f64 {
    let ticks = |stat: String| {
        let fields = stat.rsplit_once(") ").unwrap().1.split(' ').skip(11).take(4);
        fields.map(|field| field.parse::<f64>().unwrap()).sum::<f64>()
    };
    read_each(processes, "stat").map(ticks).sum::<f64>() * MICROSECONDS_A_TICK
}

pub fn resident_kib(processes: &[u32]) -> f64 {
    memory(processes, "smaps_rollup", "Rss:")
}

/// The most that has been resident at any time.
pub fn peak_kib(processes: &[u32]) -> f64 {
    memory(processes, "status", "VmHWM:")
}

/// Pages that the processes share are counted once.
pub fn proportional_kib(processes: &[u32]) -> f64 {
    memory(processes, "smaps_rollup", "Pss:")
}

pub fn postgres() -> Vec<u32> {
    let first = std::env::var("POSTGRES_PID").expect("run this with benches/run");
    let children = read_to_string(format!("/proc/{first}/task/{first}/children")).unwrap();
    children.split_whitespace().chain([&*first]).map(|id| id.parse().unwrap()).collect()
}

fn memory(processes: &[u32], file: &str, field: &str) -> f64 {
    let kib = |text: String| {
        text.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().next()?.parse::<f64>().ok())
    };
    read_each(processes, file).filter_map(kib).sum()
}

fn read_each(processes: &[u32], file: &str) -> impl Iterator<Item = String> {
    processes.iter().filter_map(move |id| read_to_string(format!("/proc/{id}/{file}")).ok())
}
