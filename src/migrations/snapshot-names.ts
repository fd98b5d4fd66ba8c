/** In place of the count of a chunk's members, where they are not known. */
export const UNKNOWN_MEMBERS = 0xffff_ffff;

/** The numbers of a `.names` file in today's layout. Version 1 has no members after its three counts. */
export function migratedNames({ version, numbers }: { version: number; numbers: Uint32Array }): Uint32Array {
  if (version > 1) return numbers;
  const migrated = new Uint32Array(numbers.length + 1);
  migrated.set([...numbers.subarray(0, 3), UNKNOWN_MEMBERS]);
  migrated.set(numbers.subarray(3), 4);
  return migrated;
}
