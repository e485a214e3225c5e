use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex};

use reqwest::header::HeaderMap;
use reqwest::{Client, RequestBuilder, Response};

use super::{DEADLINE, PASSWORD, Room, Value, json};

/// No connection is kept, because a server whose clock jumps closes them.
static HTTP: LazyLock<Client> = LazyLock::new(|| {
    Client::builder().no_proxy().pool_max_idle_per_host(0).timeout(DEADLINE).build().unwrap()
});

pub type Answer<T = Value> = Result<T, Refusal>;

/// With status 0, there was no answer at all.
#[derive(Debug, Default)]
pub struct Refusal {
    pub status: u16,
    pub code: String,
    pub body: Value,
    pub headers: Box<HeaderMap>,
}

impl Refusal {
    pub fn new(status: u16, headers: HeaderMap, body: &[u8]) -> Self {
        assert_eq!(headers["content-type"], "application/problem+json", "{status}");
        let body: Value = serde_json::from_slice(body).unwrap_or_default();
        Self { status, code: body["code"].as_str().unwrap_or_default().into(), body, headers: headers.into() }
    }

    pub fn silence(error: impl ToString) -> Self {
        Self { code: error.to_string(), ..Self::default() }
    }
}

/// One browser. Its clones share its cookies, as tabs do.
#[derive(Clone, Default)]
pub struct Visitor {
    pub url: String,
    cookies: Arc<Mutex<BTreeMap<String, String>>>,
    headers: Vec<(&'static str, String)>,
    /// Empty if it has sockets.
    pub(super) polled_urls: Vec<String>,
}

impl Visitor {
    /// The same browser, at another address.
    pub fn at(&self, url: &str) -> Self {
        Self { url: url.into(), ..self.clone() }
    }

    pub fn sending(&self, header: &'static str, value: &str) -> Self {
        let mut visitor = self.clone();
        visitor.headers.push((header, value.into()));
        visitor
    }

    pub fn cookies(&self) -> BTreeMap<String, String> {
        self.cookies.lock().unwrap().clone()
    }

    pub fn headers(&self) -> Vec<(&'static str, String)> {
        let cookies: Vec<_> = self.cookies().iter().map(|(name, value)| format!("{name}={value}")).collect();
        self.headers
            .iter()
            .cloned()
            .chain((!cookies.is_empty()).then(|| ("cookie", cookies.join("; "))))
            .collect()
    }

    /// `line` is such as `GET /healthz`.
    pub fn request(&self, line: &str) -> RequestBuilder {
        let (method, path) = line.split_once(' ').unwrap();
        let request = HTTP.request(method.parse().unwrap(), format!("{}{path}", self.url));
        self.headers().into_iter().fold(request, |request, (name, value)| request.header(name, value))
    }

    pub async fn send(&self, request: RequestBuilder) -> Answer<Response> {
        let response = request.send().await.map_err(Refusal::silence)?;
        for cookie in response.headers().get_all("set-cookie") {
            let (name, value) = cookie.to_str().unwrap().split(';').next().unwrap().split_once('=').unwrap();
            self.cookies.lock().unwrap().insert(name.into(), value.into());
        }
        if response.status().is_success() {
            return Ok(response);
        }
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        Err(Refusal::new(status, headers, &response.bytes().await.map_err(Refusal::silence)?))
    }

    pub async fn text(&self, path: &str) -> Answer<String> {
        Ok(self.send(self.request(&format!("GET {path}"))).await?.text().await.unwrap())
    }

    /// For a visitor at the address of the metrics.
    pub async fn metric(&self, name: &str) -> f64 {
        let text = self.text("/metrics").await.unwrap();
        let value = text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
        value.unwrap_or_else(|| panic!("{name} is not in {text}")).parse().unwrap()
    }

    /// `line` is such as `POST /rooms`, under the API's prefix. A null body is left out.
    pub async fn call(&self, line: &str, body: Value) -> Answer {
        let request = self.request(&line.replacen(' ', " /api/v1", 1));
        let response = self.send(if body.is_null() { request } else { request.json(&body) }).await?;
        Ok(serde_json::from_slice(&response.bytes().await.map_err(Refusal::silence)?).unwrap_or_default())
    }

    pub async fn get(&self, path: &str) -> Answer {
        self.call(&format!("GET {path}"), Value::Null).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Answer {
        self.call(&format!("POST {path}"), body).await
    }

    pub async fn sign_up(&self, email: &str, name: &str, password: &str) -> Answer {
        self.post("/accounts", json!({"email": email, "name": name, "password": password})).await
    }

    pub async fn confirm(&self, token: &str, password: &str) -> Answer {
        self.post("/accounts/confirm", json!({"token": token, "password": password})).await
    }

    pub async fn sign_in(&self, email: &str, password: &str) -> Answer {
        self.post("/session", json!({"email": email, "password": password})).await
    }

    pub async fn delete_account(&self) -> Answer {
        self.call("DELETE /me", json!({"password": PASSWORD})).await
    }

    pub async fn try_create(&self, size: u8, starter: &str) -> Answer<Room> {
        let created = self.post("/rooms", json!({"size": size, "starter": starter})).await?;
        Ok(Room::of(&created))
    }

    pub async fn create_room(&self, size: u8) -> Room {
        self.try_create(size, "host").await.unwrap()
    }

    pub async fn look(&self, room: &Room) -> Answer {
        self.get(&format!("/rooms/{room}")).await
    }

    pub async fn join(&self, room: &Room, name: &str) -> Answer {
        self.post(&format!("/rooms/{room}/join"), json!({"name": name})).await
    }

    pub async fn command(&self, room: &Room, command: Value) -> Answer {
        self.post(&format!("/rooms/{room}/commands"), command).await
    }

    /// Sends a command that needs nothing but its type.
    pub async fn order(&self, room: &Room, kind: &str) -> Answer {
        self.command(room, json!({"type": kind})).await
    }

    pub async fn play(&self, room: &Room, square: &str) -> Answer {
        self.command(room, json!({"type": "move", "square": square})).await
    }
}
