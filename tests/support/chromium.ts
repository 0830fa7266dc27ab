import { type Browser, chromium } from 'playwright-core';
import { findExecutable } from '../../src/process/which';

/** The system's own, with no name resolving, so that nothing can leave the machine. */
export const launchChromium = (): Promise<Browser> =>
  chromium.launch({
    executablePath: findExecutable('chromium'),
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
