// Starts workers. The page does, and so does a worker that has a large file to
// read, so this script is part of both.
'use strict';

/**
 * @param {WorkerProgram} program
 * @param {ReadService} serveRead takes the reads that a worker cannot do itself
 * @returns {PageHost['startWorker']}
 */
function workersOf(program, serveRead) { // eslint-disable-line no-unused-vars
  /** @type {string | undefined} */
  let url;
  return (receive, crashed) => {
    /** @type {Worker | undefined} */
    let worker;
    try {
      url ??= URL.createObjectURL(new Blob([program.source], { type: 'text/javascript' }));
      worker = new Worker(url, { name: 'jfrscope' });
      worker.onmessage = ({ data, ports }) => {
        if ('crash' in data) crashed(data.crash);
        else if ('read' in data) serveRead(data.read, ports[0]);
        else receive(data.bytes, data.blobs);
      };
      worker.onerror = event => {
        event.preventDefault();
        crashed(event.message || 'the worker did not start');
      };
      worker.postMessage(program);
      delete program.rehearsal; // workers share their compiled code, so the first is enough
    } catch (error) {
      queueMicrotask(() => crashed(String(error)));
    }
    return {
      post: (bytes, blobs) => worker?.postMessage({ bytes, blobs }, [bytes.buffer]),
      terminate() {
        if (!worker) return;
        worker.onmessage = worker.onerror = null;
        worker.terminate();
      },
    };
  };
}
