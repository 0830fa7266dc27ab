/** Does the work once for each key. An object as key must not change afterwards. */
export function oncePer<Key, Value>(
  work: (key: Key) => Value,
  known: Pick<Map<Key, Value>, 'get'> & { set(key: Key, value: Value): unknown } = new Map(),
): (key: Key) => Value {
  return (key) => {
    const value = known.get(key) ?? work(key);
    known.set(key, value);
    return value;
  };
}

/** For a function that lives as long as the process: what it remembers goes when the object does. */
export const oncePerObject = <Key extends object, Value>(work: (key: Key) => Value): ((key: Key) => Value) =>
  oncePer(work, new WeakMap<Key, Value>());
