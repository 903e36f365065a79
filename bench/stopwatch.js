// Runs before the page's own scripts, and times the page from within.
globalThis.stopwatch = (() => {
  const sleep = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds));
  const find = selector => document.querySelector(selector);

  // Gives the time. A message posted during a frame arrives once the browser has laid out and painted it.
  const afterThisFrame = () => new Promise(resolve => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => { port1.close(); resolve(performance.now()); };
    port2.postMessage(null);
  });
  const painted = () => new Promise(requestAnimationFrame).then(afterThisFrame);

  // Gives true once condition holds, or false when the patience has run out.
  function until(condition, patience) {
    return new Promise(resolve => {
      const end = met => { observer.disconnect(); resolve(met); };
      const look = () => condition() && end(true);
      const observer = new MutationObserver(look);
      observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
      if (patience) setTimeout(end, patience, false);
      look();
    });
  }

  // Gives the time of the frame since which nothing has matched busy. The quiet after it
  // shows that no delayed question follows, and is not counted.
  async function settled(busy) {
    const quiet = 150;
    let time = await painted();
    while (await until(() => find(busy), quiet)) time = await until(() => !find(busy)).then(afterThisFrame);
    return time;
  }

  // Gives when the next event of a type was made, which is before it waited for the page.
  const next = type => new Promise(resolve => addEventListener(type, event => resolve(event.timeStamp), { capture: true, once: true }));

  const ready = new Promise(resolve => Object.defineProperty(window, 'jfrscope', {
    configurable: true,
    set(value) {
      Object.defineProperty(window, 'jfrscope', { value });
      resolve(painted());
    },
  }));

  let longest = 0;
  new PerformanceObserver(list => { longest = Math.max(longest, ...list.getEntries().map(task => task.duration)); }).observe({ type: 'longtask' });

  // Go runs the whole page, and every handler, timer and frame enters it through resume.
  let script = 0;
  function timeScript(instance) {
    const { exports } = instance;
    let depth = 0;
    function resume() {
      const start = performance.now();
      depth++;
      exports.resume();
      if (--depth === 0) script += performance.now() - start;
    }
    return Object.defineProperty(instance, 'exports', { value: { ...exports, resume } });
  }
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = (...args) => instantiate(...args).then(made => (made.exports?.resume ? timeScript(made) : made));

  let pending, countingFrames;
  return {
    ready, painted, settled, until, next,

    async box(selector) {
      if (!await until(() => find(selector), 10_000)) throw new Error(`${selector} is not there`);
      const { x, y, width, height } = find(selector).getBoundingClientRect();
      return [x, y, width, height];
    },

    // Gives the longest task since the last call, or zero if none took 50 ms.
    async longestTask() {
      await sleep(50); // the browser tells of a task some time after it
      const found = longest;
      longest = 0;
      return found;
    },

    // Starts the clock at the next event of a type. finish gives the time at which to stop it.
    start(type, finish) { pending = next(type).then(async began => await finish() - began); },
    read: () => pending,

    // Sums the script time of each frame that has any, with the handlers that ran before it.
    countFrames() {
      countingFrames = true;
      pending = (async () => {
        const frames = [];
        for (script = 0; countingFrames; script = 0) {
          await painted();
          if (script > 0) frames.push(script);
        }
        return frames;
      })();
    },
    frames() {
      countingFrames = false;
      return pending;
    },
  };
})();
