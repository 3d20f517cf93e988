"use strict";
const byId = (id) => document.getElementById(id);
const stages = JSON.parse(byId("data").textContent);
const steps = stages.flatMap((stage) => stage.steps.map((step, index) => ({ ...step, stage, index })));
let current = 0;

// The user's text only ever goes in as textContent.
function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// Each bar takes the first row where it has room. One of no width, such as an added prefix, gets a cell.
function barElements(bars) {
  const rows = [];
  return bars.map(([start, end, label, look, detail]) => {
    const stop = Math.max(end, start + 1);
    let row = rows.findIndex((taken) => taken.every(([from, to]) => to <= start || stop <= from));
    if (row < 0) row = rows.push([]) - 1;
    rows[row].push([start, stop]);
    const bar = element("div", label, `bar ${look}`);
    if (detail) bar.append(element("small", detail));
    bar.style.gridArea = `${row + 2} / ${start + 1} / auto / ${stop + 1}`;
    return bar;
  });
}

function show(wanted) {
  current = Math.min(Math.max(wanted, 0), steps.length - 1);
  const { cells, bars, note, stage, index } = steps[current];
  byId("about").textContent = stage.about;
  byId("note").textContent = note;
  byId("position").textContent = `${stage.title}, step ${index + 1} of ${stage.steps.length}`;
  byId("drawing").replaceChildren(...cells.map((c) => element("div", c, "cell")), ...barElements(bars));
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
