// Where the cells of a scene go. A scene is the steps in a row that have the same cells, and they
// share one layout so that nothing jumps between them. Lengths are in pixels.

const GAP = 3;
const SMALLEST_DETAIL = 14;
// These are in units of the drawing's font size, and follow the style sheet.
const [DETAIL_SIZE, CELL_HEIGHT, ROW_HEIGHT] = [0.75, 1.5, 2.8];
const MOST_ZOOM = 1.7;
const ruler = document.createElement("canvas").getContext("2d");

// A bar of no width, such as an added prefix, gets an empty column of its own.
function withColumns({ cells, bars }) {
  const named = bars.map(([start, end, label, look, detail, row]) => ({ start, end, label, look, detail, row }));
  const inserted = [...new Set(named.filter((bar) => bar.start === bar.end).map((bar) => bar.start))];
  const before = (place) => inserted.filter((other) => other < place).length;
  const columns = [...cells];
  for (const place of inserted.sort((a, b) => b - a)) columns.splice(place, 0, "");

  // Bars that stand for the same characters, as the bytes of one do, share a slot side by side.
  const slots = [];
  for (const bar of named) {
    const isEmpty = bar.start === bar.end;
    const start = bar.start + before(isEmpty ? bar.start : bar.start + 1);
    const end = isEmpty ? start + 1 : bar.end + before(bar.end);
    const last = slots.at(-1);
    const lost = bar.look === "tried";
    if (last?.start === start && last.end === end && last.lost === lost && bar.row === null) last.bars.push(bar);
    else slots.push({ start, end, lost, row: bar.row, bars: [bar] });
  }
  return { columns, slots };
}

function columnWidths(pictures, size, family, isShort) {
  const known = new Map();
  ruler.font = `100px ${family}`;
  const width = (text, at) => {
    if (!known.has(text)) known.set(text, ruler.measureText(text).width / 100);
    return known.get(text) * at;
  };
  const small = Math.max(size * DETAIL_SIZE, SMALLEST_DETAIL);
  const edges = size * 0.3 + 5 + GAP;
  const barWidth = (bar) => Math.max(width(bar.label, size), width(bar.detail, small)) + edges;

  const widths = pictures[0].columns.map((cell) => Math.max(width(cell, size), isShort ? size * 1.3 : 0) + GAP);
  const slots = pictures.flatMap((picture) => picture.slots).sort((a, b) => a.end - a.start - (b.end - b.start));
  for (const slot of slots) {
    const { start, end, bars } = slot;
    slot.detailWidth = sum(bars.map((bar) => width(bar.detail, small) + edges));
    const lacking = sum(bars.map(barWidth)) - sum(widths.slice(start, end));
    for (let at = start; lacking > 0 && at < end; at++) widths[at] += lacking / (end - start);
  }
  return widths;
}

// A line ends where no bar of the scene's result crosses, unless that would leave it half empty.
function lineSpans(widths, slots, room) {
  const crossed = new Set();
  for (const { start, end, lost } of slots) {
    for (let at = start + 1; !lost && at < end; at++) crossed.add(at);
  }
  const lines = [];
  for (let start = 0, end; start < widths.length; start = end) {
    let used = widths[start];
    for (end = start + 1; end < widths.length && used + widths[end] <= room; end++) used += widths[end];
    let clean = end;
    while (crossed.has(clean)) clean--;
    if (clean - start >= (end - start) / 2) end = clean;
    lines.push([start, end]);
  }
  return lines;
}

// A short scene gets the largest type at which it fits on one line of the board, for a class to read.
function layOut(steps, { room, height, size: smallest, family }) {
  const pictures = steps.map(withColumns);
  const isShort = pictures[0].columns.length <= 40;
  const measure = (size) => columnWidths(pictures, size, family, isShort);
  let size = smallest;
  if (isShort) {
    const byWidth = (smallest * room) / sum(measure(smallest));
    const byHeight = height / (CELL_HEIGHT + ROW_HEIGHT * Math.max(...pictures.map(depth)));
    size = Math.max(smallest, Math.floor(Math.min(byWidth, byHeight, smallest * MOST_ZOOM)));
  }
  const widths = measure(size).map((width) => Math.min(width, room));
  return { pictures, size, widths, lines: lineSpans(widths, pictures.at(-1).slots, room) };
}

// The most bars that lie under one cell.
function depth({ columns, slots }) {
  return Math.max(0, ...columns.map((_, at) => slots.filter(({ start, end }) => start <= at && at < end).length));
}

function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}
