// Runs recordwalk in a worker, on the two files of the page's input: the wasm, and a recording.
/* global Go, FileReaderSync */
/** @param {string} goRuntime */
globalThis.walkInWorker = async goRuntime => {
  function worker() {
    self.onmessage = async ({ data: [wasm, file] }) => {
      globalThis.chosenSize = file.size;
      globalThis.readChosen = (offset, length) => new Uint8Array(new FileReaderSync().readAsArrayBuffer(file.slice(offset, offset + length)));
      const go = new Go();
      const { instance } = await WebAssembly.instantiate(await wasm.arrayBuffer(), go.importObject);
      await go.run(instance);
      postMessage(null);
    };
  }
  const walker = new Worker(URL.createObjectURL(new Blob([goRuntime, `\n(${worker})();`], { type: 'text/javascript' })));
  walker.postMessage([...document.querySelector('input').files]);
  const { data } = await new Promise(resolve => { walker.onmessage = resolve; });
  if (!data) throw new Error('recordwalk failed in the worker');
  return data;
};
