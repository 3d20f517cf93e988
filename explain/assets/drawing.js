// One step's picture: lines of cells, with the bars under them.

function drawLines({ columns, slots }, { widths, lines }) {
  return lines.map(([from, to]) => {
    const line = element("div", "line", ...columns.slice(from, to).map((cell) => element("bdi", "cell", cell)));
    line.style.gridTemplateColumns = widths.slice(from, to).map((width) => `${width}px`).join(" ");
    const rows = [];
    for (const slot of slots) {
      const [start, end] = [Math.max(slot.start, from), Math.min(slot.end, to)];
      if (start >= end) continue;
      // Each takes the first row where it has room.
      let row = slot.row ?? 0;
      while (rows[row]?.some((other) => other.start < end && start < other.end)) row++;
      (rows[row] ??= []).push({ start, end });
      const isWhole = start === slot.start && end === slot.end;
      const hasDetail = isWhole || start === startOfDetail(slot, widths, lines);
      const bars = slot.bars.map((bar) => drawBar(bar, slot, start, end, columns, hasDetail));
      const drawn = bars.length > 1 ? element("div", "slot", ...bars) : bars[0];
      drawn.style.gridArea = `${row + 2} / ${start - from + 1} / auto / span ${end - start}`;
      line.append(drawn);
    }
    return line;
  });
}

// Of a bar's parts, the widest gets its number, if that fits there. Returns where the part starts.
function startOfDetail(slot, widths, lines) {
  const parts = lines.map(([from, to]) => [Math.max(slot.start, from), Math.min(slot.end, to)]);
  const rooms = parts.map(([start, end]) => sum(widths.slice(start, end)));
  const widest = Math.max(...rooms);
  return widest >= slot.detailWidth ? parts[rooms.indexOf(widest)][0] : null;
}

// A bar that runs over the end of a line is drawn in parts, each open towards the next.
function drawBar({ label, look, detail }, slot, start, end, columns, hasDetail) {
  const [opensLeft, opensRight] = [slot.start < start, end < slot.end];
  let text = label;
  if (opensLeft || opensRight) {
    const own = columns.slice(slot.start, slot.end).join("");
    const prefix = opensLeft ? "" : label.slice(0, label.length - own.length);
    // Without the dots, a part would read as a shorter piece with this one's number.
    const [before, after] = [opensLeft, opensRight].map((opens) => (opens && (detail || slot.lost) ? "…" : ""));
    if (label.endsWith(own)) text = before + prefix + columns.slice(start, end).join("") + after;
    else if (opensLeft) text = "…";
  }
  const bar = element("bdi", `bar ${look}`, text);
  bar.classList.toggle("opens-left", opensLeft);
  bar.classList.toggle("opens-right", opensRight);
  if (detail && hasDetail) bar.append(element("small", "", detail));
  return bar;
}

function tableRows({ headings, rows, leftOut }) {
  const head = element("tr", "", ...headings.map((heading) => element("th", "", heading)));
  const body = rows.map(([name, values, wins]) => {
    const cells = [element("td", "", ...noteNodes(name)), ...values.map((value) => element("td", "", value))];
    return element("tr", wins ? "wins" : "", ...cells);
  });
  return [head, ...body, ...(leftOut ? [element("caption", "quiet", `and ${leftOut} more`)] : [])];
}
