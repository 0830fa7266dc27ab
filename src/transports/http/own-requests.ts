// Our requests that a server is working on. One that allows only so many at once refuses the rest until these end.

/** By origin. Each resolves, once it is over, to whether the server took it. */
const underWay = new Map<string, Set<Promise<boolean>>>();

/** Returns the function to call when the request is over. */
export function noteRequest(origin: string): (wasServed: boolean) => void {
  const requests = underWay.get(origin) ?? new Set();
  let resolve: (wasServed: boolean) => void;
  const request = new Promise<boolean>((each) => {
    resolve = each;
  });
  underWay.set(origin, requests.add(request));
  return (wasServed) => {
    requests.delete(request);
    resolve(wasServed);
  };
}

/** Resolves to true when the server has finished one of them, and to false if it takes none. */
export function oneServed(origin: string): Promise<boolean> {
  const served = [...(underWay.get(origin) ?? [])].map(async (request) => (await request) || Promise.reject());
  return Promise.any(served).catch(() => false);
}
