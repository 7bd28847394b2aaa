// Takes the place of the native bridge that Excel for Windows gives office.js.
// The harness defines `excelSetup` ({server, instance, url, dark}) before this runs.
(() => {
  if (window !== window.top) return;
  const { server, instance, url, dark } = window.excelSetup;
  const [FILE_PROPERTIES, BATCH, COMMAND_DONE] = [86, 93, 94];
  const [MESSAGE_EVENT, COMMAND_EVENT] = [33, 39];
  const CELL_EDIT_MODE = 5004;
  const WAIT_FOR_CELL_EDIT = 64;

  const safeArray = (items) => ({ toArray: () => items, dimensions: () => 1 });
  const handlers = new Map();
  const commands = new Map();
  const raise = (event, payload) => handlers.get(event)?.forEach((handler) => handler(event, safeArray(payload)));
  const post = async (path, body) =>
    (await fetch(`${server}/${path}`, { method: "POST", body: JSON.stringify({ instance, ...body }) })).json();

  // One request at a time, and each brings the events so far, so that they keep their order.
  let last = post("load");
  function inTurn(path, body) {
    const turn = last.then(async () => {
      const reply = await post(path, body);
      if (reply.events.length) raise(MESSAGE_EVENT, reply.events.map(safeArray));
      return reply;
    });
    last = turn.catch(() => {});
    return turn;
  }
  last.then(async () => {
    for (;;) if ((await post("wait")).ready) await inTurn("events");
  }).catch(() => {});

  async function runBatch(message) {
    for (;;) {
      const { status, body } = await inTurn("batch", { body: message[4] });
      if (status === CELL_EDIT_MODE && message[6] & WAIT_FOR_CELL_EDIT) {
        await new Promise((resolve) => setTimeout(resolve, 30));
      } else {
        return status ? [status] : [0, safeArray([200, safeArray([]), body])];
      }
    }
  }

  const facts = {
    GetAppType: 1,
    GetSolutionRef: "geda",
    GetAppVersionMajor: 16,
    GetAppVersionMinor: 1,
    GetAppUILocale: "en-US",
    GetAppDataLocale: "en-US",
    GetDocUrl: url,
    GetAppCapabilities: 0,
    GetActivationMode: 0,
    GetControlIntegrationLevel: 1,
    GetSolutionToken: "",
    GetHostFullVersion: "16.0.17000.20000",
    GetSettings: { Read() {}, Write() {} },
    GetSupportedMatrix: JSON.stringify({
      excelapi: "1.13",
      sharedruntime: "1.1",
      delayforcelledit: "1.1",
      customfunctions: "1.9",
      customfunctionsruntime: "1.4",
    }),
    GetOfficeThemeInfo: JSON.stringify(
      dark
        ? { bodyBackgroundColor: 0x262626, bodyForegroundColor: 0xffffff }
        : { bodyBackgroundColor: 0xffffff, bodyForegroundColor: 0x242424 },
    ),
  };
  const context = Object.fromEntries(Object.entries(facts).map(([name, value]) => [name, () => value]));

  window.external = {
    GetHostInfo: () => "Excel$Win32$16.01$en-US$$$disableLogging$3",
    GetLoggingAllowed: () => false,
    GetContext: () => context,
    async Execute(method, parameters, done) {
      let reply = [0];
      if (method === BATCH) reply = await runBatch(parameters[0]);
      else if (method === FILE_PROPERTIES) reply = [0, safeArray([(await inTurn("url")).url])];
      else if (method === COMMAND_DONE) commands.get(parameters[0])(parameters[1]);
      else await post("unknown", { call: `native method ${method}` });
      done(safeArray(reply));
    },
    RegisterEvent(event, _target, handler, done) {
      handlers.set(event, [...(handlers.get(event) ?? []), handler]);
      // Off by default. With it, an API that is newer than the manifest asks for fails as in an older Excel.
      if (window.OfficeExtension) window.OfficeExtension.CommonUtility._doApiNotSupportedCheck = true;
      done(safeArray([0]));
    },
    UnregisterEvent(event, _target, done) {
      handlers.delete(event);
      done(safeArray([0]));
    },
  };

  window.excelHarness = {
    deliverEvents: () => inTurn("events").then(() => {}),
    /** Resolves with the status once the command has called `event.completed()`. */
    runCommand(action) {
      const id = `command ${commands.size}`;
      return new Promise((resolve) => {
        commands.set(id, resolve);
        raise(COMMAND_EVENT, [id, action, JSON.stringify({ source: { id: action } })]);
      });
    },
  };
})();
