/** The WebSocket over which the backend reads and writes this workbook. Its other end is workbook_socket.py. */

import { BackendDown, openSocket } from "../backend.js";
import { readCellLooks, readFeatures } from "./editing/inspecting.js";
import { carryOut, takeBack, wayBack } from "./editing/job.js";
import { watchWorkbook } from "./events.js";
import { selectCells } from "./focus.js";
import { identify } from "./identity.js";
import { readCells, readLayout } from "./read-cells.js";
import { readOutline } from "./read-outline.js";
import { pause } from "./run.js";

const PROTOCOL = 2;
const MESSAGE_CHARACTERS = 5_000_000; // three bytes each at most, and the backend takes 16 MB
const RETRY_MILLISECONDS = [100, 250, 500, 1000, 2000];
const CONNECT_MILLISECONDS = 3000;

/** @typedef {"connecting" | "connected" | "disconnected"} State */

/** @type {Record<string, (args: any) => Promise<unknown>>} */
const OPERATIONS = {
  outline: readOutline,
  read: readCells,
  layout: readLayout,
  features: readFeatures,
  looks: readCellLooks,
  carryOut,
  wayBack,
  takeBack,
  select: selectCells,
};

/** Tells of "connected", and of "dataChanged" in any open workbook, with the cause as its detail. */
export const news = new EventTarget();

/** @type {WebSocket | null} the socket, once the backend has welcomed it */
let socket = null;
let identity = { id: "", name: "", url: "" };
/** @type {Map<number, {resolve: (value?: unknown) => void, reject: (error: Error) => void}>} */
const settling = new Map();
let lastNumber = 0;

/** What the backend calls this workbook. Ask each time, since Save As changes it. */
export function workbookId() {
  return identity.id;
}

export function workbookName() {
  return identity.name;
}

/**
 * Connect, and keep connecting for as long as the page lives. Call it once, after `Office.onReady`.
 * @param {(state: State, reason?: string) => void} onState
 */
export function connect(onState) {
  onState("connecting");
  void stayConnected(onState);
}

/** Resolves once the backend has heard of every change so far. Await it before each question. */
export async function settled() {
  await connected();
  // Excel delivers earlier events before it answers. It will not while a cell is edited, nor has it any then.
  await Excel.run((context) => context.workbook.load("name").context.sync()).catch(() => {});
  post({ type: "events", events: [{ kind: "outline" }] }); // a new name for a range raises no event
  await new Promise((resolve, reject) => {
    if (!socket) return reject(new BackendDown());
    settling.set(++lastNumber, { resolve, reject });
    post({ type: "settle", id: lastNumber });
  });
}

/** @param {object} message */
export function post(message) {
  socket?.send(JSON.stringify(message));
}

async function connected() {
  if (socket) return;
  const done = new AbortController();
  const back = new Promise((resolve) => news.addEventListener("connected", resolve, { signal: done.signal }));
  await Promise.race([back, pause(CONNECT_MILLISECONDS)]);
  done.abort();
  if (!socket) throw new BackendDown();
}

/** @param {(state: State, reason?: string) => void} onState */
async function stayConnected(onState) {
  let isWatching = false;
  for (let failures = 0; ; failures++) {
    let reason = "";
    try {
      // Events while there is no socket are dropped: the backend reads everything again on connecting.
      if (!isWatching) await watchWorkbook((event) => post({ type: "events", events: [event] }));
      isWatching = true;
      reason = await converse(() => {
        failures = 0;
        onState("connected");
      });
    } catch (error) {
      reason = `Excel refused to connect GEDA (${/** @type {Error} */ (error).message}).`;
    }
    onState("disconnected", reason || undefined);
    await pause(RETRY_MILLISECONDS[Math.min(failures, RETRY_MILLISECONDS.length - 1)]);
  }
}

/**
 * @param {() => void} onWelcome
 * @returns {Promise<string>} when the socket closes, with the backend's reason if it gave one
 */
async function converse(onWelcome) {
  identity = await identify();
  const opened = openSocket("/api/workbook");
  opened.onopen = () => opened.send(JSON.stringify({ type: "hello", protocol: PROTOCOL, ...identity }));
  opened.onmessage = async ({ data }) => {
    const message = JSON.parse(data);
    if (message.type === "welcome") {
      socket = opened;
      onWelcome();
      news.dispatchEvent(new Event("connected"));
    } else if (message.type === "call") {
      const text = await reply(message);
      if (opened.readyState === WebSocket.OPEN) opened.send(text);
    } else if (message.type === "settled") {
      settling.get(message.id)?.resolve();
      settling.delete(message.id);
    } else if (message.type === "dataChanged") {
      news.dispatchEvent(new CustomEvent("dataChanged", { detail: message.cause }));
    } else if (message.type === "identify" && (await identify()).id !== identity.id) {
      opened.close();
    }
  };
  /** @type {CloseEvent} */
  const closed = await new Promise((resolve) => (opened.onclose = resolve));
  socket = null;
  for (const { reject } of settling.values()) reject(new BackendDown());
  settling.clear();
  return closed.code === 1008 ? closed.reason : "";
}

/** @param {{id: number, operation: string, arguments: object}} call */
async function reply({ id, operation, arguments: args }) {
  let error;
  try {
    const text = JSON.stringify({ type: "reply", id, result: await OPERATIONS[operation](args) });
    if (text.length <= MESSAGE_CHARACTERS) return text;
    error = { code: "ResponsePayloadSizeLimitExceeded" };
  } catch (thrown) {
    const { code, message } = /** @type {OfficeExtension.Error} */ (thrown);
    error = { code, message };
  }
  return JSON.stringify({ type: "reply", id, error });
}
