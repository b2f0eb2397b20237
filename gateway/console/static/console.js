// The server renders all HTML. This sends forms, and swaps in what has changed.

const pause = (seconds) => new Promise((done) => setTimeout(done, seconds * 1000));

async function call(url, options = {}) {
  const headers = { "X-Requested-With": "fetch" };
  const response = await fetch(url, { headers, redirect: "manual", ...options }).catch(() => null);
  if (response?.status === 401) location.reload();
  if (response?.ok || response?.type === "opaqueredirect") return response.text();
  const ours = response?.headers.get("Content-Type")?.startsWith("text/plain");
  throw new Error(ours ? await response.text() : document.body.dataset.offline);
}

function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content.firstElementChild;
}

// A browser has few connections to one server, so tabs in the background hold none.
async function visible() {
  while (document.hidden) {
    await new Promise((done) => document.addEventListener("visibilitychange", done, { once: true }));
  }
}

function logInFromLink(form) {
  window.onhashchange = () => logInFromLink(form); // pasted over this very page
  if (!location.hash) return;
  form.token.value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  form.submit();
}

// Only the exchanges that differ are replaced, which keeps selections and open steps.
const sources = new WeakMap();

function merge(shown, fresh) {
  const kept = [...fresh.children].map((next) => {
    const old = document.getElementById(next.id);
    if (sources.get(old) === next.outerHTML) return old;
    sources.set(next, next.outerHTML);
    old?.querySelectorAll("details").forEach((details, place) => {
      if (details.open) next.querySelectorAll("details")[place]?.setAttribute("open", "");
    });
    return next;
  });
  [...shown.children].filter((old) => !kept.includes(old)).forEach((old) => old.remove());
  kept.forEach((next, place) => {
    if (shown.children[place] !== next) shown.insertBefore(next, shown.children[place] ?? null);
  });
  shown.dataset.version = fresh.dataset.version;
  document.getElementById("stop").hidden = !fresh.dataset.busy;
}

// A click is lost if its element is replaced between the press and the release.
let released = Promise.resolve();
document.addEventListener("pointerdown", () => {
  const ends = ["click", "pointercancel"].map(
    (name) => new Promise((done) => document.addEventListener(name, done, { once: true })),
  );
  released = Promise.race([...ends, pause(1)]).then(() => pause(0));
});

async function showEarlier(link) {
  const page = new DOMParser().parseFromString(await call(link.href), "text/html");
  link.replaceWith(...page.querySelectorAll("#earlier > a, #conversation > [id^=turn]"));
}

async function follow(conversation, complain) {
  for (let failed = false; ; await visible()) {
    try {
      const { first, version } = conversation.dataset;
      const html = await call(`/console/chat/updates?first=${first}&seen=${failed ? "" : version}`);
      await released;
      if (html) merge(conversation, parse(html));
      if (failed) complain("");
      failed = false;
    } catch (error) {
      complain(error.message);
      failed = true;
      await pause(2);
    }
  }
}

function chat(form) {
  const { text, files } = form.elements;
  const [chosen, problem] = ["chosen", "problem"].map((id) => document.getElementById(id));
  const complain = (message) => Object.assign(problem, { textContent: message, hidden: !message });
  const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
  let id = newId(); // the same for a second try at the same message

  function changed() {
    id = newId();
    Object.assign(sessionStorage, { unsent: text.value, unsentId: "" });
    chosen.firstElementChild.textContent = [...files.files].map((file) => file.name).join(", ");
    chosen.hidden = !files.files.length;
    text.style.height = "auto";
    text.style.height = `${text.scrollHeight}px`;
  }

  async function send(body) {
    try {
      await call(form.action, { method: "POST", body });
    } catch (error) {
      complain(error.message);
      return false;
    }
    complain("");
    document.getElementById("scroller").scrollTop = 0; // its end, since it runs upwards
    return true;
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const bytes = [...files.files].reduce((sum, file) => sum + file.size, 0);
    if (bytes > form.dataset.maxBytes) return complain(form.dataset.tooLarge);
    const body = new FormData(form);
    body.set("id", id);
    form.ariaBusy = text.readOnly = true;
    sessionStorage.unsentId = id; // so that a reload at this moment cannot send it twice
    if (await send(body)) {
      form.reset();
      changed();
    }
    form.ariaBusy = text.readOnly = false;
  });
  text.addEventListener("keydown", (event) => {
    // Enter also picks a word in a Chinese input method, which Safari reports only as 229.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("input", changed);
  chosen.lastElementChild.addEventListener("click", () => {
    files.value = "";
    changed();
  });
  document.addEventListener("click", (event) => {
    const { say, tapped = "" } = event.target.dataset;
    if (say && event.detail < 2) send(new URLSearchParams({ csrf: form.csrf.value, text: say, tapped }));
    if (event.target.matches("#earlier > a")) {
      event.preventDefault();
      showEarlier(event.target).catch((error) => complain(error.message));
    }
  });
  const { unsent = "", unsentId } = sessionStorage;
  text.value = unsent;
  changed();
  sessionStorage.unsentId = id = unsentId || id;
  follow(document.getElementById("conversation"), complain);
}

// A QR login asks how it stands until the answer has no such form.
async function awaitScan(form) {
  while (form?.id === "scan") {
    await pause(1);
    try {
      const next = parse(await call(form.action, { method: "POST", body: new FormData(form) }));
      form.replaceWith(next);
      form = next;
    } catch (error) {
      form.querySelector("[role=status]").textContent = error.message;
      await pause(4);
    }
  }
}

// Part of a page is loaded again for as long as it says that it is changing.
async function keepFresh(part) {
  while (part.id === "changing") {
    await pause(1);
    await visible();
    const html = await call(location.href).catch(() => "");
    const next = new DOMParser().parseFromString(html, "text/html").querySelector("[data-part]");
    if (!next || next.outerHTML === part.outerHTML) continue;
    part.replaceWith(next);
    part = next;
  }
}

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
document.addEventListener("focusin", ({ target }) => target.matches("input[readonly]") && target.select());

const behaviours = { login: logInFromLink, composer: chat, scan: awaitScan, changing: keepFresh };
for (const [id, start] of Object.entries(behaviours)) {
  const element = document.getElementById(id);
  if (element) start(element);
}
