// Starts the page against the server of `reluca board`.
import { start } from "./app.js";
import { send } from "./transport.js";

start(send, null);
