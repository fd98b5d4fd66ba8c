// The page in a browser. The parts share one browser, one job and its site, which are slow to start.
import "./browser/visitors.js";
import "./browser/mouse-and-keys.js";
import "./browser/texts.js";
import "./browser/connection.js";
import "./browser/base-maps.js";
