// The behaviour of the components in parts.html. The address holds the state: ?FILTER=VALUE#CARD.
const OPENED_BY_FILTER = 5; // cards, so that a new choice shows some trees at once
const TREE_MARGIN = 40; // pixels kept in view beside the outermost words of interest
const COPIED_MS = 1500;
// In a notebook the page is a frame without an address of its own.
const isFramed = location.protocol === "about:";
const FRAME_HEIGHT = 720; // pixels at most, so that a long report scrolls and the next cell stays near
const filters = [...document.querySelectorAll("select[data-filter]")];

// A filter hides every element whose data attribute of the filter's name lacks the chosen value.
function applyFilters() {
  if (!filters.length) return;
  const chosen = filters.filter((filter) => filter.value);
  const filterable = filters.map((filter) => `[data-${filter.dataset.filter}]`).join();
  for (const element of document.querySelectorAll(filterable)) {
    element.hidden = chosen.some((filter) => {
      const values = element.dataset[filter.dataset.filter];
      return values !== undefined && !values.split("\t").includes(filter.value);
    });
  }
  const shown = [...document.querySelectorAll(".item:not([hidden])")];
  const count = document.querySelectorAll(".item").length;
  document.getElementById("shown").textContent = chosen.length ? `${shown.length} of ${count} shown` : "";
  if (chosen.length) for (const item of shown.slice(0, OPENED_BY_FILTER)) item.open = true;
  for (const filter of chosen) {
    for (const box of document.querySelectorAll(`[data-opened-by=${filter.dataset.filter}]`)) box.open = true;
  }
}

function addressWithFilters() {
  const address = new URL(location.href);
  for (const filter of filters) {
    if (filter.value) address.searchParams.set(filter.dataset.filter, filter.value);
    else address.searchParams.delete(filter.dataset.filter);
  }
  return address;
}

function followAddress() {
  const query = new URLSearchParams(location.search);
  for (const filter of filters) {
    filter.value = query.get(filter.dataset.filter) ?? "";
    if (filter.selectedIndex < 0) filter.value = ""; // the link is to an earlier version of the page
  }
  applyFilters();
  const target = location.hash && document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (!target) return;
  if (target.closest("[hidden]")) {
    for (const filter of filters) filter.value = "";
    history.replaceState(null, "", addressWithFilters());
    applyFilters();
  }
  reveal(target);
}

function reveal(target) {
  for (let box = target.closest("details"); box; box = box.parentElement.closest("details")) box.open = true;
  if (isFramed) scrollBy(0, target.getBoundingClientRect().top - parseFloat(getComputedStyle(target).scrollMarginTop));
  else target.scrollIntoView();
}

if (isFramed) {
  // A link would be taken as one to the notebook, and load that into the frame.
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (!link) return;
    event.preventDefault();
    const target = document.getElementById(decodeURIComponent(link.getAttribute("href").slice(1)));
    if (target?.closest("[hidden]")) for (const filter of filters) filter.value = "";
    applyFilters();
    if (target) reveal(target);
  });
  new ResizeObserver(() => {
    const height = Math.ceil(document.documentElement.getBoundingClientRect().height);
    if (height && frameElement) frameElement.style.height = `${Math.min(height, FRAME_HEIGHT)}px`;
  }).observe(document.documentElement);
}

for (const filter of filters) {
  filter.addEventListener("change", () => {
    applyFilters();
    if (isFramed) return;
    const address = addressWithFilters();
    address.hash = "";
    history.pushState(null, "", address);
  });
}
addEventListener("popstate", followAddress); // Back, Forward, and a click on a link within the page
addEventListener("pageshow", followAddress); // after the browser has restored the menus as they were

// The command is selected as well, for a browser that refuses a page the clipboard.
addEventListener("click", async ({ target: button }) => {
  if (!button.matches("[data-copy]")) return;
  const command = button.previousElementSibling;
  getSelection().selectAllChildren(command);
  try {
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), COPIED_MS);
});

// A tree that is wider than its box starts at its words of interest: all if they fit, else the first.
function scrollToFocus(box) {
  const places = box.dataset.focus.split(" ").map(Number);
  const [left, right] = [Math.min(...places), Math.max(...places)];
  const focus = right - left + 2 * TREE_MARGIN <= box.clientWidth ? (left + right) / 2 : places[0];
  const treeLeft = box.firstElementChild.getBoundingClientRect().left - box.getBoundingClientRect().left;
  box.scrollLeft += treeLeft + focus - box.clientWidth / 2;
}

// A tree in a closed card has no size yet, so each is scrolled when it first comes near the screen.
const treeWatcher = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      scrollToFocus(target);
      treeWatcher.unobserve(target);
    }
  },
  { rootMargin: "100%" },
);

// A page that adds trees later calls this on the new part.
function watchTrees(root) {
  for (const box of root.querySelectorAll("[data-focus]")) treeWatcher.observe(box);
}
watchTrees(document);
