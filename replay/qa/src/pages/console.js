// The keys and the filter of every page, and the replay on a report's. Whatever comes from a report is set as text.
"use strict";

const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function moveFocus(by) {
  const items = all(".item").filter((item) => item.offsetParent);
  const next = items.indexOf(document.activeElement) + by;
  items[Math.min(Math.max(next, 0), items.length - 1)]?.focus();
}

const keys = {
  j: () => moveFocus(1),
  k: () => moveFocus(-1),
  i: () => byId("home").click(),
  p: () => byId("code")?.focus(),
  "/": () => byId("filter")?.focus(),
};

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input:not([type=range], [type=checkbox])");
  const pressesIt = event.key === " " && event.target.matches("button, summary, [type=checkbox]");
  const action = keys[event.key.toLowerCase()];
  if (isTyping && event.key === "Escape") {
    event.target.blur();
  } else if (event.target.id === "filter" && event.key === "Enter") {
    moveFocus(1);
  } else if (action && !isTyping && !pressesIt && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    action(event);
  }
});

byId("filter")?.addEventListener("input", ({ target }) => {
  const words = target.value.toLowerCase().split(/\s+/);
  for (const row of all(".row")) {
    row.hidden = !words.every((word) => row.textContent.toLowerCase().includes(word));
  }
  for (const place of all(".places section")) {
    place.hidden = !place.querySelector(".row:not([hidden])");
  }
});

class StateTree {
  opened = new Map();
  earlier = new Map();

  show(parts) {
    const focused = document.activeElement.dataset.path;
    this.values = new Map();
    byId("state").replaceChildren(...parts.map(({ path, value, open }) => this.node(path, path, value, open)));
    this.earlier = this.values;
    all("#state summary").find((summary) => summary.dataset.path === focused)?.focus();
  }

  // A branch is filled only once it is open, since a state can be large.
  node(name, path, value, isOpenAtFirst = false) {
    const text = JSON.stringify(value);
    this.values.set(path, text);
    const style = this.earlier.has(path) && this.earlier.get(path) !== text ? "changed" : "";
    const entries = value && typeof value === "object" ? Object.entries(value) : [];
    if (!entries.length || (Array.isArray(value) && text.length < 60)) {
      return element("div", style, element("b", "", `${name}: `), typeof value === "string" ? value : text);
    }
    const summary = element("summary", style, name);
    const branch = element("details", "", summary);
    const fill = () => {
      if (branch.open && branch.children.length === 1) {
        branch.append(...entries.map(([key, part]) => this.node(key, `${path}.${key}`, part)));
      }
    };
    summary.dataset.path = path;
    branch.open = this.opened.get(path) ?? isOpenAtFirst;
    branch.addEventListener("toggle", () => {
      this.opened.set(path, branch.open);
      fill();
    });
    fill();
    return branch;
  }
}

class Replay {
  slider = byId("tick");
  tree = new StateTree();
  marks = all("#timeline [data-tick]").map((mark) => Number(mark.dataset.tick)).sort((a, b) => a - b);

  get tick() {
    return Number(this.slider.value);
  }

  seek(tick) {
    this.slider.value = tick;
    this.ask(this.tick);
  }

  // One request is under way at a time, and only the latest wish waits behind it.
  async ask(time) {
    this.wanted = time;
    if (this.isBusy) return;
    this.isBusy = true;
    while (this.wanted !== null) {
      const query = new URLSearchParams({ tick: this.wanted, movement: byId("movement").checked });
      this.wanted = null;
      try {
        const response = await fetch(`moment?${query}`);
        const answer = await response.json();
        if (!response.ok) throw new Error(answer.message);
        this.show(answer);
      } catch (error) {
        byId("trouble").textContent = `That moment cannot be shown: ${error.message}`;
        this.pause();
      }
    }
    this.isBusy = false;
    if (this.playing) setTimeout(() => this.playOn(), 50);
  }

  show(moment) {
    byId("trouble").textContent = moment.trouble ?? "";
    byId("frame").hidden = !moment.frame;
    if (moment.frame) byId("frame").src = `data:image/png;base64,${moment.frame}`;
    byId("frame").dataset.tick = moment.tick;
    byId("time").value = moment.time;
    byId("now").textContent = [`tick ${moment.tick}`, moment.place].filter(Boolean).join(" · ");
    byId("link").href = `?tick=${moment.tick}`;
    byId("events").replaceChildren(...moment.records.map((record) => this.line(record)));
    byId("events").scrollTop = byId("events").scrollHeight;
    this.tree.show(moment.state);
    if (this.wanted === null) {
      this.slider.value = moment.tick;
      // Browsers limit how often the address may change.
      clearTimeout(this.addressTimer);
      this.addressTimer = setTimeout(() => history.replaceState(null, "", `?tick=${moment.tick}`), 200);
    }
  }

  line({ seq, tick, record, words }) {
    const isBlamed = String(seq) === byId("replay").dataset.seq;
    const link = element("a", isBlamed ? "blamed" : "", element("span", "", tick), element("span", record, words));
    link.href = `?tick=${tick}`;
    link.tabIndex = -1;
    link.dataset.tick = tick;
    return link;
  }

  pause() {
    this.playing = null;
    byId("play").textContent = "Play";
  }

  playOrPause() {
    if (this.playing) return this.pause();
    const isAtTheEnd = this.tick === Number(this.slider.max);
    this.playing = { since: performance.now(), from: isAtTheEnd ? Math.max(this.tick - 300, this.slider.min) : this.tick };
    byId("play").textContent = "Pause";
    this.playOn();
  }

  playOn() {
    if (!this.playing) return;
    this.seek(this.playing.from + Math.round((performance.now() - this.playing.since) * 0.06));
    if (this.tick === Number(this.slider.max)) this.pause();
  }

  start() {
    const go = (tick) => {
      this.pause();
      this.seek(tick);
    };
    this.slider.addEventListener("input", () => go(this.tick));
    byId("movement").addEventListener("change", () => this.ask(this.tick));
    byId("play").addEventListener("click", () => this.playOrPause());
    byId("go").addEventListener("submit", (event) => {
      event.preventDefault();
      this.pause();
      this.ask(byId("time").value);
      this.slider.focus();
    });
    byId("replay").addEventListener("click", (event) => {
      const step = event.target.closest("[data-step]");
      const mark = event.target.closest("path, #events a");
      if (!step && !mark) return;
      event.preventDefault();
      go(step ? this.tick + Number(step.dataset.step) : mark.dataset.tick);
    });
    Object.assign(keys, {
      arrowleft: ({ shiftKey }) => go(this.tick - (shiftKey ? 60 : 1)),
      arrowright: ({ shiftKey }) => go(this.tick + (shiftKey ? 60 : 1)),
      "[": () => go(this.marks.findLast((mark) => mark < this.tick) ?? this.slider.min),
      "]": () => go(this.marks.find((mark) => mark > this.tick) ?? this.slider.max),
      " ": () => this.playOrPause(),
      g: () => byId("time").select(),
    });
    this.ask(new URLSearchParams(location.search).get("tick") ?? byId("replay").dataset.tick);
  }
}

if (byId("replay")) new Replay().start();

// The form sends a grant's text, so that the server needs no multipart bodies.
byId("grant-file")?.addEventListener("change", async ({ target }) => {
  byId("grant-text").value = (await target.files[0]?.slice(0, 16384).text()) ?? "";
});
