// Follows the wasm memory of the page and of every worker, however short its life.
// It puts itself before each worker's script, and each worker reports to its parent.
(function gauge() {
  const inPage = 'document' in globalThis;
  const changes = [];
  const report = change => (inPage ? changes.push(change) : postMessage({ gauge: change }));
  const note = (path, bytes) => report({ path, bytes, at: performance.timeOrigin + performance.now() });

  // Go tells its runtime whenever it has grown the memory.
  function watch(imports) {
    const { gojs } = imports;
    const reset = gojs['runtime.resetMemoryDataView'];
    let memory;
    gojs['runtime.resetMemoryDataView'] = stack => {
      reset(stack);
      note('/', memory.buffer.byteLength);
    };
    return instance => {
      memory = instance.exports.mem;
      note('/', memory.buffer.byteLength);
      return instance;
    };
  }
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = (module, imports) => {
    const started = watch(imports);
    return instantiate(module, imports).then(started);
  };
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, { construct: (Instance, args) => watch(args[1])(new Instance(...args)) });

  globalThis.Blob = new Proxy(Blob, {
    construct: (Blob, [parts, options]) => new Blob(options?.type === 'text/javascript' ? [`(${gauge})();\n`, ...parts] : parts, options),
  });

  let workers = 0;
  globalThis.Worker = class extends Worker {
    #path = `/${++workers}`;
    #ended = false;

    constructor(...args) {
      super(...args);
      this.addEventListener('message', event => {
        const change = event.data.gauge;
        if (!change) return;
        event.stopImmediatePropagation();
        if (!this.#ended) report({ ...change, path: this.#path + change.path });
      });
    }

    terminate() {
      super.terminate();
      this.#ended = true;
      note(`${this.#path}/`, 0);
    }
  };

  // Replays the changes in the order of time. A worker's end is that of its own workers too.
  if (inPage) globalThis.readGauge = () => {
    const alive = new Map();
    let now = 0, peak = 0;
    for (const { path, bytes } of changes.toSorted((a, b) => a.at - b.at)) {
      if (bytes > 0) alive.set(path, bytes);
      else for (const other of alive.keys()) if (other.startsWith(path)) alive.delete(other);
      now = [...alive.values()].reduce((sum, size) => sum + size, 0);
      peak = Math.max(peak, now);
    }
    return { now, peak, instances: new Set(changes.filter(({ bytes }) => bytes > 0).map(({ path }) => path)).size };
  };
})();
