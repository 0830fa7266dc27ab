// What a call keeps from the tools of an agent that works in the user's own folders.
import { isWithheld } from '../../core/secrets';
import { isAtOrInside, realPathIfThere } from '../../files/folders';
import { secretsInReach } from '../../secrets/places';
import { credentialStores } from '../../secrets/stores';
import type { PlanRequest } from '../../transports/process/program';
import { type Hidden, readsFiles } from './screen';

/** The credential stores and the agents' own folders, but none that the call has to work in. */
export function storesOf({ cwd, env, footprints, addDirs = [] }: PlanRequest): string[] {
  const states = Object.values(footprints).flatMap(({ stateFolders }) => stateFolders(env, cwd));
  return [...credentialStores({ cwd, env }, {}), ...states.flatMap((path) => realPathIfThere(path) ?? [])].filter(
    (store) => ![cwd, ...addDirs].some((folder) => isAtOrInside(store, folder)),
  );
}

/** Undefined if there is nothing to hide, or if our sandbox hides it. `more` are folders that the agent adds itself. */
export function findHidden(request: PlanRequest, more: string[] = []): Hidden | undefined {
  if (request.sandboxed) return undefined;
  const addDirs = [...(request.addDirs ?? []), ...more];
  const { paths, unsearched, linked } = secretsInReach({ ...request, addDirs });
  // The vendors keep an agent inside its folders, unless a link or an allowed command leads out.
  const reach = [...[request.cwd, ...addDirs].flatMap((folder) => realPathIfThere(folder) ?? []), ...linked];
  const readsAnywhere = request.allowCommands.some(readsFiles);
  const stores = storesOf(request);
  const near = stores.filter((store) => readsAnywhere || reach.some((folder) => isAtOrInside(folder, store)));
  if (paths.length + unsearched.length + near.length === 0) return undefined;
  return { paths: [...new Set([...paths, ...near])], unsearched, stores };
}

/** The agent itself keeps them, since a sign-in helper may need any. Git fails on a gap in its numbered settings. */
export const tokenVariables = (env: NodeJS.ProcessEnv): string[] =>
  Object.entries(env).flatMap(([name, value = '']) =>
    /^[a-z_]\w*$/i.test(name) && !/^GIT_CONFIG_|_proxy$/i.test(name) && isWithheld(name, value) ? name : [],
  );
