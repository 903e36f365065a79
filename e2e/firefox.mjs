// Takes the main path in Firefox, and prints what it saw as JSON for firefox_test.go.
// Usage: node firefox.mjs FIREFOX PAGE_URL RECORDING
import puppeteer from 'puppeteer-core';

const [executablePath, pageURL, recording] = process.argv.slice(2);
const browser = await puppeteer.launch({ browser: 'firefox', executablePath, timeout: 120_000 });
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  await page.setViewport({ width: 1440, height: 900 });
  const problems = [];
  page.on('console', message => problems.push(message.text()));
  page.on('pageerror', error => problems.push(error.message));
  page.on('request', request => {
    if (request.url() !== pageURL && !/^(blob|data):/.test(request.url())) problems.push(`request: ${request.url()}`);
  });

  const settled = async () => {
    await page.evaluate(() => new Promise(painted => requestAnimationFrame(() => setTimeout(painted))));
    await page.waitForSelector('.frame[data-idle=true]');
  };
  const textOf = async selector => (await page.waitForSelector(selector)).evaluate(element => element.innerText);
  const exported = options => page.evaluate(async options => (await window.jfrscope.export(options)).text(), options);

  await page.goto(pageURL);
  await (await page.waitForSelector('input[type=file]')).uploadFile(recording);
  await page.waitForSelector('nav a');
  await settled();
  const summary = await exported({ format: 'summary' });
  const collapsed = await exported({ format: 'collapsed', profile: 'cpu' });

  const visit = async address => {
    await page.click(`nav a[href="${address}"]`);
    await settled();
  };
  const boxOf = async selector => (await page.waitForSelector(selector)).boundingBox();

  await visit('#profile');
  const colours = await page.$eval('.flame canvas', canvas => {
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return new Set(new Uint32Array(data.buffer)).size;
  });
  await page.keyboard.press('/');
  await settled();
  await page.keyboard.type('checkStock');
  await settled();
  const matched = await textOf('.search-status');
  const flame = await boxOf('.flame canvas');
  await page.mouse.click(flame.x + 20, flame.y + 27); // the first frame below the root
  await settled();
  const zoomed = await textOf('.pane');

  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/firefox.png` });

  const strip = await boxOf('.strip canvas');
  await page.mouse.move(strip.x + strip.width * 0.4, strip.y + strip.height / 2);
  await page.mouse.down();
  await page.mouse.move(strip.x + strip.width * 0.7, strip.y + strip.height / 2, { steps: 4 });
  await page.mouse.up();
  await settled();
  const range = await textOf('.chip');

  const views = {};
  for (const address of await page.$$eval('nav a[href^="#"]', links => links.map(link => link.getAttribute('href')))) {
    await visit(address);
    views[address] = await textOf('.content');
  }

  console.log(JSON.stringify({ summary, collapsed, colours, matched, zoomed, range, views, problems }));
} finally {
  await browser.close();
}
