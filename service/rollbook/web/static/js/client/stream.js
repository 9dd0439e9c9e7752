// The live feed. EventSource cannot send a token, so it is read with fetch.

import { open } from "./api.js";

const SILENCE = 45_000; // the server says something more often than this
const LONGEST_WAIT = 5000;

/**
 * Give each entry after `after` to `onEntries`, in order, until the function returned is called.
 * `onState` hears "live", "lost" or "shut_out".
 */
export function follow(route, token, after, { onEntries, onState }) {
  let connection,
    timer,
    failures = 0;

  async function connect() {
    hangUp();
    // A browser has six connections to a server, so tabs in the background give theirs up.
    if (document.hidden) return;
    const mine = (connection = new AbortController());
    try {
      await listen(mine);
    } catch (error) {
      if (error.isShutOut) return onState("shut_out");
    }
    if (mine !== connection) return;
    onState("lost");
    clearTimeout(timer);
    timer = setTimeout(connect, Math.min(LONGEST_WAIT, 250 * 2 ** failures++));
  }

  async function listen(mine) {
    const expectMore = () => {
      clearTimeout(timer);
      timer = setTimeout(() => mine.abort(), SILENCE);
    };
    expectMore();
    const headers = { "Last-Event-ID": after };
    const response = await open(route, {
      token,
      headers,
      query: { proof: true },
      signal: mine.signal,
    });
    onState("live");
    failures = 0;
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let chunk; !(chunk = await reader.read()).done;) {
      expectMore();
      const lines = (unfinished + chunk.value).split("\n");
      unfinished = lines.pop();
      const entries = lines
        .filter((line) => line.startsWith("data:"))
        .map((line) => JSON.parse(line.slice(5)));
      if (!entries.length) continue;
      after = entries.at(-1).seq;
      onEntries(entries);
    }
  }

  function hangUp() {
    clearTimeout(timer);
    connection?.abort();
    connection = null;
  }

  const listening = new AbortController();
  const { signal } = listening;
  addEventListener("online", connect, { signal });
  addEventListener("offline", connect, { signal });
  document.addEventListener("visibilitychange", connect, { signal });
  connect();
  return () => {
    listening.abort();
    hangUp();
  };
}
