// Compiles the inlined wasm once, runs it in the page role, and hands the
// compiled module to each worker. A browser that cannot parse or support this
// script keeps the notice that index.html starts with.
'use strict';

(() => {
  /** @param {string} id */
  const element = id => /** @type {HTMLElement} */ (document.getElementById(id));
  /** @param {string} id */
  const textOf = id => element(id).textContent ?? '';

  const needed = ['WebAssembly', 'Worker', 'DecompressionStream', 'ResizeObserver', 'HTMLDialogElement'];
  if (!needed.every(name => name in globalThis)) return;

  const notice = element('startup');
  const untouchedNotice = notice.cloneNode(true);
  notice.textContent = 'Loading jfrscope…';
  notice.className = 'loading';

  /** @param {string} message */
  function fail(message) {
    notice.textContent = message;
    notice.className = '';
    document.body.prepend(notice);
  }

  /** @param {string} base64 */
  function decode(base64) {
    if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return bytes;
  }

  /** Ends this task, so that no step of starting holds the page for long. A timer would be throttled. */
  const nextTask = () => new Promise(resolve => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
  const bytesPerTask = 1 << 19;

  /** @param {Uint8Array<ArrayBuffer>} packed */
  async function inflate(packed) {
    const slices = new ReadableStream({
      async pull(controller) {
        await nextTask();
        controller.enqueue(packed.subarray(0, bytesPerTask));
        packed = packed.subarray(bytesPerTask);
        if (packed.length === 0) controller.close();
      },
    }, { highWaterMark: 0 });
    return new Uint8Array(await new Response(slices.pipeThrough(new DecompressionStream('gzip'))).arrayBuffer());
  }

  /**
   * The reverse of encodePairs in site/bytepairs.go, which explains it.
   * @param {Uint8Array<ArrayBuffer>} encoded
   */
  async function expand(encoded) {
    const [length, end] = new Uint32Array(encoded.buffer.slice(0, 8));
    const place = { from: 8, at: 0 };
    const runs = new Int32Array(256); // where each byte's run is, after its length
    for (let i = 0; i < 256; i++) {
      runs[i] = place.from + 1;
      place.from += encoded[place.from] + 1;
    }
    const split = new Uint8Array(length);
    while (place.at < end) {
      await nextTask();
      expandUpTo(Math.min(place.at + 2 * bytesPerTask, end), encoded, runs, split, place);
    }
    split.set(encoded.subarray(place.from), end);
    return split;
  }

  /** @type {(end: number, encoded: Uint8Array, runs: Int32Array, split: Uint8Array, place: {from: number, at: number}) => void} */
  function expandUpTo(end, encoded, runs, split, place) {
    let { from, at } = place;
    while (at < end) {
      let run = runs[encoded[from++]];
      const last = run + encoded[run - 1];
      if (run === last) split[at++] = encoded[from++];
      while (run < last) split[at++] = encoded[run++];
    }
    Object.assign(place, { from, at });
  }

  /**
   * The reverse of splitStreams in site/streams.go, which explains it.
   * @param {Uint8Array<ArrayBuffer>} split
   */
  async function rejoin(split) {
    const next = new Int32Array(split.buffer.slice(0, 32)); // where each stream goes on
    const wasm = new Uint8Array(split.length - 32);
    wasm.set(split.subarray(next[7]), next[7] - 32);
    const place = { at: 0, lastReturn: 0 };
    for (const end = next[1]; next[0] < end;) {
      await nextTask();
      rejoinUpTo(Math.min(next[0] + bytesPerTask, end), split, next, wasm, place);
    }
    return wasm;
  }

  const streamOf = new Uint8Array(256);
  [0x0c, 0x0d, 0x10, 0x41, 0x42].forEach((op, i) => { streamOf[op] = i + 1; });

  /** @type {(end: number, split: Uint8Array, next: Int32Array, wasm: Uint8Array, place: {at: number, lastReturn: number}) => void} */
  function rejoinUpTo(end, split, next, wasm, place) {
    let { at, lastReturn } = place;
    for (let main = next[0]; main < end;) {
      const op = wasm[at++] = split[main++];
      const stream = streamOf[op];
      if (op === 0x42 && wasm[at - 5] === 0x24 && wasm[at - 3] === 0x20) {
        let earlier = lastReturn;
        lastReturn = at;
        while ((wasm[at++] = split[next[6]++] + wasm[earlier++]) & 0x80);
      } else if (stream !== 0) {
        while ((wasm[at++] = split[next[stream]++]) & 0x80);
      }
    }
    next[0] = end;
    Object.assign(place, { at, lastReturn });
  }

  /**
   * The policy forbids the page to fetch even itself, so an offline copy is the
   * document as it was parsed. index.html is written the way browsers serialise
   * it, which makes that copy the same bytes.
   */
  function rememberPage() {
    const root = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));
    root.querySelector('#startup')?.replaceWith(untouchedNotice);
    // These two come from site/preload.go.
    root.querySelector('meta[name=jfrscope-preload]')?.remove();
    const policy = /** @type {HTMLMetaElement} */ (root.querySelector('meta[http-equiv=Content-Security-Policy]'));
    policy.content = policy.content.replace("; connect-src 'self'", '');
    return () => new Blob(['<!doctype html>\n', root.outerHTML], { type: 'text/html' });
  }

  /**
   * Takes out of the document what internal/report put there, so that no copy of the page carries it.
   * @returns {PageHost['report']}
   */
  function takeReport() {
    const parts = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('script[data-report]'));
    if (parts.length === 0) return undefined;
    const state = document.querySelector('script[data-report=state]')?.textContent ?? '';
    /** @param {string} name */
    const join = name => {
      // The state comes last, so without it a piece may be cut short.
      const pieces = [...parts].filter(part => state && part.dataset.report === name).map(part => new Blob([decode(part.textContent ?? '')]));
      return pieces.length ? new Blob(pieces) : undefined;
    };
    parts.forEach(part => part.remove());
    return { state, recording: join('recording'), baseline: join('baseline') };
  }

  /** @param {Read} read */
  async function bytesOf({ source, offset, length }) {
    if ('slice' in source) return source.slice(offset, offset + length).arrayBuffer();
    // eslint-disable-next-line no-restricted-globals -- the policy blocks it, unless the command serves the page with files
    const response = await fetch(source.url, { cache: 'no-store', headers: { Range: `bytes=${offset}-${offset + length - 1}` } });
    return response.status === 206 ? response.arrayBuffer() : null;
  }

  /** @type {(...call: Parameters<ReadService>) => Promise<void>} */
  async function serveRead(read, reply) {
    const bytes = await bytesOf(read).catch(() => null);
    reply.postMessage(bytes, bytes ? [bytes] : []);
  }

  async function run() {
    const report = takeReport();
    const offlineCopy = rememberPage();
    const module = await WebAssembly.compile(await rejoin(await expand(await inflate(decode(textOf('wasm'))))));
    const program = { module, source: textOf('go-runtime') + textOf('worker'), rehearsal: decode(textOf('example')) };
    globalThis.jfrscopeHost = { startWorker: workersOf(program, serveRead), offlineCopy, report };
    const go = new Go();
    go.argv = ['jfrscope', 'page'];
    const instance = await WebAssembly.instantiate(module, go.importObject);
    await nextTask();
    notice.remove();
    await go.run(instance);
    fail('jfrscope stopped because of a fault of its own. Reload the page to go on; the browser’s console has the details for a bug report.');
  }

  document.addEventListener('DOMContentLoaded', () => run().catch(error => {
    fail(`jfrscope could not start (${error}). This copy of the page may be incomplete: reload it, or download it again.`);
  }));
})();
