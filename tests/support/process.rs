//! The real binary.

use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;

use tempfile::{NamedTempFile, TempDir};

use super::{Database, MailServer, PASSWORD, Visitor, eventually};

/// How to run `noughts`: in an empty folder, with only these variables.
#[derive(Clone)]
pub struct Program {
    pub folder: Arc<TempDir>,
    binary: PathBuf,
    variables: Vec<(String, String)>,
}

pub struct Process {
    pub url: String,
    child: Child,
    output: NamedTempFile,
}

impl Program {
    pub fn bare() -> Self {
        let binary = env!("CARGO_BIN_EXE_noughts").into();
        Self { folder: Arc::new(TempDir::new().unwrap()), binary, variables: Vec::new() }
            .set("NOUGHTS_LISTEN", "127.0.0.1:0")
    }

    pub fn on(database: &Database) -> Self {
        Self::bare().set("DATABASE_URL", &database.url)
    }

    pub fn set(&self, name: &str, value: impl ToString) -> Self {
        let mut program = self.clone();
        program.variables.push((name.into(), value.to_string()));
        program
    }

    /// The same folder and variables, with another build.
    pub fn with_binary(&self, binary: impl Into<PathBuf>) -> Self {
        Self { binary: binary.into(), ..self.clone() }
    }

    pub fn mailing(&self, server: &MailServer, tls: &str) -> Self {
        self.set("NOUGHTS_SMTP_HOST", "localhost")
            .set("NOUGHTS_SMTP_PORT", server.port)
            .set("NOUGHTS_SMTP_TLS", tls)
    }

    /// Runs a command to its end, and gives all that it printed: as `Err` if it failed.
    pub async fn run(&self, arguments: &str) -> Result<String, String> {
        self.feed(arguments, b"").await
    }

    pub async fn feed(&self, arguments: &str, input: &[u8]) -> Result<String, String> {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input).and_then(|()| file.rewind()).unwrap();
        let mut process = self.spawn(self.command().args(arguments.split_whitespace()).stdin(file));
        if process.exit().await.success() { Ok(process.log()) } else { Err(process.log()) }
    }

    pub async fn serve(&self) -> Process {
        self.spawn(&mut self.command()).listening().await
    }

    /// Serves after a command of the shell, such as `ulimit -n 100`.
    pub async fn serve_after(&self, preparation: &str) -> Process {
        let mut shell = self.prepare(Command::new("/bin/sh"));
        shell.args(["-c", &format!("{preparation} && exec \"$0\"")]).arg(&self.binary);
        self.spawn(&mut shell).listening().await
    }

    /// Serves on `address`, with the log going to `log`.
    pub async fn serve_logging_to(&self, log: impl Into<Stdio>, address: &str) -> Process {
        let child = self.set("NOUGHTS_LISTEN", address).command().stdout(log).spawn().unwrap();
        let mut process =
            Process { url: format!("http://{address}"), child, output: NamedTempFile::new().unwrap() };
        eventually("the server to start", async || {
            assert_eq!(process.child.try_wait().unwrap(), None);
            process.visitor().text("/healthz").await.is_ok()
        })
        .await;
        process
    }

    /// Makes the account `name@example.org` on the command line, and signs in to `server` with it.
    pub async fn member(&self, server: &Process, name: &str) -> Visitor {
        let (visitor, email) = (server.visitor(), format!("{}@example.org", name.to_lowercase()));
        self.feed(&format!("user create {email} --name {name} --password-stdin"), PASSWORD.as_bytes())
            .await
            .unwrap();
        visitor.sign_in(&email, PASSWORD).await.unwrap();
        visitor
    }

    fn command(&self) -> Command {
        self.prepare(Command::new(&self.binary))
    }

    fn prepare(&self, mut command: Command) -> Command {
        command.env_clear().envs(self.variables.clone()).current_dir(&*self.folder).stdin(Stdio::null());
        command
    }

    fn spawn(&self, command: &mut Command) -> Process {
        let output = NamedTempFile::new().unwrap();
        let copy = || output.as_file().try_clone().unwrap();
        let child = command.stdout(copy()).stderr(copy()).spawn().unwrap();
        Process { url: String::new(), child, output }
    }
}

impl Process {
    pub fn visitor(&self) -> Visitor {
        Visitor::default().at(&self.url)
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(&self.output).unwrap()).into()
    }

    /// Waits for `text` in the log, and gives the word that follows it.
    pub async fn logged(&self, text: &str) -> String {
        let word = || Some(self.log().split_once(text)?.1.split_once([' ', '\n', '"'])?.0.to_owned());
        eventually(&format!("{text:?} in the log"), async || word().is_some()).await;
        word().unwrap()
    }

    /// Waits for the log to hold `text`, and gives the lines that do.
    pub async fn lines_with(&self, text: &str) -> Vec<String> {
        eventually(&format!("{text:?} in the log"), async || self.log().contains(text)).await;
        self.log().lines().filter(|line| line.contains(text)).map(str::to_owned).collect()
    }

    /// As `kill -9`.
    pub fn kill(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }

    pub fn signal(&self, name: &str) {
        Command::new("/bin/sh").args(["-c", &format!("kill -{name} {}", self.child.id())]).status().unwrap();
    }

    pub async fn terminate(&mut self) -> ExitStatus {
        self.signal("TERM");
        self.exit().await
    }

    pub async fn exit(&mut self) -> ExitStatus {
        eventually("the program to end", async || self.child.try_wait().unwrap().is_some()).await;
        self.child.wait().unwrap()
    }

    async fn listening(mut self) -> Self {
        eventually("the server to start", async || {
            assert!(self.child.try_wait().unwrap().is_none(), "{}", self.log());
            self.log().contains("Database: ")
        })
        .await;
        self.url = format!("http://{}", self.logged("Listening on ").await);
        self
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
