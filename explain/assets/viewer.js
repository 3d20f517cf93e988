// One model's pieces, stages and buttons. A page may have several side by side.

const overlap = ([start, end], [from, to]) => start < to && from < end;

class Viewer {
  static active; // the one that the keys go to

  constructor() {
    this.root = document.getElementById("viewer").content.firstElementChild.cloneNode(true);
    this.steps = [];
    this.current = 0;
    Viewer.active ??= this;
    this.root.onpointerdown = () => (Viewer.active = this);
    this.root.addEventListener("focusin", () => (Viewer.active = this));
    this.part(".back").onclick = () => this.show(this.current - 1);
    this.part(".next").onclick = () => this.show(this.current + 1);
    this.part("input").oninput = (event) => this.show(event.target.valueAsNumber);
    new ResizeObserver(() => {
      this.fit();
      if (this.steps.length) this.draw();
    }).observe(this.part(".work"));
  }

  part(selector) {
    return this.root.querySelector(selector);
  }

  // A new text opens at the stage that the reader had chosen.
  load({ model, error, tokens, stages }) {
    this.part(".model").textContent = model;
    this.root.setAttribute("aria-label", model);
    this.part(".count").textContent = error ? "" : `${tokens.length} ${tokens.length === 1 ? "id" : "ids"}`;
    this.part(".error").textContent = error;
    this.root.classList.toggle("refused", Boolean(error));
    this.steps = stages.flatMap(stepsOf);
    this.chips = tokens.map((token) => this.chip(token));
    this.part(".pieces").replaceChildren(...this.chips.map((chip) => chip.node));
    this.tabs = stages.map((stage) => this.tab(stage));
    this.part("nav").replaceChildren(...this.tabs.map((tab) => tab.node));
    this.part("input").max = this.steps.length - 1;
    if (error) return;
    this.fit();
    const chosen = this.chosenTitle;
    this.show(this.steps.findIndex((step) => step.stage.title === chosen));
    this.chosenTitle = chosen;
  }

  chip([piece, id, ...span]) {
    const node = element("bdi", "chip", piece || `${id}`);
    node.title = `id ${id}`;
    node.onclick = () => {
      const first = this.steps.findIndex((step) => step.places.some((place) => overlap(span, place)));
      this.show(first < 0 ? Infinity : first);
    };
    return { node, span };
  }

  tab(stage) {
    const node = element("button", "", stage.title);
    node.onclick = () => this.show(this.steps.findIndex((step) => step.stage === stage));
    return { node, stage };
  }

  show(wanted) {
    if (!this.steps.length) return;
    this.current = Math.min(Math.max(wanted, 0), this.steps.length - 1);
    const { stage, index, note, table, listing, places } = this.steps[this.current];
    this.chosenTitle = stage.title;
    if (stage !== this.stage) this.openStage(stage);
    this.part(".note").replaceChildren(...noteNodes(note));
    this.part("table").replaceChildren(...(table ? tableRows(table) : []));
    this.part(".listing").textContent = listing;
    this.part(".position").textContent = `${index + 1} of ${stage.steps.length}`;
    this.part("input").value = this.current;
    this.part("input").setAttribute("aria-valuetext", `${stage.title}, step ${index + 1} of ${stage.steps.length}`);
    // A button that is truly disabled would lose the focus.
    this.part(".back").setAttribute("aria-disabled", this.current === 0);
    this.part(".next").setAttribute("aria-disabled", this.current === this.steps.length - 1);
    for (const { node, span } of this.chips) node.classList.toggle("here", places.some((place) => overlap(span, place)));
    this.draw();
    this.part(".why").scrollTop = 0;
    const here = this.part(".here");
    if (here) reveal(this.part(".pieces"), here, here, 2);
  }

  openStage(stage) {
    this.stage = stage;
    this.part(".about").textContent = stage.about;
    for (const tab of this.tabs) tab.node.setAttribute("aria-current", tab.stage === stage);
  }

  // Measures the room for drawings. To do so at each step would make the browser lay the page out twice.
  fit() {
    const { fontSize, fontFamily } = getComputedStyle(this.part(".board"));
    const room = this.part(".drawing").clientWidth;
    // The board's own height will not do: where the note is below it, that changes with each step.
    const height = this.part(".work").clientHeight * (room < this.root.clientWidth * 0.8 ? 0.8 : 0.4);
    this.space = { room, height, size: parseFloat(fontSize), family: fontFamily };
  }

  draw() {
    const step = this.steps[this.current];
    const [board, drawing, { scene }] = [this.part(".board"), this.part(".drawing"), step];
    if (scene.space !== this.space) Object.assign(scene, { space: this.space, layout: layOut(scene.steps, this.space) });
    drawing.style.fontSize = `${scene.layout.size}px`;
    drawing.replaceChildren(...drawLines(scene.layout.pictures[scene.steps.indexOf(step)], scene.layout));

    if (scene !== this.scene) board.scrollTop = 0;
    this.scene = scene;
    const marked = [...drawing.querySelectorAll(".new, .dropped")];
    if (!marked.length) return;
    const [first, last] = [marked[0], marked.at(-1)];
    reveal(board, first, first, 6);
    reveal(board, first.closest(".line"), first.closest(".line"), 6);
    reveal(board, first.closest(".line"), last.closest(".line"), 6);
  }

  // Returns the first step of the next word, or of this or the last one.
  sceneStart(direction) {
    const starts = this.steps.flatMap((step, at) => (step.scene.steps[0] === step ? [at] : []));
    if (direction > 0) return starts.find((at) => at > this.current) ?? Infinity;
    return starts.findLast((at) => at < this.current) ?? 0;
  }
}

function stepsOf(stage) {
  let scene;
  return stage.steps.map((given, index) => {
    const emptyBars = given.bars.filter(([start, end]) => start === end).map(([start]) => start);
    const columns = JSON.stringify([given.cells, emptyBars]);
    if (scene?.columns !== columns) scene = { columns, steps: [] };
    const step = { ...given, stage, index, scene };
    scene.steps.push(step);
    return step;
  });
}

function openViewers(views) {
  const viewers = views.map(() => new Viewer());
  document.body.classList.add("stepping");
  document.querySelector("main").replaceChildren(...viewers.map((viewer) => viewer.root));
  viewers.forEach((viewer, at) => viewer.load(views[at]));
  return viewers;
}

document.onkeydown = (event) => {
  if (event.altKey || event.metaKey || event.ctrlKey || event.shiftKey || event.target.matches("textarea")) return;
  const viewer = Viewer.active;
  const target = {
    ArrowLeft: () => viewer.current - 1,
    ArrowRight: () => viewer.current + 1,
    PageUp: () => viewer.sceneStart(-1),
    PageDown: () => viewer.sceneStart(1),
    Home: () => 0,
    End: () => Infinity,
  }[event.key];
  if (!target) return;
  event.preventDefault();
  viewer.show(target());
};
