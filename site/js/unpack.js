// Undoes what site/streams.go and site/bytepairs.go, which explain it, do to the wasm.
'use strict';

/** Ends this task, so that no step of starting holds the page for long. A timer would be throttled. */
const nextTask = () => new Promise(resolve => {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = resolve;
  port2.postMessage(null);
});

const unpackModule = (() => { // eslint-disable-line no-unused-vars
  const bytesPerTask = 1 << 19;

  /** @param {Uint8Array<ArrayBuffer>} gzipped */
  async function inflate(gzipped) {
    const slices = new ReadableStream({
      async pull(controller) {
        await nextTask();
        controller.enqueue(gzipped.subarray(0, bytesPerTask));
        gzipped = gzipped.subarray(bytesPerTask);
        if (gzipped.length === 0) controller.close();
      },
    }, { highWaterMark: 0 });
    return new Uint8Array(await new Response(slices.pipeThrough(new DecompressionStream('gzip'))).arrayBuffer());
  }

  const streamOf = new Uint8Array(256);
  [0x0c, 0x0d, 0x10, 0x41, 0x42].forEach((op, i) => { streamOf[op] = i + 1; });
  const constantStream = 5, returnStream = 6, restStream = 7;

  /**
   * Cuts the run of each byte into steps of four numbers: up to eight bytes as two words, how many
   * they are, and the stream of the operand that follows them. A step of no bytes ends the run.
   * After the runs of the 256 bytes come those of the bytes that stand for themselves.
   * @param {Uint8Array} packed
   * @param {Int32Array} next
   */
  function readRuns(packed, next) {
    /** @type {number[]} */
    const steps = [];
    const firstStep = new Int32Array(512);
    for (let code = 0; code < 512; code++) {
      const length = code < 256 ? packed[next[0]++] : 1;
      const run = code < 256 ? packed.subarray(next[0], next[0] += length) : [code - 256];
      firstStep[code] = length === 0 ? -1 : steps.length;
      for (let from = 0; from < length;) {
        const bytes = new Uint8Array(8);
        let count = 0, stream = 0;
        while (count < 8 && from < length && stream === 0) stream = streamOf[bytes[count++] = run[from++]];
        steps.push(...new Int32Array(bytes.buffer), count, stream);
      }
      steps.push(0, 0, 0, 0);
    }
    return { firstStep, steps: Int32Array.from(steps) };
  }

  /**
   * @param {number} end
   * @param {Uint8Array} packed
   * @param {Int32Array} next where each stream goes on
   * @param {ReturnType<typeof readRuns>} runs
   * @param {{wasm: Uint8Array, at: number, lastReturn: number}} out
   */
  function rejoinUpTo(end, packed, next, { firstStep, steps }, out) {
    const { wasm } = out, words = new DataView(wasm.buffer);
    let { at, lastReturn } = out, main = next[0];
    while (main < end) {
      let step = firstStep[packed[main++]];
      if (step < 0) step = firstStep[256 + packed[main++]];
      do {
        words.setInt32(at, steps[step], true);
        words.setInt32(at + 4, steps[step + 1], true);
        at += steps[step + 2];
        const stream = steps[step + 3];
        if (stream === constantStream && wasm[at - 5] === 0x24 && wasm[at - 3] === 0x20) {
          let earlier = lastReturn;
          lastReturn = at;
          while ((wasm[at++] = packed[next[returnStream]++] + wasm[earlier++]) & 0x80);
        } else if (stream !== 0) {
          while ((wasm[at++] = packed[next[stream]++]) & 0x80);
        }
        step += 4;
      } while (steps[step + 2] !== 0);
    }
    next[0] = main;
    Object.assign(out, { at, lastReturn });
  }

  /** @param {Uint8Array<ArrayBuffer>} gzipped */
  return async gzipped => {
    const packed = await inflate(gzipped);
    const next = new Int32Array(packed.buffer.slice(0, 36)), length = next[8];
    const runs = readRuns(packed, next);
    const out = { wasm: new Uint8Array(length + 8), at: 0, lastReturn: 0 }; // a step writes all its eight bytes
    for (const end = next[1]; next[0] < end;) {
      await nextTask();
      rejoinUpTo(Math.min(next[0] + bytesPerTask, end), packed, next, runs, out);
    }
    out.wasm.set(packed.subarray(next[restStream]), out.at);
    return out.wasm.subarray(0, length);
  };
})();
