/** Calls to the local backend, with this user's token. */

const TOKEN_KEY = "geda.token";

/** Excel gets the token from the manifest; a browser from the link that `geda serve` opens. */
function findToken() {
  const linked = new URLSearchParams(location.hash.slice(1)).get("token");
  if (linked) {
    rememberToken(linked);
    history.replaceState?.(null, "", location.pathname + location.search); // office.js removes replaceState
  }
  return linked ?? new URLSearchParams(location.search).get("token") ?? localStorage.getItem(TOKEN_KEY) ?? "";
}

/** @param {string} text */
export function rememberToken(text) {
  localStorage.setItem(TOKEN_KEY, text);
}

const token = findToken();

export class BackendDown extends Error {
  constructor() {
    super("GEDA is not running on this computer; start it with: geda serve");
  }
}

/** The backend said no. The message is a sentence for the user. */
export class Refused extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body] sent as JSON, unless it is a file
 * @param {AbortSignal} [signal]
 */
export async function send(method, path, body, signal) {
  const isFile = body instanceof Blob;
  const response = await fetch(path, {
    method,
    signal,
    headers: { Authorization: `Bearer ${token}`, ...(isFile ? {} : { "Content-Type": "application/json" }) },
    body: isFile ? body : JSON.stringify(body),
  }).catch((error) => {
    throw signal?.aborted ? error : new BackendDown();
  });
  if (response.ok) return response;
  const reply = await response.json().catch(() => ({}));
  const unexplained = `The backend failed (${response.status}); its window says why.`;
  throw new Refused(reply.error ?? unexplained, response.status);
}

/**
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>} the reply's JSON
 */
export async function request(method, path, body, signal) {
  return (await send(method, path, body, signal)).json();
}

/**
 * Post, and yield each line of JSON as it arrives.
 * @param {string} path
 * @param {unknown} body
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<any>}
 */
export async function* stream(path, body, signal) {
  const response = await send("POST", path, body, signal);
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (;;) {
    const { done, value } = await reader.read().catch((error) => {
      throw signal.aborted ? error : new BackendDown();
    });
    if (done) return;
    const lines = (pending + value).split("\n");
    pending = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}

/**
 * The token travels as a subprotocol: a socket takes no headers, and its address is printed on each failure.
 * @param {string} path
 */
export function openSocket(path) {
  const base64 = btoa(String.fromCharCode(...new TextEncoder().encode(token)));
  const encoded = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new WebSocket(location.origin.replace(/^http/, "ws") + path, ["geda", `bearer.${encoded}`]);
}
