"use strict";
const byId = (id) => document.getElementById(id);
const stages = JSON.parse(byId("data").textContent);
const steps = stages.flatMap((stage) => stage.steps.map((step, index) => ({ ...step, stage, index })));
let current = 0;

// The user's text only ever goes in as textContent.
function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// Cuts a step wherever no bar crosses, so that a long text can wrap.
// A bar of no width, such as an added prefix, gets a group of its own.
function groups(cells, bars) {
  const found = [];
  for (let from = 0, to; from <= cells.length; from = to) {
    for (const bar of bars) {
      if (bar.start === from && bar.end === from) found.push({ from, cells: [" "], bars: [bar] });
    }
    to = from + 1;
    const crosses = (bar) => bar.start < to && to < bar.end;
    while (bars.some(crosses)) to++;
    const own = bars.filter((bar) => from <= bar.start && bar.start < Math.min(to, bar.end));
    if (from < cells.length) found.push({ from, cells: cells.slice(from, to), bars: own });
  }
  return found;
}

// Each bar takes the first row where it has room.
function draw({ from, cells, bars }) {
  const group = element("div", "", "group");
  group.append(...cells.map((cell) => element("div", cell, "cell")));
  const rows = [];
  for (const { start, end, label, look, detail } of bars) {
    let row = 0;
    while (rows[row]?.some((other) => other.start < end && start < other.end)) row++;
    (rows[row] ??= []).push({ start, end });
    const bar = element("div", label, `bar ${look}`);
    if (detail) bar.append(element("small", detail));
    bar.style.gridArea = `${row + 2} / ${start - from + 1} / auto / span ${end - start || 1}`;
    group.append(bar);
  }
  return group;
}

function show(wanted) {
  current = Math.min(Math.max(wanted, 0), steps.length - 1);
  const { cells, bars, note, stage, index } = steps[current];
  byId("about").textContent = stage.about;
  byId("note").textContent = note;
  byId("position").textContent = `${stage.title}, step ${index + 1} of ${stage.steps.length}`;
  const named = bars.map(([start, end, label, look, detail]) => ({ start, end, label, look, detail }));
  byId("drawing").replaceChildren(...groups(cells, named).map(draw));
  byId("drawing").querySelector(".new")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  byId("back").disabled = current === 0;
  byId("next").disabled = current === steps.length - 1;
  tabs.forEach((tab, i) => tab.setAttribute("aria-current", stages[i] === stage));
}

const tabs = stages.map((stage) => {
  const tab = element("button", stage.title);
  tab.onclick = () => show(steps.findIndex((step) => step.stage === stage));
  return tab;
});
byId("stages").append(...tabs);
byId("back").onclick = () => show(current - 1);
byId("next").onclick = () => show(current + 1);
document.onkeydown = (event) => {
  const target = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: Infinity }[event.key];
  if (target === undefined || event.altKey || event.metaKey) return;
  event.preventDefault();
  show(target);
};
show(0);
