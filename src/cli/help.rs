//! Every command takes every setting's flag, but its help shows only those that it uses.

use clap::Command;

pub fn with_focused_help(mut program: Command) -> Command {
    // This is what copies the settings into each subcommand.
    program.build();
    program.mut_subcommands(|command| match command.get_name() {
        "serve" => command,
        "solve" => showing(command, &[]),
        "healthcheck" => showing(command, &["listen"]),
        "mail" => showing(command, &["smtp_", "mail_from", "public_url", "site_name"]),
        _ => showing(command, &["database_url", "data_dir"]),
    })
}

/// Hides each setting whose field does not begin with one of `prefixes`.
fn showing(command: Command, prefixes: &[&str]) -> Command {
    let command = command.mut_args(|arg| {
        let is_shown =
            !arg.is_global_set() || prefixes.iter().any(|prefix| arg.get_id().as_str().starts_with(prefix));
        arg.hide(!is_shown)
    });
    command.mut_subcommands(|command| showing(command, prefixes))
}
