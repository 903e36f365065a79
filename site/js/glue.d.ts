// What the scripts share with each other, with Go's runtime, and with wasm/.

type Receiver = (bytes: Uint8Array<ArrayBuffer>, blobs: Blob[]) => void;

interface WorkerPort {
  post: Receiver;
  terminate(): void;
}

/** All that a worker needs to run, and to start others. */
interface WorkerProgram {
  module: WebAssembly.Module;
  source: string;
  /** A small recording to warm up on. */
  rehearsal?: Uint8Array;
}

/** A file that the jfrscope command serves to its own page. */
interface ServedFile {
  url: string;
  size: number;
}

interface Read {
  source: Blob | ServedFile;
  offset: number;
  length: number;
}

/** Sends the bytes to reply as an ArrayBuffer, or null if they cannot be read. */
type ReadService = (read: Read, reply: MessagePort) => void;

interface PageHost {
  startWorker(receive: Receiver, crashed: (lastWords: string) => void): WorkerPort;
  /** The page's own bytes, made without a request. */
  offlineCopy(): Blob;
  /** What the page carries, if it is a report. */
  report?: { state: string; recording?: Blob; baseline?: Blob };
}

/** An address and a length name bytes in wasm memory. */
interface WorkerHost {
  startWorker: PageHost['startWorker'];
  cores: number;
  rehearsal?: Uint8Array;
  listen(receive: Receiver, resume: () => void): void;
  post(address: number, length: number, blobs: Blob[]): void;
  /** Calls resume once the messages that have arrived were received. */
  requestTurn(): void;
  read(address: number, length: number, source: Read['source'], offset: number): boolean | Promise<boolean>;
  /** Gives null if the browser has no room. */
  store(address: number, length: number): Blob | null | Promise<Blob | null>;
  join(parts: Blob[]): Blob;
}

declare var jfrscopeHost: PageHost | WorkerHost;

// From Go's wasm_exec.js.
declare class Go {
  argv: string[];
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}
declare var fs: { writeSync: (descriptor: number, bytes: Uint8Array) => number };

interface Uint8ArrayConstructor {
  fromBase64?(text: string): Uint8Array<ArrayBuffer>;
}
