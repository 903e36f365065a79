// Runs the wasm in the worker role. The loader puts Go's runtime before this
// script, and sends the program as the first message.
//
// Bulk bytes cross by their address in wasm memory. A buffer handed to Go as a
// value would stay alive until Go's next collection, which a scan that
// allocates nothing never causes.
'use strict';

/** @type {ReadService} */
const passReadOn = (read, reply) => self.postMessage({ read }, [reply]);

/**
 * Has the page read what this worker cannot: a file that the command serves, or any
 * Blob in WebKit when the page comes from disk.
 * @param {Read} read
 * @returns {Promise<ArrayBuffer | null>}
 */
const readInPage = read => new Promise(resolve => {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = ({ data }) => {
    port1.close();
    resolve(data);
  };
  passReadOn(read, port2);
});

/** @param {Blob} blob */
function readHere(blob) {
  try {
    return new FileReaderSync().readAsArrayBuffer(blob);
  } catch {
    return null;
  }
}

/** From this size on a stream is quicker: the browser reads on while the last piece is copied. */
const leastStreamed = 512 << 10;

/**
 * @param {Blob} blob
 * @param {(piece: Uint8Array, offset: number) => void} take
 * @returns {Promise<number>} how many bytes came
 */
async function readPieces(blob, take) {
  const reader = blob.stream().getReader();
  for (let offset = 0; ;) {
    const { value } = await reader.read();
    if (!value) return offset;
    take(value, offset);
    offset += value.length;
  }
}

/**
 * @param {WebAssembly.Memory} memory
 * @param {WorkerProgram} program
 */
function hostOf(memory, program) {
  /** @type {(address: number, length: number) => Uint8Array<ArrayBuffer>} */
  const bytesAt = (address, length) => new Uint8Array(memory.buffer, address, length);
  const turns = new MessageChannel();
  const readsBlobs = readHere(new Blob(['?'])) !== null;

  /** @type {<T>(read: Read, use: (bytes: ArrayBuffer | null) => T) => T | Promise<T>} */
  function withBytes(read, use) {
    const { source, offset, length } = read;
    return readsBlobs && 'slice' in source ? use(readHere(source.slice(offset, offset + length))) : readInPage(read).then(use);
  }

  /** @type {WorkerHost} */
  const host = {
    startWorker: workersOf({ module: program.module, source: program.source }, passReadOn),
    rehearsal: program.rehearsal,
    cores: navigator.hardwareConcurrency || 1,
    listen(receive, resume) {
      self.onmessage = ({ data }) => receive(data.bytes, data.blobs);
      turns.port1.onmessage = () => resume();
    },
    post(address, length, blobs) {
      const bytes = bytesAt(address, length).slice();
      self.postMessage({ bytes, blobs }, [bytes.buffer]);
    },
    // Unlike a timer, a message is neither delayed nor throttled in a hidden tab.
    requestTurn: () => turns.port2.postMessage(null),
    read(address, length, source, offset) {
      if (readsBlobs && 'slice' in source && length >= leastStreamed) {
        const reading = readPieces(source.slice(offset, offset + length), (piece, at) => bytesAt(address, length).set(piece, at));
        return reading.then(count => count === length, () => false);
      }
      return withBytes({ source, offset, length }, bytes => {
        if (bytes?.byteLength !== length) return false;
        bytesAt(address, length).set(new Uint8Array(bytes));
        return true;
      });
    },
    // A Blob that found no room fails only when it is read. Reading also waits
    // until the browser has taken the bytes, so they cannot pile up here.
    store(address, length) {
      try {
        const blob = new Blob([bytesAt(address, length)]);
        return withBytes({ source: blob, offset: length - 1, length: 1 }, bytes => (bytes?.byteLength === 1 ? blob : null));
      } catch {
        return null;
      }
    },
    join: parts => new Blob(parts),
  };
  return host;
}

/**
 * @param {WorkerProgram} program
 * @returns {Promise<string>} the start of what Go printed as it died
 */
async function runUntilCrash(program) {
  let printed = '';
  const { writeSync } = fs;
  fs.writeSync = (descriptor, bytes) => {
    printed = (printed + new TextDecoder().decode(bytes)).slice(0, 2000);
    return writeSync(descriptor, bytes);
  };
  const go = new Go();
  go.argv = ['jfrscope', 'worker'];
  // Synchronous, so that Go listens before the next message arrives.
  const instance = new WebAssembly.Instance(program.module, go.importObject);
  globalThis.jfrscopeHost = hostOf(/** @type {WebAssembly.Memory} */ (instance.exports.mem), program);
  await go.run(instance);
  return printed;
}

self.onmessage = ({ data }) => runUntilCrash(data).catch(String).then(crash => self.postMessage({ crash }));
