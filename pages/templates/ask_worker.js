// Sends the demo's requests to a worker in this browser, once the worker has downloaded the model.
const TIMEOUT_SECONDS = 120; // A slow phone needs a long time, for a download and for a text.
const replies = new Map();
let worker;
let lastId = 0;

const ready = new Promise((resolve, reject) => {
  const bar = document.querySelector("progress");
  const note = document.getElementById("loading");
  let watchdog;
  function end(settle, value) {
    clearTimeout(watchdog);
    bar.parentElement.hidden = true;
    settle(value);
  }
  const fail = (cause) => end(reject, `The model could not be started: ${cause}. Reload the page to try again.`);
  if (!globalThis.WebAssembly?.Suspending) {
    return end(reject, "This browser cannot run the model, as it lacks WebAssembly’s promise integration (JSPI). A recent Chrome or Edge has it.");
  }
  function resetWatchdog() {
    clearTimeout(watchdog);
    watchdog = setTimeout(fail, 1000 * TIMEOUT_SECONDS, `nothing has come for ${TIMEOUT_SECONDS} seconds`);
  }
  worker = new Worker("worker.js", { type: "module" });
  worker.onerror = () => fail("its scripts did not load");
  worker.onmessage = ({ data: { loaded, total, isReady, failure, id, reply } }) => {
    if (reply) return replies.get(id)(reply), replies.delete(id);
    if (isReady) return end(resolve);
    if (failure) return fail(failure);
    resetWatchdog();
    bar.value = loaded / total;
    const megabytes = (bytes) => Math.round(bytes / 1e6);
    note.textContent = loaded < total ? `Loading the model: ${megabytes(loaded)} of ${megabytes(total)} MB` : "Starting the model…";
  };
  worker.postMessage({ files: JSON.parse(bar.dataset.files) });
  resetWatchdog();
});

function send(question, body) {
  const id = ++lastId;
  worker.postMessage({ id, question, body });
  return new Promise((resolve) => replies.set(id, resolve));
}
