//! A real Chromium, driven over WebDriver by the `chromedriver` on the path.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

pub const ENTER: &str = "\u{e007}";
pub const LEFT: &str = "\u{e012}";
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";

pub struct Browser {
    driver: Child,
    agent: ureq::Agent,
    url: String,
}

impl Browser {
    pub fn start() -> Self {
        let mut driver = Command::new("chromedriver")
            .arg("--port=0")
            .stdout(Stdio::piped())
            .spawn()
            .expect("chromedriver is installed");
        let mut lines = BufReader::new(driver.stdout.as_mut().unwrap())
            .lines()
            .map(Result::unwrap);
        let port = lines
            .find_map(|it| {
                Some(
                    it.split_once("successfully on port ")?
                        .1
                        .trim_end_matches('.')
                        .to_owned(),
                )
            })
            .unwrap();
        let agent = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .proxy(None)
            .build()
            .into();
        let mut browser = Self {
            driver,
            agent,
            url: format!("http://127.0.0.1:{port}/session"),
        };
        let mut args = Vec::from_iter(
            "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update \
             --disable-sync --window-size=1360,1080"
                .split_whitespace(),
        );
        // Chromium does not start as root with its sandbox.
        args.extend(
            (Command::new("id").arg("-u").output().unwrap().stdout == b"0\n")
                .then_some("--no-sandbox"),
        );
        let capabilities = json!({ "goog:chromeOptions": { "args": args }, "goog:loggingPrefs": { "browser": "WARNING" } });
        let session = browser.post(
            "",
            json!({ "capabilities": { "alwaysMatch": capabilities } }),
        );
        browser.url += &format!("/{}", session["sessionId"].as_str().unwrap());
        browser
    }

    fn try_post(&self, path: &str, body: &Value) -> Result<Value, Value> {
        let mut answer = self
            .agent
            .post(format!("{}{path}", self.url))
            .send(body.to_string())
            .unwrap();
        let value =
            serde_json::from_reader::<_, Value>(answer.body_mut().as_reader()).unwrap()["value"]
                .take();
        if answer.status().is_success() {
            Ok(value)
        } else {
            Err(value)
        }
    }

    #[track_caller]
    fn post(&self, path: &str, body: Value) -> Value {
        self.try_post(path, &body).unwrap()
    }

    pub fn open(&self, url: &str) -> &Self {
        self.post("/url", json!({ "url": url }));
        self
    }

    #[track_caller]
    pub fn value(&self, expression: &str) -> Value {
        self.post(
            "/execute/sync",
            json!({ "script": format!("return {expression}"), "args": [] }),
        )
    }

    /// Waits until a script's expression is true. A page may be loading meanwhile.
    #[track_caller]
    pub fn wait_until(&self, expression: &str) -> &Self {
        let (started, script) = (
            Instant::now(),
            json!({ "script": format!("return document.readyState == 'complete' && !!({expression})"), "args": [] }),
        );
        while self.try_post("/execute/sync", &script) != Ok(true.into()) {
            assert!(
                started.elapsed() < Duration::from_secs(60),
                "never: {expression}\n{}",
                self.value("document.body.innerText")
            );
            std::thread::sleep(Duration::from_millis(30));
        }
        self
    }

    #[track_caller]
    pub fn wait_for(&self, selector: &str) -> &Self {
        self.wait_until(&format!("document.querySelector('{selector}')"))
    }

    #[track_caller]
    pub fn text(&self, selector: &str) -> String {
        self.wait_for(selector)
            .value(&format!("document.querySelector('{selector}').innerText"))
            .as_str()
            .unwrap()
            .to_owned()
    }

    #[track_caller]
    fn element(&self, selector: &str) -> Value {
        self.wait_for(selector).post(
            "/element",
            json!({ "using": "css selector", "value": selector }),
        )
    }

    #[track_caller]
    pub fn click(&self, selector: &str) -> &Self {
        self.post(
            &format!(
                "/element/{}/click",
                self.element(selector)[ELEMENT].as_str().unwrap()
            ),
            json!({}),
        );
        self
    }

    pub fn choose_file(&self, selector: &str, file: &std::path::Path) -> &Self {
        self.post(
            &format!(
                "/element/{}/value",
                self.element(selector)[ELEMENT].as_str().unwrap()
            ),
            json!({ "text": file }),
        );
        self
    }

    pub fn press(&self, keys: &str) -> &Self {
        let presses =
            Vec::from_iter(keys.chars().flat_map(|key| {
                ["keyDown", "keyUp"].map(|it| json!({ "type": it, "value": key }))
            }));
        self.post(
            "/actions",
            json!({ "actions": [{ "type": "key", "id": "keys", "actions": presses }] }),
        );
        self
    }

    /// Drags across an element, between two distances from its middle.
    pub fn drag(&self, selector: &str, [from, to]: [i32; 2]) -> &Self {
        let move_to = |x| json!({ "type": "pointerMove", "origin": self.element(selector), "x": x, "y": 0, "duration": 100 });
        let actions = [
            move_to(from),
            json!({ "type": "pointerDown", "button": 0 }),
            move_to(to),
            json!({ "type": "pointerUp", "button": 0 }),
        ];
        self.post(
            "/actions",
            json!({ "actions": [{ "type": "pointer", "id": "mouse", "actions": actions }] }),
        );
        self
    }

    /// Checks that no player's markup has become an element, that nothing is wider than the window, and that no script has failed
    /// or been blocked.
    #[track_caller]
    pub fn look(&self, name: &str) -> &Self {
        assert_eq!(self.value("[document.querySelectorAll('marquee').length, document.documentElement.scrollWidth > innerWidth]"), json!([0, false]), "{name}");
        let log = self.post("/se/log", json!({ "type": "browser" }));
        assert!(
            log.as_array()
                .unwrap()
                .iter()
                .all(|it| it["source"] == "network"
                    && it["message"].to_string().contains("status of 4")),
            "{name}: {log}"
        );
        if let Some(folder) = std::env::var_os("SUNSTONE_PICTURES") {
            let mut answer = self
                .agent
                .get(format!("{}/screenshot", self.url))
                .call()
                .unwrap();
            let shot: Value = serde_json::from_reader(answer.body_mut().as_reader()).unwrap();
            std::fs::write(
                std::path::Path::new(&folder).join(format!("{name}.png")),
                STANDARD.decode(shot["value"].as_str().unwrap()).unwrap(),
            )
            .unwrap();
        }
        self
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = self.agent.delete(&self.url).call();
        _ = self.driver.kill();
        _ = self.driver.wait();
    }
}
