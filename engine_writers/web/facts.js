// How the facts of a thing in view are spelled, whatever draws it.

const LONGEST_FACT = 2000;
// Some frameworks name what they make by chance or by a count.
const MADE_UP_NAME = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|pixiid_\d+/gi;
// What the reading in progress has cost, in microseconds.
const effort = { work: 0 };
const WORDS_A_MICROSECOND = 200;

function digestOfWords(words) {
  let digest = words.length;
  for (let at = 0; at < words.length; at++) digest = mixedIn(digest, words[at]);
  effort.work += words.length / WORDS_A_MICROSECOND;
  return (digest >>> 0).toString(16).padStart(8, "0");
}

const digestOfNumbers = (numbers) => digestOfWords(new Int32Array(Float32Array.from(numbers).buffer));
const digestOfText = (text) => digestOfWords(new TextEncoder().encode(text));
const numbersIn = (values) => Object.values(values ?? {}).flat().filter((value) => typeof value === "number");
const hexColour = (number) => (typeof number === "number" ? `#${number.toString(16).padStart(6, "0")}` : number);

// The same in each launch, though the port and a blob's address are not.
function fileAt(address) {
  if (typeof address !== "string") return "";
  if (address.startsWith("data:")) return `data ${digestOfText(address)}`;
  if (address.startsWith("blob:")) return "blob";
  const file = address.startsWith(`${SITE}/`) ? quietly(() => decodeURIComponent(new URL(address).pathname.slice(1)), address) : address;
  return file.replace(MADE_UP_NAME, "");
}

function placedBy({ a, b, c, d, tx, ty }) {
  const across = Math.hypot(a, b);
  return { position: [tx, ty], rotation: Math.atan2(b, a), scale: [across, across ? (a * d - b * c) / across : Math.hypot(c, d)] };
}

const opacityOf = (object, parentKey) => (object ? (object.alpha ?? 1) * opacityOf(object[parentKey], parentKey) : 1);

// Undefined for what does not apply.
function asFact(value) {
  if (Array.isArray(value)) return value.map((part) => (Number.isFinite(part) ? part : 0));
  return typeof value === "string" ? value.replaceAll(SITE, "").slice(0, LONGEST_FACT).toWellFormed() : scalarOf(value);
}
