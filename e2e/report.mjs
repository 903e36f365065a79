// Opens a report in Firefox, and prints what an expression gives at each of its places, as JSON for report_test.go.
// Usage: node report.mjs FIREFOX REPORT_URL EXPRESSION
import puppeteer from 'puppeteer-core';

const [executablePath, reportURL, expression] = process.argv.slice(2);
const browser = await puppeteer.launch({ browser: 'firefox', executablePath, timeout: 120_000 });
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  await page.setViewport({ width: 1440, height: 900 });
  await page.goto(reportURL);
  await page.waitForSelector('.pin');
  const seen = [];
  for (const pin of await page.$$('.pin')) {
    if (seen.length > 0) await pin.click();
    await page.evaluate(() => new Promise(painted => requestAnimationFrame(() => setTimeout(painted))));
    await page.waitForSelector('.frame[data-idle=true]');
    seen.push(await page.evaluate(expression));
  }
  console.log(JSON.stringify(seen));
} finally {
  await browser.close();
}
