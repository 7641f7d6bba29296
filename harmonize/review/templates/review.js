// The server renders every state. This sends decisions, swaps the new page in, and keeps the reader's place.
const main = document.querySelector("main");
const byId = (id) => document.getElementById(id);
const rows = () => [...main.querySelectorAll(".row")];
const current = () => main.querySelector(".row.current");
const GONE = "The server does not answer, so this was not saved. Your earlier decisions are in the rule file.";
let shownAddress = location.pathname + location.search;

// One thing at a time, so that keys typed ahead act on the rows that they were meant for.
let queue = Promise.resolve();
let waiting = 0;
function enqueue(task) {
  main.classList.toggle("busy", ++waiting > 0);
  queue = queue
    .then(task)
    .catch((error) => say(error.message, true))
    .finally(() => main.classList.toggle("busy", --waiting > 0));
}

function say(text, failed = false) {
  byId("message").textContent = text;
  byId("message").classList.toggle("failed", failed);
}

async function ask(address, form) {
  const options = form && { method: "POST", body: new URLSearchParams(form) };
  const response = await fetch(address, options).catch(() => Promise.reject(new Error(GONE)));
  if (!response.ok) throw new Error(await response.text());
  return response;
}

function select(row, scroll = true) {
  if (!row) return;
  current()?.classList.remove("current");
  row.classList.add("current");
  row.focus({ preventScroll: true });
  if (scroll) row.scrollIntoView({ block: "nearest" });
}

// `steady` is a selector: that element stays where it is on the screen, and the folds stay as they are.
async function show(address, steady) {
  const page = new DOMParser().parseFromString(await (await ask(address)).text(), "text/html");
  const top = steady && main.querySelector(steady)?.getBoundingClientRect().top;
  const folds = steady ? [...main.querySelectorAll("details[id]")] : [];
  const [message, listScroll] = [byId("message"), byId("rules")?.scrollTop];
  main.replaceChildren(...page.querySelector("main").childNodes);
  document.title = page.title;
  byId("message").replaceWith(message);
  for (const fold of folds) byId(fold.id)?.toggleAttribute("open", fold.open);
  if (byId("rules")) byId("rules").scrollTop = listScroll ?? 0;
  const row = steady && main.querySelector(steady);
  if (row) scrollBy(0, row.getBoundingClientRect().top - (top ?? innerHeight / 4));
  select(row || rows()[0], false);
  shownAddress = location.pathname + location.search;
  settle();
}

const refresh = () => show(location.href, current() && `#${current().id}`);

// A link with data-then stays within the rule, and names the row to be on afterwards.
async function follow(link) {
  if (!link) return;
  const then = link.dataset.then;
  const here = location.href;
  history.pushState(null, "", link.href);
  await show(link.href, then).catch((error) => (history.replaceState(null, "", here), Promise.reject(error)));
  if (link.hash) byId(link.hash.slice(1)).scrollIntoView();
  else if (then) select(current());
  else scrollTo(0, 0);
}

async function send(form) {
  const { decide, version } = byId("bar").dataset;
  try {
    say((await (await ask(decide, { ...form, version })).json()).message);
  } finally {
    await refresh();
  }
}

// By keyboard, a verdict moves on to the next thing of its kind.
async function decideAndAdvance(verdict) {
  const row = current();
  if (!verdict || !row?.querySelector("[data-verdict]")) return;
  await send({ ...row.dataset, verdict });
  if (verdict === "undecided" || current()?.id !== row.id) return;
  if (row.id === "whole") return follow(byId("next") ?? byId("home"));
  if (!current().parentElement.matches(".group")) return move(1);
  const next = current().parentElement.nextElementSibling;
  const wasOpen = current().nextElementSibling;
  const opener = next?.matches(".group") && next.querySelector(".opener");
  if (wasOpen && opener) return follow(opener);
  select(next?.querySelector(".row") ?? next);
}

function move(step) {
  select(rows()[rows().indexOf(current()) + step]);
}

function update() {
  if (!byId("update")) return;
  say("Updating. Learning again can take a few minutes.");
  return send({ update: "folder" });
}

// The row's buttons say which verdict each of these keys gives.
const VERDICT_KEYS = [..."aro123456789"];
const verdictOf = (key) => current()?.querySelector(`[data-key="${key}"]`)?.dataset.verdict;

const KEYS = {
  ...Object.fromEntries(VERDICT_KEYS.map((key) => [key, () => decideAndAdvance(verdictOf(key))])),
  j: () => move(1),
  k: () => move(-1),
  Enter: () => follow(current()?.querySelector(".opener")),
  c: () => decideAndAdvance("undecided"),
  u: () => send({ undo: "last" }),
  n: () => follow(byId("next")),
  p: () => follow(byId("previous")),
  h: () => follow(byId("home") ?? byId("up")),
  w: update,
};

addEventListener("keydown", (event) => {
  // With a keyboard for another script, a key counts by its place.
  const key = /^[ -~]+$/.test(event.key) ? event.key : event.code.replace("Key", "").toLowerCase();
  if (!Object.hasOwn(KEYS, key) || event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "Enter" && event.target.matches("a, button, summary")) return;
  if (event.repeat && key !== "j" && key !== "k") return; // a key held down must not decide a whole list
  event.preventDefault();
  enqueue(KEYS[key]);
});

main.addEventListener("click", (event) => {
  const [row, button, link] = [".row", "button", "a"].map((selector) => event.target.closest(selector));
  if (row && !getSelection().toString()) select(row, false);
  if (button?.dataset.verdict) {
    const verdict = button.ariaPressed === "true" ? "undecided" : button.dataset.verdict;
    enqueue(() => send({ ...row.dataset, verdict }));
  } else if (button?.id === "undo") {
    enqueue(KEYS.u);
  } else if (button?.id === "update") {
    enqueue(update);
  } else if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    enqueue(() => follow(link));
  }
});

addEventListener("popstate", () => {
  if (shownAddress !== location.pathname + location.search) enqueue(() => show(location.href));
});

// The validator goes through the changed sentences in batches, and the reader's own requests go in between.
let isChecking = false;
async function check() {
  isChecking = true;
  try {
    for (let left = Number(byId("bar").dataset.unchecked); left; left = Number(byId("bar").dataset.unchecked)) {
      byId("checking").textContent = `Validating: ${left.toLocaleString("en")} sentences to go; counts may still fall`;
      while (waiting) await queue;
      const { version, check: address } = byId("bar").dataset;
      if (!address) break; // the reader has left the rules
      const { unchecked } = await (await ask(address, { rule: byId("rule")?.dataset.name ?? "" })).json();
      if (version === byId("bar").dataset.version) byId("bar").dataset.unchecked = unchecked;
    }
    enqueue(refresh);
  } catch (error) {
    byId("checking").textContent = "";
    say(error.message, true);
  }
  isChecking = false;
}

function settle() {
  watchTrees(main);
  const [list, chosen] = [byId("rules"), main.querySelector("#rules [aria-current]")];
  const isInView = chosen && chosen.offsetTop >= list.scrollTop && chosen.offsetTop + chosen.offsetHeight <= list.scrollTop + list.clientHeight;
  if (chosen && !isInView) list.scrollTop = chosen.offsetTop - list.clientHeight / 2;
  if (Number(byId("bar").dataset.unchecked) && !isChecking) check();
}

select(rows()[0], false);
settle();
