// Sends the demo's requests to the server that sent the page.
const TIMEOUT_SECONDS = 30;
const ready = Promise.resolve();

async function send(question, body, signal) {
  const response = await fetch(question, { method: "POST", body, signal }).catch(() => null);
  if (!response) return { error: "the server cannot be reached. Your text is still here, so try again" };
  return response.json().catch(() => ({ error: `the server failed, with status ${response.status}` }));
}
