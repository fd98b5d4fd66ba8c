/** Part of a scan's state. */
export interface Dated {
  /** The day of the latest change that has been read. Absent if the scan has not kept it from its start. */
  lastChange?: string;
}

export function noteChange(state: Dated, day: string | undefined): void {
  if (state.lastChange !== undefined && day !== undefined && day > state.lastChange) state.lastChange = day;
}
