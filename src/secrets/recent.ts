// One command asks many times what is secret, and a server that runs for days must see a new file.
const FRESH_MS = 2000;

const answers = new Set<Map<string, unknown>>();

/** Each job starts with this, so that it never goes by what was there before it. */
export function forgetRecent(): void {
  for (const known of answers) known.clear();
}

export function recently<Args extends unknown[], Value>(find: (...args: Args) => Value): (...args: Args) => Value {
  const known = new Map<string, { at: number; value: Value }>();
  answers.add(known);
  return (...args) => {
    const key = JSON.stringify(args);
    for (const [each, { at }] of known) if (Date.now() - at > FRESH_MS) known.delete(each);
    const answer = known.get(key) ?? { value: find(...args), at: Date.now() };
    known.set(key, answer);
    return answer.value;
  };
}
