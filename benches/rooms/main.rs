//! The same game against Noughts and its peers. Run it with `benches/run`; `docs/performance.md` has the method.

#[path = "../../tests/support/mod.rs"]
mod support;

mod clocks;
mod compare;
mod contestant;
mod distance;
mod entrant;
mod load;
mod measure;
mod meter;
mod plot;
mod relay;
mod restart;
mod scale;
mod school;
mod summary;
mod sweep;
mod tournament;
mod upkeep;
mod wire;

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    if let [role, port] = &arguments[..]
        && role == "relay"
    {
        return relay::serve(port);
    }

    meter::move_to(meter::GENERATOR_CORE);
    let wants = |part: &str| arguments.is_empty() || arguments.iter().any(|argument| argument == part);
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
        if wants("saturated") {
            compare::saturated().await;
        }
        if wants("paced") {
            compare::paced().await;
        }
        if wants("restart") {
            restart::run().await;
        }
        if wants("scale") {
            scale::run().await;
        }
        if wants("clocks") {
            clocks::run().await;
        }
        if wants("tournament") {
            tournament::run().await;
        }
        if wants("upkeep") {
            upkeep::run().await;
        }
        if wants("distance") {
            distance::run().await;
        }
        if wants("school") {
            school::run().await;
        }
        if wants("sweep") {
            sweep::run().await;
        }
    });
}
