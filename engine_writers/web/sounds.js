// The sounds that begin to play, from audio elements and from Web Audio.

const SILENT_DB = -80;
const CONCERT_PITCH = 440;
const SAMPLES_READ = 256;
const MAX_SOUNDS = 500;
const MAX_AUDIO_NODES = 32;
// Of downloaded bytes, and of the buffers that were decoded from them.
const soundFiles = new WeakMap();
const nextNodes = new WeakMap();
// A parameter's own value follows the audio clock, which does not repeat. This is the last that was set, or the peak of a ramp since.
const levels = new WeakMap();
const begun = [];
const heard = [];

const levelOf = (parameter) => levels.get(parameter) ?? parameter.value;

// Gives `note` what the promise comes to, and the game that same promise.
function onResult(owner, name, note) {
  const original = owner[name];
  owner[name] = function (...args) {
    const promise = original.apply(this, args);
    promise.then((result) => note.call(this, result, args), () => {});
    return promise;
  };
}

function followFiles() {
  const response = Object.getOwnPropertyDescriptor(XMLHttpRequest.prototype, "response");
  Object.defineProperty(XMLHttpRequest.prototype, "response", {
    ...response,
    get() {
      const body = response.get.call(this);
      if (body instanceof ArrayBuffer) soundFiles.set(body, this.responseURL);
      return body;
    },
  });
  onResult(Response.prototype, "arrayBuffer", function (bytes) {
    soundFiles.set(bytes, this.url);
  });
  onResult(BaseAudioContext.prototype, "decodeAudioData", (buffer, [bytes]) => soundFiles.set(buffer, soundFiles.get(bytes)));
}

function followLevels() {
  function set([value]) {
    levels.set(this, Number(value));
  }
  function ramp([target]) {
    levels.set(this, Math.max(levelOf(this), Number(target)));
  }
  const value = Object.getOwnPropertyDescriptor(AudioParam.prototype, "value");
  wrap(value, "set", set);
  Object.defineProperty(AudioParam.prototype, "value", value);
  wrap(AudioParam.prototype, "setValueAtTime", set);
  for (const name of ["linearRampToValueAtTime", "exponentialRampToValueAtTime", "setTargetAtTime"]) wrap(AudioParam.prototype, name, ramp);
  wrap(AudioNode.prototype, "connect", function ([next]) {
    if (next instanceof AudioNode) nextNodes.set(this, next);
  });
}

if (options.compared) {
  followFiles();
  followLevels();
  wrap(HTMLMediaElement.prototype, "play", function () {
    begun.push(this);
  });
  for (const kind of [AudioScheduledSourceNode, AudioBufferSourceNode]) {
    wrap(kind.prototype, "start", function () {
      if (this.context instanceof AudioContext) begun.push(this);
    });
  }
}

function nameOfBuffer(buffer) {
  if (soundFiles.get(buffer)) return fileAt(soundFiles.get(buffer));
  const samples = new Float32Array(SAMPLES_READ);
  buffer.copyFromChannel(samples, 0, buffer.length >> 1);
  return `sound of ${buffer.duration.toFixed(2)} s, ${digestOfNumbers(samples)}`;
}

function gainAfter(source) {
  let gain = 1;
  for (let node = source, count = 0; node && count < MAX_AUDIO_NODES; node = nextNodes.get(node), count++) {
    if (node instanceof GainNode) gain *= levelOf(node.gain);
  }
  return gain;
}

// As its file, what plays it, its gain and its pitch.
function describeSound(source) {
  if (source instanceof HTMLMediaElement) {
    const address = source.src || source.currentSrc || source.querySelector("source")?.src;
    return [fileAt(address), source.isConnected ? pathOf(source) : "", source.muted ? 0 : source.volume, source.playbackRate];
  }
  if (source instanceof OscillatorNode) return [`${source.type} wave`, "", gainAfter(source), levelOf(source.frequency) / CONCERT_PITCH];
  return [nameOfBuffer(source.buffer), "", gainAfter(source), levelOf(source.playbackRate) * 2 ** (levelOf(source.detune) / 1200)];
}

// After each frame, since a game may tune a sound just after it has started it.
function noteSounds() {
  for (const source of begun.splice(0)) {
    const [file, path, gain, pitch] = quietly(() => describeSound(source), []);
    if (file && heard.length < MAX_SOUNDS) heard.push([file, path, ...asFact([Math.max(SILENT_DB, 20 * Math.log10(Math.abs(gain))), pitch])]);
  }
}
