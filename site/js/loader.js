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
    const module = await WebAssembly.compile(await unpackModule(decode(textOf('wasm'))));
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
