import type { Redactor } from '../core/redactor';
import type { CallEvent } from '../transports/transport';

/** Passes a call's events on without our keys. An end of text that may be the start of one is held back. */
export function maskedEvents(
  redactor: Redactor,
  onEvent: (event: CallEvent) => void,
): { push(event: CallEvent): void; flush(): void } {
  if (redactor.isEmpty) return { push: onEvent, flush: () => {} };
  let held = '';
  const release = (length = held.length): void => {
    const text = held.slice(0, length);
    held = held.slice(length);
    if (text !== '') onEvent({ type: 'text', text });
  };
  return {
    flush: release,
    push(event) {
      if (event.type === 'text') {
        held = redactor.text(held + event.text);
        return release(redactor.startOfKeyAtEnd(held));
      }
      if (event.type !== 'warning') release();
      onEvent(redactor.shortened(event));
    },
  };
}
