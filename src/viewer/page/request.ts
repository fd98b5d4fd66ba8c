/** The server has answered that there is no such file. Any other error says nothing about that. */
export class NotFound extends Error {}

/** A JSON file, by its path from the page. */
export async function load<Answer>(path: string, signal?: AbortSignal): Promise<Answer> {
  // Only this one has no version in its address.
  const cache = path === "overview.json" ? "no-cache" : "default";
  const response = await fetch(path, { signal, cache }).catch(() => {
    throw new Error("The server does not answer.");
  });
  const answer = await response.json().catch(() => undefined);
  if (response.ok && answer !== undefined) return answer;
  const message = answer?.error ?? "A part of this page could not be loaded. Reload it to try again.";
  throw new (response.status === 404 ? NotFound : Error)(message);
}

/** What only a job answers. */
export function ask<Answer>(
  route: string,
  parameters: Record<string, string> = {},
  signal?: AbortSignal,
): Promise<Answer> {
  return load(`api/${route}?${new URLSearchParams(parameters)}`, signal);
}
