const data = JSON.parse(document.getElementById("data").textContent);

// Users' and models' text only ever goes in as text nodes, through `append`.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

// In a note, a quote is a list of one text. <bdi> keeps its direction from reordering its neighbours.
function noteNodes(note) {
  return note.map((part) => (Array.isArray(part) ? element("bdi", "quote", part[0]) : part));
}

// Scrolls one box as little as shows the elements from `first` to `last`, unless it has no room for them.
// `scrollIntoView` would also scroll the notebook around the page.
function reveal(box, first, last, margin) {
  const top = box.getBoundingClientRect().top + box.clientTop;
  const below = last.getBoundingClientRect().bottom + margin - top - box.clientHeight;
  const above = first.getBoundingClientRect().top - margin - top;
  if (below <= above) box.scrollTop += Math.min(Math.max(below, 0), above);
}
