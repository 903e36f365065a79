// What the tests use to look at the page. It never acts on it.
globalThis.probe = (() => {
  const tidy = text => (text ?? '').replace(/\s+/g, ' ').trim();
  const textOf = element => tidy(element.matches('input, textarea') ? element.value : element.innerText ?? element.textContent);
  const labelsOf = element => ['aria-label', 'placeholder', 'title'].map(name => tidy(element.getAttribute(name)));

  function isVisible(element) {
    const { width, height } = element.getBoundingClientRect();
    if (width === 0 || height === 0) return element.checkVisibility() && [...element.children].some(isVisible);
    return element.checkVisibility({ visibilityProperty: true });
  }

  function withText(scope, text) {
    const candidates = [...scope.querySelectorAll('*')].filter(isVisible);
    for (const matches of [words => words === text, words => words.includes(text)]) {
      const found = candidates.filter(element => [textOf(element), ...labelsOf(element)].some(matches));
      const innermost = found.filter(element => !found.some(other => other !== element && element.contains(other)));
      if (innermost.length > 0) return innermost;
    }
    return [];
  }

  function all(locator) {
    let found = [document.documentElement];
    for (const step of locator.split(' >> ')) {
      found = found.flatMap(scope => (step.startsWith('text=') ? withText(scope, step.slice(5)) : [...scope.querySelectorAll(step)]));
    }
    return [...new Set(found)].filter(isVisible);
  }

  const painted = () => new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));

  // A place in the first match that the mouse can reach, or why there is none yet.
  async function point(locator, across, down) {
    const [element] = all(locator);
    if (!element) return { why: 'is not there' };
    element.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    const before = JSON.stringify(element.getBoundingClientRect());
    await painted();
    const box = element.getBoundingClientRect();
    if (JSON.stringify(box) !== before) return { why: 'keeps moving' };
    if (element.closest(':disabled')) return { why: 'is disabled' };
    const x = box.left + Math.min(box.width * across, box.width - 1);
    const y = box.top + Math.min(box.height * down, box.height - 1);
    const top = document.elementFromPoint(x, y);
    if (top && (element.contains(top) || top.contains(element) || top.matches('canvas'))) return { x, y };
    return { why: `is covered by ${top?.cloneNode().outerHTML}` };
  }

  function table(locator) {
    const cells = 'th, td, [role=columnheader], [role=rowheader], [role=cell], [role=gridcell]';
    const rows = [...all(locator)[0]?.querySelectorAll('tr, [role=row]') ?? []].filter(isVisible);
    // A virtual table may reuse its rows in any order.
    const index = row => Number(row.getAttribute('aria-rowindex'));
    return rows.sort((a, b) => index(a) - index(b)).map(row => [...row.querySelectorAll(cells)].map(textOf));
  }

  const outcome = promise => promise.then(value => ({ value }), error => ({ refusal: error.message }));

  const base64 = blob => new Promise(resolve => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.slice(reader.result.lastIndexOf(',') + 1));
    reader.readAsDataURL(new Blob([blob]));
  });

  return { all, point, table, painted, outcome, base64, texts: locator => all(locator).map(textOf) };
})();
