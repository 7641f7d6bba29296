// A filter hides every element whose data attribute of the filter's name lacks the chosen value.
const filters = [...document.querySelectorAll("select[data-filter]")];
function applyFilters() {
  for (const element of document.querySelectorAll(filters.map((f) => `[data-${f.dataset.filter}]`).join())) {
    element.hidden = filters.some((filter) => {
      const values = element.dataset[filter.dataset.filter];
      return filter.value && values !== undefined && !values.split("\t").includes(filter.value);
    });
  }
  const shown = [...document.querySelectorAll(".item:not([hidden])")];
  document.getElementById("shown").textContent = `${shown.length} shown`;
  for (const item of shown.slice(0, 5)) item.open = true;
}
for (const filter of filters) filter.addEventListener("change", applyFilters);

// A long sentence scrolls; start where its marked words are.
const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (!isIntersecting) continue;
    const mark = target.querySelector("rect");
    if (mark) target.scrollLeft = mark.x.baseVal.value - target.clientWidth / 2;
    watcher.unobserve(target);
  }
});
for (const box of document.querySelectorAll(".wide")) watcher.observe(box);
