// Each part wires itself to the page as it loads. Only then does the first message come.

import "./theme.js";
import "./gate.js";
import "./hall.js";
import "./room.js";
import "./command.js";
import "./tray.js";
import "./results.js";
import "./preferences.js";
import "./popout.js";
import { start } from "./session.js";

start();
