import { appendFileSync } from 'node:fs';
import { errorMessage } from '../core/errors';
import { withFinalNewline } from '../core/text';
import type { Screen, Section } from '../kinds/kind';
import { printWarning, stderr, stdout } from './terminal';

async function printMarkdown(text: string): Promise<void> {
  if (!stdout.isTerminal) return stdout.text(withFinalNewline(text));
  const { renderMarkdown } = await import('./markdown');
  stdout.write(stdout.forLog(withFinalNewline(renderMarkdown(text, await stdout.paint(), stdout.width))));
}

async function printSections(sections: Section[]): Promise<void> {
  if (stdout.isTerminal) {
    const { renderSections } = await import('./sections');
    return stdout.write(stdout.forLog(renderSections(sections, await stdout.paint(), stdout.width)));
  }
  const { quoteMarkdown } = await import('../kinds/shared/quote');
  stdout.text(sections.map(({ heading, text }) => `## ${heading}\n\n${quoteMarkdown(text)}\n`).join('\n'));
}

function appendStepSummary(markdown: string): void {
  const path = process.env.GITHUB_STEP_SUMMARY;
  try {
    if (path) appendFileSync(path, markdown);
  } catch (error) {
    printWarning(`The step summary could not be written: ${errorMessage(error)}`);
  }
}

/** What `print` writes goes through the user's pager, if it is too long for their terminal. It must ask nothing. */
export async function paged(print: () => Promise<void> | void): Promise<void> {
  await (stdout.isTerminal ? (await import('./pager')).throughPager(print) : print());
}

export const screen: Screen = {
  markdown: printMarkdown,
  sections: printSections,
  get isTerminal() {
    return stdout.isTerminal;
  },
  json: (text) => stdout.jsonText(text),
  text: (text) => stdout.text(text),
  report: (text) => stdout.write(stdout.forLog(text)),
  raw: (text) => stdout.write(text),
  aside: (text) => stderr.text(text),
  stepSummary: appendStepSummary,
  style: async () => ({ paint: await stdout.paint(), width: stdout.isTerminal ? stdout.width : undefined }),
};
