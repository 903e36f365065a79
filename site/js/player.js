// Plays the display lists of internal/paint on a canvas. A call from Go
// into JavaScript costs microseconds, so a whole picture crosses in one.
'use strict';

globalThis.jfrscopePlayer = (() => {
  /** @type {Map<string, string>} */
  const resolved = new Map();
  /** @param {HTMLCanvasElement} canvas */
  const contextOf = canvas => /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  const ruler = contextOf(document.createElement('canvas'));
  // It stays in the head, where a change of its style costs no layout.
  const probe = document.createElement('meta');

  /** @param {string} color a computed colour; a mixed one comes in a form that SVG tools do not read */
  function plainColor(color) {
    const parts = /^color\(srgb (\S+) (\S+) ([^\s)]+)(?: \/ (\S+))?\)$/.exec(color);
    if (!parts) return color;
    return `rgba(${parts.slice(1, 4).map(part => Math.round(Number(part) * 255))},${parts[4] ?? 1})`;
  }

  /** @type {Player['resolve']} */
  function resolve(property, value) {
    let plain = resolved.get(value);
    if (plain === undefined) {
      if (!probe.isConnected) document.head.append(probe);
      probe.style.removeProperty(property);
      probe.style.setProperty(property, value);
      const style = getComputedStyle(probe);
      plain = property === 'font' ? `${style.fontWeight} ${style.fontSize} ${style.fontFamily}` : plainColor(style.color);
      resolved.set(value, plain);
    }
    return plain;
  }

  /** @type {Player['measure']} */
  function measure(font, text) {
    ruler.font = resolve('font', font);
    return ruler.measureText(text).width;
  }

  /** @type {Player['play']} */
  function play(canvas, bytes, count, texts, width, height, scale) {
    const ops = new Float32Array(bytes.buffer, 0, count);
    const strings = texts.split('\n');
    /** @param {number} length */
    const snap = length => Math.round(length * scale) / scale;
    const [across, down] = [Math.round(width * scale), Math.round(height * scale)];
    if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
    const context = contextOf(canvas);
    context.clearRect(0, 0, across, down);
    context.save();
    context.scale(scale, scale);
    context.textBaseline = 'middle';
    context.fontKerning = 'none';
    context.lineJoin = 'round';
    context.beginPath();
    let saved = 1;
    for (let i = 0; i < count;) {
      switch (ops[i++]) {
        case 0:
          context.fillStyle = resolve('color', strings[ops[i++]]);
          break;
        case 1:
          context.font = resolve('font', strings[ops[i++]]);
          break;
        case 2:
          context.globalAlpha = ops[i++];
          break;
        case 3: {
          const left = snap(ops[i]), top = snap(ops[i + 1]);
          const right = snap(ops[i] + ops[i + 2]), bottom = snap(ops[i + 1] + ops[i + 3]);
          context.fillRect(left, top, Math.max(right - left, 1 / scale), Math.max(bottom - top, 1 / scale));
          i += 4;
          break;
        }
        case 4:
          context.fillText(strings[ops[i++]], snap(ops[i++]), snap(ops[i++]));
          break;
        case 5:
          context.moveTo(ops[i++], ops[i++]);
          break;
        case 6:
          context.lineTo(ops[i++], ops[i++]);
          break;
        case 7:
          context.strokeStyle = context.fillStyle;
          context.lineWidth = ops[i++];
          context.setLineDash(ops[i++] ? [ops[i - 1]] : []);
          context.stroke();
          context.beginPath();
          break;
        case 8:
          context.fill();
          context.beginPath();
          break;
        case 9:
          context.arc(ops[i++], ops[i++], ops[i++], 0, 2 * Math.PI);
          context.fill();
          context.beginPath();
          break;
        case 10:
          context.save();
          saved++;
          context.rect(ops[i++], ops[i++], ops[i++], ops[i++]);
          context.clip();
          context.beginPath();
          break;
        case 11:
          if (saved > 1) {
            context.restore();
            saved--;
          }
          break;
      }
    }
    while (saved-- > 0) context.restore();
  }

  return { play, measure, resolve, forgetColors: () => resolved.clear() };
})();
