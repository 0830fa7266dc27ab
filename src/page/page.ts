// Limits: deleted files are only named. Safari is untried, and an old browser prints only the folds that are open.
import type { Html } from './html';

/** What a kind of job gives to a run's page. The frame adds the status, the warnings and the calls. */
export interface Page {
  title: string;
  /** Stands under the title: what was asked, where the title does not say it all. */
  asked?: Html;
  /** The result comes first. */
  body: Html;
  /** The run's warnings that the body gives, so that the frame does not repeat them. */
  says?: string[];
  /** Further rules. They must hold nobody's text. The page's policy allows no `style` attribute. */
  style?: string;
}
