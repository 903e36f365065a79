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

  function compile() {
    const packed = /** @type {ReadableStream} */ (new Response(decode(textOf('wasm'))).body);
    const wasm = packed.pipeThrough(new DecompressionStream('gzip'));
    return WebAssembly.compileStreaming(new Response(wasm, { headers: { 'Content-Type': 'application/wasm' } }));
  }

  /**
   * The policy forbids the page to fetch even itself, so an offline copy is the
   * document as it was parsed. index.html is written the way browsers serialise
   * it, which makes that copy the same bytes.
   */
  function rememberPage() {
    const root = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));
    root.querySelector('#startup')?.replaceWith(untouchedNotice);
    return () => new Blob(['<!doctype html>\n', root.outerHTML], { type: 'text/html' });
  }

  async function run() {
    const offlineCopy = rememberPage();
    const module = await compile();
    globalThis.jfrscopeHost = { startWorker: workersOf({ module, source: textOf('go-runtime') + textOf('worker') }), offlineCopy };
    const go = new Go();
    go.argv = ['jfrscope', 'page'];
    const instance = await WebAssembly.instantiate(module, go.importObject);
    notice.remove();
    await go.run(instance);
    fail('jfrscope stopped because of a fault of its own. Reload the page to go on; the browser’s console has the details for a bug report.');
  }

  document.addEventListener('DOMContentLoaded', () => run().catch(error => {
    fail(`jfrscope could not start (${error}). This copy of the page may be incomplete: reload it, or download it again.`);
  }));
})();
