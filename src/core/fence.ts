import { sha256 } from './digest';
import { markAll, type Quotation } from './marks';

export type { Quotation };

export interface Fenced {
  /** Marks the real boundaries. The prompt should name it. */
  tag: string;
  text: string;
}

/** Quotes texts for a prompt. The tag is a hash of them all, so none of them can contain a real boundary. */
export function fence(quotations: Quotation[]): Fenced {
  const tag = sha256(JSON.stringify(quotations)).slice(0, 16);
  return { tag, text: markAll(tag, quotations) };
}
