// Puts chance under the writer's control, and counts the random numbers that the game draws.

let dice = options.seed;
// How many it has drawn since the last frame began, and a digest of those counts for all frames before.
const draws = { count: 0, digest: 0, frame: 0 };

const mixedIn = (digest, number) => Math.imul(((digest << 5) | (digest >>> 27)) ^ number, 0x9e3779b1);
const extraDraws = () => (draws.frame >= options.extraDrawsFrom ? options.extraDraws : 0);

Math.random = () => {
  draws.count++;
  dice = (dice + 0x9e3779b9) | 0;
  const thrown = dice ^ Math.imul(extraDraws(), 0x632be5ab);
  let mixed = Math.imul(thrown ^ (thrown >>> 16), 0x21f0aaad);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
  return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
};

// Anew each frame, so that a tape meets the same dice whatever happened between frames.
function shakeDice(frame) {
  dice = Math.imul(options.seed, 1000003) + Math.imul(frame, 0x2c1b3c6d);
  if (draws.count) draws.digest = mixedIn(mixedIn(draws.digest, frame), draws.count);
  draws.count = 0;
}

// For a framework's own generator, all of whose numbers come from that method.
const countedGenerators = new WeakSet();
function countDrawsOf(prototype, name) {
  const draw = prototype?.[name];
  if (!draw || countedGenerators.has(prototype) || !(options.compared || options.extraDraws)) return;
  countedGenerators.add(prototype);
  prototype[name] = function (...args) {
    draws.count++;
    for (let extra = extraDraws(); extra > 0; extra--) draw.apply(this, args);
    return draw.apply(this, args);
  };
}
