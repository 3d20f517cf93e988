// Clicks through all steps. Returns the stages that it met, and all that a reader could not see.
async () => {
  for (const _ of [1, 2]) await new Promise(requestAnimationFrame); // for the page to meet a new size
  const one = (selector) => document.querySelector(selector);

  // Whether the whole element lies in the window, and in each box that clips it.
  function isInView(element) {
    const own = element.getBoundingClientRect();
    const boxes = [{ left: 0, top: 0, right: innerWidth, bottom: innerHeight }];
    for (let box = element.parentElement; box; box = box.parentElement) {
      if (box.matches("main, .work, .board, .why")) boxes.push(box.getBoundingClientRect());
    }
    const holds = (box) =>
      box.left <= own.left + 1 && own.right - 1 <= box.right && box.top <= own.top + 1 && own.bottom - 1 <= box.bottom;
    return own.width > 0 && own.height > 0 && boxes.every(holds) && element.scrollHeight <= element.clientHeight + 1;
  }

  const stages = [];
  const faults = [];
  let steps = 0;
  for (let isLast = false; !isLast; steps++) {
    const stage = one("nav [aria-current=true]").textContent;
    if (stages.at(-1) !== stage) stages.push(stage);
    const fault = (what) => faults.push(`${stage}, ${one(".position").textContent}: ${what}`);
    const wanted = [".note", ".drawing :is(.new, .dropped)", ".back", ".next", "nav [aria-current=true]", ".legend"];
    for (const selector of one("tr") ? [...wanted, "table"] : wanted) {
      if (!one(selector) || !isInView(one(selector))) fault(`${selector} is not in view`);
    }
    for (const selector of ["html", "main", ".board", ".why"]) {
      if (one(selector).scrollWidth > one(selector).clientWidth) fault(`${selector} is too wide`);
    }
    for (const number of document.querySelectorAll(".bar small")) {
      const range = document.createRange();
      range.selectNodeContents(number);
      if (range.getClientRects().length > 1) fault(`${number.textContent} is broken over lines`);
    }
    isLast = one(".next").getAttribute("aria-disabled") === "true";
    one(".next").click();
  }
  return { stages, steps, faults };
}
