// Runs sgsrl's Python in Pyodide, for the static demo. It fetches only the files that the page
// lists, all before the first text arrives, and keeps them in the browser's cache.
import * as ort from "./lib/ort.wasm.bundle.min.js";
import createPyodideModule from "./lib/pyodide.asm.js";
import { loadPyodide } from "./lib/pyodide.js";
import { get_sentence_boundaries, initSync } from "./lib/sentencex_wasm.js";
import { Tokenizer } from "./lib/tokenizers.min.js";

const ARRAYS = { int64: BigInt64Array, int32: Int32Array, float32: Float32Array, bool: Uint8Array };
const hex = (bytes) => Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");

async function download(files) {
  // There may be no cache: in a private window, in an iframe, or when the disk is full.
  const cache = await Promise.resolve().then(() => caches.open(`sgsrl ${location.pathname}`)).catch(() => null);
  const total = Object.values(files).reduce((sum, [size]) => sum + size, 0);
  const addresses = new Set();
  let loaded = 0;
  const entries = Object.entries(files).map(async ([path, [size, digest]]) => {
    const address = new URL(`${path}?${digest}`, location).href;
    addresses.add(address);
    const cached = await cache?.match(address);
    const response = cached ?? (await fetch(address));
    if (!response.ok) throw new Error(`${path} could not be downloaded (status ${response.status})`);
    const counter = new TransformStream({
      transform(chunk, stream) {
        postMessage({ loaded: (loaded += chunk.length), total });
        stream.enqueue(chunk);
      },
    });
    const bytes = await new Response(response.body.pipeThrough(counter)).bytes();
    if (!cached) {
      const isWhole = crypto.subtle ? hex(await crypto.subtle.digest("SHA-256", bytes)) === digest : bytes.length === size;
      if (!isWhole) throw new Error(`${path} arrived damaged`);
      await cache?.put(address, new Response(bytes)).catch(() => {});
    }
    return [path, bytes];
  });
  const contents = new Map(await Promise.all(entries));
  for (const request of (await cache?.keys()) ?? []) if (!addresses.has(request.url)) cache.delete(request);
  return contents;
}

async function start(files) {
  const contents = await download(files);
  // Pyodide fetches its own files. Give it the copies that are already downloaded and checked.
  const fetchFromNetwork = self.fetch;
  self.fetch = async (address, ...options) => {
    const bytes = contents.get(`lib/${String(address).split("/").pop()}`);
    return bytes ? new Response(bytes, { headers: { "Content-Type": "application/wasm" } }) : fetchFromNetwork(address, ...options);
  };
  const pyodide = await loadPyodide({ indexURL: new URL("lib/", location).href, createPyodideModule });
  initSync({ module: contents.get("lib/sentencex_wasm_bg.wasm") });
  Object.assign(ort.env.wasm, { numThreads: 1, wasmBinary: contents.get("lib/ort-wasm-simd-threaded.wasm") });
  pyodide.unpackArchive(contents.get("lib/python.zip"), "zip");
  pyodide.FS.mkdir("/model");
  const model = [...contents].filter(([path]) => path.startsWith("model/"));
  for (const [path, bytes] of model) pyodide.FS.writeFile(`/${path}`, bytes, { canOwn: true });
  const externalData = model.filter(([path]) => path.endsWith(".safetensors")).map(([path, data]) => ({ path: path.slice(6), data }));
  const bridge = {
    boundaries: get_sentence_boundaries,
    segments: (text) => Array.from(new Intl.Segmenter("und", { granularity: "word" }).segment(text), ({ segment }) => segment),
    tokenizer: (definition) => new Tokenizer(JSON.parse(definition), {}),
    encode: (tokenizer, text, add_special_tokens, text_pair) => tokenizer.encode(text, { add_special_tokens, text_pair }).ids,
    open: (graph) => ort.InferenceSession.create(graph, { externalData }),
    async run(session, inputs, outputs) {
      await stopIfSuperseded();
      const feeds = inputs.map(([name, type, bytes, shape]) => [name, new ort.Tensor(type, new ARRAYS[type](bytes.buffer), shape)]);
      const results = await session.run(Object.fromEntries(feeds), outputs);
      return outputs.map((name) => results[name]);
    },
  };
  const answer = await pyodide.pyimport("sgsrl.hub.in_browser").start.callPromising(bridge, "/model");
  contents.clear();
  return answer;
}

// The page shows only its latest request's answer, so any other stops before the network's next pass.
async function stopIfSuperseded() {
  await new Promise((resolve) => setTimeout(resolve)); // This lets waiting messages arrive.
  if (runningId !== latestId) throw new Error("a later request took its place");
}

// Requests are answered one at a time, in order. The first message lists the files to download.
let answer, latestId, runningId;
let queue = Promise.resolve();
onmessage = ({ data: { files, id, question, body } }) => {
  latestId = id;
  queue = queue.then(async () => {
    try {
      runningId = id;
      if (files) answer = await start(files);
      else await stopIfSuperseded();
      postMessage(files ? { isReady: true } : { id, reply: JSON.parse(await answer.callPromising(question, body)) });
    } catch (error) {
      const cause = String(error.message ?? error).trim().split("\n").pop();
      postMessage(files ? { failure: cause } : { id, reply: { error: cause } });
    }
  });
};
