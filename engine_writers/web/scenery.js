// The things in view: the page's elements, the frameworks' objects, and what is painted on a plain canvas.
//
// Each is found as the `key` that it is known by, its `facts`, and a way to `describe` it when it first comes.

const MAX_THINGS = 3000;
// A larger canvas is scaled down before its pixels are read.
const MAX_PIXELS = 2 ** 20;
const WORK_AN_ELEMENT = 40;
const WORK_AN_OBJECT = 15;
const SHOWS_BY_ITSELF = "canvas, img, video, iframe, input, select, textarea, progress, meter";
const NO_COLOUR = /^rgba\(.*, 0\)$/;
const easel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
const thingsTold = new Map();
const canvasNumbers = new WeakMap();
let thingsNumbered = 0;

const isPlainCanvas = (canvas) => !liveStages().some((stage) => stage.canvas() === canvas);
// WebGL must then draw the frame that is read.
const comparesWebglPixels = () => options.compared && contexts.keys().some((canvas) => canvas.isConnected && isPlainCanvas(canvas));

function digestOfPixels(canvas) {
  const shrink = Math.max(1, Math.sqrt((canvas.width * canvas.height) / MAX_PIXELS));
  const [width, height] = [canvas.width, canvas.height].map((length) => Math.ceil(length / shrink));
  Object.assign(easel.canvas, { width, height });
  easel.drawImage(canvas, 0, 0, width, height);
  return `pixels ${digestOfWords(new Int32Array(easel.getImageData(0, 0, width, height).data.buffer))}`;
}

function imageOf(element, style) {
  // It may have no size, or show another site's picture.
  if (element.localName === "canvas") return isPlainCanvas(element) ? quietly(() => digestOfPixels(element), "") : "";
  if (element instanceof SVGPathElement) return `path ${digestOfText(element.getAttribute("d") ?? "")}`;
  if (element.matches("img, video")) return fileAt(element.currentSrc || element.src);
  return style.backgroundImage === "none" ? "" : style.backgroundImage.replace(/url\("(.*?)"\)/g, (_, address) => fileAt(address));
}

// Null for one that draws nothing.
function elementFacts(element, style, { opacity, rotation }) {
  const [text, image] = [ownText(element).replace(/\s+/g, " "), imageOf(element, style)];
  const isShape = element instanceof SVGGeometryElement;
  const border = /[1-9]/.test(style.borderWidth) ? `${style.borderWidth} ${style.borderColor}` : "";
  const shadow = style.boxShadow === "none" ? "" : style.boxShadow;
  const isDrawn = text || image || isShape || border || shadow || !NO_COLOUR.test(style.backgroundColor) || element.matches(SHOWS_BY_ITSELF);
  if (!isDrawn || style.visibility !== "visible") return null;
  const { x, y, width, height } = element.getBoundingClientRect();
  if (!text && !(width && height)) return null;
  return {
    position: [x, y],
    size: [width, height],
    rotation,
    opacity,
    order: Number(style.zIndex) || 0,
    colour: isShape ? `${style.fill} ${style.stroke}` : text && style.color,
    background: style.backgroundColor,
    border,
    shadow,
    filter: style.filter,
    image,
    frame: image && style.backgroundPosition,
    text,
    font: text && `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`,
    value: element.matches("input, select, textarea, progress, meter") ? element.value : undefined,
    disabled: element.matches(DISABLED),
    pressed: element.matches(":checked, [aria-pressed=true]"),
  };
}

function turnOf({ transform }) {
  if (transform === "none") return 0;
  const { a, b } = new DOMMatrix(transform);
  return Math.atan2(b, a);
}

function* elementThings(element, above) {
  effort.work += WORK_AN_ELEMENT;
  const style = getComputedStyle(element);
  if (style.display === "none" || style.opacity === "0") return;
  const own = { opacity: above.opacity * style.opacity, rotation: above.rotation + quietly(() => turnOf(style), 0) };
  const facts = element.checkVisibility() && elementFacts(element, style, own);
  if (facts) yield { key: element, facts, describe: () => [pathOf(element), element.localName, ""] };
  if (element.matches(WITH_FALLBACK)) return;
  for (const child of [...(element.shadowRoot?.children ?? []), ...element.children]) yield* elementThings(child, own);
}

function* stageThings(objects, holderOf) {
  for (const { stage, object, path } of objects) {
    effort.work += WORK_AN_OBJECT;
    const found = quietly(() => stage.facts(object));
    if (!found) continue;
    const { kind, ...facts } = found;
    yield { key: object, facts, describe: () => [path.replace(MADE_UP_NAME, kind), kind, holderOf(object)] };
  }
}

// A painted text is the same one for as long as only its digits change.
function* paintedThings() {
  const twins = new Map();
  for (const { canvas, text, x, y, transform, font } of paintedTexts().filter((each) => each.text.trim() && isPlainCanvas(each.canvas))) {
    if (!canvasNumbers.has(canvas)) canvasNumbers.set(canvas, ++thingsNumbered);
    const wording = text.replace(/[^\p{L}]+/gu, " ").trim().slice(0, LONGEST_SCORE).toWellFormed() || "text";
    const name = `${canvasNumbers.get(canvas)} ${wording}`;
    twins.set(name, (twins.get(name) ?? 0) + 1);
    const place = transform.transformPoint({ x: Number(x), y: Number(y) });
    yield { key: `${name} ${twins.get(name)}`, facts: { text, position: [place.x, place.y], font }, describe: () => [`${pathOf(canvas)}/${wording}`, "text", ""] };
  }
}

const isSameFact = (a, b) => a === b || (Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((part, at) => part === b[at]));

// Brings `known` up to the facts, and returns those that are new. One that no longer applies is null.
function newFacts(facts, known) {
  const news = {};
  for (const name of Object.keys({ ...known, ...facts })) {
    const fact = asFact(facts[name]) ?? (name in known ? null : undefined);
    if (!isSameFact(fact, known[name])) known[name] = news[name] = fact;
  }
  return news;
}

// `holderOf` gives the key of the holder that an object is, or else lies in.
function sceneryChange(holderOf) {
  const objects = stageObjects();
  const sources = [paintedThings(), elementThings(document.documentElement, { opacity: 1, rotation: 0 }), stageThings(objects, holderOf)];
  const things = sources.values().flatMap((source) => source).take(MAX_THINGS + 1).toArray();
  const change = { gone: [], came: {}, set: {}, is_whole: things.length <= MAX_THINGS && objects.length < MAX_OBJECTS };
  const inView = new Map(things.slice(0, MAX_THINGS).map((thing) => [thing.key, thing]));
  for (const [key, { number }] of thingsTold) if (!inView.has(key) && thingsTold.delete(key)) change.gone.push(number);
  for (const [key, { facts, describe }] of inView) {
    if (!thingsTold.has(key)) {
      thingsTold.set(key, { number: ++thingsNumbered, known: {} });
      change.came[thingsNumbered] = describe().map((words) => String(words).toWellFormed());
    }
    const { number, known } = thingsTold.get(key);
    const news = newFacts(facts, known);
    if (Object.keys(news).length) change.set[number] = news;
  }
  return change;
}
