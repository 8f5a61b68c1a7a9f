// The numbers on screen, by the name of what shows them.

const SCREEN = "screen";
const MAX_SCREEN_NUMBERS = 100;
const MAX_PAINTED_TEXTS = 200;
// With the word before it, if any. A comma may part thousands, and a minus counts only where it is no dash.
const SHOWN_NUMBER = /(?:(\p{L}+)[^\p{L}\d]*?)?((?<![\p{L}\d])[-−]\p{Sc}?)?(\d{1,3}(?:,\d{3})+(?!\d)|\d+)(\.\d+)?/gu;
// The digits of a code or a secret could not be scrubbed once they are numbers.
const CODE = /(?:token|secret|password|api[_-]?key)\W?\s?[=:]\s?\S{8,}|bearer\s\S{8,}|:\/\/\S+|(?<![\w-])(?:(?=[\w-]{16})[\d_-]*[a-z]|(?=[\w-]{10})[\w-]{0,15}\d[_-]*[a-z][\w-]{0,15}\d)[\w-]*/gi;
// By canvas, the texts of the last frame in which it was given any.
const painted = new Map();

function notePainted([text, x, y]) {
  if (painted.get(this.canvas)?.frame !== drawing.frame) {
    if (!this.canvas.isConnected) return;
    painted.set(this.canvas, { frame: drawing.frame, texts: [] });
  }
  const { texts } = painted.get(this.canvas);
  if (texts.length >= MAX_PAINTED_TEXTS || isObject(text) || isObject(x) || isObject(y)) return;
  const words = String(text);
  // An outline or a shadow is the same text again.
  if (texts.at(-1)?.text === words) texts.pop();
  texts.push({ text: words, x, y, transform: this.getTransform(), font: this.font, align: this.textAlign, baseline: this.textBaseline });
}

function noteWiped([, , width, height]) {
  const isStale = painted.size && painted.get(this.canvas)?.frame < drawing.frame;
  if (isStale && width * devicePixelRatio >= this.canvas.clientWidth / 2 && height * devicePixelRatio >= this.canvas.clientHeight / 2) painted.delete(this.canvas);
}

if (!options.timed) {
  for (const name of ["fillText", "strokeText"]) wrap(CanvasRenderingContext2D.prototype, name, notePainted);
  for (const name of ["clearRect", "fillRect"]) wrap(CanvasRenderingContext2D.prototype, name, noteWiped);
}

// What the game has written on its own canvases, with no framework.
function paintedTexts() {
  for (const canvas of painted.keys()) if (!canvas.isConnected) painted.delete(canvas);
  return [...painted].filter(([canvas]) => isShown(canvas)).flatMap(([canvas, { texts }]) => texts.map((text) => ({ ...text, canvas })));
}

// Each text that has a digit, with the name of what shows it, and a name to use if its words give none.
function numberedTexts() {
  const hasDigit = (text) => typeof text === "string" && /\d/.test(text);
  const found = [];
  const elements = [...document.querySelectorAll("body :not(script, style, textarea)")].slice(0, MAX_ELEMENTS);
  for (const element of elements.filter((each) => hasDigit(ownText(each)) && isShown(each))) {
    const around = element.closest("[id], [class]");
    found.push([ownText(element), element.id || element.classList[0], around?.id || around?.classList[0] || element.localName]);
  }
  for (const { stage, object } of stageObjects()) {
    const text = quietly(() => stage.text(object));
    if (hasDigit(text)) found.push([text, quietly(() => stage.textName(object)), "text"]);
  }
  return found.concat(paintedTexts().filter(({ text }) => hasDigit(text)).map(({ text }) => [text, "", "text"]));
}

// A later number of one name is `score_2`, and so on.
function screenNumbers() {
  const numbers = Object.create(null);
  const counts = new Map();
  let room = MAX_SCREEN_NUMBERS;
  for (const [text, name, otherwise] of numberedTexts()) {
    let label = otherwise;
    for (const [, word, minus, whole, fraction = ""] of text.replace(CODE, " ").matchAll(SHOWN_NUMBER)) {
      if (room-- <= 0) return numbers;
      label = word ?? label;
      const key = (name || label).replace(/[^\p{L}\d]+/gu, "_");
      counts.set(key, (counts.get(key) ?? 0) + 1);
      numbers[counts.get(key) > 1 ? `${key}_${counts.get(key)}` : key] = Number((minus ? "-" : "") + whole.replaceAll(",", "") + fraction);
    }
  }
  return numbers;
}
