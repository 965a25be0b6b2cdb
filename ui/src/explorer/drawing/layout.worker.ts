// Runs the layout off the main thread. Each job gets one reply, in order.

import { type LayoutJob, settle } from "./settle.ts";

self.onmessage = (event: MessageEvent<LayoutJob>) => self.postMessage(settle(event.data));
