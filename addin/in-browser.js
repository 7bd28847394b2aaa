/** Starts GEDA in a browser, with a sheet viewer in Excel's place. */

import { startPane } from "./pane/index.js";
import { followTheme } from "./pane/theme.js";
import { Viewer } from "./viewer/viewer.js";

followTheme(() => undefined);
const viewer = new Viewer();
document.body.append(viewer.element);
viewer.attach(startPane(viewer));
