// The page of `explain --serve`, which asks its server about each new text.

const viewers = openViewers(data.views);
const [field, length, trouble] = ["text", "length", "trouble"].map((id) => document.getElementById(id));
let explained = (field.value = data.text);
let isAsking = false;

function setTrouble(message) {
  trouble.textContent = message;
  document.body.classList.toggle("stale", Boolean(message));
}

async function ask(text) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ text }) };
  try {
    return await (await fetch("/explain", request)).json();
  } catch {
    return { error: "The server does not answer. Start tokenmirror explain --serve again, and type on." };
  }
}

// One request at a time, so that replies cannot overtake each other, and quick typing makes no queue.
async function update() {
  const text = field.value;
  const count = [...text].length;
  length.textContent = `${count} / ${data.longestText}`;
  if (count > data.longestText) {
    return setTrouble(`The text has ${count} characters; explain takes at most ${data.longestText}.`);
  }
  if (text === explained) return setTrouble("");
  if (isAsking) return;
  isAsking = true;
  document.body.setAttribute("aria-busy", true);
  const { views, error } = await ask(text);
  isAsking = false;
  document.body.removeAttribute("aria-busy");
  if (field.value !== text) return update();
  if (error) return setTrouble(error);
  // A server that was started anew may have other models.
  if (views.length !== viewers.length) return location.reload();
  explained = text;
  setTrouble("");
  viewers.forEach((viewer, at) => viewer.load(views[at]));
}

field.oninput = update;
field.addEventListener("keydown", (event) => event.key === "Escape" && !event.isComposing && field.blur());
update();
